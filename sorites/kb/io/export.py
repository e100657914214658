"""Asserted and inferred facts as triples, and triples as files."""

import gzip
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import nullcontext
from functools import lru_cache
from itertools import chain, count
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyoxigraph as ox

from sorites.errors import SoritesError, warn
from sorites.kb.hierarchy import role_hierarchy
from sorites.kb.io.mapping.rdf_graph import FIRST, NIL, REST
from sorites.kb.io.oxigraph import as_written, is_valid_iri, quads_of
from sorites.kb.ontology import Ontology
from sorites.kb.reasoners.rl.clauses import Predicate
from sorites.kb.reasoners.rl.facts import Facts
from sorites.kb.reasoners.rl.relations import Relation, joined, spread, unpack
from sorites.kb.terms import NO_IDS, Ids, Mask, Rows, distinct_rows
from sorites.logic.datatypes.values import NAME_PART, NAME_START
from sorites.logic.expressions import THING, Class, Role
from sorites.logic.namespaces import OWL, RDF, RDFS, SAME_AS, TYPE
from sorites.logic.terms import ListTerm, Literal, Term, Triple
from sorites.runtime.files import atomic_file
from sorites.runtime.inputs import refuse_overwriting

_FORMATS = {
    ".ttl": ox.RdfFormat.TURTLE,
    ".nt": ox.RdfFormat.N_TRIPLES,
    ".nq": ox.RdfFormat.N_QUADS,
    ".trig": ox.RdfFormat.TRIG,
    ".owl": ox.RdfFormat.RDF_XML,
    ".rdf": ox.RdfFormat.RDF_XML,
    ".xml": ox.RdfFormat.RDF_XML,
    ".jsonld": ox.RdfFormat.JSON_LD,
}
_STRUCTURAL = (".ofn", ".omn", ".owx")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_MOST_SPELLINGS = 250_000
"""A fact between two groups of names is written for every pair of them, up to this many."""


def format_of(path: Path) -> str:
    """The suffix that names its syntax."""
    suffix, known = Path(path.name.lower().removesuffix(".gz")).suffix, [*_FORMATS, *_STRUCTURAL]
    if suffix not in known:
        raise SoritesError(f"{path}: the name must end in one of {', '.join(known)}, and may add .gz")
    return suffix


def save_triples(
    triples: Iterable[Triple], prefixes: Mapping[str, str], path: Path, context: Ontology | None = None
) -> int:
    """Writes the triples, and returns how many there were. `context` tells the kinds of imported names."""
    suffix, counter = format_of(path), count()
    refuse_overwriting(path)
    triples = (triple for triple, _ in zip(triples, counter, strict=False))
    with atomic_file(path) as plain:
        is_packed = path.suffix.lower() == ".gz"
        file: Any
        with gzip.GzipFile("", "wb", 6, plain, mtime=0) if is_packed else nullcontext(plain) as file:
            if suffix in _FORMATS:
                write_triples(triples, prefixes, _FORMATS[suffix], file)
            else:
                ontology = Ontology.from_triples(triples)
                _write_axioms(ontology.in_context(context) if context else ontology, prefixes, suffix, file)
    return next(counter)


def _write_axioms(ontology: Ontology, prefixes: Mapping[str, str], suffix: str, file: BinaryIO) -> None:
    from sorites.kb.io.writers.contents import Contents
    from sorites.kb.io.writers.manchester import manchester_lines
    from sorites.kb.io.writers.spelling import functional_lines, owl_xml_lines

    lines = {".ofn": functional_lines, ".omn": manchester_lines, ".owx": owl_xml_lines}[suffix]
    for term in ontology.terms.items if suffix == ".owx" else ():
        _check_is_xml(term)
    usable = {prefix: namespace for prefix, namespace in sorted(prefixes.items()) if is_valid_iri(namespace)}
    file.writelines(f"{line}\n".encode() for line in lines(Contents(ontology), usable))


def write_triples(
    triples: Iterable[Triple], prefixes: Mapping[str, str], syntax: ox.RdfFormat, file: BinaryIO
) -> None:
    usable = {prefix: namespace for prefix, namespace in sorted(prefixes.items()) if is_valid_iri(namespace)}
    if syntax != ox.RdfFormat.RDF_XML:
        ox.serialize(quads_of(triples, as_written), file, syntax, prefixes=usable)
        return
    text = (
        ox.serialize(quads_of(map(_fit_for_xml, triples), as_written), None, syntax, prefixes=usable) or b""
    )
    file.write(text.replace(b"\r", b"&#13;"))  # XML would read a bare one as a line feed.


def _fit_for_xml(triple: Triple) -> Triple:
    _, predicate, value = triple
    if not _ends_in_a_name(predicate):
        raise SoritesError(f"RDF/XML cannot spell the property <{predicate}>: save as .ttl")
    _check_is_xml(value)
    return triple


def _check_is_xml(term: Term) -> None:
    if isinstance(term, Literal) and _NOT_IN_XML.search(term.lexical):
        raise SoritesError(f"XML cannot hold the control character in {term.lexical[:60]!r}: save as .ttl")


@lru_cache
def _ends_in_a_name(iri: str) -> bool:
    return iri != RDF + "li" and re.search(rf"[{NAME_START}][{NAME_PART}]*\Z", iri) is not None


def own_triples(ontology: Ontology) -> Iterator[Triple]:
    """Those of the files that were given, with their `owl:imports`, and all that was added since."""
    if not (imports := ontology.terms.imports):
        return ontology.triples()
    present, imported = dict.fromkeys(ontology.triples()), set(ontology.terms.triples(imports.rows))
    if gone := len(imported - present.keys()):
        warn(f"{gone:,} triples of the imports were removed, and will be back when this file is loaded")
    return chain((it for it in present if it not in imported), ontology.terms.triples(imports.statements))


def all_triples(ontology: Ontology, facts: Facts) -> Iterator[Triple]:
    """What was asserted, then what follows about individuals and the named hierarchies, each once."""
    terms = ontology.terms

    inferred = (*inferred_rows(facts, facts.relations), _same_names(facts))
    rows = np.concatenate([ontology.rows, *inferred, terms.rows(hierarchies(ontology))])
    rows = distinct_rows(rows[terms.is_name[rows[:, 0]]])
    heads: dict[Term, str] = {
        terms.items[whole]: str(terms.items[head]) for head, whole in ontology.survey.lists.items()
    }
    for subject, predicate, value in terms.triples(rows):
        if isinstance(value, ListTerm):
            cells: list[Triple] = []
            value = _spelt_out(value, heads, cells, terms.fresh_blank)
            yield from cells
        yield subject, predicate, value


def _spelt_out(
    term: Term, heads: dict[Term, str], cells: list[Triple], fresh: Callable[[], str]
) -> str | Literal:
    if not isinstance(term, ListTerm):
        return term
    if term not in heads:
        rest = NIL
        for item in reversed(term.items):
            cells += [(cell := fresh(), FIRST, _spelt_out(item, heads, cells, fresh)), (cell, REST, rest)]
            rest = cell
        heads[term] = rest
    return heads[term]


def hierarchies(ontology: Ontology) -> Iterator[Triple]:
    classes, roles = ontology.tbox.taxonomy, role_hierarchy(ontology.axioms)
    classes_above = {sub: list(classes.above(sub)) for sub in classes.parents}
    roles_above = {
        sub.iri: [sup.iri for sup in roles.above(sub) if not sup.inverse]
        for sub in roles.parents
        if not sub.inverse
    }
    for above, word in ((classes_above, "Class"), (roles_above, "Property")):
        pairs = dict.fromkeys((sub, sup) for sub in above for sup in above[sub] if sub != sup)
        for sub, sup in pairs:
            yield sub, f"{RDFS}sub{word}Of", sup
            if (sup, sub) in pairs:
                yield sub, f"{OWL}equivalent{word}", sup


def inferred_rows(facts: Facts, relations: Mapping[Predicate, Relation]) -> Iterator[Rows]:
    """Those of some of the facts that were derived, under every name."""
    terms, aliases = facts.terms, _Aliases(facts)
    for predicate, relation in relations.items():
        # Where names have merged, even a given fact is new under its other names.
        keys = relation.derived()
        if facts.equality:
            keys = joined([keys, relation.split(aliases.is_shared, predicate.arity)[1].keys])
        match predicate.meaning:
            case Class(iri) if predicate.meaning != THING:
                members = aliases.spread(keys)[1]
                yield _rows(members, terms.intern(TYPE), np.full(len(members), terms.intern(iri)))
            case Role(iri) if iri != SAME_AS:
                subjects, values = aliases.pairs(*unpack(keys))
                yield _rows(subjects, terms.intern(iri), values)


def _same_names(facts: Facts) -> Rows:
    groups = np.fromiter(facts.equality.groups, np.int64)
    left, right = _Aliases(facts).pairs(groups, groups)
    return _rows(left[left != right], facts.terms.intern(SAME_AS), right[left != right])


def _rows(subjects: Ids, predicate: int, values: Ids) -> Rows:
    return np.column_stack([subjects, np.full(len(subjects), predicate), values]).astype(np.int32)


class _Aliases:
    """Expands the representative of a sameAs group into all of its names."""

    def __init__(self, facts: Facts) -> None:
        things = facts.equality.of(np.arange(len(facts.terms))) if facts.equality else NO_IDS
        self._names, self._counts = things.argsort(kind="stable"), np.bincount(things, minlength=len(things))
        self._starts = self._counts.cumsum() - self._counts

    @property
    def is_shared(self) -> Mask:
        return self._counts > 1

    def spread(self, things: Ids) -> tuple[Ids, Ids]:
        if not len(self._names):
            return np.arange(len(things)), things
        rows, places = spread(self._starts[things], self._counts[things])
        return rows, self._names[places]

    def pairs(self, subjects: Ids, values: Ids) -> tuple[Ids, Ids]:
        if not len(self._names):
            return subjects, values
        is_huge = self._counts[subjects] * self._counts[values] > _MOST_SPELLINGS
        if (is_huge & (self._counts[subjects] > 1) & (self._counts[values] > 1)).any():
            warn(
                "some sameAs groups are too large to write every pair of their names, so those facts are "
                "written only to and from one name of each group"
            )
        rows, left = self.spread(subjects[~is_huge])
        again, right = self.spread(values[~is_huge][rows])
        (to, senders), (fro, receivers) = self.spread(subjects[is_huge]), self.spread(values[is_huge])
        return joined([left[again], senders, subjects[is_huge][fro]]), joined(
            [right, values[is_huge][to], receivers]
        )
