"""Sorting triples into facts, annotations and axioms, and finding what each name is.

Facts stay in arrays. Only the triples that spell axioms become Python objects.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from sorites.kb.io.mapping.axiom_reader import SCAFFOLDING, STATED, TRAITS, AxiomReader, Unusable
from sorites.kb.io.mapping.expression_reader import CONSTRUCTORS
from sorites.kb.io.mapping.rdf_graph import REIFYING, Graph, MalformedError, Value
from sorites.kb.terms import Ids, Mask, Rows, Terms
from sorites.logic.axioms import Axiom
from sorites.logic.namespaces import (
    DIFFERENT_FROM,
    LABEL,
    OWL,
    RDF,
    RDFS,
    SAME_AS,
    SKOS,
    SORITES,
    SWRL,
    SWRLA,
    SWRLB,
    TYPE,
    XSD,
)
from sorites.logic.signature import signature
from sorites.logic.terms import Term, Triple, is_blank, local_name
from sorites.logic.vocabulary import Kind

_RESERVED = (OWL, RDF, RDFS, SWRL, SWRLB, SWRLA, XSD)
_RESERVED_FOR_FACTS = {SAME_AS, DIFFERENT_FROM, RDF + "value", RDFS + "member"} | {
    OWL + word
    for word in [
        "Thing",
        "Nothing",
        "topObjectProperty",
        "bottomObjectProperty",
        "topDataProperty",
        "bottomDataProperty",
    ]
}
_ANNOTATIONS = (
    {RDFS + word for word in ["label", "comment", "seeAlso", "isDefinedBy"]}
    | {
        OWL + word
        for word in [
            "versionInfo",
            "deprecated",
            "priorVersion",
            "backwardCompatibleWith",
            "incompatibleWith",
        ]
    }
    | {
        SKOS + word
        for word in ["prefLabel", "altLabel", "hiddenLabel", "definition", "example", "note", "scopeNote"]
    }
)
DECLARED_AS = {
    Kind.CLASS: (OWL + "Class", RDFS + "Class", OWL + "DeprecatedClass"),
    Kind.OBJECT_PROPERTY: (OWL + "ObjectProperty",),
    Kind.DATA_PROPERTY: (OWL + "DatatypeProperty",),
    Kind.ANNOTATION_PROPERTY: (OWL + "AnnotationProperty", OWL + "OntologyProperty"),
    Kind.DATATYPE: (RDFS + "Datatype",),
}
NAMED_INDIVIDUAL = OWL + "NamedIndividual"
_NOTES = (OWL + "Axiom", OWL + "Annotation")


@dataclass(frozen=True)
class Survey:
    is_fact: Mask
    """For each triple: whether it gives an individual a named class or a property's value."""
    axioms: tuple[Axiom, ...]
    statements: Mapping[Triple, Axiom]
    """Each axiom by the triple that states it."""
    unread: tuple[Unusable, ...]
    entities: Mapping[Kind, frozenset[str]]
    """All but the individuals."""
    datatypes_as_classes: frozenset[str]
    """Names such as `xsd:string` that stand where a class must. They are not among the entities."""
    individuals: Ids
    lists: Mapping[int, int]
    """For each RDF list that is a property's value, its head and its `ListTerm`."""
    described: frozenset[str]
    """The names and blank nodes that the triples of axioms are about."""


def survey(terms: Terms, rows: Rows) -> Survey:
    subjects, predicates, values = np.ascontiguousarray(rows.T)
    is_typing = predicates == terms.find(TYPE)
    keys = np.where(is_typing, values, predicates)  # Each triple's class or property.
    used = np.flatnonzero(terms.mask(keys))
    logical = terms.mask(np.array([i for i in used.tolist() if _is_logical(terms.items[i])], int))
    is_declaration = is_typing & (values == terms.find(NAMED_INDIVIDUAL))
    is_schema = logical[keys] & ~is_declaration

    def among(names: Iterable[str]) -> Mask:
        return terms.mask(np.array([i for i in map(terms.find, names) if i >= 0], int))

    # Annotations on axioms are most of a published ontology, and spell nothing, so they stay in the arrays.
    is_note = is_typing & among(_NOTES)[values]
    graph = Graph(terms.triples(rows[is_schema & ~is_note & ~among(REIFYING)[predicates]]))
    entities = _declared(graph, terms.decode(used))
    annotations = entities[Kind.ANNOTATION_PROPERTY]
    is_scaffolding = among(_scaffolding(graph)) | terms.mask(subjects[is_note])
    is_fact = ~(is_schema | is_declaration | among(annotations)[predicates] | is_scaffolding[subjects])
    typed = subjects[is_declaration | (is_typing & is_fact)]
    # An undeclared property of a class or property, such as dc:creator, is an annotation.
    is_remark = (among(_schema_names(graph)) & ~terms.mask(typed))[subjects] & ~is_typing & is_fact
    if is_remark.any():
        declared = {*entities[Kind.OBJECT_PROPERTY], *entities[Kind.DATA_PROPERTY], SAME_AS, DIFFERENT_FROM}
        is_fact &= ~is_remark | among(declared | _reasoned_with(graph))[predicates]

    links, targets = predicates[is_fact & ~is_typing], values[is_fact & ~is_typing]
    lists = _lists(graph, terms, targets)
    is_thing = (terms.is_name & ~terms.mask(np.array([*lists], int)))[targets]
    object_valued, literal_valued = (
        set(terms.names(np.flatnonzero(terms.mask(links[chosen])))) - {SAME_AS, DIFFERENT_FROM}
        for chosen in (is_thing, ~is_thing)
    )
    is_individual = terms.mask(typed, subjects[is_fact], targets[is_thing])

    reader = AxiomReader(
        graph,
        is_individual=lambda name: terms.find(name) >= 0 and bool(is_individual[terms.find(name)]),
        literal_valued=literal_valued - object_valued,
        object_valued=object_valued,
        annotation_properties=annotations,
    )
    statements, unread = reader.read(_labels_of(graph.typed(SWRL + "Imp"), terms, rows))
    entities[Kind.CLASS].update(terms.names(np.flatnonzero(terms.mask(values[is_typing & is_fact]))))
    entities[Kind.OBJECT_PROPERTY] |= object_valued | (
        {*graph.typed(RDF + "Property")} - {*reader.data_properties}
    )
    entities[Kind.DATA_PROPERTY] |= literal_valued | {*reader.data_properties}
    axioms = list(dict.fromkeys(statements.values()))
    if faults := _note_mentions(axioms, entities):
        unread += [
            Unusable(axiom, found[-1])
            for axiom in axioms
            if (found := [faults[mention] for mention in signature(axiom) if mention in faults])
        ]
        axioms = [axiom for axiom in axioms if faults.keys().isdisjoint(signature(axiom))]
    mentioned = terms.intern_all(sorted(entities.pop(Kind.INDIVIDUAL)))
    misplaced = frozenset(name for name in entities[Kind.CLASS] if name.startswith(XSD))
    for kind in entities.keys() - {Kind.ANNOTATION_PROPERTY}:
        entities[kind] = {name for name in entities[kind] if not _is_built_in(name)}
    for kind in (Kind.OBJECT_PROPERTY, Kind.DATA_PROPERTY):
        entities[kind] -= annotations
    classes = [i for i in used.tolist() if is_blank(str(terms.items[i]))]
    is_assertion = is_typing & terms.mask(np.array(classes, int))[values]
    return Survey(
        is_fact=is_fact,
        axioms=tuple(axioms),
        statements=statements,
        unread=tuple(unread),
        datatypes_as_classes=misplaced,
        entities={kind: frozenset(names) for kind, names in entities.items()},
        individuals=np.flatnonzero(terms.mask(np.flatnonzero(is_individual), mentioned)),
        lists=lists,
        described=frozenset(terms.names(np.flatnonzero(terms.mask(subjects[is_schema & ~is_assertion])))),
    )


def _declared(graph: Graph, used: Iterable[Term]) -> dict[Kind, set[str]]:
    entities = {
        kind: {n for n in graph.typed(*DECLARED_AS.get(kind, ())) if not is_blank(n)} for kind in Kind
    }
    ours = {name for name in used if isinstance(name, str) and name.startswith(SORITES)}
    entities[Kind.ANNOTATION_PROPERTY] |= _ANNOTATIONS | ours
    entities[Kind.ANNOTATION_PROPERTY] -= entities[Kind.OBJECT_PROPERTY] | entities[Kind.DATA_PROPERTY]
    return entities


def _scaffolding(graph: Graph) -> set[str]:
    """Nodes that are parts of axioms, or the ontology's header, and so never individuals."""
    return {*graph.typed(*SCAFFOLDING), *filter(is_blank, graph.subjects(*CONSTRUCTORS))}


def _schema_names(graph: Graph) -> set[str]:
    kinds = (RDF + "Property", *TRAITS, *(kind for kinds in DECLARED_AS.values() for kind in kinds))
    return {*graph.typed(*kinds), *graph.subjects(*STATED, *CONSTRUCTORS)}


def _reasoned_with(graph: Graph) -> set[str]:
    """Properties in places where no annotation property may stand."""
    naming = graph.with_predicate(OWL + "inverseOf", OWL + "onProperty", SWRL + "propertyPredicate")
    defined = graph.subjects(OWL + "inverseOf", OWL + "propertyChainAxiom")
    return {*graph.typed(*TRAITS), *defined, *(str(value) for _, _, value in naming)}


def _note_mentions(axioms: list[Axiom], entities: dict[Kind, set[str]]) -> dict[tuple[Kind, str], str]:
    """Add what the axioms mention to the entities. Return the properties that no axiom may use, and why."""
    faults: dict[tuple[Kind, str], str] = {}
    for kind, name in set(signature(tuple(axioms))):
        if kind is not Kind.OBJECT_PROPERTY:
            entities[kind].add(name)
        elif name in entities[Kind.ANNOTATION_PROPERTY]:
            faults[kind, name] = f"{local_name(name)} is an annotation property, which has no facts"
        elif _is_logical(name):
            cause = "is part of the language, and cannot be used as an ordinary property"
            faults[kind, name] = f"{local_name(name)} {cause}"
        elif name not in entities[Kind.DATA_PROPERTY]:
            entities[kind].add(name)
    return faults


def with_plain_facts(known: Survey, terms: Terms, rows: Rows) -> Survey | None:
    """The survey after more triples, if they only use classes and properties that it knows."""
    predicates = set(terms.names(np.unique(rows[:, 1])))
    if predicates and all(each.startswith(SORITES) for each in predicates):
        return _with_our_annotations(known, predicates, len(rows))
    if len(rows) > 1000:
        return None
    entities, is_fact, individuals = known.entities, [], []
    for subject, predicate, value in terms.triples(rows):
        is_thing = isinstance(value, str)
        if (
            subject in known.described
            or (value in known.described and predicate != TYPE)
            or value == RDF + "nil"
        ):
            return None
        if predicate in entities[Kind.ANNOTATION_PROPERTY]:
            is_fact.append(False)
            continue
        if predicate == TYPE and (value in entities[Kind.CLASS] or value == NAMED_INDIVIDUAL):
            individuals.append(subject)
        elif predicate in entities[Kind.OBJECT_PROPERTY if is_thing else Kind.DATA_PROPERTY]:
            individuals += [subject, value] if isinstance(value, str) else [subject]
        else:
            return None
        is_fact.append(value != NAMED_INDIVIDUAL)
    return replace(
        known,
        is_fact=np.concatenate([known.is_fact, np.array(is_fact, bool)]),
        individuals=np.flatnonzero(terms.mask(known.individuals, terms.intern_all(individuals))),
    )


def without_plain_facts(known: Survey, terms: Terms, rows: Rows, is_kept: Mask) -> Survey | None:
    """The survey of the triples that are kept, if the rest only say of individuals what others say too."""
    if known.lists or len(places := np.flatnonzero(~is_kept)) > 1000:
        return None
    is_fact, (subjects, predicates, values) = known.is_fact & is_kept, rows.T
    typing, declared, names = terms.find(TYPE), terms.find(NAMED_INDIVIDUAL), set[int]()
    uses = set[tuple[int, int | bool]]()
    for (subject, predicate, value), was_fact in zip(
        rows[places].tolist(), known.is_fact[places], strict=True
    ):
        if terms.items[predicate] in _ANNOTATIONS & known.entities[Kind.ANNOTATION_PROPERTY]:
            if terms.items[subject] in known.described:
                return None  # It may be the name of a rule.
            continue
        if not (was_fact or (predicate, value) == (typing, declared)):
            return None
        is_thing = predicate != typing and bool(terms.is_name[value])
        names |= {subject, value} if is_thing else {subject}
        uses |= {(predicate, value if predicate == typing else is_thing)} if was_fact else set()
    for predicate, kind in uses:
        alike = values[(predicates == predicate) & is_fact]
        if kind not in (alike if predicate == typing else terms.is_name[alike]):
            return None
    if not known.described.isdisjoint(terms.decode(ids := np.array([*names], np.int64))):
        return None
    is_named = terms.mask(ids)
    about = np.flatnonzero((is_named[subjects] | is_named[values]) & is_kept)
    is_typing = predicates[about] == typing
    is_declaration = is_typing & (values[about] == declared)
    is_individual = terms.mask(
        subjects[about[is_fact[about] | is_declaration]], values[about[is_fact[about] & ~is_typing]]
    )
    if terms.mask(subjects[about], values[about])[lost := ids[~is_individual[ids]]].any():
        return None  # An axiom may mention it.
    individuals = np.delete(known.individuals, known.individuals.searchsorted(lost))
    return replace(known, is_fact=np.delete(known.is_fact, places), individuals=individuals)


def _with_our_annotations(known: Survey, properties: set[str], count: int) -> Survey | None:
    entities = dict(known.entities)
    if not properties.isdisjoint(entities[Kind.OBJECT_PROPERTY] | entities[Kind.DATA_PROPERTY]):
        return None
    entities[Kind.ANNOTATION_PROPERTY] |= properties
    return replace(known, is_fact=np.concatenate([known.is_fact, np.zeros(count, bool)]), entities=entities)


def _labels_of(names: Iterable[str], terms: Terms, rows: Rows) -> dict[str, list[Value]]:
    chosen = rows[rows[:, 1] == terms.find(LABEL)]
    return by_subject(terms, chosen[np.isin(chosen[:, 0], [*map(terms.find, names)])])


def by_subject(terms: Terms, rows: Rows) -> dict[str, list[Value]]:
    found: dict[str, list[Value]] = {}
    for subject, _, value in dict.fromkeys(terms.triples(rows)):
        found.setdefault(subject, []).append(value)
    return found


def _is_logical(key: object) -> bool:
    """Whether a triple with this class or property is part of an axiom."""
    if not isinstance(key, str):
        return True
    return is_blank(key) or (
        key.startswith(_RESERVED) and key not in _RESERVED_FOR_FACTS and key not in _ANNOTATIONS
    )


def _is_built_in(name: str) -> bool:
    return name.startswith((OWL, XSD)) or name in (RDFS + "Literal", RDF + "PlainLiteral")


def _lists(graph: Graph, terms: Terms, values: Rows) -> dict[int, int]:
    heads = {RDF + "nil", *graph.subjects(RDF + "first")}
    is_value, lists = terms.mask(values), {}
    for head in sorted(head for head in map(terms.find, heads) if head >= 0 and is_value[head]):
        try:
            lists[head] = terms.intern(graph.as_term(str(terms.items[head])))
        except (MalformedError, RecursionError):
            continue  # A broken list stays the blank node that it is.
    return lists
