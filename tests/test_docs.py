"""The manual's examples run, and its links lead somewhere."""

import ast
import doctest
import json
import re
import shlex
import shutil
import subprocess
import sys
from importlib import import_module

import pytest

from sorites import KnowledgeBase, Questions
from sorites.datasets.answers import facts_of
from sorites.datasets.folder import DatasetFolder
from sorites.generator import generate
from tests.cli.usage import check_usage
from tests.model_server import serving
from tests.paths import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
TUTORIALS = [f"tutorials/{name}" for name in ("querying", "generating", "evaluating")]


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if ">>> " in text_of(page)], ids=lambda page: page.name
)
@pytest.mark.slow
def test_examples(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted > failed == 0


def test_every_form_in_the_table_of_expressions_parses(kitchen):
    rows = re.findall(
        r"^\| (`.*?`) \| (`.*?`) \| [^|]* \|$", text_of(ROOT / "docs/language.md"), re.MULTILINE
    )
    assert len(rows) > 10
    for words, symbols in rows:
        answers = [
            {kitchen.query(text).iris for text in re.findall("`(.*?)`", cell)} for cell in (words, symbols)
        ]
        assert answers[0] == answers[1], words


@pytest.mark.slow
@pytest.mark.parametrize(
    ("column", "start"),
    [
        pytest.param(1, "from owlready2 import *", marks=pytest.mark.needs("owlready2", "java")),
        (2, "from sorites import KnowledgeBase"),
    ],
)
def test_twenty_jobs_side_by_side(column, start, tmp_path):
    lines = text_of(ROOT / "docs/owlready2.md").splitlines()
    rows, script = [line[1:].split("|") for line in lines if line.startswith("| ") and "`" in line], [start]
    assert len(rows) == 20
    for row in rows:
        *first, last = re.findall("`(.*?)`", row[column])
        script += [*first, f"assert ({last}) == {gives}" if (gives := row[3].strip(" `")) else last]
    subprocess.run([sys.executable, "-c", "\n".join(script)], cwd=tmp_path, check=True)


@pytest.mark.needs("pandas")
@pytest.mark.slow
def test_the_notebook_shows_what_it_gives(monkeypatch, capsys):
    monkeypatch.chdir(ROOT / "examples")
    cells, names = json.loads(text_of(ROOT / "examples/staff.ipynb"))["cells"], {}
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        for statement in ast.parse("".join(cell["source"])).body:
            exec(compile(ast.Interactive([statement]), "cell", "single"), names)
        (output,) = cell["outputs"]
        assert (
            capsys.readouterr().out.split()
            == "".join(output.get("text") or output["data"]["text/plain"]).split()
        )


def commands_in(page):
    """Lines of `sorites …` that stand alone, as their arguments."""
    text = text_of(page).replace("\\\n", " ")
    return [
        shlex.split(line, comments=True)[1:] for line in re.findall(r"^ *(sorites .*)", text, re.MULTILINE)
    ]


@pytest.mark.parametrize("page", [page for page in PAGES if commands_in(page)], ids=lambda page: page.name)
def test_every_command_has_only_flags_that_exist(page):
    for arguments in commands_in(page):
        check_usage(arguments)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["README.md", *(f"docs/{name}.md" for name in ("generating", "evaluating", "tasks", *TUTORIALS))]
)
def test_the_guides_commands_run(cli, data, name, tmp_path, monkeypatch):
    """With fewer questions, a public ontology as the reader's own, and a server that always says yes."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(data / "ontologies/wine.rdf", "wine.rdf")
    shutil.copytree(ROOT / "examples", "examples")
    shutil.copy(data / "ontologies/food.rdf", "food.rdf")
    shutil.copy(data / "ontologies/wine.rdf", "my-ontology.owl")
    with serving(lambda _: "yes") as server:
        for arguments in commands_in(ROOT / name):
            changed = {"-n": "80", "--base-url": server.url}
            result = cli(
                *(changed.get(flag, each) for flag, each in zip(["", *arguments], arguments, strict=False))
            )
            assert result.code == 0, (arguments, result.err)


def test_every_module_that_the_papers_are_mapped_to_exists():
    modules = re.findall(r"`([a-z]+(?:/[\w./]+)?)`", text_of(ROOT / "docs/papers.md").partition("| Paper")[2])
    assert len(modules) > 20
    assert [each for each in modules if not (ROOT / "sorites" / each).exists()] == []


def test_links():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!\w+:|\?)([^)#]+)", text_of(page))]
    assert links
    assert [f"{page.name}: {link}" for page, link in links if not (page.parent / link).exists()] == []


@pytest.mark.slow
def test_the_scene_page_shows_a_real_question_with_its_proof(kitchen, tmp_path):
    generate(kitchen, tmp_path / "dataset", 360, report=lambda _: None)
    folder, page = DatasetFolder(tmp_path / "dataset"), text_of(ROOT / "docs/tasks/scene.md")
    question = next(each for each in folder.questions() if each.id == "q86-2b")
    scene = next(each for each in folder.scenes() if each.id == question.scene)
    proof = folder.knowledge_base().with_facts(facts_of(scene, folder)).explain("cheese", question.expression)
    grade = f"level {question.level}, {question.steps} steps: {', '.join(question.operators)}"
    assert f"> {question.question}\n>\n> **{', '.join(question.answer)}** ({grade})" in page
    assert str(proof) in page


@pytest.mark.slow
@pytest.mark.needs("zensical", "mkdocstrings")
def test_the_site_builds_with_no_broken_link_and_every_public_name(tmp_path):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    shutil.copy(ROOT / "mkdocs.yml", tmp_path)
    subprocess.run([sys.executable, "-m", "zensical", "build", "--strict"], cwd=tmp_path, check=True)
    page = text_of(tmp_path / "out/site/api.html")
    for module in map(
        import_module,
        ("sorites", *(f"sorites.{it}" for it in ("logic", "generator", "evaluation", "training"))),
    ):
        assert [name for name in module.__all__ if f'id="{module.__name__}.{name}"' not in page] == []


@pytest.mark.slow
def test_the_tutorial_quotes_its_own_first_question():
    with pytest.warns(match="only in part"):
        item = Questions(
            kb=KnowledgeBase.load(*(ROOT / f"examples/animals.{it}" for it in ("omn", "csv"))), seed=1
        )[0].item
    page = text_of(ROOT / "docs/tutorials/generating.md")
    assert f"| {item.question} |\n| `answer` | {', '.join(item.answer)} |" in page
    assert text_of(ROOT / "examples/animals.toml") in page
