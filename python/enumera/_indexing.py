"""What a solver asks of a space: batches with strangers, bitboards, layers and a saved index."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Generic, SupportsIndex

from . import _arguments as check
from ._base import BaseSpace, PositionLike, SpaceT
from ._errors import LimitError, RangeError
from ._native import LayerSet

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from ._finding import Batch

NOT_FOUND = check.MOST_UINT64
"""The index of a position outside the space."""


def _batch(positions: ArrayLike, width: int, are_words: bool) -> Batch:
    # numpy takes longer to import than most commands take to run.
    from ._finding import Batch

    return Batch(positions, width, are_words)


class Indexing(BaseSpace):
    """A part of `Space`."""

    @property
    def word_names(self) -> tuple[str, ...]:
        """What each word of a position's bitboards holds: `white.king`, `flop`, `turn`."""
        return tuple(self._arrays.indexer.word_names())

    @property
    def symmetries(self) -> list[dict[str, Any]]:
        """The members of the group, the identity first: what each moves, by name."""
        return [json.loads(text) for text in self._engine.symmetries()]

    def find_array(self, rows: ArrayLike) -> NDArray[np.uint64]:
        """Like `rank_array`, but a row outside the space gets `NOT_FOUND`."""
        return _batch(rows, self._arrays.width, False).find(self._arrays.indexer)

    def find_bitboards(self, words: ArrayLike) -> NDArray[np.uint64]:
        """Like `find_array`. The last axis is `word_names`."""
        return _batch(words, len(self.word_names), True).find(self._arrays.indexer)

    def classify_array(self, rows: ArrayLike) -> NDArray[np.void]:
        """Like `find_array`, with the fields `index`, `symmetry` (in `symmetries`) and `size`."""
        return _batch(rows, self._arrays.width, False).classify(self._arrays.indexer)

    def classify_bitboards(self, words: ArrayLike) -> NDArray[np.void]:
        """Like `classify_array`. The last axis is `word_names`."""
        return _batch(words, len(self.word_names), True).classify(self._arrays.indexer)

    def unrank_bitboards(self, indices: ArrayLike) -> NDArray[np.uint64]:
        """The bitboards at each index."""
        return self._arrays.unrank_bitboards(indices)

    def list_bitboards(self, start: int = 0, stop: int | None = None) -> NDArray[np.uint64]:
        """The bitboards at the indices from `start` up to `stop`, by default the count."""
        arrays, count = self._arrays, self.count
        start = check.whole("start", start)
        stop = count if stop is None else check.whole("stop", stop)
        if max(start, stop) > count:
            raise RangeError(f"the range from {start} to {stop} passes the count, {count}")
        if (stop - start) * 8 * len(self.word_names) > self._engine.max_memory():
            raise LimitError(f"{stop - start} positions would pass `max_memory`; list fewer")
        return arrays.list_bitboards(start, stop)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Builds the index and writes it to a file, which `load` reads instead of compiling.

        It replaces only an empty file or a saved index, unless `force` is set.
        """
        self._engine.save(os.fsdecode(path), force)


class Layers(Generic[SpaceT]):
    """A space cut by the values of some expressions, as a sequence. `Space.layers` makes it."""

    def __init__(self, space: SpaceT, expressions: tuple[str, ...]) -> None:
        self._space = space
        self._expressions = expressions
        self._set = LayerSet(space._engine, expressions)
        self._rows = self._set.rows()

    @property
    def values(self) -> list[Any]:
        """Each layer's value of the expression, or tuple of values of several, as in `count_by`."""
        return [values[0] if len(values) == 1 else values for values, _ in self._rows]

    def find(self, position: PositionLike) -> tuple[int, int] | None:
        """The number of a position's layer and its index there, or None outside the space."""
        layer, index = self.find_array(self._space._position(position).row)
        return None if layer < 0 else (int(layer), int(index))

    def find_array(self, rows: ArrayLike) -> tuple[NDArray[np.int32], NDArray[np.uint64]]:
        """The layer and the index of each row, or -1 and `NOT_FOUND`."""
        return _batch(rows, len(self._space.columns), False).find_layers(self._set)

    def find_bitboards(self, words: ArrayLike) -> tuple[NDArray[np.int32], NDArray[np.uint64]]:
        """Like `find_array`, for bitboards."""
        return _batch(words, len(self._set.word_names()), True).find_layers(self._set)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, layer: SupportsIndex) -> SpaceT:
        number = check.integer("a layer", layer)
        if not -len(self) <= number < len(self):
            raise RangeError(f"layer {number} is out of range: there are {len(self)}")
        return self._space._around(self._set.engine(number % len(self)))

    def __iter__(self) -> Iterator[SpaceT]:
        return (self[layer] for layer in range(len(self)))

    def __reduce__(self) -> tuple[type[Layers[SpaceT]], tuple[SpaceT, tuple[str, ...]]]:
        return Layers, (self._space, self._expressions)

    def __repr__(self) -> str:
        return f"<{len(self)} layers of {self._space!r} by {list(self._expressions)}>"
