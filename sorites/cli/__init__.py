"""The `sorites` command."""

import errno
import gc
import sys
import warnings
from importlib import import_module
from typing import Annotated, Any

import typer

from sorites import __version__
from sorites.cli.encodings import let_anything_print, restart_if_ascii
from sorites.cli.flag_help import Command, Group
from sorites.cli.signatures import with_options
from sorites.errors import SoritesError, SoritesWarning
from sorites.runtime.inputs import reading
from sorites.runtime.limits import LIMITS, UPLOAD, Limit
from sorites.runtime.messages import with_flags

_COMMANDS = (
    "demo", "query", "describe", "sparql", "reason", "classify", "check", "entails", "prove",
    "generate", "verify", "stats", "render",
    "evaluate", "probe", "score", "report", "export",
    "perceive", "ask", "train", "ablate", "serve",
)  # fmt: skip
_RUN_MODELS = ("query", "evaluate", "probe", "perceive", "ask", "train", "ablate", "serve")


def _app(arguments: list[str]) -> typer.Typer:
    """Builds only the command that the arguments name, if they name one, to start quickly."""
    app = typer.Typer(cls=Group, no_args_is_help=True, pretty_exceptions_enable=False)

    @app.callback()
    def sorites(
        version: Annotated[
            bool, typer.Option("--version", help="Print the version.", callback=_version)
        ] = False,
    ) -> None:
        """Query an OWL ontology with proofs, generate graded logic questions from it, and evaluate models.

        Example: sorites demo --out demo
        """

    for name in [name for name in _COMMANDS if [name] == arguments[:1]] or _COMMANDS:
        command = getattr(import_module(f"sorites.cli.commands.{name}"), name)
        if isinstance(command, typer.Typer):
            group = typer.Typer(cls=Group, no_args_is_help=True, help=command.info.help)
            for each in command.registered_commands:
                assert each.callback
                group.command(cls=Command)(with_options(each.callback, _limits_of(name), name in _RUN_MODELS))
            app.add_typer(group, name=name)
        else:
            app.command(name, cls=Command)(with_options(command, _limits_of(name), name in _RUN_MODELS))
    return app


def _version(is_asked: bool) -> None:
    if is_asked:
        print(f"sorites {__version__}")
        raise typer.Exit


def _limits_of(command: str) -> list[Limit]:
    return [limit for limit in LIMITS if limit is not UPLOAD or command == "serve"]


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:
        restart_if_ascii()
    let_anything_print()
    gc.set_threshold(20_000)  # At the default, collecting takes a tenth of a short command's time.
    with warnings.catch_warnings(), reading():
        warnings.simplefilter("default", SoritesWarning)
        warnings.showwarning = _show_warning
        try:
            _app(sys.argv[1:] if arguments is None else arguments)(arguments, prog_name="sorites")
        except (SoritesError, OSError, MemoryError, UnicodeEncodeError) as error:
            print(f"error: {with_flags(_cause(error))}", file=sys.stderr)
            raise SystemExit(2) from None


def _cause(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return f"{error.strerror}. Make room, and run the same command again: it keeps what was finished"
    if isinstance(error, UnicodeEncodeError):
        advice = "" if error.encoding == "utf-8" else ". Set PYTHONUTF8=1, or use a UTF-8 locale"
        text = error.object[max(0, error.start - 80) : error.end + 80]
        return f"{text!r} cannot be written in {error.encoding}{advice}"
    return str(error)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    print(f"warning: {with_flags(str(message))}", file=sys.stderr)
