"""The --max-… flags, which every command takes."""

import inspect
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Annotated, Any

import typer

from sorites.runtime.limits import Limit, limited


def with_limits(command: Callable[..., None], limits: Sequence[Limit]) -> Callable[..., None]:
    @wraps(command)
    def run(**arguments: Any) -> None:
        given = {limit: arguments.pop(f"max_{limit.name}") for limit in limits}
        with limited({limit: value for limit, value in given.items() if value is not None}):
            command(**arguments)

    signature = inspect.signature(command)
    parameters = [*signature.parameters.values(), *map(_parameter, limits)]
    run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _parameter(limit: Limit) -> inspect.Parameter:
    text = f"{limit.meaning} Default: {limit.default:,}."
    option = typer.Option(limit.flag, metavar="N", help=text, rich_help_panel="Limits")
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(
        f"max_{limit.name}", kind, default=None, annotation=Annotated[int | None, option]
    )
