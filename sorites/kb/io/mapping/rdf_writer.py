"""Axioms and rules as triples: the W3C's mapping of OWL 2 to RDF graphs, and SWRL's RDF syntax."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar
from urllib.parse import quote

from sorites.kb.io.mapping.rdf_graph import FIRST, NIL, REIFYING, REST
from sorites.logic import axioms as ax
from sorites.logic import expressions as ex
from sorites.logic import rules
from sorites.logic.namespaces import DIFFERENT_FROM, LABEL, OWL, RDFS, SAME_AS, SWRL, TYPE, XSD
from sorites.logic.terms import ListTerm, Literal, Term, Triple

VARIABLES = "urn:swrl:var#"
_SUBCLASS_OF, _RESTRICTION = RDFS + "subClassOf", OWL + "Restriction"
_ON_PROPERTY, _SOME = OWL + "onProperty", OWL + "someValuesFrom"

Node = str | Literal
Member = TypeVar("Member")


class Annotation(NamedTuple):
    property: str
    value: Node
    annotations: tuple[Annotation, ...] = ()


def triples_of(axiom: ax.Axiom, fresh: Callable[[], str], is_data: Callable[[str], bool]) -> list[Triple]:
    """`fresh()` gives a new blank node, and `is_data(iri)` tells a data property from an object property."""
    writer = RdfWriter(fresh, is_data)
    writer.axiom(axiom)
    return writer.triples


class RdfWriter:
    """Collects the triples of one axiom after another."""

    def __init__(self, fresh: Callable[[], str], is_data: Callable[[str], bool]) -> None:
        self.triples: list[Triple] = []
        self._fresh, self._is_data = fresh, is_data

    def state(self, triple: Triple, annotations: Sequence[Annotation] = (), kind: str = "Axiom") -> None:
        """Add a triple, reified if it has annotations."""
        self.triples.append(triple)
        if annotations:
            self.annotate(self._node(OWL + kind, *zip(REIFYING, triple, strict=True)), annotations)

    def annotate(self, subject: str, annotations: Iterable[Annotation]) -> None:
        for annotation in annotations:
            self.state((subject, annotation.property, annotation.value), annotation.annotations, "Annotation")

    def axiom(self, axiom: ax.Axiom, annotations: Sequence[Annotation] = ()) -> None:
        if isinstance(axiom, rules.Rule) and axiom.name and all(a.property != LABEL for a in annotations):
            annotations = (*annotations, Annotation(LABEL, Literal(axiom.name)))
        main = self._main(axiom)
        if isinstance(main, str):
            self.annotate(main, annotations)
        else:
            for triple in main:
                self.state(triple, annotations)

    def _main(self, axiom: ax.Axiom) -> list[Triple] | str:
        """The axiom's main triples, or the blank node that stands for it: annotations go on these."""
        filler, role = self._filler, self._role
        match axiom:
            case ax.SubClassOf():
                return [(filler(axiom.sub), _SUBCLASS_OF, filler(axiom.sup))]
            case ax.ClassAssertion(individual, expression):
                return [(individual, TYPE, filler(expression))]
            case ax.PropertyAssertion(subject, property, value):
                return [(subject, property, self._term(value))]
            case ax.EquivalentClasses(classes):
                return self._chain(OWL + "equivalentClass", classes, filler)
            case ax.DisjointClasses((first, second)):
                return [(filler(first), OWL + "disjointWith", filler(second))]
            case ax.DisjointClasses(classes):
                return self._members("AllDisjointClasses", map(filler, classes))
            case ax.DisjointUnion(whole, classes):
                return [(filler(whole), OWL + "disjointUnionOf", self._list(map(filler, classes)))]
            case ax.SubPropertyOf((sub,), sup):
                return [(role(sub), RDFS + "subPropertyOf", role(sup))]
            case ax.SubPropertyOf(chain, sup):
                return [(role(sup), OWL + "propertyChainAxiom", self._list(map(role, chain)))]
            case ax.EquivalentProperties(roles):
                return self._chain(OWL + "equivalentProperty", roles, role)
            case ax.DisjointProperties((one, other)):
                return [(role(one), OWL + "propertyDisjointWith", role(other))]
            case ax.DisjointProperties(roles):
                return self._members("AllDisjointProperties", map(role, roles))
            case ax.InverseProperties(one, other) if one.inverse:
                # A blank node with two owl:inverseOf triples would be ambiguous.
                return [(one.iri, OWL + "inverseOf", role(other.inverted()))]
            case ax.InverseProperties(one, other):
                return [(one.iri, OWL + "inverseOf", role(other))]
            case ax.Domain(property_role, domain):
                return [(role(property_role), RDFS + "domain", filler(domain))]
            case ax.Range(property_role, values):
                return [(role(property_role), RDFS + "range", filler(values))]
            case ax.Characteristic(property_role, trait):
                return [(role(property_role), TYPE, f"{OWL}{trait}Property")]
            case ax.HasKey(owner, roles):
                return [(filler(owner), OWL + "hasKey", self._list(map(role, roles)))]
            case ax.DatatypeDefinition(datatype, definition):
                self.triples.append((datatype, TYPE, RDFS + "Datatype"))
                return [(datatype, OWL + "equivalentClass", filler(definition))]
            case ax.NegativePropertyAssertion(subject, property, value):
                target = "targetIndividual" if isinstance(value, str) else "targetValue"
                return self._node(
                    OWL + "NegativePropertyAssertion",
                    (OWL + "sourceIndividual", subject),
                    (OWL + "assertionProperty", property),
                    (OWL + target, self._term(value)),
                )
            case ax.SameIndividual(individuals):
                return self._chain(SAME_AS, individuals, str)
            case ax.DifferentIndividuals((left, right)):
                return [(left, DIFFERENT_FROM, right)]
            case ax.DifferentIndividuals(individuals):
                return self._members("AllDifferent", individuals)
            case rules.Rule(body, head):
                return self._node(
                    SWRL + "Imp", (SWRL + "body", self._atoms(body)), (SWRL + "head", self._atoms(head))
                )

    def _filler(self, filler: ex.Filler) -> str:
        match filler:
            case ex.Class() | ex.Datatype():
                return filler.iri
            case ex.Some():
                on_property = (_ON_PROPERTY, self._role(filler.role))
                return self._node(_RESTRICTION, on_property, (_SOME, self._filler(filler.filler)))
            case ex.And(operands) | ex.DataAnd(operands):
                return self._compound(filler, "intersectionOf", self._list(map(self._filler, operands)))
            case ex.Or(operands) | ex.DataOr(operands):
                return self._compound(filler, "unionOf", self._list(map(self._filler, operands)))
            case ex.Not(operand):
                return self._compound(filler, "complementOf", self._filler(operand))
            case ex.DataNot(values):
                return self._compound(filler, "datatypeComplementOf", self._filler(values))
            case ex.OneOf(members) | ex.DataOneOf(members):
                return self._compound(filler, "oneOf", self._list(members))
            case ex.Faceted(datatype, facets):
                restrictions = self._list(self._node(None, facet) for facet in facets)
                return self._node(
                    RDFS + "Datatype",
                    (OWL + "onDatatype", datatype),
                    (OWL + "withRestrictions", restrictions),
                )
            case _:
                on_property = (_ON_PROPERTY, self._role(filler.role))
                return self._node(_RESTRICTION, on_property, *self._constraint(filler))

    def _constraint(
        self, restriction: ex.Only | ex.HasValue | ex.HasSelf | ex.Cardinality
    ) -> list[tuple[str, Node]]:
        match restriction:
            case ex.Only(_, filler):
                return [(OWL + "allValuesFrom", self._filler(filler))]
            case ex.HasValue(_, value):
                return [(OWL + "hasValue", value)]
            case ex.HasSelf():
                return [(OWL + "hasSelf", Literal("true", XSD + "boolean"))]
        plain, qualified = _CARDINALITIES[type(restriction)]
        count, filler = Literal(str(restriction.count), XSD + "nonNegativeInteger"), restriction.filler
        if filler in (ex.THING, ex.ANY_LITERAL):
            return [(OWL + plain, count)]
        on = "onDataRange" if isinstance(filler, ex.DataRange) else "onClass"
        return [(OWL + qualified, count), (OWL + on, self._filler(filler))]

    def _compound(self, filler: ex.Filler, connective: str, operand: str) -> str:
        kind = RDFS + "Datatype" if isinstance(filler, ex.DataRange) else OWL + "Class"
        return self._node(kind, (OWL + connective, operand))

    def _role(self, role: ex.Role) -> str:
        return self._node(None, (OWL + "inverseOf", role.iri)) if role.inverse else role.iri

    def _atoms(self, atoms: Iterable[rules.Atom]) -> str:
        return self._list(map(self._atom, atoms), SWRL + "AtomList")

    def _atom(self, atom: rules.Atom) -> str:
        arguments = [self._argument(argument) for argument in rules.written_arguments(atom)]
        places = list(zip((SWRL + "argument1", SWRL + "argument2"), arguments, strict=False))
        match atom:
            case rules.ClassAtom(expression):
                return self._node(
                    SWRL + "ClassAtom", (SWRL + "classPredicate", self._filler(expression)), *places
                )
            case rules.DataRangeAtom(values):
                return self._node(SWRL + "DataRangeAtom", (SWRL + "dataRange", self._filler(values)), *places)
            case rules.PropertyAtom(property, _, value):
                is_data = isinstance(value, Literal) or self._is_data(property)
                kind = "DatavaluedPropertyAtom" if is_data else "IndividualPropertyAtom"
                return self._node(SWRL + kind, (SWRL + "propertyPredicate", property), *places)
            case rules.SameAtom():
                return self._node(SWRL + "SameIndividualAtom", *places)
            case rules.DifferentAtom():
                return self._node(SWRL + "DifferentIndividualsAtom", *places)
            case rules.BuiltinAtom(builtin):
                return self._node(
                    SWRL + "BuiltinAtom",
                    (SWRL + "builtin", builtin),
                    (SWRL + "arguments", self._list(arguments)),
                )

    def _argument(self, argument: rules.Argument) -> Node:
        if not isinstance(argument, rules.Variable):
            return self._term(argument)
        iri = variable_iri(argument)
        self.triples.append((iri, TYPE, SWRL + "Variable"))
        return iri

    def _term(self, term: Term) -> Node:
        return self._list(map(self._term, term.items)) if isinstance(term, ListTerm) else term

    def _chain(
        self, property: str, members: Iterable[Member], write: Callable[[Member], str]
    ) -> list[Triple]:
        return [(write(first), property, write(second)) for first, second in pairwise(members)]

    def _members(self, kind: str, members: Iterable[str]) -> str:
        return self._node(OWL + kind, (OWL + "members", self._list(members)))

    def _list(self, items: Iterable[Node], kind: str | None = None) -> str:
        rest = NIL
        for item in reversed(list(items)):
            rest = self._node(kind, (FIRST, item), (REST, rest))
        return rest

    def _node(self, kind: str | None, *pairs: tuple[str, Node]) -> str:
        node = self._fresh()
        if kind:
            self.triples.append((node, TYPE, kind))
        for property, value in pairs:
            self.triples.append((node, property, value))
        return node


def variable_iri(variable: rules.Variable) -> str:
    """A variable that was read from a document may be named by its whole IRI already."""
    name = variable.name
    return name if ":" in name else VARIABLES + (name if name.isidentifier() else quote(name))


_CARDINALITIES = {
    ex.Min: ("minCardinality", "minQualifiedCardinality"),
    ex.Max: ("maxCardinality", "maxQualifiedCardinality"),
    ex.Exactly: ("cardinality", "qualifiedCardinality"),
}
