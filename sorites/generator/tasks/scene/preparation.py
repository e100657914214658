"""Choosing the objects and the assumption, and giving an ontology without individuals typical members."""

import re
from dataclasses import replace
from pathlib import Path

from sorites.english.lexicon import Lexicon
from sorites.errors import SoritesError, warn
from sorites.generator.preparation import Prepared
from sorites.generator.preparation.enrichment import enriched
from sorites.generator.preparation.objects import default_objects
from sorites.generator.tasks.scene.common_knowledge import UNASKED
from sorites.generator.tasks.scene.settings import AnyTableSettings
from sorites.kb.knowledge_base import KnowledgeBase
from sorites.kb.names import Names
from sorites.kb.ontology import Ontology
from sorites.kb.query.worlds.gaps import COMPLETE, StatedGaps, marked
from sorites.kb.typical import wants_typical_members, with_members_for_scenes
from sorites.logic import expressions as ex
from sorites.logic.namespaces import COCO, OPPOSITE, PRESENT, SORITES, XSD
from sorites.logic.signature import names_in
from sorites.logic.syntax.printing import manchester
from sorites.logic.terms import Literal, is_blank, local_name
from sorites.logic.vocabulary import Kind
from sorites.runtime.collector import collector_paused

_FEW_OBJECTS = 4
_MANY_MEMBERS = 200
_LOOKS = re.compile("colou?r|shape|material|made.?of|pattern", re.IGNORECASE)


@collector_paused()
def prepare(
    kb: KnowledgeBase, seed: int, settings: AnyTableSettings, lexicon: Path | None
) -> tuple[Prepared, AnyTableSettings, list[str]]:
    """The ontology to save, the settings with `objects` and `assume` filled in, and notes."""
    _refuse_a_scene(kb)
    kb, notes = enriched(kb, lexicon, settings.objects)
    asked = None if settings.objects is None else kb.parse(settings.objects)
    has_enough = (
        asked is not None
        and sum(not is_blank(each) for each in kb.query(asked, "derived").iris) >= _FEW_OBJECTS
    )
    if is_invented := not has_enough and wants_typical_members(kb):
        kb = with_members_for_scenes(kb, asked, seed)
        notes.append(
            "The ontology has few individuals, so questions are about a typical member of each class."
        )
    objects = asked or (ex.THING if is_invented and _is_a_terminology(kb) else default_objects(kb))
    has_marks = bool(marked(kb.ontology, COMPLETE))
    if settings.assume == "marked" and not has_marks:
        warn("nothing is marked sorites:complete, so under `assume='marked'` only what is refuted is false")
    if settings.photos:
        kb, settings = _for_photographs(kb, settings)
    prepared = Prepared.of(kb)
    names = Names(Ontology(kb.ontology.terms, kb.ontology.rows, prepared.prefixes, kb.ontology.survey))
    assume = settings.assume or ("marked" if has_marks else "listed")
    if is_invented and assume != "marked":
        notes.append(
            "A member counts as outside every class that the ontology does not put it in, though no axiom "
            "may say so; `assume='marked'` accepts only what is refuted."
        )
    return prepared, replace(settings, objects=manchester(objects, names.prefixed), assume=assume), notes


def _for_photographs(kb: KnowledgeBase, settings: AnyTableSettings) -> tuple[KnowledgeBase, AnyTableSettings]:
    """An ontology may say that apples are red, and a photograph show a green one.

    So looks are not asked about. All else is given as premises, unless the ontology is for photographs.
    """
    lexicon, properties = Lexicon(kb), [each.iri for each in kb.properties()]
    looks = {iri for iri in properties if _LOOKS.search(f"{local_name(iri)} {lexicon.label(iri)}")}
    ontology = kb.ontology.extended((iri, UNASKED, Literal("true", XSD + "boolean")) for iri in sorted(looks))
    is_apt = all(iri.startswith(COCO) for iri in properties)
    return KnowledgeBase(ontology, kb.unique_names, kb.rule_steps), replace(
        settings, premises=settings.premises or not is_apt
    )


def _is_a_terminology(kb: KnowledgeBase) -> bool:
    """So large that no one class is its subject, with the others there to describe it, as in pizza."""
    is_large = len(StatedGaps(kb.ontology).typical) > _MANY_MEMBERS
    return is_large and not kb.ontology.annotations(SORITES + "objects")


def _refuse_a_scene(kb: KnowledgeBase) -> None:
    relations = kb.ontology.entities(Kind.OBJECT_PROPERTY).intersection(OPPOSITE)
    if kb.query(ex.Class(PRESENT), "derived").iris or any(map(kb.pairs, relations)):
        raise SoritesError("the knowledge base already has a scene's facts (scene:Present or its relations)")
    is_known = relations or PRESENT in kb.ontology.entities(Kind.CLASS)
    if is_known and names_in(kb.ontology.axioms) & {PRESENT, *OPPOSITE}:
        raise SoritesError(
            "an axiom or rule mentions scene:Present or its relations; rules must need no scene"
        )
