"""Oxigraph's stores, here or in a process of their own. Only by ending its process can a query be stopped."""

import atexit
import faulthandler
import os
import pickle
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import PIPE, Popen
from threading import TIMEOUT_MAX, Lock
from time import monotonic
from typing import Any

import pyoxigraph as ox

from sorites.errors import SoritesError


class SparqlEngine:
    """Triples come as N-Triples, and results go as bytes, so that both can cross a pipe."""

    def __init__(self) -> None:
        self._stores: dict[int, ox.Store] = {}

    def call(self, method: str, *arguments: object, seconds: float | None = None) -> Any:
        return getattr(self, method)(*arguments)

    def drop(self, key: int) -> None:
        self._stores.pop(key, None)

    def change(self, key: int, removed: str, added: str) -> None:
        store = self._stores.setdefault(key, ox.Store())
        for quad in ox.parse(removed, ox.RdfFormat.N_TRIPLES, lenient=True):
            store.remove(quad)
        store.extend(ox.parse(added, ox.RdfFormat.N_TRIPLES, lenient=True))

    def query(
        self, key: int, query: str, prefixes: dict[str, str], for_rows: str | None, for_graphs: str | None
    ) -> tuple[str, bytes] | None:
        """The results in whichever of the two media types suits the query. None if that one is not given."""
        from sorites.kb.query.sparql.aliases import FUNCTIONS
        from sorites.kb.query.sparql.numbers import EXACT, Exact

        functions: dict[ox.NamedNode, Any] = {**FUNCTIONS, EXACT: (exact := Exact())}
        found: Any = self._stores[key].query(query, prefixes=prefixes, custom_functions=functions)
        is_graph = isinstance(found, ox.QueryTriples)
        if (kind := for_graphs if is_graph else for_rows) is None:
            return None
        syntax = (ox.RdfFormat if is_graph else ox.QueryResultsFormat).from_media_type(kind)
        content = found.serialize(format=syntax)
        if exact.failure:
            raise exact.failure
        return kind, content


class _Process(SparqlEngine):
    """It is no `multiprocessing` child, which would run the user's script again."""

    def __init__(self) -> None:
        code = f"import sys; sys.path[:] = {sys.path!r}; from {__name__} import serve; serve()"
        self._child: Any = Popen([sys.executable, "-c", code], stdin=PIPE, stdout=PIPE)
        self._owner, self._turn, self._dropped = os.getpid(), Lock(), list[int]()

    @property
    def is_alive(self) -> bool:
        return self._owner == os.getpid() and self._child.poll() is None

    def drop(self, key: int) -> None:
        """The collector calls this, perhaps in the middle of a call. Then it waits for the next."""
        self._dropped.append(key)
        if self.is_alive and not self._turn.locked():
            with suppress(SoritesError):
                self.call("drop", key)

    def call(self, method: str, *arguments: object, seconds: float | None = None) -> Any:
        with self._turn:
            dropped, self._dropped, started = self._dropped, [], monotonic()
            try:
                pickle.dump((dropped, method, arguments, seconds), self._child.stdin)
                self._child.stdin.flush()
                result = pickle.load(self._child.stdout)
            except BaseException as error:
                self.stop()
                if not isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                    raise
                if seconds and monotonic() - started >= seconds:
                    cause = f"after {seconds:g} seconds; `time_limit=` raises the limit"
                    raise SoritesError(f"the SPARQL query was stopped {cause}") from None
                raise SoritesError(
                    "the process that answers SPARQL ended, most likely for want of memory"
                ) from None
        if isinstance(result, Exception):
            raise result
        return result

    def stop(self) -> None:
        if self._owner == os.getpid():
            with suppress(OSError), self._child:
                self._child.kill()


_HERE = SparqlEngine()
_process: _Process | None = None
_turns: "dict[int, Lock]" = {}
"""By process, as a fork copies a lock while it is held."""


@contextmanager
def engine_for(seconds: float) -> Iterator[SparqlEngine]:
    """One process serves all of a program's knowledge bases in turn. A query with no limit needs none."""
    global _process
    if seconds >= TIMEOUT_MAX:
        yield _HERE
        return
    with _turns.setdefault(os.getpid(), Lock()):
        if not (_process and _process.is_alive):
            _process = _Process()
            atexit.register(_process.stop)
        yield _process


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent hears Ctrl-C too, and decides.
    with suppress(EOFError, BrokenPipeError), Path(os.devnull).open("wb") as nowhere:
        while True:
            dropped, method, arguments, seconds = pickle.load(sys.stdin.buffer)
            for key in dropped:
                _HERE.drop(key)
            if seconds:  # Its timer is a thread in C, which needs nothing of a busy interpreter.
                faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
            try:
                result = _HERE.call(method, *arguments)
            except Exception as error:
                result = error
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(result, sys.stdout.buffer)
            sys.stdout.buffer.flush()
