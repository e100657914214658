import shlex
import shutil
import sys
from pathlib import Path
from subprocess import list2cmdline
from textwrap import indent
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sorites.errors import SoritesError
from sorites.runtime.messages import say

if TYPE_CHECKING:
    from sorites.datasets.folder import DatasetFolder
    from sorites.datasets.records import Question

_QUESTIONS = 400
_QUERY = "Vegetable and canReplace value onion and not {onion}"
_MARKER = ".sorites-demo"
_OTHER_TASKS: dict[str, dict[str, Any]] = {
    "contrast": {},
    "deduction": {"depth": 3, "things": 6},
    "cases": {"hidden": 6},
    "entailment": {"depth": 3},
}
"""With settings small enough to read."""


def demo(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write.")] = Path("sorites-demo"),
) -> None:
    """Query the kitchen ontology, generate and draw questions, and score a baseline on them.

    Example: sorites demo --out demo
    """
    from sorites import KnowledgeBase
    from sorites.datasets.folder import DatasetFolder
    from sorites.datasets.renders import render
    from sorites.evaluation import evaluate
    from sorites.generator import generate

    dataset, run, *_ = _cleared(out)
    kb = KnowledgeBase.kitchen()
    _heading(f'1. Query the knowledge base: sorites query "{_QUERY}"')
    answers = kb.query(_QUERY)
    print(", ".join(answers.labels), kb.explain(next(iter(answers)).iri, _QUERY), sep="\n\n")

    _heading(f"2. Generate graded questions: sorites generate -n {_QUESTIONS} --out {dataset}")
    generate(kb, dataset, _QUESTIONS, report=say)
    pictures, folder = render(dataset).pictures, DatasetFolder(dataset)
    listing = [question for question in folder.questions() if question.kind == "which" and question.matches]
    shown = [next(question for question in listing if question.level == level) for level in (1, 2, 3)]
    for question in shown:
        print(
            f"\nLevel {question.level}, {question.steps} steps ({', '.join(question.operators)}): "
            f"{pictures[question.scene]}"
        )
        if question.premises:
            print(f"  Premises: {' '.join(question.premises)}")
        print(f"  Q: {question.question}\n  A: {', '.join(question.answer)}")
    print(f"\nThe proof of that last answer:\n\n{_proof(folder, shown[-1])}")

    _heading(
        f"3. Score a model that never looks: sorites evaluate {dataset} --model question-only --out {run}"
    )
    print(evaluate(dataset, "question-only", run, split="test"))
    print(f"\nThe report, with pictures: {run / 'report.html'}")

    for number, (task, settings) in enumerate(_OTHER_TASKS.items(), 4):
        flags = "".join(f" --{name} {value}" for name, value in settings.items())
        _heading(f"{number}. Another task: sorites generate --task {task}{flags} -n 12 --out {out / task}")
        generate(kb, out / task, 12, task=task, **settings)
        _show_the_first(DatasetFolder(out / task))

    quoted = list2cmdline([out]) if sys.platform == "win32" else shlex.quote(str(out))
    print(f"\nAll of it in the browser: sorites serve {quoted}")


def _cleared(out: Path) -> list[Path]:
    """The demo's folders, emptied. Folders that no demo wrote are refused."""
    folders = [out / name for name in ("dataset", "run", *_OTHER_TASKS)]
    for folder in filter(Path.exists, folders):
        if not (out / _MARKER).exists():
            raise SoritesError(f"{folder} exists, and is not a demo's; choose another --out")
        shutil.rmtree(folder)
    out.mkdir(parents=True, exist_ok=True)
    (out / _MARKER).touch()
    return folders


def _show_the_first(folder: "DatasetFolder") -> None:
    from sorites.datasets.renders import render

    question = next(folder.questions())
    if question.scene:
        print(f"  Picture: {render(folder.path).pictures[question.scene]}")
    print(*(f"  - {premise}\n" for premise in question.premises), sep="", end="")
    print(f"  Q: {question.question}\n  A: {', '.join(question.answer)}\n")
    print(indent(question.rationale, "  "))


def _heading(text: str) -> None:
    typer.secho(f"\n{text}\n", bold=True)


def _proof(folder: "DatasetFolder", question: "Question") -> str:
    from sorites.generator.tasks.scene.analysis.meaning import proofs_of

    scene = next(scene for scene in folder.scenes() if scene.id == question.scene)
    return str(next(proofs_of(question, scene, folder)))
