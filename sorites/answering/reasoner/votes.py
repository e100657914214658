"""Counting answers, so that two spellings of one answer are one."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable

from sorites.answering.protocol import Problem
from sorites.english.replies.reader import ReplyReader, read_phrase
from sorites.english.replies.stance import NoAnswer
from sorites.models.vlm.protocol import Candidate

_READER = ReplyReader()
_SEPARATOR = re.compile(r",|;|\band\b")


def meaning_of(answer: str, problem: Problem) -> Hashable:
    """Equal for "Two." and "2", for a choice and its letter, and for lists in different orders."""
    if problem.choices or problem.kind in ("count", "exists", "all"):
        read = _READER.read(answer, problem.kind, problem.question, problem.choices)
        if not isinstance(read, NoAnswer):
            return read
    phrase = read_phrase(answer)
    parts = (
        _SEPARATOR.split(answer)
        if problem.kind == "which"
        else [answer if isinstance(phrase, NoAnswer) else phrase]
    )
    return frozenset(filter(None, map(words_of, parts)))


def words_of(text: str) -> tuple[str, ...]:
    return tuple(word for word in re.findall(r"\w+", text.casefold()) if word not in ("a", "an", "the"))


def tally(votes: Iterable[Candidate], problem: Problem) -> list[Candidate]:
    """Each answer's share of the confidence, best first. Of equals, the one that was given first."""
    groups: dict[Hashable, list[Candidate]] = defaultdict(list)
    for vote in votes:
        if vote.answer.strip():
            groups[meaning_of(vote.answer, problem)].append(vote)
    sums = [Candidate(group[0].answer, sum(it.confidence for it in group)) for group in groups.values()]
    total = sum(each.confidence for each in sums)
    shares = [Candidate(each.answer, each.confidence / total) for each in sums]
    return sorted(shares, key=lambda each: -each.confidence)


def majority(rankings: list[list[Candidate]], problem: Problem) -> list[Candidate]:
    """A vote from each pipeline, for its best answer. A tie goes to the surer one."""
    if len(rankings) == 1:
        return rankings[0]
    best = sorted((ranking[0] for ranking in rankings if ranking), key=lambda each: -each.confidence)
    return tally((Candidate(each.answer, 1) for each in best), problem)
