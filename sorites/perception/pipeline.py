"""From picture files to descriptions, through the experts that the settings ask for."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from PIL.Image import Image

from sorites.errors import FileError, SoritesError
from sorites.kb.knowledge_base import KnowledgeBase
from sorites.models.pictures import open_picture
from sorites.perception.boxes import box_of
from sorites.perception.colours import colours_in
from sorites.perception.description import Description
from sorites.perception.experts import azure
from sorites.perception.experts.protocol import Expert
from sorites.perception.experts.registry import ExpertRegistry
from sorites.perception.settings import Part, SightSettings
from sorites.runtime.cache import digest
from sorites.runtime.files import sha256_of

__all__ = ["Part", "Sight", "SightSettings"]

_BATCH = 4
_LONGEST_SIDE = 2048
"""No expert looks closer than this, and a batch of larger pictures would fill the memory."""


class Sight:
    """`kb` says what to look for, and defaults to the kitchen. Models load only for what is not cached."""

    def __init__(self, settings: SightSettings | None = None, kb: KnowledgeBase | None = None) -> None:
        self._settings = settings = settings or SightSettings()
        self._panel = ExpertRegistry(settings, kb)
        # Azure's result holds every part but the user's own entities.
        self._stored = settings.parts - {Part.entities} if settings.azure else frozenset()
        if settings.azure and not settings.azure.exists():
            raise FileError(settings.azure, "no such file or folder")
        self._only_picture: Path | None = None

    def one(self, path: str | Path) -> Description:
        (seen,) = self.describe([path])
        if isinstance(seen, SoritesError):
            raise seen
        return seen

    def describe(self, paths: Iterable[str | Path]) -> Iterator[Description | SoritesError]:
        """In order. A picture that cannot be read yields its error; a model that cannot be loaded raises."""
        batch: list[tuple[Image, Description] | SoritesError] = []
        for path in paths:
            try:
                batch.append(self._open(Path(path)))
            except FileError as error:
                batch.append(error)
            if len(batch) == _BATCH:
                yield from self._look(batch)
                batch = []
        yield from self._look(batch)

    @property
    def labels(self) -> Collection[str] | None:
        """Every label that an object can get, or None if that is not known."""
        return None if self._settings.azure else self._panel.labels

    def fingerprint(self) -> str:
        """A hash of whatever can change a description."""
        stored = self._settings.azure
        files = [] if stored is None else sorted(stored.glob("*.json")) if stored.is_dir() else [stored]
        read = [(path.name, sha256_of(path), self._settings.threshold) for path in files]
        return digest(sorted(map(str, self._stored)), read, [each.fingerprint() for each in self._experts])

    @cached_property
    def _experts(self) -> list[Expert]:
        return [self._panel.expert(part) for part in Part if part in self._settings.parts - self._stored]

    def _open(self, path: Path) -> tuple[Image, Description]:
        picture = open_picture(path)
        stored = self._read_stored(path, picture.size)
        picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        return picture, stored

    def _read_stored(self, path: Path, size: tuple[int, int]) -> Description:
        stored, threshold = self._settings.azure, self._settings.threshold
        if stored is None:
            return Description()
        if not stored.is_dir():
            self._only_picture = self._only_picture or path.resolve()
            if self._only_picture != path.resolve():
                raise SoritesError(f"{stored} describes one picture: for several, give --azure a folder")
        seen = azure.read_azure(azure.stored_for(path, stored), size, threshold)
        return Description(**{part.value: getattr(seen, part) for part in self._stored})

    def _look(
        self, batch: list[tuple[Image, Description] | SoritesError]
    ) -> Iterator[Description | SoritesError]:
        pictures = [each[0] for each in batch if isinstance(each, tuple)]
        seen = [iter(expert.describe(pictures)) for expert in self._experts] if pictures else []
        for each in batch:
            yield _with_colours(each[0], sum(map(next, seen), each[1])) if isinstance(each, tuple) else each


def _with_colours(picture: Image, seen: Description) -> Description:
    objects = (replace(each, colours=colours_in(picture, box_of(each))) for each in seen.objects)
    return replace(seen, objects=tuple(objects))
