"""Terms as integers."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from itertools import chain, compress, count, repeat
from pathlib import Path
from threading import RLock
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sorites.logic.terms import Term, Triple, is_blank, split_iri

Ids: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]
Rows: TypeAlias = NDArray[np.int32]
"""Triples, one a row."""

NO_IDS: Ids = np.empty(0, np.int64)


class Imports(NamedTuple):
    statements: Rows
    """The `owl:imports` of the files that were given."""
    rows: Rows
    """The triples that only imported files have."""


class NameParts:
    """The terms' local names and namespaces. They outlast changes, and so are worked out once."""

    def __init__(self) -> None:
        self.by_local_name: dict[str, list[str]] = {}
        self.namespaces: dict[str, int] = {"": 0}
        self.namespace_of: Ids = NO_IDS
        """For each term, its number among the `namespaces`. That of a literal or a blank node is 0."""

    def following(self, items: list[Term]) -> "NameParts":
        numbers = []
        for term in items[len(self.namespace_of) :]:
            namespace = ""
            if isinstance(term, str):
                namespace, local = ("", term) if is_blank(term) else split_iri(term)
                self.by_local_name.setdefault(local, []).append(term)
            numbers.append(self.namespaces.setdefault(namespace, len(self.namespaces)))
        if numbers:
            self.namespace_of = np.concatenate([self.namespace_of, numbers])
        return self


class Terms:
    """A table that only grows, so that a knowledge base and all its views can share it."""

    def __init__(self) -> None:
        self.items: list[Term] = []
        self.files: frozenset[Path] = frozenset()
        """The files that they were read from, which no output may overwrite."""
        self.imports: Imports | None = None
        self._ids: dict[Term, int] = {}
        self._is_name: Mask = np.empty(0, bool)
        self._is_blank: Mask = np.empty(0, bool)
        self._blanks, self._parts = count(1), NameParts()
        self.turn = RLock()
        """Held to add terms, and to reason over them, as masks must all be of one length."""

    def __len__(self) -> int:
        return len(self.items)

    def copy(self) -> "Terms":
        """The same numbers, in a table whose new terms nothing else sees."""
        twin = copy(self)
        twin.items, twin._ids, twin._parts = list(self.items), dict(self._ids), NameParts()
        return twin

    def find(self, term: Term) -> int:
        """The term's number, or -1."""
        return self._ids.get(term, -1)

    def intern(self, term: Term) -> int:
        found = self._ids.get(term)
        return int(self.intern_all([term])[0]) if found is None else found

    def intern_all(self, terms: Iterable[Term]) -> Ids:
        wanted = list(terms)
        with self.turn:
            found = np.fromiter(map(self._ids.get, wanted, repeat(-1)), np.int64, len(wanted))
            unknown, first = list(compress(wanted, (is_unknown := found < 0).tolist())), len(self.items)
            new = list(dict.fromkeys(unknown))
            self.items.extend(new)
            self._ids.update(zip(new, count(first)))
        is_each_once = len(new) == len(unknown)  # As a file's are, and then they need no second look.
        found[is_unknown] = (
            np.arange(first, first + len(new)) if is_each_once else [*map(self._ids.__getitem__, unknown)]
        )
        return found

    def decode(self, ids: NDArray[np.integer]) -> list[Term]:
        return [*map(self.items.__getitem__, ids.tolist())]

    def names(self, ids: NDArray[np.integer]) -> list[str]:
        """Decode terms that are known to be IRIs or blank nodes."""
        return self.decode(ids)  # type: ignore[return-value]

    def triples(self, rows: Rows) -> Iterator[Triple]:
        for start in range(0, len(rows), 50_000):
            yield from zip(*map(self.decode, rows[start : start + 50_000].T), strict=True)

    def rows(self, triples: Iterable[Triple]) -> Rows:
        return self.intern_all(chain.from_iterable(triples)).astype(np.int32).reshape(-1, 3)

    @property
    def is_name(self) -> Mask:
        """For each term, whether it is an IRI or a blank node."""
        if len(known := self._is_name) < len(self.items):
            new = [type(term) is str for term in self.items[len(known) :]]
            known = self._is_name = np.concatenate([known, new])
        return known

    @property
    def is_blank(self) -> Mask:
        if len(known := self._is_blank) < len(self.items):
            new = [type(term) is str and is_blank(term) for term in self.items[len(known) :]]
            known = self._is_blank = np.concatenate([known, new])
        return known

    @property
    def parts(self) -> NameParts:
        with self.turn:
            return self._parts.following(self.items)

    def mask(self, *groups: NDArray[np.integer]) -> Mask:
        mask = np.zeros(len(self), bool)
        for ids in groups:
            mask[ids] = True
        return mask

    def fresh_blank(self) -> str:
        while (name := f"_:b{next(self._blanks)}") in self._ids:
            pass
        return name

    def blank_renamer(self) -> Callable[[str], str]:
        """Blank nodes are local to a document, and numbered in order so that loading is repeatable."""
        renamed: dict[str, str] = {}
        return lambda label: renamed.get(label) or renamed.setdefault(label, self.fresh_blank())

    def rows_with_fresh_blanks(self, triples: Iterable[Triple]) -> Rows:
        numbers: defaultdict[Term, int] = defaultdict(count().__next__)
        places = np.fromiter(map(numbers.__getitem__, chain.from_iterable(triples)), np.int32)
        renamed = [self.fresh_blank() if type(it) is str and is_blank(it) else it for it in numbers]
        return self.intern_all(renamed).astype(np.int32)[places].reshape(-1, 3)


def groups_of(keys: NDArray[np.integer]) -> Iterator[tuple[int, Ids]]:
    """Each distinct key, with the places where it stands."""
    if len(keys):
        # NumPy sorts 16-bit keys by radix, which is several times quicker.
        order = np.argsort(keys.astype(np.uint16) if keys.max() < 1 << 16 else keys, kind="stable")
        for places in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
            yield int(keys[places[0]]), places


def distinct_rows(rows: Rows) -> Rows:
    """Each triple once, where it first stands."""
    order = np.lexsort(rows.T)
    is_first = np.ones(len(order), bool)
    is_first[1:] = np.diff(rows[order], axis=0).any(axis=1)
    return rows[np.sort(order[is_first])]
