"""A trained baseline as an answerer."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from threading import Lock
from typing import Any

from sorites.answering.protocol import Answerer, Problem
from sorites.answering.trained.folder import BaselineFolder
from sorites.models.chat import FinishReason, Reply
from sorites.runtime.extras import require
from sorites.runtime.files import sha256_of


class TrainedBaseline(Answerer):
    def __init__(self, path: Path) -> None:
        folder = BaselineFolder(path)
        card, weights = folder.card(), folder.weights()
        card.recipe.check_approved(path)
        require("torch", "models")
        from sorites.answering.trained.answers import AnswerSpace
        from sorites.answering.trained.inputs import Inputs
        from sorites.answering.trained.objects import build

        self.name, self.condition = card.recipe.model, "picture" if card.recipe.sees else "question"
        self.trained_on = frozenset(card.questions)
        # The weights settle whether it reads premises. A run of release 0.1.0 resumes only without that key.
        recipe = {name: value for name, value in asdict(card.recipe).items() if name != "premises"}
        self._settings = {**recipe, "weights": sha256_of(weights)}
        self._answers, self._inputs = AnswerSpace(card.things, card.answers), Inputs(card)
        self._network = build(card, self._answers).eval().requires_grad_(False)
        self._lock = Lock()
        folder.load_into(self._network)

    def answer(self, problem: Problem) -> Reply:
        from sorites.answering.trained.inputs import batch_of

        with self._lock:
            answer = self._answers.read(self._network(batch_of([self._inputs.row(problem)]))[0], problem)
        if answer is None:
            return Reply(f"it was trained on no question of the kind {problem.kind}", FinishReason.REFUSED)
        return Reply(answer)

    def settings(self) -> Mapping[str, Any]:
        return self._settings
