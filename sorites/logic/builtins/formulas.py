"""Protégé's `swrlm:` built-ins. A formula is read by a grammar of arithmetic, and so can do nothing else."""

import math
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from lark import Lark, LarkError, Token, Tree

from sorites.logic.builtins.arithmetic import ARITHMETIC, number
from sorites.logic.builtins.base import MANY, NoResultError, WrongTypeError, function, text
from sorites.logic.datatypes.numerals import to_double
from sorites.logic.datatypes.values import DECIMAL, DOUBLE, Value, literal_of
from sorites.logic.terms import Literal, Term

_GRAMMAR = r"""
    ?sum: product | sum "+" product -> add | sum "-" product -> subtract
    ?product: signed | product "*" signed -> multiply | product "/" signed -> divide
        | product "%" signed -> mod
    ?signed: power | "-" signed -> negate | "+" signed
    ?power: atom | atom "^" signed -> pow
    ?atom: NUMBER | NAME | NAME "(" sum ("," sum)* ")" -> call | "(" sum ")"
    NAME: /[^\W\d]\w*/
    %import common.NUMBER
    %ignore /\s+/
"""
_LONGEST = 500
_CONSTANTS = {name: literal_of(Value(DOUBLE, getattr(math, name))) for name in ("pi", "e")}


def _floating(operation: Callable[..., float]) -> Callable[..., Term]:
    def result(*operands: Term) -> Literal:
        try:
            return literal_of(Value(DOUBLE, operation(*(to_double(number(it).datum) for it in operands))))
        except (ValueError, OverflowError):
            raise NoResultError from None

    return result


def _as_swrlb(name: str) -> Callable[..., Term]:
    return lambda *operands: next(iter(ARITHMETIC[name].rows([None, *operands])))[0]


_OPERATORS = {name: _as_swrlb(name) for name in ("add", "subtract", "multiply", "divide", "mod", "pow")}
_OPERATORS["negate"] = _as_swrlb("unaryMinus")
_OF_DOUBLES = ("sqrt", "exp", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh")
_FUNCTIONS = {
    **{(name, 1): _floating(getattr(math, name)) for name in _OF_DOUBLES},
    **{(name, 1): _as_swrlb(name) for name in ("abs", "floor", "round")},
    **{(name, 2): _OPERATORS[name] for name in ("mod", "pow")},
    ("ceil", 1): _as_swrlb("ceiling"),
    ("ln", 1): _floating(math.log),
    ("log", 1): _floating(math.log10),
    ("atan2", 2): _floating(math.atan2),
}


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="sum", parser="lalr")


@lru_cache(1024)
def _read(formula: str) -> tuple[list[str], Any]:
    """The names of the operands and the tree of `l, w: l * w`. A `ValueError` says what is wrong with it."""
    names, _, body = formula.partition(": ")
    if len(body) > _LONGEST:
        raise ValueError(f"it has more than {_LONGEST} characters")
    try:
        tree: Tree[Any] = Tree("top", [_parser().parse(body)])
    except LarkError as error:
        raise ValueError(f"it is not arithmetic, from character {getattr(error, 'column', 1)}") from None
    operands = names.split(", ") if names else []
    for node in tree.iter_subtrees():
        parts = node.children[node.data == "call" :]
        if node.data == "call" and (node.children[0], len(parts)) not in _FUNCTIONS:
            raise ValueError(f"there is no function {node.children[0]} of {len(parts)} operands")
        for name in (part for part in parts if isinstance(part, Token) and part.type == "NAME"):
            if name not in (*operands, *_CONSTANTS):
                raise ValueError(f"?{name} is not among the arguments after it")
    return operands, tree.children[0]


def formula_fault(formula: object) -> str | None:
    if not isinstance(formula, Literal):
        return "the formula of eval must be written in the rule, as text"
    try:
        _read(formula.lexical)
    except ValueError as error:
        return f"the formula of eval cannot be used, as {error}"
    return None


def _evaluate(formula: Term, *operands: Term) -> Term:
    if formula_fault(formula):
        raise WrongTypeError
    names, tree = _read(text(formula))
    values = _CONSTANTS | dict(zip(names, operands, strict=False))

    def value_of(node: Any) -> Term:
        if isinstance(node, Token):
            return (
                values[node]
                if node.type == "NAME"
                else Literal(str(node), DOUBLE if "e" in node.lower() else DECIMAL)
            )
        is_call = node.data == "call"
        parts = [*map(value_of, node.children[is_call:])]
        return (_FUNCTIONS[node.children[0], len(parts)] if is_call else _OPERATORS[node.data])(*parts)

    return _as_swrlb("unaryPlus")(value_of(tree))


FORMULAS = {
    "eval": function(_evaluate, 2, MANY),
    "sqrt": function(_FUNCTIONS["sqrt", 1], 2),
    "log": function(_FUNCTIONS["ln", 1], 2),
}
