"""SWRL rules to clauses."""

from collections.abc import Collection

from sorites.kb.reasoners.rl.clauses import Atom, Call, Different, HornClause, Internal, Test
from sorites.kb.reasoners.rl.expression_compiler import ExpressionCompiler, first_gap
from sorites.logic import rules as sw
from sorites.logic.expressions import THING, Role
from sorites.logic.namespaces import DIFFERENT_FROM, SAME_AS
from sorites.logic.safety import builtin_fault, builtins, unsafety
from sorites.logic.signature import signature
from sorites.logic.terms import Term, local_name

SWRL_STEP = "swrl"


def compile_rule(compiler: ExpressionCompiler, rule: sw.Rule, unsupported: Collection[str]) -> str | None:
    """Add the rule's clauses, and return what about it cannot be used."""
    if sw.is_query(rule):
        return "it is a query: its head has only reporting built-ins, and derives nothing"
    for atom in (*rule.body, *rule.head):
        if isinstance(atom, sw.BuiltinAtom) and (fault := builtin_fault(atom)):
            return compiler.skip(fault)
    if unsafe := unsafety(rule):
        return compiler.skip(unsafe[1])
    if special := next((iri for _, iri in signature(rule) if iri in unsupported), None):
        return compiler.skip(f"owl:{local_name(special)} cannot be used as an ordinary property")
    return _RuleCompiler(compiler, rule).compile()


def with_equality_atoms(atom: sw.Atom) -> sw.Atom:
    if isinstance(atom, sw.PropertyAtom) and atom.property in (SAME_AS, DIFFERENT_FROM):
        return (sw.SameAtom if atom.property == SAME_AS else sw.DifferentAtom)(atom.subject, atom.object)
    return atom


class _RuleCompiler:
    def __init__(self, compiler: ExpressionCompiler, rule: sw.Rule) -> None:
        self._compiler, self._rule, self._program = compiler, rule, compiler.program
        self._conditions = [*map(with_equality_atoms, rule.body)]
        self._body: list[Atom] = []
        self._tests: list[Test] = []
        self._heads: list[Atom] = []
        self._gaps: list[str | None] = []
        self._constants: set[sw.Argument] = set()
        arguments = (argument for atom in (*rule.body, *rule.head) for argument in sw.arguments_of(atom))
        self._numbers = {argument: number for number, argument in enumerate(dict.fromkeys(arguments))}
        # Things that are the same have one representative, so sameAs in a body just joins two variables.
        for atom in self._conditions:
            if isinstance(atom, sw.SameAtom):
                old, new = self._numbers[atom.right], self._numbers[atom.left]
                self._numbers = {a: new if number == old else number for a, number in self._numbers.items()}

    def compile(self) -> str | None:
        for atom in self._conditions:
            self._condition(atom)
        held = {variable for atom in self._body for variable in atom.variables}
        for atom in self._conditions:
            if isinstance(atom, sw.SameAtom | sw.DifferentAtom):
                loose = {*map(self._variable, sw.arguments_of(atom))} - held
                self._body += [self._compiler.member(THING, variable) for variable in sorted(loose)]
                held |= loose
        self._add_calls()
        demands = [test for atom in self._rule.head if (test := self._conclusion(with_equality_atoms(atom)))]
        body, tests = tuple(self._body), tuple(self._tests)
        if not self._rule.head:
            self._program.clauses.append(HornClause(SWRL_STEP, self._rule, body, (), tests))
        elif self._heads:
            assumed = self._program.predicates[Internal.ASSUMED]
            self._heads += [Atom(assumed, t.inputs) for t in tests if isinstance(t, Different) and t.by_name]
            is_closure = not tests and self._is_transitivity()
            clause = HornClause(
                SWRL_STEP, self._rule, body, tuple(self._heads), tests, is_transitivity=is_closure
            )
            self._program.clauses.append(clause)
        self._program.clauses += [
            HornClause(SWRL_STEP, self._rule, body, (), (*tests, test)) for test in demands
        ]
        return first_gap(self._gaps)

    def _variable(self, argument: sw.Argument) -> int:
        if not isinstance(argument, sw.Variable) and argument not in self._constants:
            self._constants.add(argument)
            self._body.append(self._compiler.constant(argument, self._numbers[argument]))
        return self._numbers[argument]

    def _operands(self, atom: sw.BuiltinAtom) -> tuple[int | Term, ...]:
        return tuple(
            self._variable(a) if isinstance(a, sw.Variable | str) else a for a in sw.arguments_of(atom)
        )

    def _condition(self, atom: sw.Atom) -> None:
        compiler, variable = self._compiler, self._variable
        match atom:
            case sw.ClassAtom(expression, argument):
                self._body.append(compiler.member(expression, variable(argument)))
                self._gaps.append(compiler.test(expression))
            case sw.PropertyAtom(iri, subject, value):
                self._body.append(compiler.link(Role(iri), variable(subject), variable(value)))
            case sw.DataRangeAtom(data_range, argument):
                self._tests.append(compiler.in_range(data_range, variable(argument)))
                self._gaps.append(compiler.range_gap(data_range))
            case sw.DifferentAtom(left, right):
                self._tests.append(Different((variable(left), variable(right)), self._program.unique_names))
            case sw.SameAtom(left, right):
                variable(left), variable(right)

    def _add_calls(self) -> None:
        """Built-ins bind only what no atom does, in a fixed order, so that join order changes no result."""
        waiting = [(a.builtin, self._operands(a)) for a in self._conditions if isinstance(a, sw.BuiltinAtom)]
        bound = {variable for atom in self._body for variable in atom.variables}
        while waiting:
            builtin, operands = call = next(
                (builtin, operands)
                for builtin, operands in waiting
                if builtins()[builtin].can_solve(
                    tuple(not isinstance(o, int) or o in bound for o in operands)
                )
            )
            waiting.remove(call)
            variables = [*dict.fromkeys(operand for operand in operands if isinstance(operand, int))]
            self._tests.append(Call(tuple(v for v in variables if v in bound), builtin, operands))
            bound.update(variables)

    def _conclusion(self, atom: sw.Atom) -> Test | None:
        """A test in the head is a demand: it returns the test whose passing is a contradiction."""
        compiler, variable, predicates = self._compiler, self._variable, self._program.predicates
        match atom:
            case sw.ClassAtom(expression, argument):
                self._heads.append(compiler.member(expression, variable(argument)))
                self._gaps.append(compiler.imply(expression))
            case sw.PropertyAtom(iri, subject, value):
                self._heads.append(compiler.link(Role(iri), variable(subject), variable(value)))
            case sw.SameAtom(left, right) | sw.DifferentAtom(left, right):
                predicate = predicates.same if isinstance(atom, sw.SameAtom) else predicates.different
                self._heads.append(Atom(predicate, (variable(left), variable(right))))
            case sw.DataRangeAtom(data_range, argument):
                self._gaps.append(compiler.range_gap(data_range))
                return compiler.in_range(data_range, variable(argument), wanted=False)
            case sw.BuiltinAtom(builtin):
                operands = self._operands(atom)
                inputs = dict.fromkeys(operand for operand in operands if isinstance(operand, int))
                return Call(tuple(inputs), builtin, operands, wanted=False)
        return None

    def _is_transitivity(self) -> bool:
        match self._body, self._heads:
            case [first, second], [Atom(predicate, (start, end))] if (
                first.predicate is second.predicate is predicate
            ):
                middle = {*first.variables, *second.variables} - {start, end}
                links = {first.variables, second.variables}
                return start != end and any(links == {(start, via), (via, end)} for via in middle)
        return False
