"""A chat model, asked once."""

from collections.abc import Mapping
from typing import Any

from sorites.answering.prompts import WORDING, conversation
from sorites.answering.protocol import Answerer, Problem
from sorites.models.chat import ChatModel, Reply


class ChatAnswerer(Answerer):
    def __init__(self, name: str, model: ChatModel, sampling: Mapping[str, Any]) -> None:
        self.name, self.workers, self.address = name, model.workers, model.address
        self._model, self._sampling = model, sampling

    def answer(self, problem: Problem) -> Reply:
        return self._model.complete(conversation(problem))

    def settings(self) -> Mapping[str, Any]:
        return {**self._sampling, "prompt": WORDING, "weights": self._model.fingerprint}

    def close(self) -> None:
        self._model.close()
