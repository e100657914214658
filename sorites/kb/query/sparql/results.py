"""The rows of a SPARQL query, as Python values, a data frame, the W3C's formats or a table."""

import csv
import io
import json
from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING, Any

import pyoxigraph as ox

from sorites.kb.io.oxigraph import from_oxigraph, without_aliases
from sorites.kb.state import State
from sorites.logic.datatypes.python_values import to_python
from sorites.logic.syntax.lexical import printable
from sorites.logic.terms import STRING, Literal, is_blank
from sorites.runtime.spreadsheets import as_text_cell

if TYPE_CHECKING:
    import pandas

ROWS, GRAPH = "application/sparql-results+json", "application/n-triples"
_MOST_SHOWN = 50


class Results:
    """Iterating gives a dictionary a row: an IRI is a string, a literal its Python value, and no value None.

    ASK gives `boolean` and no rows. CONSTRUCT and DESCRIBE give the columns subject, predicate and object.
    """

    def __init__(self, media_type: str, content: bytes, state: State) -> None:
        self._state, self.is_graph = state, media_type == GRAPH
        self.boolean: bool | None = None
        self.variables = ["subject", "predicate", "object"] if self.is_graph else []
        self._rows: list[tuple[Any, ...]] = []
        if self.is_graph:
            self._rows = [tuple(quad.triple) for quad in ox.parse(content, ox.RdfFormat.N_TRIPLES)]
        elif isinstance(
            found := ox.parse_query_results(content, ox.QueryResultsFormat.JSON), ox.QueryBoolean
        ):
            self.boolean = bool(found)
        else:
            self.variables, self._rows = (
                [variable.value for variable in found.variables],
                list(map(tuple, found)),
            )

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for row in self.terms():
            yield {name: to_python(it) if isinstance(it, Literal) else it for name, it in row.items()}

    def terms(self) -> Iterator[dict[str, str | Literal | None]]:
        """The rows with each literal as a `Literal`, which keeps its datatype and tells text from an IRI."""
        for row in self._rows:
            yield {
                v: None if t is None else from_oxigraph(t) for v, t in zip(self.variables, row, strict=True)
            }

    def __len__(self) -> int:
        return len(self._rows)

    def __bool__(self) -> bool:
        return bool(self.boolean or self._rows)

    def to_pandas(self) -> "pandas.DataFrame":
        """A column for each variable, with the dtype that its values share."""
        from sorites.kb.query.frames import frame_of

        if self.boolean is not None:
            return frame_of({"boolean": [self.boolean]})
        rows = list(self)
        return frame_of({name: [row[name] for row in rows] for name in self.variables})

    def to_json(self) -> dict[str, Any]:
        """In the W3C's SPARQL 1.1 results format, as are `to_csv` and `to_tsv`."""
        if self.boolean is not None:
            return {"head": {}, "boolean": self.boolean}
        bindings = [
            {v: _binding(term) for v, term in row.items() if term is not None} for row in self.terms()
        ]
        return {"head": {"vars": self.variables}, "results": {"bindings": bindings}}

    def to_csv(self, for_spreadsheets: bool = True) -> str:
        """Text that a spreadsheet would run as a formula gets an apostrophe before it, unless told not to."""
        writer = csv.writer(text := io.StringIO())
        writer.writerow(self.variables if self.boolean is None else [json.dumps(self.boolean)])
        for row in self.terms():
            cells = (term.lexical if isinstance(term, Literal) else term or "" for term in row.values())
            writer.writerow(map(as_text_cell, cells) if for_spreadsheets else cells)
        return text.getvalue()

    def to_tsv(self) -> str:
        header = [f"?{v}" for v in self.variables] if self.boolean is None else [json.dumps(self.boolean)]
        rows = (
            ["" if term is None else str(term).replace("\t", "\\t") for term in row] for row in self._rows
        )
        return without_aliases("".join("\t".join(line) + "\n" for line in (header, *rows)))

    def to_table(self, most: int | None = None) -> str:
        """Aligned text for people, with short names."""
        if self.boolean is not None:
            return json.dumps(self.boolean)
        lines = [self.variables, *self._cells(most)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        table = ["  ".join(map(str.ljust, line, widths)).rstrip() for line in lines]
        return "\n".join([*table, f"({len(self)} row{'s' * (len(self) != 1)})"])

    def _cells(self, most: int | None) -> Iterator[list[str]]:
        for _, row in zip(range(most or len(self)), self.terms(), strict=False):
            yield [self._cell(term) for term in row.values()]

    def _cell(self, term: str | Literal | None) -> str:
        if isinstance(term, Literal):
            return printable(term.lexical)
        return self._state.names.prefixed(term) if term else ""

    def __repr__(self) -> str:
        return self.to_table(_MOST_SHOWN)

    def _repr_html_(self) -> str:
        if self.boolean is not None:
            return self.to_table()
        rows = ("".join(f"<td>{escape(cell)}</td>" for cell in line) for line in self._cells(_MOST_SHOWN))
        header = "".join(f"<th>{escape(variable)}</th>" for variable in self.variables)
        return (
            f"<table><caption>{len(self)} rows</caption><tr>{'</tr><tr>'.join([header, *rows])}</tr></table>"
        )


def _binding(term: str | Literal) -> dict[str, str]:
    if isinstance(term, str):
        return {"type": "bnode", "value": term[2:]} if is_blank(term) else {"type": "uri", "value": term}
    typed = (
        {"xml:lang": term.language}
        if term.language
        else {}
        if term.datatype == STRING
        else {"datatype": term.datatype}
    )
    return {"type": "literal", "value": term.lexical, **typed}
