"""A solved game, in memory or in its file."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple

from . import _arguments as check
from . import _native
from ._base import PositionLike, SpaceT
from ._errors import ModelError
from ._listed import SolvedPositions
from ._native import Position
from ._tasks import thread_count

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


Verdict = Literal["win", "draw", "loss"]


class Score(NamedTuple):
    """The result of best play for the player to move, and its length in moves. A draw has none."""

    value: Verdict
    distance: int | None


class Outcome(NamedTuple):
    """One thing that can come of a move. A `cost` counts as points that are lost."""

    position: Position
    chance: Fraction
    points: int
    again: bool
    change: str


class _MoveFields(NamedTuple):
    name: str
    change: str
    position: Position | Any
    again: bool | Any


class Move(_MoveFields):
    """An entry of `[moves]`, what it changes in words, where it leads, and whether it repeats the
    turn. It unpacks into those four, of which the last two are None if chance decides."""

    text: str
    """As people write it: `e2e4`, `P@c3`, `tiger,c1c3`."""
    outcomes: tuple[Outcome, ...] = ()
    """All that can come of it, which is one outcome unless chance acts."""

    def __new__(
        cls, name: str, change: str, position: Position | None, again: bool | None, text: str = ""
    ) -> Move:
        move = super().__new__(cls, name, change, position, again)
        move.text = text
        return move


def as_move(parts: _native._Move) -> Move:
    name, change, text, found = parts
    outcomes = tuple(Outcome(it[0], Fraction(*it[1]), *it[2:]) for it in found)
    position, again = (found[0][0], found[0][3]) if len(found) == 1 else (None, None)
    move = Move(name, change, position, again, text)
    move.outcomes = outcomes
    return move


def only_start(starts: list[Position]) -> Position:
    if len(starts) != 1:
        raise ModelError(f"give a position, since the game has {len(starts)} starts")
    return starts[0]


class Solution(Generic[SpaceT]):
    """The value and distance of each position. `Game.solve` and `open_solution` make one.

    `count`, `wins`, `draws` and `losses` are of positions or classes, for the player to move.
    `longest_win` and `longest_loss` are distances, `start` is the score of the one start, and
    `mean_moves` is how many moves an unfinished position has on average.
    """

    def __init__(self, solved: _native.Solution, space: SpaceT) -> None:
        self.space = space
        self._solved = solved
        self._keeps: object = None
        numbers, start, self.mean_moves = solved.summary()
        self.count, self.wins, self.draws, self.losses = numbers[:4]
        self.longest_win, self.longest_loss = numbers[4:]
        self.start = None if start is None else Score(*start)

    def probe(self, position: PositionLike | None = None) -> Score:
        """How a position, by default the start, stands for the player to move."""
        return Score(*self._solved.probe(self._position(position)))

    def moves(self, position: PositionLike | None = None) -> list[tuple[Move, Score]]:
        """The moves, best first. Each is scored for its player, and counts in its own distance."""
        return self._scored(position, line=False)

    def line(self, position: PositionLike | None = None) -> list[tuple[Move, Score]]:
        """Best play to the end. A drawn line also stops at a repeat, or after 200 moves."""
        return self._scored(position, line=True)

    def positions(
        self, where: str | Iterable[str] | None = None, *, threads: int | None = None
    ) -> SolvedPositions:
        """The positions that it covers and that meet `where`, as a sequence.

        Conditions may use `value`, `distance` and `best_moves`, as in `"value == 'win'"`.
        """
        solved, engine, count = self._solved, self.space._engine, thread_count(threads, None)
        return SolvedPositions(
            lambda conditions: solved.positions(engine, conditions, count),
            check.strings("where", where),
        )

    @cached_property
    def values(self) -> NDArray[np.int8]:
        """By the index of the space without `where`: 1 win, 0 draw, -1 loss, -128 not covered."""
        return self._solved.values()

    @cached_property
    def distances(self) -> NDArray[np.int32]:
        """By the same index, with -1 where there is none."""
        return self._solved.distances()

    def _scored(self, position: PositionLike | None, line: bool) -> list[tuple[Move, Score]]:
        pairs = self._solved.moves(self.space._engine, self._position(position), line)
        return [(as_move(made), Score(*score)) for made, score in pairs]

    def _position(self, position: PositionLike | None) -> Position:
        if position is None:
            return only_start(self._solved.starts(self.space._engine))
        if isinstance(position, str):
            return self._solved.parse(self.space._engine, position)
        return self.space._position(position)

    def __repr__(self) -> str:
        return f"<Solution: {self.wins} wins, {self.draws} draws, {self.losses} losses>"
