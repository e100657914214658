"""Objects, from a transformers detector with fixed classes or an open vocabulary."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

from PIL.Image import Image

from sorites.errors import SoritesError
from sorites.models.weights import Weights, not_a_strip
from sorites.perception.boxes import area, from_corners, strongest_first
from sorites.perception.description import Description, Finding
from sorites.runtime.cache import digest

_MOST_GUESSES = 300
_OWLS = ("owlvit", "owlv2")
_GROUNDERS = ("grounding-dino", "mm-grounding-dino")
# Scores mean different things in different families. DETR's are a softmax, and run high.
THRESHOLDS = {"detr": 0.9, "yolos": 0.9, "owlvit": 0.15, "owlv2": 0.25} | dict.fromkeys(_GROUNDERS, 0.35)
# An OWL reads each label alone. A grounder reads one sentence of them all, cut off at 256 tokens.
_LABELS_A_SENTENCE = 30


class Detector:
    """All its guesses, however faint: `Confident` picks among them, so that a new threshold runs no model.

    `labels` is called only if the model has an open vocabulary.
    """

    def __init__(self, name: str, labels: Callable[[], Sequence[str]]) -> None:
        self._weights = Weights(name)
        self.kind = self._weights.kind
        self.is_open = self.kind in _OWLS + _GROUNDERS
        self._labels = tuple(labels()) if self.is_open else ()
        if self.is_open and not self._labels:
            raise SoritesError(f"{name} looks for what the ontology names, and it names nothing")

    @property
    def labels(self) -> Sequence[str]:
        return self._labels or list(self._weights.config.get("id2label", {}).values())

    @property
    def usual_threshold(self) -> float:
        return THRESHOLDS.get(self.kind, 0.5)

    def fingerprint(self) -> str:
        return digest("detector", 1, self._weights.fingerprint, self._labels)

    def describe(self, pictures: Sequence[Image]) -> list[Description]:
        import torch

        look = self._prompted if self.is_open else self._unprompted
        # Padding changes what a detector sees, so only pictures of one size share a batch.
        batches = [list(batch) for _, batch in groupby(pictures, lambda picture: picture.size)]
        with torch.inference_mode():
            seen = [found for batch in batches for found in look([not_a_strip(each) for each in batch])]
        return [Description(objects=tuple(strongest_first(found)[:_MOST_GUESSES])) for found in seen]

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        if self.is_open:
            loaders = ("AutoProcessor", "AutoModelForZeroShotObjectDetection")
        else:
            loaders = ("AutoImageProcessor", "AutoModelForObjectDetection")
        model = self._weights.load(loaders[1])
        return self._weights.load(loaders[0]), model

    def _unprompted(self, pictures: list[Image]) -> Iterator[list[Finding]]:
        processor, model = self._loaded
        step = 1 if model.device.type == "cpu" else len(pictures)  # A processor gains nothing by batches.
        for start in range(0, len(pictures), step):
            batch = pictures[start : start + step]
            outputs = model(**processor(images=batch, return_tensors="pt").to(model.device))
            sizes = [picture.size[::-1] for picture in batch]
            for seen in processor.post_process_object_detection(outputs, threshold=0, target_sizes=sizes):
                labels = [model.config.id2label[label] for label in seen["labels"].tolist()]
                yield self._findings(labels, seen, batch[0])

    def _prompted(self, pictures: list[Image]) -> Iterator[list[Finding]]:
        processor, model = self._loaded
        is_owl = self.kind in _OWLS
        step = len(self._labels) if is_owl else _LABELS_A_SENTENCE
        for picture in pictures:
            found = []
            for start in range(0, len(self._labels), step):
                labels = list(self._labels[start : start + step])
                inputs = processor(
                    images=[picture], text=[labels], padding=True, truncation=True, return_tensors="pt"
                ).to(model.device)
                reading = {"text_labels": [labels]} if is_owl else {"input_ids": inputs["input_ids"]}
                (seen,) = processor.post_process_grounded_object_detection(
                    model(**inputs), threshold=0, target_sizes=[picture.size[::-1]], **reading
                )
                found += self._findings(seen["text_labels"], seen, picture)
            yield found

    def _findings(self, labels: list[str], seen: dict[str, Any], picture: Image) -> list[Finding]:
        guesses = zip(labels, seen["scores"].tolist(), seen["boxes"].tolist(), strict=True)
        return [
            Finding(label, round(score, 4), box, self._weights.name)
            for label, score, (left, top, right, bottom) in guesses
            if label and area(box := from_corners(left, top, right, bottom, picture.size))
        ]
