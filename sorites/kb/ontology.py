"""What was asserted: the triples as they were read, and the axioms and facts that they spell."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path

import numpy as np

from sorites.kb.io.mapping.axiom_reader import Unusable
from sorites.kb.io.mapping.triple_index import (
    DECLARED_AS,
    Survey,
    by_subject,
    survey,
    with_plain_facts,
    without_plain_facts,
)
from sorites.kb.tbox import TBox
from sorites.kb.terms import Ids, Mask, Rows, Terms, distinct_rows
from sorites.logic.axioms import Axiom, ClassAssertion, PropertyAssertion
from sorites.logic.expressions import Class
from sorites.logic.namespaces import OWL, RDF, RDFS, SKOS, TYPE
from sorites.logic.terms import Literal, Term, Triple
from sorites.logic.vocabulary import Kind

COCO_FILE = Path(__file__).with_name("coco.ttl")


class Ontology:
    """Immutable: extending one gives another, which shares its table of terms."""

    def __init__(
        self, terms: Terms, rows: Rows, prefixes: Mapping[str, str], known: Survey | None = None
    ) -> None:
        self.terms, self.rows, self.prefixes = terms, rows, dict(prefixes)
        self.survey = known or _surveyed(terms, rows)
        self._annotations: dict[str, dict[str, list[str | Literal]]] = {}

    @classmethod
    def from_triples(cls, triples: Iterable[Triple], prefixes: Mapping[str, str] | None = None) -> Ontology:
        terms = Terms()
        return cls(terms, terms.rows(triples), prefixes or {})

    @property
    def axioms(self) -> tuple[Axiom, ...]:
        """Every logical axiom and rule, except the plain facts."""
        return self.survey.axioms

    @cached_property
    def tbox(self) -> TBox:
        return TBox(self, self.axioms)

    @property
    def unread(self) -> tuple[Unusable, ...]:
        return self.survey.unread

    @cached_property
    def missing_imports(self) -> list[str]:
        return sorted({str(iri) for iris in self.annotations(OWL + "imports").values() for iri in iris})

    def facts(self) -> Iterator[ClassAssertion | PropertyAssertion]:
        for subject, predicate, value in dict.fromkeys(self.terms.triples(self.fact_rows())):
            if predicate == TYPE and isinstance(value, str):
                yield ClassAssertion(subject, Class(value))
            else:
                yield PropertyAssertion(subject, predicate, value)

    def fact_rows(self, places: slice | Ids = slice(None)) -> Rows:
        """The facts among the triples at these places. A list as a value is one `ListTerm`."""
        rows = self.rows[places].compress(self.survey.is_fact[places], 0)
        if lists := self.survey.lists:
            replacement = np.arange(len(self.terms), dtype=np.int32)
            replacement[list(lists)] = list(lists.values())
            rows[:, 2] = replacement[rows[:, 2]]
        return rows

    def entities(self, kind: Kind) -> frozenset[str]:
        return self._individuals if kind is Kind.INDIVIDUAL else self.survey.entities[kind]

    @cached_property
    def _individuals(self) -> frozenset[str]:
        return frozenset(self.terms.names(self.survey.individuals))

    def triples(self) -> Iterator[Triple]:
        """Each triple once, in the order of the files."""
        return self.terms.triples(distinct_rows(self.rows))

    def annotations(self, property: str) -> Mapping[str, list[str | Literal]]:
        if property not in self._annotations:
            chosen = self.rows[self.rows[:, 1] == self.terms.find(property)]
            self._annotations[property] = by_subject(self.terms, chosen)
        return self._annotations[property]

    def about(self, subject: str) -> dict[str, list[Term]]:
        """The values that are stated of it, by predicate. A list as a value is one `ListTerm`."""
        order, subjects = self._by_subject
        number, found = self.terms.find(subject), defaultdict[int, dict[Term, None]](dict)
        start, end = np.searchsorted(subjects, np.array([number, number + 1], subjects.dtype))
        for _, predicate, value in self.rows[order[start:end]].tolist():
            found[predicate][self.terms.items[self.survey.lists.get(value, value)]] = None
        return {str(self.terms.items[predicate]): list(values) for predicate, values in found.items()}

    @cached_property
    def _by_subject(self) -> tuple[Ids, Rows]:
        order = np.argsort(self.rows[:, 0], kind="stable")
        return order, self.rows[order, 0]

    def extended(self, triples: Iterable[Triple], prefixes: Mapping[str, str] | None = None) -> Ontology:
        return self.with_rows(self.terms.rows(triples), prefixes)

    def with_rows(self, rows: Rows, prefixes: Mapping[str, str] | None = None) -> Ontology:
        with self.terms.turn:
            known = with_plain_facts(self.survey, self.terms, rows)
            return Ontology(
                self.terms, np.concatenate([self.rows, rows]), {**(prefixes or {}), **self.prefixes}, known
            )

    def keeping(self, is_kept: Mask) -> Ontology:
        with self.terms.turn:
            known = without_plain_facts(self.survey, self.terms, self.rows, is_kept)
            return Ontology(self.terms, self.rows.compress(is_kept, 0), self.prefixes, known)

    def declarations(self) -> list[Triple]:
        """A triple that declares each class, property and datatype, whether or not the files did."""
        return [
            (iri, TYPE, types[0])
            for kind, types in DECLARED_AS.items()
            for iri in sorted(self.entities(kind))
            if not iri.startswith((OWL, RDF, RDFS))
            and (kind is not Kind.ANNOTATION_PROPERTY or self.terms.find(iri) >= 0)
        ]

    def in_context(self, other: Ontology) -> Ontology:
        """With the declarations that `other` has for the names used here."""
        used = set(self.terms.decode(np.flatnonzero(self.terms.mask(self.rows.ravel()))))
        return self.extended(triple for triple in other.declarations() if triple[0] in used)

    def with_axioms(self, axioms: Iterable[Axiom]) -> Ontology:
        return self.extended(self.triples_of(axioms))

    def triples_of(self, axioms: Iterable[Axiom]) -> list[Triple]:
        from sorites.kb.io.mapping.rdf_writer import triples_of

        is_data = self.entities(Kind.DATA_PROPERTY).__contains__
        return [triple for axiom in axioms for triple in triples_of(axiom, self.terms.fresh_blank, is_data)]


def _surveyed(terms: Terms, rows: Rows) -> Survey:
    found = survey(terms, rows)
    names = (iri for kind in (Kind.CLASS, Kind.OBJECT_PROPERTY) for iri in found.entities[kind])
    # One that imports SKOS describes its most general relation.
    if SKOS + "semanticRelation" in found.described or not any(iri.startswith(SKOS) for iri in names):
        return found
    from sorites.kb.io.skos import with_skos

    return with_skos(found)


def kitchen_files() -> tuple[list[Path], list[Path]]:
    """The bundled ontology's own files, and those of its rules."""
    folder = Path(__file__).with_name("kitchen")
    return sorted(folder.glob("*.ttl")), [folder / "rules.swrl"]
