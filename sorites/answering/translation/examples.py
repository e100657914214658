"""Worked translations for the prompt: the ontology's own questions that are most like the one asked."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from math import log
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sorites.answering.translation.linked import Linked
from sorites.answering.translation.linking import SchemaLinker
from sorites.english import dictionary as dic
from sorites.english.lexicon import Lexicon
from sorites.english.lexicon.nouns import Noun
from sorites.english.reader import Ambiguous, Reading, Unreadable
from sorites.english.reader.everyday.reader import EverydayReader
from sorites.errors import SoritesError, warnings_muted
from sorites.generator.building import Request
from sorites.kb.knowledge_base import KnowledgeBase
from sorites.logic import expressions as ex
from sorites.logic.namespaces import SCENE

_GENERATED = 600
_SETTINGS = {"kinds": "which,count,exists,all", "mix": "basic=30,two=40,three=30"}
_IS_THERE = re.compile(r"Is there (?:an?|at least one) (.+?)(?: shown)?(?: on the table)? (that .+)\?")
_COVERED = 0.3  # What a word still counts for once an example has it.


class Translated(NamedTuple):
    question: str
    reading: Reading


class Examples:
    def __init__(self, kb: KnowledgeBase, reader: EverydayReader, linker: SchemaLinker) -> None:
        found = [*_by_pattern(reader), *_with_counts(reader)]
        # An ontology may be too bare for the generator, and still be worth asking about.
        with suppress(SoritesError), warnings_muted():
            for generated in _generated(kb, reader):
                found += [generated, *_as_claims(generated)]
        self._words = {each: _features(linker.link(each.question)) for each in found}
        counts = Counter(word for words in self._words.values() for word in words)
        self._rarity = {word: log(1 + len(found) / count) for word, count in counts.items()}

    def nearest(self, question: Linked, count: int) -> list[Translated]:
        """Each is the best at the words that those before it lack. The best of all comes last."""
        worth = {word: self._rarity.get(word, 0) for word in _features(question)}
        left, chosen = dict(self._words), list[Translated]()
        while left and len(chosen) < count:
            scores = {
                it: sum(worth[w] for w in words & worth.keys()) / len(words) ** 0.5
                for it, words in left.items()
            }
            chosen.append(max(scores, key=lambda each: round(scores[each], 9)))
            worth |= {word: worth[word] * _COVERED for word in left.pop(chosen[-1]) & worth.keys()}
        return chosen[::-1]


def _features(question: Linked) -> frozenset[str]:
    """A model copies an example's logic, so the build of a question counts for more than its names."""
    pairs = map(" ".join, pairwise(question.outline))
    return frozenset((*question.outline, *pairs, *question.values, " ".join(question.kinds)))


def _as_claims(asked: Translated) -> Iterator[Translated]:
    if found := _IS_THERE.fullmatch(asked.question):
        noun, rest = found.groups()
        for words, how_many in (
            (dic.with_article(noun), (1, None)),
            (f"exactly one {noun}", (1, 1)),
            (f"no {noun}", (0, 0)),
        ):
            yield Translated(f"There is {words} {rest}.", replace(asked.reading, how_many=how_many))


def _generated(kb: KnowledgeBase, reader: EverydayReader) -> Iterator[Translated]:
    with TemporaryDirectory() as folder:
        task, _ = Request("scene", kb, 0, _SETTINGS, True).build(Path(folder, "ontology.ttl"), None)
    for question in dict.fromkeys(task.item(at).question for at in range(2 * _GENERATED)):
        with suppress(Unreadable, Ambiguous):
            yield Translated(question, reader.read(question))


def _by_pattern(reader: EverydayReader) -> Iterator[Translated]:
    """The kinds of question that the generator lacks, or that a bare ontology must make do with."""
    lexicon = reader.lexicon
    classes = sorted(
        reader.sense.pictured & lexicon.nouns.keys(), key=lambda it: (len(lexicon.label(it)), it)
    )
    for first, second in zip(classes[:2], classes[1::-1], strict=False):
        ones, one, other = lexicon.noun(first).plural, ex.Class(first), lexicon.noun(second).singular
        other, behind = dic.with_article(other), ex.Some(ex.Role(SCENE + "behind"), ex.Class(second))
        for question, kind, condition, how_many in (
            (f"What is the tally of {ones}?", "count", ex.THING, (1, None)),
            (f"Any {ones} at the back of {other}?", "exists", behind, (1, None)),
            (f"Are exactly two {ones} behind {other}?", "exists", behind, (2, 2)),
            (f"There are at least three {ones}.", "exists", ex.THING, (3, None)),
            (f"None of the {ones} is behind {other}.", "exists", behind, (0, 0)),
            (f"Each of the {ones} is behind {other}.", "all", behind, (1, None)),
        ):
            yield Translated(question, Reading(kind, "", one, condition, how_many))
        yield Translated(f"Leaving out {ones}, what is on show?", Reading("which", "", ex.THING, ex.Not(one)))


def _with_counts(reader: EverydayReader) -> Iterator[Translated]:
    """The generator seldom counts a property's values by their kind and quality, and people often do."""
    lexicon, outline, pictured = reader.lexicon, reader.lexicon.outline, reader.sense.pictured
    classes = sorted(pictured & lexicon.nouns.keys())
    for role, words in lexicon.roles.items():
        owners, ranges = outline.range(role.inverted()), outline.range(role)
        if role.inverse or not (words.frames and owners and ranges and {owners[0], ranges[0]} <= {*classes}):
            continue
        narrower = (it for it in classes if it != ranges[0] and ranges[0] in outline.ancestors(it))
        filler, noun = _described(lexicon, next(narrower, ranges[0]))
        for many, condition in (
            (f"exactly three {noun.plural}", ex.Exactly(role, 3, filler)),
            (f"at least two {noun.plural}", ex.Min(role, 2, filler)),
            (f"only one {noun.singular}", ex.Exactly(role, 1, filler)),
            (f"only {noun.plural}", ex.Only(role, filler)),
            (f"no {noun.plural}", ex.Not(ex.Some(role, filler))),
        ):
            owner, said = lexicon.noun(owners[0]), words.frames[0].pattern.replace("{}", many)
            reading = Reading("exists", "", ex.Class(owners[0]), condition)
            yield Translated(f"There is {dic.with_article(owner.singular)} that {said}.", reading)
            yield Translated(f"One of the {owner.plural} {said}.", reading)


def _described(lexicon: Lexicon, kind: str) -> tuple[ex.ClassExpression, Noun]:
    """With an adjective, if the ontology has one for it."""
    outline, noun = lexicon.outline, lexicon.noun(kind)
    for role, words in lexicon.roles.items():
        if words.qualities and set(outline.range(role.inverted())) <= set(outline.ancestors(kind)):
            for value in sorted(lexicon.names.keys() & outline.values(role)):
                adjective = lexicon.label(value)
                described = replace(
                    noun, singular=f"{adjective} {noun.singular}", plural=f"{adjective} {noun.plural}"
                )
                return ex.And((ex.Class(kind), ex.HasValue(role, value))), described
    return ex.Class(kind), noun
