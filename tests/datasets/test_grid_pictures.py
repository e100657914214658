import json
from dataclasses import asdict, dataclass
from itertools import combinations, product
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from sorites import Questions
from sorites.datasets.renders import render
from sorites.errors import SoritesError, SoritesWarning
from sorites.generator import Item, Task, generate
from sorites.scenes.grid import COLOURS, KITCHEN_KINDS, SHAPES, Cell, Grid, columns_for
from sorites.scenes.render.sprites.sheets import sprites_of
from sorites.web.services.folders import FolderService
from tests.scenes.samples import (
    ANIMALS,
    colour_shares,
    labelled_things,
    read_lines,
    write_dataset,
    write_disc,
    write_lines,
)

KINDS = [f"kitchen:{name}" for name in KITCHEN_KINDS]


def grid_of(count, kinds=KINDS, seed=0):
    cells = [Cell(*each) for each in product(kinds, COLOURS, SHAPES)]
    return Grid(tuple(Random(seed).sample(cells * -(-count // len(cells)), count)))


def write_grids(folder, *grids):
    if not folder.exists():
        write_dataset(folder, len(grids))
    write_lines(folder / "scenes.jsonl", [asdict(grid.to_scene(f"s{n}")) for n, grid in enumerate(grids)])
    return folder


def cells_in(path, grid):
    """Cut out by the scene's own boxes."""
    with Image.open(path) as picture:
        for each in grid.to_scene("s").objects:
            x, y, w, h = (side * picture.width for side in each.box)
            yield np.asarray(picture.resize((128, 128), box=(x, y, min(x + w, picture.width), y + h - 0.2)))


def plate_in(cell):
    """The colour is that all round the rim, and a square plate also has it in its three untagged corners."""

    def colour_at(points):
        shares = colour_shares([cell[y, x] for x, y in points])
        return [name for name in COLOURS if shares[name] == 1]

    turns = np.radians(range(-90, 181, 10))
    (colour,) = colour_at(np.rint(67.5 + 49 * np.c_[np.cos(turns), np.sin(turns)]).astype(int))
    corners = [cell[y, x].astype(int) for x, y in ((115, 20), (115, 115), (20, 115))]
    filled = {np.abs(corner - cell[68, 117]).max() < 40 for corner in corners}
    return colour, {(True,): "square", (False,): "round"}[tuple(filled)]


def nearest(patch, known):
    return min(known, key=lambda name: np.abs(patch - known[name]).mean())


def small(image):
    return np.asarray(image.resize((16, 16), Image.Resampling.BOX), float)


def ink(image):
    dark = image.convert("L").point(lambda level: 255 * (level < 128))
    return small(dark.crop(dark.getbbox()))


@pytest.mark.parametrize(
    ("count", "size"), [(4, 512), (7, 512), (48, 896), pytest.param(100, 1280, marks=pytest.mark.slow)]
)
@pytest.mark.slow
def test_every_plate_and_kind_is_read_back_from_the_pixels(count, size, tmp_path):
    grid = grid_of(count)
    path = render(dataset := write_grids(tmp_path / "d", grid)).pictures["s0"]
    assert [plate_in(cell) for cell in cells_in(path, grid)] == [cell[1:] for cell in grid.cells]

    sprites = {kind: sprites_of(kind.partition(":")[2])[3].image for kind in KINDS}
    known = {
        kind: small(Image.composite(it, Image.new("RGBA", it.size), it).convert("RGB"))
        for kind, it in sprites.items()
    }
    (label,) = read_lines(dataset / "renders/sprites/labels.jsonl")
    with Image.open(path) as picture, Image.open(dataset / label["mask"]) as mask:
        assert picture.size == (size, size)
        for tag, (thing, planned) in enumerate(
            zip(label["objects"], grid.to_scene("s").objects, strict=True), 1
        ):
            own = mask.point(lambda number, tag=tag: 255 * (number == tag))
            left, top, right, bottom = own.getbbox()
            assert np.allclose(
                np.array(thing["box"]) * size, (left, top, right - left, bottom - top), atol=0.3
            )
            x, y, w, h = np.array(planned.box) * size
            assert x < left < right < x + w and y < top < bottom < y + h
            cut = Image.composite(
                picture.crop(own.getbbox()),
                Image.new("RGB", (right - left, bottom - top)),
                own.crop(own.getbbox()),
            )
            assert (
                (nearest(small(cut), known), str(tag))
                == (thing["name"], thing["id"])
                == (planned.name, planned.id)
            )


def test_each_cell_holds_its_own_number(tmp_path):
    grid, known = grid_of(9), {}
    for digit in range(1, 10):
        page = Image.new("L", (64, 64), 255)
        ImageDraw.Draw(page).text((16, 0), str(digit), 0, ImageFont.load_default(48), stroke_width=1)
        known[digit] = ink(page)
    cells = cells_in(render(write_grids(tmp_path / "d", grid)).pictures["s0"], grid)
    assert [nearest(ink(Image.fromarray(cell[7:28, 7:28])), known) for cell in cells] == list(known)


def test_plates_differ_without_any_sight_of_colour(tmp_path):
    grid = Grid(tuple(Cell(KINDS[0], colour, "square") for colour in COLOURS))
    cells = cells_in(render(write_grids(tmp_path / "d", grid)).pictures["s0"], grid)
    greys = [Image.fromarray(cell).convert("L").getpixel((115, 115)) for cell in cells]
    assert min(abs(a - b) for a, b in combinations(greys, 2)) > 50


def test_cards_and_assets_leave_most_of_the_plate_in_sight(tmp_path):
    grid, assets = grid_of(24, ANIMALS), write_disc(tmp_path / "assets/barn owl.png", "red").parent
    Image.new("RGB", (300, 300), "green").save(assets / "a1.png")
    path = render(dataset := write_grids(tmp_path / "d", grid), assets=assets).pictures["s0"]
    assert [plate_in(cell) for cell in cells_in(path, grid)] == [cell[1:] for cell in grid.cells]
    looks = dict(zip(ANIMALS, ("green", "white", "red"), strict=True))
    for name, _, pixels in labelled_things(dataset, "sprites"):
        assert colour_shares(pixels)[looks[name]] > 0.6 and len(pixels) < 0.5 * np.pi * 52**2


def sizes_of(rendering):
    return [Image.open(path).width for path in rendering.pictures.values()]


def test_each_picture_grows_with_its_own_grid_unless_a_size_is_given(tmp_path):
    dataset = write_grids(tmp_path / "d", grid_of(4, KINDS[:1]), grid_of(30, KINDS[:1]))
    assert sizes_of(render(dataset, limit=1)) == [512]
    assert sizes_of(render(dataset)) == [512, 768]
    resized = render(dataset, size=512)
    assert (sizes_of(resized), resized.drawn) == ([512, 512], 1)
    with pytest.raises(SoritesError, match="cannot be read at 300 pixels: give a size of at least 384"):
        render(dataset, size=300)
    assert render(dataset).kept == 2


def test_cells_grow_for_long_labels(tmp_path):
    grid = grid_of(25, ["zoo:theGreaterSpottedWoodpeckerOfTheNorthernConiferousForests", "zoo:owl"])
    dataset = write_grids(tmp_path / "d", grid)
    assert sizes_of(render(dataset))[0] > 128 * columns_for(25)
    with pytest.warns(SoritesWarning, match="too small to read at 640 pixels"):
        render(dataset, size=640)


@pytest.mark.parametrize("change", [{"colour": "black"}, {"shape": "square"}, {"kind": KINDS[1]}])
def test_a_changed_cell_is_drawn_again(change, tmp_path):
    cells = (Cell(KINDS[0], "blue", "round"),) * 4
    render(dataset := write_grids(tmp_path / "d", Grid(cells), Grid(cells)))
    write_grids(dataset, Grid(cells), Grid((*cells[1:], cells[0]._replace(**change))))
    again = render(dataset)
    assert (again.drawn, again.kept) == (1, 1)


def test_blender_says_that_it_draws_no_grids_before_it_writes_anything(tmp_path):
    with pytest.raises(SoritesError, match="cannot draw a grid of tagged things: use the sprites renderer"):
        render(dataset := write_grids(tmp_path / "d", grid_of(4)), "blender")
    assert not list(dataset.rglob("settings.json"))


class Plates(Task):
    name, has_twins = "plates", False

    @dataclass(frozen=True)
    class Settings:
        pass

    def item(self, index):
        grid = grid_of(20, KINDS[:2], index)
        tags = [str(tag) for tag, cell in enumerate(grid.cells, 1) if cell.colour == "blue"]
        return Item(
            "Which are on blue plates?", "which", tags, scene=grid.to_scene(f"s{index}"), matches=tags
        )

    def verify(self, item):
        return []


@pytest.mark.slow
def test_a_task_of_grids_is_shown_exported_and_explored(cli, kitchen, tmp_path):
    generate(kitchen, dataset := tmp_path / "d", 2, task=Plates)
    with Image.open(render(dataset).pictures["s1"]) as stored:
        assert np.abs(np.asarray(Questions(Plates, kitchen)[1].image, float) - np.asarray(stored)).mean() < 3

    assert cli("export", dataset, "--format", "coco", "--out", tmp_path / "coco").code == 0
    files = [json.loads(path.read_bytes()) for path in (tmp_path / "coco/annotations").iterdir()]
    names = {each["id"]: each["name"] for each in files[0]["categories"]}
    boxed = [names[each["category_id"]] for file in files for each in file["annotations"]]
    assert len(boxed) == 40 and set(boxed) == set(KITCHEN_KINDS[:2])

    service = FolderService([dataset], None).datasets
    (card, *_), (label, _) = (
        service.pair(dataset.as_posix(), read_lines(dataset / "questions.jsonl")[0]["id"]),
        read_lines(dataset / "renders/sprites/labels.jsonl"),
    )
    assert [(it["tag"], it["box"]) for it in card["objects"]] == [
        (it["id"], it["box"]) for it in label["objects"]
    ]
    assert [it["tag"] for it in card["objects"] if it["match"]] == list(card["answer"])
