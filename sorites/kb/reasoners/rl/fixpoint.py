"""The semi-naive loop.

Each round runs the clauses that read something new, with one body atom at a time held to the new
facts, and adds what they give only when all have run. So a fact first derived in round n has a proof
from rounds before n, which is how proofs are found again later.

When individuals turn out to be the same, facts about all but one of them are rewritten to that one
and count as new. The loop ends because only built-ins make new terms, and clauses that can feed on
their own results have a budget.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from sorites.errors import SoritesError
from sorites.kb.reasoners.rl.clauses import (
    Atom,
    DirectEdges,
    Exclusion,
    Grouping,
    HornClause,
    Predicate,
    Test,
)
from sorites.kb.reasoners.rl.conditions import Tester
from sorites.kb.reasoners.rl.facts import Clash, Facts
from sorites.kb.reasoners.rl.joins import Goal, Table, height, keys_of, row_classes, solve, take
from sorites.kb.reasoners.rl.limits import Effort, NoRoomError, gather
from sorites.kb.reasoners.rl.program import Program
from sorites.kb.reasoners.rl.relations import EMPTY, Relation, distinct, flip, joined, pack, unpack
from sorites.kb.reasoners.rl.transitivity import new_paths
from sorites.kb.terms import NO_IDS, Ids, Mask
from sorites.logic.expressions import Role
from sorites.logic.rules import Rule
from sorites.logic.syntax.printing import show
from sorites.runtime.limits import FACTS

_STEPS_A_LAP = 20
_FACTS_A_STEP = 32
_FREE_LAPS = 100
"""After so many laps of rules that feed on themselves, the work that they cause elsewhere is charged too."""

_Changes = dict[Predicate, Relation]
_Found = defaultdict[Predicate, list[Ids]]


def saturate(
    base: Facts,
    program: Program,
    given: Mapping[Predicate, Ids],
    hidden: Ids = NO_IDS,
    round: int = 0,
) -> Facts:
    """Extend `base` to a longer program and more facts. SWRL rules do not see the `hidden` individuals.

    The `given` facts count as asserted, unless they come with a `round`.
    """
    facts = base.copy(program)
    _Loop(facts, hidden).run(given, program.clauses[len(base.program.clauses) :], round)
    for number, exclusion in enumerate(program.exclusions):
        is_touched = number >= len(base.program.exclusions) or any(
            facts.relations.get(atom.predicate) is not base.relations.get(atom.predicate)
            for atom in exclusion.atoms
        )
        if is_touched and exclusion not in facts.clashes and (clash := _overlap(exclusion, facts)):
            facts.clashes[exclusion] = clash
    return facts


class _Loop:
    def __init__(self, facts: Facts, hidden: Ids) -> None:
        self._facts, self._program, self._hidden = facts, facts.program, hidden
        self._budget, self._laps = facts.rule_steps, 0
        self._room, self._pending = FACTS(), 0
        """How many more facts may be derived, and at most how many this round has found."""
        self._effort = Effort()
        self._closed: dict[Predicate, Relation] = {}
        """What transitivity gave in the last round."""

    def run(self, given: Mapping[Predicate, Ids], whole: Sequence[HornClause], round: int) -> None:
        """`whole` are the clauses that have not yet seen the old facts."""
        facts, program = self._facts, self._program
        changes = self._settle(self._add({p: [keys] for p, keys in given.items()}, round), were_given=True)
        self._budget += 2 * sum(map(len, facts.relations.values()))
        waiting, is_due = set(program.waiting), True
        whole = [clause for clause in whole if clause not in waiting]
        while changes or whole or (waiting and is_due):
            is_due = bool(changes or whole)
            woken = (c for p in changes for c in program.readers.get(p, ()) if c not in waiting)
            clauses = dict.fromkeys(woken, False) | dict.fromkeys(whole if is_due else program.waiting, True)
            found: _Found = defaultdict(list)
            self._pending = 0
            closed, self._closed = self._closed, {}
            for clause, is_whole in clauses.items():
                try:
                    self._apply(clause, None if is_whole else changes, closed, found)
                    if self._pending > self._room:
                        self._weigh(found)
                except NoRoomError as error:
                    raise error.explained(clause.axiom) from None
            facts.round += 1
            added = self._add(found, facts.round)
            self._room -= sum(map(len, added.values()))
            changes, whole = self._settle(added), []
            if self._laps > _FREE_LAPS:
                self._budget -= sum(map(len, changes.values())) // _FACTS_A_STEP

    def _apply(self, clause: HornClause, changes: _Changes | None, closed: _Changes, found: _Found) -> None:
        """With no `changes`, to all the facts."""
        facts = self._facts
        if clause.is_transitivity and not self._is_blind(clause):
            self._close(clause, changes, closed, found)
        elif changes is not None and clause.is_inclusion and not self._is_blind(clause):
            # Most clauses of a large ontology are such, and need no join.
            keys = changes[clause.body[0].predicate].keys
            for predicate, _ in clause.heads:
                found[predicate].append(keys)
                self._pending += len(keys)
        elif clause not in facts.clashes and all(atom.predicate in facts.relations for atom in clause.body):
            is_whole = changes is None or any(p in changes for p in self._program.watched_by(clause))
            self._fire(clause, None if is_whole else changes, found)

    def _weigh(self, found: _Found) -> None:
        """Keep only what is new of this round's findings, and see whether there is room for that."""
        for predicate, parts in found.items():
            parts[:] = [self._facts.relations.get(predicate, EMPTY).lacking(distinct(joined(parts)))]
        self._pending = sum(len(parts[0]) for parts in found.values())
        if self._pending > self._room:
            raise NoRoomError

    def _add(self, found: Mapping[Predicate, list[Ids]], round: int) -> _Changes:
        relations, changes = self._facts.relations, {}
        for predicate, parts in found.items():
            known = relations.get(predicate, EMPTY)
            new = known.lacking(distinct(joined(parts)))
            if predicate.is_class:  # A range would put a literal in it too.
                new = new[self._facts.terms.is_name[new]]
            if len(new):
                changes[predicate] = Relation.of(new, round)
                relations[predicate] = known.plus(changes[predicate])
        return changes

    def _settle(self, changes: _Changes, were_given: bool = False) -> _Changes:
        """Merge what has become the same, and rewrite the facts about the names that were replaced."""
        facts, same = self._facts, self._program.predicates.same
        before = facts.equality
        if same in changes:
            facts.equality = before.merged(changes.pop(same).keys, facts.terms)
        if facts.equality is not before:
            suspects = [predicate for predicate in facts.relations if predicate is not same]
        elif were_given and before:
            suspects = list(changes)
        else:
            return changes
        everything = np.arange(len(facts.terms))
        is_stale, rewritten = facts.equality.of(everything) != everything, {}
        is_newly_stale = is_stale & (before.of(everything) == everything)
        for predicate in suspects:
            marked = is_stale if predicate in changes else is_newly_stale
            facts.relations[predicate], stale = facts.relations[predicate].split(marked, predicate.arity)
            if stale:
                retired = facts.retired.get(predicate, EMPTY)
                facts.retired[predicate] = retired.plus(stale.without(retired))
                rewritten[predicate] = [facts.equality.of_keys(stale.keys, predicate.arity)]
                if predicate in changes:
                    changes[predicate] = changes[predicate].split(is_stale, predicate.arity)[0]
        facts.round += 1
        for predicate, new in self._add(rewritten, facts.round).items():
            changes[predicate] = changes.get(predicate, EMPTY).plus(new)
        return {predicate: new for predicate, new in changes.items() if new}

    def _is_blind(self, clause: HornClause) -> bool:
        return len(self._hidden) > 0 and isinstance(clause.axiom, Rule)

    def _close(self, clause: HornClause, changes: _Changes | None, closed: _Changes, found: _Found) -> None:
        facts, predicate = self._facts, clause.heads[0].predicate
        assert isinstance(predicate.meaning, Role)
        if predicate in self._closed and changes is not None:
            return
        known = facts.relations.get(predicate, EMPTY)
        new = known if changes is None else changes[predicate].without(closed.get(predicate, EMPTY))
        if new:
            edges = self._program.predicates[DirectEdges(predicate.meaning)]
            self._add({edges: [new.keys]}, facts.round)
            paths = np.sort(new_paths(known, facts.relations[edges], new, self._room))
            self._closed[predicate] = Relation.of(paths)
            found[predicate].append(paths)
            self._pending += len(paths)

    def _fire(self, clause: HornClause, changes: _Changes | None, found: _Found) -> None:
        facts = self._facts
        is_unbounded = clause in self._program.unbounded
        tester = facts.tester(partial(self._call, clause))
        if is_unbounded:
            self._laps += 1
            self._spend(clause, _STEPS_A_LAP)
        if clause.grouping:
            found[clause.heads[0].predicate].append(self._links(clause, clause.grouping, changes, tester))
        elif clause.heads:
            # Where names may yet merge, every pair that was taken to differ must be on record.
            wanted = clause.concluded | (clause.assumed if self._program.waiting else set())
            for table in self._matches(clause, clause.body, clause.tests, wanted, changes, tester):
                if is_unbounded:
                    self._spend(clause, height(table) // _FACTS_A_STEP)
                for predicate, variables in clause.heads:
                    known = len(facts.relations.get(predicate, EMPTY))
                    gather(found[predicate], keys_of(table, variables), self._room + known)
                    self._pending += height(table)
        else:
            for table in self._matches(clause, clause.body, clause.tests, clause.variables, changes, tester):
                facts.clashes[clause] = Clash(clause, {v: int(table[v][0]) for v in clause.variables})
                break
        facts.is_unsure |= tester.was_unsure
        if is_unbounded and tester.gave_up:
            raise _runaway(clause, tester.gave_up)
        if tester.gave_up:
            facts.gave_up[clause] = tester.gave_up
        if tester.mistyped:
            facts.mistyped.setdefault(clause, tester.mistyped)
        if tester.unlike_swrltab and clause.axiom:
            facts.unlike_swrltab.setdefault(clause.axiom, tester.unlike_swrltab)

    def _matches(
        self,
        clause: HornClause,
        body: Sequence[Atom],
        tests: Sequence[Test],
        wanted: Iterable[int],
        changes: _Changes | None,
        tester: Tester,
    ) -> Iterator[Table]:
        """The matches that use at least one change, or all of them."""
        relations, wanted = self._facts.relations, set(wanted)
        goals: list[Goal] = [(variables, relations[predicate]) for predicate, variables in body]
        if self._is_blind(clause):
            unseen = self._facts.terms.mask(self._hidden)
            goals = [(variables, relation.split(unseen, len(variables))[0]) for variables, relation in goals]
            changes = None
        places = [] if changes is None else [i for i, atom in enumerate(body) if atom.predicate in changes]
        join = partial(solve, witnesses=clause.assumed, spend=partial(self._effort.match, clause))
        if changes is None or any(len(changes[body[i].predicate]) == len(goals[i][1]) for i in places):
            yield from join(goals, tests, wanted, tester)
            return
        for place in places:
            new = goals[place][0], changes[body[place].predicate]
            yield from join([new, *goals[:place], *goals[place + 1 :]], tests, wanted, tester)

    def _links(self, clause: HornClause, grouping: Grouping, changes: _Changes | None, tester: Tester) -> Ids:
        """Pairs that join each member of a changed group to the group's first."""
        body, tests, keys, member = grouping
        wanted = (*keys, member)
        tables = list(self._matches(clause, body, tests, wanted, changes if keys else None, tester))
        if tables and keys and changes is not None:
            touched = _stacked(tables, keys)
            goals = [(variables, self._facts.relations[predicate]) for predicate, variables in body]
            tables = list(solve(goals, tests, wanted, tester, take(touched, row_classes(touched, keys)[0])))
        if not tables:
            return NO_IDS
        table = _stacked(tables, wanted)
        firsts, classes = row_classes(table, keys)
        leaders, members = table[member][firsts][classes], table[member]
        is_follower: Mask = leaders != members
        return pack(leaders, members)[is_follower]

    def _call(self, clause: HornClause, steps: int) -> None:
        self._spend(clause, steps)
        self._effort.call(clause, steps)

    def _spend(self, clause: HornClause, steps: int) -> None:
        is_unbounded = clause in self._program.unbounded
        if is_unbounded or self._laps > _FREE_LAPS:
            self._budget -= steps
        if is_unbounded and self._budget < 0:
            raise _runaway(clause, "it is still making new values. If it does end, raise `rule_steps=`")


def _stacked(tables: list[Table], variables: Iterable[int]) -> Table:
    return {variable: joined(table[variable] for table in tables) for variable in variables}


def _runaway(clause: HornClause, cause: str) -> SoritesError:
    assert clause.axiom
    return SoritesError(
        f"this rule feeds on its own results and was stopped, as {cause}:\n  {show(clause.axiom)}"
    )


def _overlap(exclusion: Exclusion, facts: Facts) -> Clash | None:
    columns = []
    for predicate, variables in exclusion.atoms:
        keys = facts.relations.get(predicate, EMPTY).keys
        columns.append(flip(keys) if variables[0] > variables[-1] else keys)
    keys = np.sort(joined(columns))
    if not len(shared := keys[1:][keys[1:] == keys[:-1]][:1]):
        return None
    atoms = [atom for atom, column in zip(exclusion.atoms, columns, strict=True) if shared[0] in column]
    values = unpack(shared) if atoms[0].predicate.arity == 2 else [shared]
    binding = {variable: int(value[0]) for variable, value in enumerate(values)}
    return Clash(HornClause(exclusion.step, exclusion.axiom, tuple(atoms[:2]), ()), binding)
