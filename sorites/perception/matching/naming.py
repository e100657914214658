"""The second step: doubtful regions are named by words, as a real pear is little like our sprite."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from PIL.Image import Image

from sorites.errors import SoritesError
from sorites.perception.boxes import box_of, inside, iou
from sorites.perception.description import UNKNOWN, Description, Finding
from sorites.perception.experts.protocol import Expert
from sorites.perception.experts.selection import confident
from sorites.perception.matching.crops import Floats, square_crop
from sorites.perception.matching.encoders import Siglip
from sorites.perception.matching.phrases import IN_COCO, SAME_IN_COCO
from sorites.perception.matching.prototypes import phrase_prototypes
from sorites.runtime.cache import Cache, digest
from sorites.scenes.relations import Box
from sorites.scenes.render.sprites.sheets import index

NAMED = 0.7
"""The confidence from which a name is believed."""
_LEAST_PROMISE = 0.36
_MOST_GUESSES, _MOST_CROPS = 10, 24
LEAST_GUESS, _PLAIN_GUESS = 0.4, 0.9
_EVEN_FIT = -5.5
"""The log odds at which the best phrase is as likely as not to fit at all. Crops score below captions."""
_KITCHENWARE = {
    *IN_COCO.values(),
    "bowl",
    "cake",
    "fork",
    "hot dog",
    "pizza",
    "sandwich",
    "sports ball",
    "vase",
}


class NoNamerError(SoritesError):
    """The naming model cannot be loaded."""


class Namer:
    """Each finding has a sprite's name, however low its confidence."""

    def __init__(self, lookalikes: Expert, guesses: Expert, cache: Cache) -> None:
        self._lookalikes, self._guesses, self._cache = lookalikes, guesses, cache
        self._siglip, self._sprites = Siglip(), sorted(index()["things"])
        self._seeds = phrase_prototypes(self._siglip)

    def fingerprint(self) -> str:
        return digest("namer", 2, self._seeds.key, self._lookalikes.fingerprint())

    def describe(self, pictures: Sequence[Image]) -> list[Description]:
        seen = zip(
            pictures, self._lookalikes.describe(pictures), self._guesses.describe(pictures), strict=True
        )
        return [
            Description(
                objects=self._name_all(picture, alike.objects, confident(guessed.objects, LEAST_GUESS))
            )
            for picture, alike, guessed in seen
        ]

    def _name_all(
        self, picture: Image, alike: Sequence[Finding], guesses: Sequence[Finding]
    ) -> tuple[Finding, ...]:
        settled = [box_of(each) for each in alike if each.label != UNKNOWN]
        found: list[Finding] = []
        for box in _worth_naming(alike, guesses):
            if len(found) < _MOST_CROPS and not any(_covers(other, box) for other in settled):
                found.append(named := self._name(picture, box))
                settled += [box] if named.confidence >= NAMED else []
        return tuple(found)

    def _name(self, picture: Image, box: Box) -> Finding:
        crop = square_crop(picture, box, Siglip.SIDE)
        try:
            odds = self._phrases @ self._siglip.crops([crop])[0] * Siglip.SCALE + Siglip.BIAS
        except SoritesError as error:
            raise NoNamerError(error) from None
        best = int(odds[: len(self._sprites)].argmax())
        share = 1 / np.exp(odds - odds[best]).sum()
        fit = 1 / (1 + np.exp(_EVEN_FIT - odds[best]))
        return Finding(self._sprites[best], round(float(share * fit), 4), box, self._siglip.weights.name)

    @cached_property
    def _phrases(self) -> Floats:
        return self._seeds.load(self._cache)["phrases"]


def _worth_naming(alike: Sequence[Finding], guesses: Sequence[Finding]) -> list[Box]:
    """What the detector takes for one of our things, then the doubtful regions that it cannot name."""
    guessed = [box_of(each) for each in guesses if each.label in SAME_IN_COCO.values()][:_MOST_GUESSES]
    plain = [box_of(it) for it in guesses if it.confidence >= _PLAIN_GUESS and it.label not in _KITCHENWARE]
    doubtful = [box_of(it) for it in alike if it.label == UNKNOWN and it.confidence >= _LEAST_PROMISE]
    return guessed + [
        box
        for box in doubtful
        if all(iou(box, other) < 0.5 for other in plain) and all(iou(box, it) < 0.8 for it in guessed)
    ]


def _covers(settled: Box, box: Box) -> bool:
    return inside(box, settled) > 0.75 or iou(box, settled) > 0.5
