"""The Answer page: a person answers a dataset's questions, and the answers become a run.

Nothing here sends a right answer, a question's id, or the twin of a question that was shown.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from sorites import __version__
from sorites.answering.prompts import model_answer
from sorites.answering.protocol import Example
from sorites.datasets.photographs import PHOTOS
from sorites.errors import SoritesError
from sorites.evaluation.benchmarks.benchmark import BenchmarkItem, Outcome
from sorites.evaluation.benchmarks.generated import GeneratedBenchmark
from sorites.evaluation.conditions import Condition
from sorites.evaluation.running.runs import RunFolder, RunRecord
from sorites.models.chat import FinishReason, Reply
from sorites.models.pictures import thumbnail_url
from sorites.runtime.cache import digest
from sorites.runtime.files import path_from
from sorites.scoring.answer_types import answer_type
from sorites.web.services.datasets import PICTURE_SIDE, credit_of, opened
from sorites.web.services.listing import Json
from sorites.web.services.shelves import Shelves, last_changes, stated_hash

_NAME = re.compile(r"\w([\w .-]{0,58}\w)?")
_MOST_NAMES = 5000


class Sheets:
    """A sheet is a person's run. It is open until it has `limit` replies."""

    def __init__(self, shelves: Shelves, home: Path | None) -> None:
        self._shelves, self._home = shelves, home

    def open_ones(self) -> list[Json] | None:
        """None if there is no folder to write in."""
        found = [
            {"sheet": name, "person": it.model, "dataset": Path(it.dataset).name} for name, it in self._open()
        ]
        return found if self._home else None

    def check_is_shown(self, dataset: Path) -> None:
        for _, record in self._open():
            if record.dataset_hash == stated_hash(dataset):
                raise SoritesError(
                    f"{record.model} is answering this dataset, so its answers and its runs are hidden "
                    "until they finish or stop, on the Answer page"
                )

    def begin(self, dataset: str, split: str, person: str, count: int) -> str:
        if not self._home:
            raise SoritesError("the server has no folder to keep answers in: start it with --answers DIR")
        if not _NAME.fullmatch(person := person.strip()):
            raise SoritesError(
                "a name is up to 60 letters and digits, with spaces, dots or hyphens between them"
            )
        folder = self._shelves.dataset(dataset).path
        benchmark, path = (
            _benchmark(folder, split, last_changes(folder)),
            self._home / folder.resolve().name / person,
        )
        if path.exists():
            raise SoritesError(
                f"“{person}” has begun this dataset already: go on with that, or choose another name"
            )
        record = RunRecord(
            person,
            path_from(path, folder),
            benchmark.fingerprint(),
            benchmark.split,
            limit=min(count, len(_one_of_each_pair(benchmark, person))),
            condition=benchmark.resolve(Condition("picture" if benchmark.has_scenes else "none")),
            by_person=True,
            sorites=__version__,
        )
        with RunFolder(path).recording(record):
            self._shelves.refresh()
        return path.as_posix()

    def question(self, sheet: str) -> Json:
        """The first that has no answer yet, so that a reload loses nothing."""
        run, benchmark, waiting = self._state(sheet)
        record = run.record()
        found = {"person": record.model, "answered": len(run.replies()), "total": record.limit}
        if not waiting:
            return found
        item, dataset = waiting[0], opened(benchmark.dataset)
        kind, renderer = answer_type(item.kind, item.choices), record.condition.renderer
        names = [] if dataset.analyst.tags else sorted(benchmark.names.things)
        photo = item.scene and renderer == PHOTOS and benchmark.scenes([item.scene])[item.scene].photo
        return found | {
            "question": item.question,
            "premises": item.premises,
            "picture": item.scene and thumbnail_url(dataset.picture(item.scene, renderer), PICTURE_SIDE),
            "credit": photo and credit_of(photo),
            "choices": list(item.choices or kind.usual) if kind.is_closed else [],
            "wanted": kind.wording,
            "names": names if kind.is_list and len(names) <= _MOST_NAMES else [],
        }

    def answer(self, sheet: str, answered: int, text: str | None, seconds: float) -> Json:
        """`answered` is as the page last heard, so that a second click answers nothing. No text is a pass."""
        run, benchmark, waiting = self._state(sheet)
        if waiting and answered == len(run.replies()):
            item = waiting[0]
            reply = Reply("", FinishReason.REFUSED) if text is None else _readable(benchmark, item, text)
            with run.recording(run.record()) as log:
                log.reply(item.id, reply, round(seconds, 1))
        return self.question(sheet)

    def stop(self, sheet: str) -> Json:
        """For good, since the right answers may be seen afterwards."""
        run, _, _ = self._state(sheet)
        run.write_card(replace(run.record(), limit=len(run.replies())))
        return self.question(sheet)

    def _state(self, sheet: str) -> tuple[RunFolder, GeneratedBenchmark, list[BenchmarkItem]]:
        if sheet not in dict(self._all()):
            raise SoritesError(f"there is no answer sheet {sheet!r}")
        record, replies = (run := self._shelves.run(sheet)).record(), run.replies()
        benchmark = _benchmark(folder := self._shelves.dataset_of(run), record.split, last_changes(folder))
        if benchmark.fingerprint() != record.dataset_hash:
            raise SoritesError(f"{folder} has changed since {record.model} began it")
        asked = _one_of_each_pair(benchmark, record.model)[: record.limit]
        return run, benchmark, [item for item in asked if item.id not in replies]

    def _all(self) -> Iterator[tuple[str, RunRecord]]:
        for name, path in self._shelves.runs.items():
            if self._home and path.is_relative_to(self._home):
                with suppress(SoritesError):
                    if (record := self._shelves.run(name).record()).by_person:
                        yield name, record

    def _open(self) -> Iterator[tuple[str, RunRecord]]:
        return (
            (name, it) for name, it in self._all() if len(self._shelves.run(name).replies()) < (it.limit or 0)
        )


@lru_cache(4)
def _benchmark(folder: Path, split: str, _: object) -> GeneratedBenchmark:
    return GeneratedBenchmark(folder, split)


@lru_cache(16)
def _one_of_each_pair(benchmark: GeneratedBenchmark, person: str) -> list[BenchmarkItem]:
    """Which twin is up to the person's name. It goes by scene, so that a question keeps its controls."""
    sides = {item.id: (digest(person, item.scene), digest(person, item.id)) for item in benchmark.items}
    return [
        item for item in benchmark.items if item.twin not in sides or sides[item.id] < sides[item.twin or ""]
    ]


def _readable(benchmark: GeneratedBenchmark, item: BenchmarkItem, text: str) -> Reply:
    """A person is asked again, and loses no mark for a slip of the keys."""
    reply, kind = (
        Reply(model_answer(Example(item.problem(), text.strip()))),
        answer_type(item.kind, item.choices),
    )
    if benchmark.judge(item, reply).outcome not in (Outcome.RIGHT, Outcome.WRONG):
        raise SoritesError(f"that cannot be read as an answer. Give {kind.wording}")
    return reply
