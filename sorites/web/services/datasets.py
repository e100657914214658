"""The Datasets page: a dataset's questions, with their pictures, premises and proofs."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import cached_property, lru_cache
from pathlib import Path

from PIL.Image import Image

from sorites.datasets.folder import DatasetFolder
from sorites.datasets.index import DatasetIndex
from sorites.datasets.photographs import photographs
from sorites.datasets.records import Question
from sorites.datasets.renders import picture_of
from sorites.datasets.renders_folder import RENDERERS, Label, RendersFolder
from sorites.errors import SoritesError
from sorites.evaluation.results import in_order
from sorites.generator.tasks import analyst_of
from sorites.logic.proof_display import as_tree
from sorites.models.pictures import open_picture, thumbnail
from sorites.scenes.scene import Photo
from sorites.web.services.listing import Json, page_of
from sorites.web.services.shelves import Shelves, last_changes

PICTURE_SIDE = 1280
_PAGE = 12
_ON_A_CARD = ("id", "question", "answer", "scene", "operators", "level", "steps", "depth", "hidden", "tests")


class OpenDataset:
    def __init__(self, folder: DatasetFolder) -> None:
        self.folder, self.index, self.analyst = folder, DatasetIndex(folder), analyst_of(folder)

    def picture(self, id: str, renderer: str | None = None) -> Image:
        """One that was never rendered is drawn in memory."""
        if (scene := self.index.scene(id)) is None:
            raise SoritesError("it has no picture")
        if scene.photo:
            return open_picture(photographs(self.folder, {id})[id])
        if drawn := self._drawn(id, renderer):
            return open_picture(self.folder.file(drawn.image))
        return picture_of(scene, self.folder.iri, self.analyst.lexicon)

    def in_full(self, question: Question) -> Json:
        scene, drawn = self.index.scene(question.scene), self._drawn(question.scene)
        measured, label = drawn.boxes() if drawn else {}, self.analyst.lexicon.label
        objects = [
            {
                "label": label(self.folder.iri(it.name)),
                "tag": it.id if it.id.isdecimal() else None,
                "box": measured.get(it.key, it.box),
                "match": it.key in question.matches,
            }
            for it in (scene.objects if scene else ())
        ]
        return asdict(question) | {
            "objects": objects,
            "credit": scene and scene.photo and credit_of(scene.photo),
            "logic": self.analyst.logic(question),
            "proofs": list(map(as_tree, self.analyst.proofs(question, scene))),
        }

    def _drawn(self, scene: str, renderer: str | None = None) -> Label | None:
        return next(
            (it[scene] for name, it in self._labels.items() if scene in it and renderer in (None, name)), None
        )

    @cached_property
    def _labels(self) -> dict[str, Mapping[str, Label]]:
        return {renderer: RendersFolder(self.folder, renderer).labels() for renderer in RENDERERS}


def credit_of(photo: Photo) -> str:
    return f"{photo.credit}. Its licence: {photo.licence}"


def opened(folder: DatasetFolder) -> OpenDataset:
    rendered = tuple(it.stat().st_mtime_ns for it in sorted(folder.path.glob("renders/*/labels.jsonl")))
    return _opened(folder.path.resolve(), (last_changes(folder.path), rendered))


@lru_cache(4)
def _opened(path: Path, _: object) -> OpenDataset:
    return OpenDataset(DatasetFolder(path))


class Datasets:
    def __init__(self, shelves: Shelves, check_is_shown: Callable[[Path], None]) -> None:
        self._shelves, self._check_is_shown = shelves, check_is_shown

    def questions(self, dataset: str, wanted: Mapping[str, str], page: int) -> Json:
        index = self._open(dataset).index

        def card(place: int) -> Json:
            question = index.question(place)
            return {name: getattr(question, name) for name in _ON_A_CARD}

        facets = {
            name: [[it, each[it]] for it in in_order(name, each)]
            for name, each in index.counts(wanted).items()
        }
        return page_of(index.places(wanted), card, page, _PAGE) | {"facets": facets}

    def pair(self, dataset: str, id: str) -> list[Json]:
        """A question, and its twin if it has one."""
        found = self._open(dataset)
        question = found.index.with_id(id)
        return [
            found.in_full(it) for it in (question, *map(found.index.with_id, filter(None, [question.twin])))
        ]

    def picture(self, dataset: str, scene: str, side: int) -> bytes:
        """Drawn anew from its pixels, so that nothing but a picture can be served as one."""
        return thumbnail(self._open(dataset).picture(scene), min(side, PICTURE_SIDE))

    def _open(self, name: str) -> OpenDataset:
        self._check_is_shown((folder := self._shelves.dataset(name)).path)
        return opened(folder)
