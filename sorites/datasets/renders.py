"""Giving a dataset's scenes their pictures. Nothing outside `renders/` is changed."""

import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from hashlib import blake2b
from itertools import islice
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PIL.Image import Image

from sorites.datasets.folder import SCENES, DatasetFolder
from sorites.datasets.photographs import copy_in, has_photographs, photographs
from sorites.datasets.renders_folder import RENDERERS, SIZES, Label, RenderSettings, RendersFolder
from sorites.datasets.renders_worker import RenderJob, Studio, drawn
from sorites.errors import FileError, SoritesError, warn
from sorites.runtime.approvals import approve, is_approved
from sorites.runtime.cluster import Cluster
from sorites.runtime.files import path_from, sha256_of
from sorites.runtime.pool import available_cores, map_shards
from sorites.runtime.progress import progress
from sorites.scenes.grid import Grid, columns_for, is_grid
from sorites.scenes.render.asset_selection import cast
from sorites.scenes.render.assets import Assets, files_of
from sorites.scenes.render.backdrops import backdrop_for
from sorites.scenes.render.blender.installation import require_blender
from sorites.scenes.render.cards import legible_side
from sorites.scenes.render.pictures import check_plan
from sorites.scenes.render.render_spec import Cutout, Gltf, LabelCard, Look, MeshModel
from sorites.scenes.render.sprites.grids import LEAST_CELL, USUAL_CELL, GridRenderer, legible_cell
from sorites.scenes.render.sprites.renderer import SpriteRenderer
from sorites.scenes.scene import Scene

if TYPE_CHECKING:
    from sorites.english.lexicon import Lexicon

__all__ = ["Rendering", "pictures", "render"]

_DEFAULT_SIZES = range(RenderSettings.size, SIZES.stop, 256)
_SCENES_A_SHARD = {"sprites": 32, "blender": 1}
_SPRITE_SCENES_WORTH_A_PROCESS = 150
_CORES_A_BLENDER = 8


@dataclass(frozen=True)
class Rendering:
    """`pictures` has each scene that was asked for, by id: `drawn` now, or `kept` from before."""

    pictures: dict[str, Path]
    drawn: int
    kept: int


class _Plan(NamedTuple):
    """What is kept in memory of every scene."""

    digest: str
    kinds: list[str]
    columns: int
    """Of a grid. Any other scene has none."""
    least_box: tuple[float, float]
    """The least width and height of any box on a table."""


def pictures(dataset: str | Path, renderer: str = "sprites") -> dict[str, Path]:
    """The pictures that have been rendered, by scene id."""
    if has_photographs(source := DatasetFolder(dataset)):
        return photographs(source)
    folder = RendersFolder(source, renderer)
    folder.settings()
    if labels := folder.labels():
        return {scene: folder.picture(label) for scene, label in labels.items()}
    raise FileError(dataset, f"it has no pictures: run `sorites render {dataset} --renderer {renderer}`")


def render(
    dataset: str | Path,
    renderer: str = "sprites",
    *,
    split: str | None = None,
    scenes: Iterable[str] | None = None,
    limit: int | None = None,
    assets: str | Path | None = None,
    size: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
    images: str | Path | None = None,
) -> Rendering:
    """Draw the pictures that are missing: of a split, of the scenes with these ids, or of the first few.

    `assets` and `size` are remembered for later calls, and giving one redraws the pictures that it changes.
    `fresh` forgets both, and redraws every picture asked for. `scheduler` is a Dask cluster's address.
    Photographs are copied into the dataset: from `images`, if they have moved there.
    """
    if size is not None and size not in SIZES:
        raise SoritesError(f"the size must be from {SIZES[0]} to {SIZES[-1]} pixels, not {size}")
    if scheduler and workers:
        raise SoritesError("`workers=` counts local processes, so it does not go with `scheduler=`")
    source = DatasetFolder(dataset)
    if has_photographs(source):
        if assets or size or renderer == "blender":
            raise SoritesError(f"{dataset} is of photographs, which can be copied but not drawn")
        asked = _asked_for(source, _survey(source), split, scenes)[:limit]
        copies, copied = copy_in(source, set(asked), Path(images) if images else None)
        return Rendering(copies, copied, len(set(copies.values())) - copied)
    if images:
        raise SoritesError("`images=` is for a dataset of photographs")
    folder = RendersFolder(source, renderer)
    with folder.locked(wait=True):
        before = RenderSettings() if fresh else folder.settings()
        settings = RenderSettings(
            size or before.size,
            path_from(source.path, Path(assets)) if assets is not None else before.assets,
            cell=0 if size else before.cell,
        )
        plans = _survey(source)
        asked = _asked_for(source, plans, split, scenes)[:limit]
        labels = {
            id: label
            for id, label in folder.labels().items()
            if id in plans and label.is_of(plans[id].digest)
        }
        if renderer == "blender" and any(plans[id].columns for id in asked):
            raise SoritesError(
                "the blender renderer cannot draw a grid of tagged things: use the sprites renderer"
            )
        restyled = assets is not None or size is not None
        missing = {id for id in asked if fresh or id not in labels}

        if missing or restyled:
            found = (
                _approved(source, Path(assets))
                if assets is not None
                else _remembered_assets(source, settings)
            )
            looks = _looks(source, {name for plan in plans.values() for name in plan.kinds}, found, renderer)
            if size is None and (fresh or not folder.has_started()):
                settings = _with_default_sizes(settings, plans.values(), looks)
            _check_legible(settings, plans.values(), looks)
            styles = _styles(looks, settings, {id: plans[id] for id in asked})
            missing |= {id for id in asked if restyled and id in labels and labels[id].style != styles[id]}
            if missing and renderer == "blender" and not scheduler:
                require_blender("the blender renderer")
            labels = {id: label for id, label in labels.items() if id not in missing}
            # Pictures that stay decide the backdrop, so that a dataset never has two.
            staying = [renderer] if labels else [] if fresh else [it for it in RENDERERS if it != renderer]
            backdrop = _backdrop_drawn(source, staying) or backdrop_for(map(source.iri, looks))
            settings = replace(settings, backdrop=backdrop)
            folder.keep_only(labels.values())
            folder.start(settings)

            processes = _processes(renderer, len(missing), workers)
            threads = _CORES_A_BLENDER if scheduler else max(1, available_cores() // processes)
            pool = Cluster(scheduler, source.path) if scheduler else processes
            studio = Studio(
                source.path.absolute(), folder.prefix, renderer, settings.size, backdrop, threads, looks
            )
            orders = _orders(source, missing, plans, settings, styles)
            with progress("Rendering", len(asked), done=len(asked) - len(missing)) as advance:
                for done in _draw(studio, orders, pool) if missing else ():
                    folder.append(done)
                    labels |= {label.id: label for label in done}
                    advance(len(done))
        folder.keep_only(labels[id] for id in plans if id in labels)
    return Rendering(
        {id: folder.picture(labels[id]) for id in asked}, len(missing), len(asked) - len(missing)
    )


def picture_of(scene: Scene, iri: Callable[[str], str], lexicon: "Lexicon") -> Image:
    """One scene, drawn in memory as `render` draws it with no options."""
    plan, iris = _plan_of(scene), {each.name: iri(each.name) for each in scene.objects}
    looks = cast(iris, lambda each: [lexicon.label(each)], None, prefer_3d=False)
    settings = _with_default_sizes(RenderSettings(), [plan], looks)
    tables = SpriteRenderer(settings.size, backdrop_for(iris.values()))
    return drawn(tables, GridRenderer(), _order(scene, iri, plan, settings, ""), looks)[0].image


def _legible_sizes(plans: Collection[_Plan], looks: Mapping[str, Look]) -> tuple[float, float]:
    """The least sides at which the cards can be read: of a table's picture, and of a grid's cell."""
    cards = [look for look in looks.values() if isinstance(look, LabelCard)]
    boxes = [plan.least_box for plan in plans if not plan.columns]
    return (
        legible_side(cards, *map(min, zip(*boxes, strict=True))) if boxes else 0,
        legible_cell(cards) if len(boxes) < len(plans) else 0,
    )


def _with_default_sizes(
    settings: RenderSettings, plans: Collection[_Plan], looks: Mapping[str, Look]
) -> RenderSettings:
    side, cell = _legible_sizes(plans, looks)
    size = next((it for it in _DEFAULT_SIZES if it >= side), SIZES[-1])
    return replace(settings, size=size, cell=max(USUAL_CELL, ceil(cell)))


def _check_legible(settings: RenderSettings, plans: Collection[_Plan], looks: Mapping[str, Look]) -> None:
    """The grid with the most columns has the smallest cells."""
    side, cell = _legible_sizes(plans, looks)
    columns = max((plan.columns for plan in plans), default=0)
    if (size := settings.size_for(columns)) < LEAST_CELL * columns:
        raise SoritesError(
            f"the tags of a grid with {columns} columns cannot be read at {size} pixels: "
            f"give a size of at least {LEAST_CELL * columns}"
        )
    for has, needs in ((settings.size, ceil(side)), (size, ceil(cell) * columns)):
        if has < needs:
            advice = f"use {needs}" if needs in SIZES else "shorten them, or give their things assets"
            warn(f"long labels may be too small to read at {has} pixels: {advice}")


def _digest(value: object) -> str:
    return blake2b(repr(value).encode(errors="replace"), digest_size=6).hexdigest()


def _plan_of(scene: Scene) -> _Plan:
    """Raises if no renderer could draw the scene."""
    boxes = [(each.name, each.box) for each in scene.objects]
    kinds = [sys.intern(name) for name, _ in boxes]
    if is_grid(scene):
        return _Plan(_digest(list(map(tuple, Grid.of(scene).cells))), kinds, columns_for(len(kinds)), (1, 1))
    check_plan(scene.id, boxes)
    width, height = (min((box[side] for _, box in boxes), default=1.0) for side in (2, 3))
    return _Plan(_digest((boxes, " ".join(map(" ".join, scene.relations)))), kinds, 0, (width, height))


def _survey(source: DatasetFolder) -> dict[str, _Plan]:
    plans = {}
    for scene in source.scenes():
        if scene.id in plans:
            raise FileError(source.path / SCENES, f"two scenes have the id {scene.id}")
        plans[scene.id] = _plan_of(scene)
    return plans


def _asked_for(
    source: DatasetFolder, known: Collection[str], split: str | None, scenes: Iterable[str] | None
) -> list[str]:
    chosen = set(known if scenes is None else scenes)
    if split not in (None, "all"):
        in_split = {question.scene for question in source.questions(split)} - {""}
        chosen = in_split if scenes is None else chosen & in_split
    if unknown := chosen.difference(known):
        raise FileError(source.path / SCENES, f"there is no scene {min(unknown)}")
    return [id for id in known if id in chosen]


def _backdrop_drawn(source: DatasetFolder, renderers: Iterable[str]) -> str | None:
    """That of the first of these renderers that has pictures, and settings that can be read."""
    for folder in (RendersFolder(source, each) for each in renderers):
        with suppress(FileError):
            if folder.labels():
                return folder.settings().backdrop
    return None


def _remembered_assets(source: DatasetFolder, settings: RenderSettings) -> Path | None:
    if settings.assets is None:
        return None
    if not (folder := (source.path / settings.assets).resolve()).is_dir():
        raise FileError(
            folder, "the assets of the earlier pictures are gone: give `assets=`, or `fresh=True`"
        )
    # A stranger's settings could name any folder, whose pictures would be drawn in and sent to a model.
    if not is_approved(str(source.path.resolve()), str(folder)):
        raise FileError(
            source.path,
            f"its pictures were drawn with the assets in {folder}: allow that with "
            "`sorites render --assets`, or pass --fresh",
        )
    return folder


def _approved(source: DatasetFolder, assets: Path) -> Path:
    approve(str(source.path.resolve()), str(assets.resolve()))
    return assets.absolute()


def _looks(source: DatasetFolder, names: set[str], assets: Path | None, renderer: str) -> dict[str, Look]:
    from sorites.english.lexicon import Lexicon

    # Our own models need no labels, and so no ontology.
    lexicon = cache(lambda: Lexicon(source.knowledge_base()))
    return cast(
        {name: source.iri(name) for name in sorted(names)},
        lambda iri: [lexicon().label(iri), *lexicon().synonyms(iri)],
        Assets(assets) if assets is not None else None,
        prefer_3d=renderer == "blender",
    )


def _styles(
    looks: Mapping[str, Look], settings: RenderSettings, plans: Mapping[str, _Plan]
) -> dict[str, str]:
    """For each scene, a digest of how it is drawn. Reads every asset, and raises at a bad one."""

    def describe(look: Look) -> object:
        match look:
            case Cutout() | Gltf():
                return [sha256_of(path) for path in files_of(look)]
            case LabelCard(text, font):
                return text, font and Path(font).name
            case MeshModel(name):
                return name

    described = {name: describe(look) for name, look in looks.items()}
    return {
        id: _digest((settings.size_for(plan.columns), [described[name] for name in plan.kinds]))
        for id, plan in plans.items()
    }


def _processes(renderer: str, scenes: int, workers: int | None) -> int:
    if workers is None and renderer == "blender":
        workers = available_cores() // _CORES_A_BLENDER
    elif workers is None:
        workers = min(available_cores(), scenes // _SPRITE_SCENES_WORTH_A_PROCESS)
    return max(1, min(workers, scenes))


def _orders(
    source: DatasetFolder,
    ids: set[str],
    plans: Mapping[str, _Plan],
    settings: RenderSettings,
    styles: Mapping[str, str],
) -> Iterator[RenderJob]:
    iri, wanted = cache(source.iri), (scene for scene in source.scenes() if scene.id in ids)
    return (_order(it, iri, plans[it.id], settings, styles[it.id]) for it in islice(wanted, len(ids)))


def _order(
    scene: Scene, iri: Callable[[str], str], plan: _Plan, settings: RenderSettings, style: str
) -> RenderJob:
    grid = Grid.of(scene) if plan.columns else None
    relations = [] if grid else [(a, iri(relation), b) for a, relation, b in scene.relations]
    return RenderJob(
        scene.id, scene.objects, relations, grid, settings.size_for(plan.columns), plan.digest, style
    )


def _draw(studio: Studio, orders: Iterator[RenderJob], processes: int | Cluster) -> Iterator[list[Label]]:
    shards = iter(lambda: list(islice(orders, _SCENES_A_SHARD[studio.renderer])), [])
    return map_shards(studio.open, shards, processes)
