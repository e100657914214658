"""The default objects expert: DETR, with the kitchen's things found by their looks and named by words."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from PIL.Image import Image

from sorites.errors import warn
from sorites.perception.boxes import box_of, inside, iou, nesting, strongest_first
from sorites.perception.cache import Cached
from sorites.perception.description import UNKNOWN, Description, Finding
from sorites.perception.experts.detector import THRESHOLDS
from sorites.perception.experts.protocol import Expert
from sorites.perception.experts.selection import confident
from sorites.perception.matching.lookalikes import Lookalikes
from sorites.perception.matching.naming import LEAST_GUESS, NAMED, Namer, NoNamerError
from sorites.perception.matching.phrases import IN_COCO, SAME_IN_COCO
from sorites.runtime.cache import Cache, digest

_APART = 0.4
_FOODS = set(SAME_IN_COCO.values()) - {"knife", "toaster"}
"""The detector takes a tomato for an apple. But a knife's box may show mostly what it cuts."""


class FewShot:
    """`labels` has the label of each sprite that the ontology knows. The other sprites are only rivals."""

    def __init__(
        self, guesses: Expert, labels: Mapping[str, str], threshold: float | None, cache: Cache
    ) -> None:
        self._guesses, self._labels, self._threshold = guesses, labels, threshold
        self._lookalikes = Cached(Lookalikes(guesses, cache), cache)
        self._namer: Expert | None = Cached(Namer(self._lookalikes, guesses, cache), cache)

    def fingerprint(self) -> str:
        steps = (self._namer or self._lookalikes).fingerprint()
        return digest("few-shot", 2, steps, sorted(self._labels.items()), self._threshold)

    def describe(self, pictures: Sequence[Image]) -> list[Description]:
        steps = (self._guesses.describe(pictures), self._lookalikes.describe(pictures), self._named(pictures))
        return [
            Description(
                objects=reconcile(
                    guessed.objects, alike.objects, named.objects, self._labels, self._threshold
                )
            )
            for guessed, alike, named in zip(*steps, strict=True)
        ]

    def _named(self, pictures: Sequence[Image]) -> list[Description]:
        try:
            if self._namer:
                return self._namer.describe(pictures)
        except NoNamerError as error:
            warn(
                f"foods and tools that look unlike the kitchen's sprites will be missed or misnamed: {error}"
            )
            self._namer = None
        return [Description()] * len(pictures)


def reconcile(
    guesses: Sequence[Finding],
    alike: Sequence[Finding],
    named: Sequence[Finding],
    labels: Mapping[str, str],
    threshold: float | None,
) -> tuple[Finding, ...]:
    """One finding for each thing. A sure match beats a name, which beats the detector's guess at a food."""
    sure = [each for each in alike if each.label != UNKNOWN]
    detected, matches = confident(guesses, THRESHOLDS["detr"] if threshold is None else threshold), list(sure)
    for each in confident(named, NAMED if threshold is None else threshold):
        # A crop that shows much of a surer thing is named after that, rightly or not.
        if all(nesting(box_of(each), box_of(other)) <= _APART for other in matches):
            matches += _seconded(each, guesses, detected, matches) if each.label in IN_COCO else [each]
    shown = [each for each in matches if each.label in labels and each.confidence >= (threshold or 0)]

    def is_replaced(guess: Finding, match: Finding) -> bool:
        """A match that is not shown still refutes a wrong guess, but leaves a right one."""
        is_over_it = _is_same(guess, match) or (match in sure and inside(box_of(guess), box_of(match)) > 0.7)
        if IN_COCO.get(match.label) == guess.label:
            return is_over_it and match in shown
        return is_over_it and (match in sure or guess.label in _FOODS)

    kept = [guess for guess in detected if not any(is_replaced(guess, each) for each in matches)]
    return tuple(strongest_first([*(replace(each, label=labels[each.label]) for each in shown), *kept]))


def _seconded(
    named: Finding, guesses: Sequence[Finding], detected: Sequence[Finding], matches: Sequence[Finding]
) -> list[Finding]:
    """A name for one of the detector's classes is believed only where the detector sees one too.

    Its faint guess will do for the first of a class. Beyond that, such names are mostly slices of a heap.
    """
    wanted = IN_COCO[named.label]
    is_first = wanted not in {*(it.label for it in detected), *(IN_COCO.get(it.label) for it in matches)}
    seconds = confident(guesses, LEAST_GUESS) if is_first else detected
    return [replace(named, box=it.box) for it in seconds if it.label == wanted and _is_same(it, named)][:1]


def _is_same(a: Finding, b: Finding) -> bool:
    return iou(box_of(a), box_of(b)) > 0.5
