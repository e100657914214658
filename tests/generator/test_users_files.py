"""Questions from users' own files, with default settings, are true in English and name things plainly."""

import re
from functools import cache
from pathlib import Path

import pytest

from sorites import KnowledgeBase
from sorites.generator.audit import audit
from tests.generator.orchard import PREFIXES, Made

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::sorites.errors.SoritesWarning")]

INPUTS = Path(__file__).with_name("inputs")


@pytest.fixture(scope="module")
def made_from(tmp_path_factory):
    @cache
    def make(*paths):
        out = tmp_path_factory.mktemp("questions") / "out"
        made = Made(KnowledgeBase.load(*(INPUTS / path for path in paths)), out, 200)
        assert len(made.questions) == 200 and not audit(out).faults
        return made

    return make


def english(made):
    return "\n".join(
        text for q in made.questions for text in (q.question, q.rationale, *q.premises, *q.choices, *q.answer)
    )


def asked(made):
    return "\n".join(each.question for each in made.questions)


def present(made):
    return {made.folder.iri(each.name) for scene in made.scenes.values() for each in scene.objects}


def labels(made):
    return set(map(made.lexicon.label, present(made)))


def test_the_dog_is_broader_than_the_poodle(made_from):
    text = english(made_from("skos.ttl"))
    assert "“poodle” is directly narrower than “dog”" in text
    assert "directly broader than “poodle”" in text
    assert not re.search("narrower than “poodle”|“poodle” is directly broader|broader than them", text)


def test_is_parent_names_the_subject(made_from):
    made = made_from("people.ttl")
    text = english(made)
    assert "Alder is a parent of Fenwick." in text and "Fenwick is a parent of Alder." not in text
    alone = [q for q in made.questions if re.fullmatch(r"t:isParent value t:\w+", q.condition)]
    assert alone
    for each in alone:
        assert re.search(f"parents? of {each.condition.rpartition(':')[2]}", each.question)
    assert "other than ones" not in text


def test_a_punned_class_shows_no_internal_name(made_from):
    made = made_from("pun.ttl")
    assert "eagle" in labels(made)
    assert not re.search("typical|sorites|urn:", english(made))


def test_all_of_the_staff_are_people_with_names(made_from):
    made = made_from("staff.csv")
    rows = (INPUTS / "staff.csv").read_text(encoding="utf-8").splitlines()[1:]
    assert labels(made) == {row.split(",")[2] for row in rows}
    assert not re.search(r"\be\d\b|\bthings\b|\bobject\b|“", english(made))
    for words in ("work for Acme", "report to", "a salary of", "were hired "):
        assert words in asked(made)
    assert "Ann Lee was hired on 2015-03-01." in english(made)


def test_a_tables_texts_are_worded_plainly_and_counted(made_from):
    made = made_from("animals.csv")
    assert "“" not in english(made)
    for words in ("live in the forest", "two colors", "2 legs"):
        assert words in asked(made)
    assert "number" not in made.folder.manifest.unsupported


def test_a_building_is_asked_about_its_equipment(made_from, data):
    made = made_from(data / "vocabularies/brick.ttl.gz", data / "vocabularies/soda-hall.ttl.gz")
    assert present(made) <= made.folder.knowledge_base().query("brick:Equipment", "derived").iris
    assert {"AHU", "VAV", "supply", "exhaust"} <= {label.split()[0] for label in labels(made)}
    assert "fed by AHU A1" in asked(made) and not re.search(r"\b(ahu|vav|tags?)\b", english(made))
    # Each box has sensors of its own, and naming one only names the box.
    points, feeds = (
        sum(f"{it} value" in q.condition for q in made.questions) for it in ("hasPoint", "isFedBy")
    )
    assert points < feeds


def test_a_thesaurus_is_asked_about_what_its_concepts_mean(made_from, data):
    made = made_from(data / "vocabularies/yso.ttl.gz")
    text = english(made)
    assert not re.search(r"\b(p|sh|Y)\d{3,}|(general|hierarchical|individual) concept|modified", text)
    kb, iri = made.folder.knowledge_base(), {made.lexicon.label(each): each for each in made.lexicon.names}
    broader = set(kb.pairs("skos:broader"))
    claims = re.findall(r"^“([^”]+)” is directly (narrower|broader) than “([^”]+)”\.$", text, re.MULTILINE)
    assert len(claims) > 100
    for first, way, second in claims:
        assert (iri[first], iri[second])[:: 1 if way == "narrower" else -1] in broader


def test_values_are_counted_by_the_relations_own_noun(made_from, tmp_path):
    films = (f":Film{n} a :Film ; :actor :Actor{k} ." for n in range(8) for k in range(n % 3, 3))
    people = (f":Actor{k} a :Person ." for k in range(3))
    (tmp_path / "films.ttl").write_text("\n".join([PREFIXES, *films, *people]), encoding="utf-8")
    text = asked(made_from(tmp_path / "films.ttl"))
    assert "two actors" in text and "who are people" not in text
