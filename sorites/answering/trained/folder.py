"""The folder of a trained baseline: tensors and JSON, and nothing that can run."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from sorites.datasets.json_files import read_versioned
from sorites.errors import FileError, SoritesError
from sorites.runtime.cache import Cache, digest
from sorites.runtime.files import write_atomically

FORMAT = 1
CARD = "baseline.json"
WEIGHTS = "weights.safetensors"
TRAINED = ("cnn", "lstm", "cnn-lstm", "mac", "visualbert")


@dataclass(frozen=True)
class Recipe:
    model: str
    epochs: int
    seed: int
    detector: str | None = None
    """It finds `visualbert`'s regions. Without one, they are the cells of a grid."""

    def __post_init__(self) -> None:
        if self.model not in TRAINED:
            raise SoritesError(f"there is no baseline {self.model!r}: choose from {', '.join(TRAINED)}")
        if type(self.epochs) is not int or self.epochs < 1:
            raise SoritesError("--epochs must be at least 1")
        if self.detector is not None and (self.model != "visualbert" or type(self.detector) is not str):
            raise SoritesError("--detector is for visualbert, the one baseline that reads regions")

    @property
    def sees(self) -> bool:
        return self.model != "lstm"

    def approve(self) -> None:
        """Note that the user named this detector."""
        if self.detector:
            Cache("approvals").write(digest(self.detector), b"")

    def check_approved(self, folder: Path) -> None:
        if str(self.detector).endswith(".pt") and Cache("approvals").read(digest(self.detector)) is None:
            raise FileError(
                folder,
                f"it names the pickle {self.detector}. If you trust that, repeat the "
                "`sorites train baseline` that made the folder, which trains nothing again",
            )


@dataclass(frozen=True)
class Card:
    """Written before the first step."""

    recipe: Recipe
    training: str
    """A hash of the training questions, their answers and their pictures."""
    questions: list[str]
    """Their keys."""
    words: list[str]
    things: list[str]
    """What a set of answers may hold."""
    answers: list[str]
    """Each single answer, as `kind:text`. For a question with choices, the text is a place among them."""

    def write(self, folder: Path) -> None:
        write_atomically(folder / CARD, json.dumps({"format": FORMAT, **asdict(self)}, indent=1) + "\n")

    @staticmethod
    def read(folder: Path) -> "Card":
        data = read_versioned(folder, CARD, FORMAT, "sorites train baseline")
        try:
            lists = [data[name] for name in ("questions", "words", "things", "answers")]
            if not all(type(each) is list and set(map(type, each)) <= {str} for each in lists):
                raise TypeError
            return Card(Recipe(**data["recipe"]), data["training"], *lists)
        except (KeyError, TypeError, SoritesError):
            raise FileError(folder / CARD, "a field is missing or has the wrong type") from None
