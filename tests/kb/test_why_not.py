"""The definitions and rules under a class that is not derived."""

from collections import Counter

import pytest

from sorites import KnowledgeBase
from sorites.logic import axioms as ax
from sorites.logic import expressions as ex
from tests.kb.proof_checker import ProofChecker
from tests.kb.random_ontologies import NS, ontology_of
from tests.kb.test_reference import e, statement

pytestmark = pytest.mark.filterwarnings("ignore::sorites.errors.SoritesWarning")


def same(*texts):
    return ax.EquivalentClasses(tuple(map(e, texts)))


def why_not(statements, name="A"):
    kb = KnowledgeBase(ontology_of(map(statement, statements)))
    proof = kb.explain(NS + "a", e(name), "derived")
    assert ProofChecker(kb.ontology).faults(proof, ax.ClassAssertion(NS + "a", ex.Not(e(name)))) == []
    assert kb.explain(NS + "a", e(name), "derived", brief=True).premises == ()
    return proof


def lines(proof):
    return [line.lstrip("│├└─ ") for line in str(proof).splitlines()[1:]]


def test_a_definition_is_shown_with_the_part_that_fails():
    proof = why_not(["a: B", "a u 1975", same("A", "B and u some xsd:integer[< 1850]")])
    assert lines(proof) == [
        "A EquivalentTo B and u some xsd:integer[< 1850]  [its condition is not met]",
        "a Type not (B and u some xsd:integer[< 1850])  [a part fails]",
        "a Type not (u some xsd:integer[< 1850])  [none of its values is such]",
        "a u 1975  [asserted]",
        "(not xsd:integer[< 1850])(1975)  [dt-type]",
    ]
    assert proof.to_json()["format"] == 1


def test_a_rule_is_shown_with_its_nearest_misses():
    rule = "p(?x, ?y) ^ u(?y, ?n) ^ swrlb:add(?m, ?n, 1) ^ swrlb:lessThan(?m, 18) -> A(?x)"
    assert lines(why_not(["a p b", "a p c", "c u 30", "d u 3", rule])) == [
        f"{rule}  [its condition is not met]",
        "a p c  [asserted]",
        "c u 30  [asserted]",
        "swrlb:add(31, 30, 1)  [built-in]",
        "swrlb:lessThan(31, 18)  [this is false]",
        "a p b  [asserted]",
        "b Type not (u some rdfs:Literal)  [it has no value]",
    ]


@pytest.mark.parametrize(
    ("statements", "last"),
    [
        (["p some B < A and D"], "b Type not B  [nothing asserts or derives it]"),
        ([same("A", "B"), "p(?x, c) -> B(?x)"], "a p b  [asserted]"),
        (["p(?y, ?x) -> A(?x)"], "a Type not (inverse p some owl:Thing)  [it has no value]"),
        (["p(?x, ?y) ^ differentFrom(?x, ?y) -> A(?x)"], "differentFrom(a, b)  [nothing known makes"),
        (["p(?x, ?y) ^ B(?z) -> A(?x)"], "B(?z)  [nothing known makes this true]"),
        (["a: q some C", "B and q some C < A"], "a Type not B  [nothing asserts or derives it]"),
        (["B(?x) -> A(c)", "B < A"], None),
    ],
)
def test_what_is_blamed(statements, last):
    shown = lines(why_not(["a p b", *statements]))
    assert shown[-1].startswith(last) if last else shown == []


@pytest.mark.parametrize("axiom", ["p only B < A", "p(?x, ?y) ^ (not C)(?x) -> A(?x)"])
def test_a_condition_that_the_engine_cannot_use_is_not_said_to_fail(axiom):
    assert [step.step for step in why_not(["a p b", "b: B", axiom]).premises] == ["not-used"]


def test_cycles_end():
    cyclic = ["a p b", "b p a", same("A", "p some B"), same("B", "p some A"), "A(?x) ^ p(?x, ?y) -> A(?y)"]
    assert len(lines(why_not(cyclic))) < 60


def test_many_rules_and_many_values_are_cut_short():
    rules = [f"p(?x, ?y) ^ A(?y) ^ u(?x, {n}) -> A(?x)" for n in range(50)]
    facts = [f"{x} p {y}" for x in "abcde" for y in "abcde"] + [f"{x} u {n}" for x in "abcde" for n in (0, 1)]
    proof = why_not(rules + facts)
    assert [step.step for step in proof.premises] == ["not-met"] * 8 + ["not-followed"]
    assert Counter(step.step for step in proof.walk())["not-met"] <= 30
    values = [f"a u {n}" for n in range(2100)]
    wide = why_not([*values, "u value -1 < A", "u(?x, ?n) ^ swrlb:lessThan(?n, 0) -> A(?x)"])
    assert [step.step for step in wide.premises] == ["not-met", "not-met"]
    assert len(lines(wide)) < 20


def test_a_missing_value_is_blamed_on_the_rule_that_could_give_it(kitchen):
    assert lines(kitchen.explain("banana", "sharesTasteWith value lemon"))[1:] == [
        "banana hasTaste sweet  [asserted]",
        "lemon Type not (hasTaste value sweet)  [its values are others]",
        "lemon hasTaste sour  [asserted]",
    ]
    assert len(lines(kitchen.explain("banana", "sharesTasteWith some {lemon, lime}"))) == 10


def test_a_missing_value_is_blamed_on_a_chain_or_an_inverse():
    chain = ax.SubPropertyOf((ex.Role(NS + "p"), ex.Role(NS + "q")), ex.Role(NS + "r"))
    kb = KnowledgeBase(ontology_of([chain, *map(statement, ["a p b", "b q c", "d: A"])]))
    for thing, lacked in (("a", "r value d"), ("d", "inverse r value a")):
        assert lines(kb.explain(NS + thing, e(lacked), "derived")) == [
            "p o q SubPropertyOf r  [its condition is not met]",
            "a p b  [asserted]",
            "b Type not (q value d)  [its values are others]",
            "b q c  [asserted]",
        ]
