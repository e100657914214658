"""Starting the services and the server, and stopping them."""

import signal
import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import uvicorn

from sorites.errors import SoritesError, warn
from sorites.runtime.files import check_folder
from sorites.web.app import Services, create_app
from sorites.web.guards import LOOPBACK
from sorites.web.worker import Worker

if TYPE_CHECKING:
    from sorites.answering.symbolic import SymbolicAnswerer
    from sorites.kb.knowledge_base import KnowledgeBase

_QUERY_BYTES = 2 << 30
# Reading a large dataset or downloading a model is slow, and is no runaway query.
_PATIENCE = 30


def serve(
    load_kb: Callable[[], "KnowledgeBase"],
    load_answerer: Callable[[], "SymbolicAnswerer"],
    folders: Sequence[Path],
    answers: Path | None,
    address: tuple[str, int],
    other_hosts: Sequence[str],
    seconds: float,
) -> None:
    """Until Ctrl-C. The loaders must pickle, and run in the services' processes."""
    if answers:
        answers.mkdir(parents=True, exist_ok=True)
    for folder in folders:
        check_folder(folder)
    with ExitStack() as stack:
        listener = stack.enter_context(_listening(*address))
        uploads = Path(stack.enter_context(TemporaryDirectory(prefix="sorites-")))
        services = Services(
            Worker(partial(_service, "knowledge:KnowledgeService", load_kb, seconds), seconds),
            Worker(partial(_service, "knowledge:SparqlService", load_kb), seconds, _QUERY_BYTES),
            Worker(partial(_service, "folders:FolderService", folders, answers), _PATIENCE * seconds),
            Worker(
                partial(_service, "perception:PerceptionService", load_answerer, uploads),
                _PATIENCE * seconds,
            ),
        )
        for worker in vars(services).values():
            stack.callback(worker.stop)
        services.knowledge.start()
        for warning in services.knowledge.caveats:
            warn(warning)
        host, port = listener.getsockname()[:2]
        if not ip_address(host).is_loopback:
            can = "read all that is served" + (", and give answers" if answers else "")
            warn(f"anyone who can reach {host} can {can}, as there is no login")
        shown = "localhost" if ip_address(host).is_unspecified else f"[{host}]" if ":" in host else host
        print(f"Serving on http://{shown}:{port}/ with SPARQL at /sparql. Ctrl-C stops it.", flush=True)
        app = create_app(services, [*LOOPBACK, address[0], host, *other_hosts])
        config = uvicorn.Config(
            app,
            log_level="warning",
            ws="none",
            timeout_graceful_shutdown=1,
            h11_max_incomplete_event_size=1 << 20,
        )
        # uvicorn raises the signal again once it has stopped, and the default would skip the cleaning up.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _service(name: str, *arguments: object) -> Any:
    """Imported where it runs, so that the server itself stays small and starts quickly."""
    return resolve_name(f"sorites.web.services.{name}")(*arguments)


def _listening(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, UnicodeError) as error:
        raise SoritesError(
            f"cannot listen on {host}, port {port}: choose another --port or --host ({error})"
        ) from None
