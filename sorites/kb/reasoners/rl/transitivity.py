"""Transitive closure in a single round.

Joining a closed relation with itself finds each pair once for every node between its ends. Extending
paths by one edge at a time finds it about once, and a proof is then a flat path of edges.
"""

from collections import defaultdict

import numpy as np

from sorites.kb.reasoners.rl.joins import keys_of, solve
from sorites.kb.reasoners.rl.limits import NoRoomError, gather
from sorites.kb.reasoners.rl.relations import Relation, distinct, joined, pack, spread, unpack
from sorites.kb.terms import Ids

_SHALLOW = 4
_DEEP = 32
_MOST_CELLS = 1 << 27


def new_paths(known: Relation, edges: Relation, new_edges: Relation, room: int) -> Ids:
    """What closes `known`, which was closed until `new_edges` joined it and `edges`."""
    most = room + len(known)
    frontier = _composed(new_edges, edges, most)
    if len(known) > len(new_edges):
        frontier = distinct(joined([frontier, _composed(known, new_edges, most)]))
    found: list[Ids] = []
    while len(frontier := known.lacking(frontier)):
        if len(found) == _SHALLOW and len(nodes := distinct(joined(unpack(edges.keys)))) ** 2 <= _MOST_CELLS:
            return joined([*found, _by_matrix(nodes, known, edges, frontier, most - len(known))])
        found.append(frontier)
        known = known.plus(latest := Relation.of(frontier))
        if len(known) > most or (len(found) == _DEEP and _fewest_paths(edges) > most):
            raise NoRoomError
        frontier = _composed(latest, edges, most)
    return joined(found)


def paths_through(known: Relation, edges: Relation) -> Ids:
    """The pairs of a closed relation that have a path along one of these edges."""
    most = len(known)
    arriving = Relation.of(distinct(joined([edges.keys, _composed(known, edges, most)])))
    return distinct(joined([arriving.keys, _composed(arriving, known, most)]))


def _composed(first: Relation, second: Relation, most: int) -> Ids:
    tables = solve([((0, 1), first), ((1, 2), second)], (), (0, 2), lambda _, table: table)
    parts: list[Ids] = []
    for table in tables:
        gather(parts, distinct(keys_of(table, (0, 2))), most)
    return distinct(joined(parts)) if parts[1:] else joined(parts)


def _fewest_paths(edges: Relation) -> int:
    """Each node of a search tree is reached from all above it. A long chain shows at once as too much."""
    onward = defaultdict(list)
    sources, targets = (column.tolist() for column in unpack(edges.keys))
    for source, target in zip(sources, targets, strict=True):
        onward[source].append(target)
    depths: dict[int, int] = {}
    for root in (*set(sources).difference(targets), *sources):
        waiting = [(root, 0)]
        while waiting:
            node, depth = waiting.pop()
            if node not in depths:
                depths[node] = depth
                waiting += ((target, depth + 1) for target in onward.get(node, ()))
    return sum(depths.values())


def _by_matrix(nodes: Ids, known: Relation, edges: Relation, frontier: Ids, room: int) -> Ids:
    """The same walk with a cell for every pair of nodes, which spares a deep graph its many searches."""
    size = len(nodes)

    def cells(keys: Ids) -> Ids:
        first, second = map(nodes.searchsorted, unpack(keys))
        return first * size + second

    sources, targets = np.divmod(cells(edges.keys), size)
    degrees = np.bincount(sources, minlength=size)
    starts, seen = degrees.cumsum() - degrees, np.zeros(size * size, bool)
    seen[cells(known.keys)] = True
    found, latest = [], cells(frontier)
    while len(latest):
        if (room := room - len(latest)) < 0:
            raise NoRoomError
        seen[latest] = True
        found.append(latest)
        reached = []
        for batch in np.array_split(latest, 1 + len(latest) * int(degrees.max()) // _MOST_CELLS * 8):
            ends = batch % size
            rows, places = spread(starts[ends], degrees[ends])
            longer = (batch - ends)[rows] + targets[places]
            reached.append(longer[~seen[longer]])
        latest = distinct(joined(reached))
    first, second = np.divmod(joined(found), size)
    return pack(nodes[first], nodes[second])
