"""Strangers, bitboards, layers and saved indices."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import enumera
from enumera._recipe import _recent_engine


def test_find_and_classify_take_rows_and_bitboards() -> None:
    plain, space = enumera.load("tic-tac-toe"), enumera.load("tic-tac-toe", up_to="all")
    rows, words = plain.unrank_array(range(plain.count)), plain.list_bitboards()
    assert (words == plain.unrank_bitboards(range(plain.count))).all()
    assert (words[100:103] == plain.list_bitboards(100, 103)).all()
    indices = space.rank_array(rows)
    rows[7], words[7], indices[7] = 1, 511, enumera.NOT_FOUND
    assert (space.find_array(rows[::-1]) == indices[::-1]).all()
    assert (space.find_bitboards(words.astype(np.uint16)) == indices).all()
    classes = space.classify_array(rows)
    assert (classes == space.classify_bitboards(words)).all()
    assert (classes["index"] == indices).all() and classes["size"][7] == 0
    for at in range(8, plain.count, 97):
        position = space.from_row(rows[at])
        cells = space.symmetries[classes["symmetry"][at]].get("cells", {})
        moved = {cells.get(c, c): piece for c, piece in position.to_dict()["board"].items()}
        assert moved == space.canonical(position).to_dict()["board"]
        assert classes["size"][at] == space.class_size(position)


def test_bad_bitboards_and_ranges_are_refused() -> None:
    space = enumera.load("tic-tac-toe")
    for words in [[[1, 2, 3]], [[-1, 0]], [[1 << 70, 0]]]:
        with pytest.raises(enumera.PositionError):
            space.find_bitboards(words)
    for indices in [[0, -1], [0, space.count], [0, 1 << 70]]:
        with pytest.raises(enumera.RangeError, match="row 1"):
            space.unrank_bitboards(indices)
    with pytest.raises(enumera.RangeError):
        space.list_bitboards(0, space.count + 1)
    with pytest.raises(enumera.LimitError):
        enumera.load("pentago").list_bitboards()


def test_layers_divide_a_space() -> None:
    space = enumera.load("tic-tac-toe", up_to="all")
    layers = pickle.loads(pickle.dumps(space.layers("count(pieces)")))
    counts = space.count_by("count(pieces)")
    assert dict(zip(layers.values, map(len, layers), strict=True)) == counts
    numbers, indices = layers.find_bitboards(layers[4].list_bitboards())
    assert set(numbers) == {4} and list(indices) == list(range(counts[4]))
    assert layers.find(layers[-1][3]) == (9, 3)
    assert layers.find(space.from_row([1] * 9)) is None
    assert pickle.loads(pickle.dumps(layers[2])).count == counts[2]


def test_a_saved_index_loads_and_travels_with_or_without_its_file(tmp_path: Path) -> None:
    space, path = enumera.load("queens", set={"n": 6}, up_to="mirror"), tmp_path / "queens"
    space.save(path)
    saved = enumera.load(path, expect=space.fingerprint)
    assert (repr(saved), list(saved)) == (repr(space), list(space))
    assert pickle.loads(pickle.dumps(saved[1])) == space[1]
    pickled = pickle.dumps(saved)
    assert pickle.loads(pickled)._engine.is_saved()
    path.unlink()
    _recent_engine.cache_clear()
    assert list(pickle.loads(pickled)) == list(space)
    path.write_bytes(b"\x89Enumera index\r\n\x01")
    with pytest.raises(enumera.ModelError, match="cut short"):
        enumera.load(path)


def test_the_best_plan_travels_with_a_pickle_and_a_file(tmp_path: Path) -> None:
    with pytest.raises(enumera.LimitError, match="best_plan=True"):
        enumera.load("chess-game", max_memory="20M").unrank(0)
    space = enumera.load("queens", best_plan=True)
    assert space.fingerprint != enumera.load("queens").fingerprint
    space.save(tmp_path / "queens.index")
    saved = enumera.load(tmp_path / "queens.index")
    for other in (saved, pickle.loads(pickle.dumps(space)), pickle.loads(pickle.dumps(saved))):
        assert other.fingerprint == space.fingerprint
        assert [other.rank(position) for position in space] == list(range(92))
