"""The three things to do with a model's answers: get them, score them, and report on them."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from sorites import __version__
from sorites.answering.prompts import WORDING, WORDING_OF_THE_ANSWER_LINE, WORDING_WITH_PREMISES, prompt_text
from sorites.answering.protocol import Answerer, Problem
from sorites.answering.source_code import SourceCode
from sorites.answering.specs import SymbolicSettings
from sorites.errors import SoritesError, warn
from sorites.evaluation.benchmarks.benchmark import Benchmark, BenchmarkItem, Outcome
from sorites.evaluation.benchmarks.public import PublicBenchmark
from sorites.evaluation.benchmarks.sources import open_benchmark
from sorites.evaluation.conditions import Condition
from sorites.evaluation.predictions import Predictions, official_layout, read_predictions
from sorites.evaluation.reports.report import Report
from sorites.evaluation.results import DIAGNOSED, Result, UnmatchedIds
from sorites.evaluation.running.model_spec import ModelSpec, resolved_condition
from sorites.evaluation.running.remote import ClusterRunner
from sorites.evaluation.running.runner import ask_all, recorder
from sorites.evaluation.running.runs import RECORD, RunFolder, RunLog, RunRecord
from sorites.evaluation.running.shown import ShownPictures
from sorites.models.chat import ModelSettings
from sorites.runtime.collector import collector_paused
from sorites.runtime.files import path_from, write_atomically
from sorites.runtime.inputs import reading
from sorites.runtime.progress import progress

if TYPE_CHECKING:
    from sorites.answering.mm_reasoner.assembly import ReasonerSettings


@reading()
def evaluate(
    dataset: str | Path,
    model: str | Answerer | Callable[[Problem], object],
    out: str | Path,
    *,
    split: str | None = None,
    limit: int | None = None,
    condition: Condition | None = None,
    settings: ModelSettings | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    gold: str | None = None,
    images: str | Path | None = None,
    symbolic: SymbolicSettings | None = None,
    reasoner: "ReasonerSettings | None" = None,
    same_model: bool = False,
) -> Report:
    """Ask a model the questions that `out` has no reply to yet, and write the run's reports there.

    `same_model` resumes though the server has moved or the function has been edited, and records that.
    """
    if workers is not None and workers < 1:
        raise SoritesError("`workers=` must be at least 1")
    model_spec = ModelSpec(model, settings or ModelSettings(), symbolic, reasoner)
    reopen = partial(open_benchmark, dataset, split, gold, images)
    benchmark, run = reopen(), RunFolder(out)
    items = benchmark.first(limit)
    with closing(model_spec.answerer(lambda: benchmark)) as answerer:
        condition = resolved_condition(condition or Condition(), benchmark, answerer)
        _warn_of_overlap(answerer, items)
        # A run goes on with the prompt that it began with.
        answer_line = not (run.path / RECORD).is_file() or run.record().has_answer_line
        pose = benchmark.prompt_builder(condition, items, answer_line)
        code, shown = model_spec.source_code(answerer), ShownPictures(condition, items, pose)
        record = replace(
            _record(answerer.name, benchmark, run.path, gold, images),
            limit=limit,
            condition=condition,
            settings=_settings_of(answerer, benchmark, answer_line),
            address=answerer.address,
            first_prompt=prompt_text(pose(items[0])),
            code=code.parts if code else None,
        )
        with run.recording(record, same_model, shown.now) as log, _watching(code, log):
            replies, failed = run.replies(), run.failures()
            # Earlier failures go last, so that any which always fail cannot hold up the rest.
            waiting = sorted(
                (item for item in items if item.id not in replies), key=lambda it: it.id in failed
            )
            problems, threads = ((it.id, shown.pose(it)) for it in waiting), workers or answerer.workers
            with progress("Asking", len(items), len(items) - len(waiting)) as advance:
                keep = recorder(log, advance, shown.asked)
                if scheduler and waiting:
                    ClusterRunner(model_spec, reopen, threads).ask(problems, keep, scheduler)
                else:
                    ask_all(problems, answerer, keep, min(threads, len(waiting)))
        shown.check_unchanged()
    replies, failed = run.replies(), run.failures()
    if not any(item.id in replies for item in items):
        raise SoritesError(f"no question got a reply. The last cause: {failed[items[-1].id]}")
    result = Result(log.record, benchmark, items, replies, failed)
    _warn_of_gaps(result, failed)
    return _saved(result, run.path)


@collector_paused()
@reading()
def score(
    dataset: str | Path,
    predictions: str | Path,
    *,
    split: str | None = None,
    gold: str | None = None,
    images: str | Path | None = None,
    out: str | Path | None = None,
) -> Report:
    """Score predictions made elsewhere. With `out`, also keep them as a run, to compare with others."""
    benchmark, path = open_benchmark(dataset, split, gold, images), Path(predictions)
    if isinstance(benchmark, PublicBenchmark) and benchmark.withheld:
        raise SoritesError(f"{benchmark.title} withholds the answers of its {benchmark.split} split")
    given = read_predictions(path)
    items = _attempted(benchmark, given, path)
    record = replace(_record(path.stem, benchmark, Path(out or "."), gold, images), imported=True)
    result = Result(record, benchmark, items, given.replies, given.null, _unmatched_ids(benchmark, given))
    for ids, problem in (
        (result.ids_with(Outcome.MISSING), "missing (scored as 0)"),
        (result.unmatched.duplicate, "duplicate (the last counts)"),
        (result.unmatched.unknown, f"unknown in the split {benchmark.split} (ignored)"),
    ):
        if ids:
            warn(f"{len(ids):,} {'id is' if len(ids) == 1 else 'ids are'} {problem}: {_some(ids)}")
    if out is None:
        return Report([result])
    run = RunFolder(out)
    with run.recording(record) as log:
        kept = run.replies()
        if kept and kept != {item.id: given.replies[item.id] for item in items if item.id in given.replies}:
            raise SoritesError(f"{out} holds other predictions: choose another `out=`, or delete it")
        for item in () if kept else items:
            if item.id in given.replies:
                log.reply(item.id, given.replies[item.id])
            elif item.id in given.null:
                log.failure(item.id, "the prediction is null")
    return _saved(result, run.path)


@reading()
def report(
    *runs: str | Path, dataset: str | Path | None = None, gold: str | None = None, diagnose: int = DIAGNOSED
) -> Report:
    """Score the raw replies of runs afresh, with no model. `dataset` is for one that has moved."""
    if not runs:
        raise SoritesError("give at least one run")
    folders = [RunFolder(run) for run in runs]
    records = [folder.record() for folder in folders]
    first = records[0]
    for folder, record in zip(folders, records, strict=True):
        if (record.dataset_hash, record.split) != (first.dataset_hash, first.split):
            raise SoritesError(
                f"{runs[0]} and {folder.path} are not runs on the same split of the same dataset"
            )
    benchmark = _benchmark_of(first, folders[0].path, dataset, gold)
    results = []
    for folder, record in zip(folders, records, strict=True):
        replies, failed = folder.replies(), folder.failures()
        if record.imported:
            items = _attempted(benchmark, Predictions(replies, (), frozenset(failed)), folder.path)
        elif not record.by_person:
            items = benchmark.first(record.limit)
        elif not (items := [item for item in benchmark.items if item.id in replies]):
            raise SoritesError(f"{record.model} has answered no question in {folder.path}")
        results.append(Result(record, benchmark, items, replies, failed, diagnose=diagnose))
        if missing := results[-1].counts[Outcome.MISSING]:
            warn(f"{folder.path} is unfinished: {missing:,} of {len(items):,} have no reply, and earn 0")
    _name_apart(results, [folder.path for folder in folders])
    return Report(results)


@contextmanager
def _watching(code: SourceCode | None, log: RunLog) -> Iterator[None]:
    try:
        yield
    finally:
        if code:
            log.forget(code.changed())
            log.save()


def _settings_of(answerer: Answerer, benchmark: Benchmark, answer_line: bool) -> dict[str, object]:
    """A run is bound only by the wording that it uses."""
    settings = dict(answerer.settings())
    more = [WORDING_OF_THE_ANSWER_LINE] if answer_line and settings.get("prompt") == WORDING else []
    more += [WORDING_WITH_PREMISES] if any(item.premises for item in benchmark.items) else []
    if "prompt" in settings and more:
        settings["prompt"] = [settings["prompt"], *more]
    return settings


def _record(
    model: str, benchmark: Benchmark, run: Path, gold: str | None, images: str | Path | None
) -> RunRecord:
    return RunRecord(
        model,
        path_from(run, benchmark.folder),
        benchmark.fingerprint(),
        benchmark.split,
        benchmark.scheme,
        gold=gold,
        images=path_from(run, Path(images)) if images else None,
        sorites=__version__,
    )


def _benchmark_of(record: RunRecord, run: Path, dataset: str | Path | None, gold: str | None) -> Benchmark:
    if dataset is None:
        folder = (run.resolve() / record.dataset).resolve()
        if not folder.is_dir():
            raise SoritesError(
                f"the dataset of {run} is no longer at {folder}: say where it is with `dataset=`"
            )
        dataset = f"{record.scheme}:{folder}" if record.scheme else folder
    images = run.resolve() / record.images if record.images else None
    benchmark = open_benchmark(dataset, record.split, gold or record.gold, images)
    if benchmark.fingerprint() != record.dataset_hash:
        raise SoritesError(f"{dataset} is not the dataset that {run} was run on: its hash differs")
    if isinstance(benchmark, PublicBenchmark):
        benchmark.follows_links = False  # The run names this folder, and may be a stranger's.
        if benchmark.withheld:
            raise SoritesError(f"{benchmark.title} withholds the answers of its {benchmark.split} split")
    return benchmark


def _attempted(benchmark: Benchmark, given: Predictions, path: Path) -> list[BenchmarkItem]:
    """The items of each task that has predictions, since A-OKVQA's two may be entered singly."""
    tasks = {item.metric for item in benchmark.items if item.id in given.replies or item.id in given.null}
    if not tasks:
        raise SoritesError(
            f"no id in {path} is in the {benchmark.split} split of {benchmark.title}: it has "
            f"{_some([*given.replies, *given.null]) or 'none'}, and the split has "
            f"{_some([item.id for item in benchmark.items])}. Check `split=`"
        )
    return [item for item in benchmark.items if item.metric in tasks]


def _unmatched_ids(benchmark: Benchmark, given: Predictions) -> UnmatchedIds:
    known = {item.id for item in benchmark.items}
    if benchmark.scheme == "aokvqa":
        # A direct answer to a difficult question is not scored, and is no mistake.
        known |= {id.replace("/multiple_choice", "/direct_answer") for id in known}
    return UnmatchedIds(
        given.duplicate, [id for id in (*given.replies, *sorted(given.null)) if id not in known]
    )


def _some(ids: Sequence[str]) -> str:
    return ", ".join(ascii(id)[1:-1] for id in ids[:3]) + (", …" if len(ids) > 3 else "")


def _warn_of_overlap(answerer: Answerer, items: Sequence[BenchmarkItem]) -> None:
    trained_on = getattr(answerer, "trained_on", None)
    if trained_on and (known := sum(item.key in trained_on for item in items)):
        warn(f"{answerer.name} was trained on {known:,} of these {len(items):,} questions, which flatters it")


def _warn_of_gaps(result: Result, causes: dict[str, str]) -> None:
    total = len(result.items)
    if failed := result.ids_with(Outcome.FAILED):
        warn(
            f"{len(failed):,} of {total:,} questions got no reply, and earn 0. "
            f"The same command asks them again. The last cause: {causes[failed[-1]]}"
        )
    if (truncated := result.counts[Outcome.TRUNCATED]) > total / 20:
        warn(f"{truncated:,} of {total:,} replies were cut off, and earn 0: consider a larger `max_tokens=`")
    replies = (result.replies[item.id] for item in result.items if item.id in result.replies)
    for warning, count in Counter(
        it for reply in replies for it in reply.details.get("warnings", ())
    ).items():
        warn(f"on {count:,} of {total:,} questions, {warning}")
    if result.benchmark.scheme == "okvqa" and result.record.gold is None:
        warn("OK-VQA's answers are stemmed and these replies are not: see also `sorites report --gold raw`")


def _saved(result: Result, run: Path) -> Report:
    benchmark = result.benchmark
    if isinstance(benchmark, PublicBenchmark) and not result.record.imported:
        layout = official_layout(benchmark, result.items, result.judgements)
        write_atomically(run / "predictions.json", json.dumps(layout) + "\n")
        if benchmark.withheld:
            warn(
                f"this split's answers are withheld, so nothing is scored. Submit {run / 'predictions.json'}"
            )
            return Report([])
    made = Report([result])
    made.save(run / "report.json")
    made.save(run / "report.html")
    return made


def _name_apart(results: Sequence[Result], folders: Sequence[Path]) -> None:
    """Runs of one model go by their conditions, or failing that by their folders."""
    for suffixes in (
        [str(each.record.condition) for each in results],
        list(map(str, folders)),
        range(1, len(results) + 1),
    ):
        names = [each.name for each in results]
        for result, suffix in zip(results, suffixes, strict=True):
            if names.count(result.name) > 1:
                result.name = f"{result.record.model} ({suffix})"
