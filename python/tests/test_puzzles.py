"""Clues, completions and puzzles."""

import pickle

import pytest

import enumera

SMALL = {"w": 2, "h": 2}


def test_clues_narrow_a_space_and_are_completed() -> None:
    assert enumera.load("sudoku", set=SMALL, clues="1234/????/????/????").count == 12
    space = enumera.load("sudoku", set=SMALL)
    found = space.complete("1234/3412/2143/????")
    assert (found.solutions, found.positions[0].to_clues()) == ("one", "1234/3412/2143/4321")
    assert space.complete("11??/????/????/????") == enumera.Completions("none", ())
    assert space.complete().solutions == "several"
    with pytest.raises(enumera.PositionError, match="for a4"):
        space.complete("x???/????/????/????")


def test_a_puzzle_is_its_clues_and_can_be_drawn() -> None:
    space = enumera.load("sudoku", set=SMALL)
    puzzles = space.puzzles(5, seed=1)
    assert puzzles[:2] == space.puzzles(2, seed=1) == pickle.loads(pickle.dumps(puzzles[:2]))
    assert {space.complete(puzzle).solutions for puzzle in puzzles} == {"one"}
    assert puzzles[0].svg().startswith("<svg") and "." in puzzles[0].diagram()
