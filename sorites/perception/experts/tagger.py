"""Tags for the whole picture, from an image classifier."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from PIL.Image import Image

from sorites.models.weights import Weights, not_a_strip
from sorites.perception.description import Description, Finding
from sorites.runtime.cache import digest

_MOST_TAGS = 10
_LEAST_SHARE = 0.05
"""Where classes exclude each other, several things in view split the probability among them."""
_LEAST_OWN_PROBABILITY = 0.5


class Tagger:
    def __init__(self, name: str) -> None:
        self._weights = Weights(name)

    def fingerprint(self) -> str:
        return digest("tagger", 1, self._weights.fingerprint)

    def describe(self, pictures: Sequence[Image]) -> list[Description]:
        import torch

        processor, model = self._loaded
        with torch.inference_mode():
            inputs = processor(images=list(map(not_a_strip, pictures)), return_tensors="pt")
            logits = model(**inputs.to(model.device)).logits
        if model.config.problem_type == "multi_label_classification":
            scores, least = logits.sigmoid(), _LEAST_OWN_PROBABILITY
        else:
            scores, least = logits.softmax(-1), _LEAST_SHARE
        best = scores.topk(min(_MOST_TAGS, scores.shape[-1]))
        return [
            Description(
                tags=tuple(
                    # ImageNet lists a class's synonyms after its name.
                    Finding(
                        model.config.id2label[label].partition(",")[0],
                        round(score, 4),
                        None,
                        self._weights.name,
                    )
                    for score, label in zip(row, labels, strict=True)
                    if score >= least
                )
            )
            for row, labels in zip(best.values.tolist(), best.indices.tolist(), strict=True)
        ]

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        model = self._weights.load("AutoModelForImageClassification")
        return self._weights.load("AutoImageProcessor"), model
