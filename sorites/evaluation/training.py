"""Training answerers on the training split of any dataset."""

from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sorites.answering.protocol import Example
from sorites.answering.specs import SymbolicSettings
from sorites.errors import FileError, SoritesError, some_of, warn
from sorites.evaluation.benchmarks.benchmark import Benchmark
from sorites.evaluation.benchmarks.generated import folder_of
from sorites.evaluation.benchmarks.sources import open_benchmark
from sorites.evaluation.conditions import Condition
from sorites.models.chat import ModelSettings
from sorites.runtime.pictures import opened_picture

if TYPE_CHECKING:
    from sorites.answering.mm_reasoner.assembly import ReasonerSettings


def train_vlm(
    dataset: str | Path,
    out: str | Path,
    reasoner: "ReasonerSettings | None" = None,
    *,
    settings: ModelSettings | None = None,
    symbolic: SymbolicSettings | None = None,
    split: str = "train",
    renderer: str | None = None,
    images: str | Path | None = None,
) -> None:
    """Fine-tune MM-Reasoner's VLM for one variant. The same call resumes; another variant adds to `out`."""
    from sorites.answering.mm_reasoner.assembly import Assembly, ReasonerSettings
    from sorites.answering.mm_reasoner.tuning import tune
    from sorites.models.vlm.network import LocalVlm

    benchmark = _training_split(dataset, split, images)
    assembly = Assembly(
        reasoner or ReasonerSettings(),
        settings or ModelSettings(),
        symbolic or SymbolicSettings(),
        folder_of(benchmark),
    )
    if assembly.tuned:
        raise SoritesError("`vlm=` names the model to fine-tune, as hf:ID. The folder goes in `out=`")
    if not assembly.settings.parts.adapters:
        raise SoritesError(f"the variant {assembly.settings.variant} has no VLM, so it needs no training")
    if not isinstance(vlm := assembly.vlm(), LocalVlm):
        raise SoritesError("a served model cannot be fine-tuned: write `vlm='hf:ID'`")
    examples = _examples(benchmark, assembly.settings.questions or None, Condition("picture", renderer))
    with closing(assembly.hinter()) as hinter:
        tune(examples, hinter, vlm, Path(out))


def train_baseline(
    dataset: str | Path,
    model: str,
    out: str | Path,
    *,
    epochs: int = 10,
    limit: int | None = None,
    seed: int = 0,
    detector: str | None = None,
    premises: bool = True,
    split: str = "train",
    renderer: str | None = None,
    images: str | Path | None = None,
) -> None:
    """Train `cnn`, `lstm`, `cnn-lstm`, `mac` or `visualbert`. `evaluate` takes `out` as its model."""
    from sorites.answering.trained.folder import BaselineSpec
    from sorites.answering.trained.training import train

    recipe = BaselineSpec(model, epochs, seed, detector, premises)
    benchmark = _training_split(dataset, split, images)
    condition = Condition("picture", renderer) if recipe.sees else Condition("none")
    train(_examples(benchmark, limit, condition), recipe, Path(out))


def _training_split(dataset: str | Path, split: str, images: str | Path | None) -> Benchmark:
    if split.partition(":")[0] != "train":
        raise SoritesError(
            "only a training split is trained on: write train, or train:FOLD for FVQA and KVQA"
        )
    return open_benchmark(dataset, split, images=images)


def _examples(benchmark: Benchmark, limit: int | None, condition: Condition) -> list[Example]:
    """Each as an answerer would be posed it, and its answer. A dataset's own rationales are left out."""
    items = benchmark.first(limit)
    pose = benchmark.prompt_builder(benchmark.resolve(condition), items)
    examples = [Example(pose(item), benchmark.answer_text(item), key=item.key) for item in items]
    if lost := {it for it in {each.problem.image for each in examples} if it and not _opens(it)}:
        warn(f"{len(lost):,} pictures cannot be read, and are left out: {some_of(sorted(map(str, lost)))}")
    return [each for each in examples if each.problem.image not in lost]


def _opens(picture: Path) -> bool:
    with suppress(FileError), opened_picture(picture):
        return True
    return False
