"""Moves as people write them, and questions about values."""

import pickle
from pathlib import Path

import pytest

import enumera


def test_moves_are_written_and_read() -> None:
    game = enumera.load("connect-four").game(after="4453")
    assert [move.text for move in game.moves()][:3] == ["a1", "b1", "f1"]
    move = game.find_move("d")
    name, _, position, again = move
    assert (name, move.text, again) == ("drop", "d3", False)
    assert pickle.loads(pickle.dumps(move)).text == "d3"
    assert game.after(["d"]) == position == game.after("", "startpos moves 4")
    assert pickle.loads(pickle.dumps(game)).starts == game.starts
    with pytest.raises(enumera.PositionError, match="gravity"):
        game.find_move("a2")


def test_a_rule_forbids_moves_and_is_stored(tmp_path: Path) -> None:
    game = enumera.load("tic-tac-toe").game(rule="not has(nought, b2)")
    assert game.perft_divide(2)["a1"] == 7
    assert pickle.loads(pickle.dumps(game)).perft(2) == [9, 64]
    assert game.check_perft("startpos ;D1 9 ;D2 72") == {2: (72, 64)}
    game.solve(out=tmp_path / "rule.solution")
    solution = enumera.open_solution(tmp_path / "rule.solution")
    assert solution.probe("startpos") == ("win", 7)
    assert solution.space.game().perft(2) == [9, 64]


def test_a_solution_is_a_sequence_that_can_be_filtered() -> None:
    solution = enumera.load("tic-tac-toe").game().solve()
    assert solution.positions().count_by("value")["win"] == solution.wins
    puzzles = solution.positions("value == 'win' and distance == 5").where("best_moves == 1")
    assert len(puzzles) == len(set(puzzles)) == 68
    for position in [puzzles[-1], *puzzles.sample(3, seed=1)]:
        scores = [score for _, score in solution.moves(position)]
        assert scores.count(enumera.Score("win", 5)) == 1
    with pytest.raises(enumera.RangeError):
        puzzles[68]
