"""Tables over params, as rows for a data frame."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Callable, Iterable, Mapping
from itertools import product
from typing import Any, SupportsIndex

from ._errors import Error
from ._reading import warn
from ._space import Space, load


def table(
    model: str | os.PathLike[str] | Mapping[str, Any],
    question: str | Callable[[Space], object] | None = None,
    *,
    set: Mapping[str, SupportsIndex | Iterable[SupportsIndex]],
    **options: Any,
) -> list[dict[str, Any]]:
    """Rows for `pandas.DataFrame`: one for each combination of the params that have several values.

    A row starts with those values, the last varying fastest. Then comes the `count`, or with a
    condition as the `question` its `chance`, or what a function makes of the space: the entries of
    a dict or an `Estimate`, the `rows` of a `Distribution`, or else one `value`. A row that fails
    has its `error` instead, and is named in a warning. The `options` are those of `load`.
    """
    varying = {name: list(values) for name, values in set.items() if isinstance(values, Iterable)}
    rows: list[dict[str, Any]] = []
    failures: list[tuple[dict[str, Any], Error]] = []
    combinations = [dict(zip(varying, own, strict=True)) for own in product(*varying.values())]
    for values in combinations:
        params: dict[str, Any] = {**set, **values}
        try:
            answers = _answers(load(model, set=params, **options), question)
        except Error as error:
            failures.append((values, error))
            answers = [{"error": str(error)}]
        # A column that is spelled like a param gets a `_` after it.
        rows += (
            values | {f"{key}_" if key in values else key: value for key, value in answer.items()}
            for answer in answers
        )
    if failures and len(failures) == len(combinations):
        raise failures[0][1]
    warn([f"the row for {values} failed: {error}" for values, error in failures])
    return rows


def _answers(
    space: Space, question: str | Callable[[Space], object] | None
) -> list[dict[str, Any]]:
    if question is None:
        return [{"count": space.count}]
    if isinstance(question, str):
        return [{"chance": space.odds(question)}]
    answer = question(space)
    if isinstance(rows := getattr(answer, "rows", None), list):
        return rows
    if isinstance(answer, Mapping):
        return [dict(answer)]
    if dataclasses.is_dataclass(answer) and not isinstance(answer, type):
        return [{field.name: getattr(answer, field.name) for field in dataclasses.fields(answer)}]
    return [{"value": answer}]
