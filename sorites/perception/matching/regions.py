"""Where to look closely: the detector's faintest guesses and blobs of colour, if they are like a sprite."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from PIL.Image import Image
from scipy import ndimage

from sorites.perception.boxes import box_of
from sorites.perception.description import Finding
from sorites.perception.matching.blobs import blobs
from sorites.perception.matching.crops import Floats, rim_of
from sorites.scenes.relations import Box

_LEAST_HEAT, _FULL_HEAT = 0.12, 0.33
_FULL_VOTES = 20
_LEAST_WIDTH, _LEAST_LENGTH = 9, 16
"""In pixels. Nothing smaller can be named."""


class Region(NamedTuple):
    promise: float
    box: Box
    trust: float
    """How far the source of the box is trusted to have outlined a thing."""


def heat_of(patches: Floats, things: Floats, backgrounds: Floats) -> Floats:
    """How much more each patch is like a piece of some sprite than like a piece of an empty kitchen."""
    flat = patches.reshape(-1, patches.shape[-1])
    heat = (flat @ things.T).max(1) - (flat @ backgrounds.T).max(1)
    return np.asarray(heat.reshape(patches.shape[:2]))


def regions(picture: Image, heat: Floats, guesses: Iterable[Finding]) -> list[Region]:
    """The most promising first: hot inside, cool around, and with an outline that its source trusts."""
    if heat.max() < _LEAST_HEAT:
        return []
    proposals = [(box_of(guess), 0.55 + 0.45 * guess.confidence**0.5) for guess in guesses]
    proposals += [(box, 0.95 * min(1, votes / _FULL_VOTES) ** 0.25) for box, votes in blobs(picture)]
    found = []
    for box, trust in proposals:
        width, length = sorted((box[2] * picture.width, box[3] * picture.height))
        if width < _LEAST_WIDTH or length < _LEAST_LENGTH:
            continue
        # A thin thing fills little of its box.
        if (within := _mean_of_hottest(_sampled(heat, box, 0), 1 / 3)) >= _LEAST_HEAT:
            around = _mean_of_hottest(rim_of(_sampled(heat, box, 1)), 1 / 2)
            found.append(Region(trust * (min(within, _FULL_HEAT) - 0.3 * max(around, 0)), box, trust))
    return sorted(found, reverse=True)


def _sampled(heat: Floats, box: Box, margin: int) -> Floats:
    """A grid of the heat in the box and a margin of so many patches."""
    x, y, width, height = box
    rows, columns = heat.shape
    steps = (np.arange(10) + 0.5) / 10
    down = y * rows - margin + steps * (height * rows + 2 * margin)
    across = x * columns - margin + steps * (width * columns + 2 * margin)
    places = np.meshgrid(down - 0.5, across - 0.5)
    return np.asarray(ndimage.map_coordinates(heat, places, order=1, mode="nearest"))


def _mean_of_hottest(values: Floats, share: float) -> float:
    return float(np.sort(values, axis=None)[-int(values.size * share) :].mean())
