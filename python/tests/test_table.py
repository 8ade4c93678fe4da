"""Tables over params."""

from fractions import Fraction

import pytest

import enumera


def test_a_row_has_the_values_that_vary_and_the_answer() -> None:
    assert enumera.table("queens", set={"n": range(4, 7)}) == [
        {"n": 4, "count": 2},
        {"n": 5, "count": 10},
        {"n": 6, "count": 4},
    ]
    rows = enumera.table("dice", "pips == 7", set={"n": [1, 2], "sides": [6, 8]})
    assert [row["chance"] for row in rows] == [0, Fraction(1, 8), Fraction(1, 6), Fraction(3, 32)]
    rows = enumera.table("dice", lambda dice: dice.odds_by("pips"), set={"n": [1, 2], "sides": 2})
    assert [(row["n"], row["pips"], row["ways"]) for row in rows][1:4] == [
        (1, 2, 1),
        (2, 2, 1),
        (2, 3, 2),
    ]


def test_a_row_that_fails_is_named_and_the_others_are_kept() -> None:
    with pytest.warns(enumera.InputWarning, match="'n': 0"):
        rows = enumera.table("queens", set={"n": [0, 4]})
    assert "error" in rows[0] and rows[1] == {"n": 4, "count": 2}
    with pytest.raises(enumera.ModelError, match="no param"):
        enumera.table("queens", set={"m": [4, 5]})
