"""The inferred class tree."""

from collections import defaultdict

from sorites.kb.knowledge_base import KnowledgeBase, state_of
from sorites.logic.expressions import NOTHING, THING
from sorites.logic.vocabulary import Kind


class ClassTree:
    """As in Protégé, the unsatisfiable classes stand under `owl:Nothing`."""

    def __init__(self, kb: KnowledgeBase, seconds: float) -> None:
        classes, self._stated = state_of(kb).index.entities[Kind.CLASS], kb.ontology.tbox.superclasses
        found = kb.classify(time_limit=seconds)
        # With no model at all, every class is unsatisfiable, and what is stated tells more.
        self.unsatisfiable = classes & found.unsatisfiable if found.superclasses else frozenset()
        rest = classes - self.unsatisfiable
        above = {iri: rest & {*self._stated(iri), *found.superclasses.get(iri, ())} for iri in rest}
        strictly = {iri: {it for it in sups if iri not in above[it]} for iri, sups in above.items()}
        self.equivalents = {iri: above[iri] - strictly[iri] - {iri} for iri in rest}
        self.parents = {
            iri: sups.difference(*map(strictly.__getitem__, sups)) for iri, sups in strictly.items()
        }
        self.parents |= {iri: {NOTHING.iri} for iri in self.unsatisfiable}
        self.children: dict[str, list[str]] = defaultdict(list)
        for iri, parents in self.parents.items():
            for parent in parents or [THING.iri]:
                self.children[parent].append(iri)
        self.children[THING.iri] += [NOTHING.iri] if self.unsatisfiable else []

    def is_inferred(self, sub: str, sup: str) -> bool:
        return sup != THING.iri and sup not in self._stated(sub)

    def path_to(self, iri: str) -> list[str]:
        """From a class at the top, by stated links where there are any."""
        path = [iri]
        while parents := self.parents.get(path[0], set()).difference(path):
            path.insert(0, min(parents, key=lambda parent: (self.is_inferred(path[0], parent), parent)))
        return path
