"""What a search proves of positions, here or on a cluster."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

from . import _native
from ._errors import LimitError
from ._solution import Move, as_move
from ._tasks import spread

if TYPE_CHECKING:
    from distributed import Client

Value = Literal["win", "draw", "loss", "unknown"]
# The depth, and whether the distance is wanted.
Options = tuple[int | None, bool]


class Proof(NamedTuple):
    """What is proven of a position, for the player to move.

    Within `depth` moves nobody can force a win. A game of points or costs has `expected` in the
    place of the other three.
    """

    value: Value
    distance: int | None
    depth: int | None
    expected: int | None


class Best(NamedTuple):
    """A `Proof`, with a best move and the best play to the end.

    If a limit has ended the search early, `stopped` says which. All the rest still holds.
    """

    value: Value
    distance: int | None
    depth: int | None
    expected: int | None
    move: Move | None
    line: list[Move]
    stopped: str | None


class Searchable(Protocol):
    _game: _native.Game


def best(game: Searchable, position: _native.Position, options: Options, threads: int) -> Best:
    proof, move, line, stopped = _native.best(game._game, position, options, threads)
    return Best(*proof, move and as_move(move), [as_move(made) for made in line], stopped)


def prove(
    game: Searchable, positions: Sequence[_native.Position], options: Options, threads: int
) -> list[Proof]:
    proofs, stopped = _native.prove(game._game, positions, options, threads)
    if stopped is not None:
        raise LimitError(f"{stopped}; `best` gives what is proven of one position by then")
    return [Proof(*proof) for proof in proofs]


class _Proving:
    """The job: the proofs of the positions with some numbers."""

    def __init__(
        self, game: Searchable, positions: Sequence[_native.Position], options: Options
    ) -> None:
        self.game = game
        self.positions = positions
        self.options = options

    def __call__(self, numbers: range) -> list[Proof]:
        return prove(self.game, self.positions[numbers.start : numbers.stop], self.options, 1)


def prove_on(
    client: Client, game: Searchable, positions: Sequence[_native.Position], options: Options
) -> list[Proof]:
    parts = spread(_Proving(game, positions, options), len(positions), client, None)
    with closing(parts):
        return [proof for _, part in parts for proof in part]
