"""Whether a rule can be run: every variable needs a value, and every built-in must be known."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from sorites.logic.namespaces import SWRLB, TEMPORAL
from sorites.logic.rules import (
    EVAL,
    BuiltinAtom,
    DataRangeAtom,
    Rule,
    Variable,
    arguments_of,
    unsafe_variables,
    variables_of,
)
from sorites.logic.terms import local_name

if TYPE_CHECKING:
    from sorites.logic.builtins import Builtin


def builtins() -> Mapping[str, "Builtin"]:
    """Imported on first use, as most ontologies have none."""
    from sorites.logic.builtins import BUILTINS

    return BUILTINS


def unsafety(rule: Rule) -> tuple[Variable, str] | None:
    """The first variable that nothing gives a value, and a sentence that says so."""
    for variable in unsafe_variables(rule):
        return variable, f"the rule is unsafe: ?{variable.name} is in its head but not in its body"
    calls = [atom for atom in rule.body if isinstance(atom, BuiltinAtom)]
    bound = set(variables_of(*(a for a in rule.body if not isinstance(a, BuiltinAtom | DataRangeAtom))))
    for _ in calls:
        for atom in calls:
            known = tuple(not isinstance(term, Variable) or term in bound for term in atom.arguments)
            if atom.builtin not in builtins() or builtins()[atom.builtin].can_solve(known):
                bound.update(variables_of(atom))
    for variable in variables_of(*rule.body):
        if variable not in bound:
            return variable, f"the rule is unsafe: no class or property atom gives ?{variable.name} a value"
    return None


def builtin_fault(atom: BuiltinAtom) -> str | None:
    name = local_name(atom.builtin)
    if atom.builtin not in builtins():
        if atom.builtin.startswith(
            TEMPORAL + "duration"
        ):  # SWRLTab's code and its manual compare opposite ways.
            return f"{name} is not supported: compare the result of temporal:duration"
        return f"{name} is not one of {'SWRL' if atom.builtin.startswith(SWRLB) else 'Sorites'}'s built-ins"
    if not builtins()[atom.builtin].accepts(len(atom.arguments)):
        return f"the built-in {name} does not take {len(atom.arguments)} arguments"
    if atom.builtin == EVAL:
        from sorites.logic.builtins.formulas import formula_fault

        return formula_fault(arguments_of(atom)[1])
    return None
