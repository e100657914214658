"""transformers' own classes for other kinds of model, small and with random weights."""

import pytest
from PIL import Image

from sorites import SoritesError
from sorites.models.chat import Message, ModelSettings
from sorites.models.fitting import Schedule
from sorites.models.specs import load_model
from sorites.models.vlm.protocol import Query
from sorites.models.vlm.specs import load_vlm

pytestmark = [
    pytest.mark.slow,
    pytest.mark.needs("torch", "transformers", "peft"),
    pytest.mark.usefixtures("own_cache"),
]

SPECIAL = ["<unk>", "<eos>", "<pad>", "<img>", "</img>", "<patch>", "<video>", "[THINK]", "[/THINK]"]
WORDS = [*SPECIAL, "leek", "pea", "hush", *map(str, range(20))]
TEMPLATE = (
    "{% for turn in messages %}{% for part in turn.content %}"
    "{{ 'MARK' if part.type == 'image' else part.text }} {% endfor %}<eos>{% endfor %}"
    "{% if enable_thinking is false %} hush hush{% endif %}"
)
SIZES = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
TEXT = SIZES | {"vocab_size": len(WORDS), "num_key_value_heads": 2, "eos_token_id": 1, "pad_token_id": 2}


def _tokenizer(**named):
    import tokenizers
    import transformers

    core = tokenizers.Tokenizer(tokenizers.models.WordLevel({it: at for at, it in enumerate(WORDS)}, "<unk>"))
    core.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    core.add_special_tokens(SPECIAL)
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=core,
        unk_token="<unk>",
        eos_token="<eos>",
        pad_token="<pad>",
        extra_special_tokens=named,
    )


def _gemma(t):
    config = t.Gemma3Config(
        text_config=TEXT | {"head_dim": 8}, vision_config=SIZES | {"image_size": 16, "patch_size": 4},
        mm_tokens_per_image=4, boi_token_index=3, eoi_token_index=4, image_token_index=5,
    )  # fmt: skip
    tokenizer = _tokenizer(boi_token="<img>", eoi_token="</img>", image_token="<patch>")
    images = t.Gemma3ImageProcessor(size={"height": 16, "width": 16})
    return config, t.Gemma3Processor(images, tokenizer, TEMPLATE.replace("MARK", "<img>"), image_seq_length=4)


def _internvl(t):
    vision = SIZES | {"image_size": 16, "patch_size": 4}
    config = t.InternVLConfig(text_config=TEXT, vision_config=vision, image_token_id=5, image_seq_length=4)
    tokenizer = _tokenizer(
        start_image_token="<img>",
        end_image_token="</img>",
        context_image_token="<patch>",
        video_token="<video>",
    )
    images = t.GotOcr2ImageProcessor(size={"height": 16, "width": 16})
    template = TEMPLATE.replace("MARK", "<patch>")
    return config, t.InternVLProcessor(images, tokenizer, t.InternVLVideoProcessor(), 4, template)


def _qwen(t):
    rope = {"rope_type": "default", "mrope_section": [1, 1, 2], "rope_theta": 1e4}
    config = t.Qwen2VLConfig(
        text_config=TEXT | {"rope_parameters": rope}, image_token_id=5, video_token_id=6,
        vision_start_token_id=3,
        vision_config={"depth": 1, "embed_dim": 16, "hidden_size": 16, "num_heads": 2},
    )  # fmt: skip
    tokenizer = _tokenizer(image_token="<patch>", video_token="<video>")
    template = TEMPLATE.replace("MARK", "<img><patch></img>")
    return config, t.Qwen2VLProcessor(
        t.Qwen2VLImageProcessor(), tokenizer, t.Qwen2VLVideoProcessor(), template
    )


@pytest.fixture
def saved(tmp_path):
    def save(kind, **generation):
        import transformers

        transformers.set_seed(0)
        config, processor = kind(transformers)
        model = transformers.AutoModelForImageTextToText.from_config(config)
        model.generation_config.update(**generation)
        model.save_pretrained(tmp_path / "model")
        processor.save_pretrained(tmp_path / "model")
        return f"hf:{tmp_path / 'model'}"

    return save


@pytest.fixture
def picture(tmp_path):
    Image.effect_noise((336, 112), 60).convert("RGB").save(tmp_path / "wide.png")
    return tmp_path / "wide.png"


@pytest.mark.parametrize("kind", [_gemma, _internvl, _qwen])
def test_each_kind_guesses_embeds_and_tunes_as_the_vlm(saved, picture, tmp_path, kind, monkeypatch):
    monkeypatch.setattr("sorites.models.vlm.network.LONGEST_ANSWER", 3)
    vlm, query = load_vlm(saved(kind), ModelSettings()), Query(picture, "pea")
    assert (len(vlm.guess(query)), len(vlm.guess(query, most=3))) == (1, 3)
    vlm.tune([(query, "leek")], tmp_path / "adapter", 2, Schedule(2, 1, 0.01))
    assert (vlm.embed(query) != vlm.embed(query, tmp_path / "adapter")).any()


def test_a_temperature_samples_whatever_the_model_ships(saved):
    model = load_model(saved(_qwen, do_sample=True, top_k=1, top_p=0.001), ModelSettings(0.98, None, 6, 0))
    assert len({reply.text for reply in model.sample([Message("user", "pea")], range(8))}) > 4


@pytest.mark.parametrize(
    ("kind", "option", "change"),
    [
        (_internvl, {"crop_to_patches": False}, -1),
        (_qwen, {"max_pixels": 56 * 56}, -1),
        (_gemma, {"enable_thinking": False}, 1),
    ],
)
def test_an_option_changes_the_prompt(saved, picture, kind, option, change):
    spec, asked = saved(kind), [Message("user", "pea", picture)]
    plain, changed = (
        load_model(spec, ModelSettings(max_tokens=1, options=it)).complete(asked).input_tokens
        for it in ({}, option)
    )
    assert (changed - plain) * change > 0
    with pytest.raises(SoritesError, match="option hush"):
        load_model(spec, ModelSettings(options={"hush": 1})).complete(asked)


def test_the_marks_of_reasoning_stay_in_a_reply(saved):
    import torch

    model = load_model(saved(_gemma, eos_token_id=1), ModelSettings(max_tokens=1))
    model.complete([Message("user", "pea")])
    written = [WORDS.index(it) for it in ("pea", "[THINK]", "pea", "[/THINK]", "<pad>", "leek", "<eos>")]
    assert (
        model._reply(torch.tensor(written[:1]), torch.tensor(written), 9).text == "[THINK] pea [/THINK] leek"
    )


def test_a_model_too_large_for_its_device_stops_the_run(saved, picture, monkeypatch):
    import torch

    def overflow(*_):
        raise torch.OutOfMemoryError("CUDA out of memory")

    vlm = load_vlm(saved(_gemma), ModelSettings())
    monkeypatch.setattr("transformers.PreTrainedModel.to", overflow)
    with pytest.raises(SoritesError, match=r"does not fit.*--device cpu"):
        vlm.guess(Query(picture, "pea"))


def test_the_user_may_name_the_device(saved, monkeypatch):
    spec = saved(_gemma)
    monkeypatch.setenv("SORITES_DEVICE", "meta")
    assert load_vlm(spec, ModelSettings()).model.device.type == "meta"
    monkeypatch.setenv("SORITES_DEVICE", "abacus")
    with pytest.raises(SoritesError, match="cannot use abacus"):
        load_model(spec, ModelSettings()).complete([Message("user", "pea")])
