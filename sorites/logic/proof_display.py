"""One proof as text, JSON, Graphviz and HTML. A step that is used twice is spelt out once."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING, Any

from sorites.logic.axioms import Contradiction, SameIndividual
from sorites.logic.syntax.lexical import printable, quote
from sorites.logic.syntax.printing import show, show_term

if TYPE_CHECKING:
    from sorites.logic.proofs import Proof

# Beyond this depth the tree stops indenting, and numbers its levels.
_DEEPEST_INDENT = 30
_REASONS = {
    "swrl": "rule",
    "not-derived": "nothing asserts or derives it",
    "not-met": "its condition is not met",
    "not-used": "the engine cannot use it here: `sorites check` says why",
    "not-followed": "not looked into, to keep this short; there may be more",
    "unmatched": "nothing known makes this true",
    "unnamed-value": "a value that must exist, though it has no name",
    "entailed": "the ontology leaves no other way",
    "unique-names": "unique names",
    "and": "every part holds",
    "not-and": "a part fails",
    "or": "a part holds",
    "not-or": "every part fails",
    "not-not": "what it denies holds",
    "one-of": "it is listed",
    "not-one-of": "it is not listed",
    "some": "it has such a value",
    "not-some": "none of its values is such",
    "not-any-such": "these are all the things that would do",
    "only": "all of its values are such",
    "not-only": "it has another value",
    "value": "it has that value",
    "not-value": "its values are others",
    "self": "it is its own value",
    "not-self": "it is not its own value",
    "min": "it has enough such values",
    "not-min": "it has too few such values",
    "max": "it has no more such values",
    "not-max": "it has too many such values",
    "exactly": "it has just that many such values",
    "not-exactly": "it has another number of such values",
    "built-in-fails": "this is false",
}
_ABOUT_ALL_VALUES = ("not-some", "only", "not-value", "not-min", "max")


def conclusion_of(proof: Proof) -> str:
    if isinstance(proof.conclusion, Contradiction):
        return "contradiction"
    if isinstance(proof.conclusion, SameIndividual):  # Here the two may be literals.
        return " SameAs ".join(show_term(term, proof.name) for term in proof.conclusion.individuals)
    return show(proof.conclusion, proof.name)


def reason_of(proof: Proof) -> str:
    if proof.step in _ABOUT_ALL_VALUES and not proof.premises:
        return "it has no value"
    if proof.step == "not-any-such" and not proof.premises:
        return "nothing is known that would do"
    reason = _REASONS.get(proof.step, proof.step)
    return f"{reason}: {show(proof.axiom, proof.name)}" if proof.axiom else reason


def _outline(proof: Proof) -> Iterator[tuple[Proof, int, str, bool]]:
    """Each line of the tree: its step, its depth, its branches, and whether it was spelt out above."""
    seen = set()
    waiting = [(proof, 0, "", "")]
    while waiting:
        step, depth, branch, indent = waiting.pop()
        is_repeat = id(step) in seen and bool(step.premises)
        seen.add(id(step))
        yield step, depth, branch, is_repeat
        for place, premise in enumerate(() if is_repeat else reversed(step.premises)):
            if depth >= _DEEPEST_INDENT:
                waiting.append((premise, depth + 1, f"{indent}({depth + 1}) ", indent))
            else:
                fork, trunk = ("├─ ", "│  ") if place else ("└─ ", "   ")
                waiting.append((premise, depth + 1, indent + fork, indent + trunk))


def as_text(proof: Proof) -> str:
    return "\n".join(
        printable(f"{branch}{conclusion_of(step)}  [{'shown above' if is_repeat else reason_of(step)}]")
        for step, _, branch, is_repeat in _outline(proof)
    )


def as_json(proof: Proof) -> dict[str, Any]:
    steps = list(proof.walk())
    numbers = {id(step): number for number, step in enumerate(steps)}
    return {
        "format": 1,
        "steps": [
            {
                "conclusion": conclusion_of(step),
                "step": step.step,
                "axiom": show(step.axiom, step.name) if step.axiom else None,
                "premises": [numbers[id(premise)] for premise in step.premises],
            }
            for step in steps
        ],
    }


def as_tree(proof: Proof) -> list[dict[str, Any]]:
    """The steps of `as_json`, each with its reason in words, for a page to fold and unfold."""
    steps = as_json(proof)["steps"]
    return [each | {"reason": reason_of(step)} for each, step in zip(steps, proof.walk(), strict=True)]


def as_dot(proof: Proof) -> str:
    steps = list(proof.walk())
    numbers = {id(step): number for number, step in enumerate(steps)}
    lines = ["digraph proof {", "  rankdir=BT;", '  node [shape=box, fontname="Helvetica"];']
    for number, step in enumerate(steps):
        label = quote(f"{conclusion_of(step)}\n[{reason_of(step)}]".replace("&", "&amp;"), '"').replace(
            "\n", "\\n"
        )
        lines.append(f"  n{number} [label={label}{'' if step.premises else ', style=filled'}];")
        lines += [f"  n{numbers[id(premise)]} -> n{number};" for premise in step.premises]
    return "\n".join([*lines, "}"])


def as_html(proof: Proof) -> str:
    parts, open_lists = [], 0
    for step, depth, _, is_repeat in _outline(proof):
        parts.append("</div></details>" * (open_lists - depth))
        reason = "shown above" if is_repeat else reason_of(step)
        line = (
            f'<code>{escape(conclusion_of(step))}</code> <small style="opacity:.7">{escape(reason)}</small>'
        )
        is_parent = bool(step.premises) and not is_repeat
        opening = f'<details open><summary>{line}</summary><div style="margin-left:1.5em">'
        parts.append(opening if is_parent else f"<div>{line}</div>")
        open_lists = depth + is_parent
    return "".join(parts) + "</div></details>" * open_lists
