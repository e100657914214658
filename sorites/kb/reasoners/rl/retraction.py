"""Taking facts away, by delete and rederive.

A fact is suspect if some match that gives it uses a deleted fact. It stays if it still follows from facts of
earlier rounds, which cannot rest on it. That keeps one deletion from sweeping through a well-connected graph.
The rest are deleted, and those that follow in another way come back in a new round.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from sorites.kb.reasoners.rl.clauses import Atom, DirectEdges, HornClause, Internal, Predicate, Test
from sorites.kb.reasoners.rl.facts import Facts
from sorites.kb.reasoners.rl.fixpoint import saturate
from sorites.kb.reasoners.rl.joins import Goal, Table, keys_of, solve, take
from sorites.kb.reasoners.rl.limits import Effort
from sorites.kb.reasoners.rl.relations import EMPTY, Relation, distinct, joined, pack, unpack
from sorites.kb.reasoners.rl.transitivity import new_paths, paths_through
from sorites.kb.terms import NO_IDS, Ids
from sorites.logic.expressions import Role
from sorites.runtime.limits import FACTS

_Keys = Mapping[Predicate, Ids]


class _EntangledError(Exception):
    """What was deleted may have shown two names to be the same, or to differ."""


def retract(base: Facts, withdrawn: _Keys, given: Callable[[Ids], _Keys]) -> Facts | None:
    """None where only reasoning afresh is sure. `given` tells what is still given about some subjects."""
    if base.clashes or base.gave_up or base.mistyped or base.unlike_swrltab or base.is_unsure:
        return None  # The facts do not say which of them these came from.
    retraction = _Retraction(base)
    try:
        retraction.delete({predicate: distinct(keys) for predicate, keys in withdrawn.items()})
    except _EntangledError:
        return None
    return retraction.rederive(given)


class _Retraction:
    def __init__(self, base: Facts) -> None:
        self._base, self._program, self._effort = base, base.program, Effort()
        self._gone: dict[Predicate, Relation] = {}
        self._is_equated = base.terms.mask(*unpack(self._old(self._program.predicates.same).keys))

    def _old(self, predicate: Predicate) -> Relation:
        return self._base.relations.get(predicate, EMPTY)

    def _edges(self, predicate: Predicate) -> Predicate | None:
        """Those of a transitive property."""
        meaning = predicate.meaning
        return self._program.predicates.get(DirectEdges(meaning)) if isinstance(meaning, Role) else None

    def delete(self, withdrawn: _Keys) -> None:
        for predicate, keys in withdrawn.items():
            self._check(predicate, keys)
        lost = {predicate: self._old(predicate).only(keys) for predicate, keys in withdrawn.items()}
        while lost := {predicate: relation for predicate, relation in lost.items() if relation}:
            for predicate, relation in lost.items():
                self._gone[predicate] = self._gone.get(predicate, EMPTY).plus(relation)
            lost = {predicate: self._unsupported(predicate, keys) for predicate, keys in self._suspects(lost)}

    def _check(self, predicate: Predicate, keys: Ids) -> None:
        predicates = self._program.predicates
        is_about_names = predicate in (predicates.same, predicates.different)
        ids = joined(unpack(keys)) if predicate.arity == 2 else keys
        if len(keys) and (is_about_names or self._is_equated[ids[ids < len(self._is_equated)]].any()):
            raise _EntangledError

    def _suspects(self, lost: Mapping[Predicate, Relation]) -> Iterator[tuple[Predicate, Ids]]:
        found = defaultdict[Predicate, list[Ids]](list)
        for clause in dict.fromkeys(
            c for predicate in lost for c in self._program.readers.get(predicate, ())
        ):
            if clause.is_transitivity and (edges := self._edges(predicate := clause.heads[0].predicate)):
                cut = self._old(edges).only(lost[predicate].keys)
                found[predicate].append(paths_through(self._old(predicate), cut))
            elif clause.grouping:
                body, tests, _, member = clause.grouping
                for table in self._using(lost, clause, body, tests, [member]):
                    self._check(clause.heads[0].predicate, table[member][self._is_equated[table[member]]])
            elif clause.heads:
                for table in self._using(lost, clause, clause.body, clause.tests, clause.concluded):
                    if clause.assumed and self._program.waiting:
                        raise _EntangledError
                    for predicate, variables in clause.heads:
                        if predicate.meaning is not Internal.ASSUMED:
                            found[predicate].append(distinct(keys_of(table, variables)))
        for predicate, parts in found.items():
            self._check(predicate, keys := distinct(joined(parts)))
            yield predicate, self._gone.get(predicate, EMPTY).lacking(keys)

    def _using(
        self,
        lost: Mapping[Predicate, Relation],
        clause: HornClause,
        body: Sequence[Atom],
        tests: Sequence[Test],
        wanted: Collection[int],
    ) -> Iterator[Table]:
        """The matches among the old facts that use a lost one."""
        goals = [(variables, self._old(predicate)) for predicate, variables in body]
        for place, (predicate, variables) in enumerate(body):
            if predicate in lost:
                others = [*goals[:place], *goals[place + 1 :]]
                yield from self._solve(clause, [(variables, lost[predicate]), *others], tests, wanted)

    def _solve(
        self, clause: HornClause, goals: Sequence[Goal], tests: Sequence[Test], wanted: Collection[int]
    ) -> Iterator[Table]:
        tester = self._base.tester(partial(self._effort.call, clause))
        spend = partial(self._effort.match, clause)
        return solve(goals, tests, wanted, tester, witnesses=clause.assumed, spend=spend)

    def _giving(
        self, facts: Facts, predicate: Predicate, keys: Ids, is_whole: bool
    ) -> Iterator[tuple[HornClause, Atom, Table]]:
        """Matches that give these facts. With `is_whole`, all of them, and with all their variables."""
        sought = Relation.of(keys)
        for clause in self._program.writers.get(predicate, ()):
            goals = [(variables, facts.relations.get(it, EMPTY)) for it, variables in clause.body]
            if clause.is_transitivity or not all(relation for _, relation in goals):
                continue
            in_body = {variable for variables, _ in goals for variable in variables}
            for head in (head for head in clause.heads if head.predicate is predicate):
                # A variable that a built-in computes cannot be bound beforehand.
                columns = zip(head.variables, unpack(keys) if head.variables[1:] else [keys], strict=True)
                bounds = [((v,), Relation.of(distinct(column))) for v, column in columns if v in in_body]
                start = [(head.variables, sought)] if len(bounds) == 2 else bounds
                wanted = clause.variables if is_whole else clause.concluded
                for table in self._solve(clause, [*start, *goals], clause.tests, wanted):
                    yield clause, head, take(table, sought.contains(keys_of(table, head.variables)))

    def _unsupported(self, predicate: Predicate, keys: Ids) -> Relation:
        old = self._old(predicate)
        suspects = old.only(np.sort(old.only(keys).derived()))
        if not suspects or self._edges(predicate):  # Rounds do not tell a path from an edge.
            return suspects
        for clause, head, table in self._giving(self._base, predicate, suspects.keys, is_whole=True):
            rounds = old.rounds(given := keys_of(table, head.variables))
            holds = np.full(len(given), not clause.assumed)  # A proof needs what was assumed put on record.
            for premise, variables in clause.body:
                premises = keys_of(table, variables)
                holds &= self._old(premise).rounds(premises) < rounds
                holds &= ~self._gone.get(premise, EMPTY).contains(premises)
            if not (suspects := suspects.minus(distinct(given[holds]))):
                break
        return suspects

    def rederive(self, given: Callable[[Ids], _Keys]) -> Facts:
        facts, gone = self._base.copy(self._program), self._gone
        facts.round += 1
        for predicate, relation in gone.items():
            left = self._old(predicate).minus(relation.keys)
            if edges := self._edges(predicate):
                facts.relations[edges] = rest = self._old(edges).minus(relation.keys)
                rows, sources = rest.partners(ends := distinct(unpack(relation.keys)[1]), backwards=True)
                paths = new_paths(left, rest, Relation.of(np.sort(pack(sources, ends[rows]))), FACTS())
                left = left.plus(Relation.of(np.sort(paths), facts.round))
            facts.relations[predicate] = left
        subjects = (unpack(it.keys)[0] if predicate.arity == 2 else it.keys for predicate, it in gone.items())
        facts = saturate(facts, self._program, given(distinct(joined(subjects))))
        found = defaultdict[Predicate, list[Ids]](list)
        for predicate, relation in gone.items():
            if len(missing := facts.relations[predicate].lacking(relation.keys)):
                for clause, _, table in self._giving(facts, predicate, missing, is_whole=False):
                    for concluded, variables in clause.heads:
                        found[concluded].append(keys_of(table, variables))
        facts.round += 1
        return saturate(
            facts, self._program, {p: joined(parts) for p, parts in found.items()}, NO_IDS, facts.round
        )
