from random import Random

import pytest

from sorites import KnowledgeBase
from sorites.errors import SoritesWarning
from sorites.logic import expressions as ex
from sorites.logic.axioms import ClassAssertion, PropertyAssertion
from sorites.logic.namespaces import KITCHEN, OPPOSITE, SCENE, TYPE
from sorites.logic.syntax.printing import manchester
from sorites.logic.terms import Literal
from sorites.perception.description import Description, Finding
from sorites.perception.evidence import objects_in
from sorites.perception.grounding import Grounder
from sorites.perception.seen import kind_of
from sorites.scenes.overlay import IS_PRESENT
from sorites.scenes.relations import relations_of
from tests.perception.told import row


@pytest.fixture(scope="module")
def grounder(kitchen):
    return Grounder(kitchen, None)


def labels(picture, expression, assume="all"):
    matches = picture.query(expression, assume)
    return [picture.label(it) for it in matches.sure], [picture.label(it) for it in matches.undecided]


@pytest.mark.parametrize(
    ("expression", "wanted"),
    [
        ("{apple}", ["apple"] * 3),
        ("{apple} and scene:leftOf value pot", ["apple"] * 2),
        ("scene:rightOf value apple", ["apple", "pot", "apple", "milk", "yogurt"]),
        ("scene:rightOf min 3 Fruit", ["milk", "yogurt"]),
        ("inverse scene:leftOf value milk", ["yogurt"]),
        ("canReplace value milk", ["milk", "yogurt"]),
        ("canReplace value milk and not {milk}", ["yogurt"]),
        ("inverse needs value applesauce and not scene:Present", ["knife"]),
        ("{applesauce} and needs exactly 2 scene:Present", ["applesauce"]),
        ("{red} and inverse hasColor exactly 1 (scene:Present and Fruit)", ["red"]),
    ],
)
def test_each_detection_is_an_individual_with_its_kinds_facts(grounder, expression, wanted):
    picture = grounder.ground(row("apple", "apple", "pot", "apple", "milk", "yogurt"))
    assert labels(picture, expression) == (wanted, [])


def random_expression(rng, depth, things):
    roles = [*OPPOSITE, *(KITCHEN + name for name in ("needs", "canReplace", "hasIngredient", "hasColor"))]
    role = ex.Role(rng.choice(roles), rng.random() < 0.3)
    if depth == 0:
        named = ex.Class(KITCHEN + rng.choice(["Fruit", "Food", "Dish", "Tool"]))
        thing = KITCHEN + rng.choice(things)
        return rng.choice([named, IS_PRESENT, IS_PRESENT, ex.OneOf((thing,)), ex.HasValue(role, thing)])
    first, second = (random_expression(rng, rng.randrange(depth), things) for _ in range(2))
    counting = rng.choice([ex.Min, ex.Max, ex.Exactly])(role, rng.randrange(3), first)
    junctions = [ex.And((first, second)), ex.Or((first, second)), ex.Not(first)]
    return rng.choice([*junctions, ex.Some(role, first), ex.Only(role, first), counting, ex.HasSelf(role)])


@pytest.mark.slow
def test_with_one_of_each_thing_it_agrees_with_the_engine_on_a_generated_scene(grounder):
    rng, things = Random(0), ["apple", "pot", "milk", "yogurt", "knife", "lemon", "lime", "egg"]
    for _ in range(4):
        picture = grounder.ground(row(*rng.sample(things, 5)))
        relations = relations_of({each.iri: each.box for each in picture.objects})
        present = [ClassAssertion(each.iri, IS_PRESENT) for each in picture.objects]
        world = grounder.kb.with_facts([*present, *(PropertyAssertion(*each) for each in relations)])
        for _ in range(40):
            expression = random_expression(rng, 3, things)
            matches, wanted = picture.instances(expression), world.query(expression, "derived").iris
            assert (set(map(kind_of, matches.sure)), matches.undecided) == (wanted, ()), manchester(
                expression
            )
            cautious = picture.instances(expression, "marked")
            sure = set(map(kind_of, cautious.sure))
            assert sure <= wanted <= sure.union(map(kind_of, cautious.undecided)), manchester(expression)
            for assume in ("all", "marked"):
                for each in picture.objects[:2]:
                    assert picture.explain(each, expression, assume).to_json()["steps"]


def test_a_pair_too_close_to_call_is_neither_in_nor_out(grounder):
    boxes = {"apple": (0.42, 0.1, 0.1, 0.1), "pot": (0.4, 0.5, 0.2, 0.2), "egg": (0.1, 0.5, 0.1, 0.1)}
    picture = grounder.ground(Description(tuple(Finding(name, 1, box) for name, box in boxes.items())))
    assert labels(picture, "scene:leftOf value pot") == (["egg"], ["apple"])
    assert labels(picture, "not (scene:leftOf value pot)") == (["pot"], ["apple"])
    assert labels(picture, "Fruit or scene:leftOf value pot") == (["egg", "apple"], [])


@pytest.mark.slow
def test_a_label_that_names_a_class_gives_what_holds_of_every_member(grounder):
    picture = grounder.ground(row("citrus fruit", "pot"))
    assert labels(picture, "Food and isRichIn value vitaminC", "marked") == (["citrus fruit"], [])
    for unsure in ("{lemon}", "hasColor value yellow"):
        assert labels(picture, unsure, "marked") == ([], ["citrus fruit"])
    assert labels(picture, "Berry or {apple}", "marked") == ([], [])
    assert "some-CitrusFruit Type Food" in str(
        picture.explain(picture.objects[0], ex.Class(KITCHEN + "Food"))
    )
    assert len(picture.instances(ex.Class(KITCHEN + "Fruit")).sure) == len(grounder.kb.query("Fruit")) + 1


@pytest.mark.filterwarnings("ignore:1 axiom is used only in part")
def test_an_ontology_of_classes_alone(tmp_path):
    (path := tmp_path / "zoo.omn").write_text(
        "Prefix: : <urn:zoo#>\nOntology:\nObjectProperty: eats\nClass: Plant\nClass: Animal\n"
        "Class: Zebra SubClassOf: Animal, eats some Plant\nClass: Rock\n"
    )
    picture = Grounder(KnowledgeBase.load(path), None).ground(row("zebra", "rock", "zebra"))
    assert labels(picture, "Animal and eats some Plant") == (["Zebra"] * 2, [])


def test_two_findings_of_one_thing_are_one_object_and_the_rest_is_reported(grounder):
    here, beside = (0.1, 0.1, 0.2, 0.2), (0.2, 0.1, 0.2, 0.2)
    found = [
        ("lime", 0.6, here),
        ("lemon", 0.8, here),
        ("fruit", 0.9, here),
        ("lemon", 0.7, beside),
        ("dog", 1, here),
    ]
    picture = grounder.ground(Description(tuple(Finding(*each) for each in found)))
    assert [(each.label, each.confidence) for each in picture.objects] == [("lemon", 0.8), ("lemon", 0.7)]
    assert [each.finding.label for each in picture.unlinked] == ["dog"]


@pytest.mark.parametrize(
    ("whole", "count"),
    [
        (("banana", 0.9, (0.1, 0.1, 0.42, 0.2)), 2),
        (("fruit", 0.9, (0.1, 0.1, 0.4, 0.2)), 2),
        (("banana", 0.9, (0, 0, 0.9, 0.9)), 3),
        (("pot", 0.9, (0.1, 0.1, 0.4, 0.2)), 3),
    ],
)
def test_a_box_round_a_group_is_no_more_of_them(grounder, whole, count):
    found = [whole, *(("banana", 0.8, (left, 0.1, 0.2, 0.2)) for left in (0.1, 0.3))]
    assert len(grounder.ground(Description(tuple(Finding(*each) for each in found))).objects) == count


def test_a_proof_ends_at_boxes_and_stated_facts(grounder):
    picture = grounder.ground(row("apple", "egg", "pot"))
    matches = picture.query("Fruit and scene:leftOf value pot")
    proof = picture.explain(matches.sure[0], matches.expression)
    leaves = [step for step in proof.to_json()["steps"] if not step["premises"]]
    assert {step["step"] for step in leaves} == {"detected", "boxes", "asserted"}
    placed = next(step for step in leaves if step["step"] == "boxes")
    assert placed["conclusion"] == "apple-1 leftOf pot-1"
    assert [each["confidence"] for each in placed["objects"]] == [0.99, 0.97]
    assert [each.label for each in objects_in([proof])] == ["apple", "pot"]


def test_triples_stand_alone(grounder):
    picture = grounder.ground(row("apple", "apple", "fruit"))
    first, second, third = (each.id for each in picture.objects)
    triples = set(picture.triples())
    assert triples >= {
        (first, SCENE + "leftOf", second),
        (second, KITCHEN + "hasColor", KITCHEN + "red"),
        (second, SCENE + "kind", KITCHEN + "apple"),
        (third, TYPE, KITCHEN + "Food"),
    }
    assert [it.lexical for *start, it in triples if start == [second, SCENE + "confidence"]] == ["0.9800"]
    assert not any("some#" in term for triple in triples for term in triple if not isinstance(term, Literal))


ABOUT_SCENES = f"""
@prefix scene: <{SCENE}> .
scene:leftOf a owl:ObjectProperty ; rdfs:subPropertyOf kitchen:beside . scene:Present a owl:Class .
kitchen:beside a owl:ObjectProperty , owl:SymmetricProperty . kitchen:AtHand a owl:Class .
"""


@pytest.fixture(scope="module")
def reasoning(kitchen):
    rule = "Fruit(?x) ^ beside(?x, ?y) ^ CuttingTool(?y) -> AtHand(?x)"
    return Grounder(kitchen.with_facts(ABOUT_SCENES, rules=rule), None)


def test_a_picture_gets_the_ontologys_axioms_and_rules(reasoning):
    picture = reasoning.ground(row("pot", "egg", "apple", "apple", "knife"))
    assert labels(picture, "beside value egg") == (["pot", "apple", "apple", "knife"], [])
    assert labels(picture, "{egg} and beside exactly 2 Fruit") == (["egg"], [])
    assert labels(picture, "AtHand") == (["apple", "apple"], [])
    assert labels(reasoning.ground(row("apple", "pot")), "AtHand") == ([], [])
    proof = picture.explain(picture.objects[3], ex.Class(KITCHEN + "AtHand"))
    assert "apple-2 leftOf knife-1  [boxes" in str(proof)
    assert [each.label for each in objects_in([proof])] == ["apple", "knife"]


def test_what_follows_from_a_pair_too_close_to_call_is_undecided(reasoning):
    boxes = {"apple": (0.42, 0.1, 0.1, 0.1), "knife": (0.4, 0.5, 0.2, 0.2)}
    picture = reasoning.ground(Description(tuple(Finding(name, 1, box) for name, box in boxes.items())))
    assert labels(picture, "AtHand") == labels(picture, "Fruit and not AtHand") == ([], ["apple"])


def test_a_rule_that_names_a_thing_seen_twice_says_that_it_is_not_applied(kitchen):
    kb = kitchen.with_facts(ABOUT_SCENES, rules="scene:leftOf(?x, egg) -> AtHand(?x)")
    assert labels(Grounder(kb, None).ground(row("pot", "egg")), "AtHand") == (["pot"], [])
    with pytest.warns(SoritesWarning, match="names “egg”"):
        Grounder(kb, None).ground(row("pot", "egg", "egg")).query("AtHand")
