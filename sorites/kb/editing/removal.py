"""Which of an ontology's triples are kept, without some statements or without an entity."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any

import numpy as np

from sorites.errors import SoritesError
from sorites.kb.editing.statements import Statements, rows_of, rules_of
from sorites.kb.io.mapping.rdf_graph import FIRST, REIFYING
from sorites.kb.io.mapping.triple_index import NAMED_INDIVIDUAL
from sorites.kb.names import Names
from sorites.kb.ontology import Ontology
from sorites.kb.terms import Ids, Mask
from sorites.logic import axioms as ax
from sorites.logic.datatypes.values import canonical
from sorites.logic.expressions import NOTHING, THING
from sorites.logic.namespaces import DIFFERENT_FROM, OWL, SAME_AS, TYPE
from sorites.logic.signature import signature
from sorites.logic.syntax.printing import show
from sorites.logic.terms import Literal, Term, Triple, is_blank
from sorites.logic.vocabulary import Kind


def without_statements(ontology: Ontology, names: Names, statements: Statements, rules: str) -> Mask:
    """Everything named must be asserted. Axioms are matched by structure, and literals by value."""
    given = Ontology(ontology.terms, *rows_of(statements, ontology, names, ontology.terms))
    meant = given.in_context(ontology)
    unwanted = {*meant.survey.statements.values(), *(rules_of(rules, names) if rules else ())}
    stated = ontology.survey.statements if unwanted else {}
    for axiom in unwanted - {*stated.values()}:
        raise SoritesError(f"{show(axiom, names.short)} is not asserted, so it cannot be removed")
    roots = {triple for triple, axiom in stated.items() if axiom in unwanted}
    wanted = {
        by_value(t): t
        for t in given.triples()
        if t not in meant.survey.statements and _stands_alone(t, meant)
    }
    plain = _found(ontology, wanted.values())
    for missing in wanted.keys() - set(map(by_value, plain)):
        subject, predicate, value = wanted[missing]
        if value != NAMED_INDIVIDUAL:  # A declaration only says how to read the rest.
            text = show(ax.PropertyAssertion(subject, predicate, value), names.short)
            raise SoritesError(f"{text} is not asserted, so it cannot be removed")
    return _without(ontology, _with_structure(roots, ontology) | plain)


def without_entity(ontology: Ontology, iri: str) -> tuple[Mask, list[ax.Axiom]]:
    """Without all that mentions it, and with the rest of each list of disjoint or different things."""
    terms, rows, statements = ontology.terms, ontology.rows, ontology.survey.statements
    roots = {t: axiom for t, axiom in statements.items() if any(it == iri for _, it in signature(axiom))}
    mentions = terms.triples(rows[(rows == terms.find(iri)).any(axis=1)])
    gone = _with_structure(set(roots), ontology) | {triple for triple in mentions if triple[1] != FIRST}
    rest = (_without_member(axiom, iri) for axiom in dict.fromkeys(roots.values()))
    return _without(ontology, gone), list(filter(None, rest))


def _without_member(axiom: ax.Axiom, iri: str) -> ax.Axiom | None:
    match axiom:
        case ax.DisjointClasses(members) | ax.DisjointProperties(members) | ax.DifferentIndividuals(members):
            kept: Any = tuple(each for each in members if all(it != iri for _, it in signature(each)))
            return type(axiom)(kept) if kept[1:] else None
    return None


def without_triples(ontology: Ontology, unwanted: Iterable[Triple]) -> Mask:
    return _without(ontology, _found(ontology, unwanted))


def _found(ontology: Ontology, sought: Iterable[Triple]) -> set[Triple]:
    """Literals are matched by value."""
    keys = set(map(by_value, triples := list(sought)))
    return {triple for triple in _alike(ontology, triples)[1] if by_value(triple) in keys}


def _alike(ontology: Ontology, triples: Collection[Triple]) -> tuple[Ids, Iterator[Triple]]:
    """The places of the triples that share a subject and a predicate with these, and those triples."""
    terms, rows = ontology.terms, ontology.rows
    subjects, predicates = ([terms.find(triple[part]) for triple in triples] for part in (0, 1))
    places = np.flatnonzero(np.isin(rows[:, 0], subjects))
    places = places[np.isin(rows[places, 1], predicates)]
    return places, terms.triples(rows[places])


def _without(ontology: Ontology, gone: set[Triple]) -> Mask:
    gone |= _with_structure(_annotations_of(gone, ontology), ontology)
    is_kept, (places, triples) = np.ones(len(ontology.rows), bool), _alike(ontology, gone)
    is_kept[places] = [triple not in gone for triple in triples]
    return is_kept


def by_value(triple: tuple[str, str, Term]) -> tuple[object, ...]:
    return *triple[:2], canonical(triple[2])


def _stands_alone(triple: Triple, meant: Ontology) -> bool:
    """Whether it is a fact or an annotation, rather than part of an axiom."""
    subject, predicate, value = triple
    if predicate == TYPE:
        return value in (*meant.entities(Kind.CLASS), THING.iri, NOTHING.iri) or (
            value == NAMED_INDIVIDUAL and not meant.survey.statements
        )
    if predicate in meant.entities(Kind.ANNOTATION_PROPERTY):
        return not is_blank(subject)
    kind = Kind.DATA_PROPERTY if isinstance(value, Literal) else Kind.OBJECT_PROPERTY
    return predicate in meant.entities(kind) or predicate in (SAME_AS, DIFFERENT_FROM)


def _annotations_of(gone: set[Triple], ontology: Ontology) -> set[Triple]:
    terms, rows = ontology.terms, ontology.rows
    if (source := terms.find(REIFYING[0])) < 0:
        return set()
    notes = rows[(rows[:, 1] == source) & np.isin(rows[:, 2], [terms.find(it[0]) for it in gone]), 0]
    parts: dict[str, dict[str, object]] = defaultdict(dict)
    for subject, predicate, value in terms.triples(rows[np.isin(rows[:, 0], notes)]):
        parts[subject][predicate] = value
    return {
        (node, TYPE, OWL + "Axiom") for node, said in parts.items() if tuple(map(said.get, REIFYING)) in gone
    }


def _with_structure(roots: set[Triple], ontology: Ontology) -> set[Triple]:
    """The triples that state some axioms, and the blank nodes that nothing else uses."""
    if not roots:
        return set()
    triples, about = list(ontology.triples()), defaultdict[object, list[Triple]](list)
    for triple in triples:
        about[triple[0]].append(triple)
    statements, individuals = ontology.survey.statements, ontology.entities(Kind.INDIVIDUAL)
    uses = Counter(value for _, _, value in triples)
    # A rule, or an n-ary axiom, is a node of its own.
    waiting = [
        t
        for root in roots
        for t in (
            about[root[0]]
            if root[1] == TYPE
            and root[0] not in individuals
            and not isinstance(statements.get(root), ax.Characteristic)
            else [root]
        )
    ]
    gone: set[Triple] = set()
    while waiting:
        if (triple := waiting.pop()) in gone:
            continue
        gone.add(triple)
        uses[triple[2]] -= 1
        for node in (triple[0], triple[2]):
            is_structure = isinstance(node, str) and is_blank(node) and node not in individuals
            if is_structure and not uses[node] and all(t in gone or t not in statements for t in about[node]):
                waiting += about[node]
    return gone
