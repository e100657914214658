"""What a translation may say: as a list of names for the prompt, and as a schema that holds a model to it."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from sorites.answering.meanings import stems_of
from sorites.english.reader import Reading
from sorites.english.reader.everyday.reader import EverydayReader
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
    """Of a large ontology, it has the names that share most words with the question."""

    def __init__(self, kb: KnowledgeBase, reader: EverydayReader, question: str) -> None:
        lexicon, self._pictured = reader.lexicon, reader.sense.pictured
        self._kb, self._outline, self._short = kb, lexicon.outline, kb.names.short
        asked, self._names = set(stems_of(question)), dict[Kind, list[str]]()
        for kind in _TITLES:
            names = sorted(
                {it for it in kb.ontology.entities(kind) if not is_blank(it)} - {PRESENT, *OPPOSITE}
            )
            if len(names) > _MOST_NAMES:
                names.sort(key=lambda iri: -len(asked.intersection(stems_of(lexicon.label(iri)))))
            self._names[kind] = names[:_MOST_NAMES]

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
        names, either = self._names, self._either
        roles, individual = [*names[Kind.OBJECT_PROPERTY], *OPPOSITE], either(names[Kind.INDIVIDUAL])
        atoms = [either([*names[Kind.CLASS], PRESENT, ex.THING.iri])]
        if names[Kind.INDIVIDUAL]:
            unlisted = either(it for it in roles if not self._values(it))
            atoms += [
                rf"\{{{individual}(, {individual})*\}}",
                f"({unlisted}|inverse {either(roles)}) value {individual}",
            ]
            atoms += [
                f"{either([it])} value {either(values)}" for it in roles if (values := self._values(it))
            ]
        if data := names[Kind.DATA_PROPERTY]:
            atoms.append(
                rf"{either(data)} (value {_LITERAL}|some xsd:(decimal|integer)\[{_BOUND}(, {_BOUND})?\])"
            )
        opening = rf"not |\(|(inverse )?{either(roles)} (some|only|(min|max|exactly) [0-9]+) "
        clause = rf"({opening})*({'|'.join(atoms)})\)*"
        expression = {"type": "string", "pattern": f"^{clause}( (and|or) {clause})*$"}
        fields = {
            "kind": {"type": "string", "pattern": f"^({_KINDS}|cannot)$"},
            "subject": expression,
            "condition": expression,
        }
        return {"type": "object", "properties": fields, "required": [*fields], "additionalProperties": False}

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
