import os
import pickle

import numpy as np
import pytest

import enumera


@pytest.fixture(scope="module")
def game():
    return enumera.load("tic-tac-toe").game()


def test_moves_and_perft(game):
    first = game.moves()
    assert [(move.name, move.again) for move in first] == [("place", False)] * 9
    assert first[4].position == game.space.parse("3/1X1/3")
    assert game.perft(3) == [9, 72, 504]
    assert game.perft(3, distinct=True, threads=1) == [9, 72, 252]
    assert (game.result("XXX/xx1/3"), game.result("3/3/3")) == ("loss", None)
    assert pickle.loads(pickle.dumps(game.space.game("3/1X1/3"))).perft(1) == [8]
    with pytest.raises(enumera.ModelError, match=r"no \[moves\]"):
        enumera.load("queens").game()


def test_reach_is_a_gapless_index_in_the_order_of_the_space():
    space = enumera.load("connect-four", set={"width": 4, "height": 3})
    reach = space.game().reach()
    assert reach.count == len(reach) == 12031
    indices = [space.rank(position) for position in reach]
    assert indices == sorted(set(indices))
    assert reach.rank(reach[-1]) == 12030
    assert list(reach.count_by("count(disc)").values()) == reach.by_depth
    assert reach.sample(5, seed=1)[:2] == reach.sample(2, seed=1)
    assert space.game().reach(2).by_depth == [1, 4, 16]
    with pytest.raises(enumera.RangeError):
        reach[12031]


def test_a_solution_has_arrays_by_index_and_a_file(game, tmp_path, command):
    path = tmp_path / "game.solution"
    solved = game.solve(out=path)
    for solution in [solved, enumera.open_solution(path)]:
        assert (solution.wins, solution.draws, solution.losses) == (2836, 1068, 1574)
        assert solution.start == solution.probe() == ("draw", None)
        assert np.bincount(solution.values + 1).tolist() == [1574, 1068, 2836]
        position = "x2/1X1/X1x"
        index = solution.space.rank(position)
        assert solution.probe(position) == ("win", 1)
        assert (solution.values[index], solution.distances[index]) == (1, 1)
        assert solution.moves(position)[0][1] == ("win", 1)
        assert len(solution.line()) == 9
    assert command("probe", path, "x2/1X1/X1x").stdout.startswith("win\t1\n")


def test_what_play_does_not_reach_is_marked():
    solution = enumera.load("sliding-puzzle").game().solve()
    assert (solution.values == -128).sum() == (solution.values == 1).sum() == 181440
    with pytest.raises(enumera.PositionError, match="does not reach"):
        solution.probe("BAC/DEF/GH1")


def test_a_dead_move_is_a_warning():
    model = {"vars": {"n": {"min": 0, "max": 1}}, "moves": {"far": "set(n, 2)"}}
    with pytest.warns(UserWarning, match="`far` can never be made"):
        enumera.load(model).game()


def test_a_file_is_replaced_only_by_its_own_kind_or_by_force(tmp_path):
    space, path = enumera.load("tic-tac-toe", up_to="all"), tmp_path / "notes"
    for write in [space.save, lambda path, **options: space.game().solve(out=path, **options)]:
        path.write_text("notes")
        with pytest.raises(enumera.ModelError, match="force=True"):
            write(path)
        assert path.read_text() == "notes"
        write(path, force=True)
        write(path)


def test_the_children_of_a_fork_share_no_place_in_a_solution(tmp_path):
    path = tmp_path / "solution"
    enumera.load("tic-tac-toe", up_to="all").game().solve(out=path)
    solution = enumera.open_solution(path)
    names = (f"/proc/self/fd/{number}" for number in range(1024))
    opened = [at for at, name in enumerate(names) if os.path.realpath(name) == str(path.resolve())]
    if not opened:
        pytest.skip("the system does not name the open files")
    # A fork shares the offset, so no read may use or move it.
    os.lseek(opened[0], 1, os.SEEK_SET)
    assert solution.probe().value == "draw"
    assert os.lseek(opened[0], 0, os.SEEK_CUR) == 1
