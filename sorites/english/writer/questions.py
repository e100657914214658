"""Whole questions, from a kind, a form, a subject and a condition."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, lru_cache
from random import Random
from string import ascii_lowercase
from typing import NamedTuple, TypeVar

from sorites.english import dictionary as dic
from sorites.english import grammar
from sorites.english.grammar import FORMS, PRESENT, Unwordable, between
from sorites.english.kinds import QuestionKind
from sorites.english.lexicon import Lexicon
from sorites.english.lexicon.nouns import INDIVIDUAL_NOUN, Noun
from sorites.english.reader import Reader
from sorites.english.tokens import is_plain
from sorites.english.writer.clauses import Clauses
from sorites.english.writer.composer import Composer, Expression, flattened, opposites
from sorites.english.writer.phrases import Phrase, Rank
from sorites.errors import SoritesError
from sorites.logic import expressions as ex
from sorites.logic.namespaces import KITCHEN
from sorites.logic.normal_forms import conjuncts, negated, operands_of

__all__ = ["FORMS", "Writer", "between"]

_Option = TypeVar("_Option")
_ABSENT = ex.Not(PRESENT)
_DELICATE = (ex.Some, ex.Only, ex.Min, ex.Max, ex.Exactly, ex.Not)
_SUBJECTS_REMEMBERED = 20_000
_LONG = 170
"""A condition of more characters than this, with a bracket in it, is set out as a list."""


class _Shape(NamedTuple):
    text: str
    many: bool
    """Whether the subject is plural."""
    slot: str

    @property
    def ends_with_condition(self) -> bool:
        return self.text.endswith("{condition}?")


def _shapes() -> dict[tuple[str, str], list[_Shape]]:
    found: dict[tuple[str, str], list[_Shape]] = {}
    for template in grammar.TEMPLATES:
        if template.written:
            text = template.text
            slot = re.findall(r"\{(are|is|red|contain|never|wanted)\}", text)[0]
            shape = _Shape(text.replace(f"{{{slot}}}", "{condition}"), "{things}" in text, slot)
            found.setdefault((template.kind, template.form), []).append(shape)
    return found


_SHAPES = _shapes()
_CONSEQUENTS = {"which": ("which",), "count": ("how-many",), "exists": ("is-there", "are-there")}


class _Subject(NamedTuple):
    text: str
    exception: str
    personal: bool
    plain: bool
    is_fronted: bool = False
    """Whether the question has to open with where its things are."""


def _choose(options: Sequence[_Option], rng: Random) -> _Option:
    return options[int(rng.random() * len(options))]


class Writer:
    def __init__(self, lexicon: Lexicon, of_photographs: bool = False) -> None:
        self.lexicon = lexicon
        self.reader = Reader(lexicon)
        self.reader.book.presupposes_values = True
        self._clauses = Clauses(lexicon, self.reader)
        self._anything = _noun_for_anything(lexicon, self.reader.book.things, of_photographs)
        is_kitchen = any(iri.startswith(KITCHEN) for iri in lexicon.names)
        self._here = grammar.IN_THE_PHOTO if of_photographs else grammar.HERE.written[not is_kitchen]
        """People and whales are not on a table, but their cards are."""
        self.things = lru_cache(_SUBJECTS_REMEMBERED)(self._things)
        self._nouns = cache(self._subject_noun)

    def word(
        self, kind: str, form: str, subject: Expression, condition: Expression, rng: Random
    ) -> str | None:
        """A wording with one reading, or None if there is none.

        The text depends on the arguments and the state of `rng`, never on what was worded before.
        """
        if form not in FORMS.get(kind, ()):
            raise SoritesError(f"a question of the kind {kind} cannot take the form {form}")
        # A `why` keeps to the words that its choices use.
        composer = Composer(self._clauses, None if kind == QuestionKind.WHY else rng, asks=True)
        try:
            if form == "if-then":
                text = self._conditional(kind, subject, condition, composer, rng)
            else:
                text = self._question(kind, form, subject, condition, composer, rng)
        except Unwordable:
            return None
        return text if composer.plain or self.reader.check(text, kind, subject, condition) is None else None

    def choices(self, subject: Expression, condition: Expression) -> list[str]:
        """For `why`: how each operand of the conjunction would fail, in their order."""
        nouns = (self.lexicon.noun(part.iri) for part in conjuncts(subject) if isinstance(part, ex.Class))
        pronoun = grammar.SAME_PERSON if next(nouns, self._anything).personal else "it"
        composer = Composer(self._clauses, None)
        return [f"{pronoun} {composer.phrase(each, False, True).text}" for each in operands_of(condition)]

    def _things(self, subject: Expression, many: bool, on_the_table: bool = True) -> str:
        """A subject as its question words it: "fruits on the table behind the pot"."""
        return self._subject(subject, many, self._here * on_the_table, Composer(self._clauses, None)).text

    def _question(
        self,
        kind: str,
        form: str,
        subject: Expression,
        condition: Expression,
        composer: Composer,
        rng: Random,
        may_front: bool = True,
    ) -> str:
        shapes, here = _SHAPES[kind, form], self._here
        if kind == QuestionKind.ALL:
            if (denied := _what_is_denied(condition)) is not None:
                shapes, condition = [shape for shape in shapes if shape.slot == "never"], denied
            elif text := self._direct_all(subject, condition, composer, rng):
                return text
            else:
                shapes = _all_shapes("is", condition)
        shape = _choose(shapes, rng)
        parts = operands_of(condition)
        if _ABSENT in parts:
            here, composer.plain = "", False
        found = self._subject(subject, shape.many, here, composer, may_front)
        if kind == QuestionKind.WHY and found.exception:
            raise Unwordable("one object cannot be picked out by what it is not")
        if kind in _CONSEQUENTS and (excepted := _excepted(parts)) and not found.exception:
            found = found._replace(text=f"{found.text}, other than {self.lexicon.name(excepted).definite},")
            condition = ex.all_of(part for part in parts if part != ex.Not(ex.OneOf((excepted,))))
            composer.plain = False
        many = shape.slot == "are"
        phrase = composer.phrase(condition, many)
        if shape.slot == "wanted" and phrase.folded:
            folded = phrase.folded()
            phrase = folded if folded and "(" not in folded.text else phrase
        text = phrase.alone or phrase.text
        is_heavy = composer.bracketed or text.count("(") > (len(text) <= _LONG)
        if is_heavy and shape.ends_with_condition and isinstance(condition, ex.And | ex.Or):
            text = _as_list(condition, many, found.personal, composer) or text
        if shape.slot == "wanted":
            text = _wanted(phrase, found.personal)
        return _fill(shape, found, text)

    def _direct_all(
        self, subject: Expression, condition: Expression, composer: Composer, rng: Random
    ) -> str | None:
        """ "Is every fruit on the table red?". With "not red", the reach of "every" would be in doubt."""
        phrase = composer.phrase(condition, True)
        if phrase.denied or composer.bracketed or not (phrase.copular or phrase.bare):
            return None
        slot = "red" if phrase.copular else "contain"
        shape = _choose(_all_shapes(slot, condition), rng)
        if phrase.copular and not (phrase := composer.phrase(condition, shape.many)).copular:
            return None
        text = phrase.rest if phrase.copular else phrase.text
        return _fill(shape, self._subject(subject, shape.many, self._here, composer, True), text)

    def _subject(
        self, subject: Expression, many: bool, here: str, composer: Composer, may_front: bool = False
    ) -> _Subject:
        """ "fruits on the table behind the pot", or "foods on the table, other than fruits,"."""
        places: list[Phrase] = []
        if not isinstance(subject, ex.Class):
            parts = conjuncts(subject)
            places = [composer.phrase(part, True) for part in parts if grammar.is_place(part)]
            subject = ex.all_of(part for part in parts if not grammar.is_place(part))
        found = self._nouns(subject, many)
        if found is None or any(place.rank is Rank.OPEN for place in places):
            raise Unwordable("the subject has no wording")
        composer.plain = composer.plain and found.plain
        is_fronted = may_front and bool(here and places) and here != grammar.IN_THE_PHOTO
        words = (found.text, "" if is_fronted else here, " and ".join([place.rest for place in places]))
        text = " ".join(filter(None, words)) + found.exception
        return _Subject(text, found.exception, found.personal, found.plain, is_fronted)

    def _subject_noun(self, subject: Expression, many: bool) -> _Subject | None:
        parts = conjuncts(subject)
        nouns = [self.lexicon.noun(part.iri) for part in parts if isinstance(part, ex.Class)]
        denied = (part.operand for part in parts if isinstance(part, ex.Not))
        others = [self.lexicon.noun(part.iri).plural for part in denied if isinstance(part, ex.Class)]
        noun = nouns[0] if nouns else self._anything
        exception = "".join(f", other than {words}," for words in others)
        if not self.reader.is_subject(f"{noun[many]} here{exception}", subject):
            return None
        return _Subject(noun[many], exception, noun.personal, all(map(is_plain, (noun[many], *others))))

    def _conditional(
        self,
        kind: str,
        subject: Expression,
        condition: Expression,
        composer: Composer,
        rng: Random,
    ) -> str:
        parts = list(conjuncts(condition))
        opening, asked = (
            self._hypothesis(parts, composer, rng) or self._own_rule(parts, composer, rng) or ("", condition)
        )
        if not opening:
            composer.plain = False
            return self._question(kind, "if-then", subject, condition, composer, rng, False)
        text = self._question(kind, _choose(_CONSEQUENTS[kind], rng), subject, asked, composer, rng, False)
        return f"{opening} {text[0].lower()}{text[1:]}"

    def _hypothesis(
        self, parts: list[Expression], composer: Composer, rng: Random
    ) -> tuple[str, Expression] | None:
        """ "If we have no milk," stands for `not {milk}`, and milk is then "it"."""
        if (iri := _excepted(tuple(parts))) is None:
            return None
        name, composer.plain = self.lexicon.name(iri), False
        rest = ex.all_of(part for part in parts if part != ex.Not(ex.OneOf((iri,))))
        have_no, do_not_have = grammar.LACKING.written
        is_bare = name.indefinite == name.label != name.definite and rng.random() < 0.6
        opening = f"{have_no} {name.label}," if is_bare else f"{do_not_have} {name.indefinite},"
        return opening, grammar.substituted(rest, iri, grammar.THEM if name.many else grammar.IT)

    def _is_of_people(self, clause: ex.Class | ex.HasValue) -> bool:
        if isinstance(clause, ex.Class):
            return self.lexicon.noun(clause.iri).personal
        backwards = self.lexicon.roles.get(clause.role.inverted())
        return self._anything.personal or (backwards is not None and backwards.noun.personal)

    def _own_rule(
        self, parts: list[Expression], composer: Composer, rng: Random
    ) -> tuple[str, Expression] | None:
        """`head or body` is what `head` comes to mean once every body is a head."""
        match parts:
            case [ex.Or((ex.Class() | ex.HasValue() as head, body)), *others] if not _same_role(head, body):
                pass
            case _:
                return None
        if any(head in ex.walk(part) for part in (*others, body)):
            return None
        kinds = [part for part in conjuncts(body) if isinstance(part, ex.Class) and part != PRESENT]
        noun = self.lexicon.noun(kinds[0].iri) if kinds else None
        said: list[Expression] = [*kinds[:1]]
        qualities = (part for part in conjuncts(body) if part not in said and self._clauses.adjective(part))
        if noun and (quality := next(qualities, None)):
            said, composer.plain = [*said, quality], False
            noun = replace(noun, singular=f"{self._clauses.adjective(quality)} {noun.singular}")
        tests = ex.all_of(part for part in conjuncts(body) if part not in said)
        conclusion = composer.phrase(head, False).text
        if kinds:
            self._subject(kinds[0], False, "", composer)
        test: Phrase | None = None if tests == ex.THING else composer.phrase(tests, False)
        personal = noun.personal if noun else self._is_of_people(head)
        anything = "one" if personal else "thing"
        if test is None or (test.rank <= Rank.DENIED):
            which = f" {'who' if personal else 'that'} {test.text}" if test else ""
            every = f"every {noun.singular}" if noun else f"every{anything}"
            rule = f"{every}{which} {conclusion}"
        else:
            pronoun = grammar.SAME_PERSON if personal else "it"
            thing = dic.with_article(noun.singular) if noun else f"some{anything}"
            rule = f"{thing} {conclusion} whenever {pronoun} {test.text}"
        opening = _choose(grammar.SUPPOSING.written, rng)
        return f"{opening} {rule},{' then' * opening.startswith('If')}", ex.all_of([head, *others])


def _all_shapes(slot: str, condition: Expression) -> list[_Shape]:
    """ "Is every fruit in a dish?" may mean one dish for them all, and "each" cannot."""
    is_delicate = any(isinstance(part, _DELICATE) for part in ex.walk(condition))
    return [
        s
        for s in _SHAPES[QuestionKind.ALL, "are-all"]
        if s.slot == slot and (" each " in s.text) == is_delicate
    ]


def _what_is_denied(condition: Expression) -> Expression | None:
    """If the condition only denies, what no member of the subject may be."""
    if isinstance(condition, ex.Not) and isinstance(condition.operand, ex.Or):
        condition = negated(condition.operand)
    parts = conjuncts(condition)
    return ex.any_of(denied) if len(denied := opposites(parts)) == len(parts) > 0 else None


def _wanted(phrase: Phrase, personal: bool) -> str:
    """ "a red fruit", "something red but not round", "something that grows on a tree"."""
    someone, who = ("someone", "who") if personal else ("something", "that")
    # "A fruit and a snack" would be two things.
    if phrase.copular and phrase.rest.startswith(("a ", "an ")) and all(p.denied for p in phrase.parts[1:]):
        return phrase.rest
    if phrase.copular and not (phrase.denied or phrase.nominal or "either " in phrase.rest):
        return f"{someone} {phrase.rest}"
    return f"{someone} {who} {phrase.alone or phrase.text}"


def _noun_for_anything(lexicon: Lexicon, unclaimed: list[str], of_photographs: bool) -> Noun:
    """What `Thing` is called: "individuals" where nearly everything is a person."""
    people = sum(name.personal for name in lexicon.names.values())
    if people > 0.75 * len(lexicon.names) and INDIVIDUAL_NOUN.singular in unclaimed:
        return INDIVIDUAL_NOUN
    words = (
        ("thing", "item", "object") if of_photographs else ("object", "item", "thing")
    )  # A dog is no object.
    word = next((word for word in words if {word, f"{word}s"} <= {*unclaimed}), "one")
    return Noun(word, f"{word}s")


def _excepted(parts: tuple[Expression, ...]) -> str | None:
    """The individual that a conjunction rules out, as in `sharesTasteWith value lemon and not {lemon}`."""
    for part in parts if len(parts) > 1 else ():
        match part:
            case ex.Not(ex.OneOf((iri,))):
                return iri
    return None


def _same_role(first: Expression, second: Expression) -> bool:
    return isinstance(first, ex.HasValue) and isinstance(second, ex.HasValue) and first.role == second.role


def _as_list(condition: ex.And | ex.Or, many: bool, personal: bool, composer: Composer) -> str | None:
    operands = flattened(condition)
    if not 1 < len(operands) <= len(ascii_lowercase):
        return None
    pronoun = "they" if many else grammar.SAME_PERSON if personal else "it"
    items = (
        f"({letter}) {pronoun} {composer.phrase(operand, many).text}"
        for letter, operand in zip(ascii_lowercase, operands, strict=False)
    )
    return f"{'meet' if many else 'meets'} {grammar.CONDITION_LISTS[type(condition)]}: {'; '.join(items)}"


def _fill(shape: _Shape, subject: _Subject, condition: str) -> str:
    personal = subject.personal
    text = shape.text.format(
        things=subject.text,
        thing=subject.text,
        condition=condition,
        a=dic.with_article(subject.text).partition(" ")[0] if "{a}" in shape.text else "",
        that="who" if personal else "that",
    )
    return f"{grammar.FRONTED} {text}" if subject.is_fronted else text
