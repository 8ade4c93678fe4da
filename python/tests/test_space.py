"""Loading a space, counting it, and using it as a sequence."""

import itertools
import json
import math

import numpy as np
import pytest

import enumera

STONES = {
    "params": {"n": 2},
    "board": {"files": 3, "ranks": 3},
    "pieces": {"stone": {"total": "n"}},
}
STONES_TOML = "params.n = 2\nboard = { files = 3, ranks = 3 }\npieces.stone.total = 'n'\n"
BRIDGE_DEALS = math.factorial(52) // math.factorial(13) ** 4


def test_a_model_is_a_name_a_path_a_dict_or_text(tmp_path):
    (tmp_path / "m.toml").write_text(STONES_TOML, encoding="utf-16")
    (tmp_path / "m.json").write_text(json.dumps(STONES))
    models = [STONES, STONES_TOML, tmp_path / "m.toml", str(tmp_path / "m.json")]
    assert [enumera.load(model).count for model in models] == [math.comb(9, 2)] * 4
    assert enumera.load("tinyhouse").count == 27_047_657_376_672
    assert "tinyhouse" in enumera.models()


@pytest.mark.parametrize(
    ("model", "options", "count"),
    [
        (STONES, {"set": {"n": np.int8(4)}}, math.comb(9, 4)),
        (STONES, {"where": "has(stone, a1)"}, 8),
        (STONES, {"where": ["has(stone, a1)", "has(stone, rank(3))"]}, 3),
        ("chess960", {"without": ["opposite_bishops", "king_between_rooks"]}, 5040),
        ("onitama-deals", {"up_to": "all"}, 67_080),
        ("necklace", {"set": {"n": 6}, "up_to": ["rotate", "mirror"]}, 13),
        ("chess960", {"where": "has(king, b1)", "up_to": "preserved"}, 108),
        ("chess960", {"max_memory": "1.5G", "timeout": 1e300}, 960),
        ("bridge", {}, BRIDGE_DEALS),
    ],
)
def test_options_choose_the_space(model, options, count):
    assert enumera.load(model, **options).count == count


def test_count_by_has_values_as_python_has_them():
    model = {"board": {"files": 1}, "pieces": {"stone": {}}, "vars": {"phase": ["drop", "move"]}}
    space = enumera.load(model)
    assert space.count_by("pos(stone)") == {None: 2, 0: 2}
    both = [(0, "drop"), (0, "move"), (1, "drop"), (1, "move")]
    assert list(space.count_by("has(stone)", "phase").items()) == [(key, 1) for key in both]
    rows = enumera.load("tinyhouse", where="turn == white").count_by("count(pieces, board)")
    assert (len(rows), rows[2], rows[10]) == (9, 19_440, 5_687_899_176_960)


def test_rank_takes_a_position_its_text_or_its_dict(chess960):
    position = chess960.unrank(np.uint16(440))
    assert str(position) == "RNBQKBNR"
    assert [chess960.rank(it) for it in (position, str(position), position.to_dict())] == [440] * 3


def test_indices_have_any_size():
    bridge = enumera.load("bridge")
    assert bridge.rank(bridge[-1]) == BRIDGE_DEALS - 1
    assert bridge[::2].count == BRIDGE_DEALS // 2
    assert [bridge.rank(deal) for deal in bridge[-3:]] == list(range(BRIDGE_DEALS)[-3:])
    with pytest.raises(OverflowError, match="count"):
        len(bridge)


def test_slices_follow_those_of_a_list(chess960):
    everything = [chess960.unrank(index) for index in range(960)]
    assert list(chess960) == everything
    assert list(reversed(chess960)) == everything[::-1]
    ends = [None, 0, 7, -7, 2000]
    for key in itertools.starmap(slice, itertools.product(ends, ends, [None, 50, -3])):
        part, expected = chess960[key], everything[key]
        assert (list(part), len(part), bool(part)) == (expected, len(expected), bool(expected))
        assert list(part[1::2]) == expected[1::2]
        assert (everything[7] in part) == (everything[7] in expected)


def test_iteration_is_lazy(tinyhouse):
    assert list(itertools.islice(tinyhouse, 3)) == [tinyhouse[index] for index in range(3)]
    assert tinyhouse[10**12 :][10**12] == tinyhouse[2 * 10**12]


def test_membership_never_raises(chess960, tinyhouse):
    assert "RNBQKBNR" in chess960
    for outsider in ["KRRBBNNQ", "?", "\ud800", {"board": {"z9": "king"}}, tinyhouse[0], 440, None]:
        assert outsider not in chess960


def test_an_empty_space_is_false():
    empty = enumera.load("chess960", where="False")
    assert (bool(empty), len(empty), list(empty)) == (False, 0, [])


def test_classes_have_one_index_and_one_representative():
    boards, classes = enumera.load("tic-tac-toe"), enumera.load("tic-tac-toe", up_to="all")
    assert all(classes.canonical(board) == classes[classes.rank(board)] for board in boards)
    assert len({classes.canonical(board) for board in boards}) == classes.count == 765
    assert sum(map(classes.class_size, classes)) == boards.count == 5478


@pytest.mark.parametrize(
    ("model", "up_to"), [("tinyhouse", None), ("bridge", None), ("holdem", "all")]
)
def test_a_seed_gives_the_command_lines_samples(command, model, up_to):
    options = ["--up-to", up_to] if up_to else []
    printed = command("sample", model, "-n", 1000, "--seed", 7, *options).stdout.splitlines()
    assert list(map(str, enumera.load(model, up_to=up_to).sample(1000, seed=7))) == printed


def test_distinct_samples_are_the_command_lines(command, chess960):
    printed = command("sample", "chess960", "-n", 960, "--seed", 2, "--distinct").stdout
    drawn = chess960.sample(960, seed=2, distinct=True)
    assert list(map(str, drawn)) == printed.splitlines()
    assert set(drawn) == set(chess960)


def test_without_a_seed_samples_are_fresh(tinyhouse):
    assert tinyhouse.sample(3) != tinyhouse.sample(3)


def test_the_fingerprint_is_the_command_lines(command, tinyhouse):
    info = json.loads(command("info", "tinyhouse", "--json").stdout)
    assert tinyhouse.fingerprint == info["fingerprint"]
    assert enumera.load("tinyhouse", expect=info["fingerprint"]).count == tinyhouse.count
    with pytest.raises(enumera.FingerprintError):
        enumera.load("tinyhouse", where="turn == white", expect=info["fingerprint"])
