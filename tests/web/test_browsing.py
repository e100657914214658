"""The services behind the Query and Ontology pages."""

import pytest

from sorites import KnowledgeBase, SoritesError
from sorites.logic.expressions import NOTHING, THING
from sorites.web.messages import FLAGS, for_the_page
from sorites.web.services import listing
from sorites.web.services.knowledge import KnowledgeService
from tests.kb.small import EX, kb_of
from tests.paths import ROOT

PETS = """
Prefix: : <urn:x#>
Ontology:
ObjectProperty: eats
Class: Plant
Class: Meat DisjointWith: Plant
Class: Animal
Class: Beast EquivalentTo: Animal
Class: Grazer EquivalentTo: Animal and eats only Plant
Class: Cow SubClassOf: Animal, eats only Plant
Class: MadCow SubClassOf: Cow, eats some Meat
Individual: daisy Types: Cow
Individual: rex Types: Animal, eats some Meat
Individual: tom Types: Animal
"""


def served(kb):
    return KnowledgeService(lambda: kb, 20)


def names(listed):
    return [each["name"] for each in (listed["items"] if isinstance(listed, dict) else listed)]


@pytest.fixture(scope="module")
def pets(tmp_path_factory):
    (path := tmp_path_factory.mktemp("pets") / "pets.omn").write_text(PETS, "utf-8")
    with pytest.warns(match="only in part"):
        return served(KnowledgeBase.load(path))


@pytest.fixture(scope="module")
def cook(kitchen):
    return served(kitchen)


def test_the_tree_is_the_inferred_one(pets):
    def below(iri):
        return {it["name"]: it["inferred"] for it in pets.entities.branch(iri, 0, "")["items"]}

    assert list(below(THING.iri)) == ["owl:Nothing", "Animal", "Beast", "Meat", "Plant"]
    assert (below("urn:x#Beast"), below("urn:x#Grazer")) == ({"Grazer": False}, {"Cow": True})
    assert below(NOTHING.iri) == {"MadCow": True}
    cow, mad = map(pets.entities.entity, ("urn:x#Cow", "urn:x#MadCow"))
    assert cow["path"] == ["urn:x#Animal", "urn:x#Grazer", "urn:x#Cow"]
    assert (cow["unsatisfiable"], mad["unsatisfiable"]) == (False, True)
    with pytest.raises(SoritesError, match="not in the knowledge base"):
        pets.entities.entity("urn:x#Dog")


def test_a_query_gives_classes_with_their_proofs(pets):
    text = "Animal and eats only Plant"
    found = {
        it: names(pets.queries.classes(text, it, 0)) for it in ("subclasses", "equivalents", "superclasses")
    }
    assert found == {
        "subclasses": ["Cow", "MadCow"],
        "equivalents": ["Grazer"],
        "superclasses": ["Animal", "Beast"],
    }
    assert [
        steps[0]["conclusion"] for steps in pets.queries.class_proofs(text, "equivalents", "urn:x#Grazer")
    ] == [
        f"Grazer SubClassOf {text}",
        f"{text} SubClassOf Grazer",
    ]


@pytest.mark.parametrize(
    ("world", "verdicts"), [("closed", ["yes", "no", "yes"]), ("open", ["yes", "no", "open"])]
)
def test_either_world_is_explained(pets, world, verdicts):
    things = ("daisy", "rex", "tom")
    explained = [pets.queries.explain("eats only Plant", world, name) for name in things]
    assert [each["verdict"] for each in explained] == verdicts
    assert all(each["proof"] for each in explained)
    listed = names(pets.queries.instances("Animal and eats only Plant", world, 0))
    assert listed == [name for name, verdict in zip(things, verdicts, strict=True) if verdict == "yes"]


@pytest.mark.parametrize(
    ("before", "word", "offered"),
    [
        ("Fruit and hasColor value ", "ora", ["orangeColor"]),
        ("sharesTasteWith value ", "ora", ["orange"]),
        ("inverse (hasColor) value ", "ora", ["orange"]),
        ("{lemon, ", "oran", ["orange", "orangeColor"]),
        ("Fruit and not ", "lemo", []),
        ("Fruit ", "a", ["and"]),
        ("hasColor ", "o", ["only"]),
        ("hasColor value red ", "o", ["or"]),
        ("hasColor min 2 ", "Prim", ["PrimaryColor"]),
        ("calories some ", "in", ["xsd:integer"]),
        ("inverse ", "calor", []),
        ("", "'citrus fr", ["CitrusFruit"]),
    ],
)
def test_only_what_fits_is_offered(cook, before, word, offered):
    assert names(cook.completion.after(before, word)) == offered


def test_any_label_is_completed_whatever_its_accents():
    kb = kb_of(""":cello a :Thing1 ; rdfs:label "cello"@en, "violoncelle"@fr . :Érard a :Thing1 .
        :v a :Thing1 ; rdfs:label "viola d'amore", "Nr: 1"@de ;
            <http://www.w3.org/2004/02/skos/core#altLabel> "viole à cordes"@fr .""")
    service = served(kb)
    typed = {"violonc": "cello", "Era": "Érard", ":éRA": "Érard", "'viole à": "v", "'viola d\\'a": "v"}
    for text, name in (typed | {"'viola d\\": "v", "'Nr: ": "v", "Nr: 1": "v"}).items():
        assert names(service.completion.names(text, "")) == [name], text
    assert service.entities.entity(EX + "cello")["other_labels"] == [
        {"text": "violoncelle", "language": "fr"}
    ]


def test_long_lists_come_in_parts(kitchen, cook, monkeypatch):
    monkeypatch.setattr(listing, "MOST_LISTED", 10)
    fruits, iri = kitchen.query("Fruit"), kitchen["Fruit"].iri
    parts = [cook.entities.more(iri, "members", start)["items"] for start in range(0, len(fruits), 10)]
    assert [each["label"] for part in parts for each in part] == fruits.labels
    assert names(cook.entities.branch(THING.iri, 0, kitchen["Taste"].iri))[-1] == "Taste"


def test_what_it_offers_to_type_can_be_queried(kitchen, cook):
    for kb in (kitchen, KnowledgeBase.load(ROOT / "examples/family.ttl")):
        examples = served(kb).overview()["examples"]
        assert examples
        assert all(map(kb.query, examples))
    facts = [
        each["expression"] for each in cook.entities.entity(kitchen["lemon"].iri)["lists"]["facts"]["items"]
    ]
    assert all("lemon" in kitchen.query(each) for each in facts)
    assert "calories value 29" in facts


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("it is no longer at /a: say where it is with `dataset=`", "it is no longer at /a"),
        (
            "It cannot tell. Pass `complete=True`, or raise `time_limit=`",
            "It cannot tell. Raise the server's --time-limit",
        ),
        ("Try: `a`; `b`. Fine, or not", "Try: `a`; `b`. Fine, or not"),
    ],
)
def test_no_message_names_a_flag_that_the_server_lacks(cli, monkeypatch, message, shown):
    monkeypatch.setenv("COLUMNS", "200")
    assert for_the_page(message) == shown
    assert FLAGS.issubset(cli("serve", "--help").out.split())
