"""Arithmetic on boxes."""

from collections.abc import Iterable

from sorites.perception.description import Finding
from sorites.scenes.relations import Box

WHOLE: Box = (0.0, 0.0, 1.0, 1.0)


def from_corners(left: float, top: float, right: float, bottom: float, size: tuple[float, float]) -> Box:
    """The part of a box in pixels that lies inside a picture of this size."""
    x0, x1 = (min(max(float(x) / size[0], 0.0), 1.0) for x in (left, right))
    y0, y1 = (min(max(float(y) / size[1], 0.0), 1.0) for y in (top, bottom))
    x0, y0, x1, y1 = (round(side, 4) for side in (x0, y0, x1, y1))
    return x0, y0, max(round(x1 - x0, 4), 0.0), max(round(y1 - y0, 4), 0.0)


def corners(box: Box, size: tuple[float, float]) -> tuple[float, float, float, float]:
    x, y, width, height = box
    return x * size[0], y * size[1], (x + width) * size[0], (y + height) * size[1]


def widened(box: Box, share: float) -> Box:
    """The box with a margin of this share of its sides, cut off at the picture's edges."""
    x, y, width, height = box
    across, down = width * share, height * share
    return from_corners(x - across, y - down, x + width + across, y + height + down, (1, 1))


def box_of(finding: Finding) -> Box:
    return finding.box or WHOLE


def area(box: Box) -> float:
    return box[2] * box[3]


def shared_area(a: Box, b: Box) -> float:
    across = min(a[0] + a[2], b[0] + b[2]) - max(a[0], b[0])
    down = min(a[1] + a[3], b[1] + b[3]) - max(a[1], b[1])
    return across * down if across > 0 and down > 0 else 0.0


def iou(a: Box, b: Box) -> float:
    """Intersection over union."""
    shared = shared_area(a, b)
    return shared and shared / (area(a) + area(b) - shared)


def inside(a: Box, b: Box) -> float:
    """The share of `a` that lies in `b`."""
    shared = shared_area(a, b)
    return shared and shared / area(a)


def nesting(a: Box, b: Box) -> float:
    """The share of the smaller that lies in the larger."""
    return max(inside(a, b), inside(b, a))


def hull(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*(corners(each, (1, 1)) for each in boxes), strict=True)
    return from_corners(min(lefts), min(tops), max(rights), max(bottoms), (1, 1))


def strongest_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: -finding.confidence)
