"""Worked translations for the prompt: the ontology's own questions that are most like the one asked."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from math import log
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from sorites.answering.meanings import stems_of
from sorites.english import dictionary as dic
from sorites.english.reader import Ambiguous, Reading, Unreadable
from sorites.english.reader.everyday.reader import EverydayReader
from sorites.errors import SoritesError, warnings_muted
from sorites.generator.building import Request
from sorites.kb.knowledge_base import KnowledgeBase
from sorites.logic import expressions as ex
from sorites.logic.namespaces import SCENE

_GENERATED = 600
_SETTINGS = {"kinds": "which,count,exists,all", "mix": "basic=30,two=40,three=30"}
_COVERED = 0.3  # What a word still counts for once an example has it.


class Translated(NamedTuple):
    question: str
    reading: Reading


class Examples:
    def __init__(self, kb: KnowledgeBase, reader: EverydayReader) -> None:
        found = list(_by_pattern(reader))
        # An ontology may be too bare for the generator, and still be worth asking about.
        with suppress(SoritesError), warnings_muted():
            found += _generated(kb, reader)
        self._words = {each: frozenset(stems_of(each.question)) for each in found}
        counts = Counter(word for words in self._words.values() for word in words)
        self._rarity = {word: log(1 + len(found) / count) for word, count in counts.items()}

    def nearest(self, question: str, count: int) -> list[Translated]:
        """Each is the best at the words that those before it lack. The best of all comes last."""
        worth = {word: self._rarity.get(word, 0) for word in stems_of(question)}
        left, chosen = dict(self._words), list[Translated]()
        while left and len(chosen) < count:
            scores = {
                it: sum(worth[w] for w in words & worth.keys()) / len(words) ** 0.5
                for it, words in left.items()
            }
            chosen.append(max(scores, key=lambda each: round(scores[each], 9)))
            worth |= {word: worth[word] * _COVERED for word in left.pop(chosen[-1]) & worth.keys()}
        return chosen[::-1]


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
