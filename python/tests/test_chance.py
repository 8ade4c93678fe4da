"""Expected values and playtests."""

from __future__ import annotations

import math
import pickle
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import enumera


def pig(goal: int) -> enumera.Game[enumera.Space]:
    return enumera.load("pig", set={"goal": goal}).game()


def test_a_move_of_chance_has_outcomes_and_no_position() -> None:
    roll, hold = pig(10).moves()
    assert [outcome.chance for outcome in roll.outcomes] == [Fraction(1, 6)] * 6
    assert [outcome.again for outcome in roll.outcomes] == [False] + [True] * 5
    assert roll.position is None and hold.position == hold.outcomes[0].position
    assert pickle.loads(pickle.dumps(roll)).outcomes == roll.outcomes


def test_a_solution_has_bounds_fractions_arrays_and_a_file(tmp_path: Path) -> None:
    game = pig(4)
    exact = game.solve(exact=True, out=tmp_path / "pig")
    assert exact.start.exact == Fraction(9, 11)
    solution = game.solve_expected()
    start = solution.probe()
    assert start.exact is None and abs(Fraction(start.expected) - Fraction(9, 11)) <= start.error
    assert [move.name for move, _ in solution.moves()] == ["roll", "hold"]

    assert solution.expected.dtype == np.float64 and len(solution.expected) == game.space.count
    assert int(np.isfinite(solution.expected).sum()) == solution.count == 48
    assert solution.expected[game.space.rank(game.starts[0])] == start.expected
    assert np.nanmax(solution.errors) <= 1e-9
    ahead = solution.positions("expected > 0.82")
    assert len(ahead) == int((solution.expected > 0.82).sum()) > 0

    opened = enumera.open_solution(tmp_path / "pig")
    assert isinstance(opened, enumera.ExpectedSolution) and opened.start == exact.start
    with pytest.raises(enumera.LimitError, match="error="):
        game.solve(error=1e-30)


def test_a_score_makes_a_game_of_points_that_survives_a_pickle() -> None:
    game = enumera.load("tic-tac-toe").game(score="count(me, b2)")
    solution = pickle.loads(pickle.dumps(game)).solve()
    assert solution.start == (1, 0, None) and solution.line()[0][0].text == "b2"
    assert solution.positions().count_by("expected").keys() == {-1, 0, 1}


def test_an_exact_playtest_has_fractions() -> None:
    report = enumera.load("tic-tac-toe").game().playtest(exact=True, by="count(pieces)")
    assert report.wins == {"cross": Fraction(737, 1260), "nought": Fraction(121, 420)}
    assert (report.draws, report.length, report.games) == (
        Fraction(8, 63),
        Fraction(3203, 420),
        None,
    )
    assert report.first_moves[0].move.text == "b2" and sum(report.by.values()) == 1


def test_played_games_have_intervals() -> None:
    report = enumera.load("snakes").game().playtest(2000, seed=1, visits="square")
    assert isinstance(report.cost, enumera.Figure) and report.cost.interval is not None
    low, high = report.cost.interval
    assert low < 39.2251 < high and math.isclose(report.cost, report.length or 0)
    assert report.visits[100] == 1 and sum(report.lengths.values()) == 2000
    with pytest.raises(enumera.ModelError, match="is no player"):
        pig(4).playtest(players="clever")


def test_odds_of_a_game_must_say_that_they_mean_positions() -> None:
    space = enumera.load("tic-tac-toe")
    with pytest.raises(enumera.ModelError, match="playtest"):
        space.odds("has(cross, b2)")
    chance = space.odds("has(cross, b2)", positions=True)
    assert space.heatmap("cross", positions=True)["b2"] == chance
