"""Scenes that come from no detector."""

from dataclasses import replace

import pytest

from sorites.logic.namespaces import KITCHEN, PRESENT
from sorites.scenes.background import Background, ready_for_pictures
from sorites.scenes.overlay import Overlay
from sorites.scenes.scene import Scene, SceneObject

ON = KITCHEN + "isOnPlateOf"


@pytest.fixture(scope="module")
def background(kitchen):
    plates = "kitchen:isOnPlateOf a owl:ObjectProperty . kitchen:Marked a owl:Class ."
    rule = "Fruit(?x) ^ isOnPlateOf(?x, blue) -> Marked(?x)"
    return Background(ready_for_pictures(kitchen.with_facts(plates, rules=rule)))


def verdicts(background, scene, text, assume="marked"):
    overlay = Overlay(background, scene, assume)
    truth = overlay.evaluate(background.kb.parse(text))
    return overlay.names(truth.true), overlay.names(~truth.known & overlay.objects)


def apples(*plates):
    for number, color in enumerate(plates):
        seen = ((ON, KITCHEN + color),)
        yield SceneObject(KITCHEN + "apple", (number / 4, 0.5, 0.2, 0.2), f"urn:tag:{number}", seen=seen)


def test_things_of_one_kind_differ_in_what_is_seen_of_them(background):
    scene = Scene.of("s", apples("red", "blue"))
    assert verdicts(background, scene, "Marked", "all") == (["urn:tag:1"], [])
    others = "scene:Present and not (isOnPlateOf value blue)"
    assert verdicts(background, scene, others) == ([], ["urn:tag:0"])
    assert verdicts(background, replace(scene, complete=(PRESENT, ON)), others) == (["urn:tag:0"], [])


def test_what_an_incomplete_scene_does_not_list_may_be_there(background):
    scene, text = Scene.of("s", apples("red")), "scene:Present and not (scene:leftOf some Tool)"
    assert verdicts(background, scene, text) == (["urn:tag:0"], [])
    assert verdicts(background, replace(scene, complete=()), text) == ([], ["urn:tag:0"])
