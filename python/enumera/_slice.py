"""Part of a space, chosen by a range of indices."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, SupportsIndex, TypeVar, overload

from ._arguments import digits, integer
from ._base import BaseSpace
from ._errors import RangeError
from ._native import Position

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")


class Slice:
    """The positions at a range of indices, from `space[start:stop:step]`. It holds none of them."""

    def __init__(self, space: BaseSpace, indices: range) -> None:
        self._space = space
        self._indices = indices

    @property
    def indices(self) -> range:
        """The indices that these positions have in the whole space."""
        return self._indices

    @property
    def count(self) -> int:
        """How many positions there are. Unlike `len`, it has no limit."""
        indices = self._indices
        return (indices[-1] - indices.start) // indices.step + 1 if indices else 0

    def sweep(
        self,
        function: Callable[..., T],
        reduce: Callable[[T, T], T],
        *,
        with_indices: bool = False,
        chunk_size: int | None = None,
        client: Client | None = None,
        threads: int | None = None,
        progress: bool | None = None,
    ) -> T:
        """`Space.sweep` over these positions alone."""
        from ._sweep import Chunks, sweep

        job = Chunks(self._space, self._indices, self.count, function, with_indices, chunk_size)
        return sweep(job, reduce, client, threads, progress)

    def __len__(self) -> int:
        if self.count > sys.maxsize:
            raise OverflowError("there are too many positions for len(); use `.count`")
        return self.count

    def __bool__(self) -> bool:
        return bool(self._indices)

    @overload
    def __getitem__(self, key: SupportsIndex) -> Position: ...
    @overload
    def __getitem__(self, key: slice) -> Slice: ...
    def __getitem__(self, key: SupportsIndex | slice) -> Position | Slice:
        if isinstance(key, slice):
            return Slice(self._space, self._indices[key])
        try:
            index = self._indices[integer("an index", key)]
        except IndexError:
            raise RangeError("the index is out of range") from None
        return self._space.unrank(index)

    def __iter__(self) -> Iterator[Position]:
        indices = self._indices
        if indices and indices.step == 1:
            return self._space._engine.positions(indices.start, indices.stop)
        return map(self._space.unrank, indices)

    def __reversed__(self) -> Iterator[Position]:
        return iter(self[::-1])

    def __contains__(self, position: object) -> bool:
        member = self._space._member(position)
        return member is not None and self._space.rank(member) in self._indices

    def __repr__(self) -> str:
        indices = self._indices
        numbers = [indices.start, indices.stop, *([indices.step] if indices.step != 1 else [])]
        return f"<Slice range({', '.join(map(digits, numbers))}) of {self._space}>"
