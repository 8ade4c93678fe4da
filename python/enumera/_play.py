"""A game: its moves, what they reach, and its solution."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, SupportsIndex

from . import _arguments as check
from . import _native
from ._base import BaseSpace, PositionLike, SpaceT
from ._cluster import reach_on, solve_on
from ._errors import ModelError, RangeError
from ._reading import warn
from ._solution import Move, Solution, Verdict, only_start
from ._tasks import thread_count

if TYPE_CHECKING:
    from distributed import Client


_MOST_DEPTH = 2**32 - 1
_BATCH = 4096


def _depth(depth: SupportsIndex) -> int:
    return min(check.whole("depth", depth), _MOST_DEPTH)


class Game(Generic[SpaceT]):
    """A model with `[moves]`. `Space.game` makes one.

    The space's `where` forbids no move: it chooses what is counted or listed. Long work runs on
    `threads` threads (default: all cores).
    """

    def __init__(self, space: SpaceT, start: PositionLike | None = None) -> None:
        self.space = space
        """The space that this game came from."""
        self._start = None if start is None else space._position(start)
        self._game = _native.Game(space._engine, self._start)
        warn(self._game.warnings())

    @property
    def starts(self) -> list[_native.Position]:
        """The positions in which play starts. There may be none."""
        return self._game.starts()

    def moves(self, position: PositionLike | None = None) -> list[Move]:
        """The legal moves of a position, by default the start. A finished game has none."""
        own = only_start(self.starts) if position is None else self.space._position(position)
        return [Move(*parts) for parts in self._game.moves(own)]

    def result(self, position: PositionLike) -> Verdict | None:
        """The result for the player to move, or None if the game is not over."""
        return self._game.result(self.space._position(position))

    def perft(self, depth: int, *, distinct: bool = False, threads: int | None = None) -> list[int]:
        """The lines of play of each length from 1 to `depth`, or the `distinct` positions."""
        return self._game.perft(_depth(depth), distinct, thread_count(threads, None))

    def reach(
        self, depth: int | None = None, *, client: Client | None = None, threads: int | None = None
    ) -> Reach:
        """What play can reach, in at most `depth` moves. On a Dask `client` it is only counted."""
        depth, threads = None if depth is None else _depth(depth), thread_count(threads, client)
        if client is not None:
            return Reach(self.space, reach_on(client, self.space, self._start, depth), None)
        found = self._game.reach(depth, threads)
        warn(found.warnings())
        return Reach(self.space, found.by_depth(), found)

    def solve(
        self,
        *,
        all: bool = False,
        out: str | os.PathLike[str] | None = None,
        force: bool = False,
        client: Client | None = None,
        threads: int | None = None,
    ) -> Solution[SpaceT]:
        """Solves what play reaches or, with `all` or no start, every position in play.

        `out` is a file for `open_solution` and `enumera probe`. Without a `client`, an interrupted
        solve with `out` goes on from its checkpoint. On a Dask `client`, each worker holds one
        range of the index. `out` replaces only an empty file or a solution of the same task, unless
        `force` is set.
        """
        threads = thread_count(threads, client)
        if client is not None:
            return solve_on(client, self.space, self._game, self._start, all, out, force)
        solved = self._game.solve(all, out, force, threads)
        warn(solved.warnings())
        return Solution(solved, self.space)

    def __reduce__(self) -> tuple[type[Game[SpaceT]], tuple[SpaceT, _native.Position | None]]:
        return Game, (self.space, self._start)

    def __repr__(self) -> str:
        return f"<Game of {self.space!r}>"


class Reach:
    """The positions, or classes, that play can reach, with no gaps and in the space's order."""

    def __init__(self, space: BaseSpace, by_depth: list[int], found: _native.Reach | None) -> None:
        self.by_depth = by_depth
        """How many need 0 moves, 1 move and so on."""
        self.count = sum(by_depth)
        """How many there are."""
        self._space = space
        self._maybe_found = found

    @property
    def _found(self) -> _native.Reach:
        if self._maybe_found is None:
            raise ModelError("a reach on a cluster only counts; without `client` it has positions")
        return self._maybe_found

    @cached_property
    def _indexed(self) -> _native.Reach:
        self._found.build_index()
        return self._found

    def rank(self, position: PositionLike) -> int:
        """The index of a position, or of its class."""
        return self._indexed.rank(self._space._position(position))

    def sample(self, n: int, seed: int | None = None) -> list[_native.Position]:
        """The first `n` exactly uniform samples of a seed."""
        indices = self._found.sample_indices(check.seed_or_fresh(seed), check.whole("n", n))
        return self._indexed.unrank(indices)

    def count_by(self, expression: str, *more: str) -> dict[Any, int]:
        """As `Space.count_by`, among these positions."""
        rows = self._found.count_by(check.strings("count_by", [expression, *more]))
        return {values if more else values[0]: count for values, count in rows}

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, index: SupportsIndex) -> _native.Position:
        number = check.integer("an index", index)
        if not -self.count <= number < self.count:
            raise RangeError(f"the index is out of range: play reaches {self.count} positions")
        return self._indexed.unrank([number % self.count])[0]

    def __iter__(self) -> Iterator[_native.Position]:
        for first in range(0, self.count, _BATCH):
            yield from self._indexed.unrank(range(first, min(first + _BATCH, self.count)))

    def __repr__(self) -> str:
        return f"<Reach of {self.count} in {len(self.by_depth) - 1} moves>"
