"""The connected sets of cells of a square grid, beside Graphillion.

    pip install . graphillion && python benchmarks/graphillion_sets.py

Each side counts in a fresh process, after its import, and may use every core. The sides take turns,
the time is the best on the clock, and the counts must be the same.
"""

import subprocess
import sys
import time
from importlib import import_module
from typing import Any

ROUNDS = 3
SIZES = [8, 9, 10]
MODEL = """board = {{ files = {0}, ranks = {0} }}
pieces.cell = {{}}
rules.connected = "groups(cell) == 1"
"""


def ours(enumera: Any, size: int) -> int:
    return int(enumera.load(MODEL.format(size)).count)


def theirs(graphillion: Any, size: int) -> int:
    cells = range(size * size)
    steps = [(cell, cell + step) for cell in cells for step in (1, size)]
    edges = [(a, b) for a, b in steps if b in cells and (b - a == size or b % size != 0)]
    graphillion.Universe.set_universe(edges, traversal="as-is")
    # A single cell has no edge, so Graphillion leaves it out.
    return int(graphillion.GraphSet.induced_graphs().len()) + len(cells)


SIDES = {"enumera": ours, "graphillion": theirs}


def measure(side: str, size: int) -> tuple[int, float]:
    command = [sys.executable, __file__, side, str(size)]
    count, seconds = subprocess.run(command, capture_output=True, check=True).stdout.split()
    return int(count), float(seconds)


def main() -> None:
    print(f"{'Grid':8}{'Enumera, s':>14}{'Graphillion, s':>18}{'Ratio':>8}")
    for size in SIZES:
        rounds = [[measure(side, size) for side in SIDES] for _ in range(ROUNDS)]
        if len({count for both in rounds for count, _ in both}) != 1:
            sys.exit(f"the counts for {size}x{size} differ")
        own, peer = (min(both[side][1] for both in rounds) for side in range(2))
        print(f"{f'{size}x{size}':8}{own:14.3f}{peer:18.3f}{own / peer:8.2f}")


if __name__ == "__main__":
    if len(sys.argv) == 3:
        package = import_module(sys.argv[1])
        start = time.perf_counter()
        print(SIDES[sys.argv[1]](package, int(sys.argv[2])), time.perf_counter() - start)
    else:
        main()
