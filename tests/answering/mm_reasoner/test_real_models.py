"""Real small models, through training, saving, loading and answering."""

import json
import shutil

import pytest

from sorites import SoritesError
from sorites.datasets.folder import DatasetFolder
from sorites.models import fitting
from sorites.models.chat import ModelSettings
from sorites.models.fitting import Schedule
from sorites.models.vlm.network import ADAPTER
from sorites.models.vlm.protocol import Query
from sorites.models.vlm.specs import load_vlm

pytestmark = [pytest.mark.slow, pytest.mark.needs("torch", "transformers", "peft")]
SMOLVLM = "hf:HuggingFaceTB/SmolVLM-256M-Instruct"


@pytest.fixture
def query(pictured):
    return Query(pictured / "renders/sprites/s0a.jpg", "What is <image> this [SEP] called?")


def _bytes_held(model):
    return sum({each.data_ptr(): each.nbytes for each in model.parameters()}.values())


def test_the_whole_pipeline(cli, pictured, tmp_path, monkeypatch):
    (tmp_path / "tiny.toml").write_text(
        f'llm = "hf:HuggingFaceTB/SmolLM2-135M-Instruct"\nvlm = "{SMOLVLM}"\n'
        'experts = ["tags"]\npicture_side = 128\nquestions = 2\nepochs = 1\n'
        "max_tokens = 10\nneighbours = 1\nrounds = 1"
    )
    monkeypatch.setattr("sorites.models.vlm.network.LONGEST_ANSWER", 5)
    assert (
        cli("train", "vlm", pictured, "--preset", tmp_path / "tiny.toml", "--out", tmp_path / "first").code
        == 0
    )
    tuned = shutil.move(tmp_path / "first", tmp_path / "moved")
    assert {path.suffix for path in tuned.rglob("*.*")} == {".json", ".safetensors"}
    one, other = (path.read_bytes() for path in tuned.rglob(ADAPTER))
    assert one != other
    scene = next(DatasetFolder(pictured).questions("train")).scene
    asked = ("ask", pictured / f"renders/sprites/{scene}.jpg", "Is there a lemon?", "--vlm", tuned, "--json")
    # The picture was trained on, so its features are on disk.
    encoder = "transformers.models.idefics3.modeling_idefics3.Idefics3VisionTransformer.forward"
    monkeypatch.setattr(encoder, lambda *_, **__: pytest.fail("a picture was encoded twice"))
    first, second = cli(*asked).json["pipelines"][0]["rounds"]
    assert any(each["reply"] for each in first["rationales"])
    assert first["candidates"][0]["answer"] in second["prompt"][-1]["text"]
    assert sum(each["confidence"] for each in second["candidates"]) == pytest.approx(1)


@pytest.mark.parametrize("spec", [SMOLVLM, "hf:Salesforce/blip-vqa-base"])
def test_adapters_share_one_base_and_each_keeps_what_it_learnt(spec, query, tmp_path, monkeypatch):
    monkeypatch.setattr("sorites.models.vlm.network.LONGEST_ANSWER", 5)
    vlm = load_vlm(spec, ModelSettings(), 128)
    frozen, alone = vlm.guess(query), _bytes_held(vlm.model)
    vlm.tune([(query, "zebra")], tmp_path / "0", 8, Schedule(5, 1, 3e-3))
    for name in "123":
        shutil.copytree(tmp_path / "0", tmp_path / name)
        assert vlm.guess(query, tmp_path / name)[0].answer == "zebra"
    assert alone < _bytes_held(vlm.model) < 1.1 * alone
    assert vlm.guess(query) == frozen
    beams = vlm.guess(query, most=3)
    assert len({each.answer for each in beams}) == 3
    assert sum(each.confidence for each in beams) == pytest.approx(1)
    assert (vlm.embed(query) != vlm.embed(query, tmp_path / "0")).any()


@pytest.fixture
def closed_vocabulary(tmp_path):
    """ViLT's own code, small and with random weights."""
    import transformers

    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "what"]
    config = transformers.ViltConfig(
        vocab_size=len(words), hidden_size=16, num_hidden_layers=1, num_attention_heads=2,
        intermediate_size=16, image_size=64, initializer_range=0.5,
        id2label=dict(enumerate(["cat", "dog", "eel"])), label2id={"cat": 0, "dog": 1, "eel": 2},
    )  # fmt: skip
    transformers.set_seed(0)
    transformers.ViltForQuestionAnswering(config).save_pretrained(tmp_path / "vilt")
    tokenizer = transformers.BertTokenizer(vocab={word: at for at, word in enumerate(words)})
    pictures = transformers.ViltImageProcessor(size={"shortest_edge": 64})
    transformers.ViltProcessor(pictures, tokenizer).save_pretrained(tmp_path / "vilt")
    return lambda: load_vlm(f"hf:{tmp_path / 'vilt'}", ModelSettings())


def test_a_closed_vocabulary_gives_its_top_logits(closed_vocabulary, query, tmp_path):
    vlm = closed_vocabulary()
    ranked = vlm.guess(query, most=5)
    assert {each.answer for each in ranked} == {"cat", "dog", "eel"}
    assert ranked[0].confidence > ranked[1].confidence > ranked[2].confidence
    vlm.tune([(query, ranked[2].answer), (query, "unheard of")], tmp_path / "a", 4, Schedule(30, 1, 0.03))
    assert closed_vocabulary().guess(query, tmp_path / "a")[0].answer == ranked[2].answer
    (tmp_path / "a" / ADAPTER).write_bytes(b"junk")
    with pytest.raises(SoritesError, match="damaged"):
        closed_vocabulary().guess(query, tmp_path / "a")


def test_tuning_that_is_stopped_resumes_to_the_same_weights(closed_vocabulary, query, tmp_path, monkeypatch):
    examples, schedule = [(query, each) for each in ("cat", "dog", "eel")], Schedule(3, 2, 0.01)
    closed_vocabulary().tune(examples, tmp_path / "whole", 2, schedule)
    monkeypatch.setattr(fitting, "SAVE_EVERY_SECONDS", 0)
    steps = []

    def stoppable(vlm):
        loss = vlm._loss

        def counted(batch):
            steps.append(batch)
            if len(steps) == 4:
                raise KeyboardInterrupt
            return loss(batch)

        vlm._loss = counted
        return vlm

    with pytest.raises(KeyboardInterrupt):
        stoppable(closed_vocabulary()).tune(examples, tmp_path / "parts", 2, schedule)
    stoppable(closed_vocabulary()).tune(examples, tmp_path / "parts", 2, schedule)
    assert len(steps) == 7
    assert (tmp_path / "parts" / ADAPTER).read_bytes() == (tmp_path / "whole" / ADAPTER).read_bytes()
    assert json.loads((tmp_path / "parts" / "adapter_config.json").read_text())["r"] == 2
