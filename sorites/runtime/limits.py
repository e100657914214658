"""Bounds on input that could use up the machine. docs/limits.md gives the reasons for each.

A flag sets an environment variable, so that Python programs and worker processes have the same way in.
"""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

from sorites.errors import SoritesError

_FRAMES_A_LEVEL = 10


@dataclass(frozen=True)
class Limit:
    name: str
    default: int
    ceiling: int
    meaning: str

    @property
    def flag(self) -> str:
        return f"--max-{self.name}"

    @property
    def variable(self) -> str:
        return f"SORITES_MAX_{self.name.upper()}"

    @property
    def advice(self) -> str:
        return f"{self.flag} ({self.variable}) raises the limit"

    def __call__(self) -> int:
        """The limit that is in force."""
        if not (text := os.environ.get(self.variable)):
            return self.default
        if not (text.isdecimal() and len(text) < 20 and 1 <= int(text) <= self.ceiling):
            raise SoritesError(
                f"{self.flag} ({self.variable}) must be a whole number from 1 to {self.ceiling:,}"
            )
        return int(text)


# Past 1,000 levels, hashing an expression could overflow the C stack. Past 100 times, expat itself refuses.
DEPTH = Limit("depth", 100, 1000, "Levels of nesting in a class expression.")
EXPANSION = Limit("expansion", 20, 100, "How many times its own size an XML file's entities may make it.")
FACTS = Limit("facts", 30_000_000, 10**12, "Facts derived in one load or addition.")
MATCHES = Limit("matches", 10**9, 10**18, "Matches that one rule or axiom tries in a load or a change.")
PIXELS = Limit("pixels", 80_000_000, 10**10, "Pixels in a picture.")
UPLOAD = Limit("upload", 32, 100_000, "Megabytes in a request.")
CACHE = Limit("cache", 10_000, 10**9, "Megabytes in each cache. What was used least lately goes first.")
LIMITS = (CACHE, DEPTH, EXPANSION, FACTS, MATCHES, PIXELS, UPLOAD)


def most_depth() -> int:
    """Readers refuse deeper nesting, so that everything else may recurse. Python is given room for that."""
    if (frames := _FRAMES_A_LEVEL * (depth := DEPTH())) > sys.getrecursionlimit():
        sys.setrecursionlimit(frames)
    return depth


def too_deep() -> str:
    return f"nested more than {DEPTH()} deep; {DEPTH.advice}"


def limits_in_force() -> dict[str, str]:
    """Each limit's value, by the name of its environment variable."""
    return {limit.variable: str(limit()) for limit in LIMITS}


@contextmanager
def limited(values: Mapping[Limit, int]) -> Iterator[None]:
    before = {limit.variable: os.environ.get(limit.variable) for limit in values}
    os.environ.update({limit.variable: str(value) for limit, value in values.items()})
    try:
        limits_in_force()
        most_depth()
        yield
    finally:
        for variable, text in before.items():
            if text is None:
                del os.environ[variable]
            else:
                os.environ[variable] = text
