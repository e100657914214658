"""Paging through a dataset folder without holding its questions."""

from array import array
from collections import Counter
from collections.abc import Mapping

import numpy as np

from sorites.datasets.folder import DatasetFolder
from sorites.datasets.records import Question
from sorites.errors import FileError, SoritesError
from sorites.scenes.scene import Scene

FACETS = ("split", "operator", "level", "steps", "kind", "depth", "hidden", "tests")


class DatasetIndex:
    """It keeps where each record starts. A question is known by its place in the file."""

    def __init__(self, folder: DatasetFolder) -> None:
        self.folder = folder
        self._starts, grades = array("q"), array("i")
        self._places: dict[str, int] = {}
        numbers: dict[tuple[tuple[str, ...], ...], int] = {}
        for start, question in folder.located_questions():
            self._places[question.id] = len(self._starts)
            self._starts.append(start)
            grades.append(numbers.setdefault(_facets_of(question), len(numbers)))
        self._grades, self._facets = np.asarray(grades), list(numbers)
        self._scenes = {scene.id: start for start, scene in folder.located_scenes()}

    def counts(self, wanted: Mapping[str, str]) -> dict[str, Counter[str]]:
        """For each value of each facet, how many questions have it and pass the other facets' filters."""
        found = {}
        for at, name in enumerate(FACETS):
            grades = self._grades[self.places({**wanted, name: ""})]
            found[name] = Counter[str]()
            for facets, count in zip(
                self._facets, np.bincount(grades, minlength=len(self._facets)), strict=True
            ):
                found[name].update(dict.fromkeys(facets[at], int(count)))
        return {name: counts for name, counts in found.items() if counts}

    def places(self, wanted: Mapping[str, str]) -> list[int]:
        """`wanted` may have a value for each facet, and a part of an `id`."""
        fits = [
            all(
                wanted[name] in values
                for name, values in zip(FACETS, facets, strict=True)
                if wanted.get(name)
            )
            for facets in self._facets
        ]
        kept = np.array(fits, bool)[self._grades]
        if part := wanted.get("id", "").strip():
            kept &= (
                np.bincount([at for id, at in self._places.items() if part in id], minlength=len(kept)) > 0
            )
        return list(np.flatnonzero(kept).tolist())

    def question(self, place: int) -> Question:
        return next(self.folder.located_questions(self._starts[place]))[1]

    def with_id(self, id: str) -> Question:
        if id not in self._places:
            raise SoritesError(f"there is no question {id!r}")
        return self.question(self._places[id])

    def scene(self, id: str) -> Scene | None:
        if not id:
            return None
        if id not in self._scenes:
            raise FileError(self.folder.path, f"it lacks the scene {id}")
        return next(self.folder.located_scenes(self._scenes[id]))[1]


def _facets_of(q: Question) -> tuple[tuple[str, ...], ...]:
    operators = tuple(sorted(set(q.operators))) or ("none",) * (q.steps is not None)
    others = (q.level, q.steps, q.kind, q.depth, q.hidden, q.tests or None)
    return (q.split,), operators, *(() if each is None else (str(each),) for each in others)
