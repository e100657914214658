"""The attention keys and values of the last prompt, for a next one that begins alike."""

import inspect
from copy import deepcopy
from typing import Any


class PrefixMemory:
    def __init__(self, model: Any) -> None:
        from transformers import DynamicCache

        self._model, self._tokens = model, list[int]()
        self._cache = DynamicCache(config=model.config)
        accepted = inspect.signature(model.forward).parameters
        self._argument = "cache" if "cache" in accepted else "past_key_values"
        # A sliding window or a recurrent state cannot be wound back.
        plain = all(type(layer).__name__ == "DynamicLayer" for layer in self._cache.layers)
        self._is_usable = plain and self._argument in accepted

    def arguments(self, prompt: Any, copies: int) -> dict[str, Any]:
        """What `generate` needs in order to skip all of the prompt but its last token."""
        tokens = prompt.tolist()[:-1]
        if not (self._is_usable and tokens):
            return {}
        pairs = enumerate(zip(self._tokens, tokens, strict=False))
        shared = next((at for at, (old, new) in pairs if old != new), min(len(tokens), len(self._tokens)))
        self._tokens = tokens[:shared]
        if stale := self._cache.get_seq_length() - shared:
            self._cache.crop(-stale)
        if shared < len(tokens):
            self._is_usable = False  # A pass that fails midway leaves the layers unequal.
            rest = prompt[None, shared:-1]
            self._model.base_model(input_ids=rest, use_cache=True, **{self._argument: self._cache})
            self._tokens, self._is_usable = tokens, True
        cache = deepcopy(self._cache)
        cache.batch_repeat_interleave(copies)
        return {self._argument: cache}
