"""A space: the positions of a model, or their classes under symmetry."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeVar, overload

from . import _arguments as check
from . import _native
from ._base import PositionLike
from ._errors import LimitError, ModelError
from ._estimate import Estimate, estimate
from ._expected import ExpectedSolution
from ._indexing import Indexing, Layers
from ._native import Engine, Position, built_in_names
from ._odds import Distribution, Heatmap
from ._play import Game
from ._puzzles import Completions, Puzzle
from ._reading import File, read, warn
from ._recipe import Recipe, shared_engine
from ._slice import Slice
from ._solution import Solution

if TYPE_CHECKING:
    from distributed import Client


T = TypeVar("T")

# What a position in a list takes, apart from 8 bytes for each column.
_POSITION_BYTES = 128
# Less than this is not worth asking the system about.
_TRIFLE = 1 << 20


def models() -> list[str]:
    """The names of the built-in models."""
    return built_in_names()


def load(
    model: str | os.PathLike[str] | Mapping[str, Any],
    *,
    set: Mapping[str, SupportsIndex] | None = None,
    where: str | Iterable[str] | None = None,
    clues: str | None = None,
    without: str | Iterable[str] | None = None,
    up_to: str | Iterable[str] | None = None,
    best_plan: bool = False,
    expect: str | None = None,
    max_memory: int | str | None = None,
    timeout: float | None = None,
) -> Space:
    """The space of a model: a file, a saved index, a built-in name, a dict, or several lines.

    The options are the command line's. `set` overrides params, `where` and `clues` add rules,
    `without` drops rules, `up_to` names symmetries (or is "all" or "preserved"), and `expect` is
    the fingerprint that the index must have. `max_memory` and `timeout` bound each compile.
    `best_plan` ranks and samples in an order that is cheaper to build, but may change with the
    release.
    """
    text, path = "", None
    if isinstance(model, Mapping):
        text = check.json_text(model, "model", ModelError, indent=1)
    elif isinstance(model, str) and "\n" in model:
        text = model
    elif isinstance(model, str | os.PathLike):
        path = os.fsdecode(model)
    else:
        raise TypeError(f"model must be a name, a path or a dict, not {type(model).__name__}")
    if not isinstance(best_plan, bool):
        raise TypeError(f"best_plan must be True or False, not {type(best_plan).__name__}")
    if not isinstance(expect, str | None):
        raise TypeError(f"expect must be a string, not {type(expect).__name__}")
    recipe = Recipe(
        text=text,
        params=check.params(set),
        conditions=(
            *map(_native.clues_rule, check.strings("clues", clues)),
            *check.strings("where", where),
        ),
        without=check.strings("without", without),
        up_to=check.strings("up_to", up_to),
        best_plan=best_plan,
        fingerprint=expect,
        max_memory=None if max_memory is None else check.size("max_memory", max_memory),
        timeout=check.seconds("timeout", timeout),
    )
    engine = Engine(recipe, path)
    warn(engine.warnings())
    return Space(engine, recipe.of(engine, path))


def open_solution(
    path: str | os.PathLike[str],
    *,
    max_memory: int | str | None = None,
    timeout: float | None = None,
) -> Solution[Space] | Any:
    """Opens a file that a solve has written. The limits bound the compiling of its index.

    That of a game of chance, points or costs gives an `ExpectedSolution`.
    """
    memory = None if max_memory is None else check.size("max_memory", max_memory)
    limits = Recipe("", max_memory=memory, timeout=check.seconds("timeout", timeout))
    if _native.ExpectedSolution.is_at(path):
        expected = _native.ExpectedSolution(path, limits)
        engine = expected.engine()
        return ExpectedSolution(expected, Space(engine, limits.of(engine)))
    solved = _native.Solution(path, limits)
    engine = solved.engine()
    return Solution(solved, Space(engine, limits.of(engine)))


class Space(Indexing):
    """The positions of a model or, under `up_to`, their classes. `load` makes one.

    It is indexed, sliced and iterated like a `range` of positions, and threads may share it. The
    count and the index are compiled when first needed. A method that takes a position also takes
    its `text` format or its dict.
    """

    @property
    def name(self) -> str | None:
        """The model's `name`."""
        return self._engine.name()

    @property
    def fingerprint(self) -> str:
        """Stands for the mapping from index to position. Store it with a table, for `expect`."""
        return self._engine.fingerprint()

    @property
    def pieces(self) -> tuple[str, ...]:
        """The pieces. A cell's column holds 0 if it is vacant, or 1 plus a place in this tuple."""
        return tuple(self._engine.pieces())

    @property
    def var_values(self) -> dict[str, tuple[str, ...]]:
        """The values of each var that has named ones. Its column holds a place in the tuple."""
        return {var: tuple(values) for var, values in self._engine.var_values()}

    def read(
        self, file: File, format: str | None = None, *, column: str | None = None
    ) -> Iterator[Position]:
        """The positions of a list, a JSON array, a PBN file or, with `column`, a table.

        Without a `format`, each may be `text` or `json`. The rules are not judged.
        """
        return read(self._engine, file, format, column)

    def canonical(self, position: PositionLike) -> Position:
        """The representative of a position's class. It needs no index."""
        return self._engine.canonical(self._position(position))[0]

    def class_size(self, position: PositionLike) -> int:
        """How many positions are in a position's class."""
        return self._engine.canonical(self._position(position))[1]

    def sample(
        self,
        n: int,
        seed: int | None = None,
        *,
        distinct: bool = False,
        weighted: bool | None = None,
        uniform: bool = False,
        test: str | None = None,
        depth: int | None = None,
    ) -> list[Position]:
        """The first `n` samples of a seed.

        A model with no board and no players is dealt fairly, and others are exactly uniform, unless
        `weighted` or `uniform` says which.

        `distinct` skips the repeats, and `test` those for which that condition fails. With a
        `depth`, the test may ask for `value`, `distance` and `best_moves` within so many moves.
        """
        n, seed = check.whole("n", n), check.seed_or_fresh(seed)
        stream = seed, self._is_weighted(weighted, uniform)
        size = n * (_POSITION_BYTES + 8 * len(self._columns))
        if size > (
            self._engine.max_memory() if size > _TRIFLE else self._recipe.max_memory or size
        ):
            raise LimitError(f"{n} samples would pass `max_memory`; raise it, or draw fewer")
        if depth is not None:
            if test is None:
                raise ModelError("`depth` is for a `test` about the values of the samples")
            return self.game()._compose(stream, n, bool(distinct), test, depth)
        if test is None and not distinct:
            return self._engine.sample(stream, 0, n)
        return self._engine.select(stream, n, test, bool(distinct))

    def complete(self, clues: str | None = None) -> Completions:
        """Whether no position fits the clues, or one, or several. It needs no count and no index.

        Clues have a symbol for each cell from the top rank down, with `?` for open and `-` for
        vacant. Without any, it finds positions of the space.
        """
        solutions, positions = _native.complete(self._engine, clues)
        return Completions(solutions, tuple(positions))

    def puzzles(self, n: int = 1, seed: int | None = None) -> list[Puzzle]:
        """Clues with exactly one completion, of which none can be left out."""
        made = _native.puzzles(self._engine, check.whole("n", n), check.seed_or_fresh(seed))
        return [Puzzle(clues, self) for clues in made]

    def game(
        self,
        start: PositionLike | None = None,
        *,
        after: str | Iterable[str] | None = None,
        rule: str | Iterable[str] | None = None,
        score: str | None = None,
    ) -> Game[Space]:
        """The game of a model with `[moves]`.

        `start` takes the place of the model's, and the moves `after` are played from there. A
        `rule` forbids the moves that lead to a position in which it fails. `score` gives or
        replaces the points that `me` has at the end.
        """
        space, moves = self, None if after is None else " ".join(check.strings("after", after))
        rules = check.strings("rule", rule)
        if rules or score is not None:
            score = self._recipe.score if score is None else check.strings("score", [score])[0]
            recipe = self._recipe._replace(
                rules=self._recipe.rules + rules, score=score, saved=None
            )
            space = Space(Engine(recipe), recipe)
        return Game(space, start, moves)

    def odds(
        self, event: str, given: str | Iterable[str] | None = None, *, positions: bool = False
    ) -> Fraction:
        """The chance that a fair deal meets `event`, if it meets all that is `given`.

        Here and below, a model with `[moves]` needs `positions`, which says that a position drawn
        at random is meant. `Game.playtest` is about play.
        """
        (event,), conditions = check.strings("event", [event]), check.strings("given", given)
        return Fraction(*_native.odds(self._engine, event, conditions, bool(positions)))

    def odds_by(
        self,
        expression: str,
        *more: str,
        given: str | Iterable[str] | None = None,
        positions: bool = False,
    ) -> Distribution:
        """The chance of each value of an expression, or of each tuple of values of several."""
        expressions = check.strings("odds_by", [expression, *more])
        conditions = check.strings("given", given)
        return Distribution(
            expressions, _native.odds_by(self._engine, expressions, conditions, bool(positions))
        )

    def heatmap(
        self, pieces: str, given: str | Iterable[str] | None = None, *, positions: bool = False
    ) -> Heatmap:
        """For every place, the mean number of these pieces there. On a cell, that is a chance."""
        conditions = check.strings("given", given)
        return Heatmap(*_native.heatmap(self._engine, pieces, conditions, bool(positions)))

    def count_by(self, expression: str, *more: str, weighted: bool = False) -> dict[Any, int]:
        """The count for each value of an expression, or each tuple of values of several, sorted.

        A condition is 0 or 1, a var's value is its name, a list is a tuple, and a missing value
        is None. `weighted` counts each position as often as it can be dealt.
        """
        expressions = check.strings("count_by", [expression, *more])
        rows = self._engine.count_by(expressions, bool(weighted))
        return {values if more else values[0]: count for values, count in rows}

    def layers(self, expression: str, *more: str) -> Layers[Space]:
        """The space cut into a layer for each row of `count_by`, each with an index of its own."""
        return Layers(self, check.strings("layers", [expression, *more]))

    def estimate(
        self,
        test: str | Callable[[Position], object],
        n: int = 100_000,
        seed: int | None = None,
        *,
        weighted: bool | None = None,
        uniform: bool = False,
        confidence: float = 0.95,
        client: Client | None = None,
        threads: int | None = None,
        progress: bool | None = None,
    ) -> Estimate:
        """About how many positions pass a test, from `n` samples as `sample` draws them.

        From fair deals, it is their share of `weighted_count`.

        The test is an expression, or a function from a position to True or False. It runs on
        `threads` threads (default: all cores), or on the cluster of a Dask `client`.
        """
        n, seed = check.whole("n", n), check.seed_or_fresh(seed)
        weighted = self._is_weighted(weighted, uniform)
        return estimate(self, test, n, seed, weighted, confidence, client, threads, progress)

    def sweep(
        self,
        function: Callable[..., T],
        reduce: Callable[[T, T], T],
        *,
        with_indices: bool = False,
        chunk_size: int | None = None,
        client: Client | None = None,
        threads: int | None = None,
        progress: bool | None = None,
    ) -> T:
        """Calls `function(rows)` on every chunk of positions, and folds the results with `reduce`.

        `with_indices` makes the call `function(rows, indices)`. The function runs on `threads`
        threads (default: all cores), or on the cluster of a Dask `client`. `reduce` runs on the
        calling thread and in index order, so the result is the same either way.
        """
        return self[:].sweep(
            function,
            reduce,
            with_indices=with_indices,
            chunk_size=chunk_size,
            client=client,
            threads=threads,
            progress=progress,
        )

    def _is_weighted(self, weighted: bool | None, uniform: bool) -> bool:
        if weighted and uniform:
            raise ModelError("samples are either `weighted` or `uniform`, so give only one")
        if weighted is None and not uniform:
            return _native.deals_fairly(self._engine)
        return bool(weighted)

    def __len__(self) -> int:
        return len(self[:])

    def __bool__(self) -> bool:
        return self.count > 0

    @overload
    def __getitem__(self, key: SupportsIndex) -> Position: ...
    @overload
    def __getitem__(self, key: slice) -> Slice: ...
    def __getitem__(self, key: SupportsIndex | slice) -> Position | Slice:
        if isinstance(key, slice):
            return Slice(self, range(self.count)[key])
        index = check.integer("an index", key)
        return self._engine.unrank(index) if index >= 0 else self[:][index]

    def __iter__(self) -> Iterator[Position]:
        return iter(self[:])

    def __reversed__(self) -> Iterator[Position]:
        return reversed(self[:])

    def __contains__(self, position: object) -> bool:
        return self._member(position) is not None

    def __repr__(self) -> str:
        recipe = self._recipe
        options = {
            "set": dict(recipe.params),
            "where": list(recipe.conditions),
            "without": list(recipe.without),
            "up_to": list(recipe.up_to),
            "best_plan": recipe.best_plan,
        }
        words = [f"{option}={value}" for option, value in options.items() if value]
        return f"<{' '.join(['Space', *([repr(self.name)] if self.name else []), *words])}>"

    def __getstate__(self) -> Recipe:
        if self._recipe.fingerprint is None:
            self._recipe = self._recipe._replace(fingerprint=self.fingerprint)
        return self._recipe

    def __setstate__(self, recipe: Recipe) -> None:
        self._engine = shared_engine(recipe)
        self._recipe = recipe

    def __copy__(self) -> Space:
        return self

    def __deepcopy__(self, memo: object) -> Space:
        return self
