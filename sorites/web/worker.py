"""A service in a process of its own. Nothing else can stop a query that runs too long."""

import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from operator import attrgetter
from pathlib import Path
from threading import Lock
from traceback import print_exc
from typing import Any

from sorites.errors import SoritesError, SoritesWarning
from sorites.runtime.pool import follow_parent


class OverrunError(SoritesError):
    """A call took too much time or memory, and was stopped."""


class Worker:
    """It starts when first called, and again after it is stopped. Starting does not count towards `seconds`.

    With `room`, a call may take that many bytes more than the service held once it was ready.
    """

    def __init__(self, make_service: Callable[[], object], seconds: float, room: int | None = None) -> None:
        self._make_service, self._seconds, self._room = make_service, seconds, room
        self._process: Any = None
        self._lock = Lock()
        self.caveats: list[str] = []
        """The warnings of making the service, which bear on all that it answers."""

    def start(self) -> None:
        """Raises whatever keeps the service from being made."""
        context = get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(
            target=_serve, args=(self._make_service, theirs, self._room), daemon=True
        )
        self._process.start()
        theirs.close()
        try:
            self.caveats = self._received(None)[1]
        except BaseException:
            self.stop()
            raise

    def call(self, method: str, *arguments: object) -> tuple[Any, list[str]]:
        """The method's result, and the warnings that it gave."""
        with self._lock:
            if not (self._process and self._process.is_alive()):
                self.start()
            self._pipe.send((method, arguments))
            return self._received(self._seconds)

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.join()

    def _received(self, seconds: float | None) -> tuple[Any, list[str]]:
        try:
            if not self._pipe.poll(seconds):
                self.stop()
                raise OverrunError(f"it was stopped after {seconds:g} seconds; --time-limit raises the limit")
            result, warned = self._pipe.recv()
        except (EOFError, OSError):
            self.stop()
            raise OverrunError("it was stopped, most likely for want of memory") from None
        if isinstance(result, Exception):
            raise result
        return result, warned


def _serve(make_service: Callable[[], object], pipe: Connection, room: int | None) -> None:
    follow_parent()
    service, warned = _attempted(make_service)
    pipe.send((service if isinstance(service, Exception) else None, warned))
    if room:
        _confine(room)
    with suppress(EOFError):
        while True:
            method, arguments = pipe.recv()
            pipe.send(_attempted(attrgetter(method)(service), *arguments))


def _attempted(work: Callable[..., object], *arguments: object) -> tuple[object, list[str]]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", SoritesWarning)
        try:
            result = work(*arguments)
        except SoritesError as error:
            result = error
        except MemoryError:
            result = OverrunError("it was stopped for want of memory")
        except OSError as error:
            result = SoritesError(str(error))
        except Exception as error:
            print_exc()
            result = RuntimeError(f"{type(error).__name__}: {error}")
    return result, list(dict.fromkeys(str(it.message) for it in caught if it.category is SoritesWarning))


def _confine(room: int) -> None:
    if sys.platform == "linux":
        import resource

        held = int(Path("/proc/self/statm").read_bytes().split()[5]) * resource.getpagesize()
        with suppress(ValueError):  # A lower limit is in force already.
            resource.setrlimit(
                resource.RLIMIT_DATA, (held + room, resource.getrlimit(resource.RLIMIT_DATA)[1])
            )
