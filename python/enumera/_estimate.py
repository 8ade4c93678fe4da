"""Counts from samples. Sample i depends on the seed and i alone, so any split gives one result."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

from ._arguments import digits
from ._base import BaseSpace
from ._errors import LimitError
from ._native import Classmates, Estimator, Position, interval
from ._progress import Bar
from ._tasks import spread

if TYPE_CHECKING:
    from distributed import Client

Test = str | Callable[[Position], object]

_SAMPLES_AT_ONCE = 256


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """About how many positions pass a test, with an exact (Clopper-Pearson) interval."""

    estimate: int
    """The count times the share of samples that passed."""
    low: int
    high: int
    confidence: float
    """The least chance that an interval made this way covers the true number."""
    accepted: int
    samples: int
    seed: int
    """The seed that was given or drawn, which repeats the estimate."""

    def __repr__(self) -> str:
        values = (f"{field.name}={digits(getattr(self, field.name))}" for field in fields(self))
        return f"Estimate({', '.join(values)})"


class Judge:
    """The job: how many of the samples with some numbers pass."""

    def __init__(self, space: BaseSpace, test: Test, stream: tuple[int, bool]) -> None:
        if not isinstance(test, str) and not callable(test):
            raise TypeError(f"test must be an expression or a function, not {type(test).__name__}")
        self.space = space
        self.stream = stream
        self._given = test
        self._classmates = Classmates(space._engine)
        self._test = space._engine.estimator(test, stream) if isinstance(test, str) else test

    def __reduce__(self) -> tuple[object, ...]:
        return Judge, (self.space, self._given, self.stream)

    def __call__(self, numbers: range) -> int:
        if isinstance(self._test, Estimator):
            return self._test.accepted(numbers.start, numbers.stop)
        test, engine, accepted = self._test, self.space._engine, 0

        def checked(position: Position) -> bool:
            verdict = test(position)
            # A forgotten `return` must not pass for a count of 0.
            if verdict not in (False, True):
                raise TypeError(
                    f"the test must return True or False, but gave {verdict!r} for {position}"
                )
            return bool(verdict)

        for start in numbers[::_SAMPLES_AT_ONCE]:
            stop = min(start + _SAMPLES_AT_ONCE, numbers.stop)
            for number, sample in enumerate(engine.sample(self.stream, start, stop), start):
                accepted += self._classmates.verdict(engine, checked, number, sample)
        return accepted


def estimate(
    space: BaseSpace,
    test: Test,
    samples: int,
    seed: int,
    weighted: bool,
    confidence: float,
    client: Client | None,
    threads: int | None,
    progress: bool | None,
) -> Estimate:
    # Refuses a bad confidence before the work, not after it.
    interval(1, 0, samples, confidence)
    judge = Judge(space, test, (seed, weighted))
    # Compiles on this thread, the only one that hears Ctrl-C.
    space._engine.sample(judge.stream, 0, 1)
    accepted, started, timeout = 0, time.monotonic(), space._recipe.timeout
    parts = spread(judge, samples, client, threads)
    with Bar("sampling", samples, progress) as bar, closing(parts):
        for numbers, passed in parts:
            accepted += passed
            bar.advance(len(numbers))
            if timeout and numbers.stop < samples and time.monotonic() - started > timeout:
                raise LimitError(
                    f"the time limit of {timeout:g} s was reached after {numbers.stop} of "
                    f"{samples} samples; try a smaller `n` or a longer `timeout`"
                )
    count = space.weighted_count if weighted else space.count
    middle, low, high = interval(count, accepted, samples, confidence)
    return Estimate(
        estimate=middle,
        low=low,
        high=high,
        confidence=confidence,
        accepted=accepted,
        samples=samples,
        seed=seed,
    )
