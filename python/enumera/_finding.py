"""Arrays of positions that may be outside the space, as rows or as bitboards."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import has_negative, pieces, rows_of
from ._errors import PositionError

CLASS = np.dtype([("index", np.uint64), ("symmetry", np.uint32), ("size", np.uint32)], align=True)


class Batch:
    """Positions, in pieces that the engine can read."""

    def __init__(self, positions: ArrayLike, width: int, are_words: bool) -> None:
        array = rows_of(positions, width, "words" if are_words else "numbers")
        if array.dtype == object or (are_words and has_negative(array)):
            kind = "unsigned 64-bit integers" if are_words else "integers of 64 bits"
            raise PositionError(f"positions must be given as {kind}")
        dtype = np.dtype(np.uint64) if are_words else array.dtype.newbyteorder("=")
        self.shape = array.shape[:-1]
        self.length = math.prod(self.shape)
        self.are_words = are_words
        self.pieces = (
            (slice(first, first + len(piece)), piece)
            for first, piece in pieces(array, dtype, item_axes=1)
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
