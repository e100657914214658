"""A transformers vision-language or text model, run in this process."""

import hashlib
import re
from collections.abc import Sequence
from copy import copy
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

from cachetools import LRUCache

from sorites.errors import SoritesError, warn
from sorites.models.chat import ChatModel, FinishReason, Message, ModelSettings, NoReplyError, Reply
from sorites.models.features import pixel_arguments
from sorites.models.fitting import best_device
from sorites.models.pictures import open_picture
from sorites.models.prefix import PrefixMemory
from sorites.models.weights import Weights, pretrained
from sorites.runtime.extras import require

DEFAULT_MAX_TOKENS = 512
_PICTURES_REMEMBERED = 8
_DECODING = ("top_k", "min_p", "repetition_penalty")
_DTYPES = ("float32", "bfloat16", "float16")
# Qwen's names for the parts of its `size`. Some versions of transformers ignore one that comes alone.
_EDGES = {"min_pixels": "shortest_edge", "max_pixels": "longest_edge"}
# transformers' own defaults. A model's may undo sampling: Qwen2-VL ships a top_k of 1.
_SAMPLING = {"temperature": 1.0, "top_p": 1.0, "top_k": 50}
# Special tokens that set reasoning apart from the answer, and so must stay in a reply.
_REASONING_MARK = re.compile(r"think|thought|channel|<\|(start|message)\|>", re.IGNORECASE)


class LocalModel(ChatModel):
    """Decoding is greedy unless a temperature or top-p is given. The weights load on first use."""

    def __init__(self, name: str, settings: ModelSettings) -> None:
        for module in ("torch", "transformers"):
            require(module, "models")
        import transformers

        self._name, self._settings = name, settings
        self._config = pretrained(name, transformers.AutoConfig)
        self._loader = _loader_for(self._config)
        self.sees = self._loader not in (
            transformers.AutoModelForCausalLM,
            transformers.AutoModelForSeq2SeqLM,
        )
        self._model: Any = None
        self._features: LRUCache[tuple[str, ...], Any] = LRUCache(_PICTURES_REMEMBERED)
        self._lock = Lock()

    @cached_property
    def fingerprint(self) -> str | None:
        if Path(self._name).is_dir():
            return Weights(self._name).fingerprint
        from huggingface_hub import try_to_load_from_cache

        # The hub keeps each commit's files in a folder of its name.
        config = try_to_load_from_cache(self._name, "config.json")
        return Path(config).parent.name if isinstance(config, str) else None

    def complete(self, messages: Sequence[Message]) -> Reply:
        return self.sample(messages, [0])[0]

    def sample(self, messages: Sequence[Message], draws: Sequence[int]) -> list[Reply]:
        """Draws all the replies in one batch, which costs little more than one reply."""
        import torch

        if not self.sees and any(message.image for message in messages):
            raise SoritesError(f"{self._name} takes no pictures: use `scene='text'` or `scene='none'`")
        with self._lock:
            if self._model is None:
                self._load()
            try:
                with torch.inference_mode():
                    return self._generate(messages, draws)
            except (RuntimeError, ValueError, IndexError) as error:
                raise NoReplyError(f"{type(error).__name__}: {error}") from error

    def spare_tokens(self, messages: Sequence[Message]) -> int | None:
        with self._lock:
            used = len(self._encode(messages)["input_ids"][0])
        # T5 has no limit of its own, but was trained on no more than its tokenizer's.
        context = self._context or getattr(self._processor, "model_max_length", None)
        return context and context - used - (self._settings.max_tokens or DEFAULT_MAX_TOKENS)

    @property
    def _context(self) -> int | None:
        return getattr(self._config.get_text_config(), "max_position_embeddings", None)

    @cached_property
    def _processor(self) -> Any:
        import transformers

        return pretrained(self._name, transformers.AutoProcessor if self.sees else transformers.AutoTokenizer)

    @property
    def _tokenizer(self) -> Any:
        return getattr(self._processor, "tokenizer", self._processor)

    @cached_property
    def _guide(self) -> Any:
        """None for a tokenizer that llguidance cannot follow, such as T5's."""
        require("llguidance", "models")
        from sorites.models.schemas import SchemaGuide

        try:
            return SchemaGuide(self._tokenizer, self._model)
        except ValueError as error:
            warn(f"the replies of {self._name} cannot be held to a schema: {error}")
            return None

    @cached_property
    def _unspoken(self) -> set[int]:
        added = self._tokenizer.added_tokens_decoder.items()
        special = {token for token, it in added if it.special} | set(self._tokenizer.all_special_ids)
        return special - {token for token, it in added if _REASONING_MARK.search(it.content)}

    @cached_property
    def _options(self) -> dict[str, dict[str, Any]]:
        """The user's options, by what takes them: `weights`, `template`, `decoding` or `images`."""
        images = getattr(self._processor, "image_processor", None)
        per_call = getattr(getattr(images, "valid_kwargs", None), "__annotations__", {})
        template = str(getattr(self._processor, "chat_template", None) or "")
        found: dict[str, dict[str, Any]] = {"weights": {}, "template": {}, "decoding": {}, "images": {}}
        for name, value in self._settings.options.items():
            if name in _EDGES and name in per_call and images:
                found["images"].setdefault("size", dict(images.size))[_EDGES[name]] = value
            elif name == "dtype":
                if value not in _DTYPES:
                    raise SoritesError(f"the option dtype is one of {', '.join(_DTYPES)}, not {value}")
                found["weights"][name] = value
            elif name in _DECODING:
                found["decoding"][name] = value
            elif name in per_call or hasattr(images, name):
                # Some processors read the setting, and others override it unless it comes with the call.
                setattr(images, name, value)
                found["images"] |= {name: value} if name in per_call else {}
            elif re.search(rf"{{[{{%][^}}]*\b{re.escape(name)}\b", template):
                found["template"][name] = value
            else:
                raise SoritesError(
                    f"the option {name}: neither the image processor of {self._name} nor its chat template "
                    f"takes it, and it is none of dtype, {', '.join(_DECODING)}"
                )
        return found

    def _load(self) -> None:
        import torch
        import transformers

        # Half precision is slow on most processors. On a GPU, the weights keep the type they were saved in.
        device = best_device()
        placement = (
            {"dtype": torch.float32}
            if device.type == "cpu"
            else {"device_map": "auto" if device.index is None else device, "dtype": "auto"}
        )
        model = pretrained(
            self._name, self._loader, use_safetensors=True, **placement | self._options["weights"]
        )
        self._model = model.eval()
        self._prefix = PrefixMemory(model) if self._loader is transformers.AutoModelForCausalLM else None

    def _generate(self, messages: Sequence[Message], draws: Sequence[int]) -> list[Reply]:
        import torch

        inputs = {
            name: value.to(self._model.dtype) if _is_float_tensor(value) else value
            for name, value in self._encode(messages).to(self._model.device).items()
        }
        prompt, decoding = inputs["input_ids"][0], self._decoding()
        limit, copies = self._room(len(prompt)), len(draws) if decoding["do_sample"] else 1
        self._reuse_features(inputs, tuple(str(message.image) for message in messages if message.image))
        inputs |= self._prefix.arguments(prompt, copies) if self._prefix else {}
        if (schema := messages[-1].reply_schema) and self._guide:
            decoding["logits_processor"] = [self._guide.processor(schema, copies)]
        if self._settings.seed is not None:
            # From the prompt too, so that a reply does not depend on where a run was resumed.
            drawn = (self._settings.seed, prompt.tolist(), *filter(None, draws))
            torch.manual_seed(int.from_bytes(hashlib.sha256(repr(drawn).encode()).digest()[:7]))
        outputs = self._model.generate(
            **inputs, max_new_tokens=limit, num_return_sequences=copies, **decoding
        )
        return [self._reply(prompt, output, limit) for output in outputs] * (len(draws) // copies)

    def _reply(self, prompt: Any, output: Any, limit: int) -> Reply:
        # Decoder-only models repeat the prompt. The others open with one start token.
        echoed = output[: len(prompt)].tolist() == prompt.tolist()
        written = output[len(prompt) if echoed else 1 :].tolist()
        ends = self._model.generation_config.eos_token_id
        ends = ends if isinstance(ends, list) else [ends]
        length = next((at for at, token in enumerate(written, 1) if token in ends), None)
        finish = FinishReason.TRUNCATED if length is None and len(written) >= limit else FinishReason.COMPLETE
        kept = [token for token in written[:length] if token not in ends and token not in self._unspoken]
        text = self._tokenizer.decode(kept)
        return Reply(text, finish, len(prompt), length or len(written))

    def _encode(self, messages: Sequence[Message]) -> Any:
        pictures = [open_picture(message.image) for message in messages if message.image]
        processor, options = self._processor, self._options
        text, more = "\n\n".join(message.text for message in messages), {}
        if is_chat := bool(getattr(processor, "chat_template", None)):
            turns = [{"role": message.role, "content": self._content(message)} for message in messages]
            text = processor.apply_chat_template(
                turns, add_generation_prompt=True, tokenize=False, **options["template"]
            )
            opening = self._tokenizer.bos_token
            if not self.sees or (opening and text.startswith(opening)):
                more["add_special_tokens"] = False
        shown = {"images": [pictures] if is_chat else pictures, **options["images"]} if pictures else {}
        return processor(text=text, return_tensors="pt", **shown, **more)

    def _content(self, message: Message) -> Any:
        if not self.sees:
            return message.text
        return [*([{"type": "image"}] if message.image else []), {"type": "text", "text": message.text}]

    def _room(self, prompt_length: int) -> int:
        wanted = self._settings.max_tokens or DEFAULT_MAX_TOKENS
        context = self._context
        if not context:
            return wanted
        if prompt_length >= context:
            raise NoReplyError(f"the prompt has {prompt_length} tokens, and {self._name} takes {context}")
        return min(wanted, int(context) - prompt_length)

    def _decoding(self) -> dict[str, Any]:
        given = {"temperature": self._settings.temperature, "top_p": self._settings.top_p}
        sampling = {name: value for name, value in given.items() if value is not None}
        if not sampling or sampling.get("temperature") == 0:
            return {"do_sample": False, **self._options["decoding"]}
        return {"do_sample": True, **_SAMPLING, **sampling, **self._options["decoding"]}

    def _reuse_features(self, inputs: dict[str, Any], pictures: tuple[str, ...]) -> None:
        """Swap pixels for the vision tower's output, which a scene's questions share and which costs most."""
        if not (pixels := {name: inputs[name] for name in pixel_arguments(self._model, inputs)}):
            return
        if pictures not in self._features:
            self._features[pictures] = self._model.base_model.get_image_features(**pixels, return_dict=True)
        for name in pixels:
            del inputs[name]
        inputs["mm_encoder_outputs"] = {"image": copy(self._features[pictures])}


def _loader_for(config: Any) -> Any:
    import transformers

    for loader, supported in (
        ("AutoModelForImageTextToText", "MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING"),
        ("AutoModelForSeq2SeqLM", "MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING"),
        ("AutoModelForCausalLM", "MODEL_FOR_CAUSAL_LM_MAPPING"),
    ):
        if type(config) in getattr(transformers, supported):
            # BLIP's captioner and its question answerer share a configuration, but not their weights.
            if "BlipForQuestionAnswering" in (config.architectures or ()):
                return transformers.AutoModelForVisualQuestionAnswering
            return getattr(transformers, loader)
    raise SoritesError(f"{config.name_or_path} is a {config.model_type} model, which does not write text")


def _is_float_tensor(value: Any) -> bool:
    return hasattr(value, "is_floating_point") and bool(value.is_floating_point())
