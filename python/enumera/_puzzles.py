"""What `Space.complete` and `Space.puzzles` give."""

from __future__ import annotations

from dataclasses import dataclass

from . import _native
from ._base import BaseSpace
from ._native import Position


@dataclass(frozen=True)
class Completions:
    """How many positions fit some clues, proven."""

    solutions: str
    """The word: none, one or several."""
    positions: tuple[Position, ...]
    """No position, the only one, or two of the several."""


class Puzzle(str):
    """Clues with exactly one completion. It is their text, and can also be drawn."""

    __slots__ = ("_space",)
    _space: BaseSpace

    def __new__(cls, clues: str, space: BaseSpace) -> Puzzle:
        puzzle = super().__new__(cls, clues)
        puzzle._space = space
        return puzzle

    def __reduce__(self) -> tuple[object, ...]:
        # A space pickles with its fingerprint, and one of puzzles is seldom small enough for that.
        return str, (str(self),)

    def diagram(self) -> str:
        """A diagram in plain text, for a terminal."""
        return _native.draw_clues(self._space._engine, self)[0]

    def svg(self) -> str:
        """A picture, as a whole SVG document."""
        return _native.draw_clues(self._space._engine, self)[1]

    def _repr_svg_(self) -> str:
        return self.svg()
