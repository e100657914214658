"""The least fixpoint of a program over some facts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sorites.kb.reasoners.rl.clauses import HornClause, Internal, Meaning, Predicate
from sorites.kb.reasoners.rl.conditions import Tester
from sorites.kb.reasoners.rl.equality import Equality
from sorites.kb.reasoners.rl.program import Program
from sorites.kb.reasoners.rl.relations import EMPTY, Relation
from sorites.kb.terms import Terms
from sorites.logic.axioms import Axiom
from sorites.logic.expressions import ClassExpression
from sorites.logic.rules import BuiltinAtom


@dataclass(frozen=True)
class Clash:
    """A clause with no head, and values for its variables that meet its body."""

    clause: HornClause
    binding: dict[int, int]


class Demand(NamedTuple):
    """Why there is an unnamed value: its owner is in this `some` or `min`."""

    owner: int
    restriction: ClassExpression
    round: int


@dataclass
class Facts:
    """Changed only by the fixpoint loop that makes it, on a copy of what it extends."""

    terms: Terms
    program: Program
    rule_steps: int
    """The budget of rules that compute values from their own results."""
    relations: dict[Predicate, Relation] = field(default_factory=dict)
    retired: dict[Predicate, Relation] = field(default_factory=dict)
    """Facts about names that have since been merged away. Proofs still pass through them."""
    equality: Equality = field(default_factory=Equality)
    round: int = 0
    clashes: dict[object, Clash] = field(default_factory=dict)
    """The first for each clause or exclusion."""
    gave_up: dict[HornClause, str] = field(default_factory=dict)
    unlike_swrltab: dict[Axiom, tuple[BuiltinAtom, str]] = field(default_factory=dict)
    """For each rule that gives another result in Protégé, one such call and how it differs."""
    mistyped: dict[HornClause, BuiltinAtom] = field(default_factory=dict)
    """For each clause, the first call of a built-in that failed for the types of its operands."""
    is_unsure: bool = False
    """Whether some test met a value whose meaning is not known."""
    demands: dict[int, Demand] = field(default_factory=dict)
    """By the unnamed value that the chase added for each."""

    def copy(self, program: Program) -> Facts:
        return replace(
            self,
            program=program,
            relations=dict(self.relations),
            retired=dict(self.retired),
            clashes=dict(self.clashes),
            gave_up=dict(self.gave_up),
            mistyped=dict(self.mistyped),
            unlike_swrltab=dict(self.unlike_swrltab),
        )

    def of(self, meaning: Meaning) -> Relation:
        predicate = self.program.predicates.get(meaning)
        return self.relations.get(predicate, EMPTY) if predicate else EMPTY

    def tester(self, spend: Callable[[int], None] = lambda steps: None) -> Tester:
        pairs = self.relations.get(self.program.predicates.different, EMPTY)
        return Tester(self.terms, self.equality.of, (pairs, self.of(Internal.LISTED)), spend)
