import os
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from sorites.cli.encodings import print_data, read_data
from sorites.cli.options import AsJson, Kb, print_json, typed_text


class Format(StrEnum):
    table = "table"
    json = "json"
    csv = "csv"
    tsv = "tsv"


@dataclass(frozen=True)
class _SparqlKb(Kb):
    allow_network: Annotated[
        bool, typer.Option("--allow-network", help="Allow SERVICE, and fetch imports.")
    ] = False


def sparql(
    query: Annotated[
        str, typer.Argument(metavar="QUERY_OR_FILE", help="A SPARQL 1.1 query, its file, or - to read it.")
    ],
    source: _SparqlKb,
    format: Annotated[Format, typer.Option(help="How to print the results.")] = Format.table,
    time_limit: Annotated[
        float, typer.Option(metavar="SECONDS", help="Stop the query after this long.")
    ] = 120,
    as_json: AsJson = False,
) -> None:
    """Run SPARQL over asserted and inferred facts.

    Example: sorites sparql "SELECT ?x WHERE { ?x kitchen:canReplace kitchen:milk }"
    """
    from sorites.runtime.files import read_text

    if query == "-":
        query = read_data()
    elif os.path.isfile(query) or not any(mark in query for mark in "{<?"):  # noqa: PTH113 (a long query is no error here)
        query = read_text(Path(query))
    results = source.load().sparql(
        typed_text(query) or "", allow_network=source.allow_network, time_limit=time_limit
    )
    match Format.json if as_json else format:
        case Format.json:
            print_json(results.to_json())
        case Format.table:
            print(results.to_table())
        case Format.csv:
            print_data(results.to_csv())
        case Format.tsv:
            print_data(results.to_tsv())
