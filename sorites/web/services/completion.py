"""The names and keywords that may come next in a class expression."""

import re
from collections.abc import Callable, Collection, Iterable
from itertools import islice

from sorites.errors import SoritesError
from sorites.kb.entity_index import LISTED_KINDS
from sorites.kb.knowledge_base import KnowledgeBase, state_of
from sorites.kb.names import PROPERTIES
from sorites.logic import expressions as ex
from sorites.logic.vocabulary import Kind
from sorites.web.services.listing import Json

_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|<[^<>\s]*>|[\w:%.-]+|\S""", re.DOTALL)
_COUNTING = ("min", "max", "exactly")
_QUANTIFIERS = ("some", "only", "value", *_COUNTING)
_JOINING, _OPENING = ("and", "or"), ("not", "inverse", "Thing")
_DATATYPES = tuple(
    f"xsd:{it}" for it in ("integer", "decimal", "string", "boolean", "dateTime", "double", "float")
)
_MOST_OFFERED = 12

_Fitting = tuple[Collection[str], Collection[Kind]]
"""The keywords, and the kinds of name."""


class Completer:
    def __init__(self, kb: KnowledgeBase, mention: Callable[[str], Json]) -> None:
        self._kb, self._index, self._mention = kb, state_of(kb).index, mention

    def names(self, word: str, kind: str) -> list[Json]:
        """For a box that holds one name, of one kind or of any."""
        return self._offers(self._found(word, [it for it in LISTED_KINDS if kind in ("", it)]))

    def after(self, before: str, word: str) -> list[Json]:
        """`word` is being typed, and `before` is the expression up to it."""
        tokens = _TOKEN.findall(before)
        keywords, kinds = self._fitting(tokens)
        found = self._found(word, kinds)
        if tokens[1:] and tokens[-1].lower() == "value" and (role := self._role_ending(tokens[:-1])):
            found = self._values_among(found, role)
        offered = [
            it
            for it in keywords
            if it.lower().removeprefix("xsd:").startswith(word.lower().removeprefix("xsd:"))
        ]
        return [] if word in offered else [*({"name": it} for it in offered), *self._offers(found)]

    def _fitting(self, tokens: list[str]) -> _Fitting:
        *_, previous, last = "", "", *(token.lower() for token in tokens)
        if tokens.count("[") > tokens.count("]") or last in _COUNTING:
            return (), ()
        if tokens.count("{") > tokens.count("}"):
            return (), [Kind.INDIVIDUAL] if last in "{," else ()
        if last == "value":
            return (("true", "false"), ()) if self._is_of_data(tokens[:-1]) else ((), [Kind.INDIVIDUAL])
        if last == "inverse" or (previous, last) == ("inverse", "("):
            return (), [Kind.OBJECT_PROPERTY]
        if last in ("some", "only") or previous in _COUNTING:
            joining = _JOINING if previous in _COUNTING else ()  # A count needs no class after it.
            if self._is_of_data(tokens[: -2 if joining else -1]):
                return (*joining, *_DATATYPES), ()
            return (*joining, *_OPENING), [Kind.CLASS, *PROPERTIES]
        if last in ("", "(", "not", "that", "¬", "⊓", "⊔", *_JOINING):
            return _OPENING, [Kind.CLASS, *PROPERTIES]
        if previous != "value" and self._role_ending(tokens):
            return _QUANTIFIERS if self._is_of_data(tokens) else (*_QUANTIFIERS, "Self"), ()
        return _JOINING, ()

    def _role_ending(self, tokens: list[str]) -> ex.Role | None:
        if len(tokens) > 3 and (tokens[-4].lower(), tokens[-3], tokens[-1]) == ("inverse", "(", ")"):
            tokens = ["inverse", tokens[-2]]
        *_, previous, last = "", "", *tokens
        try:
            return ex.Role(self._kb.names.resolve(last, PROPERTIES), previous.lower() == "inverse")
        except SoritesError:
            return None

    def _is_of_data(self, tokens: list[str]) -> bool:
        role = self._role_ending(tokens)
        return bool(role and Kind.OBJECT_PROPERTY not in self._kb.names.kinds(role.iri))

    def _values_among(self, found: list[tuple[str, str]], role: ex.Role) -> list[tuple[str, str]]:
        """The role's values come first, and then the rest of its range."""
        values = self._kb.query(ex.Some(role.inverted(), ex.THING), "derived").iris
        within = self._kb.query(ex.all_of(self._kb.ontology.tbox.domain(role.inverted())), "derived").iris
        return sorted(
            (it for it in found if it[0] in values or it[0] in within), key=lambda it: it[0] not in values
        )

    def _found(self, word: str, kinds: Collection[Kind]) -> list[tuple[str, str]]:
        fitting = [self._index.entities[kind] for kind in kinds]
        return [
            it for it in (self._index.search(word) if kinds else ()) if any(it[0] in each for each in fitting)
        ]

    def _offers(self, found: Iterable[tuple[str, str]]) -> list[Json]:
        """`matched` is the spelling that the word was found in. `hint` tells the fruit from the colour."""
        return [
            self._mention(iri)
            | {"matched": spelling, "hint": [it.label for it in self._kb[iri].asserted.types[:1]]}
            for iri, spelling in islice(found, _MOST_OFFERED)
        ]
