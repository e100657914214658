"""A stranger's dataset folder cannot make us read a file outside it."""

import json
import shutil

import pytest
from PIL import Image

from sorites.datasets.public.catalogue import find_picture
from sorites.datasets.public.records import PublicQuestion
from sorites.datasets.renders import render
from sorites.generator import generate
from tests.model_server import serving


@pytest.fixture(scope="module")
def original(kitchen, tmp_path_factory):
    generate(
        kitchen, folder := tmp_path_factory.mktemp("strangers") / "data", 4, splits="train=0,val=0,test=1"
    )
    render(folder, size=224)
    return folder


@pytest.fixture
def folder(original, tmp_path, own_cache):
    (tmp_path / "private").mkdir()
    Image.new("RGB", (40, 40), "red").save(tmp_path / "private/apple.png")
    return shutil.copytree(original, tmp_path / "data")


def test_assets_that_only_the_folder_names_are_not_read(cli, folder, tmp_path):
    settings = {"format": 1, "size": 224, "assets": "../private"}
    (folder / "renders/sprites/settings.json").write_text(json.dumps(settings))
    (folder / "renders/sprites/s0a.jpg").unlink()
    with serving(lambda _: "yes") as server:
        result = cli(
            "evaluate", folder, "--model", "openai:m", "--base-url", server.url, "--out", tmp_path / "run"
        )
    assert (result.code, "sorites render --assets" in result.err, server.requests) == (2, True, [])
    assert cli("render", folder, "--assets", tmp_path / "private").code == 0
    (folder / "renders/sprites/s0a.jpg").unlink()
    assert cli("render", folder).code == 0


@pytest.mark.parametrize(
    "name", ["manifest.json", "ontology.ttl", "questions.jsonl", "renders", "renders/sprites/labels.jsonl"]
)
def test_a_link_out_of_the_folder_is_refused(cli, folder, tmp_path, name):
    outside = shutil.move(folder / name, tmp_path / "private/moved")
    (folder / name).symlink_to(outside)
    result = cli(
        "evaluate", folder, "--model", "builtins:bool", "--scene", "picture", "--out", tmp_path / "run"
    )
    assert (result.code, "leads outside" in result.err) == (2, True)


def test_a_link_in_unfinished_work_is_not_written_through(cli, tmp_path):
    (tmp_path / "data/.unfinished").mkdir(parents=True)
    (tmp_path / "mine").write_text("mine")
    (tmp_path / "data/.unfinished/lock").symlink_to(tmp_path / "mine")
    assert cli("generate", "-n", 4, "--out", tmp_path / "data").code == 2
    assert (tmp_path / "mine").read_text() == "mine"


def test_a_public_datasets_link_is_followed_only_in_a_folder_that_the_user_named(folder, tmp_path):
    (folder / "1.png").symlink_to(tmp_path / "private/apple.png")
    linked, climbing = (
        PublicQuestion("1", "?", "1", (path,), ()) for path in ("1.png", "../private/apple.png")
    )
    assert find_picture(linked, folder) is None
    assert find_picture(linked, folder, follow_links=True) == folder / "1.png"
    assert find_picture(climbing, folder, follow_links=True) is None
