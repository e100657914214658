"""Holding what a local model writes to a JSON schema."""

from collections.abc import Mapping
from typing import Any

import llguidance
import llguidance.hf
import numpy as np
import torch

from sorites.errors import SoritesError

_ONE_LINE = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}


class SchemaGuide:
    def __init__(self, tokenizer: Any, model: Any) -> None:
        size, ends = model.config.get_text_config().vocab_size, model.generation_config.eos_token_id
        self._tokenizer = llguidance.hf.from_tokenizer(tokenizer, max(size, len(tokenizer)), ends)

    def processor(self, schema: Mapping[str, Any], copies: int) -> Any:
        """A logits processor for one call of `generate`."""
        grammar = llguidance.LLMatcher.grammar_from_json_schema(dict(schema), _ONE_LINE)
        matchers = [llguidance.LLMatcher(self._tokenizer, grammar, log_level=0) for _ in range(copies)]
        if matchers[0].is_error():
            raise SoritesError(f"the reply's schema cannot be used: {matchers[0].get_error()}")
        has_begun = False

        def allowed_scores(written: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
            nonlocal has_begun
            for matcher, last, row in zip(matchers, written[:, -1].tolist(), scores, strict=True):
                if has_begun and not matcher.is_stopped():
                    matcher.consume_token(last)
                allowed = np.unpackbits(np.frombuffer(matcher.compute_bitmask(), np.uint8), bitorder="little")
                row.masked_fill_(torch.from_numpy(allowed[: len(row)] == 0).to(row.device), -torch.inf)
            has_begun = True
            return scores

        return allowed_scores
