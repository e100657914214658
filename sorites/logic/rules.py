"""SWRL rules."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from sorites.logic.expressions import ClassExpression, DataRange, Role
from sorites.logic.namespaces import SWRLM
from sorites.logic.terms import Literal, Term

EVAL = SWRLM + "eval"


@dataclass(frozen=True, slots=True)
class Variable:
    name: str


Argument: TypeAlias = Variable | Term


@dataclass(frozen=True, slots=True)
class ClassAtom:
    expression: ClassExpression
    argument: Argument


@dataclass(frozen=True, slots=True)
class DataRangeAtom:
    range: DataRange
    argument: Argument


@dataclass(frozen=True, slots=True)
class PropertyAtom:
    """An object or data property. An inverse is written by swapping the arguments."""

    property: str
    subject: Argument
    object: Argument


@dataclass(frozen=True, slots=True)
class SameAtom:
    left: Argument
    right: Argument


@dataclass(frozen=True, slots=True)
class DifferentAtom:
    left: Argument
    right: Argument


@dataclass(frozen=True, slots=True)
class BuiltinAtom:
    builtin: str
    arguments: tuple[Argument, ...]


Atom: TypeAlias = ClassAtom | DataRangeAtom | PropertyAtom | SameAtom | DifferentAtom | BuiltinAtom


@dataclass(frozen=True, slots=True)
class Rule:
    """An empty body is true. An empty head is false, which makes the rule a constraint."""

    body: tuple[Atom, ...]
    head: tuple[Atom, ...]
    name: str = field(default="", compare=False)


def link(role: Role, start: Argument, end: Argument) -> PropertyAtom:
    return PropertyAtom(role.iri, end, start) if role.inverse else PropertyAtom(role.iri, start, end)


def chain_rule(chain: Sequence[Role], sup: Role) -> Rule:
    """That a chain of roles implies another."""
    stops = [Variable(str(place)) for place in range(len(chain) + 1)]
    return Rule(tuple(map(link, chain, stops, stops[1:])), (link(sup, stops[0], stops[-1]),))


def arguments_of(atom: Atom) -> tuple[Argument, ...]:
    """To reason with. A built-in sees only values, so a formula is told its variables: `l, w: l * w`."""
    match atom:
        case BuiltinAtom(builtin, (result, Literal(formula), *rest)) if (
            builtin == EVAL and ": " not in formula
        ):
            names = ", ".join(each.name if isinstance(each, Variable) else "?" for each in rest)
            return result, Literal(f"{names}: {formula}"), *rest
    return written_arguments(atom)


def written_arguments(atom: Atom) -> tuple[Argument, ...]:
    match atom:
        case ClassAtom() | DataRangeAtom():
            return (atom.argument,)
        case PropertyAtom():
            return atom.subject, atom.object
        case SameAtom() | DifferentAtom():
            return atom.left, atom.right
        case BuiltinAtom():
            return atom.arguments


def variables_of(*atoms: Atom) -> list[Variable]:
    """Each variable once, in order of appearance."""
    found = (argument for atom in atoms for argument in arguments_of(atom))
    return list(dict.fromkeys(argument for argument in found if isinstance(argument, Variable)))


def unsafe_variables(rule: Rule) -> list[Variable]:
    """The variables of the head that the body never mentions."""
    known = set(variables_of(*rule.body))
    return [variable for variable in variables_of(*rule.head) if variable not in known]


def is_query(rule: Rule) -> bool:
    """Whether the rule only reports its matches, as SQWRL's do, and so claims nothing."""
    return bool(rule.head) and all(
        isinstance(atom, BuiltinAtom)
        and atom.builtin.rpartition("/")[2].startswith(("sqwrl.owl#", "query.owl#"))
        for atom in rule.head
    )
