"""The seam: a task from outside the package goes through every command, and `Questions` equals `generate`."""

import json
import pickle
import shutil
import sys
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pytest
from PIL import Image

from sorites import Questions, SoritesError
from sorites.answering.prompts import prompt_text
from sorites.datasets.folder import DatasetFolder
from sorites.datasets.renders import render
from sorites.evaluation import Condition, evaluate, export
from sorites.evaluation.benchmarks.generated import item_of
from sorites.generator import Item, Task, generate
from sorites.generator.audit import audit
from sorites.scenes.scene import Scene, SceneObject
from sorites.web.services.folders import FolderService
from tests.paths import ROOT

EXAMPLE = ROOT / "examples/chains.py"
CHAINS = f"{EXAMPLE}:Chains"
SOLVER = """
import re

def solve(problem):
    rules = dict(re.findall(r"Every (\\w+) is a (\\w+)", " ".join(problem.premises)))
    word = problem.premises[-1].split()[-1][:-1]
    for _ in range(3):
        word = rules.get(word, word)
    return word in problem.question
"""


@dataclass(frozen=True)
class Size:
    most: int = 50


class Tags(Task):
    """No twins, answers that the ontology does not name, and three answer types."""

    name, Settings, has_twins = "tags", Size, False

    def item(self, index):
        a, b = sorted(self.random(index).sample(range(1, self.settings.most), 2))
        return (
            Item(f"Which are {a} and {b}?", "which", [str(a), str(b)], hidden=2),
            Item(f"What is {a} + {b}?", "count", [str(a + b)]),
            Item(f"Is {a} over {b}?", "choice", ["false"], choices=["true", "false", "unknown"]),
        )[index % 3]

    def verify(self, item):
        return []


class Pictured(Tags):
    name = "pictured"

    def item(self, index):
        fruit = ("apple", "lemon", "pear")[index % 3]
        scene = Scene.of(f"s{index}", [SceneObject(f"kitchen:{fruit}", (0.3 + index / 999, 0.5, 0.2, 0.2))])
        return Item("What is there?", "which", [fruit], scene=scene)


def making(**changes):
    return type("Faulty", (Tags,), {"item": lambda self, index: replace(Tags.item(self, 1), **changes)})


def files(folder):
    return [(folder / name).read_bytes() for name in ("manifest.json", "questions.jsonl", "scenes.jsonl")]


@pytest.mark.slow
def test_the_example_is_generated_verified_evaluated_and_reported(cli, tmp_path):
    assert len(EXAMPLE.read_text(encoding="utf-8").splitlines()) < 80
    task, out, run = shutil.copy(EXAMPLE, tmp_path / "mine.py"), tmp_path / "out", tmp_path / "run"
    spec = f"{task}:Chains"
    assert cli("generate", "--task", spec, "--set", "depth=2-5", "-n", 120, "--out", out).code == 0
    assert DatasetFolder(out).manifest.task == "chains"
    assert cli("verify", out, "--task", spec).out == "Verified: 120 questions.\n"
    assert "--task FILE.py:Class" in cli("verify", out).err
    assert "and not 'scene'" in cli("verify", out, "--task", "scene").err

    task.unlink()
    (tmp_path / "solver.py").write_text(SOLVER, encoding="utf-8")
    asked = cli("evaluate", out, "--model", f"{tmp_path}/solver.py:solve", "--split", "all", "--out", run)
    assert (asked.code, asked.err) == (0, "")
    (found,) = json.loads(cli("report", run, "--json").out)["runs"]
    by_depth = {depth: cell["value"] for depth, cell in found["by"]["depth"].items()}
    assert by_depth == {"2": 100, "3": 100, "4": 50, "5": 50}
    assert found["by"].keys() == {"kind", "depth"}
    for name in ("report.html", "report.md", "report.tex"):
        assert cli("report", run, "--out", tmp_path / name).code == 0
    assert "Does it follow" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert json.loads(cli("stats", out, "--json").out)["depths"].keys() == by_depth.keys()
    assert cli("stats", out).code == cli("export", out, "--format", "vqa").code == 0
    assert (
        "text alone"
        in cli(
            "evaluate", out, "--model", f"{tmp_path}/solver.py:solve", "--scene", "picture", "--out", run
        ).err
    )
    explorer = FolderService([out], None).datasets
    assert explorer.questions(out.as_posix(), {"depth": "2"}, 0)["total"] > 0
    assert [each["answer"] for each in explorer.pair(out.as_posix(), "q0")] in (
        [("yes",), ("no",)],
        [("no",), ("yes",)],
    )


def test_verify_asks_the_task(kitchen, tmp_path):
    generate(kitchen, tmp_path, 4, task=CHAINS)
    lines = list(map(json.loads, (tmp_path / "questions.jsonl").read_bytes().splitlines()))
    lines[0]["answer"] = lines[1]["answer"]
    (tmp_path / "questions.jsonl").write_text("\n".join(map(json.dumps, lines)), encoding="utf-8")
    causes = [each.cause for each in audit(tmp_path, 1, CHAINS).faults if each.where == "q0"]
    assert ["the answer should be" in causes[0], "same answer as its twin" in causes[1]] == [True, True]


def test_a_stored_task_runs_no_code(kitchen, tmp_path):
    (tmp_path / "trap.py").write_text("import sys\nsys.trap_ran = True", encoding="utf-8")
    generate(kitchen, tmp_path / "out", 30, task=Tags)
    manifest = tmp_path / "out/manifest.json"
    stored = json.loads(manifest.read_bytes()) | {"task": f"{tmp_path}/trap.py:Trap"}
    manifest.write_text(json.dumps(stored), encoding="utf-8")
    evaluate(tmp_path / "out", lambda problem: "none", tmp_path / "run", split="all")
    with pytest.raises(SoritesError, match="does not come with Sorites"):
        audit(tmp_path / "out")
    assert not hasattr(sys, "trap_ran")


@pytest.mark.slow
def test_workers_and_resuming_give_the_same_bytes(kitchen, tmp_path, monkeypatch):
    generate(kitchen, tmp_path / "one", 40, task=CHAINS)
    generate(kitchen, tmp_path / "two", 40, task=CHAINS, workers=2)
    assert files(tmp_path / "one") == files(tmp_path / "two")
    generate(kitchen, tmp_path / "whole", 21, task=Pictured)
    item, said = Pictured.item, []
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Pictured, "item", lambda self, index: item(self, index + 0 // (index - 9)))
        generate(kitchen, tmp_path / "cut", 21, task=Pictured)
    generate(kitchen, tmp_path / "cut", 21, task=Pictured, report=said.append)
    assert said == ["Resuming after 9 questions."]
    assert files(tmp_path / "cut") == files(tmp_path / "whole")
    assert not audit(tmp_path / "cut", 1, Pictured).faults
    found = evaluate(
        tmp_path / "cut",
        lambda it: "lemon" * it.image.exists(),
        tmp_path / "run",
        split="all",
        condition=Condition("picture"),
    )
    assert found.results[0].scores.sum() == 7


@pytest.mark.needs("pyarrow")
def test_questions_without_scenes_are_exported(kitchen, tmp_path):
    import pyarrow.parquet as pq

    generate(kitchen, tmp_path / "out", 31, task=Tags)
    rows = [
        row
        for path in export(tmp_path / "out", "parquet").glob("data/*")
        for row in pq.read_table(path).to_pylist()
    ]
    assert len(rows) == 31 and {row["steps"] for row in rows} == {None}
    with pytest.raises(SoritesError, match="lack them"):
        export(tmp_path / "out", "coco")


@pytest.mark.parametrize(
    ("task", "settings", "message"),
    [
        ("scenes", {}, "Did you mean scene"),
        (dict, {}, "not a subclass"),
        (type("Half", (Task,), {"item": None}), {}, "lacks verify"),
        (type("Clash", (Tags,), {"name": "scene"}), {}, "is a built-in task"),
        (Tags, {"mots": 3}, "Did you mean most"),
        (Tags, {"most": "many"}, "Expected `int`, got `str` - at `most`"),
        (CHAINS, {"depth": "0-3"}, "within 1-100"),
        (CHAINS, {"depth": "5-3"}, "depth must be a number or a range"),
        (making(answer=["three"]), {}, "one whole number"),
        (making(answer="3"), {}, "Expected `array`, got `str` - at `answer`"),
        (making(kind="yes-no"), {}, r'\["yes"\] or'),
        (making(kind="choice", choices=["a"]), {}, "one of its choices"),
        (making(kind="essay"), {}, "'kind' must be one of"),
    ],
)
def test_a_wrong_task_setting_or_item_is_named(kitchen, task, settings, message):
    with pytest.raises(SoritesError, match=message):
        Questions(task, kitchen, **settings)[0]


def test_a_reward_is_strict_for_every_answer_type(kitchen):
    things, count, choice = islice(Questions(Tags, kitchen), 3)
    a, b = things.answer
    assert things.image is None
    assert [things.score(f"Answer: {it}") for it in (f"{b}, {a}", f"{a} and {b}")] == [1, 1]
    assert not any(things.score(f"Answer: {it}") for it in (a, f"{a}, {b}, 77", f"{a} or {b}", "none", ""))
    assert [count.score(f"So it is.\nAnswer: {count.answer[0]}{it}") for it in ("", "0", " or 1")] == [
        1,
        0,
        0,
    ]
    assert [choice.score(f"Answer: {it}") for it in ("B", "False.", "unknown", "A or B")] == [1, 1, 0, 0]


@pytest.mark.slow
@pytest.mark.parametrize(("task", "settings"), [("scene", {"premises": True, "steps": (2, 6)}), (CHAINS, {})])
def test_questions_are_the_lines_that_generate_writes(kitchen, tmp_path, task, settings):
    generate(kitchen, tmp_path, 120, task=task, seed=5, **settings)
    questions, stored = Questions(task, seed=5, **settings), list(DatasetFolder(tmp_path).questions())
    for index in (97, *range(120)):
        item, record = questions[index], stored[index]
        assert item.prompt == prompt_text(item_of(record).problem()) and record.premises[0] in item.prompt
        assert item.answer == list(record.answer)
        assert item.score(f"Answer: {', '.join(record.answer)}") == 1.0
        assert item.score(f"Answer: {', '.join(stored[index ^ 1].answer)}") == 0.0
    assert pickle.loads(pickle.dumps(questions))[np.int64(7)].prompt == questions[7].prompt
    with pytest.raises(IndexError):
        questions[-1]


@pytest.mark.slow
def test_a_scene_item_has_the_rendered_picture_and_can_be_verified(kitchen, tmp_path):
    generate(kitchen, tmp_path, 4)
    item, record = Questions(kb=kitchen)[3], list(DatasetFolder(tmp_path).questions())[3]
    with Image.open(render(tmp_path).pictures[record.scene]) as stored:
        assert (
            np.abs(np.asarray(stored, float) - np.asarray(item.image, float)).mean() < 3
        )  # JPEG loses a little.
    assert item._task.verify(item.item) == []
    assert "`answer` is" in item._task.verify(replace(item.item, answer=("99",)))[0]
