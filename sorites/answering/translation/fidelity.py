"""Plain signs that a translation says less, or more, than its question. Samples can agree on such a slip."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from sorites.answering.meanings import stems_of
from sorites.english.lexicon import Lexicon
from sorites.english.reader import Reading
from sorites.logic import expressions as ex
from sorites.logic.signature import signature
from sorites.logic.terms import Literal

_DENIALS = {"not", "no", "none", "neither", "nor", "never", "without", "non", "t"}  # The last is of "isn't".
_LONGEST_NAME = 6


class Fidelity:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon, self._named = lexicon, defaultdict[tuple[str, ...], set[str]](set)
        for iri in (*lexicon.names, *lexicon.nouns):
            for words in (lexicon.label(iri), *lexicon.synonyms(iri)):
                self._named[stems_of(words)].add(iri)

    def faults(self, question: str, reading: Reading, shown: Iterable[Reading]) -> Iterator[str]:
        """`shown` are the examples in the prompt."""
        words, parts, used = stems_of(question), _parts(reading), _names(reading)
        mentions, covered = dict(self._mentions(words)), self._implied_by(used)
        spoken = {word for iri in used for word in self._words_of(iri)}
        for mention, iris in mentions.items():
            if covered.isdisjoint(iris) and not spoken.issuperset(mention):
                yield f"it leaves out “{' '.join(mention)}”"
        mentioned = {it for iris in mentions.values() for it in iris}
        copied = {it for each in shown for it in _names(each)} & used & self._lexicon.names.keys()
        for iri in sorted(copied - mentioned):
            if set(words).isdisjoint(self._words_of(iri)):
                yield f"the question does not speak of “{self._lexicon.label(iri)}”"
        is_negative = reading.how_many[1] is not None or any(isinstance(it, _NEGATIVE) for it in parts)
        if not (is_negative or _DENIALS.isdisjoint(words)):
            yield "it leaves out what the question denies"
        if "or" in words and not (is_negative or any(isinstance(it, ex.Or | ex.OneOf) for it in parts)):
            yield "it leaves out the question's “or”"
        # "More than 2" is at least 3, and "one" is often no number at all.
        numbers = {number + step for number in _numbers(reading) for step in (-1, 0, 1)}
        for word in words:
            if word.isdecimal() and int(word) not in (1, *numbers) and word not in spoken:
                yield f"it leaves out the number {word}"

    def _mentions(self, words: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], set[str]]]:
        """The longest name at each place, with all that it may name."""
        at = 0
        while at < len(words):
            spans = (words[at : at + length] for length in range(_LONGEST_NAME, 0, -1))
            if found := next(filter(self._named.__contains__, spans), ()):
                yield found, self._named[found]
            at += len(found) or 1

    def _implied_by(self, used: set[str]) -> set[str]:
        """ "A food that is a fruit" needs no `Food`, nor "a green colour" a `Colour`."""
        outline = self._lexicon.outline
        above = (outline.ancestors(it) if it in self._lexicon.nouns else outline.types(it) for it in used)
        return used.union(*above, *(outline.range(ex.Role(it)) for it in used))

    def _words_of(self, iri: str) -> tuple[str, ...]:
        return stems_of(" ".join([self._lexicon.label(iri), *self._lexicon.outline.words(iri)]))


_NEGATIVE = ex.Not | ex.Only | ex.Max | ex.Exactly


def _parts(reading: Reading) -> list[object]:
    return list(ex.walk(ex.And((reading.subject, reading.condition))))


def _names(reading: Reading) -> set[str]:
    return {iri for _, iri in signature((reading.subject, reading.condition))}


def _numbers(reading: Reading) -> Iterator[int]:
    yield from (it for it in reading.how_many if it is not None)
    for part in _parts(reading):
        if isinstance(part, ex.Cardinality):
            yield part.count
        literals = [part.value] if isinstance(part, ex.HasValue) else []
        literals += [value for _, value in part.facets] if isinstance(part, ex.Faceted) else []
        for literal in (it for it in literals if isinstance(it, Literal)):
            yield from (int(word) for word in stems_of(literal.lexical) if word.isdecimal())
