"""A progress bar on standard error, for a terminal or a notebook."""

import sys
import time

_PATIENCE = 0.5
_REDRAW_EVERY = 0.1
_CELLS = 24


class Bar:
    """Unless `wanted` decides, it shows only where somebody watches, and once the work is long."""

    def __init__(self, label: str, total: int, wanted: bool | None) -> None:
        self._label = label
        self._total = total
        self._done = 0
        self._is_shown = sys.stderr is not None and (_is_watched() if wanted is None else wanted)
        self._started = time.monotonic()
        self._next_draw = self._started + (0 if wanted else _PATIENCE)
        self._drawn_width = 0

    def __enter__(self) -> "Bar":
        self.advance(0)
        return self

    def __exit__(self, *_: object) -> None:
        if self._drawn_width:
            self._draw(end="\n")

    def advance(self, amount: int) -> None:
        self._done += amount
        if self._is_shown and time.monotonic() >= self._next_draw:
            self._draw(end="")

    def _draw(self, end: str) -> None:
        now = time.monotonic()
        done, total = self._done, self._total
        percent = 100 * done // total if total else 100
        cells = "#" * (_CELLS * percent // 100)
        line = f"{self._label} [{cells:<{_CELLS}}] {percent:3}% {done:,}/{total:,}"
        if 0 < done < total:
            minutes, seconds = divmod(round((now - self._started) * (total - done) / done), 60)
            line += f", {minutes // 60}:{minutes % 60:02}:{seconds:02} left"
        print("\r" + line.ljust(self._drawn_width), end=end, file=sys.stderr, flush=True)
        self._drawn_width = len(line)
        self._next_draw = now + _REDRAW_EVERY


def _is_watched() -> bool:
    return sys.stderr.isatty() or "ipykernel" in sys.modules
