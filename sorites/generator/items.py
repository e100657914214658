"""What a task makes: items, and blocks of them as the lines of a dataset's files."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from typing import NamedTuple, Self, TypeAlias

import msgspec

from sorites.datasets.records import Question
from sorites.scenes.scene import Scene

Stored: TypeAlias = tuple[Question, Scene | None]
"""An item as a dataset holds it."""

_MOST_SCENES_IN_A_BLOCK = 1000
_FIELDS = [each.name for each in fields(Question) if each.name not in ("scene", "task")]


@dataclass(frozen=True)
class Item:
    """A question with its answer. docs/formats.md describes the fields. Most may stay empty."""

    question: str
    kind: str
    """The name of its answer type: `yes-no`, `count`, `which` or `choice`."""
    answer: Sequence[str]
    _: KW_ONLY
    choices: Sequence[str] = ()
    premises: Sequence[str] = ()
    scene: Scene | None = None
    """What the picture shows. Its id must be its own in the whole dataset."""
    rationale: str = ""
    id: str = ""
    twin: str = ""
    split: str = ""
    """`generate` fills in this and the two before it."""
    form: str = ""
    subject: str = ""
    condition: str = ""
    expression: str = ""
    matches: Sequence[str] = ()
    operators: Sequence[str] = ()
    category: str = ""
    level: int | None = None
    steps: int | None = None
    proof_depth: int | None = None
    depth: int | None = None
    hidden: int | None = None
    search: int | None = None
    tests: str = ""
    controls: Sequence[str] = ()

    @classmethod
    def from_stored(cls, record: Question, scene: Scene | None) -> Self:
        return cls(scene=scene, **{name: getattr(record, name) for name in _FIELDS})

    def stored(self, task: str) -> Stored:
        values = {name: getattr(self, name) for name in _FIELDS}
        return Question(scene=self.scene.id if self.scene else "", task=task, **values), self.scene


class Summary(NamedTuple):
    """What the running totals need of a question and its twin."""

    split: str
    kind: str
    answers: list[tuple[str, ...]]
    fingerprint: int
    """Equal for the same question asked of the same things."""
    traits: tuple[str, ...] = ()
    """Whatever else the task wants counted."""


class Block(NamedTuple):
    """The unit of work: a few items that are made together, already encoded."""

    scenes: bytes
    parts: list[tuple[bytes, Sequence[Summary]]]
    """Lines of questions. A dataset may end after any part, and never within one."""


def as_lines(records: Sequence[Question | Scene]) -> bytes:
    plain = ({k: v for k, v in msgspec.to_builtins(it).items() if v or k != "photo"} for it in records)
    return "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in plain).encode()


def from_lines(questions: Iterable[bytes], scenes: Iterable[bytes]) -> Iterator[Stored]:
    """Reads what blocks hold. Scenes come in the order of their first use, and no two blocks share one."""
    unread, recent = iter(scenes), dict[str, Scene]()
    for line in questions:
        record = msgspec.convert(json.loads(line), Question)
        while record.scene and record.scene not in recent:
            scene = msgspec.convert(json.loads(next(unread)), Scene)
            recent[scene.id] = scene
            if len(recent) > _MOST_SCENES_IN_A_BLOCK:
                del recent[next(iter(recent))]
        yield record, recent.get(record.scene)
