"""How much work a change, a rule or a query does, and where each stops. Work is counted, and never timed."""

import math
import os
import subprocess
import sys
from random import Random

import pytest

from sorites import KnowledgeBase, SoritesError
from sorites.kb.query.sparql.engine import SparqlEngine
from sorites.kb.reasoners.rl import joins
from tests.kb import test_engine_properties as laws
from tests.kb.random_ontologies import check
from tests.kb.small import found, kb_of

STAFF = """
:worksIn rdfs:subPropertyOf :isIn ; rdfs:range :Place ; owl:inverseOf :employs .
:isIn a owl:TransitiveProperty .
[ a owl:Restriction ; owl:onProperty :worksIn ; owl:someValuesFrom :Place ] rdfs:subClassOf :Worker .
:lab :isIn :wing . :wing :isIn :site . :lab :isIn :annex . :annex :isIn :site . :bob owl:sameAs :rob .
""" + "".join(f":p{n} :worksIn :lab ." for n in range(50))
ENDLESS = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p }"


def test_a_removed_fact_takes_only_what_rested_on_it(monkeypatch):
    kb = kb_of(STAFF)
    monkeypatch.setattr("sorites.kb.reasoners.rl.reasoning.reason", None)
    monkeypatch.setattr("sorites.kb.ontology.survey", _of_few_triples)
    kb.remove(":p0 :worksIn :lab . :wing :isIn :site .")
    assert (len(kb.query("Worker")), "p0" in kb) == (49, False)
    assert found(kb, "isIn value site and not Worker") == "annex lab"
    assert "annex isIn site" in str(kb.prove("isIn(p1, site)"))


def _of_few_triples(terms, rows):
    from sorites.kb.io.mapping.triple_index import survey

    assert len(rows) < 10
    return survey(terms, rows)


def test_names_part_when_what_merged_them_goes():
    kb = kb_of(":key a owl:InverseFunctionalProperty . :a :key :k ; a :A . :b :key :k . :c :key :l .")
    assert found(kb, "A") == "a b"
    kb.remove(":b :key :k .")
    assert found(kb, "A") == "a"


def test_sparql_is_sent_only_what_changed(monkeypatch):
    kb, sent, change = kb_of(STAFF), [], SparqlEngine.change

    def workers(of):
        return len(of.sparql("SELECT * { ?x a :Worker }", time_limit=math.inf))

    assert workers(kb) == 50
    monkeypatch.setattr(
        SparqlEngine, "change", lambda *given: (sent.append("".join(given[2:])), change(*given))
    )
    view = kb.with_facts(":rob :worksIn :lab .")
    kb.remove(":p0 :worksIn :lab .")
    assert [workers(view), workers(kb), workers(view)] == [52, 49, 52]
    assert max(lines.count("\n") for lines in sent) < 40


def people(count):
    ages = Random(0).sample(range(10 * count), count)
    facts = "".join(f":p{n} a :Person ; :age {age} ; :team :t{n % 2} ." for n, age in enumerate(ages))
    return f":Adult a owl:Class . {facts}"


@pytest.mark.parametrize(
    ("body", "left_out"),
    [
        ("Person(?a) ^ Person(?b) ^ age(?a, ?x) ^ age(?b, ?y) ^ swrlb:greaterThan(?x, ?y)", 1),
        ("age(?b, ?y) ^ team(?b, ?t) ^ team(?a, ?t) ^ age(?a, ?x) ^ swrlb:lessThan(?x, ?y)", 2),
        ("Person(?b) ^ Person(?a) ^ differentFrom(?a, ?b)", 0),
    ],
)
def test_one_witness_is_enough(body, left_out, monkeypatch):
    monkeypatch.setenv("SORITES_MAX_MATCHES", "1000000")  # A quarter of the pairs, before any is compared.
    monkeypatch.setenv("SORITES_MAX_FACTS", "20000")
    kb = kb_of(people(1000), f"{body} -> Adult(?a)", unique_names=True)
    assert len(adults := kb.query("Adult")) == 1000 - left_out
    assert kb.prove(f"Adult({adults.labels[0]})")


@pytest.mark.filterwarnings("ignore::sorites.SoritesWarning")
@pytest.mark.parametrize("law", [laws.the_facts_are_the_references, laws.every_fact_has_a_valid_proof])
def test_the_search_for_witnesses_changes_no_result(law, monkeypatch):
    monkeypatch.setattr(joins, "_fans_out", lambda *_: True)
    for seed in range(laws.EXAMPLES // 4):
        check(law, seed)


def test_a_rule_that_tries_too_much_names_its_limit(monkeypatch):
    monkeypatch.setenv("SORITES_MAX_MATCHES", "100000")
    with pytest.raises(SoritesError, match=r"(?s)--max-matches.*swrlb:add"):
        kb_of(people(100), "age(?a, ?x) ^ age(?b, ?y) ^ swrlb:add(-1, ?x, ?y) -> Adult(?a)")


@pytest.mark.slow
def test_a_query_is_stopped_and_the_next_is_answered(cli):
    kb, other = KnowledgeBase.kitchen(), kb_of(STAFF)
    assert other.sparql("ASK { :p0 a :Worker }")
    with pytest.raises(SoritesError, match=r"after 0\.2 seconds; `time_limit=`"):
        kb.sparql(ENDLESS, time_limit=0.2)
    assert other.sparql("ASK { :p0 a :Worker }")
    assert kb.sparql("ASK { kitchen:lemon a kitchen:Fruit }")
    assert "--time-limit raises the limit" in cli("sparql", ENDLESS, "--time-limit", 0.2).err


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks")
def test_a_script_needs_no_guard_and_a_fork_keeps_its_answers_apart():
    script = """
import os
from sorites import KnowledgeBase
(kb := KnowledgeBase()).add(":a a :A .")
count = lambda: print(len(kb.sparql("SELECT * { ?x a :A }")), flush=True)
count()
if os.fork():
    os.wait()
else:
    kb.add(":b a :A .")
count()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert (done.stdout.split(), done.stderr) == (["1", "2", "1"], "")
