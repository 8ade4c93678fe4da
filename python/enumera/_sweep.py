"""A vectorised function over many positions.

The chunks are cut by the space alone, and their results are folded here from first to last. So
even a sum of floats is the same on one thread and on a cluster that loses workers.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Generator
from contextlib import closing
from typing import TYPE_CHECKING, Generic, TypeVar

from ._arguments import whole
from ._arrays import spell_out
from ._base import BaseSpace
from ._errors import LimitError
from ._progress import Bar
from ._tasks import spread

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")

_CHUNK_ROWS = 1 << 16
_CHUNK_BYTES = 1 << 24
_INDEX_BYTES = 8


class Chunks(Generic[T]):
    """The job: the function's result for each of the chunks with some numbers."""

    def __init__(
        self,
        space: BaseSpace,
        indices: range,
        count: int,
        function: Callable[..., T],
        with_indices: bool,
        size: int | None,
    ) -> None:
        self.space = space
        self.indices = indices
        self.count = count
        self.function = _callable("function", function)
        self.with_indices = with_indices
        self.size = _chunk_size(space, count, size)

    def __call__(self, numbers: range) -> list[T]:
        return [self._apply(number * self.size) for number in numbers]

    def _apply(self, start: int) -> T:
        indices = spell_out(self.indices[start : start + self.size])
        rows = self.space.unrank_array(indices)
        return self.function(rows, indices) if self.with_indices else self.function(rows)


def _callable(name: str, given: Callable[..., T]) -> Callable[..., T]:
    if not callable(given):
        raise TypeError(f"{name} must be callable, not {type(given).__name__}")
    return given


def sweep(
    job: Chunks[T],
    reduce: Callable[[T, T], T],
    client: Client | None,
    threads: int | None,
    progress: bool | None,
) -> T:
    _callable("reduce", reduce)
    size, count = job.size, job.count
    # No positions make one chunk of no rows, for which the function knows the answer.
    parts = spread(job, max(1, -(-count // size)), client, threads)

    def results(bar: Bar) -> Generator[T, None, None]:
        for numbers, part in parts:
            yield from part
            bar.advance(min(numbers.stop * size, count) - numbers.start * size)

    with Bar("sweeping", count, progress) as bar, closing(parts):
        return functools.reduce(reduce, results(bar))


def _chunk_size(space: BaseSpace, count: int, asked: int | None) -> int:
    # This compiles on the calling thread, the only one that hears Ctrl-C.
    arrays = space._arrays
    row_bytes = _INDEX_BYTES + arrays.width * arrays.dtype.itemsize
    if asked is None:
        return max(1, min(_CHUNK_ROWS, _CHUNK_BYTES // row_bytes))
    size = whole("chunk_size", asked, least=1)
    if min(size, count) * row_bytes > space._engine.max_memory():
        raise LimitError(f"a chunk of {size} rows would pass `max_memory`; try a smaller one")
    return size
