"""The limits on derived facts, and on the work of finding them."""

from collections import Counter

from sorites.errors import SoritesError
from sorites.kb.reasoners.rl.clauses import HornClause
from sorites.kb.reasoners.rl.relations import distinct, joined
from sorites.kb.terms import Ids
from sorites.logic.axioms import Axiom
from sorites.logic.syntax.printing import show
from sorites.runtime.limits import FACTS, MATCHES

_FEW = 1 << 22
_MATCHES_A_CALL = 50  # A built-in runs in Python, and a join in NumPy.


class NoRoomError(Exception):
    def explained(self, axiom: Axiom | None) -> SoritesError:
        culprit = f" It was passed while applying:\n  {show(axiom)}" if axiom else ""
        return SoritesError(f"more than {FACTS():,} facts are derived; {FACTS.advice}.{culprit}")


class Effort:
    """A rule may match in a vast number of ways and derive little, which the limit on facts does not stop."""

    def __init__(self) -> None:
        self._most, self._tried = MATCHES(), Counter[HornClause]()

    def match(self, clause: HornClause, rows: int) -> None:
        self._tried[clause] += rows
        if self._tried[clause] > self._most:
            culprit = f":\n  {show(clause.axiom)}" if clause.axiom else ""
            raise SoritesError(f"a rule tried more than {self._most:,} matches; {MATCHES.advice}{culprit}")

    def call(self, clause: HornClause, calls: int) -> None:
        self.match(clause, calls * _MATCHES_A_CALL)


def gather(parts: list[Ids], keys: Ids, room: int) -> None:
    """Add keys, which may repeat. Repeats are dropped now and then, so memory is bounded by `room`."""
    parts.append(keys)
    if len(parts) > 1 and sum(map(len, parts[1:])) > max(_FEW, len(parts[0]) // 2):
        parts[:] = [distinct(joined(parts))]
        if len(parts[0]) > room:
            raise NoRoomError
