"""A dataset folder as a benchmark."""

import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from operator import attrgetter
from pathlib import Path

from sorites.answering.baselines import Guess, answer_from, best_constants, guess_of
from sorites.answering.protocol import Problem, PromptContext
from sorites.datasets import renders
from sorites.datasets.folder import ONTOLOGY, QUESTIONS, SCENES, DatasetFolder
from sorites.datasets.names import ThingNames
from sorites.datasets.photographs import PHOTOS, has_photographs, photographs
from sorites.datasets.records import Question
from sorites.errors import FileError, SoritesError, warn, warnings_muted
from sorites.evaluation.benchmarks.benchmark import Benchmark, BenchmarkItem, Judgement, judge_as_sets
from sorites.evaluation.benchmarks.patterns import pattern_of
from sorites.evaluation.conditions import Condition
from sorites.generator.analyst import Analyst
from sorites.generator.tasks import analyst_of
from sorites.logic.vocabulary import Kind
from sorites.models.chat import Reply
from sorites.runtime.files import sha256_of
from sorites.scenes.scene import Scene
from sorites.scoring.answer_types import ANSWER_TYPES
from sorites.scoring.reader import ReplyReader

DEFAULT_RENDERER = "sprites"
_HASHED = (ONTOLOGY, SCENES, QUESTIONS)
_GRADES = ("level", "steps", "proof_depth", "depth", "hidden", "search")
BANDED = ("hidden", "search")
"""These take hundreds of values, so they are reported in bands that double."""
_grades_of = attrgetter(*_GRADES)


class GeneratedBenchmark(Benchmark):
    scheme = ""
    answers_are_sets = True

    def __init__(self, folder: Path, split: str | None) -> None:
        self.dataset = DatasetFolder(folder)
        self.folder, self.title, self.split = folder, folder.resolve().name, split or "test"
        self._answers: set[str] = set()
        self._matched: set[str] = set()
        """The answers that are said to be the labels of individuals."""
        self._scenes: dict[str, Scene] = {}
        self._pictures: dict[str, Mapping[str, Path]] = {}
        self._shortcuts: dict[str, dict[str, bool]] = {}
        self._read_questions()
        self.items = [item_of(question) for question in self.questions.values()]
        self.has_scenes = any(item.scene for item in self.items)
        if not self._trained:
            self.notes = ("There is no training split, so chance is fitted on these questions themselves.",)

    def _read_questions(self) -> None:
        self.dataset.questions(self.split)  # It rejects a split that no dataset has.
        kept, trained, splits = [], [], []
        for _, question in self.dataset.located_questions():
            splits.append(question.split)
            if ANSWER_TYPES[question.kind].is_list:
                self._answers.update(question.answer)
                if question.matches and question.subject:
                    self._matched.update(question.answer)
            if question.split == "train":
                trained.append((question.kind, question.answer, question.choices))
            if self.split in ("all", question.split):
                kept.append(question)
        self._trained, self.questions = _constants(trained), {question.id: question for question in kept}
        if len(self.questions) < len(kept):
            ((id, _),) = Counter(question.id for question in kept).most_common(1)
            raise FileError(self.dataset.file(QUESTIONS), f"two questions have the id {id}")
        if not self.questions:
            others = (
                ", ".join(f"{count} in {name}" for name, count in Counter(splits).items()) or "none at all"
            )
            raise SoritesError(
                f"{self.folder} has no {self.split} questions ({others}): choose another `split=`"
            )

    @cached_property
    def analyst(self) -> Analyst:
        return analyst_of(self.dataset)

    @cached_property
    def names(self) -> ThingNames:
        kb, lexicon, prefixes = (
            self.dataset.knowledge_base(),
            self.analyst.lexicon,
            self.dataset.manifest.prefixes,
        )
        if unmatched := self._matched - set(map(lexicon.label, kb.ontology.entities(Kind.INDIVIDUAL))):
            warn(
                f"{self.folder} has the answer {min(unmatched)!r}, which names nothing in its ontology, "
                "so right replies may be marked wrong: run `sorites verify`"
            )
        tags = self.analyst.tags
        return ThingNames(
            kb, lexicon, () if tags else self.analyst.objects, {*self._answers, *tags}, prefixes
        )

    def scene_of(self, question: Question) -> Scene | None:
        return self.scenes([question.scene]).get(question.scene)

    def scenes(self, ids: Iterable[str]) -> Mapping[str, Scene]:
        """At least these scenes. The file is read only as far as the last of them."""
        if wanted := set(ids) - {""} - self._scenes.keys():
            for scene in self.dataset.scenes():
                if scene.id in wanted:
                    self._scenes[scene.id] = scene
                    wanted.remove(scene.id)
                    if not wanted:
                        break
            else:
                raise FileError(self.dataset.file(SCENES), f"it lacks the scene {min(wanted)}")
        return self._scenes

    @cached_property
    def labels_by_scene(self) -> dict[str, list[str]]:
        return {id: self.names.labels_in(objects) for id, objects in self.dataset.objects_by_scene().items()}

    def fingerprint(self) -> str:
        return self._fingerprint

    @cached_property
    def _fingerprint(self) -> str:
        hashes = {name: sha256_of(self.dataset.file(name)) for name in _HASHED}
        stated = self.dataset.manifest.hashes
        if changed := [name for name, found in hashes.items() if stated.get(name, found) != found]:
            warn(f"{' and '.join(changed)} in {self.folder} changed since generation: run `sorites verify`")
        return fingerprint_of(hashes)

    def training(self) -> Sequence[BenchmarkItem]:
        if not self._training:
            raise SoritesError(f"{self.folder} has no training split to fit or take examples from")
        return [item_of(question) for question in self._training.values()]

    @cached_property
    def _training(self) -> dict[str, Question]:
        return {question.id: question for question in self.dataset.questions("train")}

    def chance(self) -> Callable[[BenchmarkItem], float]:
        asked = ((it.kind, it.answer, it.choices) for it in self.items)
        best = best_constants(self._trained or _constants(asked))

        @cache
        def earned(kind: str, answer: tuple[str, ...], choices: tuple[str, ...]) -> float:
            return float(answer_from(best.get(kind), choices) == ", ".join(answer))

        return lambda item: earned(item.kind, item.answer, item.choices)

    def shortcuts(self, item: BenchmarkItem) -> Mapping[str, bool]:
        """Whether each shortcut that is not equivalent to the question answers it rightly."""
        if item.id not in self._shortcuts:
            question = self.questions[item.id]
            answers = self.analyst.shortcuts(question, self.scene_of(question))
            self._shortcuts[item.id] = {
                str(name): set(it) == set(item.answer) for name, it in answers.items()
            }
        return self._shortcuts[item.id]

    def resolve(self, condition: Condition) -> Condition:
        if not self.has_scenes:
            if condition.scene == "picture" or condition.renderer:
                raise SoritesError(f"the questions of {self.folder} are text alone, and have no pictures")
            return replace(condition, scene="none")
        if condition.scene in ("text", "none"):
            return condition
        rendered = self.renderers()
        if not (rendered or condition.scene or condition.renderer):
            warn(f"{self.folder} has no pictures, so scenes are given as text. `scene='picture'` draws them")
            return replace(condition, scene="text")
        return replace(
            condition, scene="picture", renderer=condition.renderer or [*rendered, DEFAULT_RENDERER][0]
        )

    def renderers(self) -> list[str]:
        """The renderers that have drawn some of its scenes, the default first."""
        if has_photographs(self.dataset):
            return [PHOTOS]
        found = [path.parent.name for path in self.folder.glob("renders/*/labels.jsonl")]
        return sorted(found, key=lambda name: (name != DEFAULT_RENDERER, name))

    def picture(self, item: BenchmarkItem, renderer: str | None = None) -> Path | None:
        name = renderer or next(iter(self.renderers()), None)
        if name is None or name not in self.renderers():
            return None
        if name == PHOTOS and name not in self._pictures:
            self._pictures[name] = {}
            with suppress(SoritesError), warnings_muted():  # A report can do without them.
                self._pictures[name] = {
                    id: it for id, it in photographs(self.dataset).items() if it.is_file()
                }
        if name not in self._pictures:
            self._pictures[name] = renders.pictures(self.folder, name)
        return self._pictures[name].get(item.scene)

    def draw(self, scenes: Collection[str], renderer: str) -> Mapping[str, Path]:
        """The pictures of these scenes, drawing those that are not there yet."""
        if has_photographs(self.dataset):
            if renderer != PHOTOS:
                raise SoritesError(f"{self.folder} is of photographs: leave out `renderer=`")
            return photographs(self.dataset, set(scenes))
        found = renders.pictures(self.folder, renderer) if renderer in self.renderers() else {}
        if not found.keys() >= set(scenes):
            found = {**found, **renders.render(self.folder, renderer, scenes=scenes).pictures}
        self._pictures[renderer] = found
        return found

    def _prompt_builder(
        self, condition: Condition, items: Sequence[BenchmarkItem], common: PromptContext
    ) -> Callable[[BenchmarkItem], Problem]:
        def question(id: str) -> Question:
            return self.questions.get(id) or self._training[id]

        def scenes_of_the_pair(asked: Question) -> list[str]:
            twin = self.questions.get(asked.twin) or self._training.get(asked.twin, asked)
            return [each.scene for each in (asked, twin) if each.scene]

        shown = {item.scene for item in items} - {""}
        pictures = self.draw(shown, condition.renderer) if condition.renderer and items else {}
        needed = (
            [scene for item in items for scene in scenes_of_the_pair(question(item.id))]
            if condition.facts
            else []
        )
        scenes = self.scenes([*needed, *(shown if condition.scene == "text" else ())])

        def pose(item: BenchmarkItem) -> Problem:
            asked = question(item.id)
            context = replace(
                common,
                scene=self.analyst.scene_text(scenes[item.scene])
                if condition.scene == "text" and item.scene
                else "",
                facts=self.analyst.facts(asked, [scenes[id] for id in scenes_of_the_pair(asked)])
                if condition.facts
                else (),
                operators=tuple(dict.fromkeys(asked.operators)) if condition.operators else None,
            )
            return item.problem(pictures.get(item.scene), context)

        return pose

    def _judge(self, item: BenchmarkItem, reply: Reply, verbatim: bool) -> Judgement:
        present = _Present(self, item.scene)
        reading = self.reader.read(
            reply.text, item.kind, item.question, item.choices, present, reply.follow_up
        )
        return judge_as_sets(reading, item.answer)

    @cached_property
    def reader(self) -> ReplyReader:
        reader = self.names.reader
        asked = {label for item in self.items if ANSWER_TYPES[item.kind].is_list for label in item.answer}
        if misread := sorted(filter(reader.misreads, asked - {"none"})):
            warn(
                f"{len(misread)} of the names in {self.folder}, such as {misread[0]!r}, cannot always be "
                "found in a reply, so right replies may be marked wrong: give them plainer labels"
            )
        return reader


def fingerprint_of(hashes: Mapping[str, str]) -> str:
    """From the hash of each of a dataset's files."""
    return hashlib.sha256("".join(hashes.get(name, "") for name in _HASHED).encode()).hexdigest()


def folder_of(benchmark: Benchmark) -> DatasetFolder | None:
    return benchmark.dataset if isinstance(benchmark, GeneratedBenchmark) else None


class _Present:
    """The labels in a scene. Few replies need them, so the scenes are read only when one does."""

    __slots__ = ("_benchmark", "_scene")

    def __init__(self, benchmark: GeneratedBenchmark, scene: str) -> None:
        self._benchmark, self._scene = benchmark, scene

    def __iter__(self) -> Iterator[str]:
        return iter(self._benchmark.labels_by_scene.get(self._scene, ()))


def _constants(asked: Iterable[tuple[str, tuple[str, ...], tuple[str, ...]]]) -> Counter[tuple[str, Guess]]:
    """How often each constant guess is right, from each question's kind, answer and choices."""
    found: Counter[tuple[str, Guess]] = Counter()
    for (kind, answer, choices), count in Counter(asked).items():
        found[kind, guess_of(", ".join(answer), choices)] += count
    return found


def item_of(q: Question) -> BenchmarkItem:
    tags = _tags(q.operators, q.category, q.kind, _grades_of(q))
    return BenchmarkItem(
        q.id,
        q.question,
        q.kind,
        q.choices,
        q.answer,
        q.scene,
        tags,
        q.twin,
        q.rationale,
        "accuracy",
        q.premises,
        q.tests,
        q.controls,
    )


@cache
def _tags(
    operators: tuple[str, ...], category: str, kind: str, grades: tuple[int | None, ...]
) -> dict[str, tuple[str, ...]]:
    """A question is reported only under the grades that its task gives it."""
    graded = {
        name: (_band(it) if name in BANDED else str(it),)
        for name, it in zip(_GRADES, grades, strict=True)
        if it is not None
    }
    tags = {
        "operator": tuple(dict.fromkeys(operators)) or ("none",) * ("steps" in graded),
        "category": (category,) * bool(category),
        **{name: graded.pop(name, ()) for name in ("level", "steps")},
        "kind": (kind,),
        **graded,
    }
    tags["pattern"] = (pattern_of(operators),) if tags["level"] and tags["steps"] else ()
    return {name: groups for name, groups in tags.items() if groups}


def _band(grade: int) -> str:
    least = 1 << grade.bit_length() >> 1
    return f"{least}-{2 * least - 1}" if grade > 1 else str(grade)
