"""Manchester syntax documents: frames, whose expressions and rules the language's own parser reads."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark, Tree
from lark.exceptions import UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from sorites.errors import FileError, SoritesError, some_of, warn
from sorites.kb.io.mapping.rdf_writer import Annotation
from sorites.kb.io.syntaxes.builder import Document, DocumentBuilder
from sorites.kb.io.syntaxes.detect import SourceFile
from sorites.logic import axioms as ax
from sorites.logic import expressions as ex
from sorites.logic.builtins import BUILTINS
from sorites.logic.namespaces import OWL, RDFS, SWRLB
from sorites.logic.rules import Rule
from sorites.logic.syntax.interpreter import BUILT_IN_ENTITIES, PROPERTIES
from sorites.logic.syntax.lexical import unquote
from sorites.logic.syntax.rule_parsing import RuleInterpreter
from sorites.logic.syntax.transformers import Node, ParseError
from sorites.logic.terms import Literal, Triple, is_blank, local_name, typed
from sorites.logic.vocabulary import Kind, Vocabulary
from sorites.runtime.limits import too_deep

_FRAMES = {
    "Class:": Kind.CLASS,
    "Datatype:": Kind.DATATYPE,
    "ObjectProperty:": Kind.OBJECT_PROPERTY,
    "DataProperty:": Kind.DATA_PROPERTY,
    "AnnotationProperty:": Kind.ANNOTATION_PROPERTY,
    "Individual:": Kind.INDIVIDUAL,
}
_STANDARD_WORDS = {
    *map(local_name, (*BUILT_IN_ENTITIES, *(it for it in BUILTINS if it.startswith(SWRLB)))),
    "true",
    "false",
}
_ANNOTATION_SECTIONS = {"SubPropertyOf:": "subPropertyOf", "Domain:": "domain", "Range:": "range"}


@cache
def _parser() -> Lark:
    language = files("sorites.logic.syntax") / "grammars"
    parts = (language / "expressions.lark", language / "rules.lark", files(__package__) / "manchester.lark")
    return Lark("".join(part.read_text(encoding="utf-8") for part in parts), parser="lalr", start="document")


def read_manchester(source: SourceFile) -> Document:
    builder = DocumentBuilder(source)
    try:
        read_frames(source.content.decode(), builder, _Frames(builder))
    except ParseError as error:
        raise FileError(source.path, error.within_line(), error.line) from None
    except RecursionError:
        raise FileError(source.path, f"an expression is {too_deep()}") from None
    unframed = [local_name(iri) for kind in (Kind.CLASS, Kind.INDIVIDUAL) for iri in builder.undeclared(kind)]
    if unframed and all(property != OWL + "imports" for _, property, _ in builder.writer.triples):
        warn(f"{source.path} uses {some_of(unframed)} with no frame to declare them. Check the spelling")
    return builder.finish()


def read_frames(text: str, builder: DocumentBuilder, vocabulary: Vocabulary) -> None:
    try:
        _FrameReader(text, builder, vocabulary).document(_parser().parse(text))
    except UnexpectedInput as error:
        raise _explained(error, text) from None


def _explained(error: UnexpectedInput, text: str) -> ParseError:
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        return ParseError("the file ends in the middle of a frame", text, len(text.rstrip()))
    position = error.pos_in_stream or 0
    if isinstance(error, UnexpectedCharacters) and error.char in "'\"":
        return ParseError("this quote is never closed", text, position)
    word = text[position : position + 30].split()[0]
    hint = ", which is not a keyword that may stand here" if word.endswith(":") else ""
    return ParseError(f"unexpected '{word}'{hint}", text, position)


class _Frames:
    """The vocabulary of a document: what its frames declare, and any other name that it can expand."""

    def __init__(self, builder: DocumentBuilder) -> None:
        self._builder = builder

    def resolve(self, name: str, kinds: Collection[Kind]) -> str:
        if name.startswith("'"):
            raise SoritesError("a document names entities by their IRIs, not by their labels")
        iri = self._builder.expand(name)
        is_standard = name in _STANDARD_WORDS or name.lower() in ("sameas", "differentfrom")
        if is_standard and not any(iri in self._builder.declared[kind] for kind in kinds):
            raise SoritesError(f"{name} has no frame")
        if len(kinds) == 1 and not is_blank(iri):
            self._builder.used[next(iter(kinds))][iri] = None
        return iri

    def kinds(self, iri: str) -> Collection[Kind]:
        found = [kind for kind, declared in self._builder.declared.items() if iri in declared]
        # With no frame for a property, what it is used with tells its kind.
        return found if any(kind in found for kind in PROPERTIES) else (*found, *PROPERTIES)


class _FrameReader(RuleInterpreter):
    def __init__(self, text: str, builder: DocumentBuilder, vocabulary: Vocabulary) -> None:
        super().__init__(text, vocabulary)
        self._builder = builder

    def document(self, tree: Node) -> None:
        parts: list[Any] = [part for part in tree.children if part]
        for part in parts:
            if part.data == "prefix":
                name, iri = part.children
                self._builder.prefixes[name.removesuffix(":")] = self._iri(Tree("name", [iri]))
            elif part.data == "header":
                self._header(*part.children)
            elif part.data == "frame":
                self._declare(*part.children[:3])
        for part in parts:  # Every declaration comes first, since a name may be used above its frame.
            if part.data == "frame":
                self._frame(_FRAMES[part.children[0]], *part.children[2:])
            elif part.data == "nary":
                keyword, annotations, *members = part.children
                self._add(self._nary(keyword, members), annotations)
            elif part.data == "rule_frame":
                annotations, rule = part.children
                body, head = (tuple(map(self.atom, side.children)) for side in rule.children)
                self._add(Rule(body, head), annotations)

    def _header(self, iri: Node | None, version: Node | None, *parts: Any) -> None:
        builder = self._builder
        builder.name_ontology(*(self._iri(name) for name in (iri, version) if name))
        if iri and "" not in builder.prefixes:
            ontology = self._iri(iri)
            builder.prefixes[""] = ontology if ontology.endswith(("#", "/")) else ontology + "#"
        for part in parts:
            if part.data == "import":
                builder.add_import(self._iri(part.children[0]))
            else:
                builder.annotate_ontology(self._annotations(part.children[0]))

    def _declare(self, keyword: str, annotations: Node | None, subject: Node) -> None:
        if subject.data == "name" and not is_blank(iri := self._iri(subject)):
            self._builder.declare(iri, _FRAMES[keyword], self._annotations(annotations))

    def _frame(self, kind: Kind, subject: Node, *sections: Any) -> None:
        for section in sections:
            if section.data == "annotations":
                for note in self._annotations(section):
                    self._builder.writer.state(
                        (self._iri(subject), note.property, note.value), note.annotations
                    )
            elif section.data == "group":
                keyword, annotations, *members = section.children
                self._add(
                    self._group(kind, subject, keyword, members) or self._misplaced(kind, section),
                    annotations,
                )
            else:
                keyword, *entries = section.children
                for entry in entries:
                    axiom = self._entry(kind, subject, keyword, entry) or self._misplaced(kind, section)
                    self._add(axiom, entry.children[0])

    def _misplaced(self, kind: Kind, section: Node) -> ax.Axiom:
        self.fail(section, f"{section.children[0]} does not belong in the frame of this {kind}")

    def _add(self, axiom: ax.Axiom | Triple, annotations: Node | None) -> None:
        if isinstance(axiom, tuple):
            self._builder.writer.state(axiom, self._annotations(annotations))
        else:
            self._builder.writer.axiom(axiom, self._annotations(annotations))

    def _entry(self, kind: Kind, subject: Node, keyword: str, entry: Any) -> ax.Axiom | Triple | None:
        value = entry.children[1]
        match kind, keyword:
            case Kind.CLASS, "SubClassOf:":
                return ax.SubClassOf(self.expression(subject), self.expression(value))
            case Kind.CLASS, "SuperClassOf:":
                return ax.SubClassOf(self.expression(value), self.expression(subject))
            case Kind.CLASS, "EquivalentTo:":
                return self._nary("EquivalentClasses:", (subject, value))
            case Kind.CLASS, "DisjointWith:":
                return self._nary("DisjointClasses:", (subject, value))
            case Kind.CLASS, "Individuals:":
                return ax.ClassAssertion(self._individual(value), self.expression(subject))
            case Kind.DATATYPE, "EquivalentTo:":
                return ax.DatatypeDefinition(self._iri(subject), self.data_range(value))
            case Kind.INDIVIDUAL, "Types:":
                return ax.ClassAssertion(self._individual(subject), self.expression(value))
            case Kind.INDIVIDUAL, "SameAs:":
                return self._nary("SameIndividual:", (subject, value))
            case Kind.INDIVIDUAL, "DifferentFrom:":
                return self._nary("DifferentIndividuals:", (subject, value))
            case Kind.INDIVIDUAL, "Facts:":
                return self._fact(self._individual(subject), entry)
            case Kind.ANNOTATION_PROPERTY, _ if keyword in _ANNOTATION_SECTIONS:
                return self._iri(subject), RDFS + _ANNOTATION_SECTIONS[keyword], self._iri(value)
            case Kind.OBJECT_PROPERTY | Kind.DATA_PROPERTY, _:
                return self._property_entry(kind, self._role(subject, [kind]), keyword, value)
        return None

    def _property_entry(self, kind: Kind, role: ex.Role, keyword: str, value: Node) -> ax.Axiom | None:
        is_data = kind is Kind.DATA_PROPERTY
        match keyword:
            case "Domain:":
                return ax.Domain(role, self.expression(value))
            case "Range:":
                return ax.Range(role, self.data_range(value) if is_data else self.expression(value))
            case "SubPropertyOf:":
                return ax.SubPropertyOf((role,), self._role(value, [kind]))
            case "SuperPropertyOf:":
                return ax.SubPropertyOf((self._role(value, [kind]),), role)
            case "EquivalentTo:":
                return ax.EquivalentProperties((role, self._role(value, [kind])))
            case "DisjointWith:":
                return ax.DisjointProperties((role, self._role(value, [kind])))
            case "InverseOf:" if not is_data:
                return ax.InverseProperties(role, self._role(value, [kind]))
            case "Characteristics:":
                allowed = [ax.Trait.FUNCTIONAL] if is_data else list(ax.Trait)
                if value.data != "name" or value.children[0] not in allowed:
                    self.fail(value, f"the characteristics of this {kind} may be {', '.join(allowed)}")
                return ax.Characteristic(role, ax.Trait(str(value.children[0])))
        return None

    def _group(self, kind: Kind, subject: Node, keyword: str, members: list[Node]) -> ax.Axiom | None:
        match kind, keyword:
            case Kind.CLASS, "DisjointUnionOf:":
                return ax.DisjointUnion(self.expression(subject), tuple(map(self.expression, members)))
            case Kind.CLASS, "HasKey:":
                return ax.HasKey(self.expression(subject), tuple(map(self._role, members)))
            case Kind.OBJECT_PROPERTY, "SubPropertyChain:":
                return ax.SubPropertyOf(
                    tuple(self._role(link, [kind]) for link in members), self._role(subject)
                )
        return None

    def _nary(self, keyword: str, members: Sequence[Node]) -> ax.Axiom:
        kinds: dict[str, tuple[Callable[[Any], ax.Axiom], Callable[[Node], object]]] = {
            "EquivalentClasses:": (ax.EquivalentClasses, self.expression),
            "DisjointClasses:": (ax.DisjointClasses, self.expression),
            "EquivalentProperties:": (ax.EquivalentProperties, self._role),
            "DisjointProperties:": (ax.DisjointProperties, self._role),
            "SameIndividual:": (ax.SameIndividual, self._individual),
            "DifferentIndividuals:": (ax.DifferentIndividuals, self._individual),
        }
        build, read = kinds[keyword]
        return build(tuple(map(read, members)))

    def _fact(self, subject: str, entry: Any) -> ax.Axiom:
        _, written, item = entry.children
        is_data = self.is_literal(item)
        kinds = self.kinds(self._role(written).iri)
        if is_data and Kind.DATA_PROPERTY not in kinds and item.data in ("name", "number"):
            is_data = False  # An individual called 7, or true.
        kind = Kind.DATA_PROPERTY if is_data else Kind.OBJECT_PROPERTY
        if kind not in kinds:
            self.fail(item, f"expected {'an individual' if is_data else 'a literal'} for this property")
        role = self._role(written, [kind])
        build = ax.NegativePropertyAssertion if entry.data == "denial" else ax.PropertyAssertion
        if role.inverse:
            return build(self.individual(item), role.iri, subject)
        return build(subject, role.iri, self.literal(item) if is_data else self.individual(item))

    def _annotations(self, node: Node | None) -> tuple[Annotation, ...]:
        return tuple(self._each_annotation(node.children)) if node else ()

    def _each_annotation(self, nodes: list[Any]) -> Iterator[Annotation]:
        for inner, name, item in (node.children for node in nodes):
            value = self.literal(item) if self.is_literal(item) else self._iri(item)
            yield Annotation(self.entity(name, [Kind.ANNOTATION_PROPERTY]), value, self._annotations(inner))

    def _role(self, node: Any, kinds: Collection[Kind] = PROPERTIES) -> ex.Role:
        name = node.children[0] if node.data in ("role", "inverse") else node
        return ex.Role(self.entity(self._name(name), kinds), inverse=node.data == "inverse")

    def _individual(self, node: Node) -> str:
        return self.individual(self._name(node))

    def _name(self, node: Node) -> Node:
        return (
            node
            if isinstance(node, Tree) and node.data == "name"
            else self.fail(node, "expected a name here")
        )

    def _iri(self, node: Node) -> str:
        try:
            return self._builder.expand(str(self._name(node).children[0]))
        except ParseError:
            raise
        except SoritesError as error:
            self.fail(node, str(error))

    def literal(self, node: Node) -> Literal:
        """An ill-typed literal loads, as it does from the other syntaxes."""
        children: list[Any] = node.children
        if node.data == "string" and children[1:]:
            return self._builder.untidy.tagged(unquote(children[0]), children[1][1:])
        if node.data != "typed":
            return super().literal(node)
        return typed(unquote(children[0]), self.entity(children[1], [Kind.DATATYPE]))
