"""What `rank_array` and `unrank_array` cost for each position, beside the Rust batch calls.

    pip install . && python benchmarks/python_arrays.py [POSITIONS]

Both sides run in this process, on one thread and the same random indices, and take turns. The Rust
side writes to memory that is ready, while Python's time includes making the array that it returns.
"""

import sys
import time

import numpy as np

import enumera

SPACES = [("tinyhouse", None), ("tinyhouse", "all"), ("endgame", "all"), ("holdem", "all")]
# As many as a sweep takes at once.
POSITIONS = 65_536
ROUNDS = 25
TARGET = 1.5


def measure(space: enumera.Space, positions: int) -> list[float]:
    """The best nanoseconds a position: unrank and rank in Rust, then both in Python."""
    indices = np.random.default_rng(1).integers(space.count, size=positions, dtype=np.uint64)
    rounds = []
    for _ in range(ROUNDS):
        in_rust = space._arrays.indexer.time_batches(indices)
        start = time.perf_counter()
        rows = space.unrank_array(indices)
        middle = time.perf_counter()
        ranks = space.rank_array(rows)
        rounds.append([*in_rust, middle - start, time.perf_counter() - middle])
        if not np.array_equal(ranks, indices):
            sys.exit(f"{space} does not rank its own rows back")
    return [min(seconds) * 1e9 / positions for seconds in zip(*rounds, strict=True)]


def main() -> int:
    positions = int(sys.argv[1]) if sys.argv[1:] else POSITIONS
    print("| Space | Call | Rust batch, ns | Python, ns | Ratio |\n|---|---|--:|--:|--:|")
    worst = 0.0
    for model, up_to in SPACES:
        times = measure(enumera.load(model, up_to=up_to), positions)
        name = f"{model}, up to {up_to}" if up_to else model
        for call, rust, python in zip(["unrank", "rank"], times[:2], times[2:], strict=True):
            print(f"| {name} | `{call}_array` | {rust:.0f} | {python:.0f} | {python / rust:.2f} |")
            worst = max(worst, python / rust)
    print(f"\nThe worst ratio is {worst:.2f}; the target is at most {TARGET}.")
    return 0 if worst <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
