"""From what a user writes to an IRI, and from an IRI to something readable."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from difflib import get_close_matches
from functools import cached_property
from itertools import chain, count
from typing import Protocol, Self, TypeAlias

from sorites.errors import SoritesError
from sorites.kb.ontology import Ontology
from sorites.logic.namespaces import LABEL, OBO, OBO_IN_OWL, SKOS, STANDARD_PREFIXES, obo_iri
from sorites.logic.syntax.lexical import is_bare_name, is_local_name, quote, unquote
from sorites.logic.terms import Literal, is_blank, local_name, split_iri
from sorites.logic.vocabulary import Kind

PROPERTIES = (Kind.OBJECT_PROPERTY, Kind.DATA_PROPERTY)
_LABELS = (LABEL, SKOS + "prefLabel")
_SYNONYMS = (OBO_IN_OWL + "hasExactSynonym", OBO_IN_OWL + "shorthand")
_ANY_LABELS = (*_LABELS, SKOS + "altLabel", *_SYNONYMS)
# These mean something else than their term, so they are hints and never names.
_INEXACT_SYNONYMS = tuple(f"{OBO_IN_OWL}has{scope}Synonym" for scope in ("Related", "Broad", "Narrow"))
_OBO_ID = re.compile(re.escape(OBO) + r"([A-Za-z]\w*)_[A-Za-z]*[0-9]+", re.ASCII)
_IRI = re.compile(r"[A-Za-z][\w+.-]*://|urn:")
_MOST_LISTED = 8
# The namespaces whose names come in with the imports that the package satisfies.
_SHIPPED = (
    SKOS,
    "http://www.w3.org/2008/05/skos-xl#",
    "http://purl.org/dc/",
    "http://xmlns.com/foaf/0.1/",
    "http://www.w3.org/2000/10/swap/pim/contact#",
    "http://www.w3.org/2003/01/geo/wgs84_pos#",
)
_Index = dict[str, list[str]]


class HasIri(Protocol):
    @property
    def iri(self) -> str: ...


Name: TypeAlias = str | HasIri
"""A short name, a label, an IRI, or an entity or answer."""


class Names:
    def __init__(self, ontology: Ontology) -> None:
        self._ontology = ontology
        self._local_names: dict[Kind, _Index] = {}
        self._short: dict[str, str] = {}

    def kinds(self, iri: str) -> Collection[Kind]:
        return [kind for kind in Kind if iri in self._ontology.entities(kind)]

    def resolve(self, name: str, kinds: Collection[Kind]) -> str:
        found = self.candidates(name, kinds)
        # Two names for one class, as when two ontologies are merged, leave nothing to choose.
        if len(found) > 1 and not self._ontology.tbox.equivalents(found[0]).issuperset(found):
            listed = ", ".join(map(self._told_apart, found[:_MOST_LISTED]))
            more = f" and {len(found) - _MOST_LISTED} more" if found[_MOST_LISTED:] else ""
            raise SoritesError(f"{name} is ambiguous: it could be {listed}{more}")
        if not found:
            raise SoritesError(self._why_unknown(name, kinds))
        return found[0]

    def iri(self, name: Name, *kinds: Collection[Kind]) -> str:
        """A name as Python passes it, in which a label needs no quotes. The groups are tried in turn."""
        text = getattr(name, "iri", name)
        if not isinstance(text, str) or not text:
            raise SoritesError(f"expected a name, a label, an IRI or an entity, not {name!r}")
        if any(text in self._ontology.entities(kind) for group in kinds for kind in group):
            return text
        spellings = [text, quote(text, "'")] if isinstance(name, str) else [f"<{text}>"]
        for spelling in spellings:
            for group in kinds:
                if self.candidates(spelling, group):
                    return self.resolve(spelling, group)
        raise SoritesError(
            self._why_unknown(f"<{text}>" if _IRI.match(text) else spellings[0], [*chain(*kinds)])
        )

    def knows(self, name: object, kinds: Collection[Kind] = tuple(Kind)) -> bool:
        text = getattr(name, "iri", name)
        spellings = [text, quote(text, "'")] if isinstance(text, str) and text else []
        return any(self.candidates(spelling, kinds) for spelling in spellings)

    def sought(self, name: object, kinds: Collection[Kind]) -> str | None:
        """The IRI that `in` looks for. A misspelt name is an error, as "no" would mislead."""
        if not isinstance(name, str):
            return getattr(name, "iri", None)
        is_iri = _IRI.match(name) or self._ontology.terms.find(name) >= 0
        return name if is_iri else self.iri(name, kinds)

    def label(self, iri: str) -> str:
        """The English or untagged label, else the local name."""
        return self._english_label(iri) or local_name(iri)

    def labels(self, iri: str) -> list[Literal]:
        """Every label that `resolve` takes, in any language."""
        values = (value for each in _ANY_LABELS for value in self._ontology.annotations(each).get(iri, ()))
        return [*dict.fromkeys(it for it in values if isinstance(it, Literal) and it.lexical.strip())]

    def short(self, iri: str) -> str:
        """The most readable spelling that names this entity alone."""
        if iri not in self._short:
            self._short[iri] = next(self._spellings(iri))
        return self._short[iri]

    def prefixed(self, iri: str) -> str:
        if is_blank(iri):
            return iri
        namespace, local = split_iri(iri)
        prefix = self._prefix_of.get(namespace)
        return self._id(iri) or (f"{prefix}:{local}" if prefix and is_local_name(local) else f"<{iri}>")

    def _id(self, iri: str) -> str | None:
        """Such as `GO:0005634`, where a prefix's namespace ends in an underscore."""
        stem, mark, local = iri.rpartition("_")
        prefix = self._prefix_of.get(stem + mark)
        return f"{prefix}:{local}" if prefix and is_local_name(local) else None

    def _told_apart(self, iri: str) -> str:
        label = self._id(iri) and self._english_label(iri)
        return f"{self.prefixed(iri)} ({label})" if label else self.prefixed(iri)

    @cached_property
    def prefixes(self) -> dict[str, str]:
        """The files' prefixes, the OBO id spaces, and one for each other namespace of a class or property."""
        declared = self._ontology.prefixes.items()
        prefixes = {p: ns for p, ns in sorted(declared) if re.fullmatch(r"([A-Za-z]([\w-]*\w)?)?", p)}
        prefixes |= STANDARD_PREFIXES
        schema = chain.from_iterable(map(self._ontology.entities, (Kind.CLASS, *PROPERTIES)))
        wanted = {split_iri(iri)[0] for iri in schema} | {prefixes.get("", "")}
        if OBO in wanted:
            entities = chain.from_iterable(map(self._ontology.entities, Kind))
            for space in sorted({id[1] for id in map(_OBO_ID.fullmatch, entities) if id}):
                prefixes.setdefault(space, f"{OBO}{space}_")
        for namespace in sorted(wanted - {ns for prefix, ns in prefixes.items() if prefix} - {""}):
            word = re.search(r"[A-Za-z][A-Za-z0-9]*", local_name(namespace))
            stem = word[0].lower() if word else "ns"
            options = chain([stem], (f"{stem}{number}" for number in count(2)))
            prefixes[next(p for p in options if p not in prefixes and p != "scene")] = namespace
        return prefixes

    @cached_property
    def _prefix_of(self) -> dict[str, str]:
        longest_first = sorted(self.prefixes, key=lambda prefix: (prefix in STANDARD_PREFIXES, -len(prefix)))
        return {self.prefixes[prefix]: prefix for prefix in longest_first if prefix}

    def _spellings(self, iri: str) -> Iterator[str]:
        kinds = self.kinds(iri)
        kinds = PROPERTIES if any(kind in PROPERTIES for kind in kinds) else kinds
        local, label = local_name(iri), self._english_label(iri)
        options = [local] if is_bare_name(local) and not is_blank(iri) else []
        if self._id(iri) and _OBO_ID.fullmatch(iri):
            options = []
        if label:
            is_opaque = re.search(r"\d{3}", local) is not None and label != local
            options.insert(0 if is_opaque else 1, quote(label, "'"))
        yield from (option for option in options if self.candidates(option, kinds) == [iri])
        yield self.prefixed(iri)

    def _english_label(self, iri: str) -> str | None:
        for property in _LABELS:
            values = self._ontology.annotations(property).get(iri, ())
            labels = [value for value in values if isinstance(value, Literal) and value.lexical.strip()]
            if english := [label for label in labels if label.language.partition("-")[0] in ("en", "")]:
                return min(english, key=lambda label: (label.language != "en", not label.language)).lexical
        return None

    def candidates(self, name: str, kinds: Collection[Kind]) -> list[str]:
        """A bare name is first a local name, and a quoted one first a label."""
        if name.startswith("'"):
            text = unquote(name)
            tiers = [self._labelled.get(text, []), self._with_local_name(text, kinds)]
            tiers += [self._loosely_labelled.get(text.casefold(), [])]
        elif name.startswith("<") or ":" in name:
            prefix, _, local = name.partition(":")
            tiers = [[name[1:-1] if name.startswith("<") else name]]
            tiers += [[self.prefixes[prefix] + local]] if prefix in self.prefixes else []
            tiers += [[obo_iri(prefix, local)]]
        elif found := self._with_local_name(name, kinds):
            tiers = [found]
        else:
            tiers = [self._labelled.get(name, []), self._synonymous.get(name, [])]
        for tier in tiers:
            if found := sorted(
                {iri for iri in tier for kind in kinds if iri in self._ontology.entities(kind)}
            ):
                return self._without_idle(found) if found[1:] else found
        return []

    def _without_idle(self, namesakes: list[str]) -> list[str]:
        """Importing FOAF does not make the ontology's own `Person` ambiguous, unless a fact uses FOAF's."""
        idle = [iri for iri in namesakes if iri.startswith(_SHIPPED)]
        if idle:
            facts = self._ontology.fact_rows()
            idle = [iri for iri in idle if self._ontology.terms.find(iri) not in facts]
        return [iri for iri in namesakes if iri not in idle] or namesakes

    def _with_local_name(self, name: str, kinds: Collection[Kind]) -> list[str]:
        found = [
            iri for kind in kinds if kind is not Kind.INDIVIDUAL for iri in self._index(kind).get(name, ())
        ]
        if Kind.INDIVIDUAL in kinds:
            namesakes = self._ontology.terms.parts.by_local_name.get(name, ())
            found += filter(self._ontology.entities(Kind.INDIVIDUAL).__contains__, namesakes)
        return found

    def _index(self, kind: Kind) -> _Index:
        if kind not in self._local_names:
            index = defaultdict(list)
            for iri in self._ontology.entities(kind):
                index[local_name(iri)].append(iri)
            self._local_names[kind] = index
        return self._local_names[kind]

    def _labels(self, *properties: str) -> Iterator[tuple[str, str]]:
        for property in properties:
            for iri, values in self._ontology.annotations(property).items():
                yield from ((value.lexical, iri) for value in values if isinstance(value, Literal))

    def _by_label(self, properties: tuple[str, ...], key: Callable[[str], str] = str) -> _Index:
        index = defaultdict(list)
        for label, iri in self._labels(*properties):
            index[key(label)].append(iri)
        return index

    @cached_property
    def _labelled(self) -> _Index:
        return self._by_label(_LABELS)

    @cached_property
    def _synonymous(self) -> _Index:
        return self._by_label(_SYNONYMS)

    @cached_property
    def _loosely_labelled(self) -> _Index:
        return self._by_label(_ANY_LABELS, str.casefold)

    def _why_unknown(self, name: str, kinds: Collection[Kind]) -> str:
        is_property = set(kinds) - {Kind.ANNOTATION_PROPERTY} == set(PROPERTIES)
        wanted = "property" if is_property else "entity" if set(kinds) == set(Kind) else " or ".join(kinds)
        prefix, colon, local = name.partition(":")
        if colon and name[0] not in "<'" and prefix not in self.prefixes:
            return (
                f"the prefix {prefix}: is not known; these are: {', '.join(f'{p}:' for p in self.prefixes)}"
            )
        text = (
            unquote(name) if name[0] == "'" else local_name(name[1:-1]) if name[0] == "<" else local or name
        )
        # An id that is one digit away is a different thing altogether.
        is_id = bool(colon) and self.prefixes.get(prefix, "").endswith("_")
        hint = None if is_id else self._inexactly(text, kinds) or self._nearest(text, kinds)
        suggestion = f". Did you mean {hint}?" if hint else ""
        if others := [kind for kind in Kind if kind not in kinds and self.candidates(name, [kind])]:
            if others[0] is Kind.INDIVIDUAL and Kind.CLASS in kinds and not hint:
                suggestion = f". Write {{{name}}} for the class of it alone, or use 'value' after a property"
            return f"{name} is {_a(others[0])}, not {_a(wanted)}{suggestion}"
        return f"there is no {wanted} called {name}{suggestion}"

    def _inexactly(self, text: str, kinds: Collection[Kind]) -> str:
        found = self._by_label(_INEXACT_SYNONYMS, str.casefold).get(text.casefold(), ())
        wanted = sorted({iri for iri in found if any(kind in kinds for kind in self.kinds(iri))})
        return " or ".join(map(self.short, wanted[:_MOST_LISTED]))

    def _nearest(self, text: str, kinds: Collection[Kind]) -> str | None:
        options: dict[str, str] = {}
        for kind in kinds:
            entities = self._ontology.entities(kind)
            options |= {label.casefold(): iri for label, iri in self._labels(*_LABELS) if iri in entities}
            options |= {local.casefold(): min(iris) for local, iris in self._index(kind).items()}
        near = get_close_matches(text.casefold(), options, 1, 0.7)
        return self.short(options[near[0]]) if near else None


class Iris(frozenset[str]):
    """A set of IRIs, whose `in` takes any name for them."""

    _names: Names | None = None

    def named_by(self, names: Names, kinds: Collection[Kind]) -> Self:
        self._names, self._kinds = names, kinds
        return self

    @property
    def labels(self) -> list[str]:
        return sorted(map(self._names.label if self._names else local_name, self), key=str.casefold)

    def __contains__(self, name: object) -> bool:
        if super().__contains__(name) or self._names is None:
            return super().__contains__(name)
        return (iri := self._names.sought(name, self._kinds)) is not None and super().__contains__(iri)

    def __getstate__(self) -> dict[str, object]:
        return {key: value for key, value in vars(self).items() if key != "_names"}


def _a(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
