"""Options of the commands that link what they see to an ontology, or answer from it."""

from typing import Annotated

import typer

Embedder = Annotated[
    str | None,
    typer.Option(
        metavar="NAME|PATH|none",
        help="Links labels that the ontology lacks to those that mean the same. Default: all-MiniLM-L6-v2.",
    ),
]
Llm = Annotated[
    str | None,
    typer.Option(
        metavar="SPEC",
        help="openai:NAME or hf:ID. It writes MM-Reasoner's rationales, "
        "or translates what the symbolic answerer's grammar cannot read.",
    ),
]
