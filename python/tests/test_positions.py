"""Positions as values, and pickles of positions and spaces."""

import json
import pickle
from xml.etree import ElementTree

import pytest

import enumera


def test_equal_positions_hash_alike_across_spaces(tinyhouse):
    position = tinyhouse[123_456]
    twin = enumera.load("tinyhouse", where="legal").parse(str(position))
    assert position == twin
    assert len({position, twin, tinyhouse[123_457]}) == 2
    assert position != str(position)


@pytest.mark.parametrize(
    ("model", "format"),
    [
        ("tinyhouse", "text"),
        ("tinyhouse", "json"),
        ("tinyhouse", "fen"),
        ("endgame", "epd"),
        ("minishogi", "sfen"),
        ("bridge", "pbn"),
    ],
)
def test_notations_are_the_command_lines_and_read_back(command, model, format):
    space = enumera.load(model)
    positions = space.sample(50, seed=3)
    lines = command("sample", model, "-n", 50, "--seed", 3, "--format", format).stdout.splitlines()
    assert [position.to_notation(format) for position in positions] == lines
    assert [space.parse(line, format) for line in lines] == positions


def test_dicts_and_rows_read_back(tinyhouse):
    plain = {
        "board": {"a1": "white.king", "d4": "black.king"},
        "piles": {"hand": {"black.pawn": 2}},
        "vars": {"turn": "white"},
    }
    assert tinyhouse.from_dict(plain).to_dict() == plain
    for position in tinyhouse.sample(100, seed=1):
        assert position.to_dict() == json.loads(position.to_notation("json"))
        assert tinyhouse.from_dict(position.to_dict()) == position
        assert tinyhouse.from_row(position.row) == position


def test_a_position_draws_itself(command, chess960):
    position = chess960[440]
    assert position._repr_svg_() == position.svg()
    picture = ElementTree.fromstring(position.svg())
    assert picture.tag == "{http://www.w3.org/2000/svg}svg"
    assert "♘" in "".join(picture.itertext())
    assert position.diagram() == command("show", "chess960", position).stdout


def test_a_pickle_needs_neither_the_file_nor_the_tables(tmp_path, command):
    path = tmp_path / "mine.toml"
    path.write_text(command("models", "queens").stdout)
    options = {"set": {"n": 7}, "where": "not has(queen, d4)", "without": "diagonal"}
    space = enumera.load(path, up_to="all", **options)
    parcel = pickle.dumps((space, space[5], space[3:9]))
    path.unlink()
    assert len(parcel) < 2000
    again, position, part = pickle.loads(parcel)
    assert (again.fingerprint, list(again)) == (space.fingerprint, list(space))
    assert (position, list(part)) == (space[5], list(space[3:9]))


def test_a_pickle_with_another_fingerprint_is_refused(chess960, tinyhouse):
    parcel = pickle.dumps(chess960)
    stale = parcel.replace(chess960.fingerprint.encode(), tinyhouse.fingerprint.encode())
    with pytest.raises(enumera.FingerprintError, match=chess960.fingerprint):
        pickle.loads(stale)


def test_a_dict_keeps_a_number_that_json_has_as_a_string():
    large = 2**53 + 1
    space = enumera.load({"vars": {"n": {"min": large, "max": large}}})
    assert space[0].to_notation("json") == f'{{"vars": {{"n": "{large}"}}}}'
    assert space[0].to_dict() == {"vars": {"n": large}}
    assert space.from_dict(space[0].to_dict()) == space[0]
