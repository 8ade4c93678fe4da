"""Arrays of positions that may be outside the space, as rows or as bitboards."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arguments import MOST_UINT64
from ._arrays import integers, matrix, pieces
from ._errors import PositionError, RangeError

CLASS = np.dtype([("index", np.uint64), ("symmetry", np.uint32), ("size", np.uint32)], align=True)


class Batch:
    """Positions, in pieces that the engine can read."""

    def __init__(self, positions: ArrayLike, width: int, are_words: bool) -> None:
        array, self.shape = matrix(positions, width, "words" if are_words else "numbers")
        if array.dtype == object or (are_words and array.dtype.kind == "i" and (array < 0).any()):
            kind = "unsigned 64-bit integers" if are_words else "integers of 64 bits"
            raise PositionError(f"positions must be given as {kind}")
        dtype = np.dtype(np.uint64) if are_words else array.dtype.newbyteorder("=")
        self.length = len(array)
        self.are_words = are_words
        self.pieces = (
            (slice(first, first + len(piece)), piece) for first, piece in pieces(array, dtype)
        )

    def find(self, indexer: _native.Indexer) -> NDArray[np.uint64]:
        indices = np.empty(self.length, np.uint64)
        for items, piece in self.pieces:
            _native.find(indexer, piece, self.are_words, indices[items])
        return indices.reshape(self.shape)

    def classify(self, indexer: _native.Indexer) -> NDArray[np.void]:
        classes = np.empty(self.length, CLASS)
        for items, piece in self.pieces:
            _native.classify(indexer, piece, self.are_words, classes[items].view(np.uint64))
        return classes.reshape(self.shape)

    def find_layers(
        self, layer_set: _native.LayerSet
    ) -> tuple[NDArray[np.int32], NDArray[np.uint64]]:
        layers, indices = np.empty(self.length, np.int32), np.empty(self.length, np.uint64)
        for items, piece in self.pieces:
            layer_set.find(piece, self.are_words, layers[items].view(np.uint32), indices[items])
        return layers.reshape(self.shape), indices.reshape(self.shape)


def unrank_bitboards(indexer: _native.Indexer, indices: ArrayLike) -> NDArray[np.uint64]:
    array: NDArray[Any] = integers("indices", indices)
    flat = array.reshape(-1)
    if array.dtype.kind != "u":
        for row in np.nonzero((flat < 0) | (flat > MOST_UINT64 if flat.dtype == object else False))[
            0
        ]:
            raise RangeError(f"row {row}: the index is negative or has over 64 bits", row=int(row))
    words = np.empty((len(flat), len(indexer.word_names())), np.uint64)
    for first, piece in pieces(flat, np.dtype(np.uint64)):
        indexer.unrank_bitboards(piece, words[first : first + len(piece)], first)
    return words.reshape(*array.shape, words.shape[1])


def list_bitboards(indexer: _native.Indexer, start: int, stop: int) -> NDArray[np.uint64]:
    words = np.empty((max(stop - start, 0), len(indexer.word_names())), np.uint64)
    indexer.list_bitboards(start, words)
    return words
