"""Plays a game many times, here or on a Dask cluster."""

from __future__ import annotations

import threading
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._base import BaseSpace
from ._solution import Move, as_move
from ._tasks import spread

if TYPE_CHECKING:
    from distributed import Client

_Parts = tuple[float, tuple[float, float] | None, tuple[int, int] | None]

_GAMES_IN_STEP = 512


class Figure(float):
    """A share or a mean of played games. It is a float with an `interval` at 95%, or None."""

    interval: tuple[float, float] | None = None


Number = Figure | Fraction
"""An exact playtest has fractions, and NaN where endless play leaves a mean with no value."""


class FirstMove(NamedTuple):
    """A move of the start, the share of games that began with it, and what came of those."""

    move: Move
    share: Number
    wins: Number | None
    draws: Number | None


@dataclass(frozen=True)
class Playtest:
    """What `Game.playtest` has found."""

    games: int | None
    """None if the figures are exact."""
    seed: int | None
    wins: dict[str, Number]
    """Each player's share. A puzzle's is called `player`."""
    draws: Number
    losses: Number | None
    """Only with a single player."""
    unfinished: Number
    length: Number | None
    """The mean number of moves of the games that end."""
    deviation: float | None
    """Their standard deviation."""
    lengths: dict[int, int]
    """How many games had each length."""
    points: dict[str, Number]
    cost: Number | None
    choices: Number
    """The mean number of legal moves."""
    entries: dict[str, Number]
    """How often each entry of `[moves]` is made in a game."""
    first_moves: list[FirstMove]
    """The one with the most wins first."""
    by: dict[Any, Number]
    visits: dict[Any, Number]


class Request(NamedTuple):
    seed: int | None
    games: int
    max_moves: int
    players: tuple[str, ...]
    by: tuple[str, ...]
    visits: tuple[str, ...]


def _number(parts: _Parts) -> Number:
    value, interval, exact = parts
    if exact is not None:
        return Fraction(*exact)
    figure = Figure(value)
    figure.interval = interval
    return figure


def _maybe(parts: _Parts | None) -> Number | None:
    return None if parts is None else _number(parts)


class _Games:
    """The job of playing some runs of games. A worker compiles, and perhaps solves, only once."""

    def __init__(
        self, space: BaseSpace, start: _native.Position | None, request: Request, run: int
    ) -> None:
        self._arguments = (space, start, request, run)
        self._lock = threading.Lock()
        self._tester: _native.Playtester | None = None

    def __call__(self, runs: range) -> str:
        space, start, request, run = self._arguments
        with self._lock:
            if self._tester is None:
                game = _native.Game(space._engine, start)
                self._tester = _native.Playtester(game, request, True, 1)
        return self._tester.play(runs.start * run, min(runs.stop * run, request.games))

    def __reduce__(self) -> tuple[type[_Games], tuple[Any, ...]]:
        return _Games, self._arguments


def playtest(
    space: BaseSpace,
    game: _native.Game,
    start: _native.Position | None,
    request: Request,
    client: Client | None,
    threads: int,
) -> Playtest:
    is_here = client is None or request.seed is None
    tester = _native.Playtester(game, request, is_here, threads)
    parts = None
    if not is_here:
        run = _GAMES_IN_STEP if all(kind == "random" for kind in request.players) else 1
        job = _Games(space, start, request, run)
        with closing(spread(job, -(-request.games // run), client, None)) as results:
            parts = [part for _, part in results]
    return _report(tester.report(parts), request)


def _report(found: dict[str, Any], request: Request) -> Playtest:
    def named(key: str) -> dict[str, Number]:
        return {name: _number(parts) for name, parts in found[key]}

    def table(key: str, expressions: tuple[str, ...]) -> dict[Any, Number]:
        return {row if len(expressions) > 1 else row[0]: _number(it) for row, it in found[key]}

    length, deviation, lengths = found["length"] or (None, None, [])
    return Playtest(
        games=found["games"],
        seed=request.seed,
        wins=named("wins"),
        draws=_number(found["draws"]),
        losses=_maybe(found["losses"]),
        unfinished=_number(found["unfinished"]),
        length=_maybe(length),
        deviation=deviation,
        lengths=dict(lengths),
        points=named("points"),
        cost=_maybe(found["cost"]),
        choices=_number(found["choices"]),
        entries=named("entries"),
        first_moves=[
            FirstMove(as_move(made), _number(share), _maybe(wins), _maybe(draws))
            for made, share, wins, draws in found["first_moves"]
        ],
        by=table("by", request.by),
        visits=table("visits", request.visits),
    )
