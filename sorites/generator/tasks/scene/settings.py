"""The settings of the `scene` task: from flags, a TOML file or Python, checked once."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypedDict, TypeVar

from sorites.datasets.records import SPLITS
from sorites.english.kinds import QuestionKind
from sorites.errors import SoritesError
from sorites.generator.settings import ASSUMPTIONS, DEFAULT_SPLITS, items, named, one_of, share, shares, span
from sorites.logic.grades import OPERATORS
from sorites.scenes.annotations import source_of
from sorites.scenes.layout import MAX_OBJECTS

LEVEL_OF_FAMILY = {"basic": 1, "two": 2, "three": 2, "deep": 2, "conditional": 3, "rule": 3}
PAPERS_MIX = {"basic": 20.0, "two": 30.0, "three": 40.0, "conditional": 6.0, "rule": 4.0}
PAPERS_STEPS = 9
MOST_STEPS = 15
_SHARE_OF_DEEP = 25.0


@dataclass(frozen=True)
class TableSettings:
    """`None` is a default that depends on the ontology. docs/generating.md explains each setting."""

    objects: str | None = None
    assume: str | None = None
    operators: tuple[str, ...] = OPERATORS
    scene_size: tuple[int, int] | None = None
    splits: Mapping[str, float] = field(default_factory=DEFAULT_SPLITS.copy)
    premises: bool = False
    """For every question, and not only for those that need them."""
    photos: str | None = None
    """`coco:FILE`, `lvis:FILE` or `gqa:FILE`, to ask about the photographs that it annotates."""
    images: str | None = None


AnyTableSettings = TypeVar("AnyTableSettings", bound=TableSettings)


@dataclass(frozen=True)
class SceneSettings(TableSettings):
    levels: tuple[int, ...] = (1, 2, 3)
    steps: tuple[int, int] = (1, PAPERS_STEPS)
    mix: Mapping[str, float] = field(default_factory=PAPERS_MIX.copy)
    kinds: Mapping[str, float] = field(
        default_factory={"which": 36.0, "count": 24.0, "exists": 20.0, "all": 8.0, "why": 12.0}.copy
    )
    spatial: float = 12.0


_Span: TypeAlias = int | str | Sequence[int] | None
_Shares: TypeAlias = str | Mapping[str, float] | Collection[str] | None


class SceneKeywords(TypedDict, total=False):
    """The same settings, in every form in which a keyword may give them."""

    objects: str | None
    assume: Literal["marked", "listed", "all"] | None
    operators: str | Collection[str] | None
    levels: int | str | Collection[int] | None
    steps: _Span
    scene_size: _Span
    mix: _Shares
    kinds: _Shares
    splits: _Shares
    spatial: float | None
    premises: bool | None
    photos: str | None
    images: str | Path | None


def checked_values(given: Mapping[str, Any], settings: type[TableSettings]) -> dict[str, Any]:
    """Each value may be typed, or text as on the command line: `3-7`, `and,or`, `basic=1,two=3`."""
    values = {name: _checked(name, value) for name, value in named(given, settings).items()}
    if ("photos" in values) != ("images" in values):
        raise SoritesError(
            "`photos=` and `images=` go together: the annotations, and the folder of their pictures"
        )
    if "photos" in values and "scene_size" in values:
        raise SoritesError("a photograph has what it has, so `scene_size=` does not go with `photos=`")
    return values


def settings_from(given: Mapping[str, Any]) -> SceneSettings:
    values = checked_values(given, SceneSettings)
    if values.get("mix", {}).get("deep"):
        values.setdefault("steps", (1, MOST_STEPS))
    elif "mix" not in values and values.get("steps", (0, 0))[1] > PAPERS_STEPS:
        values["mix"] = PAPERS_MIX | {"deep": _SHARE_OF_DEEP}
    if "photos" in values:
        values.setdefault(
            "kinds", {kind: share for kind, share in SceneSettings().kinds.items() if kind != "why"}
        )
    return SceneSettings(**values)


def _checked(name: str, value: Any) -> Any:
    match name:
        case "objects":
            if not isinstance(value, str) or not value.strip():
                raise SoritesError("objects must be a class expression, such as 'Fruit or Tool'")
            return value
        case "photos":
            format, path = source_of(str(value))
            return f"{format}:{path.absolute()}"
        case "images":
            if not (folder := Path(value).expanduser()).is_dir():
                raise SoritesError(f"`images=` takes a folder of pictures, and {value} is none")
            return str(folder.absolute())
        case "assume":
            return one_of(value, ASSUMPTIONS, "assumption")
        case "operators":
            chosen = {one_of(each, OPERATORS, "operator") for each in items(name, value)}
            return tuple(each for each in OPERATORS if each in chosen)
        case "levels":
            spans = [span(name, each, 1, 3) for each in items(name, value)]
            return tuple(level for level in (1, 2, 3) if any(low <= level <= high for low, high in spans))
        case "steps":
            return span(name, value, 1, MOST_STEPS)
        case "scene_size":
            return span("scene size", value, 2, MAX_OBJECTS)
        case "premises":
            if not isinstance(value, bool):
                raise SoritesError(f"premises must be true or false, not {value!r}")
            return value
        case "spatial":
            if (percent := share(name, value)) > 100:
                raise SoritesError("spatial is a percentage, from 0 to 100")
            return percent
        case _:
            return shares(
                name,
                value,
                {"mix": tuple(LEVEL_OF_FAMILY), "kinds": tuple(map(str, QuestionKind)), "splits": SPLITS}[
                    name
                ],
            )
