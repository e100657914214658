"""Reading the number that one sentence gives as a count."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from sorites.english.replies.sentences import Sentence
from sorites.english.replies.stance import Asked, NoAnswer, doubts, finds_none
from sorites.english.replies.statements import Statement
from sorites.english.replies.tokens import HYPHEN, Name, Token, Tokens
from sorites.english.replies.words import FILLERS, THE_REST, VERBS, words

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = (
    {word: value for value, word in enumerate(_SMALL.split())}
    | {word: 20 + 10 * place for place, word in enumerate(_TENS.split())}
    | {"single": 1, "dozen": 12}
)
_BEFORE_THE_NUMBER_ONE = VERBS | words(
    ", : ; - = only just exactly see count counted find found and or but not of least than between yes "
    "maybe say"
)
_NOT_COUNTS = words("step level row number no option criterion condition #")
_UNITS = words("% g kg mg cm mm ml kcal grams calories percent")
_BOUNDS = {
    ("at", "least"),
    ("at", "most"),
    ("more", "than"),
    ("less", "than"),
    ("fewer", "than"),
    ("up", "to"),
}
_CLAUSE_ENDS = words(", ; : - ( ) and but while whereas because since")


@dataclass(frozen=True, slots=True)
class _Number:
    value: str
    start: int
    end: int


def count_in(sentence: Sentence, asked: Asked) -> Statement | None:
    tokens = sentence.tokens
    numbers = [number for number in _numbers(tokens) if _may_be_the_count(tokens, number, asked)]
    if "but" in tokens and finds_none(tokens[tokens.index("but") :]):
        tokens, numbers = tokens[tokens.index("but") + 1 :], []
    if not numbers:
        if doubts(tokens, asked):
            return Statement(NoAnswer.HEDGED)
        if not finds_none(tokens) or sentence.bullet is not None:
            return None
        return Statement(
            "0", outright=len(tokens) == 1 or tokens[1] in (",", ":", "-"), weight=_weight(tokens, asked)
        )
    if doubts(tokens, asked) or any(_is_range(tokens, number) for number in numbers):
        return Statement(NoAnswer.HEDGED, outright=True)
    later = [*(number.start for number in numbers[1:]), None]
    ranked = [
        (rank, number.value)
        for number, following in zip(numbers, later, strict=True)
        if (rank := _rank(tokens, number, following, asked))
    ]
    top = max((rank for rank, _ in ranked), default=None)
    best = [value for rank, value in ranked if rank == top]
    if top is None or (len(best) > 1 and not top.general):
        return None
    value = best[0] if len(set(best)) == 1 else NoAnswer.HEDGED
    return Statement(value, top.alone, top.weight + top.totalled)


def _numbers(tokens: Tokens) -> Iterator[_Number]:
    place = 0
    while place < len(tokens):
        token, end = tokens[place], place + 1
        if isinstance(token, str) and token[-1].isdecimal():
            whole, _, fraction = token.replace(",", "").partition(".")
            digits = whole.lstrip("0") or "0"
            yield _Number(f"{digits}.{fraction}" if fraction.strip("0") else digits, place, end)
        elif isinstance(token, str) and token in _NUMBERS:
            value, units = _NUMBERS[token], end + (tokens[end : end + 1] == [HYPHEN])
            if value >= 20 and units < len(tokens) and 0 < _NUMBERS.get(str(tokens[units]), 0) < 10:
                value, end = value + _NUMBERS[str(tokens[units])], units + 1
            if tokens[end : end + 1] == ["hundred"]:
                value, end = value * 100, end + 1
            yield _Number(str(value), place, end)
        place = end


def _around(tokens: Tokens, number: _Number) -> tuple[Token | None, Token | None, Token | None]:
    """The two tokens before the number and the one after it."""
    first, second = [None, None, *tokens[max(0, number.start - 2) : number.start]][-2:]
    return first, second, tokens[number.end] if number.end < len(tokens) else None


def _may_be_the_count(tokens: Tokens, number: _Number, asked: Asked) -> bool:
    first, second, after = _around(tokens, number)
    word = tokens[number.start]
    leads_to_a_number = second is None or second in _BEFORE_THE_NUMBER_ONE or str(second).endswith("ly")
    if word == "one" and (not leads_to_a_number or after in ("by", "might", "could", "may")):
        return False
    if second == "not" or (first, second) == ("not", "a") or second in _NOT_COUNTS or after in _UNITS:
        return False
    whole = second in ("of", "among", "/") or (
        first in ("of", "among") and second in ("the", "these", "those")
    )
    if (
        whole
        and first not in ("total", "count")
        and not (second == "/" and after is None and len(tokens) == 3)
    ):
        return False
    if second is None or after is None:
        return True
    # "At least two nutrients" may only repeat the question, in digits or in words.
    for quoted in _numbers(asked.tokens):
        _, quoted_second, quoted_after = _around(asked.tokens, quoted)
        if quoted.value == number.value and (second == quoted_second or after == quoted_after):
            return second in ("exactly", "only") and after != quoted_after
    return True


def _is_range(tokens: Tokens, number: _Number) -> bool:
    first, second, after = _around(tokens, number)
    rest = [token for token in tokens[number.end : number.end + 4] if token not in (",", "(")]
    if (first, second) in _BOUNDS or second in ("between", ">", "<", "over", "under") or rest == ["+"]:
        return True
    if second == "or" and number.start == 1:
        return True
    joined = bool(rest) and rest[0] in ("or", "to", HYPHEN, "-", "/") and (after != "/" or len(tokens) == 3)
    other = next(_numbers(rest[1:2]), None)
    return joined and (
        rest[1:2] in (["more"], ["fewer"], ["less"], ["so"])
        or (other is not None and other.value != number.value)
    )


class _Rank(NamedTuple):
    """How likely a number is to be the answer, by its most telling trait first."""

    totalled: bool
    general: bool
    """It does not count one named thing, as in "2 apples"."""
    alone: bool
    weight: int


def _rank(tokens: Tokens, number: _Number, later: int | None, asked: Asked) -> _Rank | None:
    """None if it counts what does not qualify. `later` is where the sentence's next number stands."""
    start = max((i + 1 for i in range(number.start) if tokens[i] in _CLAUSE_ENDS), default=0)
    end = next((i for i in range(number.end, len(tokens)) if tokens[i] in _CLAUSE_ENDS), len(tokens))
    rest = [t for t in (*tokens[start : number.start], *tokens[number.end : end]) if t not in FILLERS]
    _, second, after = _around(tokens, number)
    if start == 0 and all(word in ("just", "only", "exactly") or str(word).endswith("ly") for word in rest):
        return _Rank(False, True, True, 0)
    stance = asked.stance(tokens[start : later and max(later, end)])
    if not THE_REST.isdisjoint(rest) or (stance.affirms is False and asked.stance(rest).affirms is False):
        return None
    totalled = second in ("=", "→") or (second in (":", "is") and "total" in tokens[: number.start])
    weight = len(stance.shared) + stance.explicit + (second in ("only", "just", ":"))
    return _Rank(totalled, not isinstance(after, Name), len(tokens) <= 3 and not rest, weight)


def _weight(tokens: Tokens, asked: Asked) -> int:
    return len(asked.stance([token for token in tokens[1:] if token != "no"]).shared)
