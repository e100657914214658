"""What an ontology gains before it is asked about: names, things for texts, axioms and default objects."""

import pytest

from sorites import KnowledgeBase
from sorites.english.lexicon import Lexicon
from sorites.english.writer.narration import Narrator
from sorites.errors import SoritesError
from sorites.generator.preparation.enrichment import enriched
from sorites.generator.preparation.objects import default_objects, usable_objects
from sorites.logic.terms import local_name
from tests.generator.orchard import NS, load

pytestmark = pytest.mark.filterwarnings("ignore::sorites.errors.SoritesWarning")

KNOWN = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix schema: <https://schema.org/> .
@prefix foaf: <http://xmlns.com/foaf/0.1/> . @prefix dct: <http://purl.org/dc/terms/> .
"""


@pytest.fixture
def ontology(tmp_path):
    return lambda turtle, objects=None: enriched(load(tmp_path, KNOWN + turtle), None, objects)[0]


@pytest.fixture
def table(tmp_path):
    def read(text):
        (tmp_path / "rows.csv").write_text(text, encoding="utf-8")
        return enriched(KnowledgeBase.load(tmp_path / "rows.csv"), None)[0]

    return read


def facts(kb):
    return set(map(Narrator(Lexicon(kb)).fact, kb.ontology.facts()))


def objects(kb):
    return set(map(local_name, kb.query(default_objects(kb), "derived").iris))


@pytest.mark.parametrize(
    ("said", "label"),
    [
        ('schema:name "Ann Lee"', "Ann Lee"),
        ('foaf:name "Anne"@fr, "Ann Lee"@en', "Ann Lee"),
        (':fullName "Ann  Lee"', "Ann Lee"),
        ('foaf:givenName "Ann" ; foaf:familyName "Lee"', "Ann Lee"),
        ('dct:title "Emma"', "Emma"),
        (':name "Ann" ; :title "Director"', "Ann"),
        (':productName "Tea"', "Tea"),
        (':productName "Tea" ; :supplierName "Acme"', "e1"),
        ('rdfs:label "Annie" ; :name "Ann Lee"', "Annie"),
        ('rdfs:label "mRNA_region"', "mRNA region"),
    ],
)
def test_a_thing_is_called_by_its_surest_name(ontology, said, label):
    assert Lexicon(ontology(f":e1 a :Entry ; {said} .")).label(NS + "e1") == label


def test_a_title_that_many_share_is_no_name(table):
    kb = table("id,title\ne1,Director\ne2,Director\n")
    assert facts(kb) == {"E1 has Director as its title.", "E2 has Director as its title."}


def test_a_tagged_name_takes_no_article_and_its_classs_capitals(ontology):
    kb = ontology(":ahu_A1 a :AHU ; :feeds :vav_R190B, :exhaust_fan_E2B . :vav_R190B a :VAV .")
    assert {"AHU A1 feeds VAV R190B.", "AHU A1 feeds exhaust fan E2B."} <= facts(kb)


def test_texts_that_repeat_are_things(table):
    kb = table(
        "id,type,livesIn,color,motto\n"
        "lion,Animal,savanna,Brown,Roar\nzebra,Animal,Savanna,black|white,Run\n"
        "cow,Animal,savanna,black|white,Moo\nant,Animal,unknown,black,Work\n"
    )
    assert {"The zebra lives in the savanna.", "The lion is brown.", "The cow has the motto “Moo”."} <= facts(
        kb
    )
    assert set(map(local_name, kb.query("color min 2", "derived").iris)) <= {"zebra", "cow"}
    assert set(map(local_name, kb.query("livesIn some Thing", "derived").iris)) == {"lion", "zebra", "cow"}
    assert objects(kb) == {"lion", "zebra", "cow", "ant"}


def test_a_code_is_quoted(ontology):
    assert "Emma is in “en”." in facts(ontology(':Emma dct:language "en" . :Dune dct:language "en" .'))


def test_short_codes_that_differ_in_case_are_two_things(table):
    kb = table("id,holds\na,CO\nb,CO\nc,Co\nd,Co\n")
    assert len({value for _, value in kb.pairs("holds")}) == 2


@pytest.mark.parametrize(
    ("more", "asked"),
    [
        (':Red owl:equivalentClass [ owl:onProperty :shade ; owl:hasValue "red" ] .', None),
        ("", 'shade value "red"'),
    ],
)
def test_a_text_that_an_axiom_or_the_objects_need_stays_text(ontology, more, asked):
    kb = ontology(f':shade a owl:DatatypeProperty . :a :shade "red" . :b :shade "red" . {more}', asked)
    assert kb.query('shade value "red"', "derived").iris == {NS + "a", NS + "b"}


def test_rows_with_first_names_are_people_and_their_ids_are_not_amounts(table):
    kb = table(
        "Employee ID,First Name,Last Name,Department,Zip Code,Date of Birth,hired\n"
        "101,Ann,Lee,Sales,90210,1970-02-11,2015-03-01\n102,Bo,Chen,Sales,10001,1985-07-01,2019-06-11\n"
    )
    assert {
        "Ann Lee is a person.",
        "Ann Lee has Sales as their department.",
        "Ann Lee has the date of birth 1970-02-11.",
        "Ann Lee was hired on 2015-03-01.",
    } <= facts(kb)
    assert set(map(local_name, Lexicon(kb).left_out)) == {"First_Name", "Last_Name", "Zip_Code"}


@pytest.mark.parametrize(("kinds", "are_people"), [("Manager Engineers", True), ("Manager Printer", False)])
def test_a_table_of_occupations_is_of_people(table, kinds, are_people):
    kb = table("id,type\n" + "".join(f"r{n},{kind}\n" for n, kind in enumerate(kinds.split())))
    assert any(noun.plural == "people" for noun in Lexicon(kb).nouns.values()) == are_people


def test_properties_that_read_alike_mean_the_same(ontology):
    kb = ontology(":paw dct:isPartOf :leg . :dog dct:hasPart :leg .")
    assert kb.query("isPartOf value dog", "derived").iris == {NS + "leg"}
    assert kb.query("hasPart value paw", "derived").iris == {NS + "leg"}


def test_facts_that_contradict_their_vocabulary_are_refused(ontology):
    with pytest.raises(SoritesError, match="contradict what their vocabulary means"):
        ontology("dct:hasPart a owl:AsymmetricProperty . :dog dct:hasPart :tail ; dct:isPartOf :tail .")


def test_an_ontology_that_needs_nothing_is_left_alone(tmp_path):
    kb = load(tmp_path, ":ann a :Person ; :knows :bob .")
    assert enriched(kb, None) == (kb, [])


def many(template, count):
    return "\n".join(template.format(n=n, m=n % 2) for n in range(count))


CARS = many(":car{n} a :Car ; :hasOwner :owner{m} ; :hasColor :color{m} ; :weight {n} .", 8)
CARS += many(":owner{n} a :Person ; :age 4{n} . :color{n} a :Color .", 2)


def test_the_objects_are_what_most_is_said_of(ontology):
    assert objects(ontology(CARS)) == {f"car{n}" for n in range(8)}


def test_the_ontology_may_name_its_objects(ontology):
    assert objects(ontology(CARS + "<urn:orchard> a owl:Ontology ; sorites:objects :Color .")) == {
        "color0",
        "color1",
    }


def test_every_row_is_an_object_however_many_classes_or_none(table):
    kb = table("id,type,size\n" + many("r{n},Kind{n},{n}", 15) + "\nr15,,15\n")
    assert objects(kb) == {f"r{n}" for n in range(16)}


def test_ids_and_namesakes_stay_out_of_scenes(ontology):
    labelled = "\n".join(
        f':c{n} a :City ; rdfs:label "{name}" .' for n, name in enumerate(["Rome", "Oslo", "Bern", "Bern"])
    )
    kb = ontology(labelled + ":c9 a :City .")
    found, notes = usable_objects(kb, Lexicon(kb), kb.parse("City"), 0)
    assert found == [NS + "c0", NS + "c1"]
    assert notes == [
        "Left out, as they have an id and no label: 1.",
        "Left out, as their labels do not tell them apart: 2.",
    ]
