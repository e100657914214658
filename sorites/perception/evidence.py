"""Proofs about a picture. Where one does not end at the ontology's statements, it ends at boxes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sorites.logic import expressions as ex
from sorites.logic.axioms import ClassAssertion, PropertyAssertion
from sorites.logic.proofs import Proof
from sorites.logic.terms import local_name
from sorites.perception.background import SOME, class_of
from sorites.perception.overlay import (
    IS_PRESENT,
    Overlay,
    SeenObject,
    Thing,
    counted,
    is_about_picture,
    kind_of,
    relation_of,
)

PICTURE = "urn:sorites:picture#"
"""The namespace of the objects in a picture."""

_STEPS = {
    ex.And: "and", ex.Or: "or", ex.Some: "some", ex.Only: "only", ex.HasValue: "value", ex.HasSelf: "self",
    ex.Min: "min", ex.Max: "max", ex.Exactly: "exactly",
}  # fmt: skip


@dataclass(frozen=True, repr=False)
class PictureProof(Proof):
    objects: tuple[SeenObject, ...] = ()
    """The detections that this one step reads."""

    def to_json(self) -> dict[str, Any]:
        """A step that reads detections lists them as `objects`."""
        found = super().to_json()
        for step, written in zip(self.walk(), found["steps"], strict=True):
            written["step"] = step.step.partition(":")[0]
            if isinstance(step, PictureProof) and step.objects:
                written["objects"] = [each.to_json() for each in step.objects]
        return found


def objects_in(proofs: Sequence[Proof]) -> list[SeenObject]:
    """The detections that these proofs rest on."""
    steps = (step for proof in proofs for step in proof.walk() if isinstance(step, PictureProof))
    return list(dict.fromkeys(each for step in steps for each in step.objects))


class Witness:
    def __init__(self, overlay: Overlay) -> None:
        self._overlay, self._background = overlay, overlay.background
        self._sightings: dict[SeenObject, Proof] = {}

    def name(self, iri: str) -> str:
        short = self._background.kb.names.short
        if iri.startswith(SOME):
            return f"some-{short(class_of(iri))}"
        return local_name(iri) if iri.startswith(PICTURE) else short(iri)

    def prove(self, thing: Thing, expression: ex.ClassExpression) -> Proof:
        """That the thing is in the expression or is not, or else which of its clauses are unknown."""
        holds = self._overlay.verdict(thing, expression)
        if isinstance(expression, ex.Not):
            return self.prove(thing, expression.operand)
        claim = ClassAssertion(_id(thing), ex.Not(expression) if holds is False else expression)
        if expression == IS_PRESENT:
            if isinstance(thing, SeenObject):
                return PictureProof(claim, "seen", None, (self._sighting(thing),), self.name)
            return PictureProof(claim, "not-seen: no detection is linked to it", name=self.name)
        if isinstance(expression, ex.And | ex.Or):
            deciding = [each for each in expression.operands if self._overlay.verdict(thing, each) is holds]
            one_is_enough = holds is isinstance(expression, ex.Or)
            premises = [self.prove(thing, each) for each in deciding[: 1 if one_is_enough else None]]
        elif isinstance(expression, ex.Restriction) and is_about_picture(expression):
            premises = list(self._values(thing, expression, holds))
        elif holds is None:
            return PictureProof(
                claim, "unknown: the ontology neither says it nor rules it out", name=self.name
            )
        else:
            return self._inherited(thing, claim, expression)
        step = "unknown" if holds is None else ("" if holds else "not-") + _STEPS[type(expression)]
        return PictureProof(claim, step, None, tuple(premises), self.name)

    def _inherited(self, thing: Thing, claim: ClassAssertion, clause: ex.ClassExpression) -> Proof:
        kind = kind_of(thing)
        known = self._background.knowing(kind).kb.explain(kind, clause, brief=True)
        if not isinstance(thing, SeenObject):
            return known
        if claim.expression == ex.OneOf((kind,)):
            return self._sighting(thing)
        premises = (self._sighting(thing), self._renamed(known) if kind.startswith(SOME) else known)
        return PictureProof(claim, "kind: it has the facts of its kind", None, premises, self.name)

    def _renamed(self, proof: Proof) -> Proof:
        return Proof(
            proof.conclusion, proof.step, proof.axiom, tuple(map(self._renamed, proof.premises)), self.name
        )

    def _sighting(self, seen: SeenObject) -> Proof:
        if seen not in self._sightings:
            named = ex.Class(seen.iri) if seen.kind.startswith(SOME) else ex.OneOf((seen.iri,))
            step = f"detected: “{seen.seen_as}” at {seen.where}, confidence {seen.confidence:.2f}"
            self._sightings[seen] = PictureProof(
                ClassAssertion(seen.id, named), step, None, (), self.name, (seen,)
            )
        return self._sightings[seen]

    def _values(self, thing: Thing, clause: ex.Restriction, holds: bool | None) -> Iterator[Proof]:
        """Just enough values where a few settle it, and otherwise all that bear on it."""
        overlay, (filler, fewest, most) = self._overlay, counted(clause)
        judged = []
        for instances, is_value in overlay.values(thing, clause.role):
            best = max(instances, key=lambda each: (False, None, True).index(overlay.verdict(each, filler)))
            judged.append((best, is_value, overlay.verdict(best, filler)))
        sure = [each for each in judged if each[1] and each[2]]
        if holds is None:
            judged = [each for each in judged if each[2] is not False and each not in sure]
        elif (holds and most is None) or (most is not None and len(sure) > most):
            judged = sure[: fewest if most is None else most + 1]
        elif (relation := relation_of(clause.role)) and isinstance(thing, SeenObject):
            # Of all the objects, only those in the filler matter, wherever they stand.
            for other in overlay.objects:
                if other is not thing and overlay.verdict(other, filler) is not False:
                    yield self._placed(thing, relation, other)
                    yield self.prove(other, filler)
            return
        for value, is_value, _ in judged:
            if is_value or holds is None:
                yield self._pair(thing, clause.role, value)
                yield self.prove(value, filler)

    def _pair(self, thing: Thing, role: ex.Role, value: Thing) -> Proof:
        if (
            (relation := relation_of(role))
            and isinstance(thing, SeenObject)
            and isinstance(value, SeenObject)
        ):
            return self._placed(thing, relation, value)
        ends = (kind_of(value), kind_of(thing)) if role.inverse else (kind_of(thing), kind_of(value))
        fact = PropertyAssertion(ends[0], role.iri, ends[1])
        known = self._background.knowing(kind_of(thing)).kb.prove(fact)
        return known or PictureProof(
            fact, "unknown: the ontology neither says it nor rules it out", name=self.name
        )

    def _placed(self, first: SeenObject, relation: str, second: SeenObject) -> Proof:
        """The relation, or its opposite, as the boxes show it."""
        step = "boxes"
        if (second, relation, first) in self._overlay.relations:
            first, second = second, first
        elif (first, relation, second) not in self._overlay.relations:
            step = "too-close"
        fact = PropertyAssertion(first.id, relation, second.id)
        return PictureProof(
            fact, f"{step}: {first.where} and {second.where}", None, (), self.name, (first, second)
        )


def _id(thing: Thing) -> str:
    return thing.id if isinstance(thing, SeenObject) else thing
