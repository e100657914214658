"""Draws runs' accuracy by a grade, for the manual: `python -m benchmarks.curve OUT.png GRADE NAME=RUN...`"""

import sys

from matplotlib.figure import Figure

from sorites.evaluation import report

FEWEST = 10


def main(out, grade, *named):
    """Chance and the best shortcut are those of the last run."""
    figure = Figure(figsize=(7, 3.4), layout="constrained")
    axes = figure.subplots()
    for place, (name, run) in enumerate(each.split("=", 1) for each in named):
        (result,) = report(run, diagnose=0).results
        cells = {key: it for key, it in result.breakdowns[grade].items() if it.accuracy.n >= FEWEST}
        grades, scores = list(map(int, cells)), [each.accuracy for each in cells.values()]
        errors = [[it.value - it.low for it in scores], [it.high - it.value for it in scores]]
        beside = [each + 0.04 * place for each in grades]
        axes.errorbar(beside, [it.value for it in scores], errors, marker="o", elinewidth=0.8, label=name)
    for name, mark, style in (("Best shortcut", "shortcut", ":"), ("Chance", "chance", "--")):
        axes.plot(grades, [getattr(each, mark) for each in cells.values()], style, color="grey", label=name)
    axes.set(xlabel=grade.capitalize(), ylabel="Accuracy, %", xticks=grades, ylim=(-2, 102))
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(out, dpi=130)


if __name__ == "__main__":
    main(*sys.argv[1:])
