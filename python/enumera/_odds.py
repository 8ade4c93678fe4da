"""Exact chances. Tables are dicts of fractions, with `rows` for a data frame."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import Any

from . import _native
from ._errors import LimitError, ModelError

_MOST_BYTES = 1 << 20


class Distribution(dict[Any, Fraction]):
    """The chance of each value of an expression, or of each tuple of values of several."""

    def __init__(
        self, expressions: Sequence[str], ways: Iterable[tuple[tuple[Any, ...], int]]
    ) -> None:
        self._expressions = tuple(expressions)
        self._ways = list(ways)
        self.total: int = sum(count for _, count in self._ways)
        """The ways to deal any position."""
        super().__init__(
            (values if len(expressions) > 1 else values[0], Fraction(count, self.total))
            for values, count in self._ways
        )

    @property
    def mean(self) -> Fraction | None:
        """The mean, if there is one expression and it is always a number."""
        if not all(isinstance(value, int) for value in self):
            return None
        return Fraction(sum(values[0] * count for values, count in self._ways), self.total)

    @property
    def rows(self) -> list[dict[str, Any]]:
        """For `pandas.DataFrame`: each expression, then `ways`, `chance` and `cumulative`.

        An expression that is spelled like one of those three gets a `_` after it.
        """
        taken = ("ways", "chance", "cumulative")
        columns = [f"{text}_" if text in taken else text for text in self._expressions]
        running = accumulate(count for _, count in self._ways)
        return [
            dict(zip(columns, values, strict=True))
            | {
                "ways": count,
                "chance": Fraction(count, self.total),
                "cumulative": Fraction(so_far, self.total),
            }
            for (values, count), so_far in zip(self._ways, running, strict=True)
        ]


class Heatmap(dict[str, Fraction]):
    """For each cell and pile, the mean number of some pieces there."""

    def __init__(self, means: Iterable[tuple[str, int, int]], diagram: str, svg: str) -> None:
        super().__init__((place, Fraction(above, below)) for place, above, below in means)
        self._diagram = diagram
        self._svg = svg

    @property
    def rows(self) -> list[dict[str, Any]]:
        """For `pandas.DataFrame`: `place` and `mean`."""
        return [{"place": place, "mean": mean} for place, mean in self.items()]

    def diagram(self) -> str:
        """A shaded board, and a table of the piles, for a terminal."""
        return self._diagram

    def svg(self) -> str:
        """A picture, as a whole SVG document."""
        return self._svg

    def _repr_svg_(self) -> str:
        return self._svg


def import_deck(deck: str | bytes | os.PathLike[str], *, size: int | None = None) -> str:
    """The text of a model for a deck list, which `load` takes.

    The list is a file's path, or its bytes, or a string of several lines. The model has the pile
    `hand` and the param `hand_size`, and calls Lightning Bolt `lightning_bolt`. Its `about` says
    how many cards are in the deck and how many are set aside. With `size` the deck is the first so
    many cards, which settles whether an empty line ends it.
    """
    if size is not None and not 0 <= size < 1 << 64:
        raise ModelError(f"size must be a number of cards, not {size}")
    if isinstance(deck, str) and "\n" in deck:
        deck = deck.encode(errors="surrogatepass")
    elif not isinstance(deck, bytes):
        path = os.fsdecode(deck)
        try:
            with open(path, "rb") as file:
                deck = file.read(_MOST_BYTES + 1)
        except OSError as error:
            raise ModelError(f"cannot read {path}: {error.strerror}") from None
    if len(deck) > _MOST_BYTES:
        raise LimitError("the deck list is larger than the limit of 1 MiB")
    return _native.import_deck(deck, size)
