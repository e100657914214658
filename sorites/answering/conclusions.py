"""The answer to a question that has been read, on a picture that has been grounded."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from sorites.english.grammar import Unwordable, both
from sorites.english.kinds import ON_THE_WHOLE_SUBJECT, QuestionKind
from sorites.english.reader import Reading, Unreadable
from sorites.english.reader.everyday.parser import KINDS, ONE_THING, VALUES
from sorites.english.reader.everyday.reader import EverydayReader
from sorites.english.reader.everyday.sense import ABSENT
from sorites.english.writer.questions import Writer
from sorites.generator.tasks.scene.analysis.meaning import answer_of, expression_of
from sorites.logic import expressions as ex
from sorites.logic.normal_forms import bounds_of, conjuncts
from sorites.logic.proofs import Proof
from sorites.logic.syntax.printing import manchester
from sorites.perception.evidence import objects_in
from sorites.perception.grounding import Grounded, Matches
from sorites.perception.seen import SeenObject, Thing, kind_of
from sorites.scenes.overlay import IS_PRESENT, relation_of

UNKNOWN = ("unknown",)


@dataclass(frozen=True)
class ProvedAnswer:
    reading: Reading
    picture: Grounded
    matches: Matches
    """For `all`, the exceptions; for `why`, the object."""
    answer: tuple[str, ...]
    """As a dataset writes it, or `UNKNOWN`."""
    proofs: tuple[Proof, ...]
    unseen: tuple[ex.ClassExpression, ...] = ()
    """What the question takes to be in the picture, and is not."""
    is_settled: bool = True
    """Whether the answer stands however the undecided things fall."""

    @property
    def confidence(self) -> float | None:
        """The confidence of the weakest detection that a proof rests on, or None if none does."""
        return min((each.confidence for each in objects_in(self.proofs)), default=None)

    @property
    def highlights(self) -> list[SeenObject]:
        """The objects that the answer is about: its matches, or with none, those of a yes."""
        if found := [each for each in self.matches.sure if isinstance(each, SeenObject)]:
            return found
        return objects_in(self.proofs) if self.matches.sure or self.answer == ("yes",) else []

    def written(self, expression: ex.ClassExpression) -> str:
        return manchester(expression, self.picture.grounder.kb.names.short)

    def reading_as_json(self) -> dict[str, Any]:
        reading = self.reading
        parts = {
            "subject": reading.subject,
            "condition": reading.condition,
            "expression": self.matches.expression,
        }
        return {
            "kind": reading.kind,
            **{key: self.written(it) for key, it in parts.items()},
            "text": self.reading_as_text(),
        }

    def reading_as_text(self) -> str:
        number, form = self.reading.quantifier, self.reading.form
        opening = {
            "which": "which are",
            "count": "how many kinds are" if form == KINDS else "how many are",
            "exists": "are any" if number == "exists" else f"are {number}",
        }.get(self.reading.kind)
        if opening:
            return f"{opening} [{self.written(self.matches.expression)}]"
        subject, condition = (
            self.written(it) for it in (both(IS_PRESENT, self.reading.subject), self.reading.condition)
        )
        if self.reading.kind == QuestionKind.WHY:
            return f"why is the one [{subject}] not [{condition}]"
        return f"{'is the one' if form == ONE_THING else 'are all'} [{subject}] also [{condition}]"


def anchors_of(reading: Reading) -> list[ex.ClassExpression]:
    """The things that the expression's spatial relations refer to."""
    clauses = ex.walk(ex.And((reading.subject, reading.condition)))
    places = (it for it in clauses if isinstance(it, ex.HasValue | ex.Some) and relation_of(it.role))
    found = dict.fromkeys(bounds_of(each)[0].filler for each in places)
    return [each for each in found if isinstance(each, ex.ClassExpression)]


class Concluder:
    def __init__(self, reader: EverydayReader, assume: str) -> None:
        self._reader, self._assume = reader, assume

    def conclude(self, reading: Reading, picture: Grounded, choices: Sequence[str] = ()) -> ProvedAnswer:
        among = picture.instances(both(IS_PRESENT, reading.subject), self._assume)
        unseen = tuple(each for each in self._presupposed(reading) if not self._may_be_seen(each, picture))
        if reading.kind == QuestionKind.WHY:
            return self._why(reading, picture, among, choices, unseen)
        matches = picture.instances(self._expression(reading), self._assume)
        if reading.form == ONE_THING and among.sure:
            # "The apple" is one that was seen as an apple, and not some fruit that may be one too.
            matches = replace(matches, undecided=tuple(it for it in matches.undecided if it in among.sure))
            among = replace(among, undecided=())
        answer, is_settled = self._answer(reading, picture, matches, among)
        proved: Sequence[Thing] = (*matches.sure, *(() if is_settled else matches.undecided))
        shown = matches.expression
        if reading.kind == QuestionKind.ALL:
            proved, shown = (proved or among.sure), both(IS_PRESENT, reading.subject, reading.condition)
        elif not proved and IS_PRESENT in conjuncts(shown):
            proved = among.sure or picture.objects
        proofs = tuple(picture.explain(each, shown, self._assume) for each in proved)
        return ProvedAnswer(
            reading, picture, matches, UNKNOWN if unseen else answer, proofs, unseen, is_settled
        )

    def _expression(self, reading: Reading) -> ex.ClassExpression:
        whole = both(reading.subject, reading.condition)
        if (
            ABSENT in conjuncts(whole)
            or reading.form == VALUES
            or self._reader.sense.is_about_unpictured(reading)
        ):
            return whole
        parts = conjuncts(expression_of(reading.kind, reading.subject, reading.condition))
        return ex.all_of(dict.fromkeys(parts))

    def _presupposed(self, reading: Reading) -> list[ex.ClassExpression]:
        found = anchors_of(reading)
        if reading.form == VALUES and isinstance(reading.condition, ex.Some):
            found += [it for it in ex.parts(reading.condition) if isinstance(it, ex.ClassExpression)]
        elif reading.kind in ON_THE_WHOLE_SUBJECT:
            # "Are the apple and the pear red?" needs both.
            named = reading.subject.operands if isinstance(reading.subject, ex.Or) else ()
            found += [reading.subject, *(each for each in named if isinstance(each, ex.OneOf))]
        return found

    def _may_be_seen(self, expression: ex.ClassExpression, picture: Grounded) -> bool:
        return any(picture.verdict(each, expression, self._assume) is not False for each in picture.objects)

    def _answer(
        self, reading: Reading, picture: Grounded, matches: Matches, among: Matches
    ) -> tuple[tuple[str, ...], bool]:
        """The answer, and whether it holds whichever way the undecided things turn out."""
        sure, possible = matches.sure, (*matches.sure, *matches.undecided)
        if reading.kind == QuestionKind.WHICH:
            labels = set(map(picture.label, sure))
            is_settled = labels.issuperset(map(picture.label, possible))
            return answer_of(QuestionKind.WHICH, labels) if labels or is_settled else UNKNOWN, is_settled
        fewest, most = (len({*map(kind_of, it)} if reading.form == KINDS else it) for it in (sure, possible))
        if reading.kind == QuestionKind.COUNT:
            return ((str(fewest),), True) if fewest == most else (UNKNOWN, False)
        # For `all` the matches are the exceptions, of which there must be none.
        least, limit = reading.how_many if reading.kind == QuestionKind.EXISTS else (0, 0)
        verdicts = {least <= count and (limit is None or count <= limit) for count in range(fewest, most + 1)}
        if len(verdicts) > 1:
            return UNKNOWN, False
        if reading.form == ONE_THING and sure and len(sure) < len(among.sure) + len(among.undecided):
            return UNKNOWN, True
        return ("yes" if verdicts.pop() else "no",), True

    def _why(
        self,
        reading: Reading,
        picture: Grounded,
        among: Matches,
        choices: Sequence[str],
        unseen: tuple[ex.ClassExpression, ...],
    ) -> ProvedAnswer:
        """The reasons that hold of the object. Where several objects fit its description, they must agree."""
        verdict, candidates = partial(picture.verdict, assume=self._assume), (*among.sure, *among.undecided)
        reasons = self._reasons(reading, choices)
        verdicts = {tuple(verdict(each, claim) for claim in reasons.values()) for each in candidates}
        answer: tuple[str, ...] = UNKNOWN
        is_settled = not among.undecided
        if len(verdicts) == 1 and not unseen:
            (found,) = verdicts
            holding = tuple(text for text, holds in zip(reasons, found, strict=True) if holds)
            is_settled = bool(among.sure) and None not in found
            answer = (holding or (("none",) if is_settled else UNKNOWN)) if among.sure else UNKNOWN
        asked = both(among.expression, ex.Not(reading.condition))
        proofs = tuple(picture.explain(each, asked, self._assume) for each in candidates)
        if not is_settled:
            proofs += tuple(
                picture.explain(each, claim, self._assume)
                for each in candidates
                for claim in reasons.values()
                if verdict(each, claim) is None and verdict(each, asked) is not None
            )
        return ProvedAnswer(reading, picture, among, answer, proofs, unseen, is_settled)

    def _reasons(self, reading: Reading, choices: Sequence[str]) -> dict[str, ex.ClassExpression]:
        """Each way of failing, in words: the choices if there are any, or else one for each conjunct."""
        if not choices:
            return {self._denial(reading, part): ex.Not(part) for part in conjuncts(reading.condition)}
        claims = {choice: self._reader.claim(choice) for choice in choices}
        for choice in (choice for choice, claim in claims.items() if claim is None):
            raise Unreadable(f'the choice "{choice}" cannot be read')
        return {choice: claim for choice, claim in claims.items() if claim is not None}

    def _denial(self, reading: Reading, part: ex.ClassExpression) -> str:
        try:
            return self._writer.choices(reading.subject, part)[0]
        except Unwordable:
            return f"it is not [{manchester(part)}]"

    @cached_property
    def _writer(self) -> Writer:
        return Writer(self._reader.lexicon)
