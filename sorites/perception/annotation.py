"""A picture with what was seen drawn on it."""

import colorsys
import zlib
from collections.abc import Collection, Iterable
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from sorites.errors import FileError
from sorites.perception.boxes import corners, inside
from sorites.perception.description import Finding
from sorites.runtime.inputs import refuse_overwriting
from sorites.runtime.pictures import write_picture
from sorites.scenes.render.cards import card_for

_SIDES = (900, 2400)
"""Pictures are brought within these, so that labels are legible and hide little."""
_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}
_LONGEST_LABEL = 48
_MARKED, _FAINT = (0, 130, 50), (105, 105, 105)

_Corners = tuple[float, float, float, float]


def annotate(
    picture: Image.Image,
    findings: Iterable[Finding],
    marked: Collection[Finding] | None = None,
    faint: Collection[Finding] = (),
) -> Image.Image:
    """A copy with a labelled box for each finding that has one. Given `marked`, the rest are faint."""
    findings = list(findings)
    faint = faint if marked is None else [each for each in findings if each not in marked]
    scale = min(max(max(picture.size), _SIDES[0]), _SIDES[1]) / max(picture.size)
    size = (max(1, round(picture.width * scale)), max(1, round(picture.height * scale)))
    canvas = picture.convert("RGB").resize(size, Image.Resampling.LANCZOS)
    draw, unit = ImageDraw.Draw(canvas), max(size) / _SIDES[0]
    boxed = [(finding, corners(finding.box, size)) for finding in findings if finding.box]
    boxed.sort(key=lambda pair: pair[0] not in faint)
    for finding, box in boxed:
        weight = 1 if finding in faint else 5 if marked else 2
        draw.rectangle(box, outline=_colour(finding, marked, faint), width=round(weight * unit))
    taken: list[_Corners] = []
    for finding, box in boxed:
        text, font = _caption(finding, 14 * unit)
        width, height = font.getlength(text) + 6 * unit, 19 * unit
        taken.append(place := _free_place(box, width, height, size, taken, [it for _, it in boxed]))
        draw.rectangle(place, fill=_colour(finding, marked, faint))
        draw.text((place[0] + 3 * unit, place[1] + height / 2), text, "white", font, anchor="lm")
    return canvas


def picture_format(path: Path) -> str:
    """The format that the name asks for. Call it before slow work, so that a wrong name fails at once."""
    if path.suffix.lower() not in _FORMATS:
        raise FileError(path, f"a picture's name must end in {', '.join(_FORMATS)}")
    return _FORMATS[path.suffix.lower()]


def save_picture(picture: Image.Image, path: Path) -> None:
    refuse_overwriting(path)
    write_picture(path, picture, picture_format(path), quality=92)


def _colour(
    finding: Finding, marked: Collection[Finding] | None, faint: Collection[Finding]
) -> tuple[int, ...]:
    if marked or finding in faint:
        return _FAINT if finding in faint else _MARKED
    hue = zlib.crc32(finding.label.encode(errors="replace")) % 360 / 360
    return tuple(round(255 * level) for level in colorsys.hsv_to_rgb(hue, 0.95, 0.62))


def _caption(finding: Finding, size: float) -> tuple[str, ImageFont.FreeTypeFont | ImageFont.ImageFont]:
    label = " ".join(finding.label.split())
    if len(label) > _LONGEST_LABEL:
        label = label[: _LONGEST_LABEL - 3] + "..."
    card = card_for(label)
    font = ImageFont.truetype(card.font, size) if card and card.font else ImageFont.load_default(size)
    return f"{label} {finding.confidence:.2f}", font


def _free_place(
    box: _Corners,
    width: float,
    height: float,
    size: tuple[int, int],
    labels: list[_Corners],
    things: list[_Corners],
) -> _Corners:
    """Against the box, outside or inside: wherever it hides the least share of things and labels."""
    left, top, right, bottom = box
    level = [(x, y) for y in (top - height, bottom, top, bottom - height) for x in (left, right - width)]
    beside = [
        (x, y) for x in (right, left - width) for y in (top, (top + bottom - height) / 2, bottom - height)
    ]
    starts = ((max(0, min(x, size[0] - width)), max(0, min(y, size[1] - height))) for x, y in level + beside)

    def hidden(place: _Corners) -> float:
        return sum(10 * _share(it, place) for it in labels) + sum(_share(it, place) for it in things)

    return min(((x, y, x + width, y + height) for x, y in starts), key=hidden)


def _share(whole: _Corners, cover: _Corners) -> float:
    return inside(*((x0, y0, x1 - x0, y1 - y0) for x0, y0, x1, y1 in (whole, cover)))
