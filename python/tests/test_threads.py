"""`sweep` and `estimate` on local threads."""

import json
import operator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import enumera


def listed(rows, indices):
    return list(zip(indices.tolist(), map(tuple, rows.tolist()), strict=True))


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("key", [slice(None), slice(900, 10, -7), slice(5, 5)])
def test_a_sweep_sees_each_position_once_and_in_order(chess960, threads, key):
    seen = chess960[key].sweep(
        listed, operator.add, with_indices=True, chunk_size=13, threads=threads
    )
    assert seen == [(index, chess960[index].row) for index in range(960)[key]]


def test_a_sweep_agrees_with_an_exact_count():
    space = enumera.load("endgame")
    tally = space.sweep(lambda rows: np.bincount(rows[:, 0] > 0, minlength=2), operator.add)
    assert dict(enumerate(tally.tolist())) == space.count_by("has(pieces, a1)")


def test_a_failure_ends_a_sweep_that_would_take_weeks(tinyhouse):
    def fail_later(rows, indices):
        return 1 // int(indices[0] < 200_000)

    with pytest.raises(ZeroDivisionError):
        tinyhouse.sweep(fail_later, operator.add, with_indices=True)


def test_the_progress_bar_is_on_standard_error(chess960, capsys):
    chess960.sweep(len, operator.add, chunk_size=100, progress=True)
    chess960.estimate("True", 500, progress=True)
    out, err = capsys.readouterr()
    assert (out, "100% 960/960" in err, "100% 500/500" in err) == ("", True, True)
    chess960.sweep(len, operator.add)
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("threads", [1, 3])
def test_an_estimate_is_the_command_lines(command, tinyhouse, threads):
    options = ["--test", "legal", "-n", 20_000, "--seed", 5, "--confidence", 0.999, "--json"]
    printed = json.loads(command("estimate", "tinyhouse", *options).stdout)
    estimate = tinyhouse.estimate("legal", 20_000, seed=5, confidence=0.999, threads=threads)
    for key in ["estimate", "low", "high", "accepted", "samples"]:
        assert getattr(estimate, key) == int(printed[key])
    assert estimate.low <= 10_280_499_562_052 <= estimate.high


def test_a_function_judges_the_same_samples_as_an_expression(chess960):
    by_function = chess960.estimate(lambda position: str(position)[0] == "R", 3000)
    assert by_function == chess960.estimate("has(rook, a1)", 3000, seed=by_function.seed)


def test_a_function_that_forgets_to_return_gives_no_number(chess960):
    with pytest.raises(TypeError, match="True or False"):
        chess960.estimate(lambda position: None, 10)


def test_threads_may_share_a_space_that_is_not_compiled_yet():
    space = enumera.load("queens", set={"n": 9})
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda i: space.rank(space[i]), range(352))) == list(range(352))
