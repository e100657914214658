"""SKOS's own axioms, for an ontology that uses its relations and does not import it, as few thesauri do."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from sorites.kb.io.mapping.triple_index import Survey, survey
from sorites.kb.io.syntaxes.detect import open_source
from sorites.kb.io.syntaxes.triples import read_triples
from sorites.kb.terms import Terms
from sorites.logic import axioms as ax
from sorites.logic.namespaces import SKOS
from sorites.logic.signature import signature
from sorites.logic.vocabulary import Kind

_Mentions = list[tuple[Kind, str]]


def with_skos(known: Survey) -> Survey:
    """With the axioms that bear on what it uses. They have no triples, and so are never saved.

    Many ontologies have `skos:exactMatch` as a remark on a class. That stays a remark.
    """
    entities = {kind: set(known.entities[kind]) for kind in (Kind.CLASS, Kind.OBJECT_PROPERTY)}
    otherwise = known.entities[Kind.DATA_PROPERTY] | known.entities[Kind.ANNOTATION_PROPERTY]
    waiting = {
        axiom: names for axiom, names in _schema().items() if otherwise.isdisjoint(it for _, it in names)
    }

    def applies(axiom: ax.Axiom) -> bool:
        is_used = [iri in entities[kind] for kind, iri in waiting[axiom]]
        if isinstance(axiom, ax.DisjointClasses):
            return all(is_used)
        return any(is_used) if isinstance(axiom, ax.InverseProperties) else is_used[0]

    axioms = dict.fromkeys(known.axioms)
    while found := list(filter(applies, waiting)):
        for axiom in found:
            axioms[axiom] = None
            for kind, iri in waiting.pop(axiom):
                entities[kind].add(iri)
    more = {kind: frozenset(names) for kind, names in entities.items()}
    return replace(known, axioms=tuple(axioms), entities={**known.entities, **more})


@cache
def _schema() -> dict[ax.Axiom, _Mentions]:
    """Less those on a collection's members, whose ranges are beyond the rule engine and of little use."""
    path, terms = Path(__file__).with_name("syntaxes") / "vocabularies/skos.ttl", Terms()
    axioms = survey(terms, read_triples(open_source(path), terms)[0]).axioms
    mentions = {axiom: list(signature(axiom)) for axiom in axioms}
    return {
        axiom: names
        for axiom, names in mentions.items()
        if not (isinstance(axiom, ax.Range | ax.Characteristic) and names[0][1].startswith(SKOS + "member"))
    }
