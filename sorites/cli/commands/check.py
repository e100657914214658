import warnings
from typing import Annotated

import typer

from sorites.cli.options import AsJson, Complete, Kb, TimeLimit, print_json
from sorites.runtime.messages import say


def check(
    source: Kb,
    fail_unsatisfiable: Annotated[
        bool, typer.Option("--fail-unsatisfiable", help="Also exit 1 if some class can have no member.")
    ] = False,
    complete: Complete = False,
    as_json: AsJson = False,
    time_limit: TimeLimit = 120,
) -> None:
    """Check consistency, and list unsatisfiable classes, unusable axioms and likely slips.

    Exits 1 if inconsistent.

    Example: sorites check --kb pizza.owl --fail-unsatisfiable
    """
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=".*`sorites check`")  # It is about to.
        base = source.load()
        checkup = base.check(complete=complete, time_limit=time_limit)
    if as_json:
        print_json(checkup.to_json())
    else:
        say(str(checkup))
        if checkup.consistent is None and not complete:
            typer.echo("\n--complete asks HermiT.", err=True)
    raise typer.Exit(
        1 if checkup.consistent is False or (fail_unsatisfiable and checkup.unsatisfiable) else 0
    )
