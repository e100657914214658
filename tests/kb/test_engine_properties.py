"""The engine on random ontologies, against judges that share no code with it.

For a long hunt: `pytest tests/kb/test_engine_properties.py` with `SORITES_EXAMPLES=5000`.
"""

import os
from dataclasses import replace

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from sorites import KnowledgeBase
from sorites.kb.knowledge_base import state_of
from sorites.kb.ontology import Ontology
from sorites.kb.reference import Reference
from sorites.kb.reference.facts import by_value
from sorites.logic import axioms as ax
from sorites.logic import expressions as ex
from sorites.logic.axioms import Contradiction
from sorites.logic.namespaces import SAME_AS, TYPE
from sorites.logic.syntax.printing import manchester, show
from sorites.logic.terms import is_blank
from sorites.logic.vocabulary import Kind
from tests.kb.agreement import assert_agreement, facts_of
from tests.kb.proof_checker import ProofChecker
from tests.kb.random_ontologies import (
    CLASSES,
    DATA_PROPERTIES,
    INDIVIDUALS,
    OBJECT_PROPERTIES,
    check,
    ontology_of,
)
from tests.kb.test_reference import Q, R, statement
from tests.kb.test_sparql_translation import answerer, definitions

pytestmark = pytest.mark.filterwarnings("ignore::sorites.errors.SoritesWarning")


def _undermines_itself(kb):
    """Whether taking names to differ is what makes them the same. Then there is no least fixpoint."""
    steps = (step for proof in kb.contradictions if proof.step == "eq-diff1" for step in proof.walk())
    assumed = {step.conclusion.individuals for step in steps if step.step == "unique-names"}
    return bool(assumed) and assumed.isdisjoint(Reference.of(kb.ontology).pairs(SAME_AS))


def _both(axioms, draw):
    """The reference reads the axioms themselves, so the engine's trip through RDF is judged too."""
    kb = KnowledgeBase(ontology_of(axioms), unique_names=draw.rng.random() < 0.3)
    if _undermines_itself(kb):
        kb = KnowledgeBase(kb.ontology)
    declared = (ax.ClassAssertion(name, ex.THING) for name in INDIVIDUALS)
    return kb, Reference([*axioms, *declared], kb.unique_names)


def the_facts_are_the_references(axioms, draw):
    assert_agreement(*_both(axioms, draw))


def adding_is_loading_afresh(axioms, draw):
    whole, reference = _both(axioms, draw)
    parts = [[], [], []]
    for axiom in axioms:
        draw.rng.choice(parts).append(axiom)
    kb = KnowledgeBase(ontology_of(parts[0]), whole.unique_names)
    kb.add(parts[1])
    before = facts_of(kb)
    view = kb.with_facts(parts[2])
    assert_agreement(view, reference, f"after adding {[[*map(show, part)] for part in parts[1:]]}")
    assert facts_of(kb) == before
    _assert_facts_are_proved(view, ProofChecker(view.ontology, view.unique_names, reference))


def _statements(ontology):
    yield from ontology.axioms
    for fact in ontology.facts():
        yield replace(fact, object=by_value(fact.object)) if isinstance(fact, ax.PropertyAssertion) else fact


def removing_is_loading_afresh(axioms, draw):
    kb, _ = _both(axioms, draw)
    removed = [axiom for axiom in axioms if draw.rng.random() < 0.3]
    # One axiom may be two in RDF, and share one of them with an axiom that is kept.
    gone = set(_statements(ontology_of(removed)))
    kept = [axiom for axiom in _statements(kb.ontology) if axiom not in gone]
    kb.remove(removed)
    assert_agreement(kb, Reference.of(ontology_of(kept), kb.unique_names), f"without {[*map(show, removed)]}")


def _triples(kb):
    return sorted(kb.sparql("SELECT * { ?s ?p ?o }").to_tsv().splitlines())


def facts_come_and_go_as_if_loaded_afresh(axioms, draw):
    # Most are inconsistent, and would only ever be reasoned afresh.
    kb = KnowledgeBase(ontology_of([]), unique_names=draw.rng.random() < 0.3)
    for axiom in axioms:
        if not (view := kb.with_facts([axiom])).contradictions:
            kb = view
    earlier = kb.with_facts()
    for _ in range(6):
        facts = list(kb.ontology.facts())
        if facts and draw.rng.random() < 0.7:
            kb.remove(draw.rng.sample(facts, min(len(facts), draw.rng.choice([1, 1, 3]))))
        else:
            kb.add(draw.fact())
        fresh = KnowledgeBase(Ontology(kb.ontology.terms, kb.ontology.rows, {}), kb.unique_names)
        assert (facts_of(kb), bool(kb.contradictions)) == (facts_of(fresh), bool(fresh.contradictions))
        assert kb.ontology.entities(Kind.INDIVIDUAL) == fresh.ontology.entities(Kind.INDIVIDUAL)
        assert kb.ontology.survey.entities == fresh.ontology.survey.entities
        assert _triples(kb) == _triples(fresh)
    assert _triples(earlier) == _triples(KnowledgeBase(earlier.ontology, kb.unique_names))
    if not _undermines_itself(kb):
        _assert_facts_are_proved(
            kb, ProofChecker(kb.ontology, kb.unique_names, Reference.of(kb.ontology, kb.unique_names))
        )


def answers_are_the_references_and_sparqls(axioms, draw):
    kb, reference = _both(axioms, draw)
    by_sparql = answerer(reference)
    datatypes = definitions(axioms)
    for expression in (draw.expression(3) for _ in range(5)):
        answers, expected = kb.query(expression, "derived"), reference.instances(expression)
        assert answers.iris == {name for name in expected if not is_blank(name)}, manchester(expression)
        assert by_sparql(expression, datatypes) == expected, manchester(expression)


def sparql_sees_the_same_facts(axioms, draw):
    kb, reference = _both(axioms, draw)
    for name in OBJECT_PROPERTIES + DATA_PROPERTIES:
        rows = kb.sparql(f"SELECT * {{ ?s <{name}> ?o }}").terms()
        assert {(row["s"], by_value(row["o"])) for row in rows} == reference.pairs(name), name
    for name in CLASSES:
        assert {row["s"] for row in kb.sparql(f"SELECT * {{ ?s a <{name}> }}")} == reference.members(name), (
            name
        )


def _assert_facts_are_proved(kb, checker):
    facts = sorted(facts_of(kb), key=str)
    for s, p, o in facts[:: 1 + len(facts) // 100]:
        fact = ax.ClassAssertion(s, ex.Class(o)) if p == TYPE else ax.PropertyAssertion(s, p, o)
        proof = state_of(kb).prove(ax.SameIndividual((s, o)) if p == SAME_AS else fact)
        assert proof is not None, show(fact)
        assert checker.faults(proof, fact) == []
    for proof in kb.contradictions:
        assert checker.faults(proof, Contradiction()) == []


def every_fact_has_a_valid_proof(axioms, draw):
    kb, reference = _both(axioms, draw)
    checker = ProofChecker(kb.ontology, kb.unique_names, reference)
    _assert_facts_are_proved(kb, checker)
    for fact in (draw.fact() for _ in range(5)):
        assert (state_of(kb).prove(fact) is None) == (reference.depth(fact) is None), show(fact)


def every_answer_and_non_answer_is_explained(axioms, draw):
    kb, reference = _both(axioms, draw)
    checker = ProofChecker(kb.ontology, kb.unique_names, reference)
    for expression in (draw.expression(3) for _ in range(3)):
        for name in INDIVIDUALS:
            truth = expression if reference.holds(name, expression) else ex.Not(expression)
            assert (
                checker.faults(kb.explain(name, expression, "derived"), ax.ClassAssertion(name, truth)) == []
            )


def a_missed_class_is_blamed_on_what_fails(axioms, draw):
    kb, reference = _both(axioms, draw)
    checker, unusable = ProofChecker(kb.ontology, kb.unique_names, reference), {u.axiom for u in kb.unusable}
    for kind in map(ex.Class, CLASSES):
        for name in sorted({*INDIVIDUALS} - reference.members(kind.iri)):
            proof = kb.explain(name, kind, "derived")
            assert checker.faults(proof, ax.ClassAssertion(name, ex.Not(kind))) == []
            for way in proof.premises:
                assert way.step != "not-used" or way.conclusion in unusable, str(proof)
                is_blamed = any(it.step.startswith(_FAILURES) for it in way.walk() if it is not way)
                assert way.step != "not-met" or is_blamed, str(proof)


_FAILURES = ("not-", "unmatched", "built-in-fails", "dt-type")
LAWS = [
    the_facts_are_the_references,
    adding_is_loading_afresh,
    removing_is_loading_afresh,
    facts_come_and_go_as_if_loaded_afresh,
    answers_are_the_references_and_sparqls,
    sparql_sees_the_same_facts,
    every_fact_has_a_valid_proof,
    every_answer_and_non_answer_is_explained,
    a_missed_class_is_blamed_on_what_fails,
]
EXAMPLES = int(os.environ.get("SORITES_EXAMPLES", 100))


@pytest.mark.parametrize(
    ("examples", "crowd"),
    [
        (10, 0),
        *(pytest.param(*sizes, marks=pytest.mark.slow) for sizes in [(EXAMPLES, 0), (EXAMPLES // 10, 25)]),
    ],
)
@pytest.mark.parametrize("law", LAWS)
def test_on_random_ontologies(law, examples, crowd):
    @settings(max_examples=examples, phases=[Phase.generate])
    @given(st.integers(0, 2**32))
    def run(seed):
        check(law, seed, crowd=crowd)

    run()


_LATE_MERGE = ["a: A", "A < B", "B < C", "C < q max 1", "a q a", "a q b"]


@pytest.mark.parametrize("comparison", ["notEqual", "differentFrom"])
@pytest.mark.parametrize("head", ["D(?y)", ""])
def test_a_rule_that_compares_names_waits_for_merges(comparison, head):
    first = [*map(statement, ["a p b", f"p(?x, ?y) ^ {comparison}(?x, ?y) -> {head}"])]
    later = [*map(statement, _LATE_MERGE)]
    before = KnowledgeBase(ontology_of(first), unique_names=True)
    assert before.query("D", "derived").iris or before.contradictions
    for kb in (KnowledgeBase(ontology_of(first + later), unique_names=True), before.with_facts(later)):
        assert (kb.query("D", "derived").iris, kb.contradictions) == (set(), ())


def test_a_rule_may_merge_the_names_that_it_found_unequal():
    axioms = [
        *map(statement, ["a u 1", "b u 1", "u(?x, ?n) ^ u(?y, ?n) ^ notEqual(?x, ?y) -> sameAs(?x, ?y)"])
    ]
    kb = KnowledgeBase(ontology_of(axioms))
    assert kb.query("{a}", "derived").labels == ["a", "b"]
    assert_agreement(kb, Reference.of(kb.ontology))


@pytest.mark.parametrize(
    "statements",
    [
        ["a: p some (q value b)", ax.SubPropertyOf((Q,), R), "p some (r value b) < D"],
        ["a: r only owl:Nothing", "r only B < D"],
    ],
)
def test_one_restriction_implies_another(statements):
    assert KnowledgeBase(ontology_of(map(statement, statements))).query("D", "derived").labels == ["a"]
