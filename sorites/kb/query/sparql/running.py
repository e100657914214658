"""Running a query: its checks, its rewriting, its errors and its warnings."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from math import inf
from typing import Any

import pyoxigraph as ox

from sorites.errors import SoritesError, warn
from sorites.kb.io.oxigraph import is_valid_iri, without_aliases
from sorites.kb.query.sparql.aliases import with_aliases
from sorites.kb.query.sparql.bindings import with_bindings
from sorites.kb.query.sparql.engine import engine_for
from sorites.kb.query.sparql.expressions import with_exact_numbers
from sorites.kb.query.sparql.results import GRAPH, ROWS, Results
from sorites.kb.query.sparql.text import check_is_query, check_names_no_graph, namespaces_in
from sorites.kb.reasoners.protocol import seconds_of
from sorites.kb.state import State
from sorites.logic.namespaces import DIFFERENT_FROM, OWL, STANDARD_PREFIXES
from sorites.logic.terms import local_name, split_iri
from sorites.logic.vocabulary import Kind

_NOT_WRITTEN_OUT = {
    OWL + "Thing": "The query `Thing` lists every individual",
    DIFFERENT_FROM: "`entails` also reads it backwards, and from AllDifferent",
}
_NAMES = re.compile(
    r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|<([^<>\s]+)>|#.*|(?<![\w?$])([\w-]*):(\w(?:[\w-]|\.(?=\w))*)"""
)


def run_query(
    state: State,
    query: str,
    bindings: Mapping[str, object],
    allow_network: bool,
    time_limit: float | None,
    checks_names: bool = True,
) -> Results:
    query = with_bindings(query, bindings, state.names) if bindings else query
    found = _run(state, query, (ROWS, GRAPH), allow_network, seconds_of(time_limit), checks_names)
    assert found
    return Results(*found, state)


def serialised(
    state: State, query: str, for_rows: str | None, for_graphs: str | None
) -> tuple[str, bytes] | None:
    """In whichever media type suits the query, or None if that one is not given. It has no time limit."""
    found = _run(state, query, (for_rows, for_graphs), False, inf, True)
    return found and (found[0], without_aliases(found[1].decode()).encode())


def _run(
    state: State,
    query: str,
    formats: tuple[str | None, str | None],
    allow_network: bool,
    seconds: float,
    checks_names: bool,
) -> tuple[str, bytes] | None:
    prefixes = {p: ns for p, ns in state.names.prefixes.items() if f"{p}:" in query}
    check_is_query(query)
    check_names_no_graph(query)
    asked = with_aliases(query, prefixes) if state.mirror.has_aliases or "PlainLiteral" in query else query
    valid = {prefix: namespace for prefix, namespace in prefixes.items() if is_valid_iri(namespace)}
    try:
        if not allow_network:
            _refuse_service(asked, valid)
        results: tuple[str, bytes] | None = _evaluate(state, asked, valid, formats, seconds)
    except SyntaxError as error:
        raise SoritesError(_syntax_error(asked, error)) from None
    except RecursionError:
        raise SoritesError("the SPARQL query is nested too deeply") from None
    except (OSError, RuntimeError, ValueError) as error:
        raise SoritesError(f"the SPARQL query failed: {error}") from None
    if checks_names:
        _warn_of_unknown_names(state, query, prefixes)
    return results


def _evaluate(
    state: State, query: str, prefixes: dict[str, str], formats: tuple[str | None, str | None], seconds: float
) -> Any:
    with engine_for(seconds) as engine:
        key = state.mirror.key_in(engine, state.ontology, state.facts)
        try:
            rewritten = with_exact_numbers(query, prefixes, state.mirror.has_long_numbers)
            return engine.call("query", key, rewritten, prefixes, *formats, seconds=seconds)
        except SyntaxError:
            # The error is to point at what the user wrote.
            engine.call("query", key, query, prefixes, None, None, seconds=seconds)
            raise


def _refuse_service(query: str, prefixes: Mapping[str, str]) -> None:
    """The word may be in a name or string, so the real parser judges: only a keyword minds respelling."""
    if "service" not in query.lower():
        return

    def parse(word: str) -> None:
        def respelt(text: str) -> str:
            return re.sub(r"(?i)service(\s+silent)?", word, text)

        ox.Store().query(respelt(query), prefixes={respelt(p): ns for p, ns in prefixes.items()})

    try:
        parse("servize")
    except SyntaxError:
        parse("graph")
        raise SoritesError("SERVICE would use the network; pass `allow_network=True`") from None


def _syntax_error(query: str, error: SyntaxError) -> str:
    found = re.match(r"error at (\d+):(\d+): (.*)", str(error), re.DOTALL)
    if not found:
        return f"invalid SPARQL: {error}"
    line, column = int(found[1]), int(found[2])
    cause = (
        "unknown prefix"
        if "Prefix not found" in found[3]
        else "unexpected text"
        if len(found[3]) > 100
        else found[3]
    )
    shown = [*query.split("\n"), ""][line - 1]
    return f"invalid SPARQL at line {line}, column {column}: {cause}\n  {shown}\n  {' ' * (column - 1)}^"


def _warn_of_unknown_names(state: State, query: str, prefixes: Mapping[str, str]) -> None:
    """SPARQL answers a misspelt name with no rows, and no complaint."""
    spaces, ontology = namespaces_in(query, prefixes), state.ontology
    named = (
        iri or (spaces[p] + local if local and p in spaces else "") for iri, p, local in _NAMES.findall(query)
    )
    for iri in dict.fromkeys(named):
        if iri in _NOT_WRITTEN_OUT:
            warn(f"SPARQL sees owl:{local_name(iri)} only where it is stated. {_NOT_WRITTEN_OUT[iri]}")
        if iri and ontology.terms.find(iri) < 0 and iri not in spaces.values():
            namespace, local = split_iri(iri)
            if namespace in spaces.values() and namespace not in STANDARD_PREFIXES.values():
                known = {local_name(other): other for kind in Kind for other in ontology.entities(kind)}
                hint = "".join(
                    f". Did you mean <{known[near]}>?" for near in get_close_matches(local, known, 1, 0.7)
                )
                warn(f"<{iri}> is not in the knowledge base{hint}")
