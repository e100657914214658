"""SWRL text to rules."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from sorites.logic import rules as sw
from sorites.logic.namespaces import BUILT_IN_PREFIXES, SWRLB, TEMPORAL
from sorites.logic.safety import builtin_fault, builtins, unsafety
from sorites.logic.syntax.interpreter import PROPERTIES, Interpreter
from sorites.logic.syntax.transformers import Node, ParseError, parse_tree
from sorites.logic.terms import Literal, local_name
from sorites.logic.vocabulary import Kind, Vocabulary

_OPAQUE = re.compile(r"""#[^\n]*|"([^"\\]|\\.)*"|'([^'\\\n]|\\.)+'|<[^<>\s]*>""", re.DOTALL)
_TITLE = re.compile(r"\s*(\w[^:()?\n]*):\s")
_UNIT = re.compile(rf"(?:temporal:|<{re.escape(TEMPORAL)})(\w+)>?")
_ARROW = re.compile("->|→")


def parse_rules(text: str, vocabulary: Vocabulary) -> list[sw.Rule]:
    """Read any number of rules. Each starts on a line of its own, and may begin with `name: `."""
    rules = []
    for start, end in _rule_spans(text):
        title = _TITLE.match(text, start, end)
        name = title[1].strip() if title and title[1] != "Rule" else ""
        start = title.end() if title else start
        written = text[start:end]
        try:
            rules.append(RuleInterpreter(written, vocabulary).rule(parse_tree(written, "rule"), name))
        except ParseError as error:
            raise ParseError(error.cause, text, start + error.position) from None
    return rules


def _rule_spans(text: str) -> Iterator[tuple[int, int]]:
    masked = _OPAQUE.sub(lambda found: (" " if found[0][0] == "#" else "_") * len(found[0]), text)
    span: tuple[int, int] | None = None
    for line in re.finditer(r"\S.*", masked):
        if span and _runs_on(masked[span[0] : span[1]].rstrip(), line[0]):
            span = span[0], line.end()
            continue
        if span:
            yield span
        span = line.span()
    if span:
        yield span


def _runs_on(rule: str, line: str) -> bool:
    if rule.endswith(tuple("^,∧(:")) or line.startswith(tuple("^,∧)")):
        return True
    if _ARROW.match(line):
        return not _ARROW.search(rule)
    # After a bare arrow, a line with an arrow of its own means that the rule was a constraint.
    return rule.endswith(("->", "→")) and not _ARROW.search(line)


def _standard_names() -> list[str]:
    return [local_name(iri) for iri in builtins() if iri.startswith(SWRLB)]


class RuleInterpreter(Interpreter):
    def rule(self, node: Node, name: str) -> sw.Rule:
        sides: list[Any] = node.children
        body, head = (tuple(map(self.atom, side.children)) for side in sides)
        rule = sw.Rule(body, head, name)
        if fault := unsafety(rule):
            variable, cause = fault
            self.fail(next(v for v in node.find_data("variable") if self._argument(v) == variable), cause)
        return rule

    def atom(self, node: Node) -> sw.Atom:
        children: list[Any] = node.children
        predicate, *written = children
        if predicate.data == "name" and (special := self._special_atom(predicate, written)):
            return special
        if len(written) == 1:
            if self.is_about_data(predicate):
                return sw.DataRangeAtom(self.data_range(predicate), self._argument(written[0], literal=True))
            return sw.ClassAtom(self.expression(predicate), self._argument(written[0], literal=False))
        if len(written) != 2 or predicate.data not in ("name", "inverse"):
            self.fail(predicate, "a class takes one argument and a property two")
        if predicate.data == "inverse":
            predicate, written = predicate.children[0], written[::-1]
        iri = self.entity(predicate, PROPERTIES)
        is_data, is_object = (kind in self.kinds(iri) for kind in (Kind.DATA_PROPERTY, Kind.OBJECT_PROPERTY))
        value = self._argument(written[1], literal=None if is_data == is_object else is_data)
        return sw.PropertyAtom(iri, self._argument(written[0], literal=False), value)

    def _special_atom(self, predicate: Node, written: list[Node]) -> sw.Atom | None:
        """Equality or a built-in, unless the ontology has a class or property of that name."""
        name = str(predicate.children[0])
        prefix, _, local = name.rpartition(":")
        if prefix in BUILT_IN_PREFIXES:
            builtin = BUILT_IN_PREFIXES[prefix] + local
        elif name.startswith(tuple(f"<{namespace}" for namespace in BUILT_IN_PREFIXES.values())):
            builtin = name[1:-1]
        elif self._names_an_entity(predicate, len(written)):
            return None
        elif local.lower() in ("sameas", "differentfrom") and len(written) == 2:
            kind = sw.SameAtom if local.lower() == "sameas" else sw.DifferentAtom
            return kind(*(self._argument(argument, literal=False) for argument in written))
        elif SWRLB + name in builtins() or len(written) > 2 or self._is_misspelt_builtin(name):
            builtin = SWRLB + name
        else:
            return None
        atom = sw.BuiltinAtom(builtin, tuple(map(self._argument, written)))
        if (builtin.startswith(SWRLB) or builtin in builtins()) and (fault := builtin_fault(atom)):
            near = [] if builtin in builtins() else get_close_matches(local, _standard_names(), 1)
            self.fail(predicate, fault + (f". Did you mean {near[0]}?" if near else ""))
        return atom

    @staticmethod
    def _is_misspelt_builtin(name: str) -> bool:
        return bool(get_close_matches(name, _standard_names(), 1, 0.85))

    def _names_an_entity(self, predicate: Node, arity: int) -> bool:
        try:
            self.entity(predicate, [Kind.CLASS, Kind.DATATYPE] if arity == 1 else PROPERTIES)
        except ParseError:
            return False
        return arity <= 2

    def _argument(self, node: Node, literal: bool | None = None) -> sw.Argument:
        if node.data == "variable":
            name = str(node.children[0])[1:]
            return sw.Variable(local_name(name[1:-1]) if name.startswith("<") else name)
        if literal is None and (unit := _UNIT.fullmatch(str(node.children[0]))):
            return Literal(unit[1])
        is_literal = self.is_literal(node) if literal is None else literal
        return self.literal(node) if is_literal else self.individual(node)
