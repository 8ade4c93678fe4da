"""What runs on a Dask worker during a reach or a solve: one range of the index, and its keeper."""

from __future__ import annotations

import pickle
import time
from concurrent.futures import CancelledError
from functools import partial
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import LimitError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Messages = list[NDArray[np.uint64]]

# Dask pauses a worker at this share of its `memory_limit`, and kills it soon after.
_USABLE_SHARE = 0.8
_KEEPER_PAUSE = 0.1


def _worker() -> Any:
    from distributed import get_worker

    return get_worker()


def keep_busy() -> None:
    """A task that lasts until it is cancelled, or its client is gone.

    Calls to an actor are no tasks, so without this the scheduler would take the worker for idle.
    A task that has seceded takes none of the worker's threads, and exempts it from scaling down.
    """
    import distributed

    dask: Any = distributed
    worker = _worker()
    task = worker.state.tasks[worker.get_current_task()]
    dask.secede()
    while task.state in ("executing", "long-running") and worker.status.name != "closed":
        time.sleep(_KEEPER_PAUSE)


class ShardActor:
    """It starts empty: Dask would wait for ever to rerun a constructor on a dead worker."""

    def __init__(self) -> None:
        self._shard: _native.Shard | _native.WholeShard | None = None

    def build(
        self,
        parcel: bytes,
        solving: tuple[bool, bool] | None,
        depth: int | None,
        place: tuple[int, int] | None,
    ) -> bool:
        """With no `place` it tries to do all the work by blocks, and says whether it has.

        The game travels as bytes that only a worker opens, so the scheduler never compiles.
        """
        space, start = pickle.loads(parcel)
        worker, engine = _worker(), space._engine
        room = _room(worker)
        is_tight = room is not None and room < engine.max_memory()
        try:
            if is_tight:
                engine = _native.Engine(space._recipe._replace(max_memory=room))
            game, threads = _native.Game(engine, start), worker.state.nthreads
            if place is None:
                listen = partial(self._check_wanted, worker)
                self._shard = _native.WholeShard.attempt(game, solving, depth, threads, listen)
            else:
                self._shard = _native.Shard(game, solving, depth, place, threads)
        except LimitError as error:
            if is_tight:
                advice = f"Here the `memory_limit` of the worker {worker.address} is the lower one."
                error.args = (f"{error}\n{advice} Raise it, or add workers.",)
            raise
        return self._shard is not None

    def _check_wanted(self, worker: Any) -> None:
        """A worker forgets an actor when its client cancels it, or is gone."""
        if self not in list(worker.state.actors.values()):
            raise CancelledError

    def call(self, method: str, messages: Messages, *arguments: object) -> Any:
        for some in messages:
            assert isinstance(self._shard, _native.Shard)
            # An array off the wire may be misaligned.
            self._shard.deliver(some.copy())
        return getattr(self._shard, method)(*arguments)


def _room(worker: Any) -> int | None:
    """The bytes that the worker may still take, if it has a limit."""
    limit = worker.memory_manager.memory_limit
    if not limit:
        return None
    return max(1, int(limit * _USABLE_SHARE) - int(worker.monitor.get_process_memory()))
