"""LoRA's baselines, on a task that needs both the picture and the question."""

import json
from dataclasses import replace

import pytest
from PIL import Image

from sorites import SoritesError
from sorites.answering.protocol import Example, Problem
from sorites.answering.trained.answerer import TrainedBaseline
from sorites.answering.trained.folder import TRAINED, BaselineCard, BaselineSpec
from sorites.answering.trained.training import train
from sorites.datasets.folder import DatasetFolder
from sorites.generator import generate
from sorites.models.chat import FinishReason

pytestmark = [pytest.mark.slow, pytest.mark.needs("torch", "transformers", "timm")]


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    found, folder = [], tmp_path_factory.mktemp("colours")
    for colour, things, count in (("red", "apple, cherry", "2"), ("blue", "none", "0")):
        Image.new("RGB", (32, 32), colour).save(image := folder / f"{colour}.png")
        reasons = ("it is red", "it is blue")
        found += [
            Example(Problem("Is it red?", "exists", image), "yes" if colour == "red" else "no"),
            Example(Problem("Is it blue?", "exists", image), "no" if colour == "red" else "yes"),
            Example(Problem("Which fruits match?", "which", image), things),
            Example(Problem("How many match?", "count", image), count),
            Example(Problem("Why not green?", "why", image, reasons), f"it is {colour}"),
        ]
    return found


@pytest.mark.parametrize("model", TRAINED)
def test_each_learns_what_its_inputs_allow(model, examples, tmp_path):
    train(examples, BaselineSpec(model, 90, 0), tmp_path)
    baseline = TrainedBaseline(tmp_path)
    right = sum(baseline.answer(each.problem).text == each.answer for each in examples)
    # Without words, the two yes-or-no questions look alike. Without the picture, every pair does.
    assert right == {"cnn": 8, "lstm": 5}.get(model, 10)
    assert baseline.answer(Problem("All?", "all", examples[0].problem.image)).finish is FinishReason.REFUSED


@pytest.mark.parametrize(("model", "part"), [("lstm", "words"), ("visualbert", "tokens")])
def test_premises_are_read_past_the_length_of_any_question(model, part, examples):
    from sorites.answering.trained.inputs import Inputs

    card, padding = (
        BaselineCard(BaselineSpec(model, 1, 0), "", [], ["blue", "red"], [], []),
        ("It is round.",) * 60,
    )
    inputs, blind = Inputs(card), Inputs(replace(card, recipe=replace(card.recipe, premises=False)))
    red, blue = (replace(examples[0].problem, premises=(*padding, f"It is {it}.")) for it in ("red", "blue"))
    assert not inputs.row(red)[part].equal(inputs.row(blue)[part])
    assert blind.row(red)[part].equal(blind.row(blue)[part])


def test_the_lstm_reads_as_a_packed_one_does():
    """Format 1's weights were trained so."""
    import torch
    from torch.nn.utils.rnn import pack_sequence, pad_packed_sequence

    from sorites.answering.trained.inputs import batch_of
    from sorites.answering.trained.networks import Lstm

    rows = [torch.tensor([2, 3, 4, 5]), torch.tensor([4, 2])]
    batch, network = (
        {name: it.cpu() for name, it in batch_of([{"words": it} for it in rows]).items()},
        Lstm(6),
    )
    states, whole = network.read(batch)
    packed, (last, _) = network.lstm(pack_sequence([*map(network.embed, rows)]))
    expected = pad_packed_sequence(packed, batch_first=True)[0]
    assert torch.allclose(states * batch["words_mask"][..., None], expected, atol=1e-5)
    assert torch.allclose(whole, torch.cat(list(last), 1), atol=1e-5)


def test_without_lists_the_answer_is_pooled(examples, tmp_path):
    singles = [each for each in examples if each.problem.kind == "exists"]
    train(singles, BaselineSpec("mac", 60, 0), tmp_path)
    assert not json.loads((tmp_path / "baseline.json").read_text())["per_object"]
    assert [TrainedBaseline(tmp_path).answer(each.problem).text for each in singles] == [
        it.answer for it in singles
    ]


def test_the_commands_and_that_the_blind_one_is_at_chance(cli, kitchen, tmp_path):
    generate(kitchen, tmp_path / "data", 200, kinds="exists=1", report=lambda _: None)
    command = ("train", "baseline", tmp_path / "data", "--model", "lstm", "--out", tmp_path / "lstm")
    assert cli(*command, "--epochs", 2).code == 0
    report = cli(
        "evaluate", tmp_path / "data", "--model", tmp_path / "lstm", "--out", tmp_path / "run", "--json"
    )
    assert report.json["metrics"]["accuracy"] == 50
    assert not (tmp_path / "data" / "renders").exists()
    assert "trained on" not in report.err
    known = cli(
        "evaluate",
        tmp_path / "data",
        "--model",
        tmp_path / "lstm",
        "--split",
        "all",
        "--out",
        tmp_path / "all",
    )
    trained = len(list(DatasetFolder(tmp_path / "data").questions("train")))
    assert f"trained on {trained} of these 200 questions" in known.err
    assert "epochs was 2 and is now 3" in cli(*command, "--epochs", 3).err
    card = json.loads((tmp_path / "lstm" / "baseline.json").read_text())
    for change, cause in (
        ({"format": 3}, "upgrade"),
        ({"words": []}, "not the weights"),
        ({"things": 1}, "things"),
        ({"recipe": card["recipe"] | {"model": "visualbert", "detector": "theirs.pt"}}, "names the pickle"),
    ):
        (tmp_path / "lstm" / "baseline.json").write_text(json.dumps(card | change))
        with pytest.raises(SoritesError, match=cause):
            TrainedBaseline(tmp_path / "lstm")
