"""What a knowledge base knows before any picture is seen: true, false or unknown, of each kind of thing."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from sorites.kb.knowledge_base import KnowledgeBase
from sorites.kb.query.bits import numbers_in
from sorites.kb.query.worlds.completeness import partial_world
from sorites.kb.query.worlds.fact_index import FactIndex
from sorites.kb.query.worlds.gaps import TYPICAL_OF
from sorites.kb.query.worlds.partial_world import PartialWorld
from sorites.kb.typical import wants_typical_members, with_typical_members
from sorites.logic import expressions as ex
from sorites.logic.axioms import ClassAssertion, PropertyAssertion
from sorites.logic.namespaces import OPPOSITE, OWL, PRESENT, SCENE, TYPE
from sorites.logic.signature import names_in, signature
from sorites.logic.terms import Literal, Term, is_blank
from sorites.logic.vocabulary import Kind

Fact = ClassAssertion | PropertyAssertion

CLOSED = "all"
"""The assumption under which every missing fact is false, as in a query of the derived facts."""
SOME = "urn:sorites:some#"
"""Before a class's IRI, it names a member of which nothing else is known."""


def ready_for_pictures(kb: KnowledgeBase) -> KnowledgeBase:
    """With the words for scenes, and with typical members if the generator would add them."""
    if wants_typical_members(kb):
        kb = with_typical_members(kb)
    if all(map(kb.names.kinds, (PRESENT, *OPPOSITE))):
        return kb
    relations = "".join(f"<{iri}> a <{OWL}ObjectProperty> .\n" for iri in OPPOSITE)
    return kb.with_facts(f"@prefix scene: <{SCENE}> .\n<{PRESENT}> a <{OWL}Class> .\n{relations}")


class Background:
    """Shared by every picture. A kind is an individual, or `SOME` member of a class."""

    def __init__(self, kb: KnowledgeBase, objects: Sequence[str] = ()) -> None:
        """`objects` are typical members that have just what the axioms imply, as a dataset's premises say."""
        self.kb, self.facts, self.schema = kb, FactIndex(kb, objects), kb.ontology.tbox
        self.objects = objects
        self._knowledge: dict[str, PartialWorld] = {}
        about_scenes = [each for each in kb.ontology.axioms if names_in(each) & {PRESENT, *OPPOSITE}]
        self.speaks_of_scenes = bool(about_scenes)
        self.named_in_axioms = {
            name for kind, name in signature(tuple(about_scenes)) if kind is Kind.INDIVIDUAL
        }
        """The individuals that its axioms and rules about scenes name."""
        self._views: dict[str, Background] = {}

    def knowledge(self, assume: str) -> PartialWorld:
        if assume not in self._knowledge:
            self._knowledge[assume] = partial_world(self.facts, assume)
        return self._knowledge[assume]

    def kind_of(self, iri: str) -> str:
        """The one name of an individual; for a class, that of some member."""
        return self.facts.names[self.facts.number[iri]] if iri in self.facts.number else _some(iri)

    def knowing(self, kind: str) -> "Background":
        """This one, or for some member of a class a view of its own, so that it counts as no one's value."""
        if kind in self.facts.number:
            return self
        if kind not in self._views:
            iri = class_of(kind)
            text = (
                f"<{TYPICAL_OF}> a <{OWL}AnnotationProperty> .\n<{kind}> a <{iri}> ; <{TYPICAL_OF}> <{iri}> ."
            )
            self._views[kind] = Background(self.kb.with_facts(text))
        return self._views[kind]

    def verdict(self, kind: str, clause: ex.ClassExpression, assume: str) -> bool | None:
        """Of a clause that says nothing of the picture. None is unknown."""
        view = self.knowing(kind)
        found = view.knowledge(assume).evaluate(clause).of(view.facts.number[kind])
        if view is self or found is None or assume == CLOSED:
            return found
        # Some fruit may be any of the fruits, so each of them must agree.
        of_members = self.knowledge(assume).evaluate(clause)
        dissenting = of_members.false if found else self.facts.everyone & ~of_members.false
        return None if self.facts.members(class_of(kind)) & dissenting else found

    def candidates(self, expression: ex.ClassExpression, assume: str) -> list[str]:
        """The named individuals that are not known to be outside an expression about no picture."""
        names = (
            self.facts.names[number] for number in numbers_in(self.knowledge(assume).possible(expression))
        )
        return [name for name in names if not is_blank(name)]

    def values(self, kind: str, role: ex.Role) -> list[Term]:
        """Those that are derived."""
        facts = self.knowing(kind).facts
        return [facts.value(role, number) for number in facts.edges(role).lists.get(facts.number[kind], ())]

    def statements(self, kind: str) -> Iterator[tuple[str, str | Literal]]:
        """Its classes and values, stated or derived, each as a property and an object."""
        view = self.knowing(kind)
        facts, number = view.facts, view.facts.number[kind]
        yield from ((TYPE, iri) for iri in view.schema.classes if facts.members(iri) >> number & 1)
        for role in view._roles:
            values = (facts.value(role, each) for each in facts.edges(role).lists.get(number, ()))
            named = (each for each in values if isinstance(each, Literal) or not is_blank(each))
            yield from ((role.iri, value) for value in named if value != kind or view is self)

    @cached_property
    def _roles(self) -> list[ex.Role]:
        return [ex.Role(iri) for iri in self.schema.properties]


def _some(class_iri: str) -> str:
    return SOME + class_iri.replace("%", "%25").replace("#", "%23")


def class_of(kind: str) -> str:
    """The class of which a `SOME` kind is a member."""
    return kind.removeprefix(SOME).replace("%23", "#").replace("%25", "%")
