"""Sampling translations, and accepting one only if they all mean the same."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import count, islice

from sorites.answering.translation.examples import Examples, Translated
from sorites.answering.translation.fidelity import Fidelity
from sorites.answering.translation.language import Language
from sorites.answering.translation.linked import Linked
from sorites.answering.translation.linking import SchemaLinker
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
- "Names" are those that the question speaks of. Use no others{but}. If they cannot say all that the \
question says, "kind" is "cannot"."""
REPAIR = "An earlier reply could not be used, because: {fault}"

_SAMPLES, _RETRIES, _EXAMPLES = 3, 2, 5
_SAMPLING = {"temperature": 0.5, "max_tokens": 200}


def for_translation(settings: ModelSettings) -> ModelSettings:
    """Greedy samples would agree whatever they said."""
    defaults = {name: value for name, value in _SAMPLING.items() if getattr(settings, name) is None}
    return replace(settings, **defaults, optional=settings.optional.union(defaults))  # type: ignore[arg-type]


class _Inexpressible(Unreadable):
    pass


class QuestionTranslator:
    def __init__(self, model: ChatModel, kb: KnowledgeBase, reader: EverydayReader, is_greedy: bool) -> None:
        self._model, self._kb, self._reader, self._is_greedy = model, kb, reader, is_greedy

    def translate(self, question: str) -> Reading:
        """A small model invents conditions, so it is offered no more names than the question may need."""
        linked = self._linker.link(question)
        if linked.is_whole:
            with suppress(_Inexpressible):
                return self._agreed(self._samples(question, linked, wide=False))
        return self._agreed(self._samples(question, linked, wide=True))

    def _agreed(self, samples: Iterator[Reading]) -> Reading:
        first = next(samples)
        for other in islice(samples, _SAMPLES - 1):
            if self._reader.meaning_of(other) != self._reader.meaning_of(first):
                raise Unreadable(f"the language model's translations disagree:\n  {first}\n  {other}")
        return first

    def _samples(self, question: str, linked: Linked, wide: bool) -> Iterator[Reading]:
        """The model is told a reply's fault. It is not shown the reply again, which it would copy."""
        language = Language(self._kb, self._reader, linked, wide)
        shown, faults, note = self._examples.nearest(linked, _EXAMPLES), 0, ""
        for draw in count():
            # With no temperature, only another prompt can make another sample.
            turned = [*shown[draw:], *shown[:draw]] if self._is_greedy else shown
            (reply,) = self._model.sample(self._conversation(question, language, turned, note), [draw])
            try:
                reading, note = self._checked(reply, language, linked, shown), ""
            except SoritesError as fault:
                if (faults := faults + 1) > _RETRIES:
                    raise Unreadable(
                        f"the language model gave {faults} faulty translations. The last: {fault}"
                    ) from None
                note = REPAIR.format(fault=fault)
                continue
            if reading is None:
                raise _Inexpressible("the language model finds that the ontology cannot express the question")
            yield reading

    def _checked(
        self, reply: Reply, language: Language, linked: Linked, shown: Sequence[Translated]
    ) -> Reading | None:
        if reply.finish is not FinishReason.COMPLETE:
            raise SoritesError(f"the reply was {reply.finish}")
        if reading := language.read(reply.text):
            slips = Fidelity(self._kb, self._reader, linked, reading).faults(each.reading for each in shown)
            if fault := self._reader.objection(reading) or "; ".join(slips):
                raise SoritesError(fault)
        return reading

    def _conversation(
        self, question: str, language: Language, shown: Sequence[Translated], note: str
    ) -> list[Message]:
        short, messages = self._kb.names.short, []
        places, but = ", ".join(map(short, OPPOSITE)), " but those below" * language.is_wide
        lines = [INSTRUCTIONS.format(places=places, present=short(PRESENT), but=but), ""]
        lines += [*language.vocabulary(), ""] if language.is_wide else []
        for asked, reading in shown:
            names = Language(self._kb, self._reader, self._linker.link(asked), wide=False).spoken()
            messages += [
                Message("user", "\n".join([*lines, f"Question: {asked}", f"Names: {names}"])),
                Message("assistant", language.write(reading)),
            ]
            lines = []
        lines += [f"Question: {question}", f"Names: {language.spoken()}", *filter(None, [note])]
        return [*messages, Message("user", "\n".join(lines), reply_schema=language.schema())]

    @cached_property
    def _linker(self) -> SchemaLinker:
        return SchemaLinker(self._reader.lexicon, self._reader.sense.pictured)

    @cached_property
    def _examples(self) -> Examples:
        return Examples(self._kb, self._reader, self._linker)
