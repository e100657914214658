"""The commands, with scripted models behind a server or in the place of local ones."""

import json
import shutil

import numpy as np
import pytest

from sorites.answering.reasoner import assembly
from sorites.datasets.folder import DatasetFolder
from sorites.perception import sight
from sorites.perception.description import Description
from tests.answering.reasoner.scripted import SEEN, ScriptedLlm, ScriptedVlm, only
from tests.model_server import serving
from tests.perception.told import ToldSight


def _told(settings, _):
    return ToldSight(lambda _: Description(**{part: getattr(SEEN, part) for part in settings.parts}))


@pytest.fixture(autouse=True)
def _no_experts(monkeypatch):
    monkeypatch.setattr(assembly, "Sight", _told)
    monkeypatch.setattr(sight, "Sight", _told)


@pytest.fixture
def calls(monkeypatch):
    calls = []
    monkeypatch.setattr(assembly, "load_model", lambda *_: ScriptedLlm(calls))
    monkeypatch.setattr(assembly, "load_vlm", lambda *_: ScriptedVlm(calls, ["yes"]))
    monkeypatch.setattr(assembly.Embedder, "embed", lambda _, texts: np.ones((len(texts), 2)))
    return calls


def _served(request):
    return (
        "Rationale: Lemons are yellow.\nGuesses: SECRET" if request.body["model"] == "thinker" else "Lemon."
    )


def test_ask_shows_each_round(cli, pictured):
    picture = next(pictured.glob("renders/sprites/*.jpg"))
    with serving(_served) as server:
        models = ("--llm", "openai:thinker", "--vlm", "openai:seer", "--base-url", server.url)
        found = cli("ask", picture, "What is yellow?", *models, "--json").json
        shown = cli("ask", picture, "What is yellow?", "--model", "mm-reasoner", *models).out
    assert found["answer"] == ["lemon"]
    rounds = found["pipelines"][0]["rounds"]
    assert [set(each) for each in rounds] == [{"prompt", "rationales", "hints", "candidates"}] * 3
    assert shown.startswith("Answer: Lemon.\n\nRound 1\n  Hint: Lemons are yellow.")
    for request in server.requests:
        is_llm = request.body["model"] == "thinker"
        assert ("temperature" in request.body) == is_llm
        assert ("image_url" in json.dumps(request.body)) != is_llm
        assert "seed" not in request.body


def test_no_gold_field_reaches_a_model(cli, pictured, calls, tmp_path):
    """Two datasets that differ in every gold field of their test questions must give the very same calls."""
    copy = shutil.copytree(pictured, tmp_path / "kitchen")

    def run(name):
        calls.clear()
        shutil.rmtree(tmp_path / "cache", ignore_errors=True)
        flags = ("--variants", "kb-llm", "--limit", 4, "--set", "questions=4")
        assert cli("ablate", copy, "--out", tmp_path / name, *flags).code == 0
        return repr(calls)

    before = run("first")
    rows = [json.loads(line) for line in (copy / "questions.jsonl").read_text().splitlines()]
    nothing = dict.fromkeys(("subject", "condition", "expression"), "owl:Nothing")
    for each in rows:
        each |= {"rationale": "GOLD", "matches": [], "operators": ["or"], **nothing}
        each |= {"answer": ["GOLD"]} if each["split"] == "test" else {}
    (copy / "questions.jsonl").write_text("".join(json.dumps(each) + "\n" for each in rows))
    assert "So the answer is" in before
    assert run("second") == before


def test_one_command_prints_the_ablation_table_and_resumes(cli, pictured, calls, tmp_path):
    command = ("ablate", pictured, "--out", tmp_path, "--limit", 4, "--set", "questions=6")
    table = cli(*command).out
    assert [row.split(" | ")[:6] for row in table.splitlines()[2:]] == [
        ["| LLM⁺", "✓", "✓", "", "", ""],
        ["| VLM⁺", "✓", "", "", "✓", ""],
        ["| MM-R⁻", "", "✓", "", "✓", ""],
        ["| MM-R°", "✓", "✓", "", "✓", ""],
        ["| MM-R", "✓", "✓", "", "✓", "✓"],
    ]
    assert [name for _, name, _ in only("tune", calls)] == [
        "adapter-0-0",
        *["adapter-0-0", "adapter-0-1"] * 2,
    ]

    def first(variant):
        return json.loads((tmp_path / variant / "replies.jsonl").read_text().splitlines()[0])

    def rounds(variant):
        return first(variant)["details"]["pipelines"][0]["rounds"]

    assert [len(rounds(each)) for each in ("mm-r-once", "mm-r")] == [1, 3]
    assert "Objects" not in json.dumps(rounds("mm-r-caption"))
    asked = next(DatasetFolder(pictured).questions("test"))
    trained = {", ".join(each.answer) for each in DatasetFolder(pictured).questions("train")}
    assert first("llm-plus")["answer"] in (asked.choices or trained)
    calls.clear()
    assert cli(*command).out == table
    assert calls == []


@pytest.mark.parametrize("scheme", ["okvqa", "aokvqa", "fvqa"])
def test_it_runs_on_public_datasets(cli, data, pictured, calls, tmp_path, monkeypatch, scheme):
    picture = next(pictured.glob("renders/sprites/*.jpg"))
    monkeypatch.setattr("sorites.evaluation.public.find_picture", lambda *_: picture)
    dataset = f"{scheme}:{data / 'vqa' / scheme}"
    result = cli(
        "evaluate", dataset, "--model", "mm-reasoner", "--limit", 2, "--out", tmp_path / "run", "--json"
    )
    assert result.json["metrics"]
    shots = only("vlm", calls)[0][0].shots
    assert [shot.image for shot, _ in shots] == [None if scheme == "okvqa" else picture] * 2
    if scheme != "okvqa":
        assert cli("train", "vlm", dataset, "--set", "questions=2", "--out", tmp_path / "tuned").code == 0
        assert len(only("tune", calls)) == 2


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--model majority --variant kb", "are for --model mm-reasoner"),
        ("--model mm-reasoner --facts", "no other help"),
        ("--model mm-reasoner --vlm nowhere", "no reasoner.json"),
        ("--model mm-reasoner --preset paper", "give --llm"),
        ("--model mm-reasoner --preset desktop", "no preset desktop"),
        ("--model mm-reasoner --set rounds", "--set takes NAME=VALUE"),
        ("--model mm-reasoner --base-url http://127.0.0.1:1", "for a served model"),
        ("--model mac", "train baseline"),
    ],
)
def test_bad_flags(cli, pictured, calls, tmp_path, flags, cause):
    result = cli("evaluate", pictured, "--out", tmp_path / "run", *flags.split())
    assert result.code == 2
    assert cause in result.err
