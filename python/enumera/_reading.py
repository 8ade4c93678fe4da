"""Lists of positions in files, and the warnings that reading gives."""

import io
import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from types import FrameType
from typing import IO

from ._errors import InputWarning
from ._native import Engine, Position

File = str | os.PathLike[str] | IO[bytes]


def warn(messages: Iterable[str]) -> None:
    """Blames the line that called into this package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for message in messages:
        warnings.warn(message, InputWarning, stacklevel=level)


def read(engine: Engine, file: File, format: str | None, column: str | None) -> Iterator[Position]:
    if isinstance(file, io.TextIOBase):
        raise TypeError("file must be a path, or a file opened in binary mode")
    with ExitStack() as stack:
        opened = (
            stack.enter_context(open(file, "rb")) if isinstance(file, str | os.PathLike) else file
        )
        reader = engine.reader(getattr(opened, "read1", opened.read), format, column)
        while True:
            try:
                position = reader.next_position()
            finally:
                warn(reader.take_warnings())
            if position is None:
                return
            yield position
