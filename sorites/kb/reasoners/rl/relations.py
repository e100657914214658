"""Sets of facts as sorted columns of integers.

A class's key is the member's number, and a property's is `subject << 32 | object`. A relation is a
few sorted runs that shrink geometrically, so adding to it costs little more than what is added. It
never changes, so a what-if view shares every run with the knowledge base beneath it.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sorites.kb.terms import NO_IDS, Ids, Mask

_LOW = (1 << 32) - 1
_GROWTH = 4
NEVER = np.iinfo(np.int32).max


def pack(first: NDArray[np.integer], second: NDArray[np.integer]) -> Ids:
    return first.astype(np.int64, copy=False) << 32 | second


def unpack(keys: Ids) -> tuple[Ids, Ids]:
    return keys >> 32, keys & _LOW


def flip(keys: Ids) -> Ids:
    return keys << 32 | keys >> 32


def distinct(keys: Ids) -> Ids:
    """Sorted, with no repeats. For integers this is much quicker than `np.unique`, which hashes."""
    if len(keys) < 2:
        return keys
    keys = np.sort(keys)
    is_first = np.empty(len(keys), bool)
    is_first[0] = True
    np.not_equal(keys[1:], keys[:-1], out=is_first[1:])
    return keys[is_first]


def joined(parts: Iterable[Ids]) -> Ids:
    found = list(parts)
    return found[0] if len(found) == 1 else np.concatenate(found) if found else NO_IDS


def spread(starts: Ids, counts: Ids) -> tuple[Ids, Ids]:
    """Every place in some ranges, and for each, which range it lies in."""
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) + (starts - counts.cumsum() + counts)[owners]


@dataclass(frozen=True)
class Run:
    keys: Ids
    rounds: NDArray[np.int32]
    """The round that first derived each fact; 0 if it was given."""

    @cached_property
    def flipped(self) -> Ids:
        return np.sort(flip(self.keys))

    @cached_property
    def highest(self) -> int:
        """The newest term that it mentions."""
        return int(max(self.keys[-1] >> 32, (self.keys & _LOW).max()))

    def merged(self, other: Run) -> Run:
        keys = np.concatenate([self.keys, other.keys])
        order = keys.argsort(kind="stable")
        return Run(keys[order], np.concatenate([self.rounds, other.rounds])[order])

    def without(self, places: Ids) -> Run:
        run = Run(np.delete(self.keys, places), np.delete(self.rounds, places))
        if "flipped" in vars(self):  # To sort it again would take ten times as long.
            vars(run)["flipped"] = np.delete(self.flipped, self.flipped.searchsorted(flip(self.keys[places])))
        return run

    def places(self, keys: Ids) -> tuple[Ids, Mask]:
        places = self.keys.searchsorted(keys)
        return places, self.keys.take(places, mode="clip") == keys


class Relation:
    def __init__(self, runs: Iterable[Run] = ()) -> None:
        self.runs = tuple(run for run in runs if len(run.keys))
        self._size = sum(len(run.keys) for run in self.runs)

    @classmethod
    def of(cls, keys: Ids, round: int = 0) -> Relation:
        """`keys` must be sorted and distinct."""
        return cls([Run(keys, np.full(len(keys), round, np.int32))])

    def __len__(self) -> int:
        return self._size

    @cached_property
    def keys(self) -> Ids:
        """Every fact's key, in order."""
        keys = joined(run.keys for run in self.runs)
        return np.sort(keys, kind="stable") if len(self.runs) > 1 else keys

    def plus(self, other: Relation) -> Relation:
        """The two must share no fact."""
        runs = list(self.runs)
        for run in other.runs:
            while runs and len(runs[-1].keys) <= _GROWTH * len(run.keys):
                run = runs.pop().merged(run)
            runs.append(run)
        return Relation(runs)

    def contains(self, keys: Ids) -> Mask:
        found = np.zeros(len(keys), bool)
        for run in self.runs:
            found |= run.places(keys)[1]
        return found

    def lacking(self, keys: Ids) -> Ids:
        """Those of the keys that are not here."""
        for run in self.runs:
            keys = keys[~run.places(keys)[1]]
        return keys

    def rounds(self, keys: Ids) -> Ids:
        """`NEVER` for a fact that is not here."""
        rounds = np.full(len(keys), NEVER, np.int64)
        for run in self.runs:
            places, found = run.places(keys)
            rounds[found] = run.rounds[places[found]]
        return rounds

    def before(self, round: int) -> Relation:
        return self._where([run.rounds < round for run in self.runs])

    def without(self, other: Relation) -> Relation:
        return self._where([~other.contains(run.keys) for run in self.runs]) if other else self

    def minus(self, keys: Ids) -> Relation:
        """As `without`, but quick for a few keys, and the runs that have none of them stay shared."""
        runs = []
        for run in self.runs:
            places, found = run.places(keys)
            runs.append(run.without(places[found]) if found.any() else run)
        return Relation(runs)

    def only(self, keys: Ids) -> Relation:
        """`keys` must be sorted and distinct."""
        found = ((run, *run.places(keys)) for run in self.runs)
        return Relation(Run(keys[is_here], run.rounds[places[is_here]]) for run, places, is_here in found)

    def unlike(self, other: Relation) -> Relation:
        """The facts that the other lacks, or has from another round."""
        mine, theirs = (
            Relation(run for run in one.runs if all(run is not each for each in two.runs))
            for one, two in ((self, other), (other, self))
        )
        return mine._where([theirs.rounds(run.keys) != run.rounds for run in mine.runs])

    def derived(self) -> Ids:
        return joined(run.keys[run.rounds > 0] for run in self.runs)

    def split(self, marked: Mask, arity: int) -> tuple[Relation, Relation]:
        """The facts that mention none of the marked terms, and those that do."""
        oldest, kept, found = marked.argmax(), [], []
        for run in self.runs:
            # A search for a model merges new terms, which the large old runs cannot mention.
            if run.highest >= oldest:
                keys = run.keys
                if (mask := marked[keys] if arity == 1 else marked[keys >> 32] | marked[keys & _LOW]).any():
                    found.append(Run(keys[mask], run.rounds[mask]))
                    run = Run(keys[~mask], run.rounds[~mask])
            kept.append(run)
        return (Relation(kept), Relation(found)) if found else (self, EMPTY)

    def _where(self, masks: list[Mask]) -> Relation:
        return Relation(Run(r.keys[mask], r.rounds[mask]) for r, mask in zip(self.runs, masks, strict=True))

    def spans(self, known: Ids, backwards: bool) -> list[tuple[Ids, Ids, Ids]]:
        """For each run: its keys, and where and how many pairs start with each known term."""
        low, spans = known << 32, []
        for run in self.runs:
            keys = run.flipped if backwards else run.keys
            starts = keys.searchsorted(low)
            spans.append((keys, starts, keys.searchsorted(low | _LOW) - starts))
        return spans

    def partners(self, known: Ids, backwards: bool = False) -> tuple[Ids, Ids]:
        """Each pair that starts (or ends) with a known term: the place in `known`, and the other term."""
        return partners_in(self.spans(known, backwards))


def partners_in(spans: list[tuple[Ids, Ids, Ids]]) -> tuple[Ids, Ids]:
    owners, found = [], []
    for keys, starts, counts in spans:
        rows, places = spread(starts, counts)
        owners.append(rows)
        found.append(keys[places] & _LOW)
    return joined(owners), joined(found)


EMPTY = Relation()
