"""The one rule form that axioms and SWRL rules compile to.

A clause has variables and no constants. A constant is a variable held to a one-member predicate, so
that when individuals merge, rewriting the facts is enough.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple, TypeAlias

from sorites.logic.axioms import Axiom
from sorites.logic.expressions import ClassExpression, DataRange, Role
from sorites.logic.namespaces import DIFFERENT_FROM, SAME_AS
from sorites.logic.terms import Term


@dataclass(frozen=True, slots=True)
class Constant:
    term: Term


@dataclass(frozen=True, slots=True)
class DirectEdges:
    """The facts of a transitive property that its transitivity did not give."""

    role: Role


class Internal(Enum):
    LISTED = "an individual, and the tag of an AllDifferent list that it is in"
    ASSUMED = "pairs that a rule took to be different, by unique names"


Meaning: TypeAlias = ClassExpression | Role | Constant | DirectEdges | Internal


class Predicate:
    """One object for each meaning, so that it hashes by identity."""

    __slots__ = ("arity", "is_class", "meaning")

    def __init__(self, meaning: Meaning) -> None:
        self.meaning = meaning
        is_binary = isinstance(meaning, Role | DirectEdges | Internal)
        self.arity = 2 if is_binary else 1
        self.is_class = not is_binary and not isinstance(meaning, Constant)


class Predicates(dict[Meaning, Predicate]):
    def __init__(self) -> None:
        self.same, self.different = self[Role(SAME_AS)], self[Role(DIFFERENT_FROM)]

    def __missing__(self, meaning: Meaning) -> Predicate:
        return self.setdefault(meaning, Predicate(meaning))


class Atom(NamedTuple):
    predicate: Predicate
    variables: tuple[int, ...]


@dataclass(frozen=True)
class InRange:
    """Holds when the value is surely inside the range, or, if `wanted` is false, surely outside."""

    inputs: tuple[int]
    range: DataRange
    wanted: bool = True


@dataclass(frozen=True)
class Different:
    """Holds when the two are known to differ or, if `by_name`, unless they are known to be the same."""

    inputs: tuple[int, int]
    by_name: bool


@dataclass(frozen=True)
class Call:
    """A built-in. Its arguments are variables or values, and it binds the variables not among `inputs`."""

    inputs: tuple[int, ...]
    builtin: str
    arguments: tuple[int | Term, ...]
    wanted: bool = True

    @property
    def outputs(self) -> list[int]:
        return [*dict.fromkeys(a for a in self.arguments if isinstance(a, int) and a not in self.inputs)]


@dataclass(frozen=True)
class Named:
    """Holds of anything but a blank node."""

    inputs: tuple[int]


Test: TypeAlias = InRange | Different | Call | Named


class Grouping(NamedTuple):
    """Members that share the keys are all the same. Linking each to the first avoids listing every pair."""

    body: tuple[Atom, ...]
    tests: tuple[Test, ...]
    keys: tuple[int, ...]
    member: int


@dataclass(frozen=True, eq=False)
class HornClause:
    """With no head, a clause says that its body is a contradiction."""

    step: str
    axiom: Axiom | None
    body: tuple[Atom, ...]
    heads: tuple[Atom, ...]
    tests: tuple[Test, ...] = ()
    grouping: Grouping | None = None
    is_transitivity: bool = False
    support: tuple[Axiom, ...] = ()
    """The stated axioms behind `axiom`, when that is itself inferred."""

    @property
    def is_inclusion(self) -> bool:
        """Whether it only says that one class's members are in others."""
        is_unary = len(self.body) == 1 and len(self.body[0].variables) == 1 and not self.tests
        return is_unary and {head.variables for head in self.heads} == {self.body[0].variables}

    @property
    def concluded(self) -> set[int]:
        """The variables of its heads, but for those that only record what it `assumed`."""
        heads = (head for head in self.heads if head.predicate.meaning is not Internal.ASSUMED)
        return {variable for head in heads for variable in head.variables}

    @property
    def assumed(self) -> set[int]:
        """The variables that it takes to be different, by unique names."""
        return {v for test in self.tests if isinstance(test, Different) and test.by_name for v in test.inputs}

    @property
    def variables(self) -> list[int]:
        computed = (variable for test in self.tests if isinstance(test, Call) for variable in test.outputs)
        return [*dict.fromkeys([*(variable for atom in self.body for variable in atom.variables), *computed])]


@dataclass(frozen=True, eq=False)
class Exclusion:
    """No two of the atoms hold together. Checked in one pass, as a long list has too many pairs."""

    step: str
    axiom: Axiom
    atoms: tuple[Atom, ...]


class Seed(NamedTuple):
    """A fact that an axiom gives outright."""

    predicate: Predicate
    terms: tuple[Term, ...]
