"""A solved game of chance, points or costs, in memory or in its file."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Generic, NamedTuple

from . import _arguments as check
from . import _native
from ._base import PositionLike, SpaceT
from ._listed import SolvedPositions
from ._native import Position
from ._solution import Move, as_move, only_start
from ._tasks import thread_count

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Expectation(NamedTuple):
    """What best play is worth to the player to move.

    `expected` is the chance to win, the points still to come, or the least mean cost, which is
    infinite if no way to play is sure to win. The true value is at most `error` from it, and is
    `exact` if that was asked for.
    """

    expected: float
    error: float
    exact: Fraction | None = None


def _expectation(expected: float, error: float, exact: tuple[int, int] | None) -> Expectation:
    return Expectation(expected, error, None if exact is None else Fraction(*exact))


class ExpectedSolution(Generic[SpaceT]):
    """The expected value of each position. `Game.solve` and `open_solution` make one."""

    def __init__(self, solved: _native.ExpectedSolution, space: SpaceT) -> None:
        self.space = space
        self.count = solved.count()
        """How many positions, or classes, it covers that meet `where`."""
        self._solved = solved
        self._game = solved.game(space._engine)

    @cached_property
    def start(self) -> Expectation | None:
        """The value of the start, if the game has exactly one."""
        starts = self._game.starts()
        return self.probe(starts[0]) if len(starts) == 1 else None

    def probe(self, position: PositionLike | None = None) -> Expectation:
        """What a position, by default the start, is worth to the player to move."""
        return _expectation(*self._solved.probe(self._position(position)))

    def moves(self, position: PositionLike | None = None) -> list[tuple[Move, Expectation]]:
        """The moves, best first, each with what it is worth to the player who makes it."""
        return self._valued(position, line=False)

    def line(self, position: PositionLike | None = None) -> list[tuple[Move, Expectation]]:
        """Best play to the end of a game without chance. It stops at a repeat."""
        return self._valued(position, line=True)

    def positions(
        self, where: str | Iterable[str] | None = None, *, threads: int | None = None
    ) -> SolvedPositions:
        """The positions that it covers and that meet `where`, as a sequence.

        Conditions may use `expected` and `best_moves`, as in `"expected > 0.5"`.
        """
        solved, engine, count = self._solved, self.space._engine, thread_count(threads, None)
        return SolvedPositions(
            lambda conditions: solved.positions(engine, conditions, count),
            check.strings("where", where),
        )

    @property
    def expected(self) -> NDArray[np.float64]:
        """By the index of the space without `where`, with NaN where the solve did not cover it."""
        return self._arrays[0]

    @property
    def errors(self) -> NDArray[np.float64]:
        """The bound of each value, by the same index."""
        return self._arrays[1]

    @cached_property
    def _arrays(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        return self._solved.arrays()

    def _valued(self, position: PositionLike | None, line: bool) -> list[tuple[Move, Expectation]]:
        pairs = self._solved.moves(self.space._engine, self._position(position), line)
        return [(as_move(made), _expectation(*value)) for made, value in pairs]

    def _position(self, position: PositionLike | None) -> Position:
        if position is None:
            return only_start(self._game.starts())
        if isinstance(position, str):
            return self._game.parse(position)
        return self.space._position(position)

    def __repr__(self) -> str:
        return f"<ExpectedSolution of {self.count} positions>"
