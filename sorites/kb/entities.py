"""One named thing of a knowledge base, as a Python programmer reads it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NoReturn

from sorites.errors import SoritesError
from sorites.kb.names import PROPERTIES, Name
from sorites.kb.query.entity_facts import asserted_types, inferred_types, inferred_values
from sorites.kb.state import State
from sorites.logic.axioms import PropertyAssertion
from sorites.logic.datatypes.python_values import to_python
from sorites.logic.terms import ListTerm, Literal, Term, is_blank
from sorites.logic.vocabulary import Kind

if TYPE_CHECKING:
    from sorites.kb.description import EntityDescription
    from sorites.kb.knowledge_base import KnowledgeBase
    from sorites.logic.axioms import Axiom


class ValueList(list[Any]):
    """A copy, which refuses the changes that would be taken for changes to the knowledge base."""

    def _refuse(self, *_: object) -> NoReturn:
        raise SoritesError("this list is a copy. To change values, call the entity's add, remove or set")

    append = extend = insert = remove = clear = __iadd__ = __setitem__ = __delitem__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class Entity:
    """A class, property or individual. It follows changes to its knowledge base, and equals its IRI.

    Examples:
        >>> from sorites import KnowledgeBase
        >>> lemon = KnowledgeBase.kitchen()["lemon"]
        >>> lemon["hasTaste"], lemon.asserted.types
        ([sour], [CitrusFruit])
    """

    __slots__ = ("_is_inferred", "_kb", "iri")
    __iter__ = None  # Or else Python would try `entity[0]`.

    def __init__(self, iri: str, kb: KnowledgeBase, is_inferred: bool = True) -> None:
        self.iri, self._kb, self._is_inferred = iri, kb, is_inferred

    @contextmanager
    def _state(self) -> Iterator[State]:
        with self._kb._turn:
            yield self._kb._state

    @property
    def label(self) -> str:
        return self._kb.names.label(self.iri)

    @property
    def kinds(self) -> list[str]:
        """Such as `["class"]`: several if the name is punned, and none once it is deleted."""
        return [kind.value for kind in self._kb.names.kinds(self.iri)]

    @property
    def asserted(self) -> Entity:
        """The same entity, with only the types and values that were stated."""
        return Entity(self.iri, self._kb, is_inferred=False)

    @property
    def types(self) -> list[Entity]:
        """The named classes that it is in, each before its superclasses."""
        with self._state() as state:
            found = (inferred_types if self._is_inferred else asserted_types)(state, self.iri)
            above = state.ontology.tbox.superclasses
            return ValueList(sorted(by_label(found, self._kb), key=lambda it: -len(above(it.iri))))

    def __getitem__(self, property: Name) -> list[Any]:
        """Its values of any property, as entities or Python values."""
        with self._state() as state:
            return self._values(state, state.names.iri(property, PROPERTIES, [Kind.ANNOTATION_PROPERTY]))

    @property
    def values(self) -> dict[str, list[Any]]:
        """By the short name of each object or data property for which it has some."""
        return self._values_by_name(*PROPERTIES)

    @property
    def annotations(self) -> dict[str, list[Any]]:
        return self._values_by_name(Kind.ANNOTATION_PROPERTY)

    @property
    def axioms(self) -> list[Axiom]:
        """The stated axioms and rules that mention it, plain facts aside."""
        return list(self._kb._state.index.axioms_about.get(self.iri, ()))

    def add(self, property: Name, *values: object) -> None:
        """Assert values: individuals or their names, or Python values, which take the range's datatype."""
        from sorites.kb.editing.values import facts_of

        with self._state() as state:
            self._kb._assert(facts_of(state, self.iri, property, values))

    def remove(self, property: Name, *values: object) -> None:
        """Withdraw values that were asserted."""
        from sorites.kb.editing.values import facts_of

        with self._state() as state:
            self._kb.remove([PropertyAssertion(*it) for it in facts_of(state, self.iri, property, values)])

    def set(self, property: Name, *values: object) -> None:
        """Assert these values in place of those that were."""
        from sorites.kb.editing.removal import without_triples
        from sorites.kb.editing.values import facts_of

        with self._kb.transaction(), self._state() as state:
            new = facts_of(state, self.iri, property, values)
            iri = state.names.iri(property, PROPERTIES, [Kind.ANNOTATION_PROPERTY])
            if old := [(self.iri, iri, it) for it in state.ontology.annotations(iri).get(self.iri, ())]:
                self._kb._reduce(without_triples(state.ontology, old))
            self._kb._extend(self._kb.ontology.extended(new))

    def describe(self) -> EntityDescription:
        """All that is known of it, to print."""
        from sorites.kb.description import describe

        with self._state() as state:
            return describe(self._kb[self], lambda iris: by_label(iris, self._kb), state)

    def _values_by_name(self, *kinds: Kind) -> dict[str, list[Any]]:
        with self._state() as state:
            iris = (
                iri for kind in kinds for iri in state.index.entities.get(kind, state.ontology.entities(kind))
            )
            found = {state.names.short(iri): values for iri in iris if (values := self._values(state, iri))}
            return dict(sorted(found.items()))

    def _values(self, state: State, property: str) -> list[Any]:
        ontology = state.ontology
        is_logical = any(property in ontology.entities(kind) for kind in PROPERTIES)
        terms: Iterable[Term]
        if self._is_inferred and is_logical:
            terms = inferred_values(state, self.iri, property)
        else:
            terms = ontology.about(self.iri).get(property, ())
        return ValueList(map(self._python, terms))

    def _python(self, term: Term) -> Any:
        if isinstance(term, ListTerm):
            return [*map(self._python, term.items)]
        return to_python(term) if isinstance(term, Literal) else Entity(term, self._kb)

    def __eq__(self, other: object) -> bool:
        return self.iri == (other.iri if isinstance(other, Entity) else other)

    def __hash__(self) -> int:
        return hash(self.iri)

    def __repr__(self) -> str:
        return self.iri if is_blank(self.iri) else self._kb.names.short(self.iri)

    def _repr_html_(self) -> str:
        return self.describe()._repr_html_()


def by_label(iris: Iterable[str], kb: KnowledgeBase) -> list[Entity]:
    label = kb.names.label
    return [Entity(iri, kb) for iri in sorted(iris, key=lambda iri: (label(iri).casefold(), iri))]
