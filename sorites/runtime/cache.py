"""Costly results kept on disk, by a hash of what made them."""

import hashlib
from pathlib import Path

from sorites.errors import warn
from sorites.runtime.files import cache_folder, write_atomically

FORMAT = 1


def digest(*parts: object) -> str:
    """A hash of values whose `repr` is the same in every process."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()


class Cache:
    """Each entry opens with its format and checksum, so that a damaged one counts as absent.

    Without a `folder`, it is the one called `name` in the user's cache.
    """

    def __init__(self, name: str, folder: Path | None = None, fresh: bool = False) -> None:
        self._name, self._folder, self._fresh = name, folder or cache_folder() / name, fresh
        self._writable = True

    def read(self, key: str) -> bytes | None:
        try:
            header, _, content = self._path(key).read_bytes().partition(b"\n")
        except OSError:
            return None
        return content if not self._fresh and header == self._header(content) else None

    def write(self, key: str, content: bytes) -> None:
        try:
            if self._writable:
                write_atomically(self._path(key), self._header(content) + b"\n" + content)
        except OSError as error:
            self._writable = False
            warn(f"nothing is cached, as {self._folder} cannot be written: {error.strerror}")

    def _path(self, key: str) -> Path:
        return self._folder / key[:2] / key[2:]

    def _header(self, content: bytes) -> bytes:
        return f"sorites-{self._name} {FORMAT} {hashlib.sha256(content).hexdigest()}".encode()
