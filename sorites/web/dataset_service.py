"""The service that holds the datasets and runs in the folders that were given."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from sorites.datasets.folder import MANIFEST, QUESTIONS, DatasetFolder
from sorites.datasets.index import DatasetIndex
from sorites.datasets.photographs import has_photographs, photographs
from sorites.datasets.renders_folder import RENDERERS, Label, RendersFolder
from sorites.errors import SoritesError
from sorites.evaluation.api import report
from sorites.evaluation.results import in_order
from sorites.evaluation.running.runs import RECORD, RunFolder
from sorites.generator.tasks import analyst_of
from sorites.logic.proof_display import as_tree
from sorites.models.pictures import thumbnail

PAGE = 12
_DEEPEST = 3
_PICTURE_SIDE = 768

Json = dict[str, Any]
Entry = TypeVar("Entry")


class DatasetService:
    """A request names a dataset or a run by a name from `shelves`, and never by a path."""

    def __init__(self, roots: Sequence[Path]) -> None:
        self._roots = roots
        self._datasets: dict[str, Path] = {}
        self._runs: dict[str, Path] = {}
        self._indexes: dict[str, tuple[object, DatasetIndex]] = {}
        self._pictures: dict[str, dict[str, Label]] = {}
        self.shelves()

    def shelves(self) -> Json:
        """Lists the datasets and runs afresh, so that new ones show."""
        folders = {path.as_posix(): path for root in self._roots for path in _folders_under(root)}
        self._datasets = {
            name: it
            for name, it in folders.items()
            if (it / QUESTIONS).is_file() and (it / MANIFEST).is_file()
        }
        self._runs = {name: it for name, it in folders.items() if (it / RECORD).is_file()}
        self._pictures.clear()
        return {"datasets": list(self._datasets), "runs": list(map(self._run, self._runs))}

    def questions(self, dataset: str, wanted: Mapping[str, str], page: int) -> Json:
        index = self._index(dataset)
        places, counts = index.places(wanted), index.counts()
        return {
            "facets": {
                name: [[it, each[it]] for it in in_order(name, each)] for name, each in counts.items()
            },
            "total": len(places),
            "pages": -(-len(places) // PAGE),
            "items": [self._card(dataset, place) for place in places[page * PAGE : (page + 1) * PAGE]],
        }

    def pair(self, dataset: str, place: int) -> list[Json]:
        """A question and its twin, with their proofs."""
        index, pair = self._index(dataset), []
        for each in (place, index.twin(place)):
            if each is not None:
                question = index.question(each)
                proofs = _analyst_of(index.folder).proofs(question, index.scene(question.scene))
                pair.append(self._card(dataset, each) | {"proofs": list(map(as_tree, proofs))})
        return pair

    def picture(self, dataset: str, scene: str) -> bytes:
        """Drawn anew from its pixels, so that nothing but a picture can be served as one."""
        if has_photographs(folder := self._index(dataset).folder):
            return thumbnail(_entry(photographs(folder, {scene}), scene, "picture"), _PICTURE_SIDE)
        return thumbnail(
            folder.file(_entry(self._pictures_of(dataset), scene, "picture").image), _PICTURE_SIDE
        )

    def report(self, runs: Sequence[str]) -> str:
        for name in runs:
            if fault := self._run(name)["fault"]:
                raise SoritesError(fault)
        return report(*(self._runs[name] for name in runs)).render("html")

    def _card(self, dataset: str, place: int) -> Json:
        index = self._index(dataset)
        question, folder = index.question(place), index.folder
        label = _analyst_of(folder).lexicon.label
        drawn = self._pictures_of(dataset).get(question.scene)
        measured = drawn.boxes() if drawn else {}
        scene = index.scene(question.scene)
        objects = [
            {
                "label": it.id or label(folder.iri(it.name)),
                "box": measured.get(it.key, it.box),
                "match": it.key in question.matches,
            }
            for it in (scene.objects if scene else ())
        ]
        return asdict(question) | {
            "place": place,
            "objects": objects,
            "is_drawn": bool(drawn or (scene and scene.photo)),
        }

    def _run(self, name: str) -> Json:
        path, found = _entry(self._runs, name, "run"), {"name": name, "fault": None}
        if any(each.is_symlink() for each in path.iterdir()):
            return found | {"fault": "it holds a link, which could lead outside the folders being served"}
        try:
            record = RunFolder(path).record()
        except SoritesError as error:
            return found | {"fault": str(error)}
        found |= {"model": record.model, "condition": str(record.condition), "split": record.split}
        for needed in ((path.resolve() / it).resolve() for it in (record.dataset, record.images) if it):
            if not any(needed.is_relative_to(root.resolve()) for root in self._roots):
                found["fault"] = f"its dataset is outside the folders being served: give {needed} too"
        return found | {
            "questions": f"{record.dataset_hash} {record.split}",
            "dataset": Path(record.dataset).name,
        }

    def _index(self, dataset: str) -> DatasetIndex:
        folder = DatasetFolder(_entry(self._datasets, dataset, "dataset"))
        state = folder.manifest, folder.file(QUESTIONS).stat().st_mtime_ns
        if dataset not in self._indexes or self._indexes[dataset][0] != state:
            self._indexes[dataset] = state, DatasetIndex(folder)
        return self._indexes[dataset][1]

    def _pictures_of(self, dataset: str) -> dict[str, Label]:
        if dataset not in self._pictures:
            folders = [RendersFolder(self._index(dataset).folder, renderer) for renderer in RENDERERS]
            self._pictures[dataset] = {id: label for it in folders for id, label in it.labels().items()}
        return self._pictures[dataset]


_analyst_of = lru_cache(4)(analyst_of)


def _entry(entries: Mapping[str, Entry], name: str, kind: str) -> Entry:
    if name not in entries:
        raise SoritesError(f"there is no {kind} {name!r}")
    return entries[name]


def _folders_under(root: Path) -> Iterator[Path]:
    """Links are not followed."""
    for folder, inner, _ in os.walk(root):
        is_deep = len(Path(folder).relative_to(root).parts) >= _DEEPEST
        inner[:] = sorted(it for it in inner if not (is_deep or it.startswith(".") or it == "renders"))
        yield Path(folder)
