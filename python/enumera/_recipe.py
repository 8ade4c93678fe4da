"""What a space is made from, which is also what travels to another process.

Stored pickles name `Recipe` and `restore_position`, so they stay here, and a new field goes last.
"""

import contextlib
import functools
import os
import threading
from typing import NamedTuple

from ._errors import Error
from ._native import Engine, Position

Params = tuple[tuple[str, int], ...]


class Recipe(NamedTuple):
    text: str
    params: Params = ()
    conditions: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    up_to: tuple[str, ...] = ()
    fingerprint: str | None = None
    """If there is one, an engine with another is refused."""
    max_memory: int | None = None
    timeout: float | None = None
    saved: str | None = None
    """The path of a saved index of this space, which a worker maps if it can."""
    best_plan: bool = False
    rules: tuple[str, ...] = ()
    """Conditions that forbid moves."""
    score: str | None = None

    def of(self, engine: Engine, path: str | None = None) -> "Recipe":
        """With the text and the options of an engine, which a saved index may have brought."""
        params, (conditions, without, up_to) = engine.options()
        return self._replace(
            text=engine.text(),
            params=tuple(params),
            conditions=tuple(conditions),
            without=tuple(without),
            up_to=tuple(up_to),
            rules=tuple(engine.play_rules()),
            score=engine.score(),
            best_plan=engine.has_best_plan(),
            saved=os.path.abspath(path) if path and engine.is_saved() else None,
        )


_making = threading.Lock()


def _unlock_in_child() -> None:
    """The thread that held the lock does not exist after a fork."""
    global _making
    _making = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unlock_in_child)


@functools.lru_cache(maxsize=8)
def _recent_engine(recipe: Recipe) -> Engine:
    if recipe.saved:
        with contextlib.suppress(Error):
            bare = recipe._replace(
                params=(), conditions=(), without=(), up_to=(), rules=(), score=None
            )
            engine = Engine(bare, recipe.saved)
            if recipe.of(engine, recipe.saved) == recipe:
                return engine
    return Engine(recipe)


def shared_engine(recipe: Recipe) -> Engine:
    """One engine for all the tasks of a worker, even those that arrive together."""
    with _making:
        return _recent_engine(recipe)


@functools.lru_cache(maxsize=32)
def _reader(text: str, params: Params) -> Engine:
    return Engine(Recipe(text, params))


def restore_position(origin: tuple[str, Params], row: tuple[int, ...]) -> Position:
    """Compiles nothing."""
    return _reader(*origin).position(row)
