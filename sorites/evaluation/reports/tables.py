"""The tables that the terminal, Markdown and the page share."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from sorites.evaluation.benchmarks.benchmark import Outcome
from sorites.evaluation.comparison import Comparison
from sorites.evaluation.results import TRIED_BY_SHORTCUTS, GroupScore, Result, in_order
from sorites.generator.analyst import Mistake
from sorites.scoring.answers import Source

METRIC_NAMES = {"set_f1": "set F1", "twin_consistency": "twin consistency"}

# These show even at zero, so that a reader can see that there were none.
_ALWAYS_COUNTED = (
    Outcome.RIGHT, Outcome.WRONG, Outcome.UNREADABLE, Outcome.REFUSED, Outcome.TRUNCATED, Outcome.FAILED,
)  # fmt: skip


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    labels: int = 1
    """How many of the first columns are words, and not figures."""
    selections: Sequence[Mapping[str, str]] = ()
    """For each row, the explorer's filters that list its questions."""


def title_of(name: str) -> str:
    return METRIC_NAMES.get(name, name.replace("_", " "))


def cells_by_group(grouping: str, results: Sequence[Result]) -> dict[str, list[GroupScore | None]]:
    """Each group's cell in each run. The grouping `overall` gives the metrics."""
    runs: list[Mapping[str, GroupScore]] = [
        result.metrics if grouping == "overall" else result.breakdowns.get(grouping, {}) for result in results
    ]
    names = dict.fromkeys(name for cells in runs for name in cells)
    ordered = names if grouping == "overall" else in_order(grouping, names)
    return {name: [cells.get(name) for cells in runs] for name in ordered}


def groupings_of(results: Sequence[Result]) -> list[str]:
    """Those that tell something: a grouping with one group only repeats the total."""
    found = dict.fromkeys(grouping for result in results for grouping in result.breakdowns)
    return [
        it for it in found if it in ("operator", "level", "steps") or len(cells_by_group(it, results)) > 1
    ]


def share_questions(results: Sequence[Result]) -> bool:
    """Whether one count and one chance level serve for all the runs."""
    return all(result.items == results[0].items for result in results[1:])


def baselines_in(groups: Mapping[str, Sequence[GroupScore | None]]) -> list[str]:
    """Those of `chance` and `shortcut` that any group has."""
    cells = [cell for cells in groups.values() for cell in cells if cell]
    return [name for name in ("chance", "shortcut") if any(getattr(it, name) is not None for it in cells)]


def baseline(cell: GroupScore, name: str) -> str:
    return "" if (percent := getattr(cell, name)) is None else f"{percent:.1f}"


def score_table(grouping: str, results: Sequence[Result]) -> Table:
    groups, shared = cells_by_group(grouping, results), share_questions(results)
    baselines = baselines_in(groups) if shared else []
    header = ["metric" if grouping == "overall" else title_of(grouping), *(["n"] if shared else [])]
    header += ["%", "95% interval"] if len(results) == 1 else [result.name for result in results]
    rows = []
    for name, cells in groups.items():
        first = next(cell for cell in cells if cell)
        row = [
            title_of(name) if grouping == "overall" else name,
            *([f"{first.accuracy.n:,}"] if shared else []),
        ]
        if len(results) == 1:
            digits = 2 if grouping == "overall" else 1
            row += [
                f"{first.accuracy.value:.{digits}f}",
                f"{first.accuracy.low:.1f} to {first.accuracy.high:.1f}",
            ]
        else:
            row += [_in_one_cell(cell, with_count=not shared) for cell in cells]
        rows.append([*row, *(baseline(first, it) for it in baselines)])
    title = "Overall" if grouping == "overall" else f"Accuracy by {title_of(grouping)}"
    return Table(title, [*header, *baselines], rows)


def _in_one_cell(cell: GroupScore | None, with_count: bool) -> str:
    if cell is None:
        return ""
    it = cell.accuracy
    return f"{it.value:.1f} [{it.low:.1f}, {it.high:.1f}]" + (f" of {it.n:,}" if with_count else "")


def shortcut_tables(results: Sequence[Result]) -> Iterator[Table]:
    """One, if the task has shortcuts."""
    runs = results[:1] if share_questions(results) else results
    if names := dict.fromkeys(name for result in runs for name in result.shortcuts):
        rows = [
            [name, *(f"{it.shortcuts[name]:.1f}" if name in it.shortcuts else "" for it in runs)]
            for name in names
        ]
        note = "Each knows the facts and skips the logic. Other tables give the best for each row."
        if any(len(result.items) > TRIED_BY_SHORTCUTS for result in runs):
            note += f" They are tried on the first {TRIED_BY_SHORTCUTS:,} questions."
        yield Table("Shortcuts", ["shortcut", *([it.name for it in runs] if runs[1:] else ["%"])], rows, note)


def effect_tables(results: Sequence[Result]) -> Iterator[Table]:
    for result in (each for each in results if each.effects):
        rows = [
            [
                operator,
                f"{effect.difference.n:,}",
                f"{effect.questions:.1f}",
                f"{effect.controls:.1f}",
                f"{effect.difference.value:+.1f}",
                f"{effect.difference.low:+.1f} to {effect.difference.high:+.1f}",
            ]
            for operator, effect in result.effects.items()
        ]
        yield Table(
            "Operator effects" + (f" of {result.name}" if len(results) > 1 else ""),
            ["operator", "n", "% right", "% with all controls right", "effect", "interval"],
            rows,
            "An interval below zero shows a weakness. The ten hold together 95% of the time.",
            selections=[{"tests": operator} for operator in result.effects],
        )


def outcomes_in(results: Sequence[Result]) -> list[Outcome]:
    return [it for it in Outcome if it in _ALWAYS_COUNTED or any(result.counts[it] for result in results)]


def outcome_table(results: Sequence[Result]) -> Table:
    rows = [[str(it), *(f"{result.counts[it]:,}" for result in results)] for it in outcomes_in(results)]
    rows.append(["all", *(f"{len(result.items):,}" for result in results)])
    names = ["replies"] if len(results) == 1 else [result.name for result in results]
    return Table("Outcomes", ["outcome", *names], rows)


def source_table(results: Sequence[Result]) -> Table:
    rows = [[str(it), *(f"{n:,}" for result in results for n in result.sources[it])] for it in Source]
    names = ["answers"] if len(results) == 1 else [result.name for result in results]
    return Table("How answers were read", ["source", *(it for name in names for it in (name, "right"))], rows)


def diagnosis_tables(results: Sequence[Result]) -> Iterator[Table]:
    for result in results:
        if not result.causes:
            continue
        causes = sorted(
            result.diagnosis, key=lambda cause: (cause == Mistake.UNEXPLAINED, -result.diagnosis[cause][0])
        )
        rows = [
            [str(it), *(f"{n:,}" for n in result.diagnosis[it])] for it in causes if any(result.diagnosis[it])
        ]
        wrong, diagnosed = result.counts[Outcome.WRONG], len(result.causes)
        which = f"the {wrong:,}" if diagnosed == wrong else f"the first {diagnosed:,} of {wrong:,}"
        yield Table(
            f"What would give {which} wrong answers" + (f" of {result.name}" if len(results) > 1 else ""),
            ["cause", "lists and counts", "yes/no and choices"],
            rows,
            selections=[{"cause": row[0]} for row in rows],
        )
        if departures := Counter(result.departures.values()):
            rows = [[str(rule), f"{count:,}"] for rule, count in sorted(departures.items())]
            selections = [*({"departs at rule": row[0]} for row in rows), {"outcome": Outcome.WRONG.value}]
            rows.append(["cannot be told", f"{diagnosed - departures.total():,}"])
            title = "The first rule of the proof that they get wrong"
            title += f": {result.name}" if len(results) > 1 else ""
            yield Table(title, ["rule", "answers"], rows, selections=selections)


def difficulty_tables(results: Sequence[Result]) -> Iterator[Table]:
    names = [result.name for result in results]
    if grades := dict.fromkeys(grade for result in results for grade in result.limits):
        rows = [[grade, *(str(result.limits.get(grade, "")) for result in results)] for grade in grades]
        header = ["by", *(names if names[1:] else ["limit (95% interval)"])]
        yield Table("Where accuracy falls halfway to chance", header, rows)
    for grade in dict.fromkeys(grade for result in results for grade in result.tokens_by_difficulty):
        runs = [result.tokens_by_difficulty.get(grade, {}) for result in results]
        rows = [
            [name, *("{:,.0f} + {:,.0f}".format(*run[name]) if name in run else "" for run in runs)]
            for name in cells_by_group(grade, results)
        ]
        yield Table(
            f"Mean tokens by {grade}, in + out",
            [grade, *(names if names[1:] else ["tokens"])],
            rows,
            selections=[{grade: row[0]} for row in rows],
        )


def comparison_table(comparisons: Sequence[Comparison]) -> Table:
    several = len({each.metric for each in comparisons}) > 1
    rows = [
        [
            each.first,
            each.second,
            *([title_of(each.metric)] if several else []),
            f"{each.difference.n:,}",
            f"{each.difference.value:+.1f}",
            f"{each.difference.low:+.1f} to {each.difference.high:+.1f}",
            *("< 0.001" if p < 0.001 else f"{p:.3f}" for p in (each.p, each.p_holm)),
        ]
        for each in comparisons
    ]
    header = [
        "first",
        "second",
        *(["metric"] if several else []),
        "n",
        "difference",
        "95% interval",
        "p",
        "Holm p",
    ]
    note = "The first less the second, in points, on the questions that both were asked."
    return Table("Paired tests", header, rows, note, 2 + several, [{"runs": "differ"}] * len(rows))
