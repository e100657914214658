"""An ontology as Manchester syntax frames."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from sorites.errors import SoritesError, warn
from sorites.kb.io.mapping.rdf_writer import variable_iri
from sorites.kb.io.writers.contents import Contents, Notes, Remark
from sorites.kb.io.writers.forms import TAGS, forms_of
from sorites.kb.io.writers.spelling import abbreviator, literal_text
from sorites.logic import axioms as ax
from sorites.logic import expressions as ex
from sorites.logic import rules as sw
from sorites.logic.syntax.lexical import printable
from sorites.logic.syntax.printing import manchester, show, show_role
from sorites.logic.terms import Literal, is_blank, local_name

_FRAMES = {
    "Datatype": "Datatype:",
    "AnnotationProperty": "AnnotationProperty:",
    "ObjectProperty": "ObjectProperty:",
    "DataProperty": "DataProperty:",
    "Class": "Class:",
    "NamedIndividual": "Individual:",
    "AnonymousIndividual": "Individual:",
}
Entry = tuple[str, str, str]
"""A frame's heading, if it stands in one, its keyword, and its text."""


def manchester_lines(contents: Contents, prefixes: Mapping[str, str]) -> Iterator[str]:
    writer = _Frames(contents, prefixes)
    yield from (f"Prefix: {prefix}: <{namespace}>" for prefix, namespace in prefixes.items())
    yield " ".join(["\nOntology:", *(f"<{iri}>" for iri in (contents.iri, contents.version) if iri)])
    yield from (f"Import: <{iri}>" for iri in contents.imports)
    yield from [writer.notes(contents.annotations).rstrip()] if contents.annotations else ()
    frames: dict[str, list[str]] = {heading: [] for heading in writer.headings}
    loose = []
    for axiom, notes in contents.axioms:
        heading, keyword, text = writer.remark(axiom) if isinstance(axiom, Remark) else writer.entry(axiom)
        line = f"{keyword}: {writer.notes(notes)}{text}"
        if keyword == "Rule" and notes:  # The OWL API would refuse the file.
            line = f"# {printable(writer.notes(notes))}\nRule: {text}"
        if heading:
            frames.setdefault(heading, []).append(f"    {line}")
        else:
            loose.append(line)
    if writer.respelt:
        warn(
            "Manchester syntax has no frame for an axiom between two class expressions, "
            f"so {writer.respelt} of the form A SubClassOf B are written as A EquivalentTo A and B, "
            "which means the same"
        )
    if any(line.startswith("#") for line in loose):
        warn("in Manchester syntax, the names and annotations of rules are written only as comments")
    declared = {
        f"{_FRAMES[TAGS[kind]]} {writer.name(iri)}": notes
        for (kind, iri), notes in contents.declarations.items()
        if notes
    }
    for heading, lines in frames.items():
        keyword, _, subject = heading.partition(" ")
        yield from (f"\n{keyword} {writer.notes(declared.get(heading, ()))}{subject}", *lines)
    yield from (f"\n{line}" for line in loose)


class _Frames:
    def __init__(self, contents: Contents, prefixes: Mapping[str, str]) -> None:
        # A bare `:name` could be taken for a keyword.
        self.name = abbreviator({prefix: namespace for prefix, namespace in prefixes.items() if prefix})
        self._is_data, self.respelt = contents.is_data, 0
        # The OWL API reads only names that have a frame.
        used = dict.fromkeys(entity for form in forms_of(contents) for entity in _entities(form))
        self._tags = defaultdict(list)
        for tag, iri in used:
            self._tags[iri].append(tag)
        self.headings = [
            f"{word} {self.name(iri)}" for it, word in _FRAMES.items() for tag, iri in used if tag == it
        ]

    def notes(self, notes: Notes) -> str:
        listed = ", ".join(
            f"{self.notes(inner)}{self.name(iri)} {self._note(it)}" for iri, it, inner in notes
        )
        return listed and f"Annotations: {listed} "

    def _value(self, value: object) -> str:
        return literal_text(value, self.name) if isinstance(value, Literal) else self.name(str(value))

    def _note(self, value: str | Literal) -> str:
        """The OWL API takes a short name here only if it has a frame."""
        return f"<{value}>" if isinstance(value, str) and not is_blank(value) else self._value(value)

    def remark(self, remark: Remark) -> Entry:
        subject, property, value = remark
        if remark.is_axiom():
            word = local_name(property)
            return (
                f"AnnotationProperty: {self.name(subject)}",
                word[0].upper() + word[1:],
                self.name(str(value)) if word == "subPropertyOf" else self._note(value),
            )
        # Only a frame can hold an annotation, so a name that is nothing else is written as an individual.
        frame = _FRAMES[next(iter(self._tags[subject]), "NamedIndividual")]
        return f"{frame} {self.name(subject)}", "Annotations", f"{self.name(property)} {self._note(value)}"

    def entry(self, axiom: ax.Axiom) -> Entry:
        word, classes, roles = type(axiom).__name__, self._classes, self._roles
        match axiom:
            case ax.SubClassOf(ex.Class() as sub, sup):
                return f"Class: {classes([sub])}", word, classes([sup])
            case ax.SubClassOf(sub, ex.Class() as sup):
                return f"Class: {classes([sup])}", "SuperClassOf", classes([sub])
            case ax.SubClassOf(sub, sup):
                self.respelt += 1
                return "", "EquivalentClasses", classes([sub, ex.And((sub, sup))])
            case ax.EquivalentClasses((ex.Class() as first, other)):
                return f"Class: {classes([first])}", "EquivalentTo", classes([other])
            case ax.EquivalentClasses(members) | ax.DisjointClasses(members):
                return "", word, classes(members)
            case ax.DisjointUnion(whole, members):
                return f"Class: {classes([whole])}", "DisjointUnionOf", classes(members)
            case ax.HasKey(ex.Class() as owner, keys):
                return f"Class: {classes([owner])}", word, roles(keys)
            case ax.SubPropertyOf((sub,), sup) if not sub.inverse:
                return self._property(sub), word, roles([sup])
            case ax.SubPropertyOf((sub,), sup) if not sup.inverse:
                return self._property(sup), "SuperPropertyOf", roles([sub])
            case ax.SubPropertyOf(chain, sup) if not sup.inverse:
                return self._property(sup), "SubPropertyChain", roles(chain, " o ")
            case ax.EquivalentProperties(properties) | ax.DisjointProperties(properties):
                return "", word, roles(properties)
            case ax.InverseProperties(first, second) if not first.inverse:
                return self._property(first), "InverseOf", roles([second])
            case ax.Domain(role, filler) | ax.Range(role, filler) if not role.inverse:
                return self._property(role, isinstance(filler, ex.DataRange)), word, classes([filler])
            case ax.Characteristic(role, trait) if not role.inverse:
                return self._property(role), "Characteristics", trait
            case ax.DatatypeDefinition(iri, defined):
                return f"Datatype: {self.name(iri)}", "EquivalentTo", classes([defined])
            case ax.ClassAssertion(individual, expression):
                return f"Individual: {self.name(individual)}", "Types", classes([expression])
            case ax.PropertyAssertion(subject, iri, value) | ax.NegativePropertyAssertion(
                subject, iri, value
            ):
                denial = "not " * isinstance(axiom, ax.NegativePropertyAssertion)
                return (
                    f"Individual: {self.name(subject)}",
                    "Facts",
                    f"{denial}{self.name(iri)} {self._value(value)}",
                )
            case ax.SameIndividual(individuals) | ax.DifferentIndividuals(individuals):
                return "", word, ", ".join(map(self.name, individuals))
            case sw.Rule(body, head):
                return "", word, " -> ".join(", ".join(map(self._atom, atoms)) for atoms in (body, head))
        raise SoritesError(f"a Manchester frame needs a name, so none can hold {show(axiom)}: save as .ofn")

    def _property(self, role: ex.Role, is_data: bool = False) -> str:
        return f"{'Data' if is_data or self._is_data(role.iri) else 'Object'}Property: {self._roles([role])}"

    def _classes(self, expressions: Iterable[ex.Filler]) -> str:
        return ", ".join(map(self._expression, expressions))

    def _expression(self, expression: ex.Filler) -> str:
        """Every part is in brackets, or the OWL API would read the `and` after a datatype as a part of it."""

        def tight(part: ex.Filler) -> str:
            return self._expression(part) if isinstance(part, ex.Class) else f"({self._expression(part)})"

        match expression:
            case ex.And(parts) | ex.Or(parts):
                return f" {type(expression).__name__.lower()} ".join(map(tight, parts))
            case ex.Not(operand):
                return f"not {tight(operand)}"
            case ex.Some() | ex.Only() | ex.Min() | ex.Max() | ex.Exactly() if isinstance(
                expression.filler, ex.ClassExpression
            ):
                start = manchester(replace(expression, filler=ex.THING), self.name)
                return start.removesuffix("owl:Thing") + tight(expression.filler)
        return manchester(expression, self.name)

    def _roles(self, roles: Iterable[ex.Role], separator: str = ", ") -> str:
        return separator.join(show_role(role, self.name) for role in roles)

    def _atom(self, atom: sw.Atom) -> str:
        arguments = sw.written_arguments(atom)
        match atom:
            case sw.ClassAtom(filler) | sw.DataRangeAtom(filler):
                head = self._classes([filler])
                head = head if isinstance(filler, ex.Class | ex.Datatype) else f"({head})"
            case sw.PropertyAtom(iri):
                head = self.name(iri)
            case sw.BuiltinAtom(iri):
                head = f"<{iri}>"
            case _:
                head = "SameAs" if isinstance(atom, sw.SameAtom) else "DifferentFrom"
        shown = (
            f"?<{variable_iri(it)}>" if isinstance(it, sw.Variable) else self._value(it) for it in arguments
        )
        return f"{head}({', '.join(shown)})"


def _entities(item: object) -> Iterator[tuple[str, str]]:
    if isinstance(item, Literal):
        yield from [("Datatype", item.datatype)] * (not item.language)
    elif isinstance(item, tuple):
        if item[0] in _FRAMES:
            yield item
        else:
            for each in item[1:]:
                yield from _entities(each)
