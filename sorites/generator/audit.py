"""Verifying a dataset folder: what concerns the whole of it here, and each item by its task."""

import pickle
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from pathlib import Path

from sorites.datasets.folder import MANIFEST, ONTOLOGY, QUESTIONS, SCENES, DatasetFolder
from sorites.datasets.records import SPLITS, Question, in_words
from sorites.errors import FileError, SoritesError
from sorites.generator.items import Stored
from sorites.generator.task import Fault, Findings
from sorites.generator.tasks import BUILT_IN, TaskSpec, load_task
from sorites.runtime.files import sha256_of
from sorites.runtime.pool import available_cores, map_shards
from sorites.runtime.progress import progress

_MOST_SHOWN = 20
_PAIRS_IN_A_SHARD = 200
# Each process has to reason about the ontology for itself.
_QUESTIONS_WORTH_A_PROCESS = 1500

_Packed = list[list[tuple[Question, bytes]]]


@dataclass(frozen=True)
class AuditReport:
    questions: int
    scenes: int
    faults: tuple[Fault, ...]

    def __str__(self) -> str:
        checked = in_words(self.questions, self.scenes)
        if not self.faults:
            return f"Verified: {checked}."
        lines = [f"{fault.where}: {fault.cause}" for fault in self.faults[:_MOST_SHOWN]]
        more = f"; the first {_MOST_SHOWN} are shown, and --json has all" if self.faults[_MOST_SHOWN:] else ""
        count = f"{len(self.faults):,} fault{'s' if self.faults[1:] else ''}"
        return "\n".join([*lines, f"Not verified: {count} in {checked}{more}."])


def audit(directory: str | Path, workers: int | None = None, task: "TaskSpec | None" = None) -> AuditReport:
    """Raises `SoritesError` if this is no dataset folder. Anything wrong inside one is a fault.

    `task` is needed unless it is built in, since a dataset holds only its name.
    """
    folder = DatasetFolder(directory)
    name = folder.manifest.task
    if task is None and name not in BUILT_IN:
        raise SoritesError(f"its task, {name!r}, does not come with Sorites: give it as --task FILE.py:Class")
    if (given := load_task(task or name).name) != name:
        raise SoritesError(f"{directory} is of the task {name!r}, and not {given!r}")
    return _Audit(folder, task or name).run(workers)


class _Audit:
    def __init__(self, folder: DatasetFolder, task: TaskSpec) -> None:
        self._folder, self._task = folder, task
        self._faults: list[Fault] = []
        self._counts = Counter[str]()
        self._scenes: dict[str, bytes] = {}
        """Compressed, so that a large dataset fits in memory and may come in any order."""
        self._picture_of: dict[str, bytes] = {}
        self._first_use: dict[bytes, tuple[str, str]] = {}
        """For each picture, and all else that a task keeps to one split: the split and its first id."""
        self._unused: dict[str, None] = {}

    def run(self, workers: int | None) -> AuditReport:
        self._check_hashes()
        try:
            self._read_scenes()
            self._check_questions(workers)
        except FileError as error:
            line = f"line {error.line}: " if error.line else ""
            self._faults.append(Fault(Path(error.path).name, line + error.cause))
        else:
            self._faults += (Fault(scene, "no question uses this scene") for scene in self._unused)
            self._check_counts()
        return AuditReport(
            self._counts["questions"], self._counts["scenes"], tuple(dict.fromkeys(self._faults))
        )

    def _check_hashes(self) -> None:
        for name in (ONTOLOGY, SCENES, QUESTIONS):
            path = self._folder.file(name)
            if path.is_file() and sha256_of(path) != self._folder.manifest.hashes.get(name):
                self._faults.append(Fault(name, "its SHA-256 hash is not the one in the manifest"))

    def _check_counts(self) -> None:
        for name in ("questions", "scenes", *SPLITS):
            if (stated := self._folder.manifest.counts.get(name, 0)) != self._counts[name]:
                self._faults.append(Fault(MANIFEST, f"counts.{name} is {stated}, not {self._counts[name]}"))

    def _read_scenes(self) -> None:
        for scene in self._folder.scenes():
            self._counts["scenes"] += 1
            if scene.id in self._scenes:
                self._faults.append(Fault(scene.id, "two scenes have this id"))
            self._scenes[scene.id] = zlib.compress(pickle.dumps(scene), 1)
            shown = sorted((it.name, it.box, it.seen) for it in scene.objects)
            self._picture_of[scene.id] = _digest(scene.photo.sha256 if scene.photo else shown)
        self._unused = dict.fromkeys(self._scenes)

    def _check_questions(self, workers: int | None) -> None:
        expected = self._folder.manifest.counts.get("questions", 0)
        workers = workers or min(available_cores(), expected // _QUESTIONS_WORTH_A_PROCESS)
        with progress("Verifying", expected) as advance:
            for done, findings in map_shards(
                partial(_Worker, self._folder.path, self._task), self._shards(), workers
            ):
                self._faults += findings.faults
                for question, what, value in findings.exclusive:
                    self._keep_to_one_split(_digest((what, value)), question, what)
                advance(done)

    def _shards(self) -> Iterator[_Packed]:
        """Always at least one, so that the ontology of an empty dataset is checked too."""
        shard: _Packed = []
        for groups in self._with_controls():
            if len(shard) >= _PAIRS_IN_A_SHARD:
                yield shard
                shard = []
            shard += groups
        yield shard

    def _with_controls(self) -> Iterator[_Packed]:
        """A question waits for its controls, and they for it, so that one process sees them all."""
        waiting: dict[str, _Packed] = defaultdict(list)
        for group in self._groups():
            if not any(question.tests for question, _ in group):
                yield [group]
                continue
            scene = min(question.scene for question, _ in group)
            waiting[scene].append(group)
            held = {question.id: question for each in waiting[scene] for question, _ in each}
            if (wanted := {id for each in held.values() for id in each.controls}) and wanted <= held.keys():
                yield waiting.pop(scene)
        yield from waiting.values()

    def _groups(self) -> Iterator[list[tuple[Question, bytes]]]:
        """Each question with its twin, or alone if it has none."""
        waiting: dict[str, Question] = {}
        for question in self._questions():
            twin = waiting.get(question.twin)
            if twin and twin.twin == question.id:
                yield self._with_scenes([waiting.pop(twin.id), question])
            elif not question.twin:
                yield self._with_scenes([question])
            else:
                waiting[question.id] = question
        for question in waiting.values():
            cause = f"its twin, {question.twin}, is not another question whose twin it is"
            self._faults.append(Fault(question.id, cause))
            yield self._with_scenes([question])

    def _questions(self) -> Iterator[Question]:
        seen = set()
        for question in self._folder.questions():
            self._counts.update(("questions", question.split))
            if question.id in seen:
                self._faults.append(Fault(question.id, "two questions have this id"))
            seen.add(question.id)
            self._unused.pop(question.scene, None)
            if question.scene in self._scenes:
                self._keep_to_one_split(self._picture_of[question.scene], question, "its scene")
            elif question.scene:
                self._faults.append(Fault(question.id, f"there is no scene {question.scene}"))
            if question.task != self._folder.manifest.task:
                self._faults.append(Fault(question.id, "its `task` is not the manifest's"))
            yield question

    def _with_scenes(self, questions: Iterable[Question]) -> list[tuple[Question, bytes]]:
        scenes = self._scenes
        return [(it, scenes.get(it.scene, b"")) for it in questions if it.scene in scenes or not it.scene]

    def _keep_to_one_split(self, key: bytes, question: Question, what: str) -> None:
        split, first = self._first_use.setdefault(key, (question.split, question.id))
        if split != question.split:
            cause = f"{what} occurs in two splits: here in {question.split}, and in {split} with {first}"
            self._faults.append(Fault(question.id, cause))


class _Worker:
    def __init__(self, directory: Path, task: TaskSpec) -> None:
        self._verify = load_task(task).verifier(DatasetFolder(directory))

    def __call__(self, shard: _Packed) -> tuple[int, Findings]:
        return sum(map(len, shard)), self._verify(map(_unpacked, filter(None, shard)))


def _unpacked(group: list[tuple[Question, bytes]]) -> list[Stored]:
    return [(question, pickle.loads(zlib.decompress(it)) if it else None) for question, it in group]


def _digest(value: object) -> bytes:
    return blake2b(repr(value).encode(), digest_size=12).digest()
