"""What Sorites raises and warns of.

A message names a Python argument in backticks, as `limit=`, `overwrite=True` or `world='open'`. The command
line shows each as its flag.
"""

import inspect
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_IS_MUTED = ContextVar("is_muted", default=False)


class SoritesError(Exception):
    """Bad input or a missing tool. The message names the cause; the command line exits 2."""


class FileError(SoritesError):
    """A file that cannot be read, with the line at fault when it is known."""

    def __init__(self, path: str | Path, cause: str, line: int | None = None) -> None:
        super().__init__(path, cause, line)
        self.path, self.cause, self.line = str(path), cause, line

    def __str__(self) -> str:
        return f"{self.path}{f', line {self.line}' if self.line else ''}: {self.cause}"


class InterruptedWork(SoritesError):
    """The machines failed, and not the work, so what is done is worth keeping."""

    def __str__(self) -> str:
        return f"{super().__str__()}. The same command resumes"


class SoritesWarning(UserWarning):
    """Something that may change an answer, but does not stop the work."""


def some_of(names: Iterable[str], most: int = 5) -> str:
    """For a message: the first few, and how many more there are."""
    found = list(names)
    return ", ".join(found[:most]) + (f" and {len(found) - most} more" if found[most:] else "")


def warn(message: str) -> None:
    """Warn at the user's own line, however deep in the package the cause was found."""
    if _IS_MUTED.get():
        return
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in (
        "sorites",
        "functools",
        "contextlib",
    ):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, SoritesWarning, stacklevel=level)


@contextmanager
def warnings_muted() -> Iterator[None]:
    """For this thread alone. `warnings.catch_warnings` mutes them all, and may leave them so."""
    token = _IS_MUTED.set(True)
    try:
        yield
    finally:
        _IS_MUTED.reset(token)
