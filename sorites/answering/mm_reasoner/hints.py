"""From a picture and a question to the hints that the VLM's instances read."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

from sorites.answering.mm_reasoner.fixed_examples import fixed_examples
from sorites.answering.mm_reasoner.knowledge import KbHint, KbHinter
from sorites.answering.mm_reasoner.prompts import Case, Worked, llm_prompt, notes_on, wording
from sorites.answering.mm_reasoner.replies import Thought
from sorites.answering.mm_reasoner.settings import PipelineSettings
from sorites.answering.mm_reasoner.thinking import Thinker
from sorites.answering.protocol import Problem
from sorites.errors import SoritesError
from sorites.models.chat import Message
from sorites.models.vlm.protocol import ScoredAnswer
from sorites.perception.pipeline import Sight


@dataclass(frozen=True, slots=True)
class Briefing:
    """What is known of a problem before any model has thought about it."""

    image: Path
    case: Case
    knowledge: KbHint


@dataclass(frozen=True, slots=True)
class Hints:
    texts: Sequence[str]
    """One for each instance."""
    prompt: Sequence[Message] = ()
    thoughts: Sequence[Thought] = ()


class Hinter:
    """Writes hints. A source that the variant does not use is None."""

    def __init__(
        self,
        settings: PipelineSettings,
        sight: Sight | None,
        thinker: Thinker | None,
        knower: KbHinter | None,
    ) -> None:
        self.settings, self.sight, self.thinker, self.knower = settings, sight, thinker, knower
        self._lock = Lock()

    def fixed(self, question: str) -> list[Worked]:
        return fixed_examples(question, self.settings.boxes, self.settings.parts.description == "caption")

    def brief(self, problem: Problem) -> Briefing:
        if problem.image is None:
            raise SoritesError("MM-Reasoner needs pictures: use `scene='picture'`")
        with self._lock:
            notes = notes_on(self.sight.one(problem.image), self.settings.boxes) if self.sight else ""
        knowledge = self.knower.about(problem.image, problem) if self.knower else KbHint()
        case = Case(notes, problem.question, problem.choices, knowledge.text, problem.premises)
        return Briefing(problem.image, case, knowledge)

    def hints(
        self,
        case: Case,
        pipeline: int = 0,
        round: int = 0,
        examples: Sequence[Worked] | None = None,
        candidates: Sequence[ScoredAnswer] = (),
        refuted: Collection[str] = (),
    ) -> Hints:
        """Without `examples`, the fixed ones are shown."""
        settings = self.settings
        if self.thinker is None:
            return Hints([case.knowledge or case.notes])
        prompt, thoughts = self.thinker.think(
            lambda shown: llm_prompt(case, shown, settings.boxes, candidates, refuted),
            (self.fixed(case.question) if examples is None else examples)[: settings.neighbours],
            range(pipeline * settings.hints, (pipeline + 1) * settings.hints),
            round,
        )
        # The guesses stop here: the VLM would learn to copy them, and not to look.
        return Hints([f"{each.rationale} {case.knowledge}".strip() for each in thoughts], prompt, thoughts)

    def sources(self) -> dict[str, object]:
        """Whatever can change a hint, beyond the settings."""
        return {
            "prompt": wording(),
            "sight": self.sight and self.sight.fingerprint(),
            "knowledge": self.knower and self.knower.symbolic.settings(),
            "sampling": self.thinker and self.thinker.identity,
        }

    def close(self) -> None:
        if self.thinker:
            self.thinker.model.close()
