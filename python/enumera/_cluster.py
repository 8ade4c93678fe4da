"""Reaching and solving on a Dask cluster.

Each worker holds one range of the index, as an actor. In each ply it works through its own
positions, and what it learns of other ranges goes to their workers by way of this process.
"""

from __future__ import annotations

import itertools
import os
import pickle
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import ModelError
from ._solution import Solution, open_with
from ._tasks import check_client

if TYPE_CHECKING:
    import numpy as np
    from distributed import Client
    from numpy.typing import NDArray

    from ._space import Space

    News = list[NDArray[np.uint64]]

_BLOCKS_AT_ONCE = 256


class _Actor:
    """The game travels as bytes that only a worker opens, so the scheduler never compiles."""

    def __init__(
        self,
        parcel: bytes,
        solve_all: bool | None,
        depth: int | None,
        place: tuple[int, int],
        threads: int,
    ) -> None:
        space, start = pickle.loads(parcel)
        game = _native.Game(space._engine, start)
        self._shard = _native.Shard(game, solve_all, depth, place, threads)

    def call(self, method: str, news: News, *arguments: object) -> Any:
        for some in news:
            # An array off the wire may be misaligned.
            self._shard.deliver(some.copy())
        return getattr(self._shard, method)(*arguments)


class _Shards:
    def __init__(self, actors: list[Any]) -> None:
        self.actors = actors
        self._news: list[News] = [[] for _ in actors]

    def each(self, method: str) -> list[Any]:
        """Calls every shard at once, after giving it its news."""
        news, self._news = self._news, [[] for _ in self.actors]
        calls = [actor.call(method, own) for actor, own in zip(self.actors, news, strict=True)]
        return [call.result() for call in calls]

    def run_pass(self) -> None:
        while True:
            answers = self.each("work")
            for _, news in answers:
                for inbox, some in zip(self._news, news, strict=True):
                    inbox.append(some)
            if all(is_done for is_done, _ in answers) and not any(self.each("next_ply")):
                return

    def blocks(self, counts: list[int]) -> Iterator[list[bytes]]:
        for actor, count in zip(self.actors, counts, strict=True):
            for first in range(0, count, _BLOCKS_AT_ONCE):
                yield actor.call("blocks", [], first, _BLOCKS_AT_ONCE).result()


@contextmanager
def _shards(
    client: Client,
    space: Space,
    start: _native.Position | None,
    solve_all: bool | None,
    depth: int | None,
) -> Iterator[_Shards]:
    cluster: Any = check_client(client)
    workers, parcel = cluster.nthreads(), pickle.dumps((space, start))
    if not workers:
        raise ModelError("the cluster has no workers")
    futures = [
        cluster.submit(
            _Actor,
            parcel,
            solve_all,
            depth,
            (part, len(workers)),
            threads,
            actor=True,
            workers=[worker],
            pure=False,
        )
        for part, (worker, threads) in enumerate(workers.items())
    ]
    try:
        yield _Shards([future.result() for future in futures])
    finally:
        cluster.cancel(futures)


def reach_on(
    client: Client, space: Space, start: _native.Position | None, depth: int | None
) -> list[int]:
    with _shards(client, space, start, None, depth) as shards:
        shards.run_pass()
        return [
            sum(counts) for counts in itertools.zip_longest(*shards.each("by_depth"), fillvalue=0)
        ]


def solve_on(
    client: Client,
    space: Space,
    start: _native.Position | None,
    solve_all: bool,
    out: str | os.PathLike[str] | None,
) -> Solution:
    folder = None
    if out is None:
        folder = tempfile.TemporaryDirectory(prefix="enumera-")
        out = os.path.join(folder.name, "solution")
    _native.check_writable(out)
    with _shards(client, space, start, solve_all, None) as shards:
        shards.run_pass()
        shards.each("turn_back")
        shards.run_pass()
        reports = shards.each("report")
        blocks = shards.blocks([count for _, count in reports])
        _native.join_shards(out, [header for header, _ in reports], blocks)
    solution = open_with(out, space._recipe)
    solution._keeps = folder
    return solution
