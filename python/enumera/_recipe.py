"""What a space is made from, which is also what travels to another process.

Stored pickles name `Recipe` and `restore_position`, so they stay here, and a new field goes last.
"""

import functools
import os
import threading
from typing import NamedTuple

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


_making = threading.Lock()


def _unlock_in_child() -> None:
    """The thread that held the lock does not exist after a fork."""
    global _making
    _making = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unlock_in_child)


@functools.lru_cache(maxsize=8)
def _recent_engine(recipe: Recipe) -> Engine:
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
