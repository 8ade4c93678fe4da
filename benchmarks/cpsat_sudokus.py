"""Whether each of 40 sudokus has no completion, one or several, beside the CP-SAT of OR-Tools.

    pip install . ortools && python benchmarks/cpsat_sudokus.py

Each side has one thread, reads its model anew in each round, and stops at a second completion. The
sides take turns, the time is the best CPU time, and the answers must be the known ones.
"""

import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import enumera

ROUNDS = 5
TARGET = 0.5
SUDOKUS = Path(__file__).parent.parent / "crates/enumera-cli/tests/data/questions/sudokus.tsv"
UNITS = [
    [cell for cell in range(81) if unit(cell) == number]
    for unit in (lambda it: it // 9, lambda it: it % 9, lambda it: it // 27 * 3 + it % 9 // 3)
    for number in range(9)
]
cp_model = import_module("ortools.sat.python.cp_model")


def ours(sudokus: list[str]) -> list[str]:
    space = enumera.load("sudoku")
    return [space.complete(clues).solutions for clues in sudokus]


def with_cp_sat(clues: str) -> str:
    model = cp_model.CpModel()
    ranges = [(int(clue), int(clue)) if clue in "123456789" else (1, 9) for clue in clues]
    cells = [model.new_int_var(low, high, "") for low, high in ranges]
    for unit in UNITS:
        model.add_all_different([cells[cell] for cell in unit])
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    solver.parameters.enumerate_all_solutions = True
    found = 0

    class Counter(cp_model.CpSolverSolutionCallback):  # type: ignore[name-defined,misc]
        def on_solution_callback(self) -> None:
            nonlocal found
            found += 1
            if found == 2:
                self.stop_search()

    solver.solve(model, Counter())
    return ["none", "one", "several"][min(found, 2)]


def main() -> int:
    rows = [line.split("\t") for line in SUDOKUS.read_text().splitlines()]
    sudokus, expected = [row[0] for row in rows], [row[1] for row in rows]
    sides: list[Callable[[list[str]], list[str]]] = [ours, lambda it: list(map(with_cp_sat, it))]
    best = [float("inf")] * 2
    for _ in range(ROUNDS):
        for turn, side in enumerate(sides):
            start = time.process_time()
            if side(sudokus) != expected:
                sys.exit("an answer is wrong")
            best[turn] = min(best[turn], 1000 * (time.process_time() - start) / len(sudokus))
    ratio = best[0] / best[1]
    print(
        f"Enumera {best[0]:.2f} ms a sudoku, CP-SAT {best[1]:.2f} ms: {ratio:.2f} (target {TARGET})"
    )
    return 0 if ratio <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
