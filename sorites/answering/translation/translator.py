"""Sampling translations, and accepting one only if they all mean the same."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from sorites.answering.translation.examples import Examples, Translated
from sorites.answering.translation.fidelity import Fidelity
from sorites.answering.translation.language import Language
from sorites.english.reader import Reading, Unreadable
from sorites.english.reader.everyday.reader import EverydayReader
from sorites.errors import SoritesError
from sorites.kb.knowledge_base import KnowledgeBase
from sorites.logic.namespaces import OPPOSITE, PRESENT
from sorites.models.chat import ChatModel, FinishReason, Message, ModelSettings, Reply

INSTRUCTIONS = """\
Translate a question or a claim about a picture into OWL Manchester syntax. Do not answer it.
Reply with one JSON object that has "kind", "subject" and "condition".
- "kind" is "which" (name them), "count" (how many), "exists" (is there any), "all" (do they all), \
"at least N", "at most N" or "exactly N".
- "subject" is the things asked about, and "condition" is all that is asked of them. Thing is anything.
- Use and, or, not, some, only, value, min, max, exactly and inverse. One individual alone is {{name}}. \
Text goes in `backticks`.
- Places are {places}, each with value or some. What is missing from the picture is not {present}.
- Use no names but those below. If they cannot say all that the question says, "kind" is "cannot".

{vocabulary}"""
REPAIR = "That cannot be used: {fault}\nReply with the corrected JSON object alone."

_SAMPLES, _EXAMPLES = 3, 5
_SAMPLING = {"temperature": 0.5, "max_tokens": 200}


def for_translation(settings: ModelSettings) -> ModelSettings:
    """Greedy samples would agree whatever they said."""
    defaults = {name: value for name, value in _SAMPLING.items() if getattr(settings, name) is None}
    return replace(settings, **defaults, optional=settings.optional.union(defaults))  # type: ignore[arg-type]


class QuestionTranslator:
    def __init__(self, model: ChatModel, kb: KnowledgeBase, reader: EverydayReader, is_greedy: bool) -> None:
        self._model, self._kb, self._reader, self._is_greedy = model, kb, reader, is_greedy

    def translate(self, question: str) -> Reading:
        first = next(samples := self._samples(question))
        for other in samples:
            if self._reader.meaning_of(other) != self._reader.meaning_of(first):
                raise Unreadable(f"the language model's translations disagree:\n  {first}\n  {other}")
        return first

    def _samples(self, question: str) -> Iterator[Reading]:
        language = Language(self._kb, self._reader, question)
        shown = self._examples.nearest(question, _EXAMPLES)

        def checked(reply: Reply) -> Reading | None:
            if reply.finish is not FinishReason.COMPLETE:
                raise SoritesError(f"the reply was {reply.finish}")
            if reading := language.read(reply.text):
                slips = self._fidelity.faults(question, reading, [each.reading for each in shown])
                if fault := self._reader.objection(reading) or "; ".join(slips):
                    raise SoritesError(fault)
            return reading

        for draw in range(_SAMPLES):
            # With no temperature, only another prompt can make another sample.
            turned = [*shown[draw:], *shown[:draw]] if self._is_greedy else shown
            yield self._sample(self._conversation(question, language, turned), draw, checked)

    def _sample(
        self, messages: list[Message], draw: int, checked: Callable[[Reply], Reading | None]
    ) -> Reading:
        """A faulty reply is sent back once, with its fault."""
        for _ in range(2):
            (reply,) = self._model.sample(messages, [draw])
            try:
                reading = checked(reply)
            except SoritesError as error:
                fault = str(error)
                repair = replace(messages[-1], text=REPAIR.format(fault=fault))
                messages = [*messages, Message("assistant", reply.text), repair]
                continue
            if reading is None:
                raise Unreadable("the language model finds that the ontology cannot express the question")
            return reading
        raise Unreadable(f"the language model gave no usable translation in two tries. The last: {fault}")

    def _conversation(self, question: str, language: Language, shown: Sequence[Translated]) -> list[Message]:
        short, messages = self._kb.names.short, []
        places, vocabulary = ", ".join(map(short, OPPOSITE)), "\n".join(language.vocabulary())
        text = INSTRUCTIONS.format(places=places, present=short(PRESENT), vocabulary=vocabulary) + "\n\n"
        for asked, reading in shown:
            messages += [
                Message("user", f"{text}Question: {asked}"),
                Message("assistant", language.write(reading)),
            ]
            text = ""
        return [*messages, Message("user", f"{text}Question: {question}", reply_schema=language.schema())]

    @cached_property
    def _examples(self) -> Examples:
        return Examples(self._kb, self._reader)

    @cached_property
    def _fidelity(self) -> Fidelity:
        return Fidelity(self._reader.lexicon)
