"""SPARQL Update, as the CONSTRUCT queries that give what each operation deletes and inserts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sorites.errors import SoritesError, warn
from sorites.kb.editing.removal import without_triples
from sorites.kb.query.sparql.running import run_query
from sorites.kb.query.sparql.text import TOKEN
from sorites.kb.state import State
from sorites.kb.terms import Mask
from sorites.logic.terms import Triple, is_blank

_FORMS = re.compile(r"INSERT DATA \{|DELETE (DATA|WHERE) \{|(DELETE \{ )?(INSERT \{ )?(?<=\{ )WHERE \{")
_TOKEN = re.compile(rf"{TOKEN.pattern} | \S", TOKEN.flags)


class Operation(NamedTuple):
    deleting: str | None
    inserting: str | None


def operations_in(update: str) -> Iterator[Operation]:
    prologue, words, groups, depth, start = "", list[str](), list[str](), 0, 0
    tokens = [token for token in _TOKEN.finditer(update + "\n;") if token[0][0] != "#"]
    for token in tokens:
        word = token[0].upper()
        if word in ("{", "}"):
            depth += 1 if word == "{" else -1
            if (word, depth) == ("{", 1):
                start = token.start()
                words.append(word)
            elif not depth:
                groups.append(update[start : token.end()])
        elif depth:
            continue
        elif word == ";":
            yield from [_operation(prologue, " ".join(words), groups)] if words else ()
            words, groups = [], []
        elif not words and (word in ("PREFIX", "BASE") or not token["keyword"]):
            prologue += f"{token[0]} "
        else:
            words.append(word)
    if depth:
        raise SoritesError("the update's braces do not match")


def _operation(prologue: str, form: str, groups: list[str]) -> Operation:
    if not _FORMS.fullmatch(form):
        raise SoritesError(
            "an update is INSERT DATA, DELETE DATA, DELETE WHERE, or DELETE and INSERT with a WHERE, on the "
            f"default graph. This is {form.replace('{', '{…}')}"
        )
    tokens = [token[0] for token in TOKEN.finditer(groups[0])]
    if "DATA" in form and any(token[0] in "?$" for token in tokens):
        raise SoritesError("INSERT DATA and DELETE DATA take no variables but those with bindings")
    queries = [
        f"{prologue}CONSTRUCT {each} WHERE {'{}' if 'DATA' in form else groups[-1]}" for each in groups
    ]
    deletes = form.startswith("DELETE")
    return Operation(queries[0] if deletes else None, queries[deletes] if "INSERT" in form else None)


def changes(state: State, operation: Operation, time_limit: float | None) -> tuple[Mask, list[Triple]]:
    """Which triples are kept, and what to insert. Patterns match inferred facts too."""
    ontology, deleted = state.ontology, _triples(state, operation.deleting, time_limit)
    if any(is_blank(it) and ontology.terms.find(it) < 0 for t in deleted for it in t if isinstance(it, str)):
        raise SoritesError("a blank node in what is deleted matches nothing: use a variable")
    fresh = ontology.terms.blank_renamer()
    inserted = [
        tuple(
            fresh(it) if isinstance(it, str) and is_blank(it) and ontology.terms.find(it) < 0 else it
            for it in triple
        )
        for triple in _triples(state, operation.inserting, time_limit)
    ]
    is_kept = without_triples(ontology, deleted)
    if deleted and is_kept.all():
        warn("none of what the update deletes is asserted. An inferred fact goes only with its causes")
    return is_kept, inserted  # type: ignore[return-value]


def _triples(state: State, query: str | None, time_limit: float | None) -> list[Triple]:
    rows = run_query(state, query, {}, False, time_limit, checks_names=False).terms() if query else ()
    return [tuple(row.values()) for row in rows]  # type: ignore[misc]
