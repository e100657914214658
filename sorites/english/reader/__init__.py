"""Reading a question back to its kind, subject and condition, from the text and the ontology alone."""

import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from enum import Enum, auto
from functools import cached_property

from sorites.english import grammar
from sorites.english.dictionary import NUMBER_WORDS
from sorites.english.grammar import SentencePattern, both
from sorites.english.kinds import ON_THE_WHOLE_SUBJECT
from sorites.english.lexicon import Lexicon
from sorites.english.reader.meaning import NormalForms
from sorites.english.reader.noun_phrases import Found
from sorites.english.reader.paraphrases import paraphrased
from sorites.english.reader.parser import Mode, Parser, TooManyReadings
from sorites.english.reader.phrasebook import Phrasebook
from sorites.english.tokens import CONNECTIVES, Tokens, tokenize
from sorites.errors import SoritesError
from sorites.logic import expressions as ex
from sorites.logic.normal_forms import conjuncts
from sorites.logic.syntax.printing import manchester

_LONGEST = 400
_WORD_SLOTS = {
    "{a}": (("a",),),
    "{that}": tuple((word,) for word in grammar.RELATIVES),
    "{it}": (("it",), tokenize(grammar.SAME_PERSON)),
    "{something}": (("something", "that"), ("someone", "who")),
    "then": (("then",), ()),
    ",": ((",",), ()),
}


@dataclass(frozen=True, slots=True)
class Reading:
    kind: str
    form: str
    subject: ex.ClassExpression
    condition: ex.ClassExpression
    how_many: tuple[int, int | None] = (1, None)
    """The fewest and the most matches for which an `exists` question is answered yes."""

    @property
    def quantifier(self) -> str:
        return quantifier_of(self.how_many, self.kind)

    def __str__(self) -> str:
        return f"{self.quantifier} [{manchester(self.subject)}]: {manchester(self.condition)}"


def quantifier_of(how_many: tuple[int, int | None], kind: str = "exists") -> str:
    """The kind or, for more than one match or for few, "at least 2" and the like."""
    fewest, most = how_many
    if most is None:
        return kind if fewest == 1 else f"at least {fewest}"
    return f"{'exactly' if fewest == most else 'at most'} {most}"


class Verdict(Enum):
    SOUND = auto()
    LOOSE_ENDING = auto()
    """Sound alone, but whole without its last words, which could then end a clause around it."""
    MISREAD = auto()


class Unreadable(SoritesError):
    """A question outside the grammar, or the ontology's words."""


class Ambiguous(SoritesError):
    """A question with several readings that differ in meaning."""

    def __init__(self, readings: tuple[Reading, ...] = ()) -> None:
        super().__init__(readings)
        self.readings = readings

    def __str__(self) -> str:
        shown = "".join(f"\n  {reading}" for reading in self.readings[:4])
        advice = 'Mark what belongs together with "either ... or", "both ... and" or brackets.'
        return f"the question has more than one reading{':' if shown else '.'}{shown}\n{advice}"


def steps_of(template: SentencePattern) -> Tokens:
    parts = re.split(r"(\{\w+\})", template.text)
    return tuple(step for part in parts for step in ((part,) if part.startswith("{") else tokenize(part)))


_TEMPLATES = [(template, steps_of(template)) for template in grammar.TEMPLATES]
_FRONTED = tokenize(grammar.FRONTED)
_LACKING = [tokenize(words) for words in grammar.LACKING.read]
_SUPPOSING = [tokenize(words) for words in grammar.SUPPOSING.read]


def _individuals(expression: ex.ClassExpression) -> Iterator[object]:
    for part in ex.walk(expression):
        if isinstance(part, ex.HasValue | ex.OneOf):
            yield from part.individuals if isinstance(part, ex.OneOf) else (part.value,)


def reading_of(
    template: SentencePattern, subject: ex.ClassExpression, condition: ex.ClassExpression
) -> Reading:
    """ "Other than the lemon" belongs to the condition, where that asks the same."""
    parts = conjuncts(subject) if template.kind not in ON_THE_WHOLE_SUBJECT else ()
    if excepted := [
        part for part in parts if isinstance(part, ex.Not) and isinstance(part.operand, ex.OneOf)
    ]:
        subject, condition = ex.all_of(p for p in parts if p not in excepted), both(condition, *excepted)
    return Reading(template.kind, template.form, subject, condition)


class QuestionParser(Parser):
    def questions(self) -> Iterator[Reading]:
        yield from self._asked(self.after(0, _FRONTED))
        if self.tokens[0] in ("if", "suppose", "assuming"):
            yield from self._with_own_rule()
            yield from self._with_hypothesis()

    def subjects(self, start: int) -> Found:
        """ "fruits on the table", "fruits here behind the pot", "foods here, other than fruits,"."""
        found: Found = []
        self.furthest = max(self.furthest, start)
        nouns = self.nouns(start)
        if self.lenient and not nouns:
            nouns = [(end, ex.OneOf((iri,))) for end, iri in self.names(start)]
        for middle, noun in nouns:
            here = max((end for end, _ in self.book.here.matches(self.tokens, middle)), default=middle)
            places = self.series(here, Mode.COMPLEMENT)
            placed = [(end, both(noun, at)) for end, at in places if grammar.is_place(at)]
            for end, subject in [(here, noun), *placed]:
                found.append((end, subject))
                if at := self.after(self.past_comma(end), ("other", "than")):
                    others = self.nouns(at) or [(last, ex.OneOf((iri,))) for last, iri in self.names(at)]
                    found += [(self.past_comma(last), both(subject, ex.Not(other))) for last, other in others]
        return found

    def _asked(self, start: int) -> Iterator[Reading]:
        for template, steps in _TEMPLATES:
            if steps[0] == self.tokens[start] and (template.strict or self.lenient):
                for subject, condition in self._match(steps, start, ex.THING, ex.THING):
                    yield reading_of(template, subject, condition)

    def _match(
        self, steps: Tokens, at: int, subject: ex.ClassExpression, condition: ex.ClassExpression
    ) -> Iterator[tuple[ex.ClassExpression, ex.ClassExpression]]:
        while steps and steps[0] == self.tokens[at] and steps[0] not in _WORD_SLOTS:
            steps, at = steps[1:], at + 1
        self.furthest = max(self.furthest, at)
        if not steps:
            endings = self.book.here.matches(self.tokens, at) if self.lenient else []
            if self.size in (at, *(end for end, _ in endings)):
                yield subject, condition
        elif steps[0] in _WORD_SLOTS:
            for words in _WORD_SLOTS[steps[0]]:
                if end := self.after(at, words):
                    yield from self._match(steps[1:], end, subject, condition)
        elif steps[0] in ("{things}", "{thing}"):
            for end, found in self.subjects(at):
                yield from self._match(steps[1:], end, found, condition)
        elif steps[0].startswith("{"):
            for end, found in self._conditions(steps[0], at):
                yield from self._match(steps[1:], end, subject, found)

    def _conditions(self, slot: str, start: int) -> Found:
        """Declines "Are all the fruits not red?", which may ask whether none is or whether one is not."""
        if slot == "{red}":
            return [] if self.tokens[start] == "not" else self.series(start, Mode.COMPLEMENT)
        if slot == "{wanted}":
            return self._wanted(start)
        if slot == "{never}":
            return [(end, ex.Not(denied)) for end, denied in self.predicate(start)]
        return self.series(start, Mode.BARE) if slot == "{contain}" else self.predicate(start)

    def _wanted(self, start: int) -> Found:
        if self.tokens[start] not in ("something", "someone"):
            return self.series(start, Mode.COMPLEMENT)
        if self.tokens[start + 1] in grammar.RELATIVES:
            return self.predicate(start + 2)
        return self.series(start + 1, Mode.COMPLEMENT)

    def _consequents(self, start: int) -> Iterator[Reading]:
        at = self.past_comma(start)
        for reading in self._asked(at + (self.tokens[at] == "then")):
            yield replace(reading, form="if-then")

    def _with_hypothesis(self) -> Iterator[Reading]:
        starts = filter(None, (self.after(0, words) for words in _LACKING))
        lacked = [found for start in starts for found in self.names(start)]
        if lacked:
            self.has_it = True
            self.forget()
        for end, iri in lacked:
            for reading in self._consequents(end):
                subject, condition = (
                    grammar.substituted(grammar.substituted(part, grammar.IT, iri), grammar.THEM, iri)
                    for part in (reading.subject, reading.condition)
                )
                if {grammar.IT, grammar.THEM}.isdisjoint(_individuals(ex.And((subject, condition)))):
                    lacking = both(condition, ex.Not(ex.OneOf((iri,))))
                    yield replace(reading, subject=subject, condition=lacking)

    def _with_own_rule(self) -> Iterator[Reading]:
        for start in filter(None, (self.after(0, words) for words in _SUPPOSING)):
            for end, body, head in self._rules(start):
                for reading in self._consequents(end):
                    parts = conjuncts(reading.condition)
                    if head in parts:
                        widened = (ex.Or((head, body)) if part == head else part for part in parts)
                        yield replace(reading, condition=ex.all_of(widened))

    def _rules(self, start: int) -> Iterator[tuple[int, ex.ClassExpression, ex.ClassExpression]]:
        """ "every fruit that is sour is a snack"; "a fruit is a snack whenever it is sour"."""
        token = self.tokens[start]
        if token in ("every", "everything", "everyone"):
            bodies = self.described(start + 1) if token == "every" else self.tails(start + 1, ex.THING)
            for middle, body in bodies:
                yield from ((end, body, head) for end, head in self.unit(middle, Mode.FINITE))
        nouns = self.nouns(start + 1) if token == "a" else [(start + 1, ex.THING)]
        for middle, noun in nouns if token in ("a", "something", "someone") else ():
            for end, head in self.unit(middle, Mode.FINITE):
                for pronoun in _WORD_SLOTS["{it}"]:
                    for last, body in (
                        self.predicate(at) if (at := self.after(end, ("whenever", *pronoun))) else ()
                    ):
                        yield last, both(noun, body), head


class Reader:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.book = Phrasebook(lexicon)
        self.meanings = NormalForms(lexicon.outline)

    def read(self, text: str) -> Reading:
        """Raises `Unreadable` or `Ambiguous` rather than guess."""
        tokens = tokenize(text)
        if len(tokens) > _LONGEST:
            raise Unreadable(f"the question is longer than {_LONGEST} words")
        stopped, objection = (tokens, 0), None
        for parser in self._attempts(tokens):
            words = parser.tokens[: parser.size]
            try:
                found = [(reading, self.objection(reading)) for reading in parser.questions()]
                readings = self._distinct([reading for reading, fault in found if fault is None])
            except (TooManyReadings, RecursionError):
                raise Ambiguous from None
            if len(readings) > 1:
                raise Ambiguous(tuple(readings))
            if readings:
                return readings[0]
            objection = found[0][1] if found else objection
            if parser.furthest and (
                not stopped[1] or len(words) - parser.furthest < len(stopped[0]) - stopped[1]
            ):
                stopped = words, parser.furthest
        raise Unreadable(objection or self._complaint(*stopped))

    def objection(self, reading: Reading) -> str | None:
        """Why a reading that the words allow cannot be what was meant. This reader allows them all."""
        return None

    def _attempts(self, tokens: Tokens) -> Iterator[QuestionParser]:
        """Our own English first, so that no synonym can give one of our questions a second reading."""
        yield QuestionParser(self.book, tokens, False)
        yield QuestionParser(self.book, tokens, True)
        yield QuestionParser(self._wider_book, tokens, True)
        yield QuestionParser(self._wider_book, words := paraphrased(tokens), True)
        yield QuestionParser(self._wider_book, tuple(word for word in words if word != ","), True)

    @cached_property
    def _wider_book(self) -> Phrasebook:
        book = Phrasebook(self.lexicon, synonyms=True)
        book.presupposes_values = self.book.presupposes_values
        return book

    def equivalent(self, first: ex.ClassExpression, second: ex.ClassExpression) -> bool:
        """True only of expressions that mean the same. A few that do are missed."""
        return self.meanings.equivalent(first, second)

    def check(
        self, text: str, kind: str, subject: ex.ClassExpression, condition: ex.ClassExpression
    ) -> str | None:
        """What is wrong with this wording of this question, if anything."""
        try:
            reading = self.read(text)
        except (Unreadable, Ambiguous) as error:
            return str(error)
        same = self.equivalent(reading.subject, subject) and self.equivalent(reading.condition, condition)
        return None if same and reading.kind == kind else f"its words ask something else: {reading}"

    def try_clause(self, words: str, meaning: ex.ClassExpression) -> Verdict:
        """Whether a verb phrase has this reading and no other."""
        parser = QuestionParser(self.book, tokenize(words))
        parser.has_it = True
        readings = parser.unit(0, Mode.FINITE)
        if not self._means(parser, readings, meaning):
            return Verdict.MISREAD
        is_loose = any(parser.tokens[end : parser.size] in self.book.endings for end, _ in readings)
        return Verdict.LOOSE_ENDING if is_loose else Verdict.SOUND

    def is_subject(self, words: str, meaning: ex.ClassExpression) -> bool:
        parser = QuestionParser(self.book, tokenize(words))
        return self._means(parser, parser.subjects(0), meaning)

    def _means(self, parser: Parser, readings: Found, meaning: ex.ClassExpression) -> bool:
        whole = [found for end, found in readings if end == parser.size]
        return bool(whole) and all(self.equivalent(found, meaning) for found in whole)

    def _distinct(self, readings: list[Reading]) -> list[Reading]:
        if len(readings) < 2:
            return readings
        return list({self.meaning_of(reading): reading for reading in reversed(readings)}.values())

    def meaning_of(self, reading: Reading) -> Hashable:
        """Equal only for readings that ask the same."""
        return reading.kind, self.meanings.form(reading.subject), self.meanings.form(reading.condition)

    @cached_property
    def _known_words(self) -> list[str]:
        fixed = (*(steps for _, steps in _TEMPLATES), *_LACKING, *_SUPPOSING, NUMBER_WORDS)
        return sorted(self._wider_book.words().union(*fixed))

    def _complaint(self, tokens: Tokens, furthest: int) -> str:
        if not tokens:
            return "the question is empty"
        if furthest == 0:
            starts = "Which, What, How many, Is there, Are there, Are all, Why or If"
            return f"the question cannot be read: it should start with {starts}"
        if furthest >= len(tokens):
            return "the question cannot be read: it stops before its condition is complete"
        message = f'the question cannot be read from "{" ".join(tokens[furthest : furthest + 5])}" on'
        for word in tokens[furthest : furthest + 2]:
            if word.isalpha() and word not in self._known_words and word not in CONNECTIVES:
                near = get_close_matches(word, self._known_words, 1, 0.84)
                hint = f'. Did you mean "{near[0]}"?' if near else ""
                return f'{message}: "{word}" is not a word of the grammar or the ontology{hint}'
        return message
