"""What the experts saw in one picture."""

from dataclasses import dataclass, field, fields
from typing import NamedTuple

from sorites.scenes.relations import Box

UNKNOWN = "unknown"
"""The label of an entity that is like none of the references."""


class Colours(NamedTuple):
    main: str | None = None
    """The hue of nearly all of the middle of a box, if there is one."""
    lacking: tuple[str, ...] = ()
    """The hues of which the box has no trace."""


@dataclass(frozen=True, slots=True)
class Finding:
    """A label, a caption or a line of text, and where it is."""

    label: str
    confidence: float
    """From 0 to 1."""
    box: Box | None = None
    """None if it is about the whole picture. Objects, people and entities always have one."""
    source: str = ""
    """The model that saw it."""
    colours: Colours = field(default=Colours(), compare=False)

    def to_json(self) -> dict[str, object]:
        box = self.box and [round(side, 4) for side in self.box]
        return {"label": self.label, "confidence": round(self.confidence, 4), "box": box}


@dataclass(frozen=True, slots=True)
class Description:
    objects: tuple[Finding, ...] = ()
    captions: tuple[Finding, ...] = ()
    tags: tuple[Finding, ...] = ()
    text: tuple[Finding, ...] = ()
    people: tuple[Finding, ...] = ()
    entities: tuple[Finding, ...] = ()

    def __add__(self, other: "Description") -> "Description":
        return Description(*(getattr(self, part.name) + getattr(other, part.name) for part in fields(self)))
