"""What the ontology's axioms and rules conclude from a scene.

The engine runs twice: on what the scene shows, and also on what it leaves open. Reasoning is monotone, so the
two results bound what holds.
"""

from collections import Counter
from collections.abc import Iterator, Mapping

from sorites.errors import warn, warnings_muted
from sorites.kb.knowledge_base import KnowledgeBase
from sorites.kb.query.worlds.gaps import members_of
from sorites.logic import expressions as ex
from sorites.logic.axioms import ClassAssertion, PropertyAssertion
from sorites.logic.namespaces import OPPOSITE, PRESENT, TYPE
from sorites.scenes.background import Background, Fact
from sorites.scenes.scene import Scene


def undecided_relations(scene: Scene) -> Iterator[tuple[str, str, str]]:
    """Those too close to call."""
    stated, keys = set(scene.relations), [each.key for each in scene.objects]
    for relation in (each for each in OPPOSITE if each not in scene.complete):
        pairs = ((a, relation, b) for a in keys for b in keys if a != b)
        yield from (pair for pair in pairs if pair not in stated and pair[::-1] not in stated)


class Consequences:
    """`sure` and `possible` speak of objects by their keys, and hold what their kinds alone do not give."""

    def __init__(self, background: Background, scene: Scene, views: Mapping[str, Background]) -> None:
        self._background = background
        kinds = {each.key: background.kind_of(each.name) for each in scene.objects}
        counts = Counter(kinds.values())
        # The only object of a kind is that individual, unless it is seen to differ. Any other is a copy.
        self.individuals = {
            key: kind
            if counts[kind] == 1 and kind in background.facts.number and key not in views
            else f"{key}/copy"
            for key, kind in kinds.items()
        }
        self.keys = {individual: key for key, individual in self.individuals.items()}
        for kind in background.named_in_axioms & {kind for kind in counts if counts[kind] > 1}:
            label = background.kb.names.label(kind)
            warn(f"a rule or axiom about scenes names “{label}”, and is not applied to several of them")
        name = self.individuals.__getitem__
        copies = [
            fact
            for key, kind in kinds.items()
            if name(key) != kind
            for fact in self._copy(name(key), kind, views.get(key, background))
        ]
        shown: list[Fact] = [ClassAssertion(name(key), ex.Class(PRESENT)) for key in kinds]
        shown += [PropertyAssertion(name(it.key), *seen) for it in scene.objects for seen in it.seen]
        shown += [PropertyAssertion(name(a), relation, name(b)) for a, relation, b in scene.relations]
        doubted: list[Fact] = [
            PropertyAssertion(name(a), how, name(b)) for a, how, b in undecided_relations(scene)
        ]
        if PRESENT not in scene.complete:
            doubted += [ClassAssertion(each, ex.Class(PRESENT)) for each in background.facts.names]
        # Each of two things may be left of the other, and an axiom may forbid both at once.
        with warnings_muted():
            before = background.kb.with_facts(copies)
            self.kb = before.with_facts(shown)
            known = set(self._facts(before))
            self.sure = set(self._facts(self.kb)) - known
            self.possible = set(self._facts(self.kb.with_facts(doubted))) - known

    def _copy(self, copy: str, kind: str, known: Background) -> Iterator[Fact]:
        for property, value in known.statements(kind):
            if property == TYPE:
                yield ClassAssertion(copy, ex.Class(str(value)))
            elif not self._background.schema.is_functional(ex.Role(property, True)):  # It would be its kind.
                yield PropertyAssertion(copy, property, value)

    def _facts(self, kb: KnowledgeBase) -> Iterator[Fact]:
        schema, key = self._background.schema, self.keys.get
        for iri in schema.classes:
            yield from (ClassAssertion(key(each, each), ex.Class(iri)) for each in members_of(kb, iri))
        for iri in (*schema.properties, *OPPOSITE):
            for a, b in kb.pairs(iri):
                yield PropertyAssertion(key(a, a), iri, key(b, b) if isinstance(b, str) else b)
