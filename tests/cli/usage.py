"""Checking a command line without running it."""

import typer

from sorites.cli import _app


def check_usage(arguments):
    """Raises at an unknown flag, a missing argument or a value of the wrong type."""
    command = typer.main.get_command(_app(arguments))
    while hasattr(command, "commands"):
        command, arguments = command.commands[arguments[0]], arguments[1:]
    command.make_context("sorites", list(arguments))
