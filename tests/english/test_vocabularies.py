"""A relation's direction comes from its vocabulary or its own words, and is never guessed."""

import pytest

from sorites.english.lexicon.frames import frame_of
from sorites.english.lexicon.vocabularies import known_vocabularies
from sorites.logic import expressions as ex

KNOWN = """
@prefix obo: <http://purl.obolibrary.org/obo/> . @prefix so: <http://purl.obolibrary.org/obo/so#> .
@prefix schema: <https://schema.org/> . @prefix old: <http://schema.org/> .
@prefix dct: <http://purl.org/dc/terms/> . @prefix foaf: <http://xmlns.com/foaf/0.1/> .
"""


def said(english, name):
    """Of Ann and Bob, whom the property links in that order."""
    ann, bob, role = english.iri("Ann"), english.iri("Bob"), ex.Role(english.iri(name))
    if not english.lexicon.can_use(role.iri):
        return None
    sentences = [english.narrator.holds(ann, ex.HasValue(role, bob))]
    if role.inverted() in english.lexicon.plain_roles:
        sentences.append(english.narrator.holds(bob, ex.HasValue(role.inverted(), ann)))
    return " ".join(sentences)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("skos:broader", "“Ann” is directly narrower than “Bob”. “Bob” is directly broader than “Ann”."),
        ("skos:narrowerTransitive", "Ann is broader than Bob. Bob is narrower than Ann."),
        ("schema:parent", "Ann has Bob as a parent. Bob has Ann as a child."),
        ("old:parent", "Ann has Bob as a parent. Bob has Ann as a child."),
        ("schema:cause", "Ann is caused by Bob. Bob causes Ann."),
        ("schema:supersededBy", "Ann is superseded by Bob. Bob supersedes Ann."),
        ("obo:BFO_0000050", "Ann is part of Bob. Bob has Ann as a part."),
        ("so:derives_from", "Ann derives from Bob. Bob is a source of Ann."),
        ("so:guides", "Ann guides Bob. Bob is guided by Ann."),
        ("dct:creator", "Ann was created by Bob. Bob is a creator of Ann."),
        ("foaf:member", "Ann has Bob as a member. Bob is a member of Ann."),
        (":reportsTo", "Ann reports to Bob."),
        (":manager", "Ann has Bob as a manager. Bob is a manager of Ann."),
        (":parentCompany", "Ann has Bob as a parent company. Bob is a parent company of Ann."),
        *(
            (f":{name}", None)
            for name in ("broader", "larger", "next", "before", "parent", "member", "cause")
        ),
        *((f":{name}", None) for name in ("employed", "isEmployed", "isLocation", "broaderGeneric")),
    ],
)
def test_a_name_alone(english_of, name, words):
    english = english_of(f"{KNOWN} :Ann {name} :Bob .")
    assert said(english, name) == words
    assert (english.iri(name) in english.lexicon.left_out) == (words is None)


@pytest.mark.parametrize(
    ("name", "more", "words"),
    [
        (":parent", ":Bob a :Parent .", "Ann has Bob as a parent."),
        (":parent", ":parent rdfs:domain :Parent ; rdfs:range :Pupil .", "Ann is a parent of Bob."),
        (":parent", ':parent rdfs:label "has parent" .', "Ann has Bob as a parent."),
        (":parent", ':parent sorites:phrase "is a parent of {}" .', "Ann is a parent of Bob."),
        (":isOwnerOf", ':isOwnerOf rdfs:label "owner" .', "Ann is an owner of Bob."),
        (":father", ":father a owl:FunctionalProperty .", "Ann has Bob as a father."),
        (":member", ":Ann a :Club . :Bob a :Person .", "Ann has Bob as a member."),
        (":owner", ":Ann a :Person . :Bob a :Dog .", None),
        (":directed", ":Ann a :Person . :Bob a :Film .", "Ann has directed Bob."),
        (":directed", ":Ann a :Film . :Bob a :Person .", None),
        (":isLocation", ":Ann a :Location .", "Ann is a location of Bob."),
        ("skos:broader", 'skos:broader sorites:phrase "is a kind of {}" .', "“Ann” is a kind of “Bob”."),
    ],
)
def test_what_else_the_ontology_says_may_settle_it(english_of, name, more, words):
    found = said(english_of(f":Ann {name} :Bob . {more}"), name)
    assert found.startswith(words) if words else found is None


def test_an_unsettled_name_lends_no_words_to_its_inverse(english_of):
    english = english_of(":Ann :hasChild :Bob . :parent owl:inverseOf :hasChild .")
    assert said(english, "hasChild") == "Ann has Bob as a child. Bob is a child of Ann."


def test_no_namespace_gets_into_a_question(english_of):
    english = english_of(f"{KNOWN} :Ann schema:isPartOf :Bob . dct:isPartOf a owl:ObjectProperty .")
    assert said(english, "schema:isPartOf").startswith("Ann is part of Bob.")
    assert not english.lexicon.can_use(english.iri("dct:isPartOf"))


def test_every_shipped_phrase_is_well_formed_and_its_inverse_is_mutual():
    for vocabulary in known_vocabularies().values():
        inverses = {}
        for phrase, inverse, _ in vocabulary.wording.values():
            assert frame_of(phrase).verb[0].endswith("s") or phrase.split()[0] in ("died", "acted")
            assert inverses.setdefault(phrase, inverse) == inverse
        for phrase, inverse in inverses.items():
            assert inverses.get(inverse, phrase) == phrase or not inverse
        assert set(vocabulary.ids.values()) <= set(vocabulary.wording)


def test_records_of_editing_and_links_are_not_asked_about(english_of):
    english = english_of(
        KNOWN
        + """:dog a skos:Concept ; skos:prefLabel "dog" ; dct:contributor :Ann ; skos:inScheme :pets ;
            skos:narrower :p22378, :p1 ; :ticket <https://tracker.example/issues/3230> ; :lastModified 2020 .
        :p1 a skos:Concept ; skos:prefLabel "poodle" .
        :Emma a :Book ; dct:creator :Ann ; :grade :A ; :label :Motown ; :shelf :R101 .
        :Ann :birthDate "1775-12-16"^^xsd:date ; foaf:homepage <https://ann.example/> ."""
    )
    left_out = {english.names.short(iri).rstrip("/>").rpartition("/")[2] for iri in english.lexicon.left_out}
    assert left_out == {
        *("contributor", "inScheme", "semanticRelation", "ticket", "lastModified", "homepage"),
        *("p22378", "3230", "ann.example"),
    }


def test_codes_are_names_where_they_are_the_rule(english_of):
    english = english_of(
        """:F1 a :Person ; rdfs:label "Alice" ; :knows :F2 . :F2 a :Person . :F3 a :Person .
        :c1 a :City ; rdfs:label "Rome" . :c2 a :City ; rdfs:label "Oslo" . :c3 a :City ."""
    )
    assert list(english.lexicon.left_out) == [english.iri("c3")]
