"""A command's options, with its groups of options spelt out and --device and the --max-… flags added."""

import os
from collections.abc import Callable, Sequence
from dataclasses import is_dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Annotated, Any

import typer

from sorites.runtime.limits import Limit, limited

_WHERE = typer.Option(metavar="NAME", help="Where local models run: cpu, cuda:1, mps. Default: a GPU if any.")
_DEVICE = Parameter("device", Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[str | None, _WHERE])


def with_options(
    command: Callable[..., None], limits: Sequence[Limit], runs_models: bool
) -> Callable[..., None]:
    """A parameter whose type is a dataclass stands for one option for each of its fields."""
    own = signature(command).parameters.values()
    groups = {it.name: signature(it.annotation).parameters for it in own if is_dataclass(it.annotation)}  # type: ignore[arg-type]

    @wraps(command)
    def run(**arguments: Any) -> None:
        given = {limit: arguments.pop(f"max_{limit.name}") for limit in limits}
        if device := arguments.pop("device", None):
            os.environ["SORITES_DEVICE"] = device  # Worker processes inherit it.
        for group in (each for each in own if each.name in groups):
            fields = {name: arguments.pop(name) for name in groups[group.name]}
            arguments[group.name] = group.annotation(**fields)
        with limited({limit: value for limit, value in given.items() if value is not None}):
            command(**arguments)

    flat = [each for it in own for each in groups.get(it.name, {it.name: it}).values()]
    flat += [_DEVICE] if runs_models else []
    parameters = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in (*flat, *map(_parameter, limits))]
    run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _parameter(limit: Limit) -> Parameter:
    text = f"{limit.meaning} Default: {limit.default:,}."
    option = typer.Option(limit.flag, metavar="N", help=text, rich_help_panel="Limits")
    annotation = Annotated[int | None, option]
    return Parameter(f"max_{limit.name}", Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
