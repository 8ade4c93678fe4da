"""A vectorised function over many positions.

The chunks are cut by the space alone, and their results are folded here from first to last. So
even a sum of floats is the same on one thread and on a cluster that loses workers.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar

from ._arguments import whole
from ._arrays import spell_out
from ._errors import LimitError
from ._progress import Bar
from ._tasks import spread

if TYPE_CHECKING:
    from distributed import Client

    from ._slice import Slice

T = TypeVar("T")

_CHUNK_ROWS = 1 << 16
_CHUNK_BYTES = 1 << 24
_INDEX_BYTES = 8


@dataclass(frozen=True)
class Chunks(Generic[T]):
    """The job: the function's result for each of the chunks with some numbers."""

    positions: Slice
    function: Callable[..., T]
    size: int
    with_indices: bool

    def __call__(self, numbers: range) -> list[T]:
        return [self._apply(number * self.size) for number in numbers]

    def _apply(self, start: int) -> T:
        indices = spell_out(self.positions.indices[start : start + self.size])
        rows = self.positions._space.unrank_array(indices)
        return self.function(rows, indices) if self.with_indices else self.function(rows)


def sweep(
    positions: Slice,
    function: Callable[..., T],
    reduce: Callable[[T, T], T],
    with_indices: bool,
    chunk_size: int | None,
    client: Client | None,
    threads: int | None,
    progress: bool | None,
) -> T:
    for name, given in [("function", function), ("reduce", reduce)]:
        if not callable(given):
            raise TypeError(f"{name} must be callable, not {type(given).__name__}")
    size, count = _chunk_size(positions, chunk_size), positions.count
    # No positions make one chunk of no rows, for which the function knows the answer.
    chunks = max(1, -(-count // size))
    parts = spread(Chunks(positions, function, size, with_indices), chunks, client, threads)

    def results(bar: Bar) -> Generator[T, None, None]:
        for numbers, part in parts:
            yield from part
            bar.advance(min(numbers.stop * size, count) - numbers.start * size)

    with Bar("sweeping", count, progress) as bar, closing(parts):
        return functools.reduce(reduce, results(bar))


def _chunk_size(positions: Slice, asked: int | None) -> int:
    # This compiles on the calling thread, the only one that hears Ctrl-C.
    arrays = positions._space._arrays
    row_bytes = _INDEX_BYTES + arrays.width * arrays.dtype.itemsize
    if asked is None:
        return max(1, min(_CHUNK_ROWS, _CHUNK_BYTES // row_bytes))
    size = whole("chunk_size", asked, least=1)
    if min(size, positions.count) * row_bytes > positions._space._engine.max_memory():
        raise LimitError(f"a chunk of {size} rows would pass `max_memory`; try a smaller one")
    return size
