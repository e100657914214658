"""Each target takes any bytes. It may raise a `SoritesError`, and nothing else."""

import warnings
from contextlib import suppress
from functools import cache
from io import BytesIO
from pathlib import Path

from sorites import KnowledgeBase, SoritesError
from sorites.answering.mm_reasoner.replies import read_thought
from sorites.kb.io.loading import table_triples
from sorites.kb.io.syntaxes.detect import Syntax, sniff
from sorites.kb.io.syntaxes.ntriples import read_regular_ntriples
from sorites.kb.io.syntaxes.triples import read_triples
from sorites.kb.ontology import Ontology
from sorites.kb.query.sparql.text import check_is_query, check_names_no_graph
from sorites.kb.terms import Terms
from sorites.logic.datatypes.patterns import matches_facet
from sorites.logic.datatypes.values import literal_of, value_of
from sorites.logic.namespaces import XSD
from sorites.logic.syntax.parsing import parse_rules
from sorites.logic.syntax.printing import manchester, show
from sorites.logic.terms import Literal
from sorites.models.chat import Reply
from sorites.perception.grounding import Grounder
from sorites.scoring.reader import ReplyReader, read_phrase

_ROOT = Path(__file__).parents[1]
_DATATYPES = (
    "integer", "decimal", "double", "float", "boolean", "dateTime", "date", "time", "duration", "gYear",
    "hexBinary", "base64Binary", "anyURI", "token", "unsignedByte", "dayTimeDuration",
)  # fmt: skip
_kitchen = cache(KnowledgeBase.kitchen)
_replies = ReplyReader(
    {"apple": ["apples"], "red wine": [], "egg": ["eggs"], "St. Louis": [], "B": [], "B♭": []},
    ["apple pie", "B*"],
)


def _text(data):
    return data.decode(errors="replace")


def expression(data):
    kb = _kitchen()
    parsed = kb.parse(_text(data))
    kb.query(parsed)
    printed = manchester(parsed, kb.names.short)
    try:
        again = kb.parse(printed)
    except SoritesError as error:
        raise AssertionError(f"{printed} cannot be read back: {error}") from None
    assert kb.query(again).iris == kb.query(parsed).iris


def rules(data):
    list(map(show, parse_rules(_text(data), _kitchen().names)))


def _ontology(data, name):
    source, terms = sniff(data, name), Terms()
    if source.syntax is not Syntax.TABLE:
        list(map(show, Ontology(terms, *read_triples(source, terms)).axioms))


def functional(data):
    _ontology(data, "a.ofn")


def manchester_document(data):
    _ontology(data, "a.omn")


def obo(data):
    _ontology(data, "a.obo")


def obo_graphs(data):
    _ontology(data, "a.json")


def xml(data):
    _ontology(data, "a.owl")


def ntriples(data):
    terms = Terms()
    if (rows := read_regular_ntriples(BytesIO(data), terms)) is not None:
        list(terms.triples(rows))


def table(data):
    if (source := sniff(data, "a.csv")).syntax is Syntax.TABLE:
        table_triples([source], _kitchen().ontology)


def literal(data):
    for datatype in _DATATYPES:
        if value := value_of(Literal(_text(data), XSD + datatype)):
            literal_of(value)
    matches_facet(_text(data), "abc-123")


def reply(data):
    for kind in ("which", "count", "exists", "all"):
        _replies.read(_text(data), kind, "Which apples are here?")
    _replies.read(_text(data), "why", "Why?", ("it is not red", "it is an egg", "it is in Washington, D.C."))
    read_phrase(_text(data))
    read_thought(Reply(_text(data)))


def sparql(data):
    check_is_query(_text(data))
    check_names_no_graph(_text(data))


@cache
def _reader():
    grounder = Grounder(_kitchen(), None)
    return grounder.reader


def question(data):
    _reader().read(_text(data))


def _pieces(name, opening, separator, closing=""):
    """A sample cut into many small documents, since a fuzzer is lost in a large one."""
    head, _, body = (_ROOT / "tests/kb/io/samples" / name).read_text("utf-8").partition(opening)
    return [f"{head}{each}{closing}" for each in (opening + body).split(separator)]


_RDF = '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:x="urn:x#" xml:base="a/">'
_OWL = '<Ontology xmlns="http://www.w3.org/2002/07/owl#"><Prefix name="" IRI="urn:x#"/>'

SEEDS = {
    expression: lambda: [
        "Fruit and not (hasColor value red or hasTaste only {sour, sweet})",
        "'citrus fruit' ⊓ ∃hasColor.⊤ ⊔ ≥2 hasTaste.Taste ⊓ ¬{lemon}",
        'calories some xsd:integer[>= 10, < 5.5e1] or inverse needs exactly 1 kitchen:Dish'
        ' or calories value "29"^^xsd:int',
        'calories only not ({1, -2.5f, "a"@en} or string[pattern "a*", minLength 2]) and canReplace Self',
    ],
    rules: lambda: [
        *(_ROOT / "sorites/kb/kitchen/rules.swrl").read_text("utf-8").splitlines(),
        'calories(?x, ?c), swrlb:add(?d, ?c, 1.5, "2"^^xsd:int) ^ (not Fruit)(?x)'
        ' ^ xsd:int[> 1](?d) -> sameAs(?x, lemon)',
    ],
    functional: lambda: _pieces("orchard.ofn", "Declaration(", "\n", ")"),
    manchester_document: lambda: _pieces("orchard.omn", "AnnotationProperty:", "\n\n"),
    obo: lambda: [
        *_pieces("cell.obo", "[Term]", "\n\n"),
        "import: b\nowl-axioms: SubClassOf(:A :B)\n[Term]\nid: A:1\nrelationship: r A:2 {cardinality=1}",
    ],
    obo_graphs: lambda: [(_ROOT / "tests/kb/io/samples/cell.json").read_text("utf-8")],
    xml: lambda: [
        f'<!DOCTYPE r [<!ENTITY e "urn:x#">]>{_RDF}<x:A rdf:ID="a" xml:lang=""><x:p><![CDATA[b]]>&e;</x:p>'
        '<x:q rdf:parseType="Literal"/></x:A></rdf:RDF>',
        f'{_OWL}<SubClassOf><Class IRI="#A"/><ObjectMinCardinality cardinality="2">'
        '<ObjectProperty abbreviatedIRI=":p"/>'
        '</ObjectMinCardinality></SubClassOf><DataPropertyAssertion><DataProperty IRI="d"/>'
        '<AnonymousIndividual nodeID="n"/><Literal xml:lang="en">b</Literal></DataPropertyAssertion>'
        "</Ontology>",
    ],
    ntriples: lambda: [
        '<urn:a> <urn:p> "b\\n\\u00e9"@en .\n_:b <urn:p> "1"^^<urn:t> .\n<urn:a> <urn:p> _:b .\n',
    ],
    table: lambda: [
        'id,type,hasColor,calories,label\nquince,Fruit,yellow|green,57,"a, b"\n',
        "sep=;\nname;calories;picked;ripe\nsloe;1.200,5;2024-03-14;true\n",
    ],
    literal: lambda: [
        "-1.5E3", "2024-02-29T24:00:00.5+14:00", "-P1Y2M3DT4H5M6.7S", "QUJD", r"[\p{L}-[a]]{1,3}\i\d*|(b)",
    ],
    sparql: lambda: ['BASE <x#> ASK { ?x a:graph """GRAPH""" SERVICE <y> { GRAPH ?g {} } } # FROM'],
    reply: lambda: [
        '{"rationale": "It is red.", "guesses": [{"answer": "St. Louis"}]}',
        "## Rationale\nIt is red.\n<guesses>B♭</guesses>\n| Guess |\n|---|\n| 2 |",
        "<think>a</think>**Answer:** two apples, but not the egg.\n- [x] red wine\n| egg | no |",
        '{"rationales": ["a"], "answer": ["B"]} \\boxed{3} or maybe twenty-one. (A) Yes, none.',
    ],
    question: lambda: [
        "Which of the fruits left of the pot either are red and grow on a tree, or else are not sweet?",
        "If every sour fruit were a snack, how many snacks have at least 20 calories?",
        "Why does the food behind the knife not count as something"
        " that is green but has no taste other than sweet?",
        "what's missing for pancakes? are there more than two apples",
    ],
}  # fmt: skip
TARGETS = {target.__name__: target for target in SEEDS}


def attempt(name, data):
    with warnings.catch_warnings(action="ignore"), suppress(SoritesError):
        TARGETS[name](data)
