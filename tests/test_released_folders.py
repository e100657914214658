"""The store, proof, lexicon and trained folders that release 0.1.0 wrote still open whole.

Of each file of weights only the safetensors header is kept, which has every tensor's name, shape and type.
The adapters' hints were written by the scripted models.
"""

import json
import shutil

import pytest
from PIL import Image

from sorites import KnowledgeBase, SoritesWarning
from sorites.answering.mm_reasoner.folder import TunedFolder
from sorites.answering.mm_reasoner.pipeline import MMReasoner
from sorites.answering.protocol import Problem
from sorites.answering.trained.folder import BaselineFolder, BaselineSpec
from sorites.english.lexicon import Lexicon
from sorites.english.lexicon.file import lexicon_triples
from sorites.evaluation import evaluate, train_baseline
from sorites.models.chat import ModelSettings
from sorites.models.vlm.protocol import Query
from sorites.models.vlm.specs import load_vlm
from sorites.perception.experts.yolo import Yolo
from sorites.perception.training.folder import DetectorFolder
from tests.answering.mm_reasoner.scripted import ScriptedLlm, ScriptedVlm, hinter, only
from tests.paths import RELEASED

PICTURE = RELEASED / "dataset/renders/sprites/s0a.jpg"


def copied(name, tmp_path):
    """With weights that are all zero."""
    folder = shutil.copytree(RELEASED / name, tmp_path / name)
    for path in list(folder.rglob("*.header")):
        header = path.read_bytes()
        size = max(each.get("data_offsets", [0])[-1] for each in json.loads(header).values())
        with path.with_suffix(".safetensors").open("wb") as file:
            file.truncate(file.write(len(header).to_bytes(8, "little") + header) + size)
    return folder


@pytest.fixture
def family(tmp_path):
    with pytest.warns(SoritesWarning), KnowledgeBase.open(copied("store", tmp_path)) as kb:
        assert kb.query("Parent").iris == {"urn:family#F01"}
        yield kb


def test_a_store_has_its_axioms_facts_and_prefixes(family):
    assert [value.lexical for _, value in family.pairs("age")] == ["300"]
    family.add(":F03 :hasChild :F01 .")
    assert list(family.query("Parent").labels) == ["F01", "F03"]


def test_a_proof_has_the_same_json(family):
    assert family.explain("F01", "Parent").to_json() == json.loads((RELEASED / "proof.json").read_bytes())


def test_a_lexicon_gives_its_words(family):
    worded = KnowledgeBase(family.ontology.extended(lexicon_triples(RELEASED / "lexicon.toml", family.names)))
    labels = [Lexicon(worded).label(f"urn:family#{name}") for name in ("Daugther", "Person", "F01")]
    assert labels == ["daughter", "family member", "Alice"]


def test_the_cards_are_written_back_byte_for_byte(tmp_path):
    for kind, name in ((DetectorFolder, "detector"), (TunedFolder, "adapters")):
        kind(tmp_path / name).write_card(kind(RELEASED / name).card())
        assert (tmp_path / name / kind.CARD).read_bytes() == (RELEASED / name / kind.CARD).read_bytes()
    assert BaselineFolder(RELEASED / "baseline").card().recipe == BaselineSpec("lstm", 1, 0)


def test_the_adapters_answer_with_their_own_examples(own_cache, tmp_path):
    calls, folder = [], TunedFolder(copied("adapters", tmp_path))
    hints = hinter(ScriptedLlm(calls), instances=1, rounds=0)
    Image.new("RGB", (8, 8)).save(image := tmp_path / "black.png")
    reply = MMReasoner(hints, ScriptedVlm(calls), folder).answer(Problem("Which are yellow?", "which", image))
    ((prompt,),) = only("llm", calls)
    assert reply.text == "lemon"
    assert sum("Thought number" in each.text for each in prompt) == 2


@pytest.mark.slow
@pytest.mark.needs("torch", "transformers", "peft")
def test_an_adapter_fits_its_model(tmp_path, monkeypatch):
    monkeypatch.setattr("sorites.models.vlm.network.LONGEST_ANSWER", 3)
    folder = TunedFolder(copied("adapters", tmp_path))
    vlm, query = load_vlm(folder.card().settings["vlm"], ModelSettings(), 128), Query(PICTURE, "What is it?")
    assert vlm.guess(query, folder.path / "mm-r/adapter-0-0") == vlm.guess(query)


@pytest.mark.slow
@pytest.mark.needs("torch", "transformers")
def test_a_baseline_counts_as_trained_and_answers(tmp_path):
    folder, dataset = copied("baseline", tmp_path), copied("dataset", tmp_path)
    weights = (folder / "weights.safetensors").read_bytes()
    train_baseline(dataset, "lstm", folder, epochs=1)
    assert (folder / "weights.safetensors").read_bytes() == weights
    with pytest.warns(SoritesWarning, match="trained on"):
        evaluate(dataset, str(folder), tmp_path / "run", split="all")
    assert len((tmp_path / "run/replies.jsonl").read_bytes().splitlines()) == 8


@pytest.mark.slow
@pytest.mark.needs("ultralytics", "timm")
def test_a_detector_loads(tmp_path):
    folder = DetectorFolder(copied("detector", tmp_path))
    weights = folder.network(folder.card()).state_dict()
    assert not any(each.any() for each in weights.values())
    with Image.open(PICTURE) as picture:
        assert len(Yolo(folder.path).describe([picture.convert("RGB")])) == 1
