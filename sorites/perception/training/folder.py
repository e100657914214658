"""The folder of a trained detector: tensors and JSON, and nothing that can run."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from sorites.datasets.json_files import read_versioned
from sorites.errors import FileError
from sorites.models.fitting import best_device
from sorites.runtime.files import write_atomically

if TYPE_CHECKING:
    from sorites.perception.training.network import Network

FORMAT = 1
CARD = "detector.json"
WEIGHTS = "weights.safetensors"
CHECKPOINT = "checkpoint.safetensors"
_SIZES = range(32, 2049)


@dataclass(frozen=True)
class Card:
    """What a detector is and how it was trained. Written before the first step."""

    backbone: str
    size: int
    """Pictures are scaled so that their longer side has this many pixels."""
    labels: list[str]
    training: dict[str, object]
    """What a rerun must match to resume."""

    def write(self, folder: Path) -> None:
        write_atomically(folder / CARD, json.dumps({"format": FORMAT, **asdict(self)}, indent=1) + "\n")

    @staticmethod
    def read(folder: Path) -> "Card":
        data = read_versioned(folder, CARD, FORMAT, "sorites train detector")
        match data:
            case {"backbone": str(backbone), "size": int(size), "training": dict(training)}:
                labels = data.get("labels")
                if size in _SIZES and isinstance(labels, list) and set(map(type, labels)) == {str}:
                    return Card(backbone, size, labels, training)
        raise FileError(folder / CARD, "not the description of a detector")


def weights_in(folder: Path) -> Path:
    if not (folder / WEIGHTS).is_file():
        raise FileError(folder, "not finished: run the same `sorites train detector` again to resume")
    return folder / WEIGHTS


def load_network(folder: Path, card: Card) -> "Network":
    from safetensors import SafetensorError
    from safetensors.torch import load_file

    from sorites.perception.training.network import Network

    path = weights_in(folder)
    network = Network(card.backbone, len(card.labels))
    try:
        network.load_state_dict(load_file(path))
    except (SafetensorError, RuntimeError):
        raise FileError(path, f"damaged, or not the weights that {CARD} describes") from None
    network.to(best_device())
    return network
