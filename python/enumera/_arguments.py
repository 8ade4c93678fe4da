"""Checks of what callers pass, so that a mistake is named in their words."""

import json
import operator
import os
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, SupportsFloat, SupportsIndex

from ._errors import Error, LimitError, ModelError
from ._native import parse_size

MOST_UINT64 = 2**64 - 1
INT64 = range(-(2**63), 2**63)
_MOST_JSON = 1 << 20


def digits(value: object) -> str:
    """`repr`, also of the integers that Python finds too long to write."""
    return str(Decimal(value)) if isinstance(value, int) else repr(value)


def integer(name: str, value: SupportsIndex) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}") from None


def whole(name: str, value: SupportsIndex, least: int = 0) -> int:
    number = integer(name, value)
    if not least <= number <= MOST_UINT64:
        raise ModelError(f"{name} must be from {least} to 2**64 - 1")
    return number


def seed_or_fresh(seed: SupportsIndex | None) -> int:
    return int.from_bytes(os.urandom(8), "little") if seed is None else whole("seed", seed)


def strings(name: str, value: str | Iterable[str] | None) -> tuple[str, ...]:
    """One string stands for a list of one."""
    if value is None:
        return ()
    items = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    checked = []
    for item in items:
        if not isinstance(item, str):
            raise TypeError(f"{name} takes strings, not {type(item).__name__}")
        checked.append(item)
    return tuple(checked)


def params(values: Mapping[str, SupportsIndex] | None) -> tuple[tuple[str, int], ...]:
    if values is None:
        return ()
    if not isinstance(values, Mapping):
        raise TypeError(f"set takes a dict such as {{'n': 8}}, not {type(values).__name__}")
    pairs = [(name, integer(f"param `{name}`", values[name])) for name in strings("set", values)]
    for name, value in pairs:
        if value not in INT64:
            raise ModelError(f"param `{name}` does not fit in 64 bits")
    return tuple(pairs)


def size(name: str, value: SupportsIndex | str) -> int:
    """Bytes, or a number with K, M, G or T, in powers of 1,024."""
    if not isinstance(value, str):
        return whole(name, value, least=1)
    try:
        return parse_size(value)
    except ModelError as error:
        raise ModelError(f"{name}: {error}") from None


def seconds(name: str, value: float | None) -> float | None:
    if value is None:
        return None
    if not isinstance(value, SupportsFloat):
        raise TypeError(f"{name} must be a number of seconds, not {type(value).__name__}")
    if not value > 0:
        raise ModelError(f"{name} must be a number of seconds above 0")
    return float(min(value, MOST_UINT64))


def json_text(value: Mapping[str, Any], what: str, fault: type[Error], indent: int | None) -> str:
    """Stops at the size limit, since a small dict that shares its parts can spell a vast text."""
    encoder = json.JSONEncoder(ensure_ascii=False, indent=indent, default=_plain)
    parts, length = [], 0
    try:
        for part in encoder.iterencode(value):
            parts.append(part)
            length += len(part)
            if length > _MOST_JSON:
                raise LimitError(f"the {what} is larger than the limit of 1 MiB as JSON")
    except RecursionError:
        raise LimitError(f"the {what} is nested too deeply") from None
    except (TypeError, ValueError) as error:
        raise fault(f"the {what} cannot be written as JSON: {error}") from None
    return "".join(parts)


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, SupportsIndex):
        return operator.index(value)
    raise TypeError(f"it holds a value of type {type(value).__name__}")
