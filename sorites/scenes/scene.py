"""A scene as plain data, whether it was sampled, detected or read from an annotation file."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Self

from msgspec import Meta

from sorites.logic.namespaces import PRESENT
from sorites.scenes.relations import Box, relations_of


@dataclass(frozen=True, slots=True)
class SceneObject:
    name: str
    """Its kind: an individual, whose facts it has, or a class."""
    box: Box
    id: str = ""
    """Tells it from others of its kind."""
    confidence: float = 1.0
    seen: tuple[tuple[str, str], ...] = ()
    """What can be seen of it besides its kind, as properties and their values."""

    @property
    def key(self) -> str:
        """What relations call it."""
        return self.id or self.name


@dataclass(frozen=True, slots=True)
class Photo:
    file: str
    """Its path in the folder of pictures."""
    sha256: Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]
    licence: str
    credit: str


@dataclass(frozen=True, slots=True)
class Scene:
    id: str
    objects: tuple[SceneObject, ...]
    relations: tuple[tuple[str, str, str], ...]
    """Each with its opposite. A pair that has neither is too close to call."""
    complete: tuple[str, ...] = (PRESENT,)
    """The names of which the scene lists every fact: by default, that nothing else is in it.

    A photograph lists objects here. It shows those that the scene has, and lacks the rest of them.
    """
    photo: Photo | None = None

    @classmethod
    def of(cls, id: str, objects: Iterable[SceneObject], complete: tuple[str, ...] = (PRESENT,)) -> Self:
        """With the relations that the boxes show."""
        objects = tuple(objects)
        return cls(id, objects, tuple(relations_of({each.key: each.box for each in objects})), complete)
