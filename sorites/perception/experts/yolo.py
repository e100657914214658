"""Objects, by a detector that `sorites train detector` wrote or by any ultralytics weights."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from PIL.Image import Image

from sorites.errors import FileError
from sorites.models.fitting import best_device
from sorites.perception.boxes import area, from_corners
from sorites.perception.description import Description, Finding
from sorites.perception.training.folder import DetectorCard, DetectorFolder
from sorites.perception.training.ultralytics_import import load_ultralytics, require_yolo
from sorites.runtime.files import sha256_of
from sorites.scenes.relations import Box

TRAINED_THRESHOLD = 0.4
_ULTRALYTICS_THRESHOLD = 0.25
_VERSION = 1
"""Raise it when the same weights would give other findings, so that cached ones are dropped."""

_Find = Callable[[Image], list[tuple[str, float, Box]]]


class Yolo:
    """`weights` is a trained folder or a `.pt` file. Without a `threshold`, each kind has its own."""

    def __init__(self, weights: Path, threshold: float | None = None) -> None:
        if not weights.exists():
            raise FileError(weights, "no such file or folder")
        self._folder = folder = DetectorFolder(weights)
        self._card = folder.card() if weights.is_dir() else None
        if not self._card and weights.suffix != ".pt":
            raise FileError(weights, "not a .pt file, nor a folder that `sorites train detector` wrote")
        self._files = [weights / folder.CARD, folder.weights()] if self._card else [weights]
        usual = TRAINED_THRESHOLD if self._card else _ULTRALYTICS_THRESHOLD
        self._threshold = usual if threshold is None else threshold
        self._source = weights.resolve().name

    def fingerprint(self) -> str:
        parts = ("yolo", _VERSION, self._source, self._threshold, *map(sha256_of, self._files))
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    def describe(self, pictures: Sequence[Image]) -> list[Description]:
        return [
            Description(objects=tuple(Finding(*found, self._source) for found in self._find(picture)))
            for picture in pictures
        ]

    @cached_property
    def _find(self) -> _Find:
        require_yolo()
        if self._card:
            return _trained(self._folder, self._card, self._threshold)
        return _ultralytics(self._folder.path, self._threshold)


def _trained(folder: DetectorFolder, card: DetectorCard, threshold: float) -> _Find:
    network = folder.network(card)
    return lambda picture: [
        (card.labels[number], confidence, box)
        for number, confidence, box in network.find(picture, card.size, threshold)
    ]


def _ultralytics(path: Path, threshold: float) -> _Find:
    load_ultralytics()
    import torch
    from ultralytics import YOLO

    try:
        with _only_layers_unpickled():
            # Absolute, since it would download a bare name that it knows.
            model = YOLO(path.absolute())
    except Exception as error:  # A damaged pickle can raise anything.
        fault = "not ultralytics weights, or it holds more than layers and tensors, which is unsafe to load"
        raise FileError(path, fault) from error
    if model.task not in ("detect", "segment", "pose", "obb"):
        raise FileError(path, f"these weights give no boxes: their task is {model.task}")

    def find(picture: Image) -> list[tuple[str, float, Box]]:
        threads = torch.get_num_threads()
        # One at a time: in a batch it drops the rest of the pictures when the machine is busy.
        (result,) = model.predict(
            picture, conf=threshold, device=best_device(), agnostic_nms=True, verbose=False, save=False
        )
        torch.set_num_threads(threads)
        boxes = result.obb if model.task == "obb" else result.boxes
        found = [
            (str(result.names[int(number)]), confidence, from_corners(left, top, right, bottom, picture.size))
            for number, confidence, (left, top, right, bottom) in zip(
                boxes.cls.tolist(), boxes.conf.tolist(), boxes.xyxy.tolist(), strict=True
            )
        ]
        return [each for each in found if area(each[2])]

    return find


@contextmanager
def _only_layers_unpickled() -> Iterator[None]:
    """A `.pt` file is a pickle, which can run anything. This makes ultralytics use torch's `weights_only`."""
    from ultralytics.nn import tasks

    before, tasks.SAFE_LOAD = tasks.SAFE_LOAD, True
    try:
        yield
    finally:
        tasks.SAFE_LOAD = before
