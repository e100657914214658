"""Real models, on the processor."""

import pytest
from PIL import Image

from sorites import SoritesError
from sorites.models.chat import FinishReason, Message, ModelSettings
from sorites.models.specs import load_model

pytestmark = [pytest.mark.slow, pytest.mark.needs("torch", "transformers")]


def test_a_vision_model_sees_each_picture_and_encodes_it_once(tmp_path, monkeypatch):
    settings = ModelSettings(max_tokens=8, options={"do_image_splitting": False})
    model = load_model("hf:HuggingFaceTB/SmolVLM-256M-Instruct", settings)

    def colour_of(name):
        Image.new("RGB", (64, 64), name).save(tmp_path / f"{name}.png")
        question = "What colour is this? Answer with one word."
        return model.complete([Message("user", question, tmp_path / f"{name}.png")])

    red, blue = colour_of("red"), colour_of("blue")
    assert "red" in red.text.lower()
    assert "blue" in blue.text.lower()
    assert red.finish is FinishReason.COMPLETE
    assert red.input_tokens < 200, "the picture was split into tiles"
    monkeypatch.setattr(
        model._model.base_model.vision_model, "forward", lambda *_, **__: pytest.fail("encoded twice")
    )
    assert colour_of("red") == red


def test_a_text_model_answers_is_cut_off_and_takes_no_picture(tmp_path):
    model = load_model("hf:HuggingFaceTB/SmolLM2-135M-Instruct", ModelSettings(max_tokens=12))
    assert "Paris" in model.complete([Message("user", "What is the capital of France?")]).text
    story = model.complete([Message("user", "Tell me a long story.")])
    assert (story.finish, story.output_tokens) == (FinishReason.TRUNCATED, 12)
    with pytest.raises(SoritesError, match="scene='text'"):
        model.complete([Message("user", "Look.", tmp_path / "any.png")])


def test_an_encoder_decoder_with_no_chat_template_and_seeded_sampling():
    model = load_model("hf:google/flan-t5-small", ModelSettings())
    reply = model.complete([Message("user", "Translate to German: Thank you.")])
    assert "dank" in reply.text.lower()
    assert reply.finish is FinishReason.COMPLETE
    sampler = load_model("hf:google/flan-t5-small", ModelSettings(temperature=2.0, seed=1, max_tokens=10))
    first, _, again = (
        sampler.complete([Message("user", text)]) for text in ("A story.", "A poem.", "A story.")
    )
    assert first == again


def test_a_folder_that_holds_no_model_is_named(tmp_path):
    with pytest.raises(SoritesError, match="cannot load the model"):
        load_model(f"hf:{tmp_path}", ModelSettings())


def test_new_weights_in_the_same_folder_have_a_new_fingerprint(tmp_path):
    def fingerprint(weights):
        (tmp_path / "config.json").write_text('{"model_type": "gpt2"}')
        (tmp_path / "model.safetensors").write_bytes(weights)
        return load_model(f"hf:{tmp_path}", ModelSettings()).fingerprint

    assert fingerprint(b"old") == fingerprint(b"old") != fingerprint(b"new")
    assert load_model("hf:HuggingFaceTB/SmolLM2-135M-Instruct", ModelSettings()).fingerprint


def test_a_shared_beginning_changes_no_reply():
    name, settings = (
        "hf:HuggingFaceTB/SmolLM2-135M-Instruct",
        ModelSettings(max_tokens=4, temperature=1, seed=1),
    )
    model = load_model(name, settings)
    first, second = (
        [Message("user", f"Name a fruit that is {each}.")] for each in ("red", "long and yellow")
    )
    cold = model.sample(first, [0, 1])
    model.sample(second, [0])
    assert model.sample(first, [0, 1]) == cold
    assert model.sample(first, [2, 3]) != cold
    model._prefix = None
    assert model.sample(first, [0, 1]) == cold
    assert model.spare_tokens(first) == 8192 - 4 - cold[0].input_tokens


def test_the_weights_take_the_precision_that_is_asked_for():
    name, hello = "HuggingFaceTB/SmolLM2-135M-Instruct", [Message("user", "Hello")]
    model = load_model(f"hf:{name}", ModelSettings(max_tokens=2, options={"dtype": "bfloat16"}))
    assert model.complete(hello).text
    assert str(model._model.dtype) == "torch.bfloat16"
    with pytest.raises(SoritesError, match="one of float32"):
        load_model(f"hf:{name}", ModelSettings(options={"dtype": "int4"})).complete(hello)
