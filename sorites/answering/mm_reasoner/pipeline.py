"""MM-Reasoner at test time: hints, candidates, and the candidates back into the prompt."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from sorites.answering.meanings import AnswerNormaliser
from sorites.answering.mm_reasoner.folder import TunedFolder
from sorites.answering.mm_reasoner.hints import Briefing, Hinter, Hints
from sorites.answering.mm_reasoner.neighbours import Neighbours
from sorites.answering.mm_reasoner.prompts import Worked, vlm_prompt
from sorites.answering.mm_reasoner.replies import unusable
from sorites.answering.mm_reasoner.vocabulary import AnswerVocabulary
from sorites.answering.mm_reasoner.votes import majority, tally
from sorites.answering.protocol import Answerer, Problem
from sorites.answering.specs import REASONER
from sorites.errors import warn
from sorites.models.chat import FinishReason, Reply
from sorites.models.pictures import open_picture, pixel_hash
from sorites.models.vlm.network import LocalVlm
from sorites.models.vlm.protocol import Query, ScoredAnswer, Vlm

_Round = dict[str, Any]


class MMReasoner(Answerer):
    """Without `tuned`, the VLM is frozen and is shown examples. `vocabulary` is for a variant with no VLM."""

    condition = "picture"

    def __init__(
        self,
        hinter: Hinter,
        vlm: Vlm | None,
        tuned: TunedFolder | None = None,
        vocabulary: AnswerVocabulary | None = None,
        meanings: AnswerNormaliser | None = None,
    ) -> None:
        self.meanings = meanings or AnswerNormaliser()
        self._hinter, self._vlm, self._tuned, self._vocabulary = hinter, vlm, tuned, vocabulary
        self._settings = settings = hinter.settings
        self.name = REASONER if settings.variant == "mm-r" else f"{REASONER} {settings.variant}"
        if hinter.thinker:
            self.workers, self.address = hinter.thinker.model.workers, hinter.thinker.model.address
        self.address = self.address or (vlm.address if vlm else None)
        self._adapters = tuned.fingerprint(settings) if tuned else None
        self._neighbours = cache(self._read_neighbours)
        self.trained_on = frozenset(tuned.card().questions if tuned else ())
        self.shots = settings.shots if vlm and not tuned else 0
        if vlm and self.shots and not vlm.takes_examples:
            warn(f"{settings.vlm} takes no examples, so it is shown none")
            self.shots = 0

    def answer(self, problem: Problem) -> Reply:
        """`details` has each pipeline's rounds, and the final `candidates`."""
        briefing = self._hinter.brief(problem)
        traces: list[list[_Round]] = [[] for _ in range(self._settings.pipelines)]
        rankings = [self._pipeline(problem, briefing, number, trace) for number, trace in enumerate(traces)]
        candidates = majority(rankings, problem, self.meanings)
        details = {
            "variant": self._settings.variant,
            "candidates": self._logged(candidates, briefing, problem),
            "knowledge": briefing.knowledge.text,
            "pipelines": [{"rounds": trace} for trace in traces],
            "warnings": _warnings(traces),
        }
        if (thinker := self._hinter.thinker) and thinker.model.adjustments:
            details["adjustments"] = list(thinker.model.adjustments)
        if not candidates:
            return Reply("", FinishReason.REFUSED, details=details)
        return Reply(candidates[0].answer, details=details)

    def settings(self) -> Mapping[str, Any]:
        weights = {"base": self._vlm and self._vlm.fingerprint, "adapters": self._adapters}
        return asdict(self._settings) | weights | self._hinter.sources()

    def close(self) -> None:
        self._hinter.close()
        if self._vlm:
            self._vlm.close()

    def _pipeline(
        self, problem: Problem, briefing: Briefing, pipeline: int, trace: list[_Round]
    ) -> list[ScoredAnswer]:
        settings, examples = self._settings, self._examples(problem, briefing, pipeline)
        candidates: list[ScoredAnswer] = []
        for round in range(1 + settings.rounds * settings.parts.iterates):
            refuted = [it["answer"] for it in self._logged(candidates, briefing, problem) if it["refuted"]]
            hints = self._hinter.hints(briefing.case, pipeline, round, examples, candidates, refuted)
            votes = self._votes(problem, briefing, hints, pipeline)
            candidates = tally(votes, problem, self.meanings) or candidates
            trace.append(
                {
                    "prompt": [{"role": it.role, "text": it.text} for it in hints.prompt],
                    "rationales": [asdict(it) | {"usable": bool(it.rationale)} for it in hints.thoughts],
                    "hints": list(hints.texts),
                    "candidates": self._logged(candidates, briefing, problem),
                }
            )
        return candidates

    def _votes(self, problem: Problem, briefing: Briefing, hints: Hints, pipeline: int) -> list[ScoredAnswer]:
        if self._vlm is None:
            return [ScoredAnswer(answer, 1) for answer in self._without_vlm(problem, briefing, hints)]
        most = self._settings.beams if len(hints.texts) == 1 else 1
        votes = []
        for instance, hint in enumerate(hints.texts):
            query = Query(briefing.image, vlm_prompt(problem, hint), self._shots(problem, pipeline, instance))
            votes += self._vlm.guess(query, self._adapter(pipeline, instance), most)
        return votes

    def _without_vlm(self, problem: Problem, briefing: Briefing, hints: Hints) -> Sequence[str]:
        if not hints.thoughts:
            return [briefing.knowledge.answer] if briefing.knowledge.answer else []
        first = hints.thoughts[0].guesses[:1]
        if self._vocabulary is None:
            return first
        return [self._vocabulary.nearest(guess, problem, self.meanings) for guess in first]

    def _examples(self, problem: Problem, briefing: Briefing, pipeline: int) -> list[Worked] | None:
        if not (self._tuned and self._hinter.thinker and isinstance(self._vlm, LocalVlm)):
            return None
        embedding = self._vlm.embed(bare_query(problem), self._adapter(pipeline, 0))
        picture, k = pixel_hash(open_picture(briefing.image)), self._settings.neighbours
        return self._neighbours(pipeline).nearest(embedding, picture, problem.question, k) or None

    def _read_neighbours(self, pipeline: int) -> Neighbours:
        assert self._tuned
        return self._tuned.neighbours(self._settings, pipeline)

    def _shots(self, problem: Problem, pipeline: int, instance: int) -> tuple[tuple[Query, str], ...]:
        """A frozen VLM's examples: training items with hints made as in training, or else the fixed ones."""
        shots = []
        for example in problem.context.examples:
            hints = self._hinter.hints(self._hinter.brief(example.problem).case, pipeline)
            text = vlm_prompt(example.problem, hints.texts[instance])
            shots.append((Query(example.problem.image, text), example.answer))
        for worked in () if shots else self._hinter.fixed(problem.question)[: self.shots]:
            hint = worked.rationale if self._hinter.thinker or self._hinter.knower else worked.case.notes
            shots.append(
                (Query(None, vlm_prompt(Problem(worked.case.question, "open"), hint)), worked.answer)
            )
        return tuple(shots)

    def _adapter(self, pipeline: int, instance: int) -> Path | None:
        return self._tuned.adapter(self._settings, pipeline, instance) if self._tuned else None

    def _logged(
        self, candidates: Sequence[ScoredAnswer], briefing: Briefing, problem: Problem
    ) -> list[dict[str, Any]]:
        return [
            {
                "answer": each.answer,
                "confidence": round(each.confidence, 4),
                "refuted": briefing.knowledge.refutes(each.answer, problem, self.meanings),
            }
            for each in candidates
        ]


def bare_query(problem: Problem) -> Query:
    """What is embedded: the picture and the question, since no hint exists yet at test time."""
    return Query(problem.image, vlm_prompt(problem, ""))


def _warnings(traces: Sequence[Sequence[_Round]]) -> list[str]:
    thoughts = (each for trace in traces for round in trace for each in round["rationales"])
    return sorted({unusable(each["cut_off"]) for each in thoughts if not each["usable"]})
