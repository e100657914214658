"""What a dataset folder holds. docs/formats.md describes each field."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sorites.errors import SoritesError

FORMAT = 2

SPLITS = ("train", "val", "test")

CONTROL = "control"


@dataclass(frozen=True, slots=True)
class Question:
    id: str
    twin: str
    scene: str
    """Empty if there is none, as `twin` is."""
    split: str
    question: str
    kind: str
    form: str
    subject: str
    condition: str
    expression: str
    matches: tuple[str, ...]
    answer: tuple[str, ...]
    choices: tuple[str, ...]
    operators: tuple[str, ...]
    category: str
    level: int | None
    steps: int | None
    proof_depth: int | None
    rationale: str
    task: str = "scene"
    premises: tuple[str, ...] = ()
    """What the answer rests on, besides the scene. Whoever is asked the question must be shown them."""
    depth: int | None = None
    hidden: int | None = None
    search: int | None = None
    tests: str = ""
    """The operator that it isolates, or `control`."""
    controls: tuple[str, ...] = ()
    """The ids of the questions that read the same facts of its scene without that operator."""


@dataclass(frozen=True, slots=True)
class Manifest:
    format: int
    prefixes: Mapping[str, str]
    seed: int
    settings: Mapping[str, Any]
    """As they were used, with defaults filled in: `assume` and `objects` among them."""
    counts: Mapping[str, int]
    """Of `questions` and `scenes`, and of the questions in each split."""
    hashes: Mapping[str, str]
    """The SHA-256 of each of the other three files, by its name."""
    unique_names: bool = False
    unsupported: Mapping[str, str] = field(default_factory=dict)
    """What was asked for and not generated, with the reason."""
    generator: str = ""
    missing_imports: Sequence[str] = ()
    """The imports that were not found, and that the questions were made without."""
    task: str = "scene"

    def iri(self, name: str) -> str:
        return iri_of(name, self.prefixes)


def iri_of(name: str, prefixes: Mapping[str, str]) -> str:
    """The IRI of an entity as the records write it."""
    if name.startswith("<") and name.endswith(">"):
        return name[1:-1]
    prefix, colon, local = name.partition(":")
    if not colon or prefix not in prefixes:
        raise SoritesError(f"{name!r} is not <iri>, and has none of the manifest's prefixes")
    return prefixes[prefix] + local


def in_words(questions: int, scenes: int) -> str:
    return f"{questions:,} questions" + (f" on {scenes:,} scenes" if scenes else "")
