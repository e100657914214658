"""The Query page: the individuals and classes that answer an expression, and the proof of each."""

from collections.abc import Iterator
from heapq import nsmallest

import numpy as np

from sorites.kb.knowledge_base import KnowledgeBase, state_of
from sorites.kb.query.queries import CLOSED_TIME_LIMIT, World
from sorites.logic import expressions as ex
from sorites.logic.axioms import ClassAssertion, SubClassOf
from sorites.logic.proof_display import as_tree
from sorites.logic.syntax.printing import manchester
from sorites.logic.terms import is_blank
from sorites.logic.vocabulary import Kind
from sorites.web.services.entities import EntityPages
from sorites.web.services.listing import Json, part_of


class Queries:
    def __init__(self, kb: KnowledgeBase, entities: EntityPages, seconds: float) -> None:
        """A request may put two questions to the reasoner, and must end before its process is stopped."""
        self._kb, self._state, self._entities, self._seconds = kb, state_of(kb), entities, 0.4 * seconds

    def instances(self, text: str, world: World, start: int) -> Json:
        found = self._kb.query(
            text, world, self._seconds if world == "open" else min(self._seconds, CLOSED_TIME_LIMIT)
        )
        listed = part_of(self._entities.by_label(found.iris), self._entities.mention, start)
        return listed | {"unnamed": found.unnamed, "undecided": len(found.undecided)}

    def classes(self, text: str, relation: str, start: int) -> Json:
        """The direct ones come first. The world makes no difference to classes."""
        expression, mention = self._kb.parse(text), self._entities.mention
        if relation == "equivalents":
            found = self._kb.equivalents(expression, "closed", self._seconds)
            others = self._entities.by_label(it for it in found if ex.Class(it) != expression)
            return part_of(others, mention, start) | {"undecided": len(found.undecided)}
        related = self._kb.subclasses if relation == "subclasses" else self._kb.superclasses
        found, direct = (related(expression, "closed", self._seconds, direct=it) for it in (False, True))
        ordered = sorted(self._entities.by_label(found), key=lambda iri: iri not in direct)
        listed = part_of(ordered, lambda iri: mention(iri) | {"direct": iri in direct}, start)
        return listed | {"undecided": len(found.undecided)}

    def class_proofs(self, text: str, relation: str, iri: str) -> list[object]:
        """An equivalence has one for each direction. None stands for one that was not found in time."""
        named, asked = ex.Class(iri), self._kb.parse(text)
        below, above = SubClassOf(named, asked), SubClassOf(asked, named)
        claims = {"subclasses": [below], "superclasses": [above]}.get(relation, [below, above])
        return [
            proof and as_tree(proof)
            for proof in (self._kb.prove(it, time_limit=self._seconds) for it in claims)
        ]

    def explain(self, text: str, world: World, individual: str) -> Json:
        """`verdict` is `yes`, `no`, `open` if the ontology allows both, or `undecided`."""
        kb, expression = self._kb, self._kb.parse(text)
        iri = kb.names.iri(individual, [Kind.INDIVIDUAL])
        found = {"about": self._entities.mention(iri)}
        if world != "open":
            answers = kb.query(expression, world, min(self._seconds, CLOSED_TIME_LIMIT))
            verdict = "yes" if iri in answers.iris else "undecided" if iri in answers.undecided else "no"
            return found | {"verdict": verdict, "proof": as_tree(kb.explain(iri, expression))}
        claims = {"yes": ClassAssertion(iri, expression), "no": ClassAssertion(iri, ex.Not(expression))}
        follows = {it: kb.entails([claim], time_limit=self._seconds / 2) for it, claim in claims.items()}
        verdict = next(filter(follows.get, claims), "undecided" if None in follows.values() else "open")
        proof = (
            kb.prove(claims[verdict], time_limit=self._seconds)
            if verdict in claims
            else kb.explain(iri, expression)
        )
        return found | {"verdict": verdict, "proof": proof and as_tree(proof)}

    def examples(self) -> list[str]:
        """To start from: the largest class that two properties each divide, or else some defined classes."""

        def size(*parts: ex.ClassExpression) -> int:
            return self._state.world.instances(ex.all_of(parts)).bit_count()

        named = sorted(self._state.index.entities[Kind.CLASS])
        classes, clauses = (
            sorted(map(ex.Class, named[:300]), key=lambda it: -size(it)),
            list(self._commonest_values()),
        )
        defined = [ex.Class(it) for it in named if self._kb.ontology.tbox.sufficient.get(it)]
        found: list[ex.ClassExpression] = [*dict.fromkeys([*classes[:1], *defined[-3:]])]
        for subject in classes[:20]:
            telling = [each for each in clauses if 0 < size(subject, each) < size(subject)]
            if telling[1:]:
                first, second = nsmallest(
                    2, telling, key=lambda it: abs(2 * size(subject, it) - size(subject))
                )
                found = [subject, ex.And((subject, first)), ex.And((subject, ex.Or((first, ex.Not(second)))))]
                break
        return [manchester(each, self._kb.names.short) for each in found]

    def _commonest_values(self) -> Iterator[ex.HasValue]:
        for role in map(ex.Role, sorted(self._state.index.entities[Kind.OBJECT_PROPERTY])[:50]):
            if len(values := self._state.world.pairs(role)[1]):
                value = self._state.facts.terms.items[int(np.bincount(values).argmax())]
                if isinstance(value, str) and not is_blank(value):
                    yield ex.HasValue(role, value)
