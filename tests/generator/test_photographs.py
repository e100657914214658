"""Questions on annotated photographs. What nobody marked, or could see, decides no answer."""

import json
import shutil
from random import Random

import pytest
from PIL import Image

from sorites import KnowledgeBase, Questions, SoritesError, SoritesWarning
from sorites.datasets.folder import DatasetFolder
from sorites.english.writer.framing import is_considered
from sorites.evaluation import evaluate, export
from sorites.generator import generate
from sorites.generator.audit import audit
from sorites.scenes.annotations import read_annotations

pytestmark = pytest.mark.filterwarnings("ignore:.*few (were found|others exist)")
KINDS = ["cat", "zebra", "bus", "pizza", "toaster", "scissors", "airplane", "surfboard"]
STATES = ["absent"] * 5 + ["one"] * 8 + ["two", "tiny", "crowd", "hidden", "unchecked"]
SOME = {"kinds": "which,count,exists", "mix": "basic,two", "splits": "train=1,test=1"}


def album(folder, format):
    """Plain pictures, whose every kind has a place of its own and is in one of the states."""
    rng, images, marks, states = Random(0), [], [], {}
    (folder / "images").mkdir()
    for id in range(60):
        Image.new("RGB", (80, 40), (4 * id, 0, 0)).save(folder / f"images/{id}.jpg")
        states[f"{id}.jpg"] = own = {kind: rng.choice(STATES) for kind in rng.sample(KINDS, len(KINDS))}
        for slot, (kind, state) in enumerate(own.items()):
            if state == "unchecked" and format == "coco":
                own[kind] = state = "absent"
            side = 10 if state == "tiny" else 80
            mark = {
                "image_id": id,
                "category_id": KINDS.index(kind),
                "bbox": [30 + 92 * slot, 50, side, side],
            }
            mark |= {"area": side * side / (5 if state == "hidden" else 1), "iscrowd": state == "crowd"}
            marks += [mark] * {"absent": 0, "unchecked": 0, "two": 2}.get(state, 1)
        sought = {"neg_category_ids": [KINDS.index(kind) for kind in own if own[kind] == "absent"]}
        image = {"id": id, "file_name": f"{id}.jpg", "width": 800, "height": 400, "license": 9}
        images.append(image | (sought if format == "lvis" else {}))
    categories = [{"id": id, "name": name} for id, name in enumerate([*KINDS, "wombat"])]
    data = {
        "images": images,
        "annotations": marks,
        "categories": categories,
        "licenses": [{"id": 9, "name": "CC0"}],
    }
    if format == "gqa":  # It has no crowds and no areas, and says of nothing that it is absent.
        data = {id: {"width": 800, "height": 400, "objects": {}} for id in range(60)}
        for number, mark in enumerate(it for it in marks if not it["iscrowd"] and it["area"] != 80 * 80 / 5):
            thing = dict(zip("xywh", mark["bbox"], strict=True), name=KINDS[mark["category_id"]])
            data[mark["image_id"]]["objects"][number] = thing
    (folder / "marks.json").write_text(json.dumps(data))
    return {"photos": f"{format}:{folder / 'marks.json'}", "images": folder / "images"}, states


@pytest.mark.slow
@pytest.mark.parametrize(
    ("format", "task"), [("coco", "scene"), ("lvis", "scene"), ("gqa", "scene"), ("coco", "contrast")]
)
def test_only_what_is_settled_is_asked_about(tmp_path, format, task):
    (source, states), said = album(tmp_path, format), []
    settings = SOME | {"spatial": 30} if task == "scene" else {"operators": "or,not"}
    generate(
        KnowledgeBase.coco(), out := tmp_path / "out", 60, task=task, report=said.append, **source, **settings
    )
    assert not audit(out).faults
    assert ("Labels that name no object (1): wombat" in said) == (format != "gqa")
    scenes, questions = (
        {it.id: it for it in DatasetFolder(out).scenes()},
        list(DatasetFolder(out).questions()),
    )
    for question in questions:
        scene, is_counted = scenes[question.scene], question.kind == "count" or "scene:" in question.subject
        own = states[scene.photo.file]
        listed = {kind: own[kind] for kind in KINDS if is_considered(kind, question.premises)}
        assert {f"coco:{kind}" for kind in listed} == set(scene.complete)
        assert set(listed.values()) <= ({"absent", "one"} if is_counted else {"absent", "one", "two"})
        assert {f"coco:{kind}" for kind in listed if own[kind] != "absent"} == {
            it.name for it in scene.objects
        }
        assert scene.photo.licence == ("Not stated" if format == "gqa" else "CC0")
        assert format != "gqa" or len(scene.objects) == len(listed)
    assert any("scene:" in it.subject for it in questions) == (task == "scene")
    assert not (out / "renders").exists()


@pytest.mark.slow
def test_bad_pictures_are_named_and_stop_nothing(cli, tmp_path):
    source, _ = album(tmp_path, "coco")
    images, out, bad = source["images"], tmp_path / "out", {f"{id}.jpg" for id in range(12)}
    (images / "0.jpg").unlink()
    (images / "1.jpg").rename(tmp_path / "outside.jpg")
    (images / "1.jpg").symlink_to(tmp_path / "outside.jpg")
    for id in range(2, 12):
        (images / f"{id}.jpg").write_text("Not found")
    made = cli(
        "generate",
        "--photos",
        source["photos"],
        "--images",
        images,
        "-n",
        40,
        "--splits",
        "test",
        "--out",
        out,
    )
    assert "(2): 0.jpg, 1.jpg" in made.out + made.err
    assert "a photograph is left out" in made.err
    used = [it.photo.file for it in DatasetFolder(out).scenes()]
    assert bad.isdisjoint(used)

    Image.new("RGB", (80, 40), "blue").save(images / used[0])
    with pytest.warns(SoritesWarning) as warned:
        report = evaluate(out, lambda it: str(Image.open(it.image).width), tmp_path / "run")
    assert any(f"or have changed: {used[0]}" in str(it.message) for it in warned)
    assert report.to_json()["runs"][0]["counts"]["failed"] == used.count(used[0])

    shutil.move(images, moved := tmp_path / "moved")
    assert "--images DIR" in cli("render", out).err
    assert f"Copied {len(set(used)) - 1} pictures" in cli("render", out, "--images", moved).out
    credits = export(out, "chat", pictures=False) / "credits.txt"
    assert [json.loads(line)["file"] for line in credits.read_text().splitlines()] == used


@pytest.mark.slow
def test_verify_sees_a_list_that_is_not_the_scenes(tmp_path):
    generate(KnowledgeBase.coco(), out := tmp_path / "out", 2, **album(tmp_path, "coco")[0], **SOME)
    (file := out / "questions.jsonl").write_text(
        file.read_text().replace("in the photo: ", "in the photo: kite, ")
    )
    assert any("does not list just" in fault.cause for fault in audit(out).faults)


@pytest.mark.slow
def test_real_photographs_with_another_ontology_are_not_asked_their_looks(data, kitchen):
    source = {"photos": f"coco:{data / 'scenes/coco/panoptic.json'}", "images": data / "scenes/coco/images"}
    questions = Questions("scene", kitchen, splits="test", mix="basic", **source)
    for posed in map(questions.__getitem__, range(12)):
        assert not any(word in posed.item.condition for word in ("Color", "Shape", "Material"))
        assert posed.item.premises[1:]
        assert max(posed.image.size) >= 400
        assert posed.item.scene.photo.credit.startswith("Photograph from http")


def test_the_three_formats(data):
    gqa, lvis = (
        read_annotations(f"{name}:{data / 'scenes' / name / file}.json.gz")
        for name, file in (("gqa", "val_sceneGraphs"), ("lvis", "lvis_val_100"))
    )
    assert (len(gqa.photos), {it.absent for it in gqa.photos}) == (100, {frozenset()})
    assert (len(lvis.labels), sum(bool(it.partial) for it in lvis.photos)) == (1230, 12)
    assert read_annotations(f"coco:{data / 'scenes/lvis/lvis_val_100.json.gz'}").photos[0].absent
    with pytest.raises(SoritesError, match="not a GQA annotation file"):
        read_annotations(f"gqa:{data / 'scenes/coco/panoptic.json'}")


@pytest.mark.parametrize(
    ("given", "cause"),
    [({"photos": "coco:a.json"}, "go together"), ({"photos": "a.json", "images": "."}, "takes coco:FILE")],
)
def test_settings(given, cause):
    with pytest.raises(SoritesError, match=cause):
        Questions(**given)


def test_a_name_that_coco_takes_widely_is_explained(data):
    source = {"photos": f"coco:{data / 'scenes/coco/panoptic.json'}", "images": data / "scenes/coco/images"}
    questions = Questions("scene", KnowledgeBase.coco(), splits="test", mix="basic", **source)
    listed = {
        ("coco:tv" in item.scene.complete, "Here a computer monitor counts as a TV." in item.premises[0])
        for item in (questions[number].item for number in range(30))
    }
    assert listed == {(True, True), (False, False)}
