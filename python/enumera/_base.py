"""The part of a space that slices, layers, estimates and games are built on.

`Space` makes all of those, so they name this class, which lies below them, and never `Space`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeVar

from . import _arguments as check
from . import _native
from ._errors import PositionError, RangeError
from ._native import Engine, Position
from ._recipe import Recipe

if TYPE_CHECKING:
    import numpy as np
    import typing_extensions
    from numpy.typing import ArrayLike, DTypeLike, NDArray

    from ._arrays import Arrays

    # With a default, which `typing` has only from Python 3.13, users may write a bare `Game`.
    SpaceT = typing_extensions.TypeVar("SpaceT", bound="BaseSpace", default=Any)
else:
    SpaceT = TypeVar("SpaceT", bound="BaseSpace")

PositionLike = Position | str | Mapping[str, Any]


class BaseSpace:
    """A space's count, its index, and the reading of its positions."""

    _made_arrays: Arrays | None = None

    def __init__(self, engine: Engine, recipe: Recipe) -> None:
        self._engine = engine
        self._recipe = recipe

    @property
    def count(self) -> int:
        """How many positions, or classes, there are. Unlike `len`, it has no limit."""
        return self._engine.count()

    @property
    def weighted_count(self) -> int:
        """The ways to deal a position, with every copy of a piece told apart."""
        return _native.weighted_count(self._engine)

    @property
    def columns(self) -> tuple[str, ...]:
        """What each number of a row is: `board.a1`, `piles.hand.white.pawn`, `vars.turn`."""
        return self._columns

    def parse(self, text: str, format: str = "text") -> Position:
        """Reads `text`, `json`, `fen`, `epd`, `sfen` or `pbn`. The rules are not judged."""
        return self._engine.parse(text, format)

    def from_dict(self, position: Mapping[str, Any]) -> Position:
        """The reverse of `Position.to_dict`. The rules are not judged."""
        return self.parse(check.json_text(position, "position", PositionError, None), "json")

    def from_row(self, row: Iterable[SupportsIndex]) -> Position:
        """The position with this number in each of `columns`. The rules are not judged."""
        numbers = [check.integer("each number of a row", number) for number in row]
        if any(number not in check.INT64 for number in numbers):
            raise PositionError("a number of the row does not fit in 64 bits")
        return self._engine.position(numbers)

    def rank(self, position: PositionLike) -> int:
        """The index of a position, or of its class."""
        return self._engine.rank(self._position(position))

    def unrank(self, index: SupportsIndex) -> Position:
        """The position at an index, or the representative of the class there."""
        number = check.integer("an index", index)
        if number < 0:
            raise RangeError("the index is out of range: indices start at 0")
        return self._engine.unrank(number)

    def rank_array(self, rows: ArrayLike) -> NDArray[np.uint64]:
        """The index of each row. The last axis is `columns`; any integer dtype and strides do."""
        return self._arrays.rank(rows)

    def unrank_array(self, indices: ArrayLike, dtype: DTypeLike | None = None) -> NDArray[Any]:
        """The row at each index, by default in the smallest signed dtype that holds every row."""
        return self._arrays.unrank(indices, dtype)

    @cached_property
    def _columns(self) -> tuple[str, ...]:
        return tuple(self._engine.columns())

    @property
    def _arrays(self) -> Arrays:
        # Before Python 3.12 `cached_property` holds a lock, which a fork would leave locked.
        if self._made_arrays is None:
            self._made_arrays = self._make_arrays()
        return self._made_arrays

    def _make_arrays(self) -> Arrays:
        # numpy takes longer to import than most commands take to run.
        from ._arrays import Arrays

        return Arrays(self._engine.indexer(), len(self._columns))

    def _position(self, position: PositionLike) -> Position:
        if isinstance(position, Position):
            return position
        if isinstance(position, str):
            return self.parse(position)
        if isinstance(position, Mapping):
            return self.from_dict(position)
        raise TypeError(f"expected a Position, a string or a dict, not {type(position).__name__}")

    def _member(self, candidate: object) -> Position | None:
        if not isinstance(candidate, Position | str | Mapping):
            return None
        try:
            position = self._position(candidate)
            self._engine.check(position)
        except (PositionError, UnicodeEncodeError):
            return None
        return position

    def _around(self: SpaceT, engine: Engine) -> SpaceT:
        """Another engine's space, under the limits of this one."""
        return type(self)(engine, self._recipe._replace(fingerprint=None).of(engine))
