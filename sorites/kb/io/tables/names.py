"""From the words in a table to the ontology's entities, or to new ones."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cached_property
from urllib.parse import quote, unquote

import numpy as np

from sorites.errors import SoritesError
from sorites.kb.ontology import Ontology
from sorites.logic import axioms as ax
from sorites.logic.datatypes.values import DATATYPES
from sorites.logic.expressions import Datatype, Faceted, Role
from sorites.logic.namespaces import LABEL, SKOS, SORITES, STANDARD_PREFIXES, TYPE, XSD
from sorites.logic.normal_forms import named_conjuncts
from sorites.logic.terms import STRING, Literal, Triple, is_blank, local_name, split_iri
from sorites.logic.vocabulary import Kind

TABLE = "urn:sorites:table#"
"""The namespace of new names, where there is no ontology."""
NUMBERED = "urn:sorites:table:"
"""Starts the namespace of one table's numbered rows."""

_IRI = re.compile(r"""<([A-Za-z][\w+.-]*:[^\s<>"{}|\\^`]*)>|((?:https?://|urn:)[^\s<>"{}|\\^`]+)""")
_WORD = re.compile(r"[^\W\d_]{3}")
_SEAM = re.compile(r"[\s_-]+|(?<=[a-z])(?=[A-Z])|(?<=[^\W\d_])(?=\d)")

_Index = dict[str, set[str]]


def words(name: str) -> str:
    """`hasColour`, `has_colour` and `Has colour` are one. `1-23` and `12-3` are not, nor `A-` and `A`."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return re.sub(r"(?<=[^\W\d_])[\s_-]+(?=[^\W_])|(?<=\d)[\s_-]+(?=[^\W\d_])", "", folded)


def _local(name: str) -> str:
    return "_".join(unicodedata.normalize("NFC", name).split())


def _spelling(name: str) -> tuple[str, ...]:
    """Without what only marks where a word starts. A code has no word in it: `CO` is not `Co`."""
    name = _local(name)
    return tuple(word[:1].lower() + word[1:] for word in _SEAM.split(name)) if _WORD.search(name) else (name,)


class TableNames:
    def __init__(self, ontology: Ontology) -> None:
        self.ontology, self.labels = ontology, list[Triple]()
        self.prefixes = {**ontology.prefixes, **STANDARD_PREFIXES}
        self._indexes: dict[Kind, tuple[_Index, ...]] = {}
        self._added: dict[tuple[Kind, object], str] = {}

    def explicit(self, text: str) -> str | None:
        """The IRI, if the text is one or has a known prefix. Such a name may be new."""
        if ":" not in text:
            return None
        if whole := _IRI.fullmatch(text):
            return whole[1] or whole[2]
        prefix, _, local = text.partition(":")
        if prefix in self.prefixes and " " not in local:
            return self.prefixes[prefix] + _escaped(local, safe="/%")
        return self.new(local) if not prefix and local else None

    def find(self, text: str, *kinds: Kind) -> str | None:
        """The entity with this local name or label. For a class or property, the same words will do."""
        if iri := self.explicit(text):
            return iri
        keys = [_local(text), unicodedata.normalize("NFC", text)]
        keys += [words(text)] if Kind.INDIVIDUAL not in kinds and _WORD.search(text) else []
        for tier, key in enumerate(keys):
            found = sorted({iri for kind in kinds for iri in self._index(kind)[tier].get(key, ())})
            # `label` is rdfs:label, though the ontology may also use sorites:label.
            found = [iri for iri in found if not iri.startswith(SORITES)] or found
            if found[1:]:
                raise SoritesError(
                    f"'{text}' is ambiguous: write {' or '.join(f'<{iri}>' for iri in found[:4])}"
                )
            if found:
                return found[0]
        return self._added.get(_key(text, kinds[0]))

    def find_property(self, text: str) -> str | None:
        """The ontology's own `note` comes before SKOS's."""
        own = self.find(text, Kind.OBJECT_PROPERTY, Kind.DATA_PROPERTY)
        return own or self.find(text, Kind.ANNOTATION_PROPERTY)

    def find_respelt(self, text: str, classes: Iterable[str]) -> str | None:
        """`Pale green` is `paleGreen` if that is in one of these classes. `Turkey` need not be `turkey`."""
        found = sorted(self._index(Kind.INDIVIDUAL)[2].get(words(text), ())) if _WORD.search(text) else []
        if not found:
            return None
        iri, types = found[0], self.ontology.annotations(TYPE).get(found[0], ())
        is_expected = not {up for it in types for up in self.ontology.tbox.above(str(it))}.isdisjoint(classes)
        if is_expected and not found[1:] and _spelling(text) in map(_spelling, self._names_of(iri)):
            return iri
        known = local_name(iri)
        raise SoritesError(f"'{text}' could be {known} or a new individual. Write {known} or :{_local(text)}")

    def range(self, role: Role) -> list[str]:
        """The named classes that are stated to hold its values."""
        return [iri for each in self.ontology.tbox.domain(role.inverted()) for iri in named_conjuncts(each)]

    def datatype(self, iri: str, seen: frozenset[str] = frozenset()) -> str | None:
        """What a property's range, or that of a property above it, says its values are."""
        if iri in DATATYPES and not iri.endswith("Literal"):
            return iri
        found = (
            self.datatype(other, seen | {iri}) for other in self._narrows.get(iri, ()) if other not in seen
        )
        if datatype := next(filter(None, found), None):
            return datatype
        # OWL holds a float apart from the decimal that looks like it, so new values follow the old.
        terms, rows = self.ontology.terms, self.ontology.rows
        old = terms.decode(rows[rows[:, 1] == terms.find(iri), 2])
        used = {value.datatype for value in old if isinstance(value, Literal)}
        return used.pop() if len(used) == 1 and used <= {XSD + "float", XSD + "double", STRING} else None

    @cached_property
    def _narrows(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for axiom in self.ontology.axioms:
            match axiom:
                case ax.Range(role, Datatype(wider) | Faceted(wider)):
                    found.setdefault(role.iri, []).insert(0, wider)
                case ax.DatatypeDefinition(name, Datatype(wider) | Faceted(wider)):
                    found.setdefault(name, []).append(wider)
                case ax.SubPropertyOf((role,), above):
                    found.setdefault(role.iri, []).append(above.iri)
        return found

    def nearest(self, text: str, *kinds: Kind) -> str | None:
        """The name that the text is probably a misspelling of."""
        options = {key: iris for kind in kinds for key, iris in self._index(kind)[2].items()}
        key = words(text)
        near = [f"has{key}"] if f"has{key}" in options else get_close_matches(key, options, 1, 0.8)
        return local_name(min(options[near[0]])) if near else None

    def new(self, text: str) -> str:
        return self._namespace + _escaped(_local(text))

    def add(self, text: str, kind: Kind) -> str:
        iri = self._added[_key(text, kind)] = self.new(text)
        if local_name(iri) != (label := unicodedata.normalize("NFC", text)):
            self.labels.append((iri, LABEL, Literal(label)))
        return iri

    @cached_property
    def _namespace(self) -> str:
        """The namespace of most of the ontology's own entities."""
        kinds, parts = (Kind.CLASS, Kind.OBJECT_PROPERTY, Kind.DATA_PROPERTY), self.ontology.terms.parts
        counts = Counter(split_iri(iri)[0] for kind in kinds for iri in self._named(kind))
        individuals = np.bincount(parts.namespace_of[self.ontology.survey.individuals]).tolist()
        for namespace, count in zip(parts.namespaces, individuals, strict=False):
            if count and namespace and not namespace.startswith(NUMBERED):
                counts[namespace] += count
        return max(sorted(counts), key=counts.__getitem__, default=self.prefixes.get("", TABLE))

    def _named(self, kind: Kind) -> Iterable[str]:
        return (
            iri for iri in self.ontology.entities(kind) if not (is_blank(iri) or iri.startswith(NUMBERED))
        )

    def _names_of(self, iri: str) -> list[str]:
        """An entity's local name, then its labels."""
        labels = (
            each for p in (LABEL, SKOS + "prefLabel") for each in self.ontology.annotations(p).get(iri, ())
        )
        return [unquote(local_name(iri)), *(each.lexical for each in labels if isinstance(each, Literal))]

    def _index(self, kind: Kind) -> tuple[_Index, ...]:
        if kind not in self._indexes:
            local, labelled, loose = self._indexes[kind] = tuple(defaultdict(set) for _ in range(3))
            for iri in self._named(kind):
                for at, name in enumerate(self._names_of(iri)):
                    (labelled if at else local)[unicodedata.normalize("NFC", name)].add(iri)
                    loose[words(name)].add(iri)
        return self._indexes[kind]


def _key(text: str, kind: Kind) -> tuple[Kind, object]:
    return kind, _local(text) if kind is Kind.INDIVIDUAL else _spelling(text)


def _escaped(local: str, safe: str = "") -> str:
    return local if local.isalnum() else "".join(c if c.isalnum() else quote(c, safe=safe) for c in local)
