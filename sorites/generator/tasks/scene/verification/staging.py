"""Checking a scene record, and turning it into the facts that it asserts."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache

from sorites.datasets.records import Manifest
from sorites.kb.reference.model import FactModel
from sorites.kb.reference.three_valued import Stage
from sorites.logic.terms import local_name
from sorites.scenes.relations import relations_of
from sorites.scenes.scene import Scene

_ROUNDING = 2e-4


class Stager:
    def __init__(
        self, manifest: Manifest, model: FactModel, objects: frozenset[str], label: Callable[[str], str]
    ) -> None:
        self._objects, self._label = objects, label
        self.iri = cache(manifest.iri)
        self.thing = cache(lambda name: model.thing(manifest.iri(name)))

    def stage(self, scene: Scene) -> Stage:
        thing, iri = self.thing, self.iri
        return Stage(
            frozenset(thing(each.name) for each in scene.objects),
            frozenset((thing(a), iri(relation), thing(b)) for a, relation, b in scene.relations),
        )

    def faults(self, scene: Scene, stage: Stage) -> Iterator[str]:
        for each in scene.objects:
            x, y, width, height = each.box
            if self.thing(each.name) not in self._objects:
                yield f"{each.name} is not among the objects that may stand in a scene"
            if scene.photo and each.name not in scene.complete:
                yield f"{each.name} is not among the objects that are `complete` in it"
            if min(width, height) <= 0 or max(x + width, y + height) > 1 + _ROUNDING:
                yield f"the box of {each.name} is empty or leaves the picture"
        labels = Counter(self._label(self.iri(each.name)) for each in scene.objects)
        if repeated := [label for label, count in labels.items() if count > 1]:
            yield f"it has two things called {repeated[0]!r}"
        elif len(stage.present) < len(scene.objects):
            yield "it has one thing twice, under two names"
        shown = set(relations_of({self.thing(each.name): each.box for each in scene.objects}))
        for relations, complaint in (
            (stage.relations - shown, "its boxes do not show the relation"),
            (set() if scene.photo else shown - stage.relations, "it lacks a relation that its boxes show:"),
        ):
            if relations:
                yield f"{complaint} {' '.join(local_name(str(name)) for name in min(relations, key=str))}"
