"""The Ontology page: the class tree, and what is known of one entity."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from sorites.errors import SoritesError
from sorites.kb.entity_index import LISTED_KINDS
from sorites.kb.knowledge_base import KnowledgeBase, state_of
from sorites.kb.names import PROPERTIES
from sorites.kb.query.entity_facts import inferred_values
from sorites.logic import expressions as ex
from sorites.logic.namespaces import RDFS, SKOS
from sorites.logic.proof_display import as_tree
from sorites.logic.syntax.printing import manchester, show, show_term
from sorites.logic.terms import Literal, Term, is_blank
from sorites.logic.vocabulary import Kind
from sorites.web.services.listing import Json, part_of
from sorites.web.services.tree import ClassTree

_NOTES = (RDFS + "comment", SKOS + "definition", "http://purl.obolibrary.org/obo/IAO_0000115")

_List = tuple[Callable[[], Sequence[Any]], Callable[[Any], object]]
"""How to find its items, and how to show one."""


class EntityPages:
    def __init__(self, kb: KnowledgeBase, seconds: float) -> None:
        self._kb, self._state, self._names = kb, state_of(kb), kb.names
        self._entities, self._tree = self._state.index.entities, ClassTree(kb, seconds)

    def mention(self, iri: str) -> Json:
        """`name` is how a query writes it."""
        kinds = (kind for kind in LISTED_KINDS if iri in self._entities[kind])
        is_bound = iri in (ex.THING.iri, ex.NOTHING.iri)
        return {
            "iri": iri,
            "label": self._names.label(iri),
            "name": self._names.short(iri),
            "kind": Kind.CLASS if is_bound else next(kinds, None),
            "unsatisfiable": iri in self._tree.unsatisfiable or iri == ex.NOTHING.iri,
        }

    def by_label(self, iris: Iterable[str]) -> list[str]:
        return sorted(iris, key=lambda iri: (iri != ex.NOTHING.iri, self._names.label(iri).casefold(), iri))

    def overview(self) -> Json:
        counts = {kind.value: len(self._entities[kind]) for kind in LISTED_KINDS}
        return {"counts": counts, "axioms": len(self._kb.ontology.axioms)} | self._first_parts("")

    def branch(self, iri: str, start: int, through: str) -> Json:
        """The classes directly below one, as far as `through` at least."""
        below = self.by_label(self._tree.children.get(iri, ()))
        return part_of(
            below, partial(self._class_under, iri), start, below.index(through) if through in below else 0
        )

    def entity(self, iri: str) -> Json:
        if (found := self.mention(iri))["kind"] is None:
            raise SoritesError(f"<{iri}> is not in the knowledge base")
        notes = (note for each in _NOTES for note in self._kb.ontology.annotations(each).get(iri, ()))
        others = (it for it in self._names.labels(iri) if it.lexical != found["label"])
        return found | self._first_parts(iri) | {
            "notes": [note.lexical for note in notes if isinstance(note, Literal)],
            "other_labels": [{"text": it.lexical, "language": it.language} for it in others],
            "path": self._tree.path_to(iri) if found["kind"] is Kind.CLASS else [],
        }  # fmt: skip

    def more(self, iri: str, name: str, start: int) -> Json:
        """The rest of one of an entity's lists or, with no IRI, of the ontology's."""
        if name not in (lists := self._lists(iri)):
            raise SoritesError(f"there is no list {name!r}")
        return part_of(lists[name][0](), lists[name][1], start)

    def _first_parts(self, iri: str) -> Json:
        return {"lists": {name: self.more(iri, name, 0) for name in self._lists(iri)}}

    def _lists(self, iri: str) -> dict[str, _List]:
        kb, tree, by_label, state = self._kb, self._tree, self.by_label, self._state
        if not iri:
            return {
                "properties": (self._properties, self.mention),
                "unusable": (lambda: kb.unusable, lambda it: f"{state.text_of(it)} ({it.reason})"),
                "contradictions": (lambda: kb.contradictions, as_tree),
            }
        axioms: _List = lambda: state.index.axioms_about.get(iri, []), lambda it: show(it, self._names.short)
        lists, kinds = {"axioms": axioms}, self._names.kinds(iri)
        if self.mention(iri)["kind"] is Kind.CLASS:
            lists["equivalents"] = (
                lambda: by_label(tree.equivalents.get(iri, ())),
                partial(self._class_over, iri),
            )
            lists["superclasses"] = (
                lambda: by_label(tree.parents.get(iri, ())),
                partial(self._class_over, iri),
            )
            lists["subclasses"] = (
                lambda: by_label(tree.children.get(iri, ())),
                partial(self._class_under, iri),
            )
            lists["members"] = lambda: by_label(kb.query(ex.Class(iri)).iris), self.mention
        if Kind.INDIVIDUAL in kinds:
            lists["facts"] = partial(self._facts_about, iri), self._fact
        if not set(PROPERTIES).isdisjoint(kinds):
            lists["pairs"] = partial(kb.pairs, iri), lambda pair: list(map(self._term, pair))
        return lists

    def _class_over(self, sub: str, iri: str) -> Json:
        return self.mention(iri) | {"inferred": self._tree.is_inferred(sub, iri)}

    def _class_under(self, sup: str, iri: str) -> Json:
        return self.mention(iri) | {
            "inferred": self._tree.is_inferred(iri, sup),
            "has_subclasses": bool(self._tree.children.get(iri)),
            "equivalents": sorted(map(self._names.label, self._tree.equivalents.get(iri, ()))),
        }

    def _properties(self) -> list[str]:
        return self.by_label({iri for kind in PROPERTIES for iri in self._entities[kind]})

    def _facts_about(self, iri: str) -> list[ex.Class | ex.HasValue]:
        pairs = ((p, it) for p in self._properties() for it in inferred_values(self._state, iri, p))
        named = (
            ex.HasValue(ex.Role(p), it)
            for p, it in pairs
            if isinstance(it, Literal) or (isinstance(it, str) and not is_blank(it))
        )
        return [*(ex.Class(each.iri) for each in self._kb[iri].types), *named]

    def _fact(self, fact: ex.Class | ex.HasValue) -> Json:
        """`expression` is what to ask a proof of."""
        property, value = (None, fact.iri) if isinstance(fact, ex.Class) else (fact.role.iri, fact.value)
        return {
            "property": property and self.mention(property),
            "value": self._term(value),
            "expression": manchester(fact, self._names.short),
        }

    def _term(self, term: Term) -> Json:
        if isinstance(term, str) and not is_blank(term):
            return self.mention(term)
        return {"label": show_term(term, self._names.short)}
