"""Why an answer is right, in English, and how many inferences lie behind it."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from sorites.english.narration import Narrator, stopped
from sorites.english.phrases import listed
from sorites.generator.bits import numbers_in
from sorites.generator.clauses import Clause
from sorites.generator.drafts import Draft
from sorites.generator.shapes import AND, NOT, Tree
from sorites.generator.stock import SUPPOSED, Stock, Subject
from sorites.generator.truth import nominal
from sorites.kb.reference import Reference
from sorites.logic import expressions as ex
from sorites.logic.axioms import ClassAssertion, PropertyAssertion
from sorites.logic.terms import is_blank

Fact: TypeAlias = ClassAssertion | PropertyAssertion
_Alike: TypeAlias = tuple[int, tuple[int, ...]]
"""Objects, and the places of the clauses that settle the condition for all of them in one way."""

_REMEMBERED = 60_000
_MOST_CITED = 4


class Reason(NamedTuple):
    """Why a clause is true or false of one object."""

    grounds: tuple[str, ...]
    """What leads up to the verdict. Empty if that is itself a stated fact, or the lack of one."""
    depth: int


class Rationales:
    def __init__(self, stock: Stock, narrator: Narrator) -> None:
        self._facts, self._knowledge, self._narrator = stock.facts, stock.knowledge, narrator
        self._schema, self._kb = stock.schema, stock.facts.kb
        self._reference = Reference.of(self._kb.ontology, self._kb.unique_names)
        self._ranges = {c for role, classes in self._schema.domains.items() if role.inverse for c in classes}
        objects = self._facts.names[: self._facts.objects.bit_count()]
        self._names = [narrator.lexicon.name(iri) for iri in objects]
        remembered = lru_cache(_REMEMBERED)
        self._reason, self._membership = remembered(self._find_reason), remembered(self._find_membership)
        self._depth, self._derivation = remembered(self._find_depth), remembered(self._find_derivation)
        self._verdict = remembered(self._find_verdict)

    def of(self, draft: Draft, asked: int, answer: tuple[str, ...]) -> tuple[str, int]:
        """The rationale and `proof_depth`. `asked` is the objects that the question is about."""
        clauses, names, numbers = draft.clauses, self._names, numbers_in(asked)
        everyone = self._listing(numbers)
        sentences = [stopped(f"The question is about {everyone}")]
        if itself := asked & clauses[0].excepted:
            sentences.append(stopped(f"The question leaves out {self._listing([itself.bit_length() - 1])}"))
        if draft.order.kind == "why":
            groups = [(asked, tuple(range(len(clauses))))]
        else:
            true, false = _settled(draft.recipe.shape.tree, clauses, asked & ~itself)
            groups = true + false
        depth = max([self._membership(number, draft.subject) for number in numbers], default=0)
        said: set[str] = set()
        for objects, places in groups:
            members = numbers if objects == asked else numbers_in(objects)
            first = names[members[0]]
            if len(members) == 1:
                many, who = first.many, first.definite
            else:
                many, who = True, everyone if objects == asked else self._listing(members)
            subject = named = who[0].upper() + who[1:]
            for place in places:
                clause, are_derived = clauses[place], True
                for number in members:
                    grounds, needed = self._reason(number, clause)
                    if needed > depth:
                        depth = needed
                    if not grounds:
                        are_derived = False
                    elif new := [each for each in grounds if each not in said]:
                        said.update(new)
                        sentences += new
                        subject = named
                if are_derived:
                    subject = f"So {who}"
                sentences.append(f"{subject} {self._verdict(clause, bool(objects & clause.true), many)}")
                subject = "They" if many else named if first.personal else "It"
            if draft.recipe.shelves[0] == SUPPOSED and objects & draft.hits & ~clauses[0].true:
                sentences.append(f"By the supposed rule, {who} {self._verdict(clauses[0], True, many)}")
        is_missing = draft.order.variety.category == "missing"
        closing = "Of these, the picture lacks" if is_missing else "So the answer is"
        return stopped(f"{' '.join(sentences)} {closing}: {', '.join(answer)}"), depth

    def _listing(self, numbers: list[int]) -> str:
        return listed([self._names[number].definite for number in numbers] or ["nothing"], "and")

    def _find_membership(self, number: int, subject: Subject) -> int:
        return self._deepest(self._evidence(number, subject.expression))

    def _find_verdict(self, clause: Clause, holds: bool, many: bool) -> str:
        return stopped(self._narrator.predicate(_gist(clause) if holds else ex.Not(_gist(clause)), many))

    def _find_reason(self, number: int, clause: Clause) -> Reason:
        expression, name = _gist(clause), self._facts.names[number]
        evidence = self._evidence(number, expression)
        is_the_fact = isinstance(expression, ex.Class | ex.HasValue) and self._holds(number, expression)
        sentences: list[str] = []
        for fact in [each for each in evidence if self._is_worth_saying(each, name)][:_MOST_CITED]:
            steps = self._derivation(fact)
            sentences += steps[:-1] if is_the_fact else steps
        # A step through an inverse property says the same thing twice.
        said = [each for before, each in pairwise(["", *sentences]) if before.lower() != f"so {each.lower()}"]
        return Reason(tuple(dict.fromkeys(said)), self._deepest(evidence))

    def _is_worth_saying(self, fact: Fact, about: str) -> bool:
        """Not if it is about something unnamed, or only says that a value is in its property's range."""
        if isinstance(fact, PropertyAssertion):
            return not any(isinstance(each, str) and is_blank(each) for each in (fact.subject, fact.object))
        return fact.individual == about or not (is_blank(fact.individual) or fact.expression in self._ranges)

    def _find_derivation(self, fact: Fact) -> tuple[str, ...]:
        """The steps that lead up to a fact, and the fact."""
        proof = self._kb.prove(fact) if self._depth(fact) else None
        return tuple(self._narrator.proof(proof)) if proof else (self._narrator.fact(fact),)

    def _find_depth(self, fact: Fact) -> int:
        return self._reference.depth(fact) or 0

    def _deepest(self, facts: list[Fact]) -> int:
        return max(map(self._depth, facts), default=0)

    def _holds(self, number: int, expression: ex.ClassExpression) -> bool:
        return bool(self._knowledge.of(expression).true >> number & 1)

    def _evidence(self, number: int, expression: ex.ClassExpression) -> list[Fact]:
        """The facts that settle an expression for an individual. Of alternatives, the shallowest."""
        holds = self._holds(number, expression)
        match expression:
            case ex.Class() if holds and expression != ex.THING:
                return [ClassAssertion(self._facts.names[number], expression)]
            case ex.Not(operand):
                return self._evidence(number, operand)
            case ex.And(operands) | ex.Or(operands):
                found = [
                    self._evidence(number, each) for each in operands if self._holds(number, each) == holds
                ]
                if holds == isinstance(expression, ex.And):
                    return [fact for each in found for fact in each]
                return min(found, key=self._deepest, default=[])
            case ex.HasValue(role, value) if holds or role not in self._schema.told.functional:
                return self._shallowest(1, number, role, nominal(value), True) if holds else []
            case ex.Some(role, filler) if holds:
                return self._shallowest(1, number, role, filler, True)
            case ex.Only(role, filler) if not holds:
                return self._shallowest(1, number, role, filler, False)
            case ex.Min(role, count, filler) if holds:
                return self._shallowest(count, number, role, filler, True)
            case ex.Max(role, count, filler) | ex.Exactly(role, count, filler) | ex.Min(role, count, filler):
                return self._shallowest(count + 1, number, role, filler, True)
            case ex.HasValue(role):
                return self._shallowest(1, number, role, ex.THING, True)
            case ex.Some(role, filler) | ex.Only(role, filler):
                return [fact for each in self._values(number, role, filler, holds) for fact in each]
        return []

    def _shallowest(
        self, count: int, number: int, role: ex.Role, filler: ex.Filler, inside: bool
    ) -> list[Fact]:
        found = sorted(self._values(number, role, filler, inside), key=self._deepest)
        return [fact for each in found[:count] for fact in each]

    def _values(self, number: int, role: ex.Role, filler: ex.Filler, inside: bool) -> Iterator[list[Fact]]:
        """For each value inside the filler, or each outside it: the fact, and the value's evidence."""
        facts, truth = self._facts, self._knowledge.of_filler(role, filler)
        wanted, name = truth.true if inside else truth.false, facts.names[number]
        for value in facts.edges(role).lists.get(number, ()):
            if wanted >> value & 1:
                term = facts.value(role, value)
                fact = (
                    PropertyAssertion(str(term), role.iri, name)
                    if role.inverse
                    else PropertyAssertion(name, role.iri, term)
                )
                is_described = isinstance(term, str) and isinstance(filler, ex.ClassExpression)
                yield [fact, *(self._evidence(value, filler) if is_described else ())]  # type: ignore[arg-type]


def _settled(tree: Tree, clauses: list[Clause], objects: int) -> tuple[list[_Alike], list[_Alike]]:
    """The objects of which a condition is true, and those of which it is false, reading from the left."""
    if isinstance(tree, int):
        true = objects & clauses[tree].true
        return [(true, (tree,))] if true else [], [(objects ^ true, (tree,))] if true != objects else []
    connective, operands = tree
    if connective == NOT:
        return _settled(operands[0], clauses, objects)[::-1]
    # One false conjunct, or one true disjunct, settles it alone. The other outcome needs them all.
    halted: list[_Alike] = []
    going: list[_Alike] = [(objects, ())]
    for operand in operands:
        outcomes = _settled(operand, clauses, objects)
        stops, goes_on = outcomes[::-1] if connective == AND else outcomes
        halted += stops
        going = [(both, so_far + more) for a, so_far in going for b, more in goes_on if (both := a & b)]
        for each, _ in stops:
            objects ^= each
    return (going, halted) if connective == AND else (halted, going)


def _gist(clause: Clause) -> ex.ClassExpression:
    """Without the `not {milk}` of "can replace milk"."""
    return clause.expression.operands[0] if isinstance(clause.expression, ex.And) else clause.expression
