"""The datasets and runs in the folders that were given. A request names one, and never a path."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from sorites.datasets.folder import MANIFEST, QUESTIONS, DatasetFolder
from sorites.errors import SoritesError
from sorites.evaluation.benchmarks.generated import fingerprint_of
from sorites.evaluation.running.runs import RECORD, REPLIES, RunFolder

_DEEPEST = 3

_Entry = TypeVar("_Entry")


class Shelves:
    def __init__(self, roots: Sequence[Path]) -> None:
        self._roots = roots
        self.refresh()

    def refresh(self) -> None:
        folders = {path.as_posix(): path for root in self._roots for path in _folders_under(root)}
        self.datasets = {
            name: it
            for name, it in folders.items()
            if (it / QUESTIONS).is_file() and (it / MANIFEST).is_file()
        }
        self.runs = {name: it for name, it in folders.items() if (it / RECORD).is_file()}

    def dataset(self, name: str) -> DatasetFolder:
        return DatasetFolder(entry(self.datasets, name, "dataset"))

    def run(self, name: str) -> RunFolder:
        if any(each.is_symlink() for each in entry(self.runs, name, "run").iterdir()):
            raise SoritesError("it holds a link, which could lead outside the folders being served")
        return RunFolder(self.runs[name])

    def dataset_of(self, run: RunFolder) -> Path:
        """Where it was, or else wherever in the folders it has moved to."""
        record = run.record()
        folder, images = (
            it and (run.path.resolve() / it).resolve() for it in (record.dataset, record.images)
        )
        if images and not self._is_served(images):
            raise SoritesError(f"its pictures are outside the folders being served: give {images} too")
        copies = [it.resolve() for it in self.datasets.values() if stated_hash(it) == record.dataset_hash]
        if copies and folder not in copies:
            return copies[0]
        if not (folder and folder.is_dir()):
            raise SoritesError(
                f"its dataset is no longer at {folder}: give the server the folder that it is in now"
            )
        if not self._is_served(folder):
            raise SoritesError(f"its dataset is outside the folders being served: give {folder} too")
        return folder

    def _is_served(self, path: Path) -> bool:
        return any(path.is_relative_to(root.resolve()) for root in self._roots)


def stated_hash(dataset: Path) -> str | None:
    with suppress(SoritesError):
        return fingerprint_of(DatasetFolder(dataset).manifest.hashes)
    return None


def last_changes(folder: Path) -> tuple[int, ...]:
    """They differ once a run or a dataset has been written to."""
    files = (folder / name for name in (RECORD, REPLIES, MANIFEST, QUESTIONS))
    return tuple(
        number for it in files if it.exists() for number in (it.stat().st_mtime_ns, it.stat().st_size)
    )


def entry(entries: Mapping[str, _Entry], name: str, kind: str) -> _Entry:
    if name not in entries:
        raise SoritesError(f"there is no {kind} {name!r}")
    return entries[name]


def _folders_under(root: Path) -> Iterator[Path]:
    """Links are not followed."""
    for folder, inner, _ in os.walk(root):
        is_deep = len(Path(folder).relative_to(root).parts) >= _DEEPEST
        inner[:] = sorted(it for it in inner if not (is_deep or it.startswith(".") or it == "renders"))
        yield Path(folder)
