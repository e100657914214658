"""The `sorites` command. Command modules import their work inside the function, to start quickly."""

import gc
import sys
import warnings
from importlib import import_module
from io import TextIOWrapper
from typing import Any

import typer

from sorites.errors import SoritesError, SoritesWarning

_COMMANDS = (
    "demo", "query", "sparql", "reason", "check", "entails",
    "generate", "verify", "stats", "render",
    "evaluate", "score", "report", "export",
    "perceive", "ask", "train", "ablate",
)  # fmt: skip


def _app(arguments: list[str]) -> typer.Typer:
    """With only the command that is being run, if the arguments name one."""
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)

    @app.callback()
    def sorites() -> None:
        """Query an OWL ontology with proofs, generate graded logic questions from it, and evaluate models."""

    for name in [name for name in _COMMANDS if [name] == arguments[:1]] or _COMMANDS:
        command = getattr(import_module(f"sorites.cli.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def main(arguments: list[str] | None = None) -> None:
    gc.set_threshold(20_000)  # At the default, collecting takes a tenth of a short command's time.
    if isinstance(sys.stdout, TextIOWrapper):  # Labels and proofs must print in any locale.
        sys.stdout.reconfigure(errors="backslashreplace")
    with warnings.catch_warnings():
        warnings.simplefilter("default", SoritesWarning)
        warnings.showwarning = _show_warning
        try:
            _app(sys.argv[1:] if arguments is None else arguments)(arguments, prog_name="sorites")
        except (SoritesError, OSError) as error:
            print(f"error: {error}", file=sys.stderr)
            raise SystemExit(2) from None


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    print(f"warning: {message}", file=sys.stderr)
