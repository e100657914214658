"""A report as one HTML file that needs no network and runs no script."""

from collections.abc import Callable, Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from sorites.evaluation.comparison import Comparison
from sorites.evaluation.reports import charts, tables
from sorites.evaluation.reports.failures import failures_of
from sorites.evaluation.results import DIFFICULTIES, Result

FAILURES_SHOWN = 24

# Okabe and Ito's colours, which the colour-blind can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c6d31")
_TEMPLATES = Environment(
    loader=PackageLoader("sorites.evaluation.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"figure": "{:.1f}".format, "count": "{:,}".format, "named": tables.title_of}
_TEMPLATES.filters |= {"baselines": tables.baselines_in, "baseline": tables.baseline}


def as_html(
    results: Sequence[Result], comparisons: Sequence[Comparison], link: Callable[..., str] | None = None
) -> str:
    """`link` gives the address that lists the questions of a group. They then stand in for the failures."""
    shown = 0 if link else max(6, FAILURES_SHOWN // len(results))
    return _TEMPLATES.get_template("report.html").render(
        link=link,
        results=results,
        benchmark=results[0].benchmark,
        colours=[_COLOURS[run % len(_COLOURS)] for run in range(len(results))],
        overall=tables.cells_by_group("overall", results),
        breakdowns={it: tables.cells_by_group(it, results) for it in tables.groupings_of(results)},
        effects=list(tables.effect_tables(results)),
        shortcuts=list(tables.shortcut_tables(results)),
        outcomes=tables.outcomes_in(results),
        comparison=tables.comparison_table(comparisons) if comparisons else None,
        diagnoses=list(tables.diagnosis_tables(results)),
        charts=charts,
        curves=[charts.curve(results, grade) for grade in DIFFICULTIES if grade in results[0].breakdowns],
        difficulties=list(tables.difficulty_tables(results)),
        failures=[failures_of(result, shown) for result in results],
    )
