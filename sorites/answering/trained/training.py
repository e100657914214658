"""Training any of the five baselines."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from sorites.answering.protocol import Example, fingerprint_of
from sorites.answering.trained.folder import BaselineCard, BaselineFolder, BaselineSpec
from sorites.models.fitting import Schedule, best_device, fit
from sorites.runtime.approvals import approve
from sorites.runtime.extras import require
from sorites.runtime.files import anchored
from sorites.runtime.progress import map_with_progress

_BATCH, _RATE = 32, 1e-3
_PER_OBJECT_BATCH, _PER_OBJECT_RATE, _TRANSFORMER_RATE = 64, 1e-2, 3e-3


def train(examples: Sequence[Example], recipe: BaselineSpec, out: Path) -> None:
    """Resume if `out` holds a run that was stopped, and do nothing if it holds a finished one."""
    require("torch", "models")
    from sorites.answering.trained.answers import answer_lists
    from sorites.answering.trained.inputs import word_list

    recipe = replace(recipe, detector=recipe.detector and anchored(recipe.detector))
    keys, words = (
        [each.key for each in examples],
        word_list(recipe.as_read(each.problem) for each in examples),
    )
    things, singles = answer_lists(examples)
    per_object = recipe.sees and bool(things)
    card = BaselineCard(recipe, fingerprint_of(examples), keys, words, things, singles, per_object)
    if (folder := BaselineFolder(out)).claim():
        folder.check_same(_identity(folder.card()), _identity(card), hashed={"training set"})
        card = folder.card()
    if recipe.detector:
        approve(recipe.detector)
    if not folder.is_finished:
        with folder.locked():
            folder.write_card(card)
            _fit(examples, card, folder)


def _fit(examples: Sequence[Example], card: BaselineCard, folder: BaselineFolder) -> None:
    import torch

    from sorites.answering.trained.answers import AnswerSpace
    from sorites.answering.trained.inputs import Inputs, batch_of
    from sorites.answering.trained.objects import build

    recipe, answers, inputs = card.recipe, AnswerSpace(card.things, card.answers), Inputs(card)
    examples = list(filter(answers.is_known, examples))
    lengths = map_with_progress("Encoding", lambda each: inputs.length(each.problem), examples)
    torch.manual_seed(recipe.seed)
    network = build(card, answers).to(best_device())

    def loss_of(places: Sequence[int]) -> "torch.Tensor":
        chosen = [examples[place] for place in places]
        return answers.loss(network(batch_of([inputs.row(each.problem) for each in chosen])), chosen)

    schedule = Schedule(recipe.epochs, _BATCH, _RATE, recipe.seed)
    if card.per_object:
        rate = _TRANSFORMER_RATE if recipe.model == "visualbert" else _PER_OBJECT_RATE
        schedule = replace(schedule, batch=_PER_OBJECT_BATCH, rate=rate)
    weights = dict(network.named_parameters())
    fit(f"Training {recipe.model}", weights, loss_of, len(examples), schedule, folder.checkpoint, lengths)
    folder.finish(network)


def _identity(card: BaselineCard) -> dict[str, object]:
    return asdict(card.recipe) | {"training set": card.training}
