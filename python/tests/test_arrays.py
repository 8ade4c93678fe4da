"""`rank_array` and `unrank_array`."""

import sys
import threading
import tracemalloc

import numpy as np
import pytest

import enumera

DTYPES = [np.dtype(order + kind + size) for order in "<>" for kind in "iu" for size in "1248"]


@pytest.fixture(scope="module")
def indices(tinyhouse):
    """More than one block of the native loop, and than one gathered piece."""
    drawn = np.random.default_rng(1).integers(tinyhouse.count, size=60_000, dtype=np.uint64)
    drawn[:2] = 0, tinyhouse.count - 1
    return drawn


@pytest.fixture(scope="module")
def rows(tinyhouse, indices):
    return tinyhouse.unrank_array(indices)


def test_arrays_agree_with_single_calls(tinyhouse, indices, rows):
    assert (rows.dtype, rows.shape) == (np.int8, (len(indices), len(tinyhouse.columns)))
    assert list(map(tuple, rows[::50].tolist())) == [tinyhouse[i].row for i in indices[::50]]
    ranks = tinyhouse.rank_array(rows)
    assert ranks.dtype == np.uint64
    assert np.array_equal(ranks, indices)


def test_columns_mean_what_their_names_say(tinyhouse, indices, rows):
    for index, row in zip(indices[:200], rows[:200].tolist(), strict=True):
        read = {}
        for column, number in zip(tinyhouse.columns, row, strict=True):
            match column.split(".", 2):
                case ["board", cell] if number:
                    read.setdefault("board", {})[cell] = tinyhouse.pieces[number - 1]
                case ["piles", pile, piece] if number:
                    read.setdefault("piles", {}).setdefault(pile, {})[piece] = number
                case ["vars", var]:
                    read.setdefault("vars", {})[var] = tinyhouse.var_values[var][number]
        assert read == tinyhouse[index].to_dict()


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_any_integer_dtype_does(tinyhouse, indices, rows, dtype):
    assert np.array_equal(tinyhouse.rank_array(rows.astype(dtype)), indices)
    small = tinyhouse.unrank_array(np.arange(100, dtype=dtype))
    assert list(map(tuple, small.tolist())) == [position.row for position in tinyhouse[:100]]
    if dtype.isnative:
        asked = tinyhouse.unrank_array(indices[:100], dtype)
        assert asked.dtype == dtype
        assert np.array_equal(asked, rows[:100])


def test_any_strides_and_shapes_do(tinyhouse, indices, rows):
    rank, unrank = tinyhouse.rank_array, tinyhouse.unrank_array
    assert np.array_equal(rank(np.asfortranarray(rows)), indices)
    assert np.array_equal(rank(rows[::-3]), indices[::-3])
    assert np.array_equal(rank(np.repeat(rows, 2, axis=1)[:, ::2]), indices)
    assert np.array_equal(rank(np.broadcast_to(rows[5], (4, rows.shape[1]))), [indices[5]] * 4)
    unaligned = np.frombuffer(b"\0" + indices.tobytes(), np.uint64, offset=1)
    assert np.array_equal(unrank(unaligned), rows)
    assert np.array_equal(unrank(indices[::-3]), rows[::-3])
    assert np.array_equal(rank(unrank(indices.reshape(3, -1).T)), indices.reshape(3, -1).T)
    assert rank(unrank(7).tolist()) == 7
    assert (unrank([]).shape, rank([]).shape) == ((0, rows.shape[1]), (0,))


def test_the_dtype_grows_with_the_model():
    space = enumera.load({"vars": {"score": {"min": -5, "max": 40_000}}})
    ends = space.unrank_array(range(space.count))
    assert (ends.dtype, ends.min(), ends.max()) == (np.int32, -5, 40_000)
    for narrow in (np.int16, np.uint64):
        with pytest.raises(enumera.ModelError, match="cannot hold"):
            space.unrank_array([0], narrow)


def test_every_member_of_a_class_has_its_index():
    boards, classes = enumera.load("tic-tac-toe"), enumera.load("tic-tac-toe", up_to="all")
    ranks = classes.rank_array(boards.unrank_array(np.arange(boards.count)))
    assert ranks.tolist() == list(map(classes.rank, boards))


@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray])
@pytest.mark.parametrize("number", [1, -1, 256, 2**40])
def test_the_first_bad_row_is_named(tinyhouse, rows, layout, number):
    spoilt = rows.astype(np.int64)
    spoilt[[50_001, 55_000], :2] = number
    with pytest.raises(enumera.PositionError, match=r"^row 50001: ") as caught:
        tinyhouse.rank_array(layout(spoilt))
    assert caught.value.row == 50_001


def test_a_bad_row_comes_with_its_rule(chess960):
    rows = [chess960.parse(text).row for text in ("RNBQKBNR", "KRRBBNNQ")]
    with pytest.raises(enumera.PositionError) as caught:
        chess960.rank_array(rows)
    assert (caught.value.row, caught.value.rule) == (1, "king_between_rooks")


@pytest.mark.parametrize("bad", [[960, -1], [-1, 960], [2**63, -1], [2**64, 960], [960, 2**70]])
def test_the_first_bad_index_is_named(chess960, bad):
    with pytest.raises(enumera.RangeError, match=r"^row 5000: ") as caught:
        chess960.unrank_array([0] * 5000 + bad)
    assert caught.value.row == 5000


def test_indices_reach_the_top_of_uint64_and_no_further():
    def necklaces(beads, where):
        return enumera.load("necklace", set={"n": beads}, where=where)

    widest = necklaces(64, "has(dark_bead)")
    top = [2**63, 2**64 - 2]
    assert widest.rank_array(widest.unrank_array(top)).tolist() == top
    with pytest.raises(enumera.RangeError):
        widest.unrank_array(np.array([-2]))
    for call in (necklaces(65, "True").unrank_array, enumera.load("bridge").rank_array):
        with pytest.raises(enumera.ModelError, match="too large for 64-bit"):
            call([0])


def test_other_arrays_are_refused(chess960):
    with pytest.raises(TypeError, match="integer"):
        chess960.unrank_array(np.array([1.0]))
    with pytest.raises(TypeError, match="integer"):
        chess960.unrank_array([1], float)
    with pytest.raises(enumera.PositionError, match="8 numbers"):
        chess960.rank_array(np.zeros((2, 7), int))


@pytest.mark.parametrize("method", ["rank_array", "unrank_array"])
def test_the_gil_is_released(tinyhouse, indices, rows, method):
    call, argument = getattr(tinyhouse, method), rows if method == "rank_array" else indices
    gate = threading.Lock()
    gate.acquire()
    other = threading.Thread(target=gate.acquire)
    usual = sys.getswitchinterval()
    # Python now takes the GIL from no thread, so the other can end only if a call gives it up.
    sys.setswitchinterval(1000)
    try:
        other.start()
        gate.release()
        for _ in range(1000):
            call(argument)
            if other not in threading.enumerate():
                break
        assert other not in threading.enumerate()
    finally:
        sys.setswitchinterval(usual)
        other.join()


def test_a_masked_array_is_refused(chess960):
    rows = np.ma.array(chess960.unrank_array([1, 2]))
    for call, masked in [
        (chess960.unrank_array, np.ma.array([1, 2], mask=[0, 1])),
        (chess960.unrank_bitboards, np.ma.array([1, 2], mask=[0, 1])),
        (chess960.rank_array, rows),
        (chess960.find_array, list(rows)),
    ]:
        with pytest.raises(TypeError, match="masked"):
            call(masked)


@pytest.mark.parametrize("shape", [(2, 150_000), (150_000, 2)])
def test_an_array_of_many_axes_is_not_copied_whole(chess960, monkeypatch, shape):
    monkeypatch.setattr("enumera._arrays._PIECE_BYTES", 1 << 16)
    indices = np.asfortranarray(np.arange(300_000).reshape(shape) % 960)
    rows = np.asfortranarray(chess960.unrank_array(indices.copy()))
    words = np.asfortranarray(chess960.unrank_bitboards(indices.copy()).astype(np.int64))
    for call, given, wanted in [
        (chess960.unrank_array, indices, rows),
        (chess960.unrank_bitboards, indices, words),
        (chess960.rank_array, rows, indices),
        (chess960.find_bitboards, words, indices),
    ]:
        tracemalloc.start()
        found = call(given)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        assert peak - found.nbytes < given.nbytes // 8
        assert np.array_equal(found, wanted)
