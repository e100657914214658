"""The first step: regions that are plainly a sprite's thing, and those that may be some such thing."""

from collections.abc import Sequence
from functools import cache, cached_property
from math import log
from typing import NamedTuple

import numpy as np
from PIL.Image import Image

from sorites.perception.boxes import inside, iou, nesting
from sorites.perception.description import UNKNOWN, Description, Finding
from sorites.perception.experts.protocol import Expert
from sorites.perception.matching.crops import Floats, square_crop
from sorites.perception.matching.encoders import Dino
from sorites.perception.matching.prototypes import sprite_prototypes
from sorites.perception.matching.regions import Region, heat_of, regions
from sorites.runtime.cache import Cache, digest
from sorites.scenes.relations import Box
from sorites.scenes.render.sprites.sheets import index, sprites_of

_PATCHES = 1300
_MOST_DOUBTFUL = 40
_BATCH = 6
_SURE, _SURE_IF_AHEAD, _AHEAD = 0.87, 0.78, 0.08
_OTHER_FRAMES = 3


class _Match(NamedTuple):
    similarity: float
    lead: float
    sprite: str
    region: Region

    @property
    def box(self) -> Box:
        return self.region.box

    @property
    def is_sure(self) -> bool:
        return self.similarity >= (_SURE_IF_AHEAD if self.lead >= _AHEAD else _SURE)


class Lookalikes:
    """A sure match has its sprite's name and its similarity. The rest are `UNKNOWN`, the likeliest first."""

    def __init__(self, guesses: Expert, cache: Cache) -> None:
        self._guesses, self._cache = guesses, cache
        self._dino, self._sprites = Dino(), sorted(index()["things"])
        self._seeds = sprite_prototypes(self._dino)

    def fingerprint(self) -> str:
        return digest("lookalikes", 2, self._seeds.key, self._guesses.fingerprint())

    def describe(self, pictures: Sequence[Image]) -> list[Description]:
        return [
            Description(objects=self._look(picture, seen.objects))
            for picture, seen in zip(pictures, self._guesses.describe(pictures), strict=True)
        ]

    def _look(self, picture: Image, guesses: Sequence[Finding]) -> tuple[Finding, ...]:
        patches = self._dino.patches(picture, _PATCHES)
        heat = heat_of(patches, self._vectors["things"], self._vectors["backgrounds"])
        ranked = regions(picture, heat, guesses)
        tried = self._try_in_turn(picture, ranked)
        sure = _distinct([self._reframed(picture, each, ranked) for each in _distinct(tried)])
        source = self._dino.weights.name
        found = [Finding(each.sprite, round(each.similarity, 4), each.box, source) for each in sure]
        doubtful = [
            Finding(UNKNOWN, round(each.similarity / 2 + each.region.promise, 4), each.box, source)
            for each in tried
            if all(nesting(each.box, other.box) < 0.3 for other in sure)
        ]
        return (*found, *sorted(doubtful, key=lambda each: -each.confidence))

    def _try_in_turn(self, picture: Image, ranked: list[Region]) -> list[_Match]:
        """A sure match settles its place, so a plain scene costs about one crop for each thing."""
        tried: list[_Match] = []
        waiting = ranked
        while waiting and sum(not each.is_sure for each in tried) < _MOST_DOUBTFUL:
            batch: list[Region] = []
            for region in waiting:
                if len(batch) < _BATCH and all(nesting(region.box, it.box) < 0.5 for it in batch):
                    batch.append(region)
            tried += (matches := self._matches(picture, batch))
            waiting = [
                region
                for region in waiting
                if not any(
                    iou(region.box, it.box) > 0.55 or (it.is_sure and inside(region.box, it.box) > 0.6)
                    for it in matches
                )
            ]
        return tried

    def _reframed(self, picture: Image, match: _Match, ranked: list[Region]) -> _Match:
        """Of the boxes around a thing, the one that has its sprite's looks and shape, and not its shadow."""
        frames = [match.region]
        for region in sorted(ranked, key=lambda region: -region.trust):
            if len(frames) <= _OTHER_FRAMES and iou(region.box, match.box) > 0.4:
                frames += [region] if all(iou(region.box, other.box) < 0.85 for other in frames) else []

        def fit(each: _Match) -> float:
            shape = log(each.box[2] * picture.width / (each.box[3] * picture.height))
            misshapen = min(abs(shape - usual) for usual in _shapes(match.sprite))
            return each.similarity + 0.05 * each.region.trust - 0.2 * misshapen

        others = [
            each
            for each in self._matches(picture, frames[1:])
            if each.is_sure and each.sprite == match.sprite
        ]
        return max([match, *others], key=fit)

    def _matches(self, picture: Image, batch: list[Region]) -> list[_Match]:
        if not batch:
            return []
        vectors = self._dino.crops([square_crop(picture, each.box, self._dino.SIDE) for each in batch])
        similarities = (self._vectors["close_ups"] @ vectors.T).max(1).T
        return [
            _Match(float(row.max()), float(row.max() - np.sort(row)[-2]), self._sprites[row.argmax()], region)
            for row, region in zip(similarities, batch, strict=True)
        ]

    @cached_property
    def _vectors(self) -> dict[str, Floats]:
        return self._seeds.load(self._cache)


def _distinct(matches: list[_Match]) -> list[_Match]:
    """The confident findings, without those that show only a piece of a better one."""
    kept: list[_Match] = []
    for match in sorted((each for each in matches if each.is_sure), reverse=True):
        if all(nesting(match.box, it.box) < (0.2 if it.sprite == match.sprite else 0.5) for it in kept):
            kept.append(match)
    return kept


@cache
def _shapes(sprite: str) -> list[float]:
    return [log(pose.image.width / pose.image.height) for pose in sprites_of(sprite)]
