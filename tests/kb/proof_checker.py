"""Checks each step of a proof by itself, with nothing from the engine.

A step must be an instance of the rule that it names, and a leaf must be asserted. Where a closed-world
step claims that there are no more facts, the reference reasoner is asked.
"""

import math
from contextlib import suppress
from functools import cached_property

from sorites.kb.reference import Reference
from sorites.kb.reference.facts import by_value
from sorites.kb.reference.normal_form import Normaliser
from sorites.logic import axioms as ax
from sorites.logic import expressions as ex
from sorites.logic import rules as sw
from sorites.logic.axioms import Contradiction
from sorites.logic.builtins import BUILTINS
from sorites.logic.datatypes.ranges import contains
from sorites.logic.datatypes.values import is_ill_typed, is_understood
from sorites.logic.namespaces import DIFFERENT_FROM, SAME_AS
from sorites.logic.terms import Literal, is_blank
from sorites.logic.vocabulary import Kind
from tests.kb.inference_rules import WITHOUT_AXIOM, from_axiom, from_expression
from tests.kb.reasoners import refutation_checker, saturation_checker

_OPERATORS = {
    ex.Class: "derived", ex.And: "and", ex.Or: "or", ex.Not: "not", ex.OneOf: "one-of", ex.HasValue: "value",
    ex.HasSelf: "self", ex.Some: "some", ex.Only: "only", ex.Min: "min", ex.Max: "max", ex.Exactly: "exactly",
}  # fmt: skip
_CLOSED_WORLD_STEPS = {prefix + word for word in _OPERATORS.values() for prefix in ("", "not-")}


class ProofChecker:
    """Statements are compared as *atoms*: a tuple of a predicate and its arguments."""

    def __init__(self, ontology, unique_names=False, reference=None):
        self._ontology, self._unique_names = ontology, unique_names
        self._normal = Normaliser(ontology.axioms).expression
        self._stated = {*ontology.axioms, *ontology.facts()}
        self._asserted = {self._atom(statement) for statement in self._stated}
        if reference:
            self._reference = reference

    @cached_property
    def _reference(self):
        return Reference.of(self._ontology, self._unique_names)

    def faults(self, proof, conclusion):
        """The steps that do not hold; none for a good proof of `conclusion`."""
        off_target = self._atom(proof.conclusion) != self._atom(conclusion)
        self._demands = {}
        # Under "entailed" is a proof by one of three reasoners, which is judged whole.
        within = {
            id(s) for each in proof.walk() if each.step == "entailed" for p in each.premises for s in p.walk()
        }
        steps = (step for step in proof.walk() if id(step) not in within)
        return [proof] * off_target + [step for step in steps if not self._is_valid(step)]

    def _is_entailed(self, claim, proof):
        stated = list(self._stated)
        if not saturation_checker.faults(proof, claim, stated):
            return True
        with suppress(refutation_checker.BadProofError):
            refutation_checker.check(proof, stated, self._ontology.entities(Kind.DATA_PROPERTY))
            return proof.conclusion == claim
        return proof.step != "refutation" and not self.faults(proof, claim)

    def _atom(self, statement):
        match statement:
            case ax.ClassAssertion(thing, kind) | sw.ClassAtom(kind, thing) | sw.DataRangeAtom(kind, thing):
                return self._normal(kind), by_value(thing)
            case ax.PropertyAssertion(subject, name, value) | sw.PropertyAtom(name, subject, value):
                return name, by_value(subject), by_value(value)
            case ax.SameIndividual((left, right)) | sw.SameAtom(left, right):
                return SAME_AS, left, right
            case ax.DifferentIndividuals((left, right)) | sw.DifferentAtom(left, right):
                return DIFFERENT_FROM, left, right
            case sw.BuiltinAtom(name, arguments):
                return name, *map(by_value, arguments)
        return (statement,)

    def _claim(self, proof):
        atom = self._atom(proof.conclusion)
        return _denied(atom) if proof.step == "built-in-fails" else atom

    def _is_valid(self, proof):
        step, conclusion = proof.step, self._atom(proof.conclusion)
        predicate, *arguments = conclusion
        premises = [*map(self._claim, proof.premises)]
        if step.startswith("scm-"):
            return self._follows_from_hierarchy(proof)
        if proof.axiom is not None and proof.axiom not in self._stated:
            return False
        match step:
            case "asserted":
                return conclusion in self._asserted
            case "entailed":
                return len(premises) == 1 and self._is_entailed(proof.conclusion, *proof.premises)
            case "unnamed-value":
                return self._is_demanded(conclusion, *premises)
            case "dt-type":
                negated = (
                    isinstance(predicate, ex.DataNot) and contains(predicate.operand, *arguments) is None
                )
                return negated or contains(predicate, *arguments) is True
            case "built-in":
                return predicate in BUILTINS and bool(BUILTINS[predicate].solve(arguments))
            case "built-in-fails":
                return predicate in BUILTINS and not BUILTINS[predicate].solve(arguments)
            case "not-followed" | "not-used":
                return proof.conclusion in self._stated
            case "not-derived" | "not-any-such" if isinstance(
                proof.conclusion.expression.operand, ex.Restriction
            ):
                return self._lacks_a_value(proof)
            case "not-met":
                return proof.conclusion in self._stated and bool(premises)
            case "unmatched":
                return not self._members_by(proof.conclusion)
            case "unique-names":
                same = self._thing(arguments[0]) == self._thing(arguments[1])
                return self._unique_names and predicate == DIFFERENT_FROM and not same
            case "dt-diff":
                ((name, *values),) = premises
                return name == SAME_AS and len(set(values)) == 2 and all(map(_is_a_value, values))
            case "dt-not-type" if len(premises) == 1 and isinstance(premises[0][-1], Literal):
                return isinstance(proof.conclusion, Contradiction) and is_ill_typed(premises[0][-1])
            case "eq-rep":
                conclusion, *premises = _merged([conclusion, *premises], premises)
                return conclusion in premises
            case "prp-key" if any(isinstance(t, str) and is_blank(t) for t in arguments):
                return False
            case _ if step in _CLOSED_WORLD_STEPS:
                return self._closed_world_step(proof, premises)
        if proof.axiom is not None:
            rules = from_axiom(step, proof.axiom, len(premises))
        else:
            mentioned = (atom[0] for atom in (conclusion, *premises))
            rules = WITHOUT_AXIOM.get(step) or (r for each in mentioned for r in from_expression(step, each))
        return any(self._is_instance(rule, conclusion, premises) for rule in rules)

    def _is_instance(self, rule, conclusion, premises):
        body, heads = (_merged(map(self._atom, atoms), premises) for atoms in (rule.body, rule.head))
        conclusion, *premises = _merged([conclusion, *premises], premises)
        if conclusion != (Contradiction(),):
            return any(_holds(body, premises, b) for head in heads for b in _unified(head, conclusion, {}))
        # A data range or a built-in in the head is a demand, and its failure a contradiction.
        demands = [[_denied(h)] for h in heads if isinstance(h[0], ex.DataRange) or h[0] in BUILTINS]
        return any(_holds(body + more, premises, {}) for more in (demands if heads else [[]]))

    def _is_demanded(self, conclusion, demand):
        """The value is new, stands for this demand alone, and is said to be just what that asks for."""
        restriction, owner = demand
        if not isinstance(restriction, ex.Some | ex.Min) or getattr(restriction, "count", 1) < 1:
            return False
        is_member = conclusion[0] == self._normal(restriction.filler)
        return any(
            self._ontology.terms.find(value) < 0 and self._demands.setdefault(value, demand) == demand
            for value in (conclusion[1:] if is_member else _values(owner, restriction.role, [conclusion]))
        )

    def _follows_from_hierarchy(self, proof):
        goal = ex.Class("urn:test#goal")
        given = [premise.conclusion for premise in proof.premises]
        reference = Reference([*given, ax.SubClassOf(proof.conclusion.expression, goal)])
        return proof.conclusion.individual in reference.members(goal.iri)

    def _members_by(self, atom):
        """Not empty if some values make the atom true."""
        goal = ex.Class("urn:test#goal")
        rule = sw.Rule((atom,), (sw.ClassAtom(goal, goal.iri),))
        return Reference.of(self._ontology, self._unique_names, [rule]).members(goal.iri)

    def _thing(self, term):
        """One name for each thing."""
        return min((b for a, b in self._reference.pairs(SAME_AS) if a == term), default=term)

    def _lacks_a_value(self, proof):
        x, lacked = proof.conclusion.individual, proof.conclusion.expression.operand
        if proof.step == "not-derived":
            return isinstance(lacked, ex.HasValue) and not self._reference.holds(x, lacked)
        cited = [each.conclusion.expression.operand for each in proof.premises]
        return not self._reference.holds(x, lacked) and all(
            it.role == lacked.role and self._reference.holds(it.value, lacked.filler) for it in cited
        )

    def _closed_world_step(self, proof, premises):
        x, expression = proof.conclusion.individual, proof.conclusion.expression
        holds = not proof.step.startswith("not-")
        if not holds and not isinstance(expression, ex.Not):
            return False
        expression = expression if holds else expression.operand
        if proof.step.removeprefix("not-") != _OPERATORS[type(expression)]:
            return False

        def shown(thing, filler, truth):
            if filler in (ex.THING, ex.ANY_LITERAL):
                return truth
            negation = ex.DataNot if isinstance(filler, ex.DataRange) else ex.Not
            return (self._normal(filler if truth else negation(filler)), thing) in premises

        match expression:
            case ex.Class(iri):
                return not holds and x not in self._reference.members(iri)
            case ex.Not(operand):
                return shown(x, operand, not holds)
            case ex.And(operands) | ex.Or(operands):
                needed = all if holds == isinstance(expression, ex.And) else any
                return needed(shown(x, operand, holds) for operand in operands)
            case ex.OneOf(names) if holds:
                return any(name == x or (SAME_AS, x, name) in premises for name in names)
            case ex.HasValue(role, value) if holds:
                return by_value(value) in _values(x, role, premises)
            case ex.HasSelf(role) if holds:
                return x in _values(x, role, premises)
            case ex.OneOf() | ex.HasValue() | ex.HasSelf():
                return not self._reference.holds(x, expression)
        role, filler = expression.role, expression.filler
        cited = _values(x, role, premises)
        inside, outside = ({self._thing(v) for v in cited if shown(v, filler, t)} for t in (True, False))
        known = _values(x, role, [(role.iri, *pair) for pair in self._reference.pairs(role.iri)])
        unjudged = set(map(self._thing, known)) - inside - outside
        if isinstance(expression, ex.Only):
            return not outside and not unjudged if holds else bool(outside)
        count = getattr(expression, "count", 1)
        low = 0 if isinstance(expression, ex.Max) else count
        high = count if isinstance(expression, ex.Max | ex.Exactly) else math.inf
        # While a value goes unmentioned, the premises allow any greater count.
        possible = [len(inside), *([max(count, len(inside)), math.inf] if unjudged else [])]
        return all((low <= n <= high) == holds for n in possible)


def _denied(atom):
    return ex.DataNot(atom[0]), *atom[1:]


def _is_a_value(term):
    return isinstance(term, Literal) and is_understood(term)


def _values(subject, role, atoms):
    pairs = (atom[:0:-1] if role.inverse else atom[1:] for atom in atoms if atom[0] == role.iri)
    return {value for start, value in pairs if start == subject}


def _merged(atoms, premises):
    """The atoms with one name for each thing that the premises equate."""
    groups = {}
    for _, left, right in (premise for premise in premises if premise[0] == SAME_AS):
        group = groups.get(left, {left}) | groups.get(right, {right})
        groups.update(dict.fromkeys(group, group))
    return [(name, *(min(groups.get(t, [t]), key=repr) for t in terms)) for name, *terms in atoms]


def _unified(pattern, atom, binding):
    binding = dict(binding)
    fits = pattern[0] == atom[0] and all(
        (binding.setdefault(wanted, term) if isinstance(wanted, sw.Variable) else wanted) == term
        for wanted, term in zip(pattern[1:], atom[1:], strict=True)
    )
    return [binding] if fits else []


def _holds(body, premises, binding):
    """Whether the premises give the body, in which equal things already have one name."""
    body = [atom for atom in body if atom[0] not in (ex.THING, ex.ANY_LITERAL)]
    if not body:
        return True
    first, *rest = sorted(body, key=lambda atom: atom[0] == SAME_AS)
    candidates = premises
    if first[0] == SAME_AS:
        terms = {*binding.values(), *(t for atom in body for t in atom[1:] if not isinstance(t, sw.Variable))}
        candidates = [(SAME_AS, term, term) for term in terms]
    return any(_holds(rest, premises, b) for atom in candidates for b in _unified(first, atom, binding))
