"""The reader of questions about a picture."""

import re
from collections.abc import Collection, Hashable, Iterator
from dataclasses import replace
from functools import cached_property

from sorites.english.grammar import PRESENT
from sorites.english.kinds import ON_THE_WHOLE_SUBJECT
from sorites.english.lexicon import Lexicon
from sorites.english.reader import QuestionParser, Reader, Reading, Unreadable
from sorites.english.reader.everyday.parser import EverydayParser
from sorites.english.reader.everyday.phrasebook import EverydayPhrasebook
from sorites.english.reader.everyday.rewording import reworded
from sorites.english.reader.everyday.sense import ABSENT, CanShow, Sense, clauses_of
from sorites.english.reader.parser import Mode, TooManyReadings
from sorites.english.tokens import Tokens, tokenize
from sorites.kb.knowledge_base import KnowledgeBase
from sorites.logic import expressions as ex

_HYPHENATED = re.compile(r"([^\W\d_]+)-(?=([^\W\d_]+))")


class EverydayReader(Reader):
    """It reads all that `Reader` does and more, but declines what makes no sense in the ontology."""

    def __init__(
        self, kb: KnowledgeBase, lexicon: Lexicon, pictured: Collection[str], can_show: CanShow
    ) -> None:
        super().__init__(lexicon)
        self.sense, self._pictured = Sense(kb, lexicon, pictured, can_show), frozenset(pictured)

    def read(self, text: str) -> Reading:
        for pair in _HYPHENATED.findall(text):
            if self._is_a_blend(tokenize(" ".join(pair))):
                raise Unreadable(f'the question cannot be read: the ontology has no word "{"-".join(pair)}"')
        reading = super().read(text)
        return replace(reading, subject=self._as_classes(reading.subject))

    def _as_classes(self, subject: ex.ClassExpression) -> ex.ClassExpression:
        """A typical member goes by its class's name, and "how many pizzas" asks for the whole class."""
        match subject:
            case ex.And(operands) | ex.Or(operands):
                return type(subject)(tuple(map(self._as_classes, operands)))
            case ex.OneOf((iri,)) if iri in self.lexicon.outline.typical:
                return ex.Class(self.lexicon.outline.typical[iri])
        return subject

    def _is_a_blend(self, pair: Tokens) -> bool:
        """ "Orange-yellow" does not mean both orange and yellow."""
        book, tokens = self._everyday_book, (*pair, "")
        first, second = ([end for end, _ in book.adjectives.matches(tokens, at)] for at in (0, 1))
        return first == [1] and second == [2] and all(end < 2 for end, _ in book.names.matches(tokens, 0))

    def claim(self, text: str) -> ex.ClassExpression | None:
        """What one of a `why` question's choices says of its object, as in "it is not red"."""
        tokens = tokenize(text)
        start = 2 if tokens[:2] == ("that", "person") else int(tokens[:1] in (("it",), ("they",)))
        for book, lenient in ((self.book, False), (self._wider_book, True)):
            try:
                found = QuestionParser(book, tokens, lenient).series(start, Mode.FINITE)
            except (TooManyReadings, RecursionError):
                return None
            if whole := {self.meanings.form(each): each for end, each in found if end == len(tokens)}:
                return whole.popitem()[1] if len(whole) == 1 else None
        return None

    def objection(self, reading: Reading) -> str | None:
        return self.sense.objection(reading)

    def _attempts(self, tokens: Tokens) -> Iterator[QuestionParser]:
        yield from super()._attempts(tokens)
        words = reworded(tokens, self._vocabulary)
        yield EverydayParser(self._everyday_book, words)
        if "," in words:
            yield EverydayParser(self._everyday_book, tuple(word for word in words if word != ","))

    def meaning_of(self, reading: Reading) -> Hashable:
        """Only `all` and `why` care which words are the subject's, and "here" goes without saying."""
        if reading.kind in ON_THE_WHOLE_SUBJECT:
            return reading.kind, *(
                self.meanings.form(_if_present(it)) for it in (reading.subject, reading.condition)
            )
        whole = ex.And((reading.subject, reading.condition))
        asked = whole if ABSENT in clauses_of(whole) else _if_present(whole)
        return reading.kind, reading.how_many, self.meanings.form(asked)

    @cached_property
    def _everyday_book(self) -> EverydayPhrasebook:
        return EverydayPhrasebook(self.lexicon, self._pictured)

    @cached_property
    def _vocabulary(self) -> frozenset[str]:
        book = self._everyday_book
        return frozenset().union(
            *(it.words() for it in (book.names, book.nouns, book.owned, book.adjectives))
        )


def _if_present(expression: ex.ClassExpression) -> ex.ClassExpression:
    match expression:
        case ex.And(operands) | ex.Or(operands):
            return type(expression)(tuple(map(_if_present, operands)))
        case ex.Not(operand):
            return ex.Not(_if_present(operand))
    return ex.THING if expression == PRESENT else expression
