"""What people marked in photographs, from the files of COCO, LVIS and GQA, and what they left unsaid."""

import gzip
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sorites.errors import FileError, SoritesError
from sorites.runtime.inputs import note_read
from sorites.runtime.records import parse_json, read_json
from sorites.scenes.relations import Box

_LEAST_SHARE = 0.01  # Of the picture's area: 55 pixels square in one of 640 by 480.
_LEAST_SHARE_AT_AN_EDGE = 0.03
_EDGE = 0.02
_LEAST_FILL = 0.25  # Of its box. Less, and it is mostly hidden, or too thin to make out.
_COCO_LICENCES = (
    "CC BY-NC-SA 2.0", "CC BY-NC 2.0", "CC BY-NC-ND 2.0", "CC BY 2.0", "CC BY-SA 2.0", "CC BY-ND 2.0",
    "No known copyright restrictions", "United States Government work",
)  # fmt: skip
_CREDITS = {
    "coco": "Annotations in the format of COCO (Lin et al., 2014)",
    "lvis": "Annotations in the format of LVIS (Gupta, Dollár and Girshick, 2019)",
    "gqa": "Annotations in the format of GQA (Hudson and Manning, 2019), after Visual Genome",
}


@dataclass(frozen=True, slots=True)
class MarkedThing:
    label: str
    box: Box
    is_plain: bool
    """Whether anyone would see it: it is no crowd, and neither tiny nor hidden."""


@dataclass(frozen=True, slots=True)
class AnnotatedPhoto:
    files: tuple[str, ...]
    """Where its picture may be, in the folder of pictures."""
    size: tuple[int, int]
    marks: list[MarkedThing]
    absent: frozenset[str] | None
    """The labels that were sought and not found. None if all of the file's were sought."""
    partial: frozenset[str]
    """The labels of which there may be more than are marked."""
    licence: str
    credit: str


@dataclass(frozen=True)
class Annotations:
    labels: frozenset[str]
    photos: list[AnnotatedPhoto]


def source_of(spec: str) -> tuple[str, Path]:
    format, _, path = spec.partition(":")
    if format not in _CREDITS or not path:
        raise SoritesError(f"`photos=` takes coco:FILE, lvis:FILE or gqa:FILE, not {spec!r}")
    return format, Path(path).expanduser()


def read_annotations(spec: str) -> Annotations:
    """`spec` is `coco:FILE`, for instances or panoptic segments, `lvis:FILE` or `gqa:FILE`."""
    format, path = source_of(spec)
    note_read(path)
    try:
        data = (
            parse_json(gzip.decompress(path.read_bytes()), path) if path.suffix == ".gz" else read_json(path)
        )
    except (OSError, EOFError, zlib.error) as error:
        raise FileError(path, f"cannot be read: {error}") from None
    try:
        if format == "gqa":
            photos = list(_from_gqa(data))
            return Annotations(frozenset(mark.label for each in photos for mark in each.marks), photos)
        return _from_coco(data, format)
    except (AttributeError, ValueError, LookupError, TypeError, ZeroDivisionError) as error:
        raise FileError(path, f"not a {format.upper()} annotation file: {error!r}") from None


def _from_coco(data: Any, format: str) -> Annotations:
    """Stuff, such as grass, is left out."""
    labels = {it["id"]: it["name"].replace("_", " ") for it in data["categories"] if it.get("isthing", True)}
    licences = {it["id"]: f"{it['name']} {it.get('url', '')}".strip() for it in data.get("licenses", ())}
    images, marks = {it["id"]: it for it in data["images"]}, defaultdict[int, list[MarkedThing]](list)
    for row in data["annotations"]:
        image, found = images[row["image_id"]], marks[row["image_id"]]
        for each in row.get("segments_info", [row]):
            if label := labels.get(each["category_id"]):
                found.append(_mark(label, each["bbox"], image, each.get("area"), each.get("iscrowd")))

    def photo(id: int, image: Any) -> AnnotatedPhoto:
        url, number = image.get("coco_url", "").split("/"), image.get("license")
        files = (image.get("file_name"), url[-1], "/".join(url[-2:]))
        known = dict(enumerate(_COCO_LICENCES, 1)) if url[0] else {}
        # LVIS seeks only a few categories in each picture. Its file must never be taken for COCO's.
        is_federated = format == "lvis" or "neg_category_ids" in image
        absent, partial = (
            frozenset(labels[it] for it in image.get(f"{name}_category_ids", ()))
            for name in ("neg", "not_exhaustive")
        )
        source = image.get("flickr_url") or image.get("coco_url")
        return AnnotatedPhoto(
            tuple(dict.fromkeys(filter(None, files))) or (f"{id}.jpg",), (image["width"], image["height"]),
            marks[id], absent if is_federated else None, partial,
            (known | licences).get(number, "Not stated"),
            f"Photograph from {source}. {_CREDITS[format]}" if source else _CREDITS[format],
        )  # fmt: skip

    # A picture with no mark at all was most likely never annotated.
    return Annotations(
        frozenset(labels.values()), [photo(id, it) for id, it in images.items() if marks.get(id)]
    )


def _from_gqa(data: Any) -> Iterator[AnnotatedPhoto]:
    """A scene graph says nothing of what it leaves out."""
    for id, image in data.items():
        marks = [_mark(it["name"], [it[side] for side in "xywh"], image) for it in image["objects"].values()]
        size, nothing = (image["width"], image["height"]), frozenset[str]()
        yield AnnotatedPhoto((f"{id}.jpg",), size, marks, nothing, nothing, "Not stated", _CREDITS["gqa"])


def _mark(
    label: str, pixels: list[float], image: Any, area: float | None = None, is_crowd: object = 0
) -> MarkedThing:
    (x, y, w, h), width, height = pixels, image["width"], image["height"]
    left, top, right, bottom = (
        min(max(it, 0), 1) for it in (x / width, y / height, (x + w) / width, (y + h) / height)
    )
    box = round(left, 4), round(top, 4), round(right - left, 4), round(bottom - top, 4)
    shown = box[2] * box[3] if area is None else area / (width * height)
    is_cut = min(left, top, 1 - right, 1 - bottom) < _EDGE
    is_large = shown >= max(
        _LEAST_SHARE_AT_AN_EDGE if is_cut else _LEAST_SHARE, _LEAST_FILL * box[2] * box[3]
    )
    return MarkedThing(label, box, is_large and min(box[2:]) > 0 and not is_crowd)
