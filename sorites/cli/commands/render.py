from pathlib import Path
from typing import Annotated

import typer

from sorites.cli.options import Scheduler


def render(
    dataset: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that `sorites generate` wrote.")],
    renderer: Annotated[
        str, typer.Option(metavar="sprites|blender", help="Composite sprites, or path-trace with Blender.")
    ] = "sprites",
    split: Annotated[
        str, typer.Option(metavar="train|val|test|all", help="Only this split's scenes.")
    ] = "all",
    limit: Annotated[int | None, typer.Option(metavar="N", min=1, help="Only the first N scenes.")] = None,
    assets: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="Your PNG or glTF files, each named after an individual or its label."
        ),
    ] = None,
    size: Annotated[
        int | None,
        typer.Option(
            metavar="PIXELS", help="Width and height. Default: 512, or more for long labels or a large grid."
        ),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(metavar="W", min=1, help="Processes. Default: enough to fill all cores.")
    ] = None,
    scheduler: Scheduler = None,
    images: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where its photographs are, if they have moved.")
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Redraw the pictures, and forget earlier --assets and --size.")
    ] = False,
) -> None:
    """Draw a dataset's scenes, with boxes and masks. Run it again to resume.

    The pictures of a dataset of photographs are copied into it instead.

    Example: sorites render out/kitchen --split test --renderer blender
    """
    from sorites.datasets import renders
    from sorites.datasets.folder import DatasetFolder
    from sorites.datasets.photographs import PHOTOS, has_photographs

    done = renders.render(
        dataset,
        renderer,
        split=split,
        limit=limit,
        assets=assets,
        size=size,
        workers=workers,
        scheduler=scheduler,
        fresh=fresh,
        images=images,
    )
    kept = f" and kept {done.kept:,} from before" if done.kept else ""
    verb, name = ("Copied", PHOTOS) if has_photographs(DatasetFolder(dataset)) else ("Drew", renderer)
    print(f"{verb} {done.drawn:,} picture{'s' * (done.drawn != 1)}{kept}, in {dataset / 'renders' / name}")
