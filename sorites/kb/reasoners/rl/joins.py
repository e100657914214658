"""Vectorised joins. A table of bindings is a column for each variable."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from sorites.kb.reasoners.rl.clauses import Test
from sorites.kb.reasoners.rl.relations import Relation, distinct, pack, partners_in, spread, unpack
from sorites.kb.terms import Ids, Mask

Table: TypeAlias = dict[int, Ids]
Goal: TypeAlias = tuple[tuple[int, ...], Relation]
"""Variables, and the relation that must hold of them."""
Tester: TypeAlias = Callable[[Test, Table], Table]

# A table needs a column to have a length, so one with no variables has this one.
_PLACEHOLDER = -1
_ONE_ROW: Table = {_PLACEHOLDER: np.zeros(1, np.int64)}
_ROW = -2
_MOST_ROWS, _FEW_ROWS, _FAN = 1 << 20, 1000, 8
_STRIDE = (
    2_654_435_761  # A prime, to visit partners in a scattered order. In sorted data, neighbours fail alike.
)


def height(table: Table) -> int:
    return len(next(iter(table.values())))


def take(table: Table, rows: Ids | Mask | slice) -> Table:
    return {variable: column[rows] for variable, column in table.items()}


def keys_of(table: Table, variables: Sequence[int]) -> Ids:
    return table[variables[0]] if len(variables) == 1 else pack(table[variables[0]], table[variables[1]])


def row_classes(table: Table, variables: Sequence[int]) -> tuple[Ids, Ids]:
    """The first row of each distinct combination of these variables, and each row's combination."""
    classes = firsts = np.zeros(height(table), np.int64)
    firsts = firsts[:1]
    for start in [0, *range(2, len(variables))] if variables else []:
        keys = pack(classes, table[variables[start]]) if start else keys_of(table, variables[:2])
        _, firsts, classes = np.unique(keys, return_index=True, return_inverse=True)
    return firsts, classes


def solve(
    goals: Sequence[Goal],
    tests: Sequence[Test],
    wanted: Collection[int],
    tester: Tester,
    table: Table = _ONE_ROW,
    *,
    witnesses: Collection[int] = (),
    spend: Callable[[int], None] = lambda rows: None,
) -> Iterator[Table]:
    """Extend `table` in every way that meets the goals and passes the tests, in batches of bounded size.

    Rows may repeat, and only the wanted variables are sure to be kept. The `witnesses` are kept too, but
    perhaps with only one of their values. `spend` is told of every row that is tried.
    """
    return _Join(tester, frozenset(witnesses), spend).solve(goals, tests, wanted, table)


class _Join(NamedTuple):
    tester: Tester
    witnesses: frozenset[int]
    spend: Callable[[int], None]

    def solve(
        self, goals: Sequence[Goal], tests: Sequence[Test], wanted: Collection[int], table: Table
    ) -> Iterator[Table]:
        tests = list(tests)
        while ready := next((test for test in tests if all(v in table for v in test.inputs)), None):
            tests.remove(ready)
            if not height(table := self.tester(ready, table)):
                return
        if not goals:
            yield table
            return
        favoured = wanted if tests else ()
        chosen = min(range(len(goals)), key=lambda at: _cost(goals[at], table, favoured)) if goals[1:] else 0
        goal, rest = goals[chosen], [*goals[:chosen], *goals[chosen + 1 :]]
        later = {*(v for variables, _ in rest for v in variables), *(v for t in tests for v in t.inputs)}
        needed, unknown = {*wanted, *self.witnesses, *later}, {*goal[0]} - table.keys()
        if tests and later & unknown and table.keys() >= {*wanted} and _fans_out(table, goal):
            if height(part := self._witnessed(table, goal, rest, tests, later)):
                yield part
            return
        for part in _extend(table, goal, needed):
            if height(part):
                self.spend(height(part))
                yield from self.solve(rest, tests, wanted, _project(part, needed) if rest or tests else part)

    def _witnessed(
        self, table: Table, goal: Goal, rest: Sequence[Goal], tests: Sequence[Test], later: set[int]
    ) -> Table:
        """The rows that can be extended at all. Each tries ever more of its partners, until one will do."""
        shared = [variable for variable in table if variable in later or variable in goal[0]]
        firsts, classes = row_classes(table, shared)
        asked = {variable: table[variable][firsts] for variable in shared} | {_ROW: np.arange(len(firsts))}
        partners, starts, counts = _partners(asked, goal)
        found = {v: np.full(len(firsts), -1) for v in (_ROW, *(self.witnesses - table.keys()))}
        tried, batch = 0, 2
        while len(waiting := np.flatnonzero((found[_ROW] < 0) & (counts > tried))):
            owners, turns = spread(np.full(len(waiting), tried), np.minimum(counts[waiting] - tried, batch))
            self.spend(len(rows := waiting[owners]))
            part = take(asked, rows) | take(partners, starts[rows] + turns * _STRIDE % counts[rows])
            for met in self.solve(rest, tests, [_ROW], part):
                for variable, column in found.items():
                    column[met[_ROW]] = met[variable]
            tried, batch = tried + batch, max(1, min(2 * batch, _MOST_ROWS // len(waiting)))
        is_met = found.pop(_ROW)[classes] >= 0
        return take(table | take(found, classes), is_met)


def _cost(goal: Goal, table: Table, favoured: Collection[int]) -> tuple[int, int]:
    """Checks come first, then lookups, and a product last; the smallest relation breaks ties.

    The favoured variables are bound early, as one witness is enough for those that come after.
    """
    variables, relation = goal
    known = sum(variable in table for variable in variables)
    is_favoured = any(variable in favoured and variable not in table for variable in variables)
    return 0 if known == len(variables) else 1 if known else 2, len(relation) * (1 if is_favoured else _FAN)


def _fans_out(table: Table, goal: Goal) -> bool:
    (first, *others), relation = goal
    known = [variable for variable in (first, *others) if variable in table]
    spans = relation.spans(table[known[0]], known[0] != first) if known else None
    rows = height(table) * len(relation) if spans is None else sum(int(it.sum()) for _, _, it in spans)
    return rows > _FAN * height(table) + _FEW_ROWS


def _partners(table: Table, goal: Goal) -> tuple[Table, Ids, Ids]:
    """Values for the goal's new variables, and for each row where its own start and how many there are."""
    variables, relation = goal
    if not any(variable in table for variable in variables):
        other = _scan(variables, relation)
        return other, np.zeros(height(table), np.int64), np.full(height(table), height(other))
    backwards = variables[1] in table
    ((keys, starts, counts),) = Relation.of(relation.keys).spans(table[variables[backwards]], backwards)
    return {variables[not backwards]: unpack(keys)[1]}, starts, counts


def _project(table: Table, needed: Collection[int]) -> Table:
    kept = [variable for variable in table if variable in needed]
    if len(kept) == len(table):
        return table
    if not kept:
        return _ONE_ROW
    if len(kept) > 2 or table.keys() - kept == {_PLACEHOLDER}:
        return {variable: table[variable] for variable in kept}
    keys = distinct(keys_of(table, kept))
    return dict(zip(kept, unpack(keys) if kept[1:] else [keys], strict=True))


def _extend(table: Table, goal: Goal, needed: Collection[int]) -> Iterator[Table]:
    variables, relation = goal
    is_known = [variable in table for variable in variables]
    if all(is_known):
        yield take(table, relation.contains(keys_of(table, variables)))
    elif any(is_known):
        backwards = is_known[1]
        yield from _look_up(
            table, relation, variables[backwards], variables[not backwards], backwards, needed
        )
    else:
        yield from _multiply(table, _scan(variables, relation), needed)


def _scan(variables: tuple[int, ...], relation: Relation) -> Table:
    if len(variables) == 1:
        return {variables[0]: relation.keys}
    first, second = unpack(relation.keys)
    if variables[0] == variables[1]:
        return {variables[0]: first[first == second]}
    return {variables[0]: first, variables[1]: second}


def _multiply(table: Table, other: Table, needed: Collection[int]) -> Iterator[Table]:
    if table is _ONE_ROW:
        yield other
    elif height(other):
        width = height(other := _project(other, needed))
        batch = max(1, _MOST_ROWS // width)
        for start in range(0, height(table), batch):
            part = take(table, slice(start, start + batch))
            tiled = {variable: np.tile(column, height(part)) for variable, column in other.items()}
            yield tiled | {variable: column.repeat(width) for variable, column in part.items()}


def _look_up(
    table: Table, relation: Relation, known: int, new: int, backwards: bool, needed: Collection[int]
) -> Iterator[Table]:
    spans = relation.spans(table[known], backwards)
    if not spans:
        return
    counts = sum((counts for _, _, counts in spans[1:]), spans[0][2])
    if new not in needed:
        yield take(table, counts > 0)
    elif counts.sum() > _MOST_ROWS and (half := height(table) // 2):
        for part in (slice(half), slice(half, None)):
            yield from _look_up(take(table, part), relation, known, new, backwards, needed)
    else:
        rows, found = partners_in(spans)
        yield take(table, rows) | {new: found}
