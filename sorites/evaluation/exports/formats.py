"""Exporting a dataset folder, whole or not at all."""

import json
import shutil
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from uuid import uuid4

from sorites.datasets.photographs import has_photographs
from sorites.errors import SoritesError
from sorites.evaluation.benchmarks.sources import open_folder
from sorites.evaluation.conditions import Condition
from sorites.evaluation.exports.detection import write_coco, write_yolo
from sorites.evaluation.exports.hugging_face import write_imagefolder, write_parquet
from sorites.evaluation.exports.lmms_eval import write_lmms_eval
from sorites.evaluation.exports.owl import write_owl
from sorites.evaluation.exports.source import ExportSource
from sorites.evaluation.exports.training import write_chat, write_verl
from sorites.evaluation.exports.vqa import write_vqa
from sorites.runtime.inputs import reading, refuse_overwriting

# Only a folder with this in it is ever replaced.
_MARK = ".sorites-export"
_FOR_TRAINING = ("chat", "verl")
_WITH_PROMPTS = ("lmms-eval", *_FOR_TRAINING)


@reading()
def export(
    dataset: str | Path,
    format: str,
    out: str | Path | None = None,
    *,
    split: str = "all",
    renderer: str | None = None,
    pictures: bool = True,
    condition: Condition | None = None,
    overwrite: bool = False,
) -> Path:
    """Write the dataset for another tool, by default to DATASET-FORMAT, and give that folder.

    `condition` is what the prompts show, in the formats that hold prompts.
    """
    home = Path(out or f"{Path(dataset).resolve()}-{format}")
    writers: dict[str, Callable[[ExportSource, Path], None]] = {
        "imagefolder": write_imagefolder,
        "parquet": write_parquet,
        "vqa": write_vqa,
        "coco": write_coco,
        "yolo": write_yolo,
        "lmms-eval": partial(write_lmms_eval, home=home),
        "owl": write_owl,
        "chat": write_chat,
        "verl": write_verl,
    }
    if format not in writers:
        raise SoritesError(f"`format=` must be one of {', '.join(writers)}, not {format!r}")
    shown = _shown(format, condition or Condition(), renderer, pictures)
    if home.exists() and (home.is_file() or any(home.iterdir())):
        if not (home / _MARK).is_file():
            raise SoritesError(f"{home} exists and is not an export: choose another `out=`")
        if not overwrite:
            raise SoritesError(f"{home} holds an earlier export: add `overwrite=True` to replace it")
    benchmark = open_folder(dataset, split)
    if format in ("coco", "yolo") and has_photographs(benchmark.dataset):
        raise SoritesError(
            "a scene of a photograph has only some of its boxes: train on the annotations that it came from"
        )
    target = home.resolve()
    refuse_overwriting(home)
    partial_folder = target.with_name(f".{target.name}.{uuid4().hex[:8]}.partial")
    earlier = partial_folder.with_suffix(".earlier")
    partial_folder.mkdir(parents=True)
    try:
        writers[format](ExportSource(benchmark, shown), partial_folder)
        if has_photographs(benchmark.dataset):
            credits = ({"scene": it.id, **asdict(it.photo)} for it in benchmark.dataset.scenes() if it.photo)
            (partial_folder / "credits.txt").write_text(
                "".join(f"{json.dumps(it)}\n" for it in credits), encoding="utf-8"
            )
        (partial_folder / _MARK).write_text(f"{format}\n", encoding="utf-8")
        if target.exists():
            target.rename(earlier)
        partial_folder.rename(target)
    finally:
        if target.exists():
            shutil.rmtree(earlier, ignore_errors=True)
        shutil.rmtree(partial_folder, ignore_errors=True)
    return home


def _shown(format: str, condition: Condition, renderer: str | None, pictures: bool) -> Condition:
    if format not in _WITH_PROMPTS and replace(condition, renderer=None) != Condition():
        raise SoritesError(
            f"only {', '.join(_WITH_PROMPTS)} hold prompts, so {format} cannot show: {condition}"
        )
    if not pictures and condition.scene == "picture":
        raise SoritesError("`pictures=False` leaves out what `scene='picture'` asks for")
    return replace(
        condition,
        scene=condition.scene or (None if pictures else "text"),
        renderer=(condition.renderer or renderer) if pictures else None,
        cot=condition.cot or format in _FOR_TRAINING,
    )
