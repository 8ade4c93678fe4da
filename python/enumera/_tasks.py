"""Shares out a job among threads or a Dask cluster, and hands back the results in order.

A job is a function of a range of numbered units of work. Ranges grow or shrink until each takes a
fraction of a second, and only a few are out at once for each worker. So callers must not let a
result depend on where the ranges end.
"""

from __future__ import annotations

import functools
import os
import pickle
import time
from collections import deque
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from ._arguments import whole
from ._errors import ModelError
from ._native import cores

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")
Job = Callable[[range], T]

_TASK_SECONDS = 0.1
# Gathering a result from a cluster takes milliseconds, so more workers need longer tasks.
_TASK_SECONDS_PER_WORKER = 0.02
_TASKS_PER_WORKER = 4
_MOST_THREADS = 512
_RECOUNT_WORKERS_EVERY = 2.0
_MOST_BYTES_IN_EACH_TASK = 1 << 16


class _Task(Protocol):
    def result(self) -> Any: ...
    def cancel(self) -> object: ...


class _Pool(Protocol):
    def workers(self) -> int: ...
    def submit(self, units: range) -> _Task: ...
    def close(self) -> None: ...


def spread(
    job: Job[T], total: int, client: Client | None, threads: int | None
) -> Generator[tuple[range, T], None, None]:
    """Consecutive ranges that cover `range(total)`, each with its result. Close it when done."""
    pool = _choose_pool(job, client, threads)
    tasks: deque[tuple[range, _Task]] = deque()
    start, length = 0, 1
    try:
        while start < total or tasks:
            workers = pool.workers()
            while start < total and len(tasks) < _TASKS_PER_WORKER * workers:
                # Towards the end the ranges shrink, so that the workers finish together.
                fair_share = -((start - total) // (2 * workers))
                units = range(start, start + min(length, fair_share))
                tasks.append((units, pool.submit(units)))
                start = units.stop
            units, task = tasks[0]
            seconds, result = task.result()
            tasks.popleft()
            wanted = max(_TASK_SECONDS, _TASK_SECONDS_PER_WORKER * workers)
            length = max(1, int(len(units) * wanted / max(seconds, wanted / 4)))
            yield units, result
    finally:
        for _, task in tasks:
            task.cancel()
        pool.close()


def thread_count(threads: int | None, client: Client | None) -> int:
    if client is not None and threads is not None:
        raise ModelError("give `client` or `threads`, not both: a cluster has its own threads")
    return min(cores() if threads is None else whole("threads", threads, least=1), _MOST_THREADS)


def check_client(client: Client) -> Client:
    if not hasattr(client, "nthreads") or getattr(client, "asynchronous", False):
        raise TypeError("client must be a dask.distributed.Client that is not asynchronous")
    return client


def _choose_pool(job: Job[Any], client: Client | None, threads: int | None) -> _Pool:
    threads = thread_count(threads, client)
    if client is not None:
        return _Cluster(job, client)
    return _Here(job) if threads == 1 else _Threads(job, threads)


def _timed(job: Job[T], units: range) -> tuple[float, T]:
    start = time.perf_counter()
    result = job(units)
    return time.perf_counter() - start, result


class _Deferred:
    """A task that runs when its result is asked for."""

    def __init__(self, job: Job[Any], units: range) -> None:
        self.result = functools.partial(_timed, job, units)

    def cancel(self) -> None:
        pass


class _Here:
    """The calling thread, for functions that are tied to it."""

    def __init__(self, job: Job[Any]) -> None:
        self._job = job

    def workers(self) -> int:
        return 1

    def submit(self, units: range) -> _Task:
        return _Deferred(self._job, units)

    def close(self) -> None:
        pass


class _Threads:
    def __init__(self, job: Job[Any], threads: int) -> None:
        from concurrent.futures import ThreadPoolExecutor

        self._job = job
        self._threads = threads
        self._executor = ThreadPoolExecutor(threads, thread_name_prefix="enumera")

    def workers(self) -> int:
        return self._threads

    def submit(self, units: range) -> _Task:
        return self._executor.submit(_timed, self._job, units)

    def close(self) -> None:
        self._executor.shutdown()


class _Cluster:
    """The job travels as bytes that only a task opens, so the scheduler never compiles."""

    def __init__(self, job: Job[Any], client: Client) -> None:
        self._client: Any = check_client(client)
        import cloudpickle

        self._name = f"enumera-{os.urandom(16).hex()}"
        self._parcel = cloudpickle.dumps(job)
        if len(self._parcel) > _MOST_BYTES_IN_EACH_TASK:
            # Unlike scattered data, a task's result is made again if its worker dies.
            self._parcel = self._client.submit(bytes, self._parcel, key=f"job-{self._name}")
        self._workers = 1
        self._next_count = time.monotonic()

    def workers(self) -> int:
        if time.monotonic() >= self._next_count:
            self._workers = max(1, sum(self._client.nthreads().values()))
            self._next_count = time.monotonic() + _RECOUNT_WORKERS_EVERY
        return self._workers

    def submit(self, units: range) -> _Task:
        key = (self._name, str(units.start))
        task: _Task = self._client.submit(_run_parcel, self._parcel, units, self._name, key=key)
        return task

    def close(self) -> None:
        self._parcel = None


def _run_parcel(parcel: bytes, units: range, name: str) -> tuple[float, Any]:
    return _timed(_open_parcel(parcel, name), units)


@functools.lru_cache(maxsize=2)
def _open_parcel(parcel: bytes, name: str) -> Job[Any]:
    """The name keeps a later run from meeting a function whose state an earlier one changed."""
    job: Job[Any] = pickle.loads(parcel)
    return job
