"""The photographs, each as the objects that it plainly shows, and those that it plainly lacks."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import isclose
from pathlib import Path
from random import Random

from PIL import ExifTags

from sorites.english.lexicon import Lexicon
from sorites.errors import FileError, SoritesError, some_of, warn
from sorites.generator.tasks.scene.splits import ANY_SPLIT, HASHES, Splits
from sorites.kb.query.bits import any_bit, bits_of, numbers_in
from sorites.runtime.files import sha256_of
from sorites.runtime.pictures import opened_picture
from sorites.scenes.annotations import AnnotatedPhoto, MarkedThing, read_annotations
from sorites.scenes.relations import Box
from sorites.scenes.scene import Photo

# What one annotator calls the one, another calls the other. So beside one, none of the rest is surely absent.
_LOOK_ALIKES = (
    "car, truck, bus", "bicycle, motorcycle", "backpack, handbag, suitcase", "chair, couch, bench",
    "cup, wine glass, bottle, vase, bowl", "fork, knife, spoon", "couch, bed", "tv, laptop",
    "laptop, keyboard", "cell phone, remote",
    "microwave, oven, toaster", "sandwich, hot dog", "donut, cake", "apple, orange", "skis, snowboard",
    "potted plant, vase", "bear, teddy bear", "sheep, cow", "kite, bird",
)  # fmt: skip
# COCO's annotators took these names widely, so a question that lists one says so.
_ALSO_MARKED = {"tv": "a computer monitor", "bottle": "a jar", "chair": "a stool", "cup": "a tumbler"}
_OFTEN_UNMARKED = frozenset({"dining table"})
# A heap of these, or of their slices, is often marked as one.
_HEAPED = {"apple", "banana", "book", "broccoli", "cake", "carrot", "donut", "orange", "pizza", "sandwich"}
_PARTNERS_WEIGHED = 3


@dataclass(frozen=True, slots=True, eq=False)
class Shot:
    """Each set of objects is a bit set. An object that is in neither `present` nor `absent` is unknown."""

    source: AnnotatedPhoto
    file: str
    present: int
    absent: int
    single: int
    """Those of which there is exactly one."""
    boxes: Mapping[int, Box]
    """Of the largest of each."""


class Album:
    def __init__(
        self, photos: str, images: str, objects: Sequence[str], lexicon: Lexicon, splits: Splits
    ) -> None:
        annotations, self._folder = read_annotations(photos), Path(images).resolve()
        self._numbers, self._plural = _links(annotations.labels, objects, lexicon)
        self._labels: dict[int, set[str]] = defaultdict(set)
        for label, number in self._numbers.items():
            self._labels[number].add(label)
        is_coco = all(each.absent is None for each in annotations.photos)
        self.also_marked = {
            self._numbers[label]: words
            for label, words in _ALSO_MARKED.items()
            if is_coco and label in self._numbers
        }
        located = [(each, self._file_of(each)) for each in annotations.photos]
        shots = [self._shot(each, file) for each, file in located if file]
        unlinked, lost = (
            sorted(annotations.labels - self._numbers.keys()),
            [it.files[0] for it, file in located if not file],
        )
        self.notes = [f"Photographs: {len(shots):,}, with {len(self._numbers):,} labels that name objects"]
        self.notes += [f"Labels that name no object ({len(unlinked):,}): {some_of(unlinked)}"] * bool(
            unlinked
        )
        self.notes += [
            f"Pictures that are missing or outside {images} ({len(lost):,}): {some_of(lost)}"
        ] * bool(lost)
        self.tells_absence = any(each.absent for each in shots)
        self._showing: dict[str, dict[int, list[Shot]]] = defaultdict(lambda: defaultdict(list))
        self._settling: dict[str, dict[int, list[Shot]]] = defaultdict(lambda: defaultdict(list))
        for shot in shots:
            key = splits.of_object(shot.file) % HASHES
            for split in (name for name, hashes in splits.ranges.items() if key in hashes):
                for number in numbers_in(shot.present):
                    self._showing[split][number].append(shot)
                for number in numbers_in(shot.present | (shot.absent if shot.source.absent else 0)):
                    self._settling[split][number].append(shot)
        self._shown = {split: bits_of(showing) for split, showing in self._showing.items()}
        if self._shown.get(ANY_SPLIT, 0).bit_count() < 2:
            raise SoritesError(
                f"too few possible questions: no two objects are plain to see. {'. '.join(self.notes)}. "
                "A label names the object that has it as a label or a skos:altLabel"
            )
        self.photo = cache(self._photo)

    def pair(
        self, split: str, rng: Random, among: int = -1, alike: bool = False
    ) -> tuple[Shot, Shot, int] | None:
        """Two photographs, and the objects that both settle. One shows one of `among`.

        With `alike` they show something in common.
        """
        if not (shown := self._shown.get(split, 0) & among):
            return None
        first = rng.choice(self._showing[split][any_bit(shown, rng.random).bit_length() - 1])

        # Where each photograph settles a few objects only, a partner at random would settle none of these.
        is_sparse = first.source.absent is not None
        own = first.present & among if alike or is_sparse else shown
        lists = self._settling if is_sparse and not alike else self._showing

        def partner() -> Shot:
            return rng.choice(lists[split][any_bit(own, rng.random).bit_length() - 1])

        def settled(other: Shot) -> int:
            return (first.present | first.absent) & (other.present | other.absent) & among

        others = [each for each in (partner() for _ in range(_PARTNERS_WEIGHED)) if each is not first]
        second = max(
            others, key=lambda it: (settled(it) & (first.present | it.present)).bit_count(), default=None
        )
        if second is None:
            return None
        return (first, second, settled(second)) if rng.random() < 0.5 else (second, first, settled(second))

    def _file_of(self, photo: AnnotatedPhoto) -> str | None:
        paths = ((file, (self._folder / file).resolve()) for file in photo.files)
        return next(
            (file for file, path in paths if path.is_relative_to(self._folder) and path.is_file()), None
        )

    def _shot(self, photo: AnnotatedPhoto, file: str) -> Shot:
        marks: dict[int, list[MarkedThing]] = defaultdict(list)
        for mark in (each for each in photo.marks if each.label in self._numbers):
            marks[self._numbers[mark.label]].append(mark)
        plain = {number: [it.box for it in found if it.is_plain] for number, found in marks.items()}
        boxes = {
            number: max(found, key=lambda box: box[2] * box[3]) for number, found in plain.items() if found
        }
        several = photo.partial | self._plural | _HEAPED
        single = (
            number for number in boxes if len(marks[number]) == 1 and marks[number][0].label not in several
        )
        marked = {each.label for each in photo.marks}
        doubtful = marked.union(_OFTEN_UNMARKED, *_look_alikes(marked))
        sought = self._labels if photo.absent is None else {self._numbers.get(each) for each in photo.absent}
        absent = (
            number
            for number in sought
            if number is not None
            and doubtful.isdisjoint(labels := self._labels[number])
            and (photo.absent is None or labels <= photo.absent)
        )
        return Shot(photo, file, bits_of(boxes), bits_of(absent), bits_of(single), boxes)

    def _photo(self, shot: Shot) -> Photo | None:
        """Pictures are opened only as they are needed. None, with a warning, for one that is of no use."""
        source, path = shot.source, self._folder / shot.file
        try:
            with opened_picture(path) as picture:
                picture.load()
                (width, height), is_turned = (
                    picture.size,
                    picture.getexif().get(ExifTags.Base.Orientation, 1) > 1,
                )
            if is_turned or not isclose(width / height, source.size[0] / source.size[1], rel_tol=0.02):
                raise FileError(path, "it is turned, or of another shape than the one that was annotated")
        except FileError as error:
            warn(f"a photograph is left out: {error}")
            return None
        return Photo(shot.file, sha256_of(path), source.licence, source.credit)


def _look_alikes(labels: set[str]) -> Iterator[list[str]]:
    return (group for group in (each.split(", ") for each in _LOOK_ALIKES) if not labels.isdisjoint(group))


def _links(
    labels: frozenset[str], objects: Sequence[str], lexicon: Lexicon
) -> tuple[dict[str, int], set[str]]:
    """Each label's object, if just one has that name, and the labels that are plurals."""
    tiers = [defaultdict[str, set[int]](set) for _ in range(3)]
    for number, iri in enumerate(objects):
        for tier, names in zip(
            tiers, ([lexicon.label(iri)], lexicon.synonyms(iri), [lexicon.plural(iri)]), strict=True
        ):
            for name in names:
                tier[_plain(name)].add(number)
    links, plural = {}, set()
    for label in sorted(labels):
        found = [tier.get(_plain(label), set()) for tier in tiers]
        if len(named := next(filter(None, found), set())) == 1:
            (links[label],) = named
            plural |= {label} if found[2] and not found[0] else set()
    return links, plural


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", " ", name.casefold())
