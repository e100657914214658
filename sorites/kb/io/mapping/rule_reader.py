"""SWRL rules from their RDF form."""

from sorites.kb.io.mapping.expression_reader import ExpressionReader
from sorites.kb.io.mapping.rdf_graph import MalformedError, Value, iri_of
from sorites.logic import rules as sw
from sorites.logic.namespaces import SWRL, TEMPORAL
from sorites.logic.terms import ListTerm, Literal, local_name


class RuleReader:
    """Reads one rule, and keeps its variables apart where their IRIs share a local name."""

    def __init__(self, expressions: ExpressionReader) -> None:
        self._expressions, self._graph = expressions, expressions.graph
        self._variables: dict[str, sw.Variable] = {}

    def rule(self, node: str, name: str) -> sw.Rule:
        graph = self._graph
        body, head = (
            tuple(map(self._atom, graph.items(graph.one(node, side)))) if side in graph.about(node) else ()
            for side in (SWRL + "body", SWRL + "head")
        )
        if not body and not head:
            raise MalformedError("the rule has no atoms")
        return sw.Rule(body, head, name)

    def _atom(self, node: Value) -> sw.Atom:
        graph, expressions = self._graph, self._expressions
        about = graph.about(node)

        def part(word: str) -> Value:
            return graph.one(node, SWRL + word)

        if SWRL + "builtin" in about:
            arguments = (self._argument(item, is_data=True) for item in graph.items(part("arguments")))
            return sw.BuiltinAtom(iri_of(part("builtin")), tuple(arguments))
        if graph.is_a(node, SWRL + "DataRangeAtom") or SWRL + "dataRange" in about:
            value = self._argument(part("argument1"), is_data=True)
            return sw.DataRangeAtom(expressions.data_range(part("dataRange")), value)
        first = self._argument(part("argument1"))
        if SWRL + "classPredicate" in about:
            return sw.ClassAtom(expressions.expression(part("classPredicate")), first)
        second = self._argument(part("argument2"), graph.is_a(node, SWRL + "DatavaluedPropertyAtom"))
        if graph.is_a(node, SWRL + "SameIndividualAtom"):
            return sw.SameAtom(first, second)
        if graph.is_a(node, SWRL + "DifferentIndividualsAtom"):
            return sw.DifferentAtom(first, second)
        return sw.link(expressions.role(part("propertyPredicate")), first, second)

    def _argument(self, node: Value, is_data: bool = False) -> sw.Argument:
        graph = self._graph
        term = graph.as_term(node)
        if isinstance(term, ListTerm) and any(
            graph.is_a(item, SWRL + "Variable") for item in graph.items(node)
        ):
            raise MalformedError("a list holds a variable")
        if not isinstance(term, str):
            return term
        if is_data and term.startswith(TEMPORAL):  # A unit, such as temporal:Years.
            return Literal(local_name(term))
        # A name that nothing declares can only be a variable where a data value belongs.
        if graph.is_a(term, SWRL + "Variable") or (is_data and not self._expressions.is_individual(term)):
            if term not in self._variables:
                name = "".join(c if c.isalnum() else "_" for c in local_name(term))
                while sw.Variable(name) in self._variables.values():
                    name += "_"
                self._variables[term] = sw.Variable(name)
            return self._variables[term]
        return term
