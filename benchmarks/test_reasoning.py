"""Loading plus reasoning, queries and start-up, beside the peers."""

import gzip
import subprocess
import sys
from functools import partial
from itertools import count

import pyoxigraph as ox
import pytest

from benchmarks import peers, workloads
from benchmarks.workloads import EX
from sorites import KnowledgeBase
from sorites.kb.io.oxigraph import quads_of
from sorites.logic.expressions import Class, Role

pytestmark = [
    pytest.mark.filterwarnings("ignore::sorites.SoritesWarning"),
    pytest.mark.needs("clingo", "nmo_python", "reasonable"),
]
UB = "http://swat.cse.lehigh.edu/onto/univ-bench.owl#"


def beside(compare, case, kb, triples, meaning, engines=(peers.nemo, peers.clingo)):
    """A peer must reach the same number of facts, or the comparison means nothing."""
    for engine in engines:
        run, count_facts = engine(kb, triples, meaning)
        assert (
            count_facts(compare(case, engine.__name__, run, rounds=1)) == len(kb._state.facts.of(meaning)) > 0
        )


@pytest.mark.parametrize("copies", [1, 10])
def test_lubm(compare, data, tmp_path, copies):
    case, schema = f"LUBM(1) x {copies}: load and reason", data / "lubm/univ-bench.owl"
    facts = workloads.lubm_copies(data, copies, tmp_path / "lubm.nt")
    rounds = 7 if copies == 1 else 3
    kb = compare(case, "sorites", lambda: KnowledgeBase.load(schema, facts), rounds)
    compare(case, "pyoxigraph.parse alone", lambda: peers.parse_only(schema, facts), rounds)
    beside(compare, case, kb, facts, Class(UB + "Person"), [peers.nemo])
    both = peers.as_turtle_file(schema, facts)
    compare(case, "reasonable", lambda: peers.run_reasonable(both), rounds=1)


def test_memory_for_a_million_triples(note, data, tmp_path):
    facts = workloads.lubm_copies(data, 10, tmp_path / "lubm.nt")
    script = (
        "import re, sys; from sorites import KnowledgeBase; "
        "KnowledgeBase.load(*sys.argv[1:]).query('Person');"
        "print(re.search(r'VmHWM:\\s*(\\d+)', open('/proc/self/status').read())[1])"
    )
    command = [sys.executable, "-Wignore", "-c", script, data / "lubm/univ-bench.owl", facts]
    note(f"Peak memory for LUBM(1) x 10: {int(subprocess.check_output(command)) / 1024:.0f} MB")


def test_one_change(compare, data, tmp_path):
    """In wall time, since SPARQL is answered by another process."""
    files = data / "lubm/univ-bench.owl", workloads.lubm_copies(data, 6, tmp_path / "lubm.nt")
    kb, department = KnowledgeBase.load(*files), "http://www.Department0.University0.edu"
    heads, new, old = f"SELECT ?x {{ ?x <{UB}worksFor> <{department}> }}", count(), count()
    before = len(kb.sparql(heads))

    def add():
        kb.add(f"<{EX}new{next(new)}> <{UB}headOf> <{department}> .")
        return len(kb.sparql(heads))

    def remove():
        kb.remove(f"<{department}/FullProfessor{next(old)}> <{UB}worksFor> <{department}> .")

    for name, change in (("add one fact, then ask in SPARQL", add), ("remove one fact", remove)):
        compare(case := f"100,000 individuals: {name}", "sorites", change, rounds=5, clock="wall")
        compare(case, "a full load", lambda: KnowledgeBase.load(*files), clock="wall")
    assert add() == before + 1


def test_one_witness(compare, tmp_path):
    rule = "Person(?a) ^ Person(?b) ^ age(?a, ?x) ^ age(?b, ?y) ^ swrlb:greaterThan(?x, ?y) -> Elder(?a)"
    for people, name in ((40_000, "sorites"), (4_000, "a tenth of the people")):
        (kb := KnowledgeBase()).add(
            ":Elder a owl:Class . " + "".join(f":p{n} a :Person ; :age {n} ." for n in range(people))
        )
        view = compare(
            "A rule that needs one witness, on 40,000 people", name, partial(kb.with_facts, rules=rule)
        )
        assert len(view.query("Elder")) == people - 1


def test_owl2bench(compare, data, tmp_path):
    case, facts = "OWL2Bench RL(1): load and reason", tmp_path / "bench.nt"
    facts.write_bytes(gzip.decompress((data / "owl2bench/OWL2RL-1.nt.gz").read_bytes()))
    kb = compare(case, "sorites", lambda: KnowledgeBase.load(facts))
    largest = Role(kb.names.resolve("hasSameHomeTownWith", ["object property"]))
    beside(compare, case, kb, facts, largest)


def test_swrl_rules(compare, tmp_path):
    case, rules = "13 SWRL rules on 60,000 people: load and reason", tmp_path / "family.swrl"
    rules.write_text(workloads.FAMILY_RULES, encoding="utf-8")
    facts = workloads.families(60_000, tmp_path / "families.nt")
    kb = compare(case, "sorites", lambda: KnowledgeBase.load(facts, rules=rules, unique_names=True))
    beside(compare, case, kb, facts, Role(EX + "hasYoungerAdultCousin"))


def test_transitive_chain(compare, tmp_path):
    case, facts = "Transitive chain of 2,000: load and reason", workloads.chain(2000, tmp_path / "chain.nt")
    kb = compare(case, "sorites", lambda: KnowledgeBase.load(facts))
    # nemo takes minutes over the 2,000 rounds.
    beside(compare, case, kb, facts, Role(EX + "before"), [peers.clingo])


def test_kitchen_query(compare, kitchen):
    case, times = "Kitchen: a parsed three-clause query, answers as IRIs", 2000
    expression = kitchen.parse("Fruit and hasTaste value sweet and not (hasColor value red)")
    (store := ox.Store()).extend(quads_of(kitchen._state.triples(inferred=True)))

    def ours():
        return [kitchen.query(expression).iris for _ in range(times)][-1]

    def theirs(query):
        return lambda: [frozenset(row[0].value for row in store.query(query)) for _ in range(times)][-1]

    written = (
        "PREFIX : <urn:sorites:kitchen#> "
        "SELECT ?x { ?x a :Fruit ; :hasTaste :sweet . FILTER NOT EXISTS { ?x :hasColor :red } }"
    )
    assert compare(case, "sorites", ours, 5, times) == compare(
        case, "SPARQL in Oxigraph", theirs(written), 5, times
    )


@pytest.mark.parametrize(
    "arguments", [["--help"], ["query", "Fruit and hasTaste value sour"]], ids=lambda a: a[0]
)
def test_start_up(compare, arguments):
    def run(*command):
        return lambda: subprocess.run([sys.executable, *command], check=True, capture_output=True)

    case = f"sorites {arguments[0]}: wall time"
    compare(case, "sorites", run("-m", "sorites", *arguments), rounds=5, clock="wall")
    compare(case, "python importing NumPy", run("-c", "import numpy"), rounds=5, clock="wall")
