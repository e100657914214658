"""All the reasoners as one. Each is asked only what those before it left open."""

import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain
from typing import TypeVar

from sorites.kb.reasoners.protocol import (
    Classification,
    Instances,
    Members,
    OutOfTimeError,
    Reasoner,
    all_hold,
    seconds_of,
)
from sorites.kb.reasoners.reductions import connected, is_unnamed
from sorites.kb.reasoners.saturation import Saturation
from sorites.kb.reasoners.theories import Reasoners, Theory
from sorites.logic import axioms as ax
from sorites.logic import expressions as ex
from sorites.logic.proofs import Proof
from sorites.logic.terms import local_name

_Timed = TypeVar("_Timed", bound=Reasoner)


class Combined(Reasoner):
    """The RL engine, saturation, the tableau and, if `complete`, HermiT.

    Where part of the ontology could not be read, it is never "consistent" and nothing is "not entailed".
    """

    def __init__(
        self,
        reasoners: Reasoners,
        time_limit: float | None = None,
        complete: bool = False,
        name: Callable[[str], str] = local_name,
    ) -> None:
        self.reasoners, self._complete, self._name = reasoners, complete, name
        self.time_limit = seconds_of(time_limit)
        self._deadline: float | None = None

    @contextmanager
    def question(self) -> Iterator[None]:
        """Whatever is asked inside shares one time limit."""
        outer = self._deadline
        self._deadline = outer or time.monotonic() + self.time_limit
        try:
            yield
        finally:
            self._deadline = outer

    def is_consistent(self) -> bool | None:
        with self.question():
            verdict = self._has_model()
            if verdict is False or (verdict and self.reasoners.is_fully_read):
                return verdict
            return _first(each.is_consistent() for each in self._second_opinion())

    def entails(self, axiom: ax.Axiom) -> bool | None:
        return self.entails_all([axiom])

    def entails_all(self, axioms: Iterable[ax.Axiom]) -> bool | None:
        with self.question():
            return all_hold(map(self._follows, connected(axioms)))

    def prove(self, axiom: ax.Axiom | ax.Contradiction) -> Proof | None:
        """None if it does not follow, if time ran out, or if only HermiT can tell."""
        with self.question():
            if proof := self._proof(self._for(axiom), axiom):
                return proof
            if isinstance(axiom, ax.Contradiction) or self._has_model() is not False:
                return None
            clash = self.prove(ax.Contradiction())
            return clash and Proof(axiom, "inconsistency", None, (clash,), self._name)

    def shortened(self, proof: Proof) -> tuple[Proof, bool]:
        """A proof from a minimal set of this one's axioms, and whether each was shown to be needed."""
        goal, kept, is_minimal = proof.conclusion, list(proof.axioms), True
        assert isinstance(goal, ax.Axiom)
        with self.question():
            for axiom in proof.axioms:
                rest = [other for other in kept if other != axiom]
                verdict = _first(each.entails(goal) for each in self._of(self.reasoners.theory(rest)))
                kept, is_minimal = rest if verdict else kept, is_minimal and verdict is not None
            if len(kept) == len(proof.axioms):
                return proof, is_minimal
            shorter = self._proof(self._of(self.reasoners.theory(kept)), goal)
        return (shorter, is_minimal) if shorter else (proof, False)

    def classify(self, known: Classification | None = None) -> Classification:
        """Many facts that no nominal reaches are taken to be consistent."""
        with self.question():
            found = self._classified(lambda so_far: so_far.complete)
            if (is_sure := self.classes_have_model()) is False:
                return Classification({}, frozenset(self.reasoners.classes), {})
            if not (is_sure and self.reasoners.is_fully_read):
                found = replace(found, undecided=dict.fromkeys(found.superclasses))
            for hermit in self._second_opinion() if found.undecided else ():
                found = found.refined(hermit.classify(found))
            return found

    def unsatisfiable(self) -> Members:
        """By the axioms that were read, which are taken to be consistent."""

        def doubtful(so_far: Classification) -> dict[str, None]:
            return {name: None for name, left in so_far.undecided.items() if left is None}

        with self.question():
            found = self._classified(lambda so_far: not doubtful(so_far))
            for hermit in self._second_opinion() if doubtful(found) else ():
                found = replace(found, undecided=doubtful(found))
                found = found.refined(hermit.classify(found))
        return Members(found.unsatisfiable, doubtful(found).keys())

    def subsumers(self, expression: ex.ClassExpression) -> Members:
        """The named classes that include it. This and the next three read as `unsatisfiable` does."""
        with self.question():
            certain, undecided = set[str](), set(self.reasoners.classes)
            for saturation in self._saturation_for(expression):
                certain, left = set(saturation.subsumers(expression)), saturation.candidates(expression)
                undecided = undecided - certain if left is None else set(left)
            for name, above in self._top_down(undecided):
                is_possible = all(each in certain or each in undecided for each in above)
                self._note(
                    is_possible and self.includes(ex.Class(name), expression), name, certain, undecided
                )
        return Members(certain, undecided)

    def subsumees(self, expression: ex.ClassExpression, among: Collection[str] | None = None) -> Members:
        with self.question():
            certain, undecided = set[str](), set(self.reasoners.classes if among is None else among)
            for saturation in self._saturation_for(expression):
                certain, undecided = map(set, saturation.subsumees(expression, undecided))
            for name, above in self._top_down(undecided):
                verdict = not certain.isdisjoint(above) or self.includes(expression, ex.Class(name))
                self._note(verdict, name, certain, undecided)
        return Members(certain, undecided)

    def members(self, expression: ex.ClassExpression, individuals: Collection[str]) -> Members:
        certain, undecided = set[str](), set(individuals)
        with self.question():
            for reasoner in chain(self._in_order(), self._second_opinion()) if undecided else ():
                found = reasoner.members(expression, sorted(undecided))
                certain, undecided = certain | found.certain, set(found.undecided)
                if not undecided:
                    break
        return Members(certain, undecided)

    def instances(self, expression: ex.ClassExpression, individuals: Collection[str]) -> Instances:
        """`members` is the cheaper half of this."""
        with self.question():
            inside = self.members(expression, individuals)
            outside = self.members(ex.Not(expression), set(individuals) - inside.certain)
        undecided = (inside.undecided | outside.undecided) - outside.certain
        return Instances(inside.certain, outside.certain, undecided)

    def includes(self, sup: ex.ClassExpression, sub: ex.ClassExpression) -> bool | None:
        with self.question():
            claim = ax.SubClassOf(sub, sup)
            return _first(each.entails(claim) for each in chain(self._for(claim), self._second_opinion()))

    def classes_have_model(self, question: ex.ClassExpression = ex.THING) -> bool | None:
        """Whether all that bears on a question about classes is consistent."""
        reasoners = self.reasoners
        with self.question():
            if reasoners.schema_is_enough(question):
                return self._is_consistent(reasoners.schema)
            return self._has_model() if reasoners.is_mostly_facts else self._is_consistent(reasoners.whole)

    def _follows(self, group: list[ax.Axiom]) -> bool | None:
        if verdict := _first(each.entails_all(group) for each in self._for(group[0])):
            return True
        if (consistent := self._has_model()) is False:
            return True
        if verdict is False and consistent and self.reasoners.is_fully_read:
            return False
        return _first(each.entails_all(group) for each in self._second_opinion())

    def _has_model(self) -> bool | None:
        verdict = self.reasoners.rl.is_consistent()
        return self._is_consistent(self.reasoners.whole) if verdict is None else verdict

    def _is_consistent(self, theory: Theory) -> bool | None:
        if theory.consistent is None:
            theory.consistent = _first(each.is_consistent() for each in self._of(theory))
        return theory.consistent

    def _proof(self, reasoners: Iterable[Reasoner], axiom: ax.Axiom | ax.Contradiction) -> Proof | None:
        for reasoner in reasoners:
            if proof := reasoner.prove(axiom):
                return proof.named(lambda iri: iri if is_unnamed(iri) else self._name(iri))
            if isinstance(axiom, ax.Axiom) and reasoner.entails(axiom) is False:
                break
        return None

    def _classified(self, is_enough: Callable[[Classification], bool]) -> Classification:
        reasoners = self.reasoners
        for step in self._classifying() if not is_enough(reasoners.classification) else ():
            reasoners.classification = reasoners.classification.refined(step(reasoners.classification))
            if is_enough(reasoners.classification):
                break
        return reasoners.classification

    def _classifying(self) -> Iterator[Callable[[Classification], Classification]]:
        reasoners = self.reasoners
        if reasoners.schema_is_enough():
            yield from (each.classify for each in self._of(reasoners.schema))
            return
        if reasoners.is_mostly_facts and self._seconds_left() > 0:
            # The schema gives most of what is true, and the engine's models rule out most of the rest.
            yield from (each.derive for each in self._built(reasoners.schema.saturation))
            yield self._timed(reasoners.rl).bound_superclasses
            yield self._timed(reasoners.rl).classify
        if self._seconds_left() > 0:
            yield from (each.classify for each in self._of(reasoners.whole))

    def _top_down(self, names: Collection[str]) -> list[tuple[str, Collection[str]]]:
        """Each class with the superclasses that are known of it, and after them."""
        above = self._classified(lambda so_far: so_far.complete).superclasses if names else {}
        return sorted(((name, above.get(name, ())) for name in names), key=lambda p: (len(p[1]), p[0]))

    @staticmethod
    def _note(verdict: bool | None, name: str, certain: set[str], undecided: set[str]) -> None:
        if verdict is not None:
            undecided.remove(name)
        if verdict:
            certain.add(name)

    def _saturation_for(self, expression: ex.ClassExpression) -> Iterator[Saturation]:
        reasoners = self.reasoners
        if self._seconds_left() <= 0:
            return
        if reasoners.schema_is_enough(expression):
            yield from self._built(reasoners.schema.saturation)
        elif not reasoners.is_mostly_facts:
            yield from self._built(reasoners.whole.saturation)

    def _for(self, question: ax.Axiom | ax.Contradiction) -> Iterator[Reasoner]:
        is_enough = self.reasoners.schema_is_enough(question)
        return self._of(self.reasoners.schema) if is_enough else self._in_order()

    def _in_order(self) -> Iterator[Reasoner]:
        yield self._timed(self.reasoners.rl)
        if self._seconds_left() > 0:
            yield from self._of(self.reasoners.whole)

    def _of(self, theory: Theory) -> Iterator[Reasoner]:
        """The first has half of what time is left, so that it cannot starve the second."""
        order: list[Callable[[float], Reasoner]] = [theory.saturation, theory.tableau]
        if theory.has_many_facts:
            order.reverse()
        for build, share in zip(order, (0.5, 1), strict=True):
            yield from self._built(build, share)

    def _built(self, build: Callable[[float], _Timed], share: float = 1) -> list[_Timed]:
        """The reasoner, if there is time to build it."""
        with suppress(OutOfTimeError):
            if (left := self._seconds_left()) > 0:
                return [self._timed(build(time.monotonic() + left), share)]
        return []

    def _second_opinion(self) -> Iterator[Reasoner]:
        if self._complete and self._deadline and (left := self._deadline - time.monotonic()) > 0:
            self.reasoners.hermit.time_limit = left
            yield self.reasoners.hermit

    def _timed(self, reasoner: _Timed, share: float = 1) -> _Timed:
        reasoner.time_limit = self._seconds_left() * share
        return reasoner

    def _seconds_left(self) -> float:
        """Under `complete`, the second half of the time is kept for HermiT."""
        assert self._deadline
        return self._deadline - time.monotonic() - self._complete * self.time_limit / 2


def _first(verdicts: Iterable[bool | None]) -> bool | None:
    return next((verdict for verdict in verdicts if verdict is not None), None)
