"""The symbolic answerer: perceive, read the question, reason, and prove."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

from sorites.answering.conclusions import UNKNOWN, Concluder, ProvedAnswer
from sorites.answering.doubts import doubts_about
from sorites.answering.protocol import Answerer, Problem
from sorites.answering.translation.language import FORM
from sorites.answering.translation.translator import INSTRUCTIONS, QuestionTranslator, for_translation
from sorites.english.reader import Ambiguous, Reading, Unreadable
from sorites.english.writer.framing import is_considered
from sorites.errors import FileError, SoritesError
from sorites.generator.settings import ASSUMPTIONS
from sorites.kb.knowledge_base import KnowledgeBase
from sorites.kb.query.worlds.gaps import COMPLETE, marked
from sorites.models.chat import FinishReason, ModelSettings, NoReplyError, Reply
from sorites.models.specs import load_model
from sorites.perception.grounding import Grounded, Grounder
from sorites.perception.linking import DEFAULT_EMBEDDER, EntityLink
from sorites.perception.pipeline import Sight

_PICTURES_REMEMBERED = 8
_LOGGED = ("reading", "confidence", "doubts", "objects", "unlinked")


@dataclass(frozen=True)
class Explained:
    conclusion: ProvedAnswer
    read_by: str
    """`grammar`, or the language model's name."""
    doubts: tuple[str, ...]

    def to_json(self) -> dict[str, Any]:
        conclusion = self.conclusion
        picture, matches = conclusion.picture, conclusion.matches
        return {
            "answer": list(conclusion.answer),
            "reading": {**conclusion.reading_as_json(), "by": self.read_by},
            "confidence": None if conclusion.confidence is None else round(conclusion.confidence, 4),
            "doubts": list(self.doubts),
            "objects": [
                each.to_json() | {"match": None if each in matches.undecided else each in matches.sure}
                for each in picture.objects
            ],
            "unlinked": [each.to_json() for each in picture.unlinked],
            "proof": [proof.to_json() for proof in conclusion.proofs],
        }


class SymbolicAnswerer(Answerer):
    """`assume` and `objects` are as for `generate`. `llm` translates what the grammar cannot read."""

    name = "symbolic"
    condition = "picture"

    def __init__(
        self,
        kb: KnowledgeBase,
        sight: Sight,
        *,
        llm: str | None = None,
        llm_settings: ModelSettings | None = None,
        embedder: str | None = DEFAULT_EMBEDDER,
        assume: str | None = None,
        objects: str | None = None,
    ) -> None:
        if assume not in (None, *ASSUMPTIONS):
            raise SoritesError(f"`assume=` must be one of {', '.join(ASSUMPTIONS)}, not {assume!r}")
        settings = llm_settings or ModelSettings()
        if llm is None and (given := [*settings.sampling(), *(["base_url"] if settings.base_url else [])]):
            raise SoritesError(f"without `llm=`, the symbolic answerer would ignore {', '.join(given)}")
        self._kb, self._sight, self._llm = kb, sight, llm
        self._assume = assume or ("marked" if marked(kb.ontology, COMPLETE) else "listed")
        self._settings = {"assume": self._assume, "embedder": embedder, "llm": llm, **settings.sampling()}
        self._model = load_model(llm, for_translation(settings)) if llm else None
        self.address = self._model.address if self._model else None
        self._grounder = grounder = Grounder(kb, embedder, objects)
        self.lexicon = grounder.lexicon
        self._reader = grounder.reader
        is_greedy, model = settings.temperature == 0, self._model
        self._translator = QuestionTranslator(model, grounder.kb, self._reader, is_greedy) if model else None
        self._concluder = Concluder(self._reader, self._assume)
        self.look = lru_cache(_PICTURES_REMEMBERED)(self._grounded)
        self._lock = Lock()

    def read(self, question: str) -> Reading:
        """Raises `Unreadable` or `Ambiguous`."""
        try:
            return self._reader.read(question)
        except (Unreadable, Ambiguous) as error:
            if self._translator is None or not question.strip():
                raise
            try:
                return self._translator.translate(question)
            except Unreadable as second:
                raise Unreadable(f"{error}\nAnd {second}") from None

    def ask(
        self, image: Path, question: str, choices: Sequence[str] = (), premises: Sequence[str] = ()
    ) -> Explained:
        """Of the premises it reads only which things to consider. The rest are its own ontology's."""
        reading, seen = self.read(question), self.look(image)
        if (objects := tuple(it for it in seen.objects if is_considered(it.label, premises))) != seen.objects:
            seen = replace(seen, objects=objects)
        conclusion = self._concluder.conclude(reading, seen, choices)
        doubts = doubts_about(conclusion, self._assume, self._detectable)
        if reading.form != FORM:
            return Explained(conclusion, "grammar", tuple(doubts))
        doubt = "A language model read the question: check that the reading is what you meant."
        return Explained(conclusion, str(self._llm), (doubt, *doubts))

    def answer(self, problem: Problem) -> Reply:
        """A question that it cannot read, or whose answer is unknown, is a refusal."""
        if problem.image is None:
            raise SoritesError("the symbolic answerer needs pictures: use `scene='picture'`")
        try:
            with self._lock:
                explained = self.ask(problem.image, problem.question, problem.choices, problem.premises)
        except (Unreadable, Ambiguous) as error:
            return Reply(str(error), FinishReason.REFUSED)
        except FileError as error:
            if error.path != str(problem.image):
                raise
            raise NoReplyError(str(error)) from None
        answer = explained.conclusion.answer
        details = {key: value for key, value in explained.to_json().items() if key in _LOGGED}
        return Reply(
            ", ".join(answer),
            FinishReason.REFUSED if answer is UNKNOWN else FinishReason.COMPLETE,
            details=details,
        )

    def settings(self) -> Mapping[str, Any]:
        # Blank nodes are named anew at each load, so they are all written alike.
        triples = sorted(
            repr(["_:" if term[:2] == "_:" else term for term in each])
            for each in self._kb.ontology.triples()
        )
        found = {
            "ontology": hashlib.sha256("".join(triples).encode()).hexdigest(),
            "unique_names": self._kb.unique_names,
        }
        prompt = {"prompt": INSTRUCTIONS, "weights": self._model.fingerprint} if self._model else {}
        return {**found, "sight": self._sight.fingerprint(), **self._settings, **prompt}

    def close(self) -> None:
        if self._model:
            self._model.close()

    def _grounded(self, image: Path) -> Grounded:
        return self._grounder.ground(self._sight.one(image))

    @cached_property
    def _detectable(self) -> set[str] | None:
        if (labels := self._sight.labels) is None:
            return None
        return {
            link.iri for link in self._grounder.linker.link(labels).values() if isinstance(link, EntityLink)
        }
