"""Whether a reading makes sense in the ontology.

"Which vegetables contain iron?" parses, but if "contains" is only ever said of allergens, then "none"
would answer a question that nobody asked.
"""

from collections.abc import Callable, Collection, Iterator
from functools import cache, partial
from itertools import chain

from sorites.english.grammar import PLACES, PRESENT, both
from sorites.english.kinds import ON_THE_WHOLE_SUBJECT, QuestionKind
from sorites.english.lexicon import Lexicon
from sorites.english.reader import Reading
from sorites.kb.knowledge_base import KnowledgeBase
from sorites.logic import expressions as ex
from sorites.logic.normal_forms import conjuncts

ABSENT = ex.Not(PRESENT)
_MOST_SUGGESTED = 3
_Named = ex.Class | ex.OneOf
CanShow = Callable[[str, ex.HasValue], bool]
"""Whether a picture could show this of one of a kind, whatever the ontology says."""


def clauses_of(expression: ex.ClassExpression) -> Iterator[ex.ClassExpression]:
    """What is said of the thing itself, and not of its values."""
    yield expression
    if isinstance(expression, ex.And | ex.Or | ex.Not):
        for operand in expression.operands if not isinstance(expression, ex.Not) else (expression.operand,):
            yield from clauses_of(operand)


class Sense:
    def __init__(
        self, kb: KnowledgeBase, lexicon: Lexicon, pictured: Collection[str], can_show: CanShow
    ) -> None:
        """`pictured` has the individuals and classes that a picture may show."""
        self._kb, self._lexicon, self._outline = kb, lexicon, lexicon.outline
        self.pictured, self._can_show = frozenset(pictured), can_show
        self._takes = cache(self._is_fit_value)

    def objection(self, reading: Reading) -> str | None:
        checks = (
            self._of_presence,
            self._of_unpictured,
            self._of_other_kinds,
            self._of_strangers,
            self._of_properties,
        )
        return next(chain.from_iterable(check(reading) for check in checks), None)

    def is_about_unpictured(self, reading: Reading) -> bool:
        """Whether it asks about things that no picture shows, as "which dishes call for milk" does."""
        parts = conjuncts(both(reading.subject, reading.condition))
        restrictions = [each for each in parts if isinstance(each, ex.Some | ex.HasValue)]
        if (
            reading.kind != QuestionKind.WHICH
            or PRESENT in parts
            or any(it.role in PLACES for it in restrictions)
        ):
            return False
        kinds = [*conjuncts(reading.subject), *(self._range(each.role.inverted()) for each in restrictions)]
        return bool(restrictions) and any(map(self._is_unpictured, kinds))

    def _of_presence(self, reading: Reading) -> Iterator[str]:
        whole = both(reading.subject, reading.condition)
        parts, absences = conjuncts(whole), list(clauses_of(whole)).count(ABSENT)
        if absences > (0 if reading.kind in ON_THE_WHOLE_SUBJECT else parts.count(ABSENT)):
            yield "ask for what is missing as “which … are missing”, with any other condition after “and”"
        if reading.kind == QuestionKind.ALL and PRESENT in conjuncts(reading.condition)[:1]:
            yield "everything that is seen is in the picture: ask “which … are missing” instead"
        if parts == (ABSENT,):
            yield "say what kind of thing may be missing, or what it is missing for"

    def _of_unpictured(self, reading: Reading) -> Iterator[str]:
        clauses = ex.walk(both(reading.subject, reading.condition))
        anchors = [
            _filler(it) for it in clauses if isinstance(it, ex.Some | ex.HasValue) and it.role in PLACES
        ]
        kinds = (
            () if self.is_about_unpictured(reading) else clauses_of(both(reading.subject, reading.condition))
        )
        for named in (*kinds, *anchors):
            if isinstance(named, _Named) and self._is_unpictured(named):
                yield f"in this ontology, “{self._words(named)}” is not something that a picture can show"

    def _of_other_kinds(self, reading: Reading) -> Iterator[str]:
        """A brown egg or a sweet potato, where the ontology has only a white egg and a plain potato."""
        for part in ex.walk(both(reading.subject)):
            operands = part.operands if isinstance(part, ex.And) else ()
            values = [it for it in operands if isinstance(it, ex.HasValue) and it.role not in PLACES]
            for named in (each for each in operands if isinstance(each, ex.OneOf)):
                for clause in (it for it in values if not self._can_show(named.individuals[0], it)):
                    if isinstance(clause.value, str) and not self._kb.query(
                        ex.And((named, clause)), "derived"
                    ):
                        phrase = self._phrase(clause.role, self._lexicon.label(clause.value))
                        yield (
                            f"the ontology has no {self._words(named)} that {phrase}, and a picture cannot "
                            "show that one is"
                        )

    def _of_strangers(self, reading: Reading) -> Iterator[str]:
        """ "Which vegetables are not tubers", where "tubers" is a part of a plant and no kind of food."""
        whole = both(reading.subject, reading.condition)
        values = {each.value for each in ex.walk(whole) if isinstance(each, ex.HasValue)}
        named = [each for each in clauses_of(whole) if isinstance(each, ex.OneOf)]
        for kind in (each for each in conjuncts(reading.subject) if isinstance(each, ex.Class)):
            related = ex.any_of(map(ex.Class, self._outline.ancestors(kind.iri)))
            for each in (each for each in named if values.isdisjoint(each.individuals)):
                if not self._kb.query(ex.And((each, related)), "derived"):
                    yield f"in this ontology, “{self._words(each)}” is nothing like any {self._words(kind)}"

    def _of_properties(self, reading: Reading) -> Iterator[str]:
        for clause in ex.walk(both(reading.subject, reading.condition)):
            if isinstance(clause, ex.Some | ex.HasValue | ex.Cardinality) and clause.role not in PLACES:
                filler = _filler(clause)
                if isinstance(filler, _Named) and not self._takes(clause.role, filler):
                    yield self._mismatch(clause.role, filler)
        kinds = [each for each in conjuncts(reading.subject) if isinstance(each, ex.Class)]
        for clause in clauses_of(both(reading.subject, reading.condition)):
            if isinstance(clause, ex.Some | ex.HasValue) and clause.role not in PLACES:
                for kind in (each for each in kinds if not self._takes(clause.role.inverted(), each)):
                    phrase = self._phrase(clause.role)
                    yield f"in this ontology, “{phrase}” is not said of any {self._words(kind)}"

    def _is_unpictured(self, named: ex.ClassExpression) -> bool:
        if isinstance(named, ex.OneOf):
            return self.pictured.isdisjoint(self._kb.query(named, "derived").iris)
        return (
            isinstance(named, ex.Class)
            and named not in (ex.THING, PRESENT)
            and named.iri not in self.pictured
        )

    def _range(self, role: ex.Role) -> ex.Class:
        """The narrowest class that is stated to hold all of its values."""
        stated = (iri for each in self._outline.same_roles(role) for iri in self._outline.range(each))
        return ex.Class(next(stated, ex.THING.iri))

    def _is_fit_value(self, role: ex.Role, value: _Named) -> bool:
        """It is in the property's range; with none stated, it has a class in common with some value."""
        query, outline = partial(self._kb.query, world="derived"), self._outline
        if value in (ex.THING, PRESENT) or role.iri in outline.data_properties or not query(value):
            return True
        if query(ex.Some(role, value)):
            return True
        if (within := self._range(role)) != ex.THING:
            return bool(query(ex.And((within, value))))
        values = ex.Some(role.inverted(), ex.THING)
        kinds = (
            outline.ancestors(value.iri)
            if isinstance(value, ex.Class)
            else outline.types(value.individuals[0])
        )
        return not (kinds and query(values)) or any(query(ex.And((values, ex.Class(it)))) for it in kinds)

    def _mismatch(self, role: ex.Role, value: _Named) -> str:
        words, named = self._words(value), self._kb.query(value, "derived").iris
        forwards = (each for each in self._lexicon.roles if not each.inverse)
        fitting = [each for each in forwards if not named.isdisjoint(self._outline.stated_values(each))]
        hints = " or ".join(f"“{self._phrase(each, words)}”" for each in fitting[:_MOST_SUGGESTED])
        return f"in this ontology, nothing “{self._phrase(role, words)}”" + (hints and f". Try {hints}")

    def _phrase(self, role: ex.Role, value: str = "…") -> str:
        words = self._lexicon.roles.get(role)
        frames = (*words.qualities, *words.frames) if words else ()
        pattern = frames[0].pattern.replace("{value}", "{}") if frames else self._kb.names.short(role.iri)
        return pattern.replace("{}", value) if "{}" in pattern else f"{pattern} {value}"

    def _words(self, named: _Named) -> str:
        return self._lexicon.label(named.iri if isinstance(named, ex.Class) else named.individuals[0])


def _filler(clause: ex.Some | ex.HasValue | ex.Cardinality) -> ex.Filler:
    if isinstance(clause, ex.HasValue):
        return ex.OneOf((clause.value,)) if isinstance(clause.value, str) else ex.ANY_LITERAL
    return clause.filler
