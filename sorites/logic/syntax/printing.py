"""Manchester syntax for expressions, axioms and rules. Expressions and rules parse back unchanged."""

from collections.abc import Callable, Iterable

from sorites.logic import axioms as ax
from sorites.logic import expressions as ex
from sorites.logic import rules as sw
from sorites.logic.namespaces import BUILT_IN_PREFIXES, STANDARD_PREFIXES, XSD
from sorites.logic.syntax.lexical import FACETS, number_type, quote
from sorites.logic.terms import STRING, ListTerm, Literal, local_name

Namer = Callable[[str], str]

_FACET_WORDS = {iri: word for word, iri in FACETS.items()}
_STANDARD = tuple(STANDARD_PREFIXES.values())
_ATOMIC = (ex.Class, ex.OneOf, ex.Datatype, ex.Faceted, ex.DataOneOf)
_JUNCTIONS = (ex.And, ex.Or, ex.DataAnd, ex.DataOr)
_COUNT_WORDS = {ex.Min: "min", ex.Max: "max", ex.Exactly: "exactly"}


def manchester(expression: ex.Filler, name: Namer = local_name) -> str:
    """Brackets are generous, as Protégé wants them round any filler or negated restriction."""
    match expression:
        # The commonest come first and capture nothing, which would double their cost.
        case ex.Class() | ex.Datatype():
            return _entity(expression.iri, name)
        case ex.HasValue():
            return f"{show_role(expression.role, name)} value {show_term(expression.value, name)}"
        case ex.And() | ex.DataAnd():
            return " and ".join([_operand(operand, name) for operand in expression.operands])
        case ex.Or() | ex.DataOr():
            return " or ".join([_operand(operand, name) for operand in expression.operands])
        case ex.Not() | ex.DataNot():
            return f"not {_tight(expression.operand, name)}"
        case ex.Some(role, filler):
            return f"{show_role(role, name)} some {_tight(filler, name)}"
        case ex.Only(role, filler):
            return f"{show_role(role, name)} only {_tight(filler, name)}"
        case ex.Min(role, count, filler) | ex.Max(role, count, filler) | ex.Exactly(role, count, filler):
            return f"{show_role(role, name)} {_COUNT_WORDS[type(expression)]} {count} {_tight(filler, name)}"
        case ex.HasSelf(role):
            return f"{show_role(role, name)} Self"
        case ex.OneOf(members) | ex.DataOneOf(members):
            return f"{{{_terms(members, name)}}}"
        case ex.Faceted(datatype, facets):
            bounds = (f"{_FACET_WORDS.get(f) or name(f)} {show_term(bound, name)}" for f, bound in facets)
            return f"{_entity(datatype, name)}[{', '.join(bounds)}]"


def show_role(role: ex.Role, name: Namer = local_name) -> str:
    return f"inverse {_entity(role.iri, name)}" if role.inverse else _entity(role.iri, name)


def show_term(term: sw.Argument, name: Namer = local_name) -> str:
    match term:
        case str():
            return name(term)
        case sw.Variable(variable):
            return f"?{variable}"
        case ListTerm(items):
            return f"({_terms(items, name)})"
        case Literal(lexical, datatype, language):
            if language:
                return quote(lexical, '"') + f"@{language}"
            if datatype == STRING:
                return quote(lexical, '"')
            if datatype == XSD + "boolean" and lexical in ("true", "false"):
                return lexical
            bare = lexical + "f" if datatype == XSD + "float" else lexical
            return (
                bare
                if number_type(bare) == datatype
                else quote(lexical, '"') + f"^^{_entity(datatype, name)}"
            )


def show(item: ax.Axiom | sw.Atom, name: Namer = local_name) -> str:
    """One line for an axiom, a rule or an atom."""

    def classes(expressions: Iterable[ex.Filler]) -> list[str]:
        return [manchester(expression, name) for expression in expressions]

    def roles(properties: Iterable[ex.Role]) -> list[str]:
        return [show_role(role, name) for role in properties]

    match item:
        case ax.SubClassOf(sub, sup):
            return " SubClassOf ".join(classes((sub, sup)))
        case ax.EquivalentClasses(members):
            return _related(classes(members), "EquivalentTo", "EquivalentClasses")
        case ax.DisjointClasses(members):
            return _related(classes(members), "DisjointWith", "DisjointClasses")
        case ax.DisjointUnion(whole, members):
            return f"{manchester(whole, name)} DisjointUnionOf {', '.join(classes(members))}"
        case ax.SubPropertyOf(chain, sup):
            return f"{' o '.join(roles(chain))} SubPropertyOf {show_role(sup, name)}"
        case ax.EquivalentProperties(properties):
            return _related(roles(properties), "EquivalentTo", "EquivalentProperties")
        case ax.DisjointProperties(properties):
            return _related(roles(properties), "DisjointWith", "DisjointProperties")
        case ax.InverseProperties(first, second):
            return " InverseOf ".join(roles((first, second)))
        case ax.Domain(role, filler) | ax.Range(role, filler):
            return f"{show_role(role, name)} {type(item).__name__} {manchester(filler, name)}"
        case ax.Characteristic(role, trait):
            return f"{trait}: {show_role(role, name)}"
        case ax.HasKey(owner, properties):
            return f"{manchester(owner, name)} HasKey {', '.join(roles(properties))}"
        case ax.DatatypeDefinition(datatype, defined):
            return f"{name(datatype)} EquivalentTo {manchester(defined, name)}"
        case ax.ClassAssertion(individual, expression):
            return f"{name(individual)} Type {manchester(expression, name)}"
        case ax.PropertyAssertion(subject, iri, value):
            return f"{name(subject)} {_entity(iri, name)} {show_term(value, name)}"
        case ax.NegativePropertyAssertion(subject, iri, value):
            return f"not ({show(ax.PropertyAssertion(subject, iri, value), name)})"
        case ax.SameIndividual(individuals):
            return _related([*map(name, individuals)], "SameAs", "SameIndividual")
        case ax.DifferentIndividuals(individuals):
            return _related([*map(name, individuals)], "DifferentFrom", "DifferentIndividuals")
        case sw.Rule(body, head, title):
            sides = (" ^ ".join(show(atom, name) for atom in atoms) for atoms in (body, head))
            return (f"{title}: " if title else "") + " -> ".join(sides).strip()
        case _:
            return f"{_predicate(item, name)}({_terms(sw.written_arguments(item), name)})"


def _predicate(atom: sw.Atom, name: Namer) -> str:
    match atom:
        case sw.ClassAtom(expression) | sw.DataRangeAtom(expression):
            return _tight(expression, name)
        case sw.PropertyAtom(iri):
            return _entity(iri, name)
        case sw.SameAtom():
            return "sameAs"
        case sw.DifferentAtom():
            return "differentFrom"
        case sw.BuiltinAtom(iri):
            short = (
                f"{p}:{iri.removeprefix(ns)}" for p, ns in BUILT_IN_PREFIXES.items() if iri.startswith(ns)
            )
            return next(short, None) or name(iri)


def _related(members: list[str], between_two: str, among_more: str) -> str:
    return f" {between_two} ".join(members) if len(members) == 2 else f"{among_more}: {', '.join(members)}"


def _terms(terms: Iterable[sw.Argument], name: Namer) -> str:
    return ", ".join(show_term(term, name) for term in terms)


def _entity(iri: str, name: Namer) -> str:
    if iri.startswith(_STANDARD):
        return next(
            f"{p}:{iri.removeprefix(ns)}" for p, ns in STANDARD_PREFIXES.items() if iri.startswith(ns)
        )
    return name(iri)


def _operand(expression: ex.Filler, name: Namer) -> str:
    text = manchester(expression, name)
    return f"({text})" if isinstance(expression, _JUNCTIONS) else text


def _tight(expression: ex.Filler, name: Namer) -> str:
    text = manchester(expression, name)
    return text if isinstance(expression, _ATOMIC) else f"({text})"
