"""What the tasks that ask about things on a table share: clauses, wording, proofs and checks."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import ClassVar

from sorites.datasets.folder import DatasetFolder
from sorites.datasets.names import ThingNames
from sorites.datasets.records import FORMAT, Manifest
from sorites.english.lexicon import Lexicon
from sorites.english.lexicon.anonymous import with_anonymous_names
from sorites.english.lexicon.spelling import is_code
from sorites.english.writer.framing import Framing
from sorites.english.writer.narration import Narrator
from sorites.english.writer.questions import Writer
from sorites.errors import SoritesError
from sorites.generator.items import Item, Stored, Summary, from_lines
from sorites.generator.photos.album import Album
from sorites.generator.photos.staging import Finder
from sorites.generator.preparation.objects import usable_objects
from sorites.generator.task import Task, Verifier
from sorites.generator.tasks.scene.analysis.analyst import SceneAnalyst
from sorites.generator.tasks.scene.clause_index import ClauseIndex
from sorites.generator.tasks.scene.explanation.evidence import Evidence
from sorites.generator.tasks.scene.explanation.premises import Premises
from sorites.generator.tasks.scene.explanation.rationales import Rationales
from sorites.generator.tasks.scene.lines import LineWriter, summary_of
from sorites.generator.tasks.scene.preparation import prepare
from sorites.generator.tasks.scene.settings import AnyTableSettings, TableSettings
from sorites.generator.tasks.scene.shortfalls import grouped, why_nothing
from sorites.generator.tasks.scene.verification.inspection import Inspector
from sorites.kb.knowledge_base import KnowledgeBase
from sorites.logic import expressions as ex
from sorites.logic.terms import local_name

_FEWEST_OBJECTS = 4
USUAL_SIZES = (5, 9)
_MOST_NAMED = 6
_MEANINGS = {
    "marked": "what is marked sorites:complete is complete",
    "listed": "named classes are complete, and so are an individual's values for a property once it has one",
    "all": "every fact is listed, so what is missing is false",
}


class TableTask(Task[AnyTableSettings]):
    analyst = SceneAnalyst
    inspector: ClassVar[type[Inspector]] = Inspector
    prepare = staticmethod(prepare)

    def __init__(
        self, kb: KnowledgeBase, seed: int, settings: AnyTableSettings, largest: int = USUAL_SIZES[1]
    ) -> None:
        """`largest` is the most objects in a scene, unless the settings say."""
        assert settings.objects and settings.assume, "`prepare` fills these in"
        super().__init__(kb, seed, settings)
        lexicon = Lexicon(kb)
        stage = kb.parse(settings.objects)
        objects, self._notes = usable_objects(kb, lexicon, stage, seed)
        if len(objects) < _FEWEST_OBJECTS:
            raise SoritesError(
                f"too few possible questions: scenes need at least {_FEWEST_OBJECTS} named individuals to "
                f"draw on, and `{settings.objects}` has {len(objects)}. "
                + " ".join([*self._notes, "Add individuals, or widen `objects=`."])
            )
        self._notes += _left_out(lexicon, kb.names.short)
        named = [part.iri for part in ex.walk(stage) if isinstance(part, ex.Class)]
        self._labels = [
            lexicon.label(iri) for iri in named if is_code(local_name(iri)) and not lexicon.is_opaque(iri)
        ]
        """The labels of those classes in `objects` whose names are only codes."""
        self._sizes = _scene_sizes(settings, len(objects), largest)
        self._objects, self._lexicon = len(objects), lexicon
        self.settings = replace(settings, scene_size=self._sizes)
        index, writer = (
            ClauseIndex(kb, lexicon, objects, seed, settings),
            Writer(lexicon, bool(settings.photos)),
        )
        if not any(clause.topic for clauses in index.groups.values() for clause in clauses):
            self._notes.append("No property tells these objects apart, so questions are about classes alone.")
        narrator = Narrator(with_anonymous_names(lexicon))
        framing = Framing(writer, narrator)
        evidence = Evidence(index.knowledge, narrator.lexicon, framing)
        self._index, self._writer, self._evidence = index, writer, evidence
        self._premises = Premises(index, evidence, narrator, framing, settings.premises)
        self._lines = LineWriter(
            self.name, index, lexicon, writer, Rationales(objects, evidence, narrator, framing)
        )
        self._finder = None
        if settings.photos:
            album = Album(settings.photos, str(settings.images), objects, lexicon, index.splits)
            self._finder, self._notes = Finder(album, index, framing), self._notes + album.notes
            self.settings = settings
        self._items_of = lru_cache(maxsize=64)(self._items_in)

    def describe(self, given: AnyTableSettings) -> Iterator[str]:
        objects, assume = self.settings.objects, str(self.settings.assume)
        origin = "" if given.objects else ", by default; `objects=` chooses others"
        labels = "".join(f"{label}; " for label in self._labels)
        yield f"Objects: {objects} ({labels}{self._objects:,} individuals{origin})"
        yield from self._notes
        yield f"Assumption: {assume} ({_MEANINGS[assume]})"
        is_common = assume == "marked" and not self.settings.premises
        which = "questions that go beyond common knowledge" if is_common else "every question"
        yield f"Premises: with {which}"
        if self.unsupported:
            yield "Not supported, so their share goes to the rest:"
            yield from (f"  {line}" for line in grouped(self.unsupported))

    def _why_nothing(self) -> str:
        if not self._finder:
            return why_nothing(self.unsupported, self.settings)
        cause = (
            "too few possible questions: no two photographs of one split settle enough of the same objects"
        )
        return "\n".join([cause, *self._finder.album.notes])

    def _items_in(self, number: int) -> list[Item]:
        block = self.block(number)
        assert block
        questions = [line for lines, _ in block.parts for line in lines.splitlines()]
        return [Item.from_stored(*each) for each in from_lines(questions, block.scenes.splitlines())]

    def summary(self, group: Sequence[Stored]) -> Summary:
        first, answers = group[0][0], [record.answer for record, _ in group]
        scenes = [[each.name for each in scene.objects] for _, scene in group if scene]
        return summary_of(
            first.split,
            first.kind,
            first.operators,
            first.subject,
            first.expression,
            answers=answers,
            scenes=scenes,
        )

    @cached_property
    def names(self) -> ThingNames:
        return ThingNames(self.kb, self._lexicon, self.kb.query(str(self.settings.objects), "derived").iris)

    def verify(self, item: Item) -> Iterable[str]:
        """All but the checks that need its twin too, which `sorites verify` adds."""
        return [fault.cause for fault in self._inspector.inspect([[item.stored(self.name)]]).faults]

    @cached_property
    def _inspector(self) -> Inspector:
        kb, settings = self.kb, vars(self.settings)
        return self.inspector(
            kb.ontology, Manifest(FORMAT, kb.names.prefixes, self.seed, settings, {}, {}, kb.unique_names)
        )

    @classmethod
    def verifier(cls, folder: DatasetFolder) -> Verifier:
        """It uses neither the engine nor the generator, so no instance is built."""
        return cls.inspector(folder.ontology(), folder.manifest).inspect


def _left_out(lexicon: Lexicon, short: Callable[[str], str]) -> list[str]:
    """One line for each reason."""
    by_reason = defaultdict(list)
    for iri, reason in sorted(lexicon.left_out.items()):
        by_reason[reason].append(short(iri))
    return [
        f"Not asked about ({reason}): {', '.join(names[:_MOST_NAMED])}"
        + f" and {len(names) - _MOST_NAMED:,} more" * (len(names) > _MOST_NAMED)
        for reason, names in by_reason.items()
    ]


def _scene_sizes(settings: TableSettings, objects: int, largest: int) -> tuple[int, int]:
    if settings.scene_size is None:
        return min(USUAL_SIZES[0], max(2, objects // 4)), min(largest, objects - 1)
    least, most = settings.scene_size
    if least >= objects:
        raise SoritesError(
            f"two different scenes of {least} objects need more than the {objects} that there are"
        )
    return least, min(most, objects - 1)
