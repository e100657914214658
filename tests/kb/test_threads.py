"""One knowledge base, shared."""

import pickle
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from sorites import KnowledgeBase
from sorites.errors import warn, warnings_muted
from sorites.kb.typical import with_typical_members
from tests.kb.small import EX, kb_of

pytestmark = pytest.mark.filterwarnings("ignore:.*used only in part")

FAMILY = """
:Parent owl:equivalentClass [ a owl:Restriction ; owl:onProperty :hasChild ; owl:someValuesFrom :Person ] .
:Parent rdfs:subClassOf :Person . :hasChild a owl:ObjectProperty . :age a owl:DatatypeProperty .
:ann :hasChild :bob ; :age 40 . :bob a :Person .
"""
_NEVER_WAIT = {"load", "kitchen", "coco", "open", "from_rdflib", "from_owlready2"}
_NEVER_WAIT |= {"ontology", "names", "unique_names", "rule_steps"}


@pytest.fixture(autouse=True)
def frequent_switches():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


def together(*jobs):
    with ThreadPoolExecutor(len(jobs)) as pool:
        return [future.result() for future in [pool.submit(job) for job in jobs]]


def pair(name):
    return f":{name} :hasChild :{name}_child ; :age {len(name)}.5 . :{name}_child a :Person .\n"


def writer(kb, letter, count):
    return lambda: [kb.add(pair(f"{letter}{number}")) for number in range(count)]


@pytest.mark.parametrize("count", [10, pytest.param(100, marks=pytest.mark.slow)])
def test_no_addition_is_lost(count):
    kb = kb_of(FAMILY)
    together(*(writer(kb, letter, count) for letter in "wxyz"))
    assert len(kb.query("Parent")) == 1 + 4 * count


@pytest.mark.slow
def test_a_store_keeps_every_addition_and_removal(tmp_path):
    with KnowledgeBase.open(tmp_path / "store") as kb:
        kb.add(f"@prefix : <{EX}> . {FAMILY}" + "".join(pair(f"old{number}") for number in range(10)))
        together(
            lambda: [kb.remove(pair(f"old{number}")) for number in range(10)],
            *(writer(kb, letter, 10) for letter in "xy"),
        )
        parents = kb.query("Parent").iris
    assert len(parents) == 21
    with KnowledgeBase.open(tmp_path / "store") as again:
        assert again.query("Parent").iris == parents


@pytest.mark.slow
def test_readers_beside_writers_see_whole_states(tmp_path):
    kb, done = kb_of(FAMILY), Event()

    def saved():
        kb.save(tmp_path / "saved.ttl")
        return KnowledgeBase.load(tmp_path / "saved.ttl")

    def is_whole(other):
        return (
            not other.query("Parent and not (age some xsd:decimal)") and "ann" in other.query("Parent").labels
        )

    checks = [
        lambda: is_whole(kb),
        lambda: is_whole(saved()) and is_whole(pickle.loads(pickle.dumps(kb))),
        lambda: EX + "guest" in kb.with_facts(pair("guest")).query("Parent and hasChild max 1"),
        lambda: not kb.sparql("ASK { ?x a :Parent FILTER NOT EXISTS { ?x :age ?n FILTER(?n / 2 > 0) } }"),
        lambda: "bob" in str(kb.explain("ann", "Parent")) and kb.prove("Person(ann)"),
        lambda: kb.entails(":ann a :Person .\n") and kb.check().consistent is not False,
        lambda: (EX + "ann", EX + "bob") in kb.pairs("hasChild") and kb.unroll(),
        lambda: kb.subclasses("Person") == {EX + "Parent"} and not kb.contradictions,
        lambda: "Person" in with_typical_members(kb).query("Person").labels,
    ]

    def reader(check):
        def read():
            while True:
                assert check()
                if done.wait(0.01):
                    return

        return read

    def write():
        try:
            together(writer(kb, "x", 12), writer(kb, "y", 12))
        finally:
            done.set()

    together(write, *map(reader, checks))
    assert len(kb.query("Parent")) == 25 and not kb.sparql(
        "ASK { ?x :hasChild ?y FILTER regex(str(?y), 'guest') }"
    )


@pytest.mark.parametrize("name", sorted({n for n in vars(KnowledgeBase) if n[0] != "_"} - _NEVER_WAIT))
def test_every_method_waits_its_turn(name):
    class Busy:
        def __enter__(self):
            raise TimeoutError

        def __exit__(self, *_):
            pass

    kb = kb_of("")
    kb._turn = Busy()
    with pytest.raises(TimeoutError):
        kb.transaction().__enter__() if name == "transaction" else getattr(kb, name)("Thing")


def test_one_thread_does_not_mute_anothers_warnings():
    with warnings.catch_warnings(record=True, action="always") as caught, warnings_muted():
        warn("unheard")
        together(lambda: warn("heard"))
    assert [str(each.message) for each in caught] == ["heard"]
