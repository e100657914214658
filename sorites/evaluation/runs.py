"""A run folder: what was asked of whom, and every reply as it came. docs/evaluating.md gives the format."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from threading import Lock
from typing import Any, BinaryIO

from sorites.datasets.json_files import parse_json, read_versioned
from sorites.errors import FileError, SoritesError, warn
from sorites.evaluation.conditions import Condition
from sorites.models.chat import Finish, Reply
from sorites.runtime.files import try_lock, write_atomically

FORMAT = 1
RECORD = "run.json"
REPLIES = "replies.jsonl"
FAILURES = "failures.jsonl"


@dataclass(frozen=True)
class RunRecord:
    model: str
    dataset: str
    """Its folder, from the run's."""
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

    def identity(self) -> dict[str, Any]:
        """What must not change between one reply and the next, as it would be read back from JSON."""
        named = {
            "model": self.model,
            "dataset": self.dataset_hash,
            "split": self.split,
            "imported": self.imported,
        }
        return dict(json.loads(json.dumps(named | asdict(self.condition) | {"settings": self.settings})))


def path_from(run: Path, target: Path) -> str:
    """Relative where it can be, so that a run and its dataset may move together."""
    try:
        return Path(os.path.relpath(target.resolve(), run.resolve())).as_posix()
    except ValueError:
        return str(target.resolve())


class RunFolder:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)

    def record(self) -> RunRecord:
        path = self.path / RECORD
        data = read_versioned(self.path, RECORD, FORMAT, "sorites evaluate")
        try:
            known = {each.name: data[each.name] for each in fields(RunRecord)}
            known["condition"] = Condition(**data["condition"])
            record = RunRecord(**known)
        except (KeyError, TypeError) as error:
            raise FileError(path, f"a field is missing or has the wrong type: {error}") from None
        texts = (
            record.model,
            record.dataset,
            record.split,
            record.scheme,
            record.images or "",
            record.gold or "",
        )
        typed = isinstance(record.limit, int | None) and isinstance(record.settings, dict)
        if not typed or not all(isinstance(text, str) for text in texts):
            raise FileError(path, "a field has the wrong type")
        return record

    def replies(self) -> dict[str, Reply]:
        """Of their details, only the `warnings` are read."""
        found = {}
        for number, line in self._lines(REPLIES):
            try:
                tokens = (line.get("input_tokens"), line.get("output_tokens"))
                if not isinstance(line["answer"], str) or not all(
                    isinstance(it, int | None) for it in tokens
                ):
                    raise TypeError
                found[line["id"]] = Reply(line["answer"], Finish(line["finish"]), *tokens, _warnings(line))
            except (KeyError, TypeError, ValueError):
                raise FileError(self.path / REPLIES, "not a reply", number) from None
        return found

    def failures(self) -> dict[str, str]:
        """The last cause for each item that ever failed, though it may have been answered since."""
        return {str(line.get("id")): str(line.get("error")) for _, line in self._lines(FAILURES)}

    @contextmanager
    def recording(self, record: RunRecord) -> Iterator["RunLog"]:
        """Begin the run, or resume it if it is the same one."""
        if self.path.exists() and not self.path.is_dir():
            raise FileError(self.path, "not a folder")
        ours = (self.path / RECORD).exists()
        if not ours and any(
            not it.name.startswith(".") and it.name not in (REPLIES, FAILURES) for it in self.path.glob("*")
        ):
            raise SoritesError(f"{self.path} holds other files and is not a run: choose another --out")
        self.path.mkdir(parents=True, exist_ok=True)
        with (self.path / REPLIES).open("a+b") as replies, (self.path / FAILURES).open("a+b") as failures:
            if not try_lock(replies):
                raise SoritesError(f"another process is writing to {self.path}")
            for file in (replies, failures):
                _mend_last_line(file)
            if replies.seek(0, os.SEEK_END):
                self._check_same(record)
            write_atomically(
                self.path / RECORD, json.dumps({"format": FORMAT, **asdict(record)}, indent=2) + "\n"
            )
            log = RunLog(replies, failures)
            try:
                yield log
            finally:
                log.close()

    def _check_same(self, record: RunRecord) -> None:
        earlier = self.record()
        if changes := list(_changes(earlier.identity(), record.identity())):
            raise SoritesError(
                f"{self.path} holds a different run, so it cannot be resumed: {'; '.join(changes)}. "
                "Choose another --out, or delete it"
            )
        if earlier.address != record.address:
            warn(f"the run began at {earlier.address} and goes on at {record.address}: is it the same model?")

    def _lines(self, name: str) -> Iterator[tuple[int, dict[str, Any]]]:
        path = self.path / name
        if not path.is_file():
            return
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if line.isspace() or _is_torn(line):
                    continue
                value = parse_json(line.decode("utf-8-sig", errors="replace"), path, number)
                if not isinstance(value, dict):
                    raise FileError(path, "not a JSON object", number)
                yield number, value


class RunLog:
    """Each line reaches the operating system before the call returns, so a kill loses none."""

    def __init__(self, replies: BinaryIO, failures: BinaryIO) -> None:
        self._replies, self._failures = replies, failures
        self._lock = Lock()
        self._open = True

    def reply(self, id: str, reply: Reply, seconds: float | None = None) -> None:
        line = {"id": id, "answer": reply.text, "finish": reply.finish}
        more = {"input_tokens": reply.input_tokens, "output_tokens": reply.output_tokens, "seconds": seconds}
        given = {name: value for name, value in more.items() if value is not None}
        self._write(self._replies, line | given | ({"details": reply.details} if reply.details else {}))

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


def _warnings(line: Mapping[str, Any]) -> dict[str, list[str]]:
    match line.get("details"):
        case {"warnings": [_, *_] as warnings}:
            return {"warnings": list(map(str, warnings))}
    return {}


def _changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> Iterator[str]:
    for name in {**before, **after}:
        old, new = before.get(name), after.get(name)
        if name == "settings":
            yield from _changes(old or {}, new or {})
        elif old != new and name in ("dataset", "prompt"):
            yield f"the {name} has changed"
        elif old != new:
            yield f"{name} was {json.dumps(old)} and is now {json.dumps(new)}"


def _is_torn(line: bytes) -> bool:
    """Whether this is what a kill left of a last line."""
    if line.endswith(b"\n"):
        return False
    try:
        json.loads(line)
    except ValueError:
        return True
    return False


def _mend_last_line(file: BinaryIO) -> None:
    file.seek(0)
    last = b"\n"
    for last in file:  # noqa: B007
        pass
    if _is_torn(last):
        file.truncate(file.tell() - len(last))
    elif not last.endswith(b"\n"):
        file.write(b"\n")
