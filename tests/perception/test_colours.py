"""A colour is read from the pixels only where they plainly contradict the ontology."""

from pathlib import Path

import pytest
from PIL import Image

from sorites.answering.symbolic import SymbolicAnswerer
from sorites.perception.colours import colours_in
from sorites.perception.description import Description, Finding
from sorites.perception.grounding import Grounder
from sorites.scenes.annotations import read_annotations
from sorites.scenes.render.sprites.sheets import index, sprites_of
from tests.perception.told import ToldSight

WHOLE = (0, 0, 1, 1)


def painted(**things):
    """Each thing is named for its paint, and lies to the right of the last."""
    return Description(
        tuple(
            Finding(
                label,
                0.9,
                (at / 4, 0.4, 0.1, 0.1),
                colours=colours_in(Image.new("RGB", (9, 9), paint), WHOLE),
            )
            for at, (paint, label) in enumerate(things.items())
        )
    )


def answerer(kb, seen):
    return SymbolicAnswerer(kb, ToldSight(lambda _: seen), embedder=None)


@pytest.fixture(scope="module")
def two_apples(kitchen):
    return answerer(kitchen, painted(yellowgreen="apple", blue="pot", red="apple", grey="lemon"))


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("how many fruits are red", "1"),
        ("how many fruits are green", "1"),
        ("is there a green apple left of the pot", "yes"),
        ("is there a red apple left of the pot", "no"),
        ("what color is the apple left of the pot", "green"),
        ("how many fruits are yellow", "1"),
        ("how many things are blue", "0"),
    ],
)
def test_each_apple_has_its_own_colour(two_apples, question, answer):
    assert two_apples.ask(Path(), question).conclusion.answer == (answer,)


def test_the_proof_ends_at_the_pixels(two_apples):
    (proof,) = two_apples.ask(Path(), "which fruits are green").conclusion.proofs
    assert "apple-1 hasColor green  [colour: read from the pixels" in str(proof)


def test_axioms_follow_the_colour_that_is_seen(kitchen):
    kb = kitchen.with_facts(
        "@prefix scene: <urn:sorites:scene#> . :Ripe a owl:Class . scene:Present a owl:Class ."
    )
    kb.add("scene:Present and hasColor value red SubClassOf Ripe")
    assert [
        len(Grounder(kb, None).ground(painted(**{it: "apple"})).query("Ripe").sure) for it in ("red", "green")
    ] == [1, 0]


def test_no_sprite_contradicts_the_kitchen(kitchen):
    grounder = Grounder(kitchen, None)
    for name in index()["things"]:
        for pose in sprites_of(name):
            picture = Image.new("RGB", pose.image.size, "orange")
            picture.paste(pose.image, mask=pose.image)
            seen = Finding(kitchen[name].label, 1, WHOLE, colours=colours_in(picture, WHOLE))
            assert [it.recoloured for it in grounder.ground(Description((seen,))).objects] == [None], name


def test_of_the_foods_in_real_photographs_only_green_apples_are_recoloured(data, kitchen):
    grounder, found = Grounder(kitchen, None), set()
    for photo in read_annotations(f"coco:{data / 'scenes/coco/panoptic.json'}").photos:
        picture = Image.open(data / "scenes/coco/images" / photo.files[0]).convert("RGB")
        seen = (Finding(it.label, 1, it.box, colours=colours_in(picture, it.box)) for it in photo.marks)
        objects = grounder.ground(Description(tuple(seen))).objects
        found |= {(it.label, kitchen[it.recoloured.fact.object].label) for it in objects if it.recoloured}
    assert found == {("apple", "green")}
