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
        array, shape = matrix(rows, self.width, "numbers")
        if array.dtype == object:
            bad = _first_outside(array, INT64)
            self.rank(array[:bad].astype(np.int64))
            raise PositionError(f"row {bad}: a number does not fit in 64 bits", row=bad)
        indices = np.empty(len(array), np.uint64)
        for first, piece in pieces(array, array.dtype.newbyteorder("=")):
            self.indexer.rank(piece, indices[first : first + len(piece)], first)
        return indices.reshape(shape)

    def unrank(self, indices: ArrayLike, dtype: DTypeLike | None = None) -> NDArray[Any]:
        wanted = self.dtype if dtype is None else np.dtype(dtype)
        if wanted.kind not in "iu" or not wanted.isnative:
            raise TypeError(f"dtype must be an integer type in native byte order, not {wanted}")
        array = integers("indices", indices)
        shape, array = array.shape, array.reshape(-1)
        if array.dtype == object:
            bad = _first_outside(array, range(MOST_UINT64 + 1))
            self.unrank(array[:bad].astype(np.uint64))
            raise RangeError(f"row {bad}: the index is negative or has over 64 bits", row=bad)
        rows = np.empty((len(array), self.width), wanted)
        signed = array.dtype.kind == "i"
        for first, piece in pieces(array, np.dtype(np.int64 if signed else np.uint64)):
            part = rows[first : first + len(piece)]
            self.indexer.unrank(piece.view(np.uint64), part, first, signed)
        return rows.reshape(*shape, self.width)


def spell_out(indices: range) -> NDArray[np.uint64]:
    """`np.arange`, but exact up to 2**64. A step backwards is a step forwards modulo 2**64."""
    array = np.arange(len(indices), dtype=np.uint64)
    array *= np.uint64(indices.step & MOST_UINT64)
    array += np.uint64(indices.start & MOST_UINT64)
    return array


def matrix(positions: ArrayLike, width: int, unit: str) -> tuple[NDArray[Any], tuple[int, ...]]:
    """The positions one below the other, and the shape that they came in."""
    array = integers("rows", positions)
    if array.shape == (0,) and width:
        array = array.reshape(0, width)
    if array.shape[-1:] != (width,):
        raise PositionError(
            f"a row of this model has {width} {unit}, but the array has the shape {array.shape}"
        )
    return array.reshape(math.prod(array.shape[:-1]), width), array.shape[:-1]


def integers(name: str, values: ArrayLike) -> NDArray[Any]:
    """An array of integers, which are objects only if no integer dtype holds them all."""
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


def _first_outside(array: NDArray[Any], allowed: range) -> int:
    return int(np.nonzero((array < allowed.start) | (array >= allowed.stop))[0][0])


def pieces(array: NDArray[Any], dtype: np.dtype[Any]) -> Iterator[tuple[int, NDArray[Any]]]:
    """Contiguous runs of rows of this dtype, each after the number of its first row."""
    if array.dtype == dtype and array.flags.c_contiguous and array.flags.aligned:
        yield 0, array
        return
    length = max(1, _PIECE_BYTES // max(1, dtype.itemsize * math.prod(array.shape[1:])))
    for first in range(0, max(1, len(array)), length):
        yield first, np.array(array[first : first + length], dtype, order="C")
