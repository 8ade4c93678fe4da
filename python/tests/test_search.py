import pytest

import enumera

MATE_IN_THREE = "value == 'win' and distance == 5 and best_moves == 1"


def test_a_mate_is_found_with_its_line():
    game = enumera.load("tinyhouse").game()
    best = game.best("1k2/4/2K1/4[PFUWpfuw] w")
    assert (best.value, best.distance, best.depth, best.stopped) == ("win", 5, 4, None)
    assert best.move == best.line[0] and len(best.line) == 5
    assert game.result(best.line[-1].position) == "loss"


def test_a_depth_and_no_distance_leave_the_rest_out():
    game = enumera.load("quixo").game()
    assert game.best(depth=6) == enumera.Best("unknown", None, 6, None, None, [], None)
    assert game.best(distance=False)[:2] == ("win", None)


def test_a_timeout_leaves_what_is_proven():
    best = enumera.load("connect-four", timeout=1).game().best()
    assert best.value == "unknown" and best.depth >= 1 and "time limit" in best.stopped


def test_many_positions_agree_with_the_solution():
    game = enumera.load("tic-tac-toe", up_to="all").game()
    positions, solution = list(game.reach()), game.solve()
    assert [proof[:2] for proof in game.prove(positions)] == list(map(solution.probe, positions))


def test_puzzles_are_composed():
    space = enumera.load("tic-tac-toe")
    puzzles = space.sample(68, seed=1, test=MATE_IN_THREE, depth=5, distinct=True)
    assert set(puzzles) == set(space.game().solve().positions(MATE_IN_THREE))
    with pytest.raises(enumera.ModelError, match="depth="):
        space.sample(1, test=MATE_IN_THREE)


def test_a_solution_without_distances_has_the_same_values(tmp_path):
    game = enumera.load("quixo", up_to="all").game()
    whole, short = game.solve(), game.solve(distance=False, out=tmp_path / "short")
    for solution in (short, enumera.open_solution(tmp_path / "short")):
        assert (solution.values == whole.values).all() and solution.distances.max() == -1
        assert solution.start == solution.probe(game.starts[0]) == ("win", None)
        with pytest.raises(enumera.ModelError, match="no distances"):
            solution.line(game.starts[0])
