"""How a stretch of a reply stands to the question: for it, against it, or in doubt.

A negation alone settles nothing. Asked which vegetables are not green, "the carrot is not green" picks
the carrot, and "the leek is green" rules the leek out. So a word counts by whether the reply and the
question negate it alike.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from itertools import pairwise

from sorites.english.replies.names import Names
from sorites.english.replies.tokens import HYPHEN, Name, Token, Tokens
from sorites.english.replies.words import (
    ABSENT,
    CONJUNCTIONS,
    COPULAS,
    DISQUALIFYING,
    DOUBTING,
    FUNCTION_WORDS,
    NEGATORS,
    PICTURE,
    QUALIFYING,
    REASONS,
    SEEING,
    THE_REST,
    words,
)

THE_PICTURE = "picture"
_SCOPE_ENDS = (CONJUNCTIONS - {"nor"}) | words(", ; : - ( ) → that which who")
_RULING = words("rule rules ruled ruling")
_EMPTY_NOUNS = words("thing things item items object objects something anything want suppose")


class NoAnswer(Enum):
    HEDGED = auto()
    REFUSED = auto()
    UNREADABLE = auto()


@lru_cache(maxsize=1 << 14)
def stem(word: str) -> str:
    if word in PICTURE or word in ABSENT:
        return THE_PICTURE
    for ending in ("ies", "ing", "es", "ed", "s", "e", "y"):
        if word.endswith(ending) and len(word) - len(ending) > 2:
            return word.removesuffix(ending)
    return word


def is_content(token: Token) -> bool:
    return isinstance(token, str) and (token.isalnum() or token[-1] == " ") and token not in FUNCTION_WORDS


def polarities(tokens: Tokens) -> Iterator[tuple[Token, bool]]:
    """Each word and name, and whether it is negated."""
    negated, bridged = False, None
    for before, token in pairwise(["", *tokens]):
        if token in NEGATORS or (before, token) == ("other", "than"):
            negated, bridged = True, None
        elif token in ("both", "either") and negated:
            bridged = "and" if token == "both" else "or"
        elif token in _SCOPE_ENDS and token != bridged:
            negated = False
        elif token != HYPHEN:
            yield token, negated != (token in ABSENT)


def stances(tokens: Tokens) -> dict[str, bool]:
    """The stems of the words with meaning, and whether each is negated. One used both ways is left out."""
    found: dict[str, set[bool]] = {}
    for token, negated in polarities(tokens):
        if isinstance(token, Name) or token == "here" or (is_content(token) and token not in _EMPTY_NOUNS):
            found.setdefault(stem(token.label if isinstance(token, Name) else token), set()).add(negated)
    return {word: ways.pop() for word, ways in found.items() if len(ways) == 1}


@dataclass(frozen=True, slots=True)
class Stance:
    affirms: bool | None
    """None when the words neither affirm nor deny."""
    shared: frozenset[str] = frozenset()
    """The words of the question's condition that they repeat."""
    explicit: bool = False
    """Whether they give a verdict in so many words, such as "qualifies" or "is ruled out"."""


NO_STANCE = Stance(None)


class Asked:
    """The question, as far as its words help to read the reply. Most replies are too short to need it."""

    def __init__(self, question: str, names: Names) -> None:
        self._question, self._names = question, names

    @cached_property
    def tokens(self) -> list[Token]:
        return self._names.tokens(self._question)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(stem(token) for token in self.tokens if isinstance(token, str))

    @cached_property
    def named(self) -> frozenset[str]:
        return frozenset(token.label for token in self.tokens if isinstance(token, Name))

    @cached_property
    def pairs(self) -> frozenset[tuple[Token, Token]]:
        return frozenset(pairwise(self.tokens))

    @cached_property
    def condition(self) -> dict[str, bool]:
        """The question's stances, less the subject's noun, which a mere inventory repeats as well."""
        opening = next(
            (i for i, t in enumerate(self.tokens) if t in ("which", "what", "many", "there", "all")), 0
        )
        subject = set()
        for token in self.tokens[opening + 1 :]:
            if isinstance(token, str) and is_content(token):
                subject.add(stem(token))
            elif subject:
                break
        found = stances([token for token in self.tokens if isinstance(token, str)])
        # A short question ("what is red?") has no subject apart from its condition.
        left = {w: n for w, n in found.items() if w not in subject and (w != THE_PICTURE or n)} or found
        if any(
            negated and isinstance(t, str) and stem(t) == THE_PICTURE
            for t, negated in polarities(self.tokens)
        ):
            return left | {THE_PICTURE: True}
        return {word: negated for word, negated in left.items() if word != THE_PICTURE}

    def stance(self, tokens: Tokens) -> Stance:
        if self.condition.get(THE_PICTURE) and ("lacks" in tokens or "lack" in tokens):
            tokens = ["missing"]
        said = stances(tokens)
        shared = frozenset(word for word, negated in said.items() if self.condition.get(word) is negated)
        opposed = sum(self.condition.get(word) is (not negated) for word, negated in said.items())
        if (verdict := self._verdict(tokens)) is not None:
            return Stance(verdict, shared, explicit=True)
        if opposed:
            return Stance("or" in self.tokens and len(shared) >= opposed, shared)
        if shared:
            return Stance(True, shared)
        denied = any(token in NEGATORS or token in ABSENT for token in tokens)
        return Stance(False if denied else None)

    def _verdict(self, tokens: Tokens) -> bool | None:
        verdict = None
        for token, negated in polarities(tokens):
            if isinstance(token, str) and stem(token) not in self.vocabulary:
                if token in QUALIFYING:
                    verdict = not negated
                elif token in DISQUALIFYING or (token in _RULING and "out" in tokens):
                    verdict = negated
        last = [token for token in tokens if token not in (",", ";", ")")][-2:]
        if last in (["is", "out"], ["are", "out"], [":", "out"]) or (
            last[-1:] == ["no"] and last[:-1] != ["is"]
        ):
            return False
        return verdict


_NONE_WORDS = words("none nothing nobody neither no 0 zero empty any anything single")
_NOT_QUITE_NONE = words("more doubt need but about")
_KNOWING = words("sure certain clear tell determine say know determined decide possible enough")


def doubts(tokens: Tokens, asked: Asked) -> bool:
    """Whether the main clause declines to commit. "I think" and "probably" still commit."""
    found = False
    for place, token in enumerate(tokens):
        after = tokens[place + 1 : place + 4]
        if place and token in REASONS | {"which"} and after[:1] != ["well"]:
            break
        if token == "but" and any(
            word in ("think", "say", "guess", "go", "believe", "answer") for word in after
        ):
            found = False
        elif token in DOUBTING:
            found = found or token not in asked.tokens
        elif token in ("could", "may"):
            found = found or ("be" in after[:2] and after[-1:] != ["used"] and "used" not in after)
        elif token in ("not", "hard", "impossible", "difficult", "unable"):
            found = found or any(word in _KNOWING and word not in asked.tokens for word in after[:2])
        elif token == "no":
            found = found or after[:1] in (["idea"], ["way"], ["clue"])
    return found


def finds_none(tokens: Tokens, in_one_word: bool = False) -> bool:
    """Whether these words say that nothing qualifies, and not just that nothing else does."""
    for place, token in enumerate(tokens):
        before, after = tokens[max(0, place - 3) : place], tokens[place + 1 : place + 4]
        if token not in _NONE_WORDS or any(word in THE_REST or word in _NOT_QUITE_NONE for word in after):
            continue
        if token in ("none", "nothing", "nobody") or (token == "neither" and "nor" not in tokens):
            return before[-1:] != ["not"]
        if in_one_word:
            continue
        opens = (
            not before or before[-1] in COPULAS | SEEING or before[-1] in (",", ":", "found", "but", "has")
        )
        if token == "no" and opens and after and (is_content(after[0]) or after[0] == "such"):
            return True
        if token in ("0", "zero", "empty") and opens:
            return True
        if token in ("any", "anything", "single") and "not" in before:
            return True
    return False
