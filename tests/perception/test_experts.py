"""Each expert on its real model."""

import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from benchmarks.photographs import labelled_pictures
from sorites.perception.boxes import corners, iou
from sorites.perception.description import UNKNOWN
from sorites.perception.matching.encoders import Dino, Siglip
from sorites.perception.matching.prototypes import phrase_prototypes, sprite_prototypes
from sorites.perception.pipeline import Part, Sight, SightSettings

pytestmark = [pytest.mark.slow, pytest.mark.needs("torch", "transformers", "timm", "scipy")]
DETR = "facebook/detr-resnet-50"
BAKER, SNACK = (f"vqa/coco/images/{number:012}.jpg" for number in (522418, 142))
# Model-labelled: the kitchen's things in LoRA's sample picture.
ON_THE_TABLE = {
    "tomato",
    "watermelon",
    "kiwi",
    "carrot",
    "grapes",
    "apple",
    "banana",
    "pear",
    "red wine",
    "milk",
    "pot",
}


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def see(cache):
    return lambda path, *parts, **settings: Sight(
        SightSettings(frozenset(parts), cache=cache, **settings)
    ).one(path)


def true_box(picture, label):
    return next(each.box for each in labelled_pictures("old")[0][picture] if each.label == label)


def test_the_shipped_vectors_are_those_of_todays_sprites():
    assert sprite_prototypes(Dino()).shipped.is_file() and phrase_prototypes(Siglip()).shipped.is_file()


def test_objects_and_people_are_where_coco_has_them(data, see):
    seen = see(data / BAKER, Part.objects, Part.people, detector=DETR)
    for label, findings in (("knife", seen.objects), ("person", seen.people)):
        assert any(
            each.label == label and iou(each.box, true_box(data / BAKER, label)) > 0.5 for each in findings
        )
    assert {each.label for each in seen.people} == {"person"}


def test_foods_that_the_detector_has_no_class_for_are_named(data, see):
    seen = see(data / "vqa/lora/lora_logic2_0.png", Part.objects)
    matched = [each.label for each in seen.objects if each.source != DETR]
    assert {"tomato", "pear", "banana", "carrot"} <= set(matched) <= ON_THE_TABLE
    assert matched.count("red wine") == 1


def test_captions_and_tags(data, see):
    seen = see(data / BAKER, Part.captions, Part.tags, detector=DETR, regions=1)
    whole, region = seen.captions
    assert "knife" in whole.label and whole.box is None and region.box
    assert seen.tags and all(0 < each.confidence <= 1 for each in seen.tags)


@pytest.mark.needs("rapidocr")
def test_text_is_read_where_it_stands(see, tmp_path):
    picture = Image.new("RGB", (480, 240), "white")
    ImageDraw.Draw(picture).text((40, 150), "Fresh figs", "black", ImageFont.load_default(48))
    picture.save(tmp_path / "sign.png")
    (line,) = see(tmp_path / "sign.png", Part.text).text
    assert line.label == "Fresh figs" and line.box[1] > 0.5


def test_an_entity_is_named_only_by_its_own_reference(data, see, tmp_path):
    true, picture = true_box(data / SNACK, "bottle"), Image.open(data / SNACK)
    ImageOps.mirror(picture.crop(corners(true, picture.size))).save(tmp_path / "My_Bottle.png")
    Image.open(data / BAKER).save(tmp_path / "Elsewhere.png")
    entities = see(data / SNACK, Part.entities, detector=DETR, references=tmp_path).entities
    assert {each.label for each in entities} == {"My Bottle", UNKNOWN}
    assert iou(entities[0].box, true) > 0.5


def test_an_open_vocabulary_is_prompted_with_the_ontologys_labels(data, see):
    seen = see(data / BAKER, Part.objects, detector="google/owlvit-base-patch32")
    assert [each.label for each in seen.objects] == ["knife"]
