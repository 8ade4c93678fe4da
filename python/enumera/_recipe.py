"""What a space is made from, which is also what travels to another process.

Stored pickles name `Recipe` and `restore_position`, so they stay here, and a new field goes last.
"""

import functools
import threading
from typing import NamedTuple

from ._native import DEFAULT_MAX_MEMORY, Engine, Position

Params = tuple[tuple[str, int], ...]


class Recipe(NamedTuple):
    text: str
    params: Params = ()
    conditions: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    up_to: tuple[str, ...] = ()
    fingerprint: str | None = None
    """If there is one, an engine with another is refused."""
    max_memory: int = DEFAULT_MAX_MEMORY
    timeout: float | None = None


_making = threading.Lock()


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
