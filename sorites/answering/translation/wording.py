"""What a question's small words tell, whatever the ontology: its kind, its numbers and its denials."""

import re
from collections.abc import Iterator
from functools import cache

from sorites.english import dictionary as dic
from sorites.english.reader import quantifier_of
from sorites.english.tokens import Tokens

DENIALS = dic.words_in("not no none neither nor never without non lack lacks lacking fail fails")
JOINTS = dic.words_in(", and or nor but yet while whereas that which whose who where")
PLACINGS = dic.words_in("above below beneath under underneath over beside near between outside against")
_GRAMMAR = dic.words_in(
    "be is are am was were being been has have having had do does did get got i me my we us our you your it "
    "its they them their this these those there here what whatever how many much number some any all each "
    "every both either other another than only just exactly precisely least most more less fewer also too "
    "well then so if whether when such same one ones i'm it's let's"
)
VAGUE_NOUNS = dic.words_in(
    "thing things item items object objects something anything everything nothing "
    "someone anyone everyone nobody"
)
_ASKING = dic.words_in(
    "tell find found identify spot name point look looking see seen show shown know say locate pick select "
    "choose determine count list give want wonder like need happen out up able possible true "
    "picture pictured image photo scene table view visible present displayed depicted available "
    "option example kind type sort category classified categorized considered"
)
_EMPTY = dic.PREPOSITIONS | dic.MODALS | dic.ARTICLES | DENIALS | JOINTS | _GRAMMAR | _ASKING | VAGUE_NOUNS
_DIGITS = {word: number for number, word in enumerate(dic.NUMBER_WORDS)} | {"single": 1}
_CLAIM = re.compile(r"(there|the|a|no|none|each|every|all|some|only|just|exactly|at|more|fewer|less|\d+)\b")
_WH = re.compile(r"(^|, |\b(me|us|know|identify|name|determine) )(which|what)\b|\b(which|what) (one )?is it$")

Bounds = tuple[int, int | None]
"""The fewest and the most."""


def is_determiner(word: str) -> bool:
    return (
        word in (*dic.ARTICLES, "any", "no", "each", "every", "which", "many", "is", "are", *_DIGITS)
        or word.isdecimal()
    )


def says_nothing(word: str) -> bool:
    """Whether it is grammar, or only a way of asking."""
    return not _EMPTY.isdisjoint((word, dic.singular_of(word))) or not word.isalpha() or word in _DIGITS


@cache
def root_of(word: str) -> str:
    """Crude, but the same for "wood" and "wooden", and for "stirs" and "stirring"."""
    word = dic.singular_of(word) or dic.base_of(word) or word
    return re.sub(r"(?<=\w{3})((?<=(\w))\2)?(ing|ed|en)$|(?<=\w{3})e$", "", word)


def number_at(words: Tokens, at: int) -> tuple[Bounds, ...]:
    """What the number here may mean: nothing in "one of the boxes". The ontology's names are left empty."""
    if (number := int(words[at]) if words[at].isdecimal() else _DIGITS.get(words[at])) is None:
        return ()
    if words[at - 1 : at] == ("per",):
        return ()
    around = f"{' '.join(words[:at])} # {' '.join(words[at + 1 :])}"
    for pattern, bounds in (
        (r"at ?most #|(no|not) more than #|up to #|# or (fewer|less)", (0, number)),
        (r"at ?least #|(no|not) (fewer|less) than #|# or more", (number, None)),
        (r"(more than|over) #", (number + 1, None)),
        (r"((fewer|less) than|under) #", (0, max(0, number - 1))),
        (r"(exactly|only|just|precisely)( a)? #", (number, number)),
    ):
        if re.search(pattern, around):
            return (bounds,)
    is_pronoun = words[at] == "one" and words[at + 1 : at + 2] != ("",)
    return () if is_pronoun else ((number, number), (number, None))


def bounds_in(words: Tokens, start: int = 0, stop: int | None = None) -> list[Bounds]:
    return [it for at in range(len(words))[start:stop] for it in number_at(words, at)]


def kinds_of(words: Tokens, noun_at: int, is_statement: bool) -> Iterator[str]:
    """The kinds that a `reworded` question may be of. The words before its first noun say how many."""
    text, lead = " ".join(words), " ".join(words[: noun_at + 1])
    asks_number = bool(re.search(r"\b(how many|number of|count|total|tally)\b", text))
    if text.startswith("how many"):
        yield "count"
    elif _WH.search(text):
        yield from ("which", *["count"] * asks_number)
    else:
        is_claim = is_statement and (_CLAIM.match(text) or words[0] in _DIGITS)
        yield from () if is_claim or words[0] in ("is", "does") else ("which", "count")
        # In "older than 30 and a mother", the number does not count mothers.
        since = max((at for at in range(noun_at) if words[at] in ("a", "with", "that", "who")), default=0)
        if bounds := bounds_in(words, since, noun_at):
            yield from map(quantifier_of, bounds)
        elif re.search(r"\b(no|none|nothing|nobody|neither|not (\w+ )?any)\b", lead) and words[0] != "if":
            yield "exactly 0"
        else:
            yield from ["all"] * bool(re.match(r"(?!(is )?there).*\b(all|every\w*|each|both|only)\b", text))
            yield from () if re.match(r"(is |does )?(all|every\w*|each)\b", lead) else ["exists"]
