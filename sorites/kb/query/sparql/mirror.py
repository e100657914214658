"""A knowledge base's triples in an Oxigraph store, which follows it from state to state."""

from collections.abc import Iterable
from functools import cache
from itertools import count, islice
from typing import Any, NamedTuple
from weakref import finalize

import numpy as np

from sorites.kb.io.export import all_triples, hierarchies, inferred_rows
from sorites.kb.io.oxigraph import needs_alias, to_oxigraph
from sorites.kb.ontology import Ontology
from sorites.kb.query.sparql.engine import SparqlEngine
from sorites.kb.query.sparql.numbers import is_long
from sorites.kb.reasoners.rl.facts import Facts
from sorites.kb.reasoners.rl.reasoning import stated
from sorites.kb.reasoners.rl.relations import EMPTY, Relation, distinct, pack
from sorites.kb.terms import Rows, Terms
from sorites.logic.terms import ListTerm, Triple

_TRIPLES_A_CALL = 50_000
_keys = count()


class _Contents(NamedTuple):
    ontology: Ontology
    facts: Facts


class Mirror:
    def __init__(self) -> None:
        self.has_aliases = False
        """Whether the store knows some IRI or language tag by an alias."""
        self.has_long_numbers = False
        self._terms_seen, self._key = 0, -1
        self._held: tuple[SparqlEngine, _Contents] | None = None
        self._release: Any = None

    def look_at(self, terms: Terms) -> None:
        new, self._terms_seen = terms.items[self._terms_seen :], len(terms)
        self.has_aliases = self.has_aliases or any(map(needs_alias, new))
        self.has_long_numbers = self.has_long_numbers or any(map(is_long, new))

    def key_in(self, engine: SparqlEngine, ontology: Ontology, facts: Facts) -> int:
        """The key of a store there that holds what is asserted and inferred."""
        now, terms = _Contents(ontology, facts), ontology.terms
        held, self._held = self._held, None  # If this is interrupted, nobody knows what the store holds.
        if held and held[0] is engine and (changes := _changes(held[1], now)):
            if any(map(len, changes)):
                engine.call("change", self._key, *(_lines(terms.triples(rows)) for rows in changes))
        else:
            if self._release:
                self._release()
            self._key, triples = next(_keys), all_triples(ontology, facts)
            self._release = finalize(self, engine.drop, self._key)
            self._release.atexit = False
            while True:
                engine.call("change", self._key, "", lines := _lines(islice(triples, _TRIPLES_A_CALL)))
                if not lines:
                    break
        self._held = engine, now
        return self._key


def _lines(triples: Iterable[Triple]) -> str:
    spelt = cache(lambda term: str(to_oxigraph(term)))
    return "".join(
        [f"{spelt(subject)} {spelt(predicate)} {spelt(value)} .\n" for subject, predicate, value in triples]
    )


def _changes(old: _Contents, new: _Contents) -> tuple[Rows, Rows] | None:
    """What to remove, and then to add. None where the store must be filled afresh."""
    terms = new.ontology.terms
    if old.facts is new.facts and old.ontology is new.ontology:
        return new.ontology.rows[:0], new.ontology.rows[:0]
    if (
        old.facts.program.predicates is not new.facts.program.predicates
        or old.facts.equality is not new.facts.equality
    ):
        return None
    removed, added = ([rows] for rows in _differing(old.ontology.rows, new.ontology.rows))
    for one, other, found in ((old.facts, new.facts, removed), (new.facts, old.facts, added)):
        pairs = ((p, relation, other.relations.get(p, EMPTY)) for p, relation in one.relations.items())
        found += inferred_rows(
            one, {p: mine.unlike(theirs) for p, mine, theirs in pairs if mine is not theirs}
        )
    if old.ontology.survey.statements is not new.ontology.survey.statements:
        before, after = (dict.fromkeys(hierarchies(each.ontology)) for each in (old, new))
        removed.append(terms.rows(it for it in before if it not in after))
        is_cut = len(removed[0]) > 0  # What was asserted may be in the hierarchy still.
        added.append(terms.rows(it for it in after if is_cut or it not in before))
    gone = np.concatenate(removed)
    changes = gone, np.concatenate([*added, *_still_held(gone, new)])
    if any(isinstance(value, ListTerm) for rows in changes for value in terms.decode(rows[:, 2])):
        return None
    gone, come = (rows[terms.is_name[rows[:, 0]]] for rows in changes)
    return gone, come


def _differing(old: Rows, new: Rows) -> tuple[Rows, Rows]:
    """The rows that only the one has, and those that only the other has, and perhaps a few that both have."""
    first = _common_start(old.ravel(), new.ravel()) // 3
    last = _common_start(old[first:].ravel()[::-1], new[first:].ravel()[::-1]) // 3
    old, new = old[first : len(old) - last], new[first : len(new) - last]
    if not (len(old) and len(new)):
        return old, new
    subjects, predicates, values = np.concatenate([old, new]).T
    pairs = distinct(keys := pack(subjects, predicates)).searchsorted(keys)
    mine, theirs = np.split(pack(pairs, values), [len(old)])
    return old[~Relation.of(distinct(theirs)).contains(mine)], new[
        ~Relation.of(distinct(mine)).contains(theirs)
    ]


def _common_start(one: Rows, other: Rows) -> int:
    size = min(len(one), len(other))
    differs = one[:size] != other[:size]
    return int(differs.argmax()) if differs.any() else size


def _still_held(gone: Rows, now: _Contents) -> Iterable[Rows]:
    """A triple may be both asserted and inferred, and Oxigraph keeps one triple for 1 and 01."""
    if not len(gone):
        return
    terms, rows, facts = now.ontology.terms, now.ontology.rows, now.facts
    rows = rows[np.isin(rows[:, 0], gone[:, 0])]
    is_alike = terms.mask(gone[:, 2])[rows[:, 2]] | ~terms.is_name[rows[:, 2]]
    yield rows[is_alike & terms.mask(gone[:, 1])[rows[:, 1]]]
    for meaning, keys in stated(gone, terms):
        if predicate := facts.program.predicates.get(meaning):
            keys = distinct(facts.equality.of_keys(keys, predicate.arity))
            yield from inferred_rows(facts, {predicate: facts.of(meaning).only(keys)})
