"""Axioms as the nested forms that functional syntax and OWL/XML both spell."""

from collections.abc import Iterable, Iterator
from typing import Any

from sorites.errors import SoritesError
from sorites.kb.io.mapping.rdf_writer import variable_iri
from sorites.kb.io.syntaxes.structure import ENTITIES
from sorites.kb.io.writers.contents import Contents, Notes, Remark
from sorites.logic import axioms as ax
from sorites.logic import expressions as ex
from sorites.logic import rules as sw
from sorites.logic.namespaces import RDFS
from sorites.logic.terms import ListTerm, Literal, is_blank

Form = tuple[Any, ...]
"""A tag and its items: forms, IRIs, literals and counts."""

TAGS = {kind: tag for tag, kind in ENTITIES.items()}
_WORDS: dict[type, str] = {
    ex.And: "ObjectIntersectionOf", ex.Or: "ObjectUnionOf", ex.Not: "ObjectComplementOf",
    ex.DataAnd: "DataIntersectionOf", ex.DataOr: "DataUnionOf", ex.DataNot: "DataComplementOf",
    ex.Some: "SomeValuesFrom", ex.Only: "AllValuesFrom",
    ex.Min: "MinCardinality", ex.Max: "MaxCardinality", ex.Exactly: "ExactCardinality",
}  # fmt: skip
_REMARKS = {
    RDFS + "subPropertyOf": "SubAnnotationPropertyOf",
    RDFS + "domain": "AnnotationPropertyDomain",
    RDFS + "range": "AnnotationPropertyRange",
}


def forms_of(contents: Contents) -> Iterator[Form]:
    yield from (("Import", iri) for iri in contents.imports)
    yield from _notes(contents.annotations)
    for (kind, iri), notes in contents.declarations.items():
        yield "Declaration", *_notes(notes), (TAGS[kind], iri)
    writer = _Forms(contents)
    for axiom, notes in contents.axioms:
        tag, *items = _remark(axiom) if isinstance(axiom, Remark) else writer.axiom(axiom)
        yield tag, *_notes(notes), *items


def _notes(notes: Notes) -> Iterator[Form]:
    for property, value, inner in notes:
        yield "Annotation", *_notes(inner), ("AnnotationProperty", property), _value(value)


def _remark(remark: Remark) -> Form:
    subject, property, value = remark
    if not remark.is_axiom():
        return "AnnotationAssertion", ("AnnotationProperty", property), _value(subject), _value(value)
    other = ("AnnotationProperty", value) if property == RDFS + "subPropertyOf" else _value(value)
    return _REMARKS[property], ("AnnotationProperty", subject), other


def _value(value: str | Literal) -> Form | Literal:
    return ("IRI", value) if isinstance(value, str) and not is_blank(value) else _term(value)


def _term(term: sw.Argument) -> Form | Literal:
    match term:
        case sw.Variable():
            return "Variable", variable_iri(term)
        case str():
            return "AnonymousIndividual" if is_blank(term) else "NamedIndividual", term
        case ListTerm():
            raise SoritesError("OWL's own syntaxes have no place for a list in a rule: save as .ttl")
    return term


def _side(is_data: bool) -> str:
    return "Data" if is_data else "Object"


class _Forms:
    def __init__(self, contents: Contents) -> None:
        self._is_data = contents.is_data

    def axiom(self, axiom: ax.Axiom) -> Form:
        tag, filler = type(axiom).__name__, self._filler
        match axiom:
            case ax.SubClassOf(sub, sup):
                return tag, filler(sub), filler(sup)
            case ax.EquivalentClasses(classes) | ax.DisjointClasses(classes):
                return tag, *map(filler, classes)
            case ax.DisjointUnion(whole, classes):
                return tag, filler(whole), *map(filler, classes)
            case ax.SubPropertyOf(chain, sup):
                side, (last, *links) = self._roles((sup, *chain))
                return (
                    f"Sub{side}PropertyOf",
                    ("ObjectPropertyChain", *links) if links[1:] else links[0],
                    last,
                )
            case ax.EquivalentProperties(roles) | ax.DisjointProperties(roles):
                side, forms = self._roles(roles)
                return tag.replace("Properties", f"{side}Properties"), *forms
            case ax.InverseProperties(first, second):
                return "InverseObjectProperties", _role(first, False), _role(second, False)
            case ax.Domain(role, expression) | ax.Range(role, expression):
                is_data = isinstance(expression, ex.DataRange) if tag == "Range" else self._is_data(role.iri)
                return f"{_side(is_data)}Property{tag}", _role(role, is_data), filler(expression)
            case ax.Characteristic(role, trait):
                side, forms = self._roles([role])
                if side == "Data" and trait is not ax.Trait.FUNCTIONAL:
                    raise SoritesError(
                        f"in OWL the data property <{role.iri}> cannot be {trait}: save as .ttl"
                    )
                return f"{trait}{side}Property", *forms
            case ax.HasKey(owner, roles):
                keys = (
                    [_role(it, data) for it in roles if self._is_data(it.iri) is data]
                    for data in (False, True)
                )
                return tag, filler(owner), *(("", *each) for each in keys)
            case ax.DatatypeDefinition(iri, defined):
                return tag, ("Datatype", iri), filler(defined)
            case ax.ClassAssertion(individual, expression):
                return tag, filler(expression), _term(individual)
            case ax.PropertyAssertion(subject, iri, value) | ax.NegativePropertyAssertion(
                subject, iri, value
            ):
                is_data = not isinstance(value, str)
                tag = tag.replace("Property", f"{_side(is_data)}Property")
                return tag, _role(ex.Role(iri), is_data), _term(subject), _term(value)
            case ax.SameIndividual(individuals) | ax.DifferentIndividuals(individuals):
                return tag, *map(_term, individuals)
            case sw.Rule(body, head):
                return "DLSafeRule", ("Body", *map(self._atom, body)), ("Head", *map(self._atom, head))

    def _roles(self, roles: Iterable[ex.Role]) -> tuple[str, list[Form]]:
        is_data = any(self._is_data(role.iri) for role in roles)
        return _side(is_data), [_role(role, is_data) for role in roles]

    def _filler(self, filler: ex.Filler) -> Form:
        word = _WORDS.get(type(filler), "")
        match filler:
            case ex.Class(iri) | ex.Datatype(iri):
                return type(filler).__name__, iri
            case ex.And(parts) | ex.Or(parts) | ex.DataAnd(parts) | ex.DataOr(parts):
                return word, *map(self._filler, parts)
            case ex.Not(operand) | ex.DataNot(operand):
                return word, self._filler(operand)
            case ex.OneOf(members) | ex.DataOneOf(members):
                return f"{_side(isinstance(filler, ex.DataOneOf))}OneOf", *map(_term, members)
            case ex.Faceted(datatype, facets):
                return (
                    "DatatypeRestriction",
                    ("Datatype", datatype),
                    *(("FacetRestriction", *it) for it in facets),
                )
            case ex.HasSelf(role):
                return "ObjectHasSelf", _role(role, False)
            case ex.HasValue(role, value):
                is_data = not isinstance(value, str)
                return f"{_side(is_data)}HasValue", _role(role, is_data), _term(value)
        is_data = isinstance(filler.filler, ex.DataRange)
        count = [filler.count] if isinstance(filler, ex.Cardinality) else []
        return _side(is_data) + word, *count, _role(filler.role, is_data), self._filler(filler.filler)

    def _atom(self, atom: sw.Atom) -> Form:
        arguments = map(_term, sw.written_arguments(atom))
        match atom:
            case sw.ClassAtom(filler) | sw.DataRangeAtom(filler):
                return type(atom).__name__, self._filler(filler), *arguments
            case sw.PropertyAtom(iri, _, value):
                is_data = isinstance(value, Literal) or self._is_data(iri)
                return f"{_side(is_data)}PropertyAtom", _role(ex.Role(iri), is_data), *arguments
            case sw.BuiltinAtom(iri):
                return "BuiltInAtom", iri, *arguments
            case sw.SameAtom():
                return "SameIndividualAtom", *arguments
        return "DifferentIndividualsAtom", *arguments


def _role(role: ex.Role, is_data: bool) -> Form:
    named = f"{_side(is_data)}Property", role.iri
    return ("ObjectInverseOf", named) if role.inverse else named
