"""The questions that every reasoner answers, and the shapes of the answers."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol, TypeVar

from sorites.errors import SoritesError
from sorites.kb.reasoners.reductions import UnsupportedError, connected, rolled_up
from sorites.logic.axioms import Axiom, Contradiction, SubClassOf
from sorites.logic.expressions import NOTHING, ClassExpression
from sorites.logic.proofs import Proof

DEFAULT_TIME_LIMIT = 120.0
Clock = Callable[[], float]
_Item = TypeVar("_Item")


class Members(NamedTuple):
    """Of some names, those that must be in an expression and those that may. The rest need not be."""

    certain: Set[str]
    undecided: Set[str]


class Instances(NamedTuple):
    """An individual in none of the three is left open by the ontology."""

    certain: Set[str]
    ruled_out: Set[str]
    undecided: Set[str]
    """Those that may yet belong to one of the other two."""


@dataclass(frozen=True, repr=False)
class Classification:
    """The hierarchy of the named classes."""

    superclasses: Mapping[str, Set[str]]
    """For each class not known to be unsatisfiable: all, equivalents too, less itself and `owl:Thing`."""
    unsatisfiable: Set[str]
    undecided: Mapping[str, Set[str] | None]
    """The superclasses that a class may yet have besides. None if it may even be unsatisfiable."""

    @classmethod
    def unknown(cls, classes: Collection[str]) -> Classification:
        return cls(dict.fromkeys(classes, frozenset()), frozenset(), dict.fromkeys(classes))

    @property
    def complete(self) -> bool:
        return not self.undecided

    def equivalents(self, name: str) -> Set[str]:
        """Of a satisfiable class, less itself."""
        return {other for other in self.superclasses[name] if name in self.superclasses.get(other, ())}

    def strictly_above(self, name: str) -> Set[str]:
        if name not in self._strict:
            known = name in self.superclasses
            self._strict[name] = self.superclasses[name] - self.equivalents(name) if known else set()
        return self._strict[name]

    @cached_property
    def _strict(self) -> dict[str, Set[str]]:
        return {}

    def lowest(self, names: Set[str]) -> Set[str]:
        return names - {sup for name in names for sup in self.strictly_above(name)}

    def parents(self, name: str) -> Set[str]:
        """Its direct superclasses."""
        return self.lowest(self.strictly_above(name))

    def refined(self, found: Classification) -> Classification:
        """With what another reasoner has found about the undecided classes."""
        empty = frozenset(self.unsatisfiable | found.unsatisfiable)
        supers = {name: known for name, known in self.superclasses.items() if name not in empty}
        undecided: dict[str, Set[str] | None] = {}
        for name, before in self.undecided.items():
            if name in empty:
                continue
            news = found.superclasses.get(name, frozenset())
            supers[name] = supers[name] | news if supers[name] else frozenset(news)
            now = found.undecided.get(name, frozenset())
            left = now if before is None else before if now is None else before & now
            if left is None or (left := left - supers[name]):
                undecided[name] = left
        return Classification(supers, empty, undecided)

    def to_json(self) -> dict[str, object]:
        return {
            "complete": self.complete,
            "unsatisfiable": sorted(self.unsatisfiable),
            "superclasses": {name: sorted(self.superclasses[name]) for name in sorted(self.superclasses)},
        }

    def __repr__(self) -> str:
        return (
            f"<Classification: {len(self.superclasses) + len(self.unsatisfiable):,} classes, "
            f"{len(self.unsatisfiable):,} unsatisfiable, {len(self.undecided):,} undecided>"
        )


class Reasoner(Protocol):
    """None always means "cannot tell". A subclass inherits what it has no better way to answer."""

    time_limit: float = DEFAULT_TIME_LIMIT
    """In seconds, for each question."""

    def is_consistent(self) -> bool | None: ...

    def entails(self, axiom: Axiom) -> bool | None: ...

    def is_satisfiable(self, expression: ClassExpression) -> bool | None:
        is_empty = self.entails(SubClassOf(expression, NOTHING))
        return None if is_empty is None else not is_empty

    def entails_all(self, axioms: Iterable[Axiom]) -> bool | None:
        """An anonymous individual means "something", and the same thing in all these axioms."""

        def follows(group: list[Axiom]) -> bool | None:
            try:
                return self.entails(rolled_up(group))
            except UnsupportedError:
                return None

        return all_hold(map(follows, connected(axioms)))

    def prove(self, axiom: Axiom | Contradiction) -> Proof | None:
        return None

    def classify(self, known: Classification) -> Classification:
        """What it finds about the classes that `known` leaves undecided, if the ontology is consistent."""
        return known

    def members(self, expression: ClassExpression, individuals: Collection[str]) -> Members:
        """If the ontology is consistent."""
        return Members(frozenset(), frozenset(individuals))


class OutOfTimeError(Exception):
    """A reasoner could not be built by its deadline."""


def until(deadline: float, items: Iterable[_Item]) -> Iterator[_Item]:
    for item in items:
        if time.monotonic() > deadline:
            raise OutOfTimeError
        yield item


def all_hold(verdicts: Iterable[bool | None]) -> bool | None:
    """It stops at the first that is false."""
    result: bool | None = True
    for verdict in verdicts:
        if verdict is False:
            return False
        result = result and verdict
    return result


def seconds_of(time_limit: float | None) -> float:
    if time_limit is not None and not time_limit > 0:
        raise SoritesError("the time limit must be more than 0 seconds")
    return time_limit or DEFAULT_TIME_LIMIT
