"""Everyday calls beside owlready2, on LUBM(1). Only Sorites reasons, so the calls ask for what is stated."""

import gzip
from itertools import count

import pytest

from sorites import KnowledgeBase

pytestmark = [pytest.mark.filterwarnings("ignore::sorites.SoritesWarning"), pytest.mark.needs("owlready2")]
UB = "http://swat.cse.lehigh.edu/onto/univ-bench.owl#"
TEACHING = f"SELECT ?x ?c {{ ?x <{UB}advisor> ?p . ?p <{UB}teacherOf> ?c . ?x <{UB}takesCourse> ?c }}"


def test_everyday_calls(compare, data, tmp_path):
    from owlready2 import World

    (facts := tmp_path / "facts.nt").write_bytes(gzip.decompress((data / "lubm/lubm1.nt.gz").read_bytes()))
    KnowledgeBase.load(data / "lubm/univ-bench.owl", facts).save(file := tmp_path / "lubm.owl")

    def both(case, ours, theirs, **options):
        sides = (("sorites", ours), ("owlready2", theirs))
        return [compare(case, name, work, clock="wall", **options) for name, work in sides]

    kb, onto = both(
        "Load RDF/XML", lambda: KnowledgeBase.load(file), lambda: World().get_ontology(file.as_uri()).load()
    )
    world, students, numbers = onto.world, sorted(kb.query("GraduateStudent").iris)[:1000], count()
    ours, theirs = both(
        "Read a value of an individual, the first time",
        lambda: [kb[iri]["emailAddress"] for iri in students],
        lambda: [world[iri].emailAddress for iri in students],
        rounds=1, items=len(students),
    )  # fmt: skip
    assert ours == theirs
    kind = world[UB + "UndergraduateStudent"]
    ours, theirs = both("A class's members", lambda: kb.query("UndergraduateStudent").iris, kind.instances)
    assert ours == {each.iri for each in theirs}
    for case, rounds in (("The first SPARQL query", 1), ("A later one", 3)):
        ours, theirs = both(
            case, lambda: list(kb.sparql(TEACHING)), lambda: list(world.sparql(TEACHING)), rounds=rounds
        )
        assert len(ours) == len(theirs) > 0
    both(
        "Add an individual",
        lambda: kb.create(f"s{next(numbers)}", "Student"),
        lambda: kind(f"s{next(numbers)}"),
        rounds=20,
    )
    both(
        "Save RDF/XML",
        lambda: kb.save(tmp_path / "ours.owl"),
        lambda: onto.save(str(tmp_path / "theirs.owl")),
    )
