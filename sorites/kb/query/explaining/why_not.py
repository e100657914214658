"""Explanations for people: where a fact is not derived, the definitions and rules that could have given it.

They hang under the `not-derived` step, which is true without them. So they may be cut short anywhere, and
a `not-followed` step marks the place.
"""

from collections.abc import Iterable, Iterator, Sequence
from heapq import nlargest

from sorites.kb.query.bits import numbers_in
from sorites.kb.query.explaining.explanation import Explainer
from sorites.kb.query.explaining.rule_misses import Binding, members, search
from sorites.kb.query.explaining.sufficient_conditions import Definition, RuleHead, Way, ways_to_a_value
from sorites.kb.query.worlds.closed_world import ClosedWorld
from sorites.kb.state import State
from sorites.logic import expressions as ex
from sorites.logic import rules as sw
from sorites.logic.axioms import Assertion, ClassAssertion, PropertyAssertion
from sorites.logic.datatypes.ranges import contains, expanded
from sorites.logic.datatypes.values import canonical, is_understood
from sorites.logic.proofs import Proof, Statement
from sorites.logic.safety import builtins
from sorites.logic.terms import Literal, Term
from sorites.logic.vocabulary import Kind

_MOST_WAYS = 30
_MOST_WAYS_A_FACT = 8
_MOST_STEPS_A_WAY = 100
_MOST_MISSES = 3
_MOST_VALUES = 6
_DEEPEST = 4


class _TooLongError(Exception):
    pass


class WhyNot(Explainer):
    """Make one for each explanation, since it counts the steps that it has spent."""

    _world: ClosedWorld

    def __init__(self, state: State) -> None:
        super().__init__(state.world, state.prove, state.names.short)
        self._state, self._ways_left = state, _MOST_WAYS
        self._followed: dict[tuple[tuple[Term, ...], Statement], int] = {}
        """The ways that are being followed, outermost first, each with the steps that it has taken."""
        self._known: dict[tuple[str, ex.ClassExpression], Proof] = {}

    def explain(self, individual: str, expression: ex.ClassExpression) -> Proof:
        self._spend()
        if (key := (individual, expression)) in self._known:
            return self._known[key]
        found = None if self._holds(individual, expression) else self._in_short(individual, expression)
        if found is None:
            return super().explain(individual, expression)
        self._known[key] = self._step(ClassAssertion(individual, ex.Not(expression)), *found)
        return self._known[key]

    def _in_short(self, individual: str, failed: ex.ClassExpression) -> tuple[str, list[Proof]] | None:
        """The step and its premises, where they say more than a list of the individual's other values."""
        world, number = self._world, self._world.number(individual)
        match failed:
            case ex.Class():
                return "not-derived", self._missed((individual,), self._state.ways_in.get(failed, ()))
            case ex.HasValue(role, value):
                missed = self._missed((individual, value), ways_to_a_value(self._state.ontology.tbox, role))
                if missed or len(world.values(number, role)) > _MOST_VALUES:
                    return "not-derived", missed
            case ex.Some(role, filler) if isinstance(filler, ex.ClassExpression):
                wanted = world.instances(filler)
                if len(world.values(number, role)) > max(_MOST_VALUES, wanted.bit_count()):
                    values = (ex.HasValue(role, str(world.term(role, each))) for each in numbers_in(wanted))
                    return "not-any-such", [self.explain(individual, each) for each in values]
        return None

    def _fact(self, fact: Assertion) -> Proof:
        self._spend()
        return super()._fact(fact)

    def _deciding(
        self, individual: str, junction: ex.And | ex.Or, holds: bool | None
    ) -> list[ex.ClassExpression]:
        """A condition that the axioms meet without naming a value is not the one to blame."""
        found, number = super()._deciding(individual, junction, holds), self._world.number(individual)
        if self._followed and not holds and isinstance(junction, ex.And):
            return [each for each in found if not members(self._world, each) >> number & 1] or found
        return found

    def _spend(self) -> None:
        if innermost := next(reversed(self._followed), None):
            self._followed[innermost] += 1
            if self._followed[innermost] > _MOST_STEPS_A_WAY:
                raise _TooLongError

    def _missed(self, terms: tuple[Term, ...], ways: Iterable[Way]) -> list[Proof]:
        """`terms` are the would-be member, or the would-be owner and value."""
        same = tuple(map(self._representative, terms))
        ways = [
            way
            for way in ways
            if (same, way.axiom) not in self._followed
            and (isinstance(way, Definition) or self._binding(way, terms) is not None)
        ]
        most = min(_MOST_WAYS_A_FACT, self._ways_left) if len(self._followed) < _DEEPEST else 0
        self._ways_left -= len(ways[:most])
        proofs = [self._follow(terms, way) for way in ways[:most]]
        return proofs + [self._step(way.axiom, "not-followed") for way in ways[most : most + 1]]

    def _binding(self, way: RuleHead, terms: tuple[Term, ...]) -> Binding | None:
        """What makes the rule's head speak of these terms, if anything does."""
        binding: Binding = {}
        for argument, term in zip(way.arguments, terms, strict=True):
            given = binding.setdefault(argument, term) if isinstance(argument, sw.Variable) else argument
            if self._representative(given) != self._representative(term):
                return None
        return binding

    def _representative(self, term: Term) -> Term:
        if isinstance(term, Literal):
            return canonical(term)
        return term if (number := self._world.number(term)) < 0 else self._world.facts.terms.items[number]

    def _follow(self, terms: tuple[Term, ...], way: Way) -> Proof:
        if way.axiom not in self._state.facts.program.used:
            return self._step(way.axiom, "not-used")
        key = tuple(map(self._representative, terms)), way.axiom
        self._followed[key] = 0
        try:
            if isinstance(way, RuleHead):
                return self._rule(way, self._binding(way, terms) or {})
            step = "not-used" if self._holds(str(terms[0]), way.condition) else "not-met"
            return self._step(way.axiom, step, [self.explain(str(terms[0]), way.condition)])
        except (_TooLongError, RecursionError):
            return self._step(way.axiom, "not-followed")
        finally:
            del self._followed[key]

    def _rule(self, way: RuleHead, binding: Binding) -> Proof:
        rule, found = way.axiom, search(self._world, way.rule, binding)
        if found.is_met:
            return self._step(rule, "not-used")
        # A rule that the engine uses whole would have fired, had any of the untried values met it.
        if found.is_cut_short and any(item.axiom == rule for item in self._state.unusable):
            return self._step(rule, "not-followed")
        nearest = nlargest(_MOST_MISSES, found.misses, key=lambda it: (len(it.links), -len(it.failures)))
        proofs: dict[sw.Atom, Sequence[Proof]] = {}
        for links, failures in nearest:
            proofs |= {atom: [*self._link(atom)] for atom in links if atom not in proofs}
            proofs |= {atom: [self._failure(atom)] for atom in failures if atom not in proofs}
        return self._step(rule, "not-met", (proof for each in proofs.values() for proof in each))

    def _link(self, atom: sw.Atom) -> Iterator[Proof]:
        match atom:
            case sw.PropertyAtom(iri, str(subject), value) if not isinstance(value, sw.Variable):
                yield self._fact(PropertyAssertion(subject, iri, value))
            case sw.ClassAtom(expression, str(member)):
                if self._world.holds(self._world.number(member), expression):
                    yield self.explain(member, expression)
            case sw.BuiltinAtom():
                yield self._step(atom, "built-in")

    def _failure(self, atom: sw.Atom) -> Proof:
        match atom:
            case sw.ClassAtom(expression, str(member)):
                return self.explain(member, expression)
            case sw.PropertyAtom(iri, str(subject), str() | Literal() as value):
                return self.explain(subject, ex.HasValue(ex.Role(iri), value))
            case sw.PropertyAtom(iri, str(subject), sw.Variable()):
                is_data = self._state.names.kinds(iri) == [Kind.DATA_PROPERTY]
                return self.explain(subject, ex.Some(ex.Role(iri), ex.ANY_LITERAL if is_data else ex.THING))
            case sw.PropertyAtom(iri, sw.Variable(), str(value)):
                return self.explain(value, ex.Some(ex.Role(iri, inverse=True), ex.THING))
            case sw.DataRangeAtom(data_range, Literal() as value):
                if contains(expanded(data_range, self._world.facts.program.datatypes), value) is False:
                    return self._step(sw.DataRangeAtom(ex.DataNot(data_range), value), "dt-type")
            case sw.BuiltinAtom() if _is_false(atom):
                return self._step(atom, "built-in-fails")
        return self._step(atom, "unmatched")

    def _step(self, conclusion: Statement, step: str, premises: Iterable[Proof] = ()) -> Proof:
        return Proof(conclusion, step, None, tuple(premises), self._name)


def _is_false(call: sw.BuiltinAtom) -> bool:
    """Whether a call that failed is false, and not just beyond telling."""
    values = tuple(term for term in call.arguments if isinstance(term, Literal) and is_understood(term))
    return values == call.arguments and not getattr(builtins()[call.builtin].solve(values), "reason", None)
