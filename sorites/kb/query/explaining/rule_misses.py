"""How near the body of a SWRL rule comes to matching the facts.

Atoms are matched outwards from what is known, one set of values at a time. That is slow beside the
engine's joins, but keeps the place where each attempt ends, and it gives up after `_MOST_TRIES`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

import numpy as np

from sorites.kb.query.bits import numbers_in
from sorites.kb.query.worlds.closed_world import ClosedWorld
from sorites.kb.reasoners.rl.clauses import Different
from sorites.kb.reasoners.rl.expression_compiler import plain
from sorites.kb.reasoners.rl.joins import height
from sorites.kb.reasoners.rl.rule_compiler import with_equality_atoms
from sorites.logic import expressions as ex
from sorites.logic import rules as sw
from sorites.logic.datatypes.ranges import contains, expanded
from sorites.logic.datatypes.values import canonical
from sorites.logic.safety import builtins
from sorites.logic.terms import Literal, Term

Binding: TypeAlias = dict[sw.Argument, Term]

_MOST_TRIES = 2000


class Miss(NamedTuple):
    """One attempt, with its values put in."""

    links: tuple[sw.Atom, ...]
    """The atoms that gave variables their values."""
    failures: tuple[sw.Atom, ...]


@dataclass
class MissSearch:
    misses: list[Miss] = field(default_factory=list)
    is_met: bool = False
    is_cut_short: bool = False


def search(world: ClosedWorld, rule: sw.Rule, binding: Binding) -> MissSearch:
    """The rule must be safe, with built-ins that are known."""
    matcher = _Matcher(world)
    matcher.match([*map(with_equality_atoms, rule.body)], binding, ())
    return matcher.found


def members(world: ClosedWorld, expression: ex.ClassExpression) -> int:
    """As a condition has them: also those derived to be in a restriction, though no value is named."""
    return world.instances(expression) | world.bits_of(world.facts.of(plain(expression)).keys)


class _Matcher:
    def __init__(self, world: ClosedWorld) -> None:
        self._world, self._terms, self._tries = world, world.facts.terms, 0
        self._members: dict[ex.ClassExpression, int] = {}
        self.found = MissSearch()

    def match(self, atoms: Sequence[sw.Atom], binding: Binding, links: tuple[sw.Atom, ...]) -> None:
        atoms = [_bound(atom, binding) for atom in atoms]
        waiting = [atom for atom in atoms if sw.variables_of(atom)]
        if failures := tuple(atom for atom in atoms if atom not in waiting and not self._holds(atom)):
            self.found.misses.append(Miss(links, failures))
            return
        if not waiting:
            self.found.is_met = True
            return
        atom, before = min(waiting, key=lambda each: _cost(each, waiting)), self._tries
        for values in self._candidates(atom):
            self._tries += 1
            self.found.is_cut_short = self._tries > _MOST_TRIES
            if self.found.is_met or self.found.is_cut_short:
                return
            if sw.variables_of(link := _bound(atom, values)) or isinstance(atom, sw.DifferentAtom):
                self.match(waiting, values, links)
            else:
                self.match([each for each in waiting if each is not atom], values, (*links, link))
        if self._tries == before:
            self.found.misses.append(Miss(links, (atom,)))

    def _holds(self, atom: sw.Atom) -> bool:
        world, facts = self._world, self._world.facts
        terms: list[Term] = [*map(self._representative, sw.arguments_of(atom))]  # type: ignore[arg-type]
        numbers = [*map(world.number, terms)]
        match atom:
            case sw.BuiltinAtom(iri):
                return bool(builtins()[iri].solve(tuple(terms)))
            case sw.DataRangeAtom(data_range, value):
                data_range = expanded(data_range, facts.program.datatypes)
                return isinstance(value, Literal) and contains(data_range, value) is True
            case _ if min(numbers) < 0:
                return False
            case sw.ClassAtom(expression):
                return bool(self._members_of(expression) >> numbers[0] & 1)
            case sw.PropertyAtom(iri):
                return numbers[1] in world.values(numbers[0], ex.Role(iri))
            case sw.SameAtom():
                return numbers[0] == numbers[1]
        pair = {place: np.array([number]) for place, number in enumerate(numbers)}
        return bool(height(facts.tester()(Different((0, 1), facts.program.unique_names), pair)))

    def _candidates(self, atom: sw.Atom) -> Iterator[Binding]:
        """Values for the atom's variables, or for the first of them, that may make it hold."""
        world, items, first = self._world, self._terms.items, sw.variables_of(atom)[0]
        numbers: Sequence[int]
        match atom:
            case sw.BuiltinAtom(iri):
                arguments = sw.arguments_of(atom)
                given = (None if isinstance(a, sw.Variable) else self._representative(a) for a in arguments)
                for row in builtins()[iri].solve(tuple(given)):
                    values = [*zip(arguments, map(canonical, row), strict=True)]
                    found: Binding = {a: value for a, value in values if isinstance(a, sw.Variable)}
                    if all(found.get(a, value) == value for a, value in values):
                        yield found
                return
            case sw.ClassAtom(expression):
                numbers = numbers_in(self._members_of(expression))
            case sw.PropertyAtom(iri, sw.Variable(), sw.Variable()):
                subjects, objects = world.pairs(ex.Role(iri))
                is_loop = atom.subject == atom.object
                numbers = np.unique(subjects[subjects == objects] if is_loop else subjects).tolist()
            case sw.PropertyAtom(iri, sw.Variable(), known) | sw.PropertyAtom(iri, known, _):
                number, role = world.number(known), ex.Role(iri, inverse=first == atom.subject)  # type: ignore[arg-type]
                numbers = list(world.values(number, role)) if number >= 0 else []
            case sw.SameAtom(sw.Variable(), str(known)) | sw.SameAtom(str(known), _):
                numbers = [world.number(known)]
            case _:
                numbers = numbers_in(world.everything)
        for number in numbers:
            yield {first: items[number]}

    def _members_of(self, expression: ex.ClassExpression) -> int:
        if expression not in self._members:
            self._members[expression] = members(self._world, expression)
        return self._members[expression]

    def _representative(self, term: Term) -> Term:
        return self._terms.items[self._world.number(term)] if isinstance(term, str) else term


def _cost(atom: sw.Atom, waiting: Sequence[sw.Atom]) -> int:
    """Lookups come first and products last. As in the engine, a built-in binds only what no atom does."""
    known = tuple(not isinstance(argument, sw.Variable) for argument in sw.arguments_of(atom))
    match atom:
        case sw.PropertyAtom() | sw.SameAtom() if any(known):
            return 0
        case sw.BuiltinAtom(iri):
            lookups = (each for each in waiting if not isinstance(each, sw.BuiltinAtom | sw.DataRangeAtom))
            is_ready = {*sw.variables_of(atom)}.isdisjoint(sw.variables_of(*lookups))
            return 1 if is_ready and builtins()[iri].can_solve(known) else 4
        case sw.ClassAtom() | sw.PropertyAtom():
            return 2
    return 4 if isinstance(atom, sw.DataRangeAtom) else 3


def _bound(atom: sw.Atom, binding: Binding) -> sw.Atom:
    values = [binding.get(argument, argument) for argument in sw.arguments_of(atom)]
    match atom:
        case sw.ClassAtom() | sw.DataRangeAtom():
            return replace(atom, argument=values[0])
        case sw.PropertyAtom(iri):
            return sw.PropertyAtom(iri, *values)
        case sw.BuiltinAtom(iri):
            return sw.BuiltinAtom(iri, tuple(values))
    return type(atom)(*values)
