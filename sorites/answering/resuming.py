"""Telling whether a training run is the one that a folder already holds."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from sorites.answering.protocol import Example
from sorites.errors import FileError
from sorites.runtime.cache import digest
from sorites.runtime.files import sha256_of


def fingerprint_of(examples: Sequence[Example]) -> str:
    """A hash of the questions, their answers and their pictures."""
    hashed = cache(sha256_of)
    problems = ((each.problem, each.answer) for each in examples)
    return digest(
        [(it.question, it.choices, answer, it.image and hashed(it.image)) for it, answer in problems]
    )


def check_same_run(folder: Path, before: Mapping[str, object], now: Mapping[str, object]) -> None:
    if changed := [name for name, value in now.items() if before.get(name, value) != value]:
        fault = f"it holds a run with other {', '.join(changed)}: repeat that run, or choose another --out"
        raise FileError(folder, fault)
