"""Chances, weighted samples and deck lists."""

import pickle
from collections import Counter
from fractions import Fraction
from math import comb
from pathlib import Path

import pytest

import enumera


def test_a_chance_is_an_exact_fraction() -> None:
    magic = enumera.load("magic")
    assert magic.odds("has(bolt)") == 1 - Fraction(comb(56, 7), comb(60, 7))
    assert magic.odds("has(bolt)", given="2 <= count(land) <= 4") == Fraction(320857, 812889)
    assert magic.weighted_count == comb(60, 7)
    assert magic.count_by("count(bolt)", weighted=True)[4] == comb(56, 3)
    with pytest.raises(enumera.ModelError, match=r"`count\(land\) > 5` empties"):
        magic.odds("has(bolt)", given=["count(bolt) == 2", "count(land) > 5"])
    with pytest.raises(enumera.ModelError, match="symmetry"):
        enumera.load("holdem", up_to="all").odds("has(ace, hole)")


def test_a_distribution_is_a_dict_with_rows_and_a_mean() -> None:
    coins = enumera.load("dice", set={"n": 2, "sides": 2})
    pips = coins.odds_by("pips")
    assert pips == {2: Fraction(1, 4), 3: Fraction(1, 2), 4: Fraction(1, 4)}
    assert (pips.mean, pips.total) == (3, 4)
    assert pips.rows[1] == {"pips": 3, "ways": 2, "chance": 0.5, "cumulative": 0.75}
    assert pickle.loads(pickle.dumps(pips)).rows == pips.rows
    both = coins.odds_by("'two' if pips > 3 else 'one'", "sorted([count(f) for f in face])")
    assert list(both) == [("two", (0, 2)), ("one", (0, 2)), ("one", (1, 1))]
    assert both.mean is None


def test_a_heat_map_has_every_place() -> None:
    mines = enumera.load("minesweeper").heatmap("mine", given="has(mine, c1)")
    assert (mines["c1"], mines["c2"], mines["e5"], sum(mines.values())) == (1, 0, 0.25, 7)
    assert mines.rows[2] == {"place": "c1", "mean": 1}
    assert mines.svg().startswith("<svg")
    assert "██100" in mines.diagram()


def test_weighted_samples_follow_the_chances_and_a_test_filters_the_stream() -> None:
    magic = enumera.load("magic")
    hands = magic.sample(4000, 1, weighted=True)
    assert abs(Counter(hand.row[0] > 0 for hand in hands)[True] / 4000 - 0.3995) < 0.03
    with_bolt = [hand for hand in hands if hand.row[0] > 0]
    assert magic.sample(500, 1, weighted=True, test="has(bolt)") == with_bolt[:500]
    assert magic.sample(20, 1, weighted=True, distinct=True) == list(dict.fromkeys(hands))[:20]
    for found in [
        magic.estimate("has(bolt)", 4000, 1, weighted=True, confidence=0.999),
        magic.estimate(lambda hand: hand.row[0] > 0, 4000, 1, weighted=True, confidence=0.999),
    ]:
        assert found.accepted == len(with_bolt)
        assert found.low <= comb(60, 7) - comb(56, 7) <= found.high


def test_a_rare_test_obeys_the_timeout() -> None:
    with pytest.raises(enumera.LimitError, match="0 of the 1 found"):
        enumera.load("bridge", timeout=1).sample(1, 1, test="count(spades, north) == 13")


def test_a_size_settles_where_a_deck_ends() -> None:
    with pytest.raises(enumera.ModelError, match="size="):
        enumera.import_deck("40 Bolt\n\n5 Spare")
    assert "40 cards in the deck; 5 set aside" in enumera.import_deck("40 Bolt\n\n5 Spare", size=40)


def test_a_deck_list_is_a_path_or_text(tmp_path: Path) -> None:
    text = "4x Jötun Grunt\r\n56 Plains (M10) 230\r\n"
    path = tmp_path / "deck.txt"
    path.write_bytes(text.encode("utf-16"))
    assert enumera.import_deck(path) == enumera.import_deck(text)
    assert enumera.load(enumera.import_deck(path)).odds("has(jotun_grunt)") == Fraction(
        38962, 97527
    )
    with pytest.raises(enumera.ModelError, match="line 2"):
        enumera.import_deck("4 Bolt\nfour Shock\n")


def test_decks_are_dealt_fairly_unless_uniform_is_asked_for() -> None:
    magic = enumera.load("magic")
    assert magic.sample(50, 1) == magic.sample(50, 1, weighted=True)
    assert str(magic.sample(2, 1, uniform=True)[1]) == "2*mountain 5*other"
    assert magic.estimate("count(pieces) == 7", 10, 1).estimate == comb(60, 7)
    assert magic.estimate("count(pieces) == 7", 10, 1, uniform=True).estimate == magic.count
    with pytest.raises(enumera.ModelError, match="only one"):
        magic.sample(1, weighted=True, uniform=True)


def test_a_function_must_judge_a_class_alike() -> None:
    classes = enumera.load("tic-tac-toe", up_to="all")
    with pytest.raises(enumera.SymmetryError, match="differs within a class"):
        classes.estimate(lambda position: position.row[0] > 0, 200, 1)
    centre = classes.estimate(lambda position: position.row[4] > 0, 200, 1)
    assert centre == classes.estimate("has(pieces, b2)", 200, 1)
