"""Rank and unrank on numpy arrays.

The engine works in place on contiguous memory in native byte order. Any other array is gathered
into that form a piece at a time, so a huge one is never copied whole.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._arguments import INT64, MOST_UINT64, integer
from ._errors import PositionError, RangeError
from ._native import Indexer

_PIECE_BYTES = 1 << 20


class Arrays:
    def __init__(self, indexer: Indexer, width: int) -> None:
        self.indexer = indexer
        self.width = width
        self.dtype = np.dtype(f"i{indexer.item_size()}")

    def rank(self, rows: ArrayLike) -> NDArray[np.uint64]:
        array = rows_of(rows, self.width, "numbers")
        if array.dtype == object:
            array = array.reshape(-1, self.width)
            bad = _first_outside(array, INT64)
            self.rank(array[:bad].astype(np.int64))
            raise PositionError(f"row {bad}: a number does not fit in 64 bits", row=bad)
        indices = np.empty(math.prod(array.shape[:-1]), np.uint64)
        for first, piece in pieces(array, array.dtype.newbyteorder("="), item_axes=1):
            self.indexer.rank(piece, indices[first : first + len(piece)], first)
        return indices.reshape(array.shape[:-1])

    def unrank(self, indices: ArrayLike, dtype: DTypeLike | None = None) -> NDArray[Any]:
        wanted = self.dtype if dtype is None else np.dtype(dtype)
        if wanted.kind not in "iu" or not wanted.isnative:
            raise TypeError(f"dtype must be an integer type in native byte order, not {wanted}")
        array = integers("indices", indices)
        if array.dtype == object:
            array = array.reshape(-1)
            bad = _first_outside(array, range(MOST_UINT64 + 1))
            self.unrank(array[:bad].astype(np.uint64))
            raise _no_index(bad)
        rows = np.empty((array.size, self.width), wanted)
        signed = array.dtype.kind == "i"
        for first, piece in pieces(array, widest(array), item_axes=0):
            part = rows[first : first + len(piece)]
            self.indexer.unrank(piece.view(np.uint64), part, first, signed)
        return rows.reshape(*array.shape, self.width)

    def unrank_bitboards(self, indices: ArrayLike) -> NDArray[np.uint64]:
        array = integers("indices", indices)
        if array.dtype == object:
            raise _no_index(_first_outside(array.reshape(-1), range(MOST_UINT64 + 1)))
        words = np.empty((array.size, len(self.indexer.word_names())), np.uint64)
        for first, piece in pieces(array, widest(array), item_axes=0):
            if has_negative(piece):
                raise _no_index(first + int(np.argmax(piece < 0)))
            part = words[first : first + len(piece)]
            self.indexer.unrank_bitboards(piece.view(np.uint64), part, first)
        return words.reshape(*array.shape, words.shape[1])

    def list_bitboards(self, start: int, stop: int) -> NDArray[np.uint64]:
        words = np.empty((max(stop - start, 0), len(self.indexer.word_names())), np.uint64)
        self.indexer.list_bitboards(start, words)
        return words


def _no_index(row: int) -> RangeError:
    return RangeError(f"row {row}: the index is negative or has over 64 bits", row=row)


def widest(array: NDArray[Any]) -> np.dtype[Any]:
    """The 64-bit dtype that keeps the array's signs."""
    return np.dtype(np.int64 if array.dtype.kind == "i" else np.uint64)


def has_negative(array: NDArray[Any]) -> bool:
    return array.dtype.kind == "i" and bool(array.min(initial=0) < 0)


def spell_out(indices: range) -> NDArray[np.uint64]:
    """`np.arange`, but exact up to 2**64. A step backwards is a step forwards modulo 2**64."""
    array = np.arange(len(indices), dtype=np.uint64)
    array *= np.uint64(indices.step & MOST_UINT64)
    array += np.uint64(indices.start & MOST_UINT64)
    return array


def rows_of(positions: ArrayLike, width: int, unit: str) -> NDArray[Any]:
    """An array whose last axis is a position."""
    array = integers("rows", positions)
    if array.shape == (0,) and width:
        array = array.reshape(0, width)
    if array.shape[-1:] != (width,):
        raise PositionError(
            f"a row of this model has {width} {unit}, but the array has the shape {array.shape}"
        )
    return array


def integers(name: str, values: ArrayLike) -> NDArray[Any]:
    """An array of integers, which are objects only if no integer dtype holds them all."""
    if _is_masked(values):
        raise TypeError(
            f"{name} must not be a masked array, whose masked items would count too; "
            "select those that you mean, or use its `filled()`"
        )
    array = np.asarray(values)
    if array.dtype.kind in "iu":
        return array
    if isinstance(values, np.ndarray) and array.dtype != object:
        raise TypeError(f"{name} must have an integer dtype, not {array.dtype}")
    # Of a list that mixes signs with numbers past 2**63, numpy makes floats, which lose digits.
    exact = [integer(f"each item of {name}", item) for item in np.array(values, object).flat]
    low, high = min(exact, default=0), max(exact, default=0)
    if low >= 0 and high <= MOST_UINT64:
        return np.array(exact, np.uint64).reshape(array.shape)
    fits = low in INT64 and high in INT64
    return np.array(exact, np.int64 if fits else object).reshape(array.shape)


def _is_masked(values: object) -> bool:
    if not isinstance(values, list | tuple):
        return type(values) is not np.ndarray and isinstance(values, np.ma.MaskedArray)
    # Looking at every number of a long list would take longer than ranking it.
    return bool(values) and not isinstance(values[0], int) and any(map(_is_masked, values))


def _first_outside(array: NDArray[Any], allowed: range) -> int:
    return int(np.nonzero((array < allowed.start) | (array >= allowed.stop))[0][0])


def pieces(
    array: NDArray[Any], dtype: np.dtype[Any], item_axes: int
) -> Iterator[tuple[int, NDArray[Any]]]:
    """Contiguous runs of items of this dtype, each after the number of its first item.

    The last `item_axes` axes make one item, and the others are flattened.
    """
    item_shape = array.shape[array.ndim - item_axes :]
    count = math.prod(array.shape[: array.ndim - item_axes])
    most = max(1, _PIECE_BYTES // max(1, dtype.itemsize * math.prod(item_shape)))
    if array.dtype == dtype and array.flags.c_contiguous and array.flags.aligned:
        yield 0, array.reshape(count, *item_shape)
    elif count <= most:
        yield 0, np.array(array, dtype, order="C").reshape(count, *item_shape)
    else:
        # Flattening first would copy the array, so it is cut along its first axis.
        inner = count // len(array)
        step = most // inner
        for at in range(0, len(array), max(1, step)):
            part = array[at : at + step] if step else array[at]
            for first, piece in pieces(part, dtype, item_axes):
                yield at * inner + first, piece
