"""What was seen in a picture, as facts laid over a knowledge base."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sorites.english.lexicon import Lexicon
from sorites.english.reader.everyday.reader import EverydayReader
from sorites.generator.preparation.objects import default_objects
from sorites.kb.knowledge_base import KnowledgeBase
from sorites.kb.query.worlds.gaps import StatedGaps
from sorites.logic import expressions as ex
from sorites.logic.namespaces import LABEL, PRESENT, SCENE, SORITES, TYPE, XSD
from sorites.logic.proofs import Proof
from sorites.logic.terms import Literal, Triple
from sorites.perception.boxes import hull, inside, iou
from sorites.perception.colours import Palette
from sorites.perception.description import UNKNOWN, Description, Finding
from sorites.perception.evidence import PICTURE, PictureExplainer
from sorites.perception.linking import DEFAULT_EMBEDDER, EntityLink, Linker, nameable
from sorites.perception.seen import SeenObject, Thing, key_of
from sorites.scenes.background import CLOSED, SOME, Background, ready_for_pictures
from sorites.scenes.overlay import IS_PRESENT, Overlay
from sorites.scenes.relations import Box
from sorites.scenes.scene import Scene

_SAME_KIND_OVERLAP = 0.7
_ANY_KIND_OVERLAP = 0.85
_WITHIN_A_GROUP, _FILLING_A_GROUP = 0.8, 0.6
_Linked = tuple[Finding, EntityLink, Box]


class Unlinked(NamedTuple):
    finding: Finding
    reason: str

    def to_json(self) -> dict[str, object]:
        return self.finding.to_json() | {"reason": self.reason}


@dataclass(frozen=True, slots=True)
class Matches:
    """The objects come first, from left to right, then any individuals that were not seen."""

    expression: ex.ClassExpression
    sure: tuple[Thing, ...]
    undecided: tuple[Thing, ...]


class Grounder:
    """Make one for a knowledge base, and give it any number of pictures.

    `objects` is what a picture may show; by default, the ontology's `sorites:objects` if it has them.
    """

    def __init__(
        self, kb: KnowledgeBase, embedder: str | None = DEFAULT_EMBEDDER, objects: str | None = None
    ) -> None:
        stored_members = sorted(StatedGaps(kb.ontology).typical)
        self.kb = kb = ready_for_pictures(kb)
        self.lexicon = Lexicon(kb)
        self.background = Background(kb, stored_members)
        self._palette = Palette(self.background, self.lexicon)
        stated = default_objects(kb) if kb.ontology.annotations(SORITES + "objects") else None
        self.nameable = nameable(kb, self.lexicon, kb.parse(objects) if objects else stated)
        self.linker = Linker(self.lexicon, self.nameable, embedder)

    @cached_property
    def reader(self) -> EverydayReader:
        return EverydayReader(self.kb, self.lexicon, self.nameable, self._palette.can_show)

    def ground(self, description: Description) -> "Grounded":
        """Objects, named entities and people count. Two findings of one thing are one object."""
        named = (each for each in description.entities if each.label != UNKNOWN)
        findings = (*description.objects, *named, *description.people)
        links = self.linker.link(each.label for each in findings)
        linked: list[_Linked] = []
        unlinked: dict[tuple[str, Box | None], Unlinked] = {}
        for finding in findings:
            if isinstance(link := links[finding.label], EntityLink) and finding.box:
                linked.append((finding, link, finding.box))
            else:
                reason = link if isinstance(link, str) else "it has no box"
                unlinked[finding.label, finding.box] = Unlinked(finding, reason)
        for group in [each for each in linked if self._is_a_group(each, linked)]:
            linked.remove(group)
            unlinked[group[0].label, group[2]] = Unlinked(group[0], "it is a box round several others")
        return Grounded(self, tuple(self._objects(self._distinct(linked))), tuple(unlinked.values()))

    def _is_a_group(self, whole: _Linked, linked: list[_Linked]) -> bool:
        """Whether it is just the outline of two or more of its kind, as a bunch is of its bananas."""
        outline, (_, kind, box) = self.lexicon.outline, whole
        members = self._distinct(
            (finding, link, its)
            for finding, link, its in linked
            if kind.iri in (link.iri, *outline.types(link.iri), *outline.ancestors(link.iri))
            and inside(its, box) > _WITHIN_A_GROUP
            and iou(its, box) <= _SAME_KIND_OVERLAP
        )
        return len(members) > 1 and iou(hull(its for _, _, its in members), box) > _FILLING_A_GROUP

    def _distinct(self, linked: Iterable[_Linked]) -> list[_Linked]:
        kept: list[_Linked] = []
        # Of two findings in one place, an individual says more than a class.
        for finding, link, box in sorted(
            linked, key=lambda each: (each[1].iri not in self.lexicon.names, -each[0].confidence)
        ):
            if not any(
                iou(box, other) > (_SAME_KIND_OVERLAP if link.iri == its.iri else _ANY_KIND_OVERLAP)
                for _, its, other in kept
            ):
                kept.append((finding, link, box))
        return kept

    def _objects(self, kept: list[_Linked]) -> Iterator[SeenObject]:
        numbers = Counter[str]()
        for finding, link, box in sorted(kept, key=lambda each: each[2][0] + each[2][2] / 2):
            label, kind = self.lexicon.label(link.iri), self.background.kind_of(link.iri)
            stem = "_".join(re.findall(r"\w+", label)) or "object"
            numbers[stem] += 1
            id = f"{PICTURE}{stem}-{numbers[stem]}"
            yield SeenObject(
                link.iri,
                box,
                id,
                finding.confidence,
                kind=kind,
                label=label,
                seen_as=finding.label,
                linked_by=link.by,
                recoloured=self._palette.recoloured(kind, finding.colours),
            )


@dataclass(frozen=True)
class Grounded:
    grounder: Grounder
    objects: tuple[SeenObject, ...]
    """From left to right."""
    unlinked: tuple[Unlinked, ...]

    def query(self, expression: str | ex.ClassExpression, assume: str = CLOSED) -> Matches:
        """An expression that does not mention `scene:Present` is asked of the objects in the picture.

        By default a missing fact is false, and only a pair too close to call leaves a thing undecided.
        """
        asked = self.grounder.kb.parse(expression) if isinstance(expression, str) else expression
        if IS_PRESENT not in ex.walk(asked):
            asked = ex.And((IS_PRESENT, *(asked.operands if isinstance(asked, ex.And) else (asked,))))
        return self.instances(asked, assume)

    def instances(self, expression: ex.ClassExpression, assume: str = CLOSED) -> Matches:
        """The expression's instances among the seen objects and the ontology's other individuals."""
        overlay = self.overlay(assume)
        truth, objects = overlay.evaluate(expression), {each.id: each for each in self.objects}
        sure, undecided = (
            tuple(objects.get(key, key) for key in overlay.names(them)) for them in (truth.true, ~truth.known)
        )
        return Matches(expression, sure, undecided)

    def verdict(self, thing: Thing, expression: ex.ClassExpression, assume: str = CLOSED) -> bool | None:
        overlay = self.overlay(assume)
        return overlay.evaluate(expression).of(overlay.number(key_of(thing)))

    def explain(self, thing: Thing, expression: ex.ClassExpression, assume: str = CLOSED) -> Proof:
        """A proof that the thing is a match, or that it is not, or else what leaves it undecided."""
        return PictureExplainer(self.overlay(assume), self.objects).explain(key_of(thing), expression)

    def label(self, thing: Thing) -> str:
        return thing.label if isinstance(thing, SeenObject) else self.grounder.lexicon.label(thing)

    def overlay(self, assume: str) -> Overlay:
        if assume not in self._overlays:
            views = {each.id: each.recoloured.background for each in self.objects if each.recoloured}
            self._overlays[assume] = Overlay(self.grounder.background, self.scene, assume, views)
        return self._overlays[assume]

    @cached_property
    def scene(self) -> Scene:
        return Scene.of("picture", self.objects)

    @cached_property
    def _overlays(self) -> dict[str, Overlay]:
        return {}

    @property
    def prefixes(self) -> dict[str, str]:
        """The prefixes to write `triples` with."""
        return {**self.grounder.kb.names.prefixes, "scene": SCENE, "picture": PICTURE}

    def triples(self) -> Iterator[Triple]:
        """Each object with its box, its confidence and its kind's facts, then the spatial relations."""
        for each in self.objects:
            yield each.id, TYPE, PRESENT
            yield each.id, LABEL, Literal(each.label)
            yield each.id, SCENE + "seenAs", Literal(each.seen_as)
            if not each.kind.startswith(SOME):
                yield each.id, SCENE + "kind", each.iri
            for name, number in zip(
                ("confidence", "x", "y", "width", "height"), (each.confidence, *each.box), strict=True
            ):
                yield each.id, SCENE + name, Literal(f"{number:.4f}", XSD + "decimal")
            known = self.overlay(CLOSED).background_of(each.id)
            yield from ((each.id, *rest) for rest in known.statements(each.kind))
        yield from self.scene.relations
