"""A solve on clusters that scale, time out, lose workers or have little memory."""

import os
import signal
import threading
import time
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from types import SimpleNamespace

import dask
import pytest
from distributed import Client, LocalCluster

import enumera
from enumera import _cluster, _native


@contextmanager
def cluster_client(default=True, **options):
    options = {
        "n_workers": 1,
        "threads_per_worker": 1,
        "processes": False,
        "protocol": "tcp",
        **options,
    }
    with (
        LocalCluster(host="127.0.0.1", dashboard_address="127.0.0.1:0", **options) as cluster,
        Client(cluster, set_as_default=default) as client,
    ):
        yield client


def before_turning_back(monkeypatch, act):
    each = _cluster._Shards.each

    def each_after_act(shards, method):
        if method == "turn_back":
            act()
        return each(shards, method)

    monkeypatch.setattr(_cluster._Shards, "each", each_after_act)


def solve(client):
    return enumera.load("tic-tac-toe").game().solve(client=client).count


def test_an_adaptive_cluster_starts_a_worker_keeps_it_and_lets_it_go(monkeypatch):
    before_turning_back(monkeypatch, lambda: time.sleep(1))
    with cluster_client(n_workers=0) as client:
        client.cluster.adapt(minimum=0, maximum=2, interval="50ms", wait_count=2)
        assert solve(client) == 5478
        deadline = time.monotonic() + 60
        while client.nthreads():
            assert time.monotonic() < deadline
            time.sleep(0.05)


def test_the_scheduler_is_not_idle_during_a_solve(monkeypatch):
    with cluster_client() as client:
        # This is what an idle timeout asks, and only a second look can find the scheduler idle.
        def look():
            for _ in range(3):
                time.sleep(0.1)
                since = client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.check_idle())
                assert since is None

        before_turning_back(monkeypatch, look)
        assert solve(client) == 5478


def test_the_client_need_not_be_the_default_one():
    with cluster_client(default=False) as client:
        assert solve(client) == 5478
        with cluster_client():
            assert solve(client) == 5478


def test_a_lost_worker_is_an_error(monkeypatch):
    class Fatal:
        """Kills the worker that opens it, in the midst of building its shard."""

        def __reduce__(self):
            return signal.raise_signal, (signal.SIGKILL,)

    quickly = dask.config.set({"distributed.comm.timeouts.connect": "20s"})
    with quickly, cluster_client(processes=True) as client:
        with pytest.raises(enumera.WorkerError, match="was lost"):
            _cluster.reach_on(client, Fatal(), None, None)
        client.wait_for_workers(1)
        (pid,) = client.run(os.getpid).values()
        before_turning_back(monkeypatch, lambda: os.kill(pid, signal.SIGKILL))
        with pytest.raises(enumera.WorkerError, match="was lost"):
            solve(client)


def test_a_shard_keeps_to_the_memory_limit_of_its_worker():
    # The table takes over 1 GiB, which the usual `max_memory` allows.
    game = enumera.load("quixo", set={"n": 4}).game()
    with cluster_client(processes=True, memory_limit="200MiB") as client:
        workers = client.nthreads()
        with pytest.raises(enumera.LimitError, match="memory_limit"):
            game.solve(all=True, client=client)
        assert client.nthreads() == workers


def test_a_worker_gives_up_a_solve_that_its_client_has_left(monkeypatch):
    attempt, began, outcome = _native.WholeShard.attempt, threading.Event(), Future()

    def watched(*arguments):
        began.set()
        try:
            outcome.set_result(attempt(*arguments))
        except BaseException as error:
            outcome.set_result(error)
            raise

    def interrupt(remote, call):
        assert began.wait(60)
        raise KeyboardInterrupt

    game = enumera.load("connect-four", set={"width": 6, "height": 5}).game()
    monkeypatch.setattr(_native, "WholeShard", SimpleNamespace(attempt=watched))
    connect = _cluster._Remote.connect

    def connect_and_interrupt(remote):
        connect(remote)
        monkeypatch.setattr(_cluster._Remote, "wait", interrupt)

    monkeypatch.setattr(_cluster._Remote, "connect", connect_and_interrupt)
    with cluster_client() as client:
        with pytest.raises(KeyboardInterrupt):
            game.reach(client=client)
        assert isinstance(outcome.result(60), CancelledError)
