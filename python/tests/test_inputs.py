"""Files, warnings, forks and limits."""

import io
import os
import subprocess
import sys
import threading
import warnings
from pathlib import Path

import numpy as np
import pytest
from conftest import HANG

import enumera


def run(script: str) -> str:
    line = [sys.executable, "-W", "ignore::DeprecationWarning", "-c", script]
    env = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.check_output(line, text=True, timeout=HANG, env=env)


def test_a_table_is_read_by_its_column(chess960: enumera.Space, tmp_path: Path) -> None:
    (tmp_path / "t.csv").write_text("id;Array\n1;RNBQKBNR\n2;RNBQ\n", encoding="utf-16")
    positions = chess960.read(tmp_path / "t.csv", column="array")
    assert next(positions) == chess960[440]
    with pytest.raises(enumera.PositionError, match="line 3"):
        next(positions)


def test_a_pbn_file_reads_back_and_tells_of_a_deal_in_commentary() -> None:
    bridge = enumera.load("bridge")
    deals = bridge.sample(5, seed=1)
    text = "{ " + deals[0].to_notation("pbn") + " }\n" + enumera.pbn_file(deals)
    with pytest.warns(enumera.InputWarning, match="line 1"):
        assert list(bridge.read(io.BytesIO(text.encode()), "pbn")) == deals


def test_a_constant_comparison_warns(chess960: enumera.Space) -> None:
    with pytest.warns(enumera.InputWarning, match="never true") as caught:
        assert enumera.load("chess960", where="count(king) < 0").count == 0
    assert caught[0].filename == __file__
    with pytest.warns(enumera.InputWarning, match="never true"):
        assert chess960.estimate("count(rook) < 0", 10).accepted == 0


def test_repr_has_no_limit_on_digits() -> None:
    space = enumera.load("chess960")
    estimate = enumera.Estimate(
        estimate=10**5000, low=0, high=1, confidence=0.5, accepted=1, samples=2, seed=3
    )
    assert repr(estimate).startswith("Estimate(estimate=1" + "0" * 5000 + ", low=0")
    assert "0" * 5000 in repr(enumera.Slice(space, range(10**5000)))
    assert repr(space[1:9:2]) == "<Slice range(1, 9, 2) of <Space 'Chess960'>>"


def test_an_array_that_another_thread_writes_gives_an_answer_or_an_error(
    chess960: enumera.Space,
) -> None:
    indices = np.arange(9600, dtype=np.uint64) % 960
    rows, done = chess960.unrank_array(indices), threading.Event()
    good_rows, good_indices = rows.copy(), indices.copy()

    def scribble() -> None:
        while not done.is_set():
            rows[:], indices[:] = 100, 2**60
            rows[:], indices[:] = good_rows, good_indices

    writer = threading.Thread(target=scribble)
    writer.start()
    try:
        for _ in range(200):
            try:
                assert (chess960.rank_array(rows) == good_indices).all()
                assert (chess960.unrank_array(indices) == good_rows).all()
            except (enumera.PositionError, enumera.RangeError):
                pass
    finally:
        done.set()
        writer.join()


WHILE_ANOTHER_THREAD_COMPILES = """
import enumera, os, signal, threading, time
signal.signal(signal.SIGINT, signal.default_int_handler)
hard = enumera.load("queens", set={"n": 30}, timeout=%s)
def count():
    try:
        hard.count
    except BaseException as error:
        return type(error).__name__
threading.Thread(target=count, daemon=True).start()
time.sleep(0.2)
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_takes_over_a_compile() -> None:
    script = "if os.fork() == 0:\n    signal.alarm(60)\n    print(count(), flush=True)\n"
    script += "else:\n    os.wait()\nos._exit(0)"
    assert run(WHILE_ANOTHER_THREAD_COMPILES % 1 + script) == "LimitError\n"


def test_ctrl_c_is_heard_while_waiting_for_a_compile() -> None:
    # Had it waited, the other thread's failure would now be remembered.
    script = "for _ in range(2):\n"
    script += "    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()\n"
    script += "    print(count(), flush=True)\nos._exit(0)"
    assert run(WHILE_ANOTHER_THREAD_COMPILES % 30 + script) == "KeyboardInterrupt\n" * 2


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")
def test_a_limit_that_equals_the_default_is_still_the_callers() -> None:
    script = """
import enumera, resource
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
for limit in [None, "4G"]:
    try:
        enumera.load("necklace", set={"n": 64}, up_to="rotate", max_memory=limit)[0]
    except enumera.LimitError as error:
        print("512 MiB" in str(error), "4 GiB" in str(error))
"""
    assert run(script) == "True False\nFalse True\n"


def test_every_question_warns_once_and_a_filter_can_make_that_an_error() -> None:
    space, never = enumera.load("tic-tac-toe", up_to="all"), "count(cross) < 0"
    reach, deals = space.game().reach(1), enumera.load("tic-tac-toe")
    for ask in [
        lambda: space.count_by(never),
        lambda: space.layers(never),
        lambda: reach.count_by(never),
        lambda: space.sample(1, 1, test=f"not ({never})"),
        lambda: deals.odds("has(cross)", given=f"not ({never})", positions=True),
        lambda: deals.heatmap("cross", given=f"not ({never})", positions=True),
    ]:
        with pytest.warns(enumera.InputWarning, match="never true") as caught:
            ask()
        assert len(caught) == 1
        with warnings.catch_warnings(), pytest.raises(enumera.InputWarning):
            warnings.simplefilter("error")
            ask()
