"""A scene's object that came from a detection."""

from dataclasses import dataclass, field
from typing import TypeAlias

from sorites.perception.colours import Recoloured
from sorites.scenes.scene import SceneObject


@dataclass(frozen=True, slots=True, kw_only=True)
class SeenObject(SceneObject):
    kind: str
    """The individual whose facts it has."""
    label: str
    """The ontology's word for it."""
    seen_as: str
    """The detector's word for it."""
    linked_by: str
    recoloured: Recoloured | None = field(default=None, compare=False)

    @property
    def iri(self) -> str:
        return self.name

    @property
    def where(self) -> str:
        return f"[{', '.join(f'{each:.2f}' for each in self.box)}]"

    def to_json(self) -> dict[str, object]:
        box = [round(each, 4) for each in self.box]
        fields = {"label": self.label, "iri": self.iri, "confidence": round(self.confidence, 4), "box": box}
        return fields | {"id": self.id, "seen_as": self.seen_as, "linked_by": self.linked_by}


Thing: TypeAlias = SeenObject | str
"""An object, or an individual of the ontology that was not seen."""


def key_of(thing: Thing) -> str:
    return thing.id if isinstance(thing, SeenObject) else thing


def kind_of(thing: Thing) -> str:
    return thing.kind if isinstance(thing, SeenObject) else thing
