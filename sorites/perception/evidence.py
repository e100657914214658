"""Proofs about a picture. Where one does not end at the ontology's statements, it ends at boxes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from sorites.kb.knowledge_base import state_of
from sorites.kb.query.explaining.explanation import Explainer, JudgedValue
from sorites.logic import expressions as ex
from sorites.logic.axioms import Assertion, ClassAssertion, PropertyAssertion
from sorites.logic.namespaces import OPPOSITE
from sorites.logic.normal_forms import bounds_of
from sorites.logic.proofs import ASSERTED, Proof, Statement
from sorites.logic.signature import signature
from sorites.logic.terms import local_name
from sorites.perception.seen import SeenObject
from sorites.scenes.background import SOME, class_of
from sorites.scenes.overlay import IS_PRESENT, Overlay, relation_of

PICTURE = "urn:sorites:picture#"
"""The namespace of the objects in a picture."""

_Said = TypeVar("_Said", bound=Statement)
_UNKNOWN = "unknown: the ontology neither says it nor rules it out"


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


class PictureExplainer(Explainer):
    _world: Overlay

    def __init__(self, overlay: Overlay, objects: Sequence[SeenObject]) -> None:
        super().__init__(overlay, self._about_objects, self._short)
        self._background, self._objects = overlay.background, {each.id: each for each in objects}
        self._sightings = {each.id: self._sighting(each) for each in objects}

    def explain(self, individual: str, expression: ex.ClassExpression) -> Proof:
        if isinstance(expression, ex.Not):
            return self.explain(individual, expression.operand)
        holds, sighting = self._holds(individual, expression), self._sightings.get(individual)
        claim = ClassAssertion(individual, ex.Not(expression) if holds is False else expression)
        if expression == IS_PRESENT:
            if sighting:
                return self._step(claim, "seen", sighting)
            return self._step(claim, "not-seen: no detection is linked to it")
        if isinstance(expression, ex.And | ex.Or) or self._world.is_about_scene(expression):
            proof = super().explain(individual, expression)
            return PictureProof(proof.conclusion, proof.step, proof.axiom, proof.premises, self._name)
        if holds is None:
            return self._step(claim, _UNKNOWN)
        kind = self._world.kind(individual)
        if sighting and claim.expression == ex.OneOf((kind,)):
            return sighting
        kb = self._world.background_of(individual).knowing(kind).kb
        known = kb.explain(kind, expression, "derived", brief=True)
        if not sighting:
            return known
        known = self._ending_at_pixels(known, self._objects[individual])
        known = self._renamed(known) if kind.startswith(SOME) else known
        return self._step(claim, "kind: it has the facts of its kind", sighting, known)

    def _grounds(
        self, individual: str, expression: ex.ClassExpression, holds: bool | None
    ) -> Iterable[Proof]:
        """A value is shown by the object that is it, so `value` is explained like `some`."""
        if isinstance(expression, ex.HasValue) and isinstance(expression.value, str):
            expression = ex.Some(expression.role, ex.OneOf((expression.value,)))
        return super()._grounds(individual, expression, holds)

    def _values(self, individual: str, role: ex.Role, filler: ex.Filler) -> Iterator[JudgedValue]:
        """A kind that is seen is shown by one of its objects that has its verdict."""
        for term, fills in super()._values(individual, role, filler):
            objects = self._world.names(self._world.of_kind.get(str(term), 0))
            if objects and isinstance(filler, ex.ClassExpression):
                yield JudgedValue(next(each for each in objects if self._holds(each, filler) is fills), fills)
            else:
                yield JudgedValue(term, fills)

    def _all_values(
        self, individual: str, restriction: ex.Restriction, values: list[JudgedValue]
    ) -> list[Proof]:
        """Every object that may be in the filler bears on a place, or on a verdict that is unknown."""
        counted, kind = bounds_of(restriction)[0].filler, self._world.kind
        is_place = relation_of(restriction.role) and individual in self._objects
        is_unknown = self._holds(individual, restriction) is None
        if isinstance(counted, ex.ClassExpression) and (is_place or is_unknown):
            maybe = self._world.possible_edges(restriction.role).lists.get(self._world.number(individual), ())
            kinds = {kind(str(self._world.term(restriction.role, each))) for each in maybe}
            others = (it for it in self._objects if (it != individual if is_place else kind(it) in kinds))
            bearing = dict.fromkeys([*values, *(JudgedValue(it, self._holds(it, counted)) for it in others)])
            settled = [it for it in values if it.fills and is_unknown]
            values = [it for it in bearing if it.fills is not False and it not in settled]
        return super()._all_values(individual, restriction, values)

    def _about_objects(self, fact: Assertion) -> Proof:
        """By the ontology's rules about scenes, or from boxes, or as their kinds have it."""
        if (found := self._world.consequences) and fact in found.sure and not self._is_shown(fact):
            derived = state_of(found.kb).prove(
                _with_individuals(fact, lambda each: found.individuals.get(each, each))
            )
            assert derived is not None
            return self._ending_at_boxes(derived, lambda each: found.keys.get(each, each))
        if isinstance(fact, PropertyAssertion) and fact.property in OPPOSITE:
            return self._placed(fact)
        seen = [self._objects[name] for _, name in signature(fact) if name in self._objects]
        fact = _with_individuals(fact, self._world.kind)
        for each in seen:
            if each.recoloured and (proof := state_of(each.recoloured.background.kb).prove(fact)):
                return self._ending_at_pixels(proof, each)
        kinds = (name for _, name in signature(fact) if name.startswith(SOME))
        kb = next((self._background.knowing(kind).kb for kind in kinds), self._background.kb)
        return state_of(kb).prove(fact) or self._step(fact, _UNKNOWN)

    def _is_shown(self, fact: Statement) -> bool:
        return (
            isinstance(fact, PropertyAssertion)
            and (fact.subject, fact.property, fact.object) in self._world.scene.relations
        )

    def _ending_at_boxes(self, proof: Proof, key: Callable[[str], str]) -> Proof:
        stated = _with_individuals(proof.conclusion, key)
        if isinstance(stated, PropertyAssertion) and self._is_shown(stated):
            return self._placed(stated)
        if isinstance(stated, ClassAssertion) and (stated.expression, proof.step) == (IS_PRESENT, ASSERTED):
            return self.explain(stated.individual, IS_PRESENT)
        premises = tuple(self._ending_at_boxes(each, key) for each in proof.premises)
        return PictureProof(stated, proof.step, proof.axiom, premises, self._name)

    def _ending_at_pixels(self, proof: Proof, seen: SeenObject) -> Proof:
        if not seen.recoloured:
            return proof
        if proof.conclusion == (fact := seen.recoloured.fact):
            step = f"colour: read from the pixels at {seen.where}"
            return PictureProof(replace(fact, subject=seen.id), step, None, (), self._name, (seen,))
        return replace(proof, premises=tuple(self._ending_at_pixels(each, seen) for each in proof.premises))

    def _placed(self, fact: PropertyAssertion) -> Proof:
        """The relation, or its opposite, as the boxes show it."""
        opposite = PropertyAssertion(str(fact.object), fact.property, fact.subject)
        fact = opposite if self._is_shown(opposite) else fact
        first, second = self._objects[fact.subject], self._objects[str(fact.object)]
        step = f"{'boxes' if self._is_shown(fact) else 'too-close'}: {first.where} and {second.where}"
        return PictureProof(fact, step, None, (), self._name, (first, second))

    def _sighting(self, seen: SeenObject) -> Proof:
        named = ex.Class(seen.iri) if seen.kind.startswith(SOME) else ex.OneOf((seen.iri,))
        step = f"detected: “{seen.seen_as}” at {seen.where}, confidence {seen.confidence:.2f}"
        return PictureProof(ClassAssertion(seen.id, named), step, None, (), self._name, (seen,))

    def _step(self, conclusion: Assertion, step: str, *premises: Proof) -> Proof:
        return PictureProof(conclusion, step, None, premises, self._name)

    def _renamed(self, proof: Proof) -> Proof:
        return replace(proof, premises=tuple(map(self._renamed, proof.premises)), name=self._name)

    def _short(self, iri: str) -> str:
        short = self._background.kb.names.short
        if iri.startswith(SOME):
            return f"some-{short(class_of(iri))}"
        return local_name(iri) if iri.startswith(PICTURE) else short(iri)


def _with_individuals(fact: _Said, other: Callable[[str], str]) -> _Said:
    if isinstance(fact, ClassAssertion):
        return replace(fact, individual=other(fact.individual))
    if isinstance(fact, PropertyAssertion):
        value = other(fact.object) if isinstance(fact.object, str) else fact.object
        return replace(fact, subject=other(fact.subject), object=value)
    return fact
