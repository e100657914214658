"""SKOS's axioms, SHACL's shapes, and Protégé's own built-ins."""

from datetime import UTC, datetime
from io import StringIO

import pytest

from sorites import KnowledgeBase, SoritesError, SoritesWarning
from sorites.logic.namespaces import SKOS
from tests.kb.small import found, kb_of

pytestmark = pytest.mark.filterwarnings("error")
THESAURUS = f"@prefix skos: <{SKOS}> . :poodle skos:broader :dog . :animal skos:narrower :dog ."


def test_skos_applies_without_an_import_and_is_not_saved(tmp_path):
    kb = kb_of(THESAURUS)
    assert found(kb, "broaderTransitive value animal") == "dog poodle"
    assert found(kb, "Concept") == "animal dog poodle"
    assert "broader SubPropertyOf broaderTransitive" in str(kb.prove("broaderTransitive(poodle, dog)"))
    assert [it.label for it in kb.classes()] == ["Concept"]
    assert kb.save(tmp_path / "a.ttl") == 2
    with pytest.raises(SoritesError, match="not asserted"):
        kb.remove("broader InverseOf narrower")
    kb.remove(":poodle skos:broader :dog .")
    assert found(kb, "Concept") == "animal dog"


@pytest.mark.parametrize("declaration", ["", "skos:exactMatch a owl:AnnotationProperty ."])
def test_a_skos_remark_on_a_class_stays_a_remark(declaration):
    kb = kb_of(f"{THESAURUS} {declaration} :Dog a owl:Class ; skos:exactMatch :dog .")
    assert found(kb, "Concept") == found(kb, "Thing") == "animal dog poodle"


@pytest.mark.parametrize(
    ("shapes", "said"),
    [
        ("", "Consistent."),
        (
            ":S a sh:NodeShape ; sh:property [ sh:path :p ; sh:minCount 1 ] .",
            "Its SHACL shape was not checked",
        ),
        (":S sh:targetClass :A . [] sh:targetNode :a .", "Its 2 SHACL shapes were not checked"),
    ],
)
def test_check_says_that_it_left_shapes_alone(shapes, said):
    checkup = kb_of(f"@prefix sh: <http://www.w3.org/ns/shacl#> . :a a :A . {shapes}").check()
    assert said in str(checkup)
    assert bool(checkup.to_json()["unchecked_shapes"]) == ("SHACL" in str(checkup)) == bool(shapes)


def room(atoms):
    facts = ':hall :l 3 ; :w 4 ; :built "1990-12-31"^^xsd:date . :out a owl:DatatypeProperty .'
    return kb_of(facts, f"l(?x, ?l) ^ w(?x, ?w) ^ built(?x, ?t) ^ {atoms} -> out(?x, ?r)")


@pytest.mark.parametrize(
    ("atoms", "results"),
    [
        ('swrlm:eval(?r, "l * w", ?l, ?w)', [12]),
        ('swrlm:eval(?r, "w - l - 2", ?l, ?w)', [-1]),
        ('swrlm:eval(?r, "-2^2^3 + 7 % l / (1 - 1.5e0)", ?l)', [-258]),
        ('swrlm:eval(?r, "sqrt(l^2 + pow(w, 2)) + floor(pi) + log(100) + ln(e)", ?w, ?l)', [11.0]),
        ('swrlm:eval(?r, "1 / (l - 3)", ?l)', []),
        ('swrlm:eval(?r, "sqrt(-l)", ?l)', []),
        ("swrlm:sqrt(?r, ?w)", [2.0]),
        ("swrlm:log(?r, 1)", [0.0]),
        ('temporal:duration(?r, "1991-01-01T00:00:00", ?t, temporal:Years)', [1]),
        ('temporal:duration(?r, ?t, "1991-03-01"^^xsd:date, "Days")', [60]),
        ('temporal:duration(?r, ?t, "now", "years")', [datetime.now(UTC).year - 1990]),
        ("temporal:add(?r, ?t, 2, temporal:Months)", [datetime(1991, 2, 28)]),
        ('temporal:before(?t, "1991") ^ temporal:after(?t, "1990-12-30") ^ swrlb:equal(?r, 1)', [1]),
        ('temporal:after(?t, "1990-12-30", temporal:Months) ^ swrlb:equal(?r, 1)', []),
        ('temporal:equals(?t, "1990-12-31T01:00:00+01:00") ^ swrlb:equal(?r, 1)', [1]),
        (
            'temporal:during(?t, "1990", "1991") ^ temporal:notDuring(?t, ?t, "1991") ^ swrlb:equal(?r, 1)',
            [1],
        ),
    ],
)
def test_proteges_built_ins(atoms, results):
    assert room(atoms)["hall"]["out"] == results


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("\"__import__('os').getcwd()\"", "not arithmetic"),
        ('"exit(1)"', "no function exit"),
        ('"l * w"', r"\?w is not among"),
        ("?t", "written in the rule"),
        (f'"{"(" * 300}1{")" * 300}"', "more than 500"),
    ],
)
def test_a_formula_is_arithmetic_or_an_error(formula, cause):
    with pytest.raises(SoritesError, match=cause):
        room(f"swrlm:eval(?r, {formula}, ?l)")


@pytest.mark.parametrize("suffix", ["ttl", "ofn", "omn", "owx"])
def test_a_formula_is_proved_and_saved_as_written(suffix, tmp_path):
    kb = room('swrlm:eval(?r, "w - l", ?l, ?w) ^ temporal:before(?t, "1991", temporal:Years)')
    assert 'swrlm:eval(1, "l, w: w - l", 3, 4)' in str(kb.prove("out(hall, 1)"))
    kb.save(path := tmp_path / f"rooms.{suffix}")
    assert "l, w" not in path.read_text()
    assert KnowledgeBase.load(StringIO(path.read_text()))["hall"]["out"] == [1]


def test_what_is_not_supported_is_named():
    with pytest.warns(SoritesWarning, match="compare the result of temporal:duration"):
        room('temporal:durationLessThan(2, ?t, "1991", "Days") ^ swrlb:equal(?r, 1)')
    with pytest.warns(SoritesWarning, match="does not take operands"):
        room('temporal:duration(?r, ?x, "1991", "Days")')
