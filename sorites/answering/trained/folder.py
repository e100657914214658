"""The folder of a trained baseline: tensors and JSON, and nothing that can run."""

from dataclasses import dataclass, replace
from pathlib import Path

from sorites.answering.protocol import Problem
from sorites.errors import FileError, SoritesError
from sorites.models.folder import ModelFolder
from sorites.runtime.approvals import is_approved

TRAINED = ("cnn", "lstm", "cnn-lstm", "mac", "visualbert")


@dataclass(frozen=True)
class BaselineSpec:
    model: str
    epochs: int
    seed: int
    detector: str | None = None
    """It finds `visualbert`'s regions. Without one, they are the cells of a grid."""
    premises: bool = True
    """Without them it must learn the ontology from the answers, as LoRA's baselines did."""

    def __post_init__(self) -> None:
        if self.model not in TRAINED:
            raise SoritesError(f"there is no baseline {self.model!r}: choose from {', '.join(TRAINED)}")
        if self.epochs < 1:
            raise SoritesError("`epochs=` must be at least 1")
        if self.detector is not None and self.model != "visualbert":
            raise SoritesError("`detector=` is for visualbert, the one baseline that reads regions")

    @property
    def sees(self) -> bool:
        return self.model != "lstm"

    def as_read(self, problem: Problem) -> Problem:
        return problem if self.premises or not problem.premises else replace(problem, premises=())

    def check_approved(self, folder: Path) -> None:
        if str(self.detector).endswith(".pt") and not is_approved(str(self.detector)):
            raise FileError(
                folder,
                f"it names the pickle {self.detector}. If you trust that, repeat the "
                "`sorites train baseline` that made the folder, which trains nothing again",
            )


@dataclass(frozen=True)
class BaselineCard:
    recipe: BaselineSpec
    training: str
    """A hash of the training questions, their answers and their pictures."""
    questions: list[str]
    """Their keys."""
    words: list[str]
    things: list[str]
    """What a set of answers may hold."""
    answers: list[str]
    """Each single answer, as `kind:text`. For a question with choices, the text is a place among them."""
    per_object: bool = False
    """Whether the network has an output for each object. None of format 1 has."""


class BaselineFolder(ModelFolder[BaselineCard]):
    CARD, COMMAND, card_type = "baseline.json", "sorites train baseline", BaselineCard
    FORMAT = 2
