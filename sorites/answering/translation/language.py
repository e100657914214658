"""What a translation may say: as a list of names for the prompt, and as a schema that holds a model to it."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from sorites.answering.translation.linked import Linked
from sorites.answering.translation.wording import root_of
from sorites.english.reader import Reading
from sorites.english.reader.everyday.reader import EverydayReader
from sorites.english.tokens import tokenize
from sorites.errors import SoritesError
from sorites.kb.knowledge_base import KnowledgeBase
from sorites.logic import expressions as ex
from sorites.logic.namespaces import OPPOSITE, PRESENT
from sorites.logic.syntax.printing import manchester
from sorites.logic.terms import is_blank
from sorites.logic.vocabulary import Kind

FORM = "translated"

_KINDS = "which|count|exists|all|(at least|at most|exactly) ([0-9]{1,4})"
_TITLES = {
    Kind.CLASS: "Classes",
    Kind.OBJECT_PROPERTY: "Properties",
    Kind.DATA_PROPERTY: "Data properties",
    Kind.INDIVIDUAL: "Individuals",
}
_MOST_NAMES, _MOST_VALUES = 300, 40
_LONGEST_REPLY = 20_000
# llama.cpp applies a pattern to the JSON as written, where a quote would end the string.
_QUOTE = "`"
_LITERAL = f'(-?[0-9]+([.][0-9]+)?|true|false|{_QUOTE}[^{_QUOTE}"]*{_QUOTE})'
_WHOLE_DECIMAL = re.compile(r'"(-?[0-9]+)"\^\^xsd:decimal')
_BOUND = "(<|<=|>|>=) -?[0-9]+([.][0-9]+)?"


class Language:
    """It has only the names that the question speaks of, unless it is `wide`.

    A wide one has all of them or, of a large ontology, those that share most words with the question.
    """

    def __init__(self, kb: KnowledgeBase, reader: EverydayReader, question: Linked, wide: bool) -> None:
        lexicon, self._pictured = reader.lexicon, reader.sense.pictured
        self._kb, self._outline, self._short = kb, lexicon.outline, kb.names.short
        self._question, self.is_wide = question, wide
        # As in "is only sweet", or "is rich in a nutrient other than fat". A name is empty in `plain`.
        self._has_sets = any(
            word in ("only", "purely", "than") and not after for word, after in pairwise(question.plain)
        )
        spoken = [*(iri for each in question.mentions for iri in each.iris), *question.values]
        asked, self._names = set(map(root_of, question.words)), dict[Kind, list[str]]()
        for kind in _TITLES:
            every = kb.ontology.entities(kind)
            names = sorted(it for it in every if not is_blank(it)) if wide else dict.fromkeys(spoken)
            kept = [it for it in names if it in every and it not in (PRESENT, *OPPOSITE)]
            if len(kept) > _MOST_NAMES:
                kept.sort(key=lambda it: -len(asked & set(map(root_of, tokenize(lexicon.label(it))))))
            self._names[kind] = kept[:_MOST_NAMES]

    def spoken(self) -> str:
        """The names that the question speaks of, in its own order, and each value with its property."""
        values, short = self._question.values, self._short
        entries = []
        for phrase in self._question.phrases:
            entries += [short(role) for role in phrase.roles if values.get(role) == []]
            for iri in phrase.iris:
                entries += [f"{short(role)} value {short(iri)}" for role in values if iri in values[role]]
                entries += [short(iri)] * (iri in self._names[Kind.CLASS])
                entries += [f"{{{short(iri)}}}"] * (iri in self._things(wide=False))
        entries += [short(role) for role in values if not values[role]]
        return ", ".join(dict.fromkeys(entries))

    def vocabulary(self) -> Iterator[str]:
        """A property's values are listed with the first property that takes them, if they are few."""
        listed, names = set[str](), {kind: dict.fromkeys(self._names[kind], "") for kind in _TITLES}
        for role in names[Kind.OBJECT_PROPERTY]:
            if within := self._outline.range(ex.Role(role)):
                values = [] if listed.issuperset(self._values(role)) else self._values(role)
                shown = f": {', '.join(map(self._short, values))}" if values else ""
                names[Kind.OBJECT_PROPERTY][role] = f" (to {self._short(within[0])}{shown})"
                listed.update(values)
        for kind, title in _TITLES.items():
            if entries := [self._short(iri) + note for iri, note in names[kind].items() if iri not in listed]:
                yield f"{title}: {', '.join(entries)}"

    def schema(self) -> dict[str, Any]:
        """A pattern cannot match brackets in pairs, so that much is left to the parser."""
        openings = [r"\(", *["not "] * (self.is_wide or self._question.may_deny)]
        # Left to itself, a small model may repeat a clause until it runs out of tokens.
        more = "*" if self.is_wide else f"{{0,{len(self._question.mentions) + len(self._question.values)}}}"

        def series(openings: list[str], atoms: list[str]) -> str:
            clause = rf"({'|'.join(openings)})*({'|'.join(atoms)})\)*"
            return f"{clause}( (and|or) {clause}){more}"

        pattern = series([*openings, *self._restrictions(None)], self._atoms(None))
        topic = None if self.is_wide else self._question.topic
        if self._atoms(topic) != self._atoms(None):
            # What cannot be said of the topic, such as a colour of a box, must be inside a restriction.
            inner = [each + pattern for each in self._restrictions(topic)]
            pattern = series(openings, [*inner, *self._atoms(topic)])
        expression = {"type": "string", "pattern": f"^{pattern}$"}
        fields = {
            "kind": {"type": "string", "pattern": f"^({'|'.join(self._question.kinds)}|cannot)$"},
            "subject": expression,
            "condition": expression,
        }
        return {"type": "object", "properties": fields, "required": [*fields], "additionalProperties": False}

    def _atoms(self, topic: str | None) -> list[str]:
        names, either, things = self._names, self._either, self._things(self.is_wide or self._has_sets)
        classes = [it for it in names[Kind.CLASS] if self._is_akin(topic, [it])]
        atoms = [either([*classes, ex.THING.iri, *[PRESENT] * self.is_wide])]
        atoms += [rf"\{{{either(things)}(, {either(things)})*\}}"] * bool(things)
        listed = {
            it: self._values(it) if self.is_wide else self._question.values[it] for it in self._roles(topic)
        }
        atoms += [f"{either([role])} value {either(values)}" for role, values in listed.items() if values]
        if things and (roles := self._roles(None)):
            atoms.append(f"inverse {either(roles)} value {either(things)}")
        if things and (unlisted := [it for it in listed if not listed[it]]):
            atoms.append(f"{either(unlisted)} value {either(things)}")
        if data := names[Kind.DATA_PROPERTY]:
            atoms.append(
                rf"{either(data)} (value {_LITERAL}|some xsd:(decimal|integer)\[{_BOUND}(, {_BOUND})?\])"
            )
        return atoms

    def write(self, reading: Reading) -> str:
        subject, condition = (
            _WHOLE_DECIMAL.sub(r"\1", manchester(it, self._short)).replace('"', _QUOTE)
            for it in (reading.subject, reading.condition)
        )
        return json.dumps(
            {"kind": reading.quantifier, "subject": subject, "condition": condition}, ensure_ascii=False
        )

    def read(self, reply: str) -> Reading | None:
        """None if the model says that it cannot be translated. A reply is only ever parsed."""
        found = _last_object(reply[-_LONGEST_REPLY:])
        if found["kind"] == "cannot":
            return None
        if not (kind := re.fullmatch(_KINDS, str(found["kind"]))):
            raise SoritesError(
                '"kind" must be one of which, count, exists, all, at least N, at most N, exactly N'
            )
        parts = []
        for key in ("subject", "condition"):
            if not isinstance(text := found.get(key), str):
                raise SoritesError(f'"{key}" must be a class expression in a string')
            try:
                parts.append(self._kb.parse(text.replace(_QUOTE, '"')))
            except (SoritesError, RecursionError) as error:
                raise SoritesError(f'in "{key}": {error}') from None
        if not kind[1]:
            return Reading(kind[0], FORM, parts[0], parts[1])
        how_many = (
            0 if kind[1] == "at most" else int(kind[2]),
            None if kind[1] == "at least" else int(kind[2]),
        )
        return Reading("exists", FORM, parts[0], parts[1], how_many)

    def _things(self, wide: bool) -> list[str]:
        """The individuals that may stand alone, and not only as a property's value."""
        values = {it for each in self._question.values.values() for it in each} - self._pictured
        return [it for it in self._names[Kind.INDIVIDUAL] if wide or it not in values]

    def _roles(self, topic: str | None, inverse: bool = False) -> list[str]:
        places = [it for it in OPPOSITE if self.is_wide or it in self._question.values]
        roles = (*self._names[Kind.OBJECT_PROPERTY], *places)
        return [it for it in roles if self._is_akin(topic, self._outline.range(ex.Role(it, not inverse)))]

    def _is_akin(self, topic: str | None, classes: list[str]) -> bool:
        ancestors = self._outline.ancestors
        return not (topic and classes) or not set(ancestors(topic)).isdisjoint(ancestors(classes[0]))

    def _restrictions(self, topic: str | None) -> Iterator[str]:
        """How one may begin. A count is one of the question's own."""
        quantifiers = ["some", *["only"] * (self.is_wide or self._question.may_say_only)]
        quantifiers += ["(min|max|exactly) [0-9]+"] * self.is_wide
        for fewest, most in self._question.counts:
            bound = "min" if most is None else "exactly" if fewest == most else "max"
            quantifiers.append(f"{bound} {fewest if most is None else most}")
        for inverse in (False, True):
            if roles := list(filter(self._may_restrict, self._roles(topic, inverse))):
                yield f"{'inverse ' * inverse}{self._either(roles)} ({'|'.join(dict.fromkeys(quantifiers))}) "

    def _may_restrict(self, role: str) -> bool:
        """Where a colour or the like is named, `value` is all that its property needs."""
        if self.is_wide or not (self._question.values[role] and self._values(role)):
            return True
        return self._has_sets or self._outline.range(ex.Role(role))[0] in self._names[Kind.CLASS]

    def _values(self, role: str) -> list[str]:
        """Its range's members, such as the colours. Empty if they are many, or things that pictures show."""
        named = sorted(
            it for it in self._outline.values(ex.Role(role)) if isinstance(it, str) and not is_blank(it)
        )
        is_listed = len(named) <= _MOST_VALUES and self._pictured.isdisjoint(named)
        return named if is_listed and self._outline.range(ex.Role(role)) else []

    def _either(self, iris: Iterable[str]) -> str:
        # `re.escape` also escapes spaces and hyphens, which JSON Schema's patterns do not allow.
        names = [it for it in map(self._short, iris) if not {'"', "\\"} & set(it)]
        return "({})".format("|".join(re.sub(r"[][^$.(){}|*+?]", r"\\\g<0>", it) for it in names))


def _last_object(text: str) -> dict[str, object]:
    """A model may think aloud first, and may put its JSON in a code block."""
    for brace in reversed(list(re.finditer(r'\{\s*"', text))):
        try:
            found = json.JSONDecoder().raw_decode(text, brace.start())[0]
        except (ValueError, RecursionError):
            continue
        if "kind" in found:
            return dict(found)
    raise SoritesError('it holds no JSON object with a "kind"')
