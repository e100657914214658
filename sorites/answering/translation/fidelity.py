"""Plain signs that a translation says less, or more, than its question. Samples can agree on such a slip."""

from collections.abc import Iterable, Iterator
from itertools import combinations, product

from sorites.answering.translation.linked import Chunk, Linked, NameMention
from sorites.answering.translation.wording import DENIALS, bounds_in, root_of
from sorites.english.grammar import PLACES
from sorites.english.reader import Reading
from sorites.english.reader.everyday.reader import EverydayReader
from sorites.english.tokens import tokenize
from sorites.kb.knowledge_base import KnowledgeBase
from sorites.logic import expressions as ex
from sorites.logic.namespaces import PRESENT
from sorites.logic.normal_forms import conjuncts
from sorites.logic.signature import signature
from sorites.logic.terms import Literal

_HAVING = {"with", "without", "has", "have", "having", "in", "inside", "on"}
_MOST_THINGS = 5
_NEGATIVE = ex.Not | ex.Only | ex.Max | ex.Exactly


class Fidelity:
    def __init__(self, kb: KnowledgeBase, reader: EverydayReader, question: Linked, reading: Reading) -> None:
        self._kb, self._lexicon, self._pictured = kb, reader.lexicon, reader.sense.pictured
        self._question, self._reading = question, reading
        self._whole = ex.And((reading.subject, reading.condition))
        self._parts, self._used = list(ex.walk(self._whole)), _names(self._whole)
        self._mentioned = {iri for each in question.mentions for iri in each.iris}

    def faults(self, shown: Iterable[Reading]) -> list[str]:
        """`shown` are the examples in the prompt."""
        checks = (
            self._of_names(),
            self._of_phrases(),
            self._of_copies(shown),
            self._of_logic(),
            self._of_numbers(),
            self._of_nouns(),
            self._of_clashes(),
        )
        return list(dict.fromkeys(fault for check in checks for fault in check))

    def _of_names(self) -> Iterator[str]:
        covered, spoken = self._implied_by(self._used), self._roots_of(self._used)
        for mention in self._question.mentions:
            if covered.isdisjoint(mention.iris) and not spoken.issuperset(
                map(root_of, mention.words.split())
            ):
                yield f"it leaves out “{mention.words}”"

    def _of_phrases(self) -> Iterator[str]:
        """A phrase in other words than the ontology's needs a name that the rest does not account for."""
        question, phrases = self._question, self._question.phrases
        unspoken = self._used - self._implied_by(self._mentioned) - {*question.values, PRESENT, ex.THING.iri}
        spare = sum(
            self._mentioned.isdisjoint(self._lexicon.outline.range(ex.Role(it))[:1]) for it in unspoken
        )
        spare += sum(isinstance(it, ex.HasValue) and isinstance(it.value, Literal) for it in self._parts)
        unlinked = [each for each in phrases if each.is_unlinked][spare:]
        related = [
            each
            for each in phrases
            if not (each.is_unlinked or question.values.keys().isdisjoint(each.roles))
        ]
        for phrase in (
            *unlinked,
            *(each for each in related if self._used.isdisjoint([*each.roles, *self._roles_for(each)])),
        ):
            yield f"it leaves out “{' '.join(phrase.words)}”"

    def _roles_for(self, phrase: Chunk) -> list[str]:
        """Those that lead to its values, unless these only describe a noun."""
        described = {iri for each in phrase.mentions for it in each.adjectives for iri in it.iris}
        return [
            role for role, values in self._question.values.items() if {*phrase.iris} & {*values} - described
        ]

    def _of_nouns(self) -> Iterator[str]:
        """Each adjective must stay with its noun, and "a box with a circle" must stay two things."""
        things, others = list(self._things()), list[list[int]]()
        in_roles = self._roots_of(it for it in self._used if ex.Role(it) in self._lexicon.roles)
        phrases, classes = self._question.phrases, self._lexicon.nouns
        nouns = [(it, phrase) for phrase in phrases for it in phrase.mentions if it.iris[0] in classes]
        for order, (noun, phrase) in enumerate(nouns):
            needed = (noun, *noun.adjectives)
            fits = [at for at, names in enumerate(things) if all(names & {*it.iris} for it in needed)]
            if noun.adjectives and not (0 in fits if order == 0 and self._question.topic else fits):
                yield f"it parts “{noun.words}” from “{noun.adjectives[-1].words}”"
            elif order and root_of(noun.words) not in in_roles and self._is_another(noun, phrase):
                others.append([at for at in fits if at])
                if not any(len({*each}) == len(each) for each in product(*others[-_MOST_THINGS:])):
                    yield f"“{noun.words}” is another thing, and needs a restriction of its own"
                    return

    def _things(self) -> Iterator[set[str]]:
        """The names that are said of the thing asked about, and then of each thing that it is related to."""
        outline = self._lexicon.outline
        yield self._implied_by(iri for iri, _ in _signs(self._whole, True))
        for part in self._parts:
            if isinstance(part, ex.Some | ex.Only | ex.Cardinality):
                named = (iri for iri, _ in _signs(part.filler, True))
                yield self._implied_by([*named, *outline.range(part.role)])
            elif isinstance(part, ex.HasValue) and part.value in self._pictured:
                yield self._implied_by([str(part.value), *outline.types(str(part.value))])

    def _is_another(self, noun: NameMention, phrase: Chunk) -> bool:
        open_roles = (roots for role, roots in phrase.roles.items() if self._question.values.get(role) == [])
        is_related = not _HAVING.union(*open_roles).isdisjoint((*noun.lead, *map(root_of, noun.lead)))
        return is_related and noun.iris[0] in self._pictured

    def _of_clashes(self) -> Iterator[str]:
        """ "Black and blue items" are some of each, if nothing has two colours."""
        for part in (it for it in self._parts if isinstance(it, ex.And)):
            clauses = [it for it in dict.fromkeys(conjuncts(part)) if isinstance(it, ex.HasValue | ex.Only)]
            clauses = [it for it in clauses if it.role.iri not in self._lexicon.outline.data_properties]
            for first, second in combinations(clauses, 2):
                is_pair = (
                    first.role == second.role and type(first) is type(second) and first.role not in PLACES
                )
                if is_pair and (
                    isinstance(first, ex.Only)
                    or not self._kb.query(ex.Min(first.role, 2, ex.THING), "derived")
                ):
                    yield f"its two clauses with {self._kb.names.short(first.role.iri)} cannot both hold"

    def _of_copies(self, shown: Iterable[Reading]) -> Iterator[str]:
        copied = {it for each in shown for it in _names(ex.And((each.subject, each.condition)))}
        for iri in sorted(copied & self._used & self._lexicon.names.keys() - self._mentioned):
            if self._roots_of([iri]).isdisjoint(map(root_of, self._question.words)):
                yield f"the question does not speak of “{self._lexicon.label(iri)}”"

    def _of_logic(self) -> Iterator[str]:
        words, mentions = self._question.plain, self._question.mentions
        if self._reading.how_many[1] is None and not any(isinstance(it, _NEGATIVE) for it in self._parts):
            if not DENIALS.isdisjoint(words):
                yield "it leaves out what the question denies"
            if "or" in words and not any(isinstance(it, ex.Or | ex.OneOf | ex.Min) for it in self._parts):
                yield from ["it leaves out the question's “or”"] * (self._reading.how_many[0] == 1)
        if self._reading.kind == "all" or self._reading.how_many[1] is not None:
            return
        signs = set(_signs(self._whole, True))
        for mention in mentions if any(each.is_denied for each in mentions) else ():
            said = {not each.is_denied for each in mentions if each.iris == mention.iris}
            written = {is_affirmed for iri, is_affirmed in signs if iri in mention.iris}
            if written and written.isdisjoint(said):
                yield f"the question {'denies' if mention.is_denied else 'does not deny'} “{mention.words}”"

    def _of_numbers(self) -> Iterator[str]:
        numbers = [it for it in self._reading.how_many if it is not None]
        numbers += [number for part in self._parts for number in _numbers(part)]
        for fewest, most in bounds_in(self._question.plain):
            if not _is_among(number := fewest if most is None else most, numbers):
                yield f"it leaves out the number {number}"
        for mention in (each for each in self._question.mentions if each.bounds):
            if not self._counts(mention):
                yield f"it must count “{mention.words}”"

    def _counts(self, mention: NameMention) -> bool:
        """ "A box with three circles" is not three boxes with a circle."""
        fewest, most = mention.bounds[0]
        number, how_many = fewest if most is None else most, self._reading.how_many
        counted = [
            (*(iri for iri, _ in _signs(it.filler, True)), *self._lexicon.outline.range(it.role))
            for it in self._parts
            if isinstance(it, ex.Cardinality) and _is_among(number, [it.count])
        ]
        if how_many in mention.bounds or self._reading.kind != "exists":
            counted.append(tuple(iri for iri, _ in _signs(self._whole, True)))
        if mention.bounds == ((1, None),):
            counted.append(tuple(self._used))
        return any(not self._implied_by(each).isdisjoint(mention.iris) for each in counted)

    def _implied_by(self, used: Iterable[str]) -> set[str]:
        """ "A food that is a fruit" needs no `Food`, nor "a green colour" a `Colour`."""
        outline, nouns = self._lexicon.outline, self._lexicon.nouns
        return {
            implied
            for iri in used
            for implied in (
                iri,
                *(outline.ancestors(iri) if iri in nouns else outline.types(iri)),
                *outline.range(ex.Role(iri)),
            )
        }

    def _roots_of(self, iris: Iterable[str]) -> set[str]:
        texts = (it for iri in iris for it in (self._lexicon.label(iri), *self._lexicon.outline.words(iri)))
        return set(map(root_of, tokenize(" ".join(texts))))


def _names(expression: ex.ClassExpression) -> set[str]:
    return {iri for _, iri in signature((expression,))}


def _signs(expression: ex.Filler, is_affirmed: bool) -> Iterator[tuple[str, bool]]:
    """The names that are said of the thing itself, and whether each is affirmed."""
    match expression:
        case ex.And(operands) | ex.Or(operands):
            for operand in operands:
                yield from _signs(operand, is_affirmed)
        case ex.Not(operand):
            yield from _signs(operand, not is_affirmed)
        case ex.OneOf(individuals):
            yield from ((iri, is_affirmed) for iri in individuals)
        case ex.Class(iri) | ex.HasValue(_, str(iri)):
            yield iri, is_affirmed


def _numbers(part: object) -> Iterator[int]:
    if isinstance(part, ex.Cardinality):
        yield part.count
    literals = [part.value] if isinstance(part, ex.HasValue) else []
    literals += [value for _, value in part.facets] if isinstance(part, ex.Faceted) else []
    for literal in (it for it in literals if isinstance(it, Literal)):
        yield from (int(word) for word in literal.lexical.replace(".", " ").split() if word.isdecimal())


def _is_among(number: int, numbers: Iterable[int]) -> bool:
    """ "At most 2" may be written as not at least 3."""
    return any(abs(number - each) <= 1 for each in numbers)
