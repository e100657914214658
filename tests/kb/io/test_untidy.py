"""Files that break the standards as other tools' files do: they load, and then work everywhere."""

import json
from pathlib import Path

import pytest

from sorites import KnowledgeBase
from sorites.errors import FileError, SoritesWarning
from sorites.kb.io.loading import load_ontology
from sorites.kb.knowledge_base import state_of
from sorites.kb.query.sparql.running import serialised
from sorites.logic.terms import LANG_STRING, Literal, local_name
from sorites.logic.vocabulary import Kind

pytestmark = pytest.mark.filterwarnings("ignore::sorites.errors.SoritesWarning")

SAMPLES = Path(__file__).with_name("samples") / "untidy"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
ODD = "http://ex.org/boats#v1#"
LINK = "https://ex.org/find?tag[]=oar&off=5%"
BOATS = f"""@prefix : <{ODD}> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:Skiff rdfs:subClassOf :Boat .
:ada a :Skiff ; :link <{LINK}> ; :name "zhou"@zh-classical ; :size "3"^^<http://ex.org/a#b#feet> .
:bea a :Boat ; :link <http://localhost:PORT/\ufffd>, <http://ex.org/my boat> ; :name "zhou"@zh .
"""


@pytest.fixture
def write(tmp_path):
    def save(text, name="file.owl"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


@pytest.fixture
def boats(write):
    return KnowledgeBase.load(write(BOATS, "boats.ttl"))


@pytest.mark.parametrize(
    ("name", "query", "answers", "warning"),
    [
        ("hash.ttl", "Boat", ["skiff"], "<https://ex.org/wiki/Skiff#Hull#Keel>"),
        ("brackets.ttl", "Boat", ["skiff"], "<https://ex.org/find?tag[]=oar>"),
        ("tag.ttl", "Boat", ["skiff"], "@zh-classical"),
        ("owlapi.owl", "owner some Club", ["skiff"], "_:genid7"),
        ("digits.owl", "owner some Club", ["skiff"], "7fa3c0"),
        ("moods.owl", 'mood value "glad"', ["cy"], "rdf:PlainLiteral"),
        ("drop.jsonld", "Person", ["ann", "bob"], '"Age"'),
    ],
)
def test_it_loads_with_one_warning_that_names_the_fault(cli, name, query, answers, warning):
    outcome = cli("query", query, "--kb", SAMPLES / name, "--json")
    assert [local_name(answer["iri"]) for answer in outcome.json["answers"]] == answers
    assert outcome.err.count("warning:") == 1
    assert warning in outcome.err


def test_a_plain_literal_is_text_in_rules_queries_and_sparql():
    kb = KnowledgeBase.load(SAMPLES / "moods.ttl", SAMPLES / "moods.owl", rules=SAMPLES / "happy.swrl")
    assert sorted(kb.query("Happy").labels) == ["ann", "bob", "cy"]
    for glad in ('"glad"', '"glad"^^rdf:PlainLiteral', '"glad@"^^rdf:PlainLiteral'):
        assert len(kb.query(f"mood value {glad}").iris) == 3
        assert len(kb.sparql(f"SELECT ?x {{ ?x :mood {glad} }}")) == 3


def in_each_syntax(iri, tag):
    owl = "http://www.w3.org/2002/07/owl#"
    yield f'<{iri}> <urn:p> "x"@{tag} .\n'
    yield f'<{iri}> <urn:p> "x"@{tag} <urn:g> .\n'
    yield f'@prefix : <urn:> . <{iri}> :p "x"@{tag} .'
    yield json.dumps({"@id": iri, "urn:p": {"@value": "x", "@language": tag}})
    yield f'<A xmlns:r="{RDF}" xmlns="urn:" r:about="{iri}"><p xml:lang="{tag}">x</p></A>'
    yield f'Ontology(DataPropertyAssertion(<urn:p> <{iri}> "x"@{tag}))'
    yield f'Ontology: DataProperty: <urn:p> Individual: <{iri}> Facts: <urn:p> "x"@{tag}'
    yield (
        f'<Ontology xmlns="{owl}"><DataPropertyAssertion><DataProperty IRI="urn:p"/>'
        f'<NamedIndividual IRI="{iri}"/><Literal xml:lang="{tag}">x</Literal>'
        "</DataPropertyAssertion></Ontology>"
    )


@pytest.mark.parametrize(
    ("iri", "tag", "kept_iri", "kept_tag"),
    [
        ("http://e/a#b#c", "zh-classical", "http://e/a#b#c", "zh-classical"),
        ("http://e/?a[]=5%", "e", "http://e/?a[]=5%", "e"),
        ("http://e/a b|c", "en_GB", "http://e/a%20b%7Cc", "en-gb"),
    ],
)
def test_every_syntax_reads_them_alike(write, iri, tag, kept_iri, kept_tag):
    for text in in_each_syntax(iri, tag):
        with pytest.warns(SoritesWarning):
            triples = list(load_ontology(write(text)).triples())
        assert (kept_iri, "urn:p", Literal("x", LANG_STRING, kept_tag)) in triples, text


@pytest.mark.parametrize(
    ("text", "literal"),
    [
        ("glad", Literal("glad")),
        ("glad@", Literal("glad")),
        ("gai@fr", Literal("gai", LANG_STRING, "fr")),
        ("me@example.org", Literal("me@example.org")),
    ],
)
def test_plain_literals(write, text, literal):
    for head in ("", "@prefix : <urn:> . "):
        path = write(f'{head}<urn:a> <urn:p> "{text}"^^<{RDF}PlainLiteral> .\n')
        assert list(load_ontology(path).triples()) == [("urn:a", "urn:p", literal)]


def test_what_only_other_parsers_can_split_into_tokens(write):
    path = write(r'_:a:1 <urn:p> <file:///C:\Users\u00e9>, _:a:2, "_:a:1 <\\> a@b_c" . _:a:1 <urn:q> 1 .')
    with pytest.warns(SoritesWarning, match="line 1"):
        subjects, _, values = zip(*load_ontology(path).triples(), strict=True)
    assert values[:3] == ("file:///C:%5CUsersé", "_:b2", Literal(r"_:a:1 <\> a@b_c"))
    assert set(subjects) == {"_:b1"}


def test_odd_ids_stay_apart_and_meet_their_references(write):
    nodes = '<A rdf:ID="1.0"/><A rdf:nodeID="_:a"><p rdf:resource="#1.0"/></A><A rdf:nodeID="a"/>'
    path = write(f'<rdf:RDF xmlns:rdf="{RDF}" xmlns="urn:" xml:base="urn:o">{nodes}</rdf:RDF>')
    triples = list(load_ontology(path).triples())
    assert {subject for subject, *_ in triples} == {"urn:o#1.0", "_:b1", "_:b2"}
    assert ("_:b1", "urn:p", "urn:o#1.0") in triples


@pytest.mark.parametrize(
    ("rest", "cause"),
    [(":b :p :c :d .", "dot is expected"), (":b :p <urn:c .\n:d :p <urn:e> .", "no closing >")],
)
def test_a_real_fault_is_named_and_not_the_untidy_iri_before_it(write, rest, cause):
    with pytest.raises(FileError, match=f"line 2: .*{cause}"):
        load_ontology(write(f"@prefix : <urn:> . :a :p <http://e/a#b#c> .\n{rest}"))


def test_an_undefined_key_goes_with_all_beneath_it(write):
    document = {"@context": {"e": "urn:e#"}, "@id": "e:a", "e:p": "x", "Knows": {"@id": "e:b", "e:p": "y"}}
    ontology = load_ontology(write(json.dumps(document)))
    assert list(ontology.triples()) == [("urn:e#a", "urn:e#p", Literal("x"))]
    assert ontology.prefixes == {"e": "urn:e#"}
    with pytest.raises(FileError, match='no JSON-LD @context defines its keys: "name"'):
        load_ontology(write('[{"name": "Ann"}]'))


def test_an_undefined_type_is_named(write):
    with pytest.warns(SoritesWarning, match='@type .* "Persn"$'):
        load_ontology(write('{"@context": {"Person": "urn:P"}, "@type": ["Person", "Persn", "#Local"]}'))


def test_queries_name_them(boats):
    assert boats.query(f"Boat and link value <{LINK}>").iris == {ODD + "ada"}
    assert boats.query('name value "zhou"@zh-classical').iris == {ODD + "ada"}


@pytest.mark.parametrize(
    "pattern",
    [
        "?x a :Skiff.",
        f"?x a :Boat ; <{ODD}link> <{LINK}>",
        '?x :name "zhou"@zh-Classical',
        '?x :name ?n FILTER(LANG(?n) = "zh-classical" && langMatches(lang(?n), "zh"))',
        '?x :link ?l FILTER CONTAINS(STR((?l)), "[]")',
        '?x a :Boat FILTER(STRAFTER(xsd:string(?x), "v1#") = "ada")',
        f'?x :link ?l FILTER(?l = IRI(CONCAT("{LINK}", STR(""))))',
        '?x :size "3"^^<http://ex.org/a#b#feet>',
    ],
)
def test_sparql_names_and_returns_them_as_written(boats, pattern):
    for head in ("", f"PREFIX : <{ODD}> "):
        assert list(boats.sparql(f"{head}SELECT ?x {{ {pattern} }}")) == [{"x": ODD + "ada"}]


def test_no_results_format_shows_an_alias(boats):
    query = "SELECT ?l ?n { :ada :link ?l ; :name ?n }"
    results, served = boats.sparql(query), serialised(state_of(boats), query, "application/json", None)
    for text in (results.to_tsv(), json.dumps(results.to_json()), served[1].decode()):
        assert LINK in text
        assert "zh-classical" in text


@pytest.mark.parametrize("suffix", ["ttl", "nt", "nq", "trig", "owl", "jsonld"])
def test_they_are_saved_as_written(boats, tmp_path, suffix):
    boats.save(path := tmp_path / f"saved.{suffix}")
    assert set(load_ontology(path).triples()) == set(boats.ontology.triples())
    assert "untidy" not in path.read_text(encoding="utf-8")


@pytest.mark.needs("rdflib")
def test_rdflib_has_the_same_terms(write):
    import rdflib

    path = write(BOATS.replace("my boat", "boat"), "boats.ttl")
    kb, graph = KnowledgeBase.load(path), rdflib.Graph().parse(path)
    assert set(kb.to_rdflib()) == set(graph)
    assert set(KnowledgeBase.from_rdflib(graph).ontology.triples()) == set(kb.ontology.triples())


@pytest.mark.needs("owlready2", "rdflib")
def test_owlready2_takes_them_and_gives_them_back(boats):
    assert set(boats.ontology.triples()) <= set(
        KnowledgeBase.from_owlready2(boats.to_owlready2()).ontology.triples()
    )


def test_a_store_keeps_and_removes_them(boats, tmp_path):
    with KnowledgeBase.open(tmp_path / "store") as kb:
        kb.add(tmp_path / "boats.ttl")
    with KnowledgeBase.open(tmp_path / "store") as kb:
        assert set(kb.ontology.triples()) == set(boats.ontology.triples())
        kb.remove(f':ada :link <{LINK}> ; :name "zhou"@zh-classical .')
    with KnowledgeBase.open(tmp_path / "store") as kb:
        assert len(kb.ontology.rows) == len(boats.ontology.rows) - 2


@pytest.mark.slow
@pytest.mark.needs("java", "jpype", "owlready2")
def test_hermit_takes_them(boats):
    assert boats.query("Boat and link some Thing", world="open").iris == {ODD + "ada", ODD + "bea"}


@pytest.mark.slow
def test_questions_are_generated_and_verified(cli, write, tmp_path):
    facts = (
        f":{name} a :{'Skiff' if n % 2 else 'Barge'} ; :hasColour :{('red', 'green', 'blue')[n % 3]} ; "
        f":madeOf :{'oak' if n < 4 else 'steel'} ; rdfs:seeAlso <{LINK}> ; "
        f'rdfs:label "{name}", "a"@zh-classical .'
        for n, name in enumerate(["ada", "bea", "cleo", "dora", "edna", "fay", "gwen", "hope", "iris"])
    )
    path = write(BOATS.partition(":ada")[0] + ":Barge rdfs:subClassOf :Boat .\n" + "\n".join(facts))
    assert cli("generate", "--kb", path, "-n", 20, "--out", tmp_path / "set").code == 0
    assert cli("verify", tmp_path / "set").code == 0
    assert ODD + "ada" in (tmp_path / "set" / "ontology.ttl").read_text(encoding="utf-8")


@pytest.mark.slow
def test_galen_is_the_same_in_both_syntaxes(data):
    stem = data / "classification" / "hermit" / "galen-ians-full-undoctored"
    one, other = (load_ontology(f"{stem}.{suffix}.gz") for suffix in ("xml", "ofn"))
    assert one.entities(Kind.CLASS) == other.entities(Kind.CLASS)
    assert "http://www.co-ode.org/ontologies/galen#1.0" in one.entities(Kind.CLASS)
    assert not one.unread
