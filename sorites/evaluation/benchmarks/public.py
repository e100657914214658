"""The public datasets as benchmarks."""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from sorites.answering.baselines import answer_from, best_constants, guess_of
from sorites.answering.protocol import Problem, PromptContext
from sorites.datasets.public.catalogue import PUBLIC_DATASETS, find_picture
from sorites.datasets.public.records import PublicQuestion
from sorites.errors import SoritesError, some_of, warn
from sorites.evaluation.benchmarks.benchmark import (
    Benchmark,
    BenchmarkItem,
    Judgement,
    Outcome,
    judge_as_sets,
    judge_by_score,
)
from sorites.evaluation.benchmarks.vqa_metrics import aokvqa_direct_accuracy, normalise, vqa_accuracy
from sorites.evaluation.conditions import Condition
from sorites.models.chat import Reply
from sorites.runtime.text import without_accents
from sorites.scoring.answers import NoAnswer, ReplyReading, Source
from sorites.scoring.reader import ReplyReader

GOLD = ("stemmed", "raw")
AOKVQA_TASKS = ("direct_answer", "multiple_choice")

_METRICS = {
    "okvqa": "Official VQA soft accuracy, against the {gold} answers.",
    "aokvqa": "Official A-OKVQA accuracy. The direct-answer score leaves out the questions marked difficult.",
    "fvqa": "FVQA has no official scorer: this is Sorites' exact match after normalising.",
    "kvqa": "KVQA has no official scorer: this is Sorites' exact match after normalising.",
    "lora": "LoRA has no official scorer: this is Sorites' exact match of sets.",
}


class PublicBenchmark(Benchmark):
    def __init__(
        self,
        scheme: str,
        folder: Path,
        split: str | None,
        gold: str | None = None,
        images: Path | None = None,
    ) -> None:
        self._dataset = PUBLIC_DATASETS[scheme]
        self.scheme, self.folder, self.title = scheme, folder, self._dataset.title
        self.split = split or self._dataset.default_split
        self.gold = gold or "stemmed"
        self.answers_are_sets = scheme == "lora"
        self._images = images or folder
        self.follows_links = images is not None
        """Out of the pictures' folder. Only a folder that the user named is trusted so far."""
        self.questions = self._dataset.read(folder, self.split)
        self._sources: dict[str, PublicQuestion] = {}
        if self.gold not in GOLD:
            raise SoritesError(f"`gold=` must be one of {', '.join(GOLD)}, not {gold!r}")
        if self.gold == "raw" and not all(question.raw_answers for question in self.questions):
            raise SoritesError(
                f"{folder} has no raw answers: no `raw_answer` fields, and no val2014_raw_answers.json"
            )
        self.items = self._items(self.questions)
        self.withheld = not any(item.answer for item in self.items)
        self.notes = (_METRICS[scheme].format(gold=self.gold),)

    def fingerprint(self) -> str:
        content = [
            (q.id, q.question, q.image_id, q.answers, q.choices, q.right_choice) for q in self.questions
        ]
        return hashlib.sha256(ascii(content).encode()).hexdigest()

    def training(self) -> Sequence[BenchmarkItem]:
        if self.scheme == "lora":
            raise SoritesError("LoRA's released files have no training split to fit or take examples from")
        _, colon, fold = self.split.partition(":")
        return self._items(self._dataset.read(self.folder, f"train{colon}{fold}"))

    def chance(self) -> Callable[[BenchmarkItem], float] | None:
        try:
            training = self.training()
        except SoritesError:
            return None
        best = best_constants(
            Counter((it.kind, guess_of(self.answer_text(it), it.choices)) for it in training)
        )
        return lambda item: self.judge(item, Reply(answer_from(best.get(item.kind), item.choices))).score

    def resolve(self, condition: Condition) -> Condition:
        if condition.scene == "text" or condition.facts or condition.operators or condition.renderer:
            raise SoritesError(
                f"`scene='text'`, `facts=True`, `operators=True` and `renderer=` need a dataset folder, "
                f"not {self.title}"
            )
        return Condition(condition.scene or "picture", shots=condition.shots, cot=condition.cot)

    def picture(self, item: BenchmarkItem, renderer: str | None = None) -> Path | None:
        return find_picture(self._sources[item.id], self._images, self.follows_links)

    def first(self, limit: int | None) -> list[BenchmarkItem]:
        """A-OKVQA asks a question in two ways, and the limit counts it once."""
        if limit is None or limit < 1:
            return super().first(limit)
        return self._items(self.questions[:limit])

    def question_id(self, item: BenchmarkItem) -> str:
        return self._sources[item.id].id

    def answer_text(self, item: BenchmarkItem) -> str:
        if self.answers_are_sets or not item.answer:
            return ", ".join(item.answer)
        return Counter(item.answer).most_common(1)[0][0]

    def _items(self, questions: Sequence[PublicQuestion]) -> list[BenchmarkItem]:
        items = []
        for question in questions:
            for item in self._items_of(question):
                self._sources[item.id] = question
                items.append(item)
        return items

    def _items_of(self, q: PublicQuestion) -> Iterator[BenchmarkItem]:
        if self.scheme != "aokvqa":
            answers = q.raw_answers if self.gold == "raw" and q.raw_answers else q.answers
            kind = _lora_kind(answers) if self.scheme == "lora" else "open"
            yield BenchmarkItem(q.id, q.question, kind, (), answers, q.image_id, q.tags)
            return
        direct, choice = AOKVQA_TASKS
        if not q.difficult:
            yield BenchmarkItem(
                f"{q.id}/{direct}", q.question, "open", (), q.answers, q.image_id, {}, metric=direct
            )
        right = () if q.right_choice is None else (q.right_choice,)
        yield BenchmarkItem(
            f"{q.id}/{choice}", q.question, "choice", q.choices, right, q.image_id, {}, metric=choice
        )

    def _prompt_builder(
        self, condition: Condition, items: Sequence[BenchmarkItem], common: PromptContext
    ) -> Callable[[BenchmarkItem], Problem]:
        pictures = {item.id: self.picture(item) for item in items} if condition.scene == "picture" else {}
        lacking = {id: self._sources[id].image_paths[0] for id, path in pictures.items() if path is None}
        names = some_of(dict.fromkeys(lacking.values()))
        cause = f"{len(lacking)} of {len(pictures)} pictures are not in {self._images}: {names}"
        if 2 * len(lacking) > len(pictures):
            raise SoritesError(f"{cause}. Give `images=` a folder, which may hold links, or `scene='none'`")
        if lacking:
            warn(f"{cause}. Their questions will fail")
        for id, name in lacking.items():
            wanted = self._images / Path(name.replace("\0", "")).name
            # If that is there after all, it is a link out of the folder, and must not be read.
            pictures[id] = Path(os.devnull) if wanted.exists() else wanted
        return lambda item: item.problem(pictures.get(item.id), common)

    def _judge(self, item: BenchmarkItem, reply: Reply, verbatim: bool) -> Judgement:
        is_official = verbatim and self.scheme in ("okvqa", "aokvqa")
        matches_loosely = self.scheme not in ("okvqa", "aokvqa", "lora") and loosely(reply.text) == loosely(
            item.answer[0]
        )
        if is_official or matches_loosely:
            reading = ReplyReading((reply.text,), Source.STATED)
        else:
            reading = self._reader.read(
                reply.text, item.kind, item.question, item.choices, (), reply.follow_up
            )
        if item.choices:
            is_offered = isinstance(reading.answer, NoAnswer) or reading.answer[0] in item.choices
            return judge_as_sets(reading, item.answer) if is_offered else Judgement(Outcome.UNREADABLE)
        match self.scheme:
            case "lora":
                return judge_as_sets(reading, tuple(map(str.lower, item.answer)))
            case "okvqa" | "aokvqa":
                metric = vqa_accuracy if self.scheme == "okvqa" else aokvqa_direct_accuracy
                return judge_by_score(reading, lambda given: metric(given, item.answer))
        return judge_by_score(reading, lambda given: float(loosely(given) == loosely(item.answer[0])))

    @cached_property
    def _reader(self) -> ReplyReader:
        things = {name.lower() for item in self.items if item.kind == "which" for name in item.answer}
        return ReplyReader(dict.fromkeys(sorted(things - {"none"}), ()))


def _lora_kind(answers: Sequence[str]) -> str:
    if len(answers) == 1 and answers[0].lower() in ("yes", "no"):
        return "exists"
    return "count" if len(answers) == 1 and answers[0].isdecimal() else "which"


def loosely(answer: str) -> tuple[str, ...]:
    """VQA's normalising, and no account taken of accents or of a plural's s."""
    plain = without_accents(answer)
    words = normalise(plain).split() or plain.lower().split()
    return tuple(
        word.removesuffix("s") if len(word) > 3 and not word.endswith("ss") else word for word in words
    )
