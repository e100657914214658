"""A run folder: what was asked of whom, and every reply as it came. docs/evaluating.md gives the format."""

import json
import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from threading import RLock
from typing import Any, BinaryIO

import msgspec

from sorites.answering.prompts import WORDING
from sorites.errors import warn
from sorites.evaluation.conditions import Condition
from sorites.models.chat import FinishReason, Reply
from sorites.runtime.workdir import WorkFolder

RECORD = "run.json"
REPLIES = "replies.jsonl"
FAILURES = "failures.jsonl"


@dataclass(frozen=True)
class RunRecord:
    model: str
    dataset: str
    """The dataset's folder, relative to the run's."""
    dataset_hash: str
    split: str
    scheme: str = ""
    limit: int | None = None
    condition: Condition = field(default_factory=Condition)
    settings: Mapping[str, Any] = field(default_factory=dict)
    address: str | None = None
    gold: str | None = None
    images: str | None = None
    imported: bool = False
    """The replies are predictions made elsewhere."""
    first_prompt: str = ""
    sorites: str = ""
    code: Mapping[str, str] | None = None
    """For a user's function, a hash of each of its parts."""
    changes: Sequence[str] = ()
    """What changed while the run went on, and was declared to be the same model."""
    by_person: bool = False
    """A person answered one question of each pair, in order, and is scored on those that they reached."""

    @property
    def has_answer_line(self) -> bool:
        """The prompt of release 0.1.0 asked for none."""
        return self.settings.get("prompt") != WORDING

    def identity(self) -> dict[str, Any]:
        """What must not change between one reply and the next."""
        named = {
            "model": self.model,
            "dataset": self.dataset_hash,
            "split": self.split,
            "imported": self.imported,
            "by_person": self.by_person,
        }
        return named | asdict(self.condition) | {"settings": self.settings}


class _ReplyLine(msgspec.Struct):
    id: str
    answer: str
    finish: FinishReason
    follow_up: str = ""
    input_tokens: int | None = None
    output_tokens: int | None = None
    pictures: list[str] | None = None
    details: Any = None

    def reply(self) -> Reply:
        """Of its details, only the `warnings` are kept."""
        match self.details:
            case {"warnings": [_, *_] as warnings}:
                details = {"warnings": list(map(str, warnings))}
            case _:
                details = {}
        return Reply(self.answer, self.finish, self.input_tokens, self.output_tokens, details, self.follow_up)


class _FailureLine(msgspec.Struct):
    id: str
    error: str


class RunFolder(WorkFolder[RunRecord]):
    CARD, COMMAND, INDENT, card_type = RECORD, "sorites evaluate", 2, RunRecord

    def record(self) -> RunRecord:
        return self.card()

    def replies(self) -> dict[str, Reply]:
        return {line.id: line.reply() for line in self.read_log(REPLIES, _ReplyLine)}

    def failures(self) -> dict[str, str]:
        """The last cause for each item that ever failed, though it may have been answered since."""
        return {line.id: line.error for line in self.read_log(FAILURES, _FailureLine)}

    @contextmanager
    def recording(
        self,
        record: RunRecord,
        same_model: bool = False,
        pictures: Callable[[str], Sequence[str] | None] = lambda _: None,
    ) -> Iterator["RunLog"]:
        """Begin the run, or resume it if it is the same one. `pictures` says what an item is shown now."""
        self.claim(REPLIES, FAILURES)
        self.path.mkdir(parents=True, exist_ok=True)
        with self.locked(), self.open_log(REPLIES) as replies, self.open_log(FAILURES) as failures:
            log = RunLog(self, record, same_model, replies, failures)
            if replies.seek(0, os.SEEK_END):
                self._resume(log, pictures)
            log.save()
            try:
                yield log
            finally:
                log.close()

    def _resume(self, log: "RunLog", pictures: Callable[[str], Sequence[str] | None]) -> None:
        earlier, now = self.record(), log.record
        self.check_same(earlier.identity(), now.identity(), hashed={"dataset", "prompt"})
        unchecked = ["function"] if now.code and earlier.code is None else []
        for line in self.read_log(REPLIES, _ReplyLine):
            log.replies += 1
            log.served |= _served(line.details)
            before, shown = line.pictures, pictures(line.id)
            if shown and before is None:
                unchecked.append("pictures")
            elif shown and shown != before:
                change = f"{line.id} was shown {json.dumps(before)}, and would now see {json.dumps(shown)}"
                raise self.different(f"the pictures have changed ({change})")
        for name in dict.fromkeys(unchecked):
            warn(f"an earlier Sorites began {self.path}, and kept no record of its {name} to check")
        log.record = replace(now, changes=earlier.changes)
        if earlier.address != now.address:
            log.accept(f"the server was {earlier.address} and is now {now.address}")
        if now.code and earlier.code:
            if edited := [
                name for name, hashed in earlier.code.items() if now.code.get(name, hashed) != hashed
            ]:
                log.accept(f"the function has changed ({', '.join(edited[:5])})")
            else:
                log.forget(now.code.keys() - earlier.code.keys())


class RunLog:
    """Each line reaches the operating system before the call returns, so a kill loses none."""

    def __init__(
        self, folder: RunFolder, record: RunRecord, same_model: bool, replies: BinaryIO, failures: BinaryIO
    ) -> None:
        self._folder, self.record, self._same_model = folder, record, same_model
        self._replies, self._failures = replies, failures
        self._lock = RLock()
        self._open = True
        self.replies = 0
        self.served: set[str] = set()
        """The server's own names for its model, since the name that is asked for may come to mean another."""

    def save(self) -> None:
        self._folder.write_card(self.record)

    def accept(self, change: str) -> None:
        """Go on after a change that may leave the model the same, if the user says that it does."""
        if not self._same_model:
            raise self._folder.different(change, ". If it is still the same model, add `same_model=True`")
        noted = f"after {self.replies:,} replies, {change}"
        self.record = replace(self.record, changes=[*self.record.changes, noted])

    def forget(self, parts: Collection[str]) -> None:
        """These parts of the function are its working state, and not what it is."""
        code = {name: hashed for name, hashed in (self.record.code or {}).items() if name not in parts}
        self.record = replace(self.record, code=code)

    def reply(
        self, id: str, reply: Reply, seconds: float | None = None, pictures: Sequence[str] = ()
    ) -> None:
        line = {"id": id, "answer": reply.text, "finish": reply.finish}
        more = {
            "follow_up": reply.follow_up or None,
            "input_tokens": reply.input_tokens, "output_tokens": reply.output_tokens, "seconds": seconds,
            "pictures": pictures or None, "details": reply.details or None,
        }  # fmt: skip
        with self._lock:
            new = _served(reply.details) - self.served
            if new and self.served and self._open:
                self.accept(f"the server's model was {min(self.served)!r} and is now {min(new)!r}")
                self.save()
            self.served |= new
            self.replies += 1
            self._write(
                self._replies, line | {name: value for name, value in more.items() if value is not None}
            )

    def failure(self, id: str, cause: str) -> None:
        self._write(self._failures, {"id": id, "error": cause})

    def close(self) -> None:
        with self._lock:
            self._open = False
            os.fsync(self._replies.fileno())

    def _write(self, file: BinaryIO, line: Mapping[str, Any]) -> None:
        content = json.dumps(line, default=str).encode() + b"\n"
        with self._lock:
            if self._open:
                file.write(content)
                file.flush()


def _served(details: object) -> set[str]:
    match details:
        case {"served_as": str(name)}:
            return {name}
    return set()
