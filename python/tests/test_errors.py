"""Typed exceptions with the command line's messages, and the limits."""

import os
import pickle
import subprocess
import sys

import pytest

import enumera
from enumera import LimitError, ModelError, PositionError, RangeError, SymmetryError, load

BOARD = {"board": {"files": 2}, "pieces": {"stone": {}}}


@pytest.mark.parametrize(
    ("kind", "call", "words"),
    [
        (ModelError, lambda: load("chess690"), ["count", "chess690"]),
        (
            ModelError,
            lambda: load("chess960", where="has(kign)"),
            ["count", "chess960", "--where", "has(kign)"],
        ),
        (
            SymmetryError,
            lambda: load("chess960", where="has(king, b1)", up_to="all"),
            ["count", "chess960", "--where", "has(king, b1)", "--up-to", "all"],
        ),
        (
            SymmetryError,
            lambda: load("tic-tac-toe", up_to="all").count_by("has(mark, a1)"),
            ["count", "tic-tac-toe", "--up-to", "all", "--by", "has(mark, a1)"],
        ),
        (
            PositionError,
            lambda: load("chess960").rank("KRRBBNNQ"),
            ["rank", "chess960", "KRRBBNNQ"],
        ),
        (RangeError, lambda: load("chess960")[960], ["unrank", "chess960", 960]),
        (
            RangeError,
            lambda: load("chess960", where="False").sample(1),
            ["sample", "chess960", "--where", "False"],
        ),
        (
            ModelError,
            lambda: load("bridge")[0].to_notation("fen"),
            ["unrank", "bridge", 0, "--format", "fen"],
        ),
        (
            LimitError,
            lambda: load("queens", set={"n": 14}, max_memory="2M").count,
            ["count", "queens", "--set", "n=14", "--max-memory", "2M"],
        ),
    ],
)
def test_messages_are_the_command_lines(command, kind, call, words):
    with pytest.raises(kind) as caught:
        call()
    printed = command(*words)
    assert len(str(caught.value)) > 20
    # Each front end names its own options.
    flags = {'up_to="preserved"': "--up-to preserved", "up_to=": "--up-to"}
    message = str(caught.value).replace("max_memory=", "--max-memory")
    for option, flag in flags.items():
        message = message.replace(option, flag)
    assert message in printed.stderr
    assert printed.returncode == {PositionError: 1, RangeError: 1, LimitError: 3}.get(kind, 2)


def test_an_exception_keeps_its_details_in_a_pickle(chess960):
    with pytest.raises(ValueError, match="king_between_rooks") as caught:
        chess960.rank_array([chess960.parse("KRRBBNNQ").row])
    again = pickle.loads(pickle.dumps(caught.value))
    assert (type(again), str(again)) == (PositionError, str(caught.value))
    assert (again.rule, again.row) == ("king_between_rooks", 0)


def nested(depth, width):
    value = 0
    for _ in range(depth):
        value = [value] * width
    return value


def interchangeable(cells):
    names = [f"c{number}" for number in range(cells)]
    return {**BOARD, "board": {"cells": names}, "symmetry": {"any": {"interchange": names}}}


LIMITS = {
    "model text": (lambda: load("#\n" * 2**19 + "#"), "1 MiB"),
    "model dict": (lambda: load({"name": nested(40, 2)}), "1 MiB"),
    "deep dict": (lambda: load({"name": nested(100_000, 1)}), "1 MiB|nested"),
    "cells": (lambda: load({"board": {"files": 100_000}}), "1,024"),
    "pieces": (lambda: load({**BOARD, "pieces": {f"p{n}": {} for n in range(1025)}}), "1,024"),
    "piles": (lambda: load({"piles": {"heap": {"number": 257}}}), "256"),
    "nesting": (lambda: load(BOARD, where="(" * 100_000), "128"),
    "terms": (lambda: load(BOARD, where="sum(range(10**11)) > 0"), "10 million"),
    "recursion": (lambda: load(BOARD, where="(lambda f: f(f))(lambda f: f(f))"), "itself"),
    "arithmetic": (lambda: load(BOARD, where="2**62 * 4 > 0"), "64-bit"),
    "group": (lambda: load(interchangeable(30), up_to="all").count, "million|1,000,000"),
    "position line": (lambda: load(BOARD).parse("x" * (2**20 + 1)), "1 MiB"),
    "memory": (lambda: load("queens", set={"n": 20}, max_memory="4M").count, "memory"),
    "time": (lambda: load("queens", set={"n": 30}, timeout=0.1).count, "time"),
    "samples": (lambda: load(BOARD).sample(10**12), "max_memory"),
    "sampling time": (lambda: load(BOARD, timeout=0.5).estimate("True", 10**15), "time"),
    "chunk": (lambda: load("tinyhouse").sweep(len, max, chunk_size=10**12), "max_memory"),
}


@pytest.mark.parametrize(("call", "cause"), LIMITS.values(), ids=LIMITS)
def test_each_limit_is_a_limit_error(call, cause):
    with pytest.raises(LimitError, match=cause) as caught:
        call()
    assert len(str(caught.value)) < 2000


def test_a_model_file_has_its_limit(tmp_path):
    (tmp_path / "m.toml").write_text("#" * (2**20 + 1))
    with pytest.raises(LimitError, match="1 MiB"):
        load(tmp_path / "m.toml")


def test_below_the_limits_things_work():
    go = {"players": ["b", "w"], "board": {"files": 19, "ranks": 19}, "pieces": {"stone": {}}}
    assert load(go).count == 3**361
    assert load(BOARD, where=" + ".join(["count(stone)"] * 20_000) + " == 20000").count == 2


@pytest.mark.parametrize(
    ("kind", "call"),
    [
        (TypeError, lambda space: load(5)),
        (TypeError, lambda space: load("queens", set={"n": 1.5})),
        (TypeError, lambda space: load("queens", where=[True])),
        (TypeError, lambda space: load("queens", timeout="3")),
        (ModelError, lambda space: load("queens", set={"n": 2**63})),
        (ModelError, lambda space: load("queens", max_memory="lots")),
        (ModelError, lambda space: load("queens", timeout=float("nan"))),
        (ModelError, lambda space: load({"board": {"files": {1, 2}}})),
        (ModelError, lambda space: space.sample(-1)),
        (ModelError, lambda space: space.sample(1, seed=2**64)),
        (ModelError, lambda space: space.parse("RNBQKBNR", "pgn")),
        (ModelError, lambda space: space.estimate("True", 0)),
        (ModelError, lambda space: space.estimate("True", confidence=95)),
        (ModelError, lambda space: space.estimate("count(king)")),
        (ModelError, lambda space: space.sweep(len, max, threads=0)),
        (TypeError, lambda space: space.sweep(len, max, client="cluster")),
        (TypeError, lambda space: space[1.0]),
        (TypeError, lambda space: space.rank(440)),
        (RangeError, lambda space: space[-961]),
        (RangeError, lambda space: space.unrank(-1)),
        (RangeError, lambda space: space.unrank(10**5000)),
        (RangeError, lambda space: space.sample(961, distinct=True)),
        (PositionError, lambda space: space.from_row([2**64] * 8)),
        (PositionError, lambda space: space.from_row([1])),
        (PositionError, lambda space: space.rank(enumera.load("tinyhouse")[0])),
    ],
)
def test_a_wrong_call_is_refused(chess960, kind, call):
    with pytest.raises(kind):
        call(chess960)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_a_cap_on_the_address_space_gives_a_refusal_and_no_abort():
    script = """
import resource, enumera
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
symmetry = {"turn": {"board": "shift_files"}, "swap": {"cycles": [["a1", "b1"]]}}
model = {"board": {"files": 1024}, "pieces": {"stone": {"total": 1}}, "symmetry": symmetry}
try:
    enumera.load(model, up_to="all")
except enumera.LimitError as error:
    print(error)
"""
    # Each of numpy's threads would take its own share of the cap.
    env = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=env)
    assert (run.returncode, "512 MiB" in run.stdout) == (0, True), run.stderr
