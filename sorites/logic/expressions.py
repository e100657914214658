"""Class expressions and data ranges: all of SROIQ(D), as immutable values.

One set of restrictions serves object and data properties. The filler tells them apart: a data
restriction has a data range (`ANY_LITERAL` when unqualified) or a literal.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from sorites.logic.namespaces import OWL, RDFS
from sorites.logic.terms import Literal


@dataclass(frozen=True, slots=True)
class Role:
    """A property, read forwards or backwards."""

    iri: str
    inverse: bool = False

    def inverted(self) -> Role:
        return Role(self.iri, not self.inverse)


@dataclass(frozen=True, slots=True)
class Datatype:
    iri: str


@dataclass(frozen=True, slots=True)
class Faceted:
    """A datatype narrowed by facets, each a facet's IRI (`xsd:minInclusive`) and its bound."""

    datatype: str
    facets: tuple[tuple[str, Literal], ...]


@dataclass(frozen=True, slots=True)
class DataOneOf:
    literals: tuple[Literal, ...]


@dataclass(frozen=True, slots=True)
class DataAnd:
    operands: tuple[DataRange, ...]


@dataclass(frozen=True, slots=True)
class DataOr:
    operands: tuple[DataRange, ...]


@dataclass(frozen=True, slots=True)
class DataNot:
    operand: DataRange


@dataclass(frozen=True, slots=True)
class Class:
    iri: str


@dataclass(frozen=True, slots=True)
class And:
    """Two or more operands; `all_of` takes any number."""

    operands: tuple[ClassExpression, ...]


@dataclass(frozen=True, slots=True)
class Or:
    """Two or more operands; `any_of` takes any number."""

    operands: tuple[ClassExpression, ...]


@dataclass(frozen=True, slots=True)
class Not:
    operand: ClassExpression


@dataclass(frozen=True, slots=True)
class OneOf:
    individuals: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Some:
    role: Role
    filler: Filler


@dataclass(frozen=True, slots=True)
class Only:
    role: Role
    filler: Filler


@dataclass(frozen=True, slots=True)
class HasValue:
    role: Role
    value: str | Literal


@dataclass(frozen=True, slots=True)
class HasSelf:
    role: Role


@dataclass(frozen=True, slots=True)
class Min:
    role: Role
    count: int
    filler: Filler


@dataclass(frozen=True, slots=True)
class Max:
    role: Role
    count: int
    filler: Filler


@dataclass(frozen=True, slots=True)
class Exactly:
    role: Role
    count: int
    filler: Filler


DataRange: TypeAlias = Datatype | Faceted | DataOneOf | DataAnd | DataOr | DataNot
Cardinality: TypeAlias = Min | Max | Exactly
Restriction: TypeAlias = Some | Only | HasValue | HasSelf | Min | Max | Exactly
ClassExpression: TypeAlias = Class | And | Or | Not | OneOf | Restriction
Filler: TypeAlias = ClassExpression | DataRange

THING = Class(OWL + "Thing")
NOTHING = Class(OWL + "Nothing")
ANY_LITERAL = Datatype(RDFS + "Literal")


def all_of(operands: Iterable[ClassExpression]) -> ClassExpression:
    found = tuple(operands)
    return And(found) if len(found) > 1 else found[0] if found else THING


def any_of(operands: Iterable[ClassExpression]) -> ClassExpression:
    found = tuple(operands)
    return Or(found) if len(found) > 1 else found[0] if found else NOTHING


def parts(expression: Filler) -> tuple[Filler, ...]:
    """The expressions and data ranges directly inside this one."""
    match expression:
        case And(operands) | Or(operands) | DataAnd(operands) | DataOr(operands):
            return operands
        case Not(operand) | DataNot(operand):
            return (operand,)
        case Some() | Only() | Min() | Max() | Exactly():
            return (expression.filler,)
        case _:
            return ()


def walk(expression: Filler) -> Iterator[Filler]:
    """This expression and everything inside it, outermost first."""
    yield expression
    for part in parts(expression):
        yield from walk(part)
