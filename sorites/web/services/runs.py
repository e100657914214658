"""The Runs page: reports, and the replies behind each of their figures."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from urllib.parse import urlencode

from sorites.answering.prompts import conversation
from sorites.errors import SoritesError, warnings_muted
from sorites.evaluation.api import report
from sorites.evaluation.benchmarks.benchmark import BenchmarkItem, Judgement, Outcome
from sorites.evaluation.benchmarks.generated import folder_of
from sorites.evaluation.comparison import compare
from sorites.evaluation.reports.page import as_html
from sorites.evaluation.results import Result, in_order
from sorites.models.chat import NoReplyError
from sorites.models.pictures import thumbnail_url
from sorites.web.services.datasets import PICTURE_SIDE, opened
from sorites.web.services.listing import Json, page_of
from sorites.web.services.shelves import Shelves, entry, last_changes

_PAGE = 25
_NOT_RIGHT = "not right"

_Row = tuple[BenchmarkItem, list[Judgement | None]]
"""A question, and how each run did on it, if it was asked."""


class Runs:
    def __init__(self, shelves: Shelves, check_is_shown: Callable[[Path], None]) -> None:
        self._shelves, self._check_is_shown = shelves, check_is_shown

    def summary(self, name: str) -> Json:
        """Runs with the same `questions` can be compared. One with a `fault` cannot be opened."""
        try:
            record, dataset = (run := self._shelves.run(name)).record(), self._shelves.dataset_of(run)
        except SoritesError as error:
            return {"name": name, "fault": str(error)}
        return {
            "name": name,
            "model": record.model,
            "condition": str(record.condition),
            "dataset": f"{dataset.name}, {record.split}",
            "questions": f"{record.dataset_hash} {record.split}",
        }

    def report(self, runs: list[str]) -> str:
        return _report_page(tuple(runs), tuple(self._results(runs)))

    def replies(self, runs: list[str], wanted: Mapping[str, str], page: int) -> Json:
        """`wanted` may name a group of each grouping, an `outcome`, a `cause`, part of an `id`, and so on."""
        results = self._results(runs)
        rows, filters = _rows(results), _filters(results)
        chosen = {name: wanted[name] for name in filters if wanted.get(name)}
        rows = [row for row in rows if wanted.get("id", "").strip() in row[0].id]

        def fitting(but: str = "") -> list[_Row]:
            return [
                it
                for it in rows
                if all(value in filters[name](it) for name, value in chosen.items() if name != but)
            ]

        def shown(row: _Row) -> Json:
            item, judged = row
            said = [it and {"outcome": it.outcome, "read": it.read} for it in judged]
            return {"id": item.id, "question": item.question, "answer": _answer_of(item), "runs": said}

        listed = fitting()
        counts = {
            name: Counter(it for row in (fitting(name) if name in chosen else listed) for it in values(row))
            for name, values in filters.items()
        }
        facets = {
            name: [[it, found[it]] for it in in_order(name, {*found, *filter(None, [chosen.get(name)])})]
            for name, found in counts.items()
            if found or name in chosen
        }
        return page_of(listed, shown, page, _PAGE) | {
            "facets": facets,
            "names": [it.name for it in results],
        }

    def reply(self, runs: list[str], id: str) -> Json:
        results = self._results(runs)
        item, judged = entry({row[0].id: row for row in _rows(results)}, id, "question")
        folder, failures = (
            results[0].benchmark.folder.resolve(),
            [self._shelves.run(it).failures() for it in runs],
        )
        return {
            "question": item.question,
            "answer": _answer_of(item),
            "picture": _picture(results[0], item),
            "dataset": next(
                (name for name, it in self._shelves.datasets.items() if it.resolve() == folder), None
            ),
            "runs": [_said(*each, item) for each in zip(results, judged, failures, strict=True)],
        }

    def check(self, runs: list[str]) -> None:
        """Does a report's slow work, and raises its errors, where the page can show both."""
        self.report(runs)

    def _results(self, names: list[str]) -> Sequence[Result]:
        runs = list(map(self._shelves.run, names))
        dataset, *_ = map(self._shelves.dataset_of, runs)
        self._check_is_shown(dataset)
        scheme, paths = runs[0].record().scheme, tuple(run.path for run in runs)
        return _scored(
            paths, f"{scheme}:{dataset}" if scheme else dataset, tuple(map(last_changes, (*paths, dataset)))
        )


@lru_cache(4)
def _scored(runs: tuple[Path, ...], dataset: str | Path, _: object) -> Sequence[Result]:
    return report(*runs, dataset=dataset).results


@lru_cache(4)
def _report_page(names: tuple[str, ...], results: tuple[Result, ...]) -> str:
    """Kept, since the page has it checked and then fetches it."""

    def link(**wanted: str) -> str:
        return "/#runs?" + urlencode([*(("run", it) for it in names), ("show", "replies"), *wanted.items()])

    return as_html(results, compare(results), link)


def _rows(results: Sequence[Result]) -> list[_Row]:
    judged = [{item.id: it for item, it in zip(each.items, each.judgements, strict=True)} for each in results]
    rows = ((item, [each.get(item.id) for each in judged]) for item in results[0].benchmark.items)
    return [row for row in rows if any(row[1])]


def _filters(results: Sequence[Result]) -> dict[str, Callable[[_Row], set[str]]]:
    """The values under which each filter lists a question. One run's outcome or cause is enough."""

    def outcomes(row: _Row) -> set[str]:
        found = {it.outcome.value for it in row[1] if it}
        return found | {_NOT_RIGHT} if found != {Outcome.RIGHT} else found

    def tags(grouping: str) -> Callable[[_Row], set[str]]:
        return lambda row: set(row[0].tags.get(grouping, ()))

    def agreement(row: _Row) -> set[str]:
        scores = [it.score for it in row[1] if it]
        return {"differ" if len(set(scores)) > 1 else "agree"} if scores[1:] else set()

    return {
        "outcome": outcomes,
        "runs": agreement,
        **{grouping: tags(grouping) for result in results for grouping in result.groups},
        "tests": lambda row: {row[0].tests} - {""},
        "cause": lambda row: {it.causes[row[0].id].value for it in results if row[0].id in it.causes},
        "departs at rule": lambda row: {
            str(it.departures[row[0].id]) for it in results if row[0].id in it.departures
        },
    }


def _answer_of(item: BenchmarkItem) -> str:
    return ", ".join(dict.fromkeys(item.answer))


def _said(result: Result, judged: Judgement | None, failures: Mapping[str, str], item: BenchmarkItem) -> Json:
    if judged is None:
        return {"name": result.name}
    reply = result.replies.get(item.id)
    return {
        "name": result.name,
        "prompt": _prompt(result, item),
        "reply": reply and reply.text,
        "follow_up": reply and reply.follow_up,
        "failure": None if reply else failures.get(item.id),
        "cause": result.causes.get(item.id),
        **judged._asdict(),
    }


def _prompt(result: Result, item: BenchmarkItem) -> list[Json]:
    """Made anew, since a run keeps only its first. Predictions made elsewhere have none that is known."""
    record = result.record
    if record.imported:
        return []
    shown = record.condition
    in_words = replace(shown, scene="none", renderer=None) if shown.scene == "picture" else shown
    problem = result.benchmark.prompt_builder(in_words, [item], record.has_answer_line)(item)
    return [{"role": it.role, "text": it.text} for it in conversation(problem)]


def _picture(result: Result, item: BenchmarkItem) -> str | None:
    renderer, folder = result.record.condition.renderer, folder_of(result.benchmark)
    with suppress(SoritesError, NoReplyError), warnings_muted():
        found = opened(folder).picture(item.scene, renderer) if folder else result.benchmark.picture(item)
        return thumbnail_url(found, PICTURE_SIDE) if found else None
    return None
