"""The definitions and rules that can put an individual in a named class, or give it a value."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sorites.kb.tbox import TBox
from sorites.logic import axioms as ax
from sorites.logic import expressions as ex
from sorites.logic import rules as sw
from sorites.logic.normal_forms import conjuncts, inclusions


class Definition(NamedTuple):
    axiom: ax.Axiom
    condition: ex.ClassExpression


class RuleHead(NamedTuple):
    axiom: ax.Axiom
    """The rule, or a property chain."""
    rule: sw.Rule
    arguments: tuple[sw.Argument, ...]
    """The member of the class, or the owner and the value of the role."""


Way = Definition | RuleHead


def ways_in(axioms: Iterable[ax.Axiom]) -> dict[ex.Class, list[Way]]:
    """Named subclasses, domains and ranges are left out: there are many, and they have no part to fail."""
    found: dict[ex.Class, dict[Way, None]] = defaultdict(dict)
    for axiom in axioms:
        for target, way in _ways(axiom):
            found[target][way] = None
    return {target: [*ways] for target, ways in found.items() if target not in (ex.THING, ex.NOTHING)}


def ways_to_a_value(tbox: TBox, role: ex.Role) -> Iterator[RuleHead]:
    """The rules and chains that conclude in the role, or in one beneath it."""
    below = {role, *tbox.role_graph.below(role)}
    rules: list[tuple[ax.Axiom, sw.Rule]] = [*((each, each) for each in tbox.rules), *tbox.chains.items()]
    for axiom, rule in rules:
        for atom in (each for each in rule.head if isinstance(each, sw.PropertyAtom)):
            ends = {False: (atom.subject, atom.object), True: (atom.object, atom.subject)}
            yield from (RuleHead(axiom, rule, ends[it]) for it in ends if ex.Role(atom.property, it) in below)


def _ways(axiom: ax.Axiom) -> Iterator[tuple[ex.Class, Way]]:
    if isinstance(axiom, sw.Rule):
        for atom in (each for each in axiom.head if isinstance(each, sw.ClassAtom)):
            yield from ((it, RuleHead(axiom, axiom, (atom.argument,))) for it in _implied(atom.expression))
    for sub, sup in inclusions(axiom) if not isinstance(axiom, ax.ClassAssertion) else ():
        is_synonym = isinstance(axiom, ax.EquivalentClasses) and isinstance(sup, ex.Class)
        if is_synonym or not isinstance(sub, ex.Class):
            yield from ((it, Definition(axiom, sub)) for it in _implied(sup) if sub not in (it, ex.NOTHING))


def _implied(expression: ex.ClassExpression) -> Iterator[ex.Class]:
    return (part for part in conjuncts(expression) if isinstance(part, ex.Class))
