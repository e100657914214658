"""A reply as sentences, each with how it stands to the one before."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from sorites.english.replies.tokens import STOPS, Name, Token
from sorites.english.replies.words import words

_ENUMERATED_LINE = re.compile(r"(?:^|:)[ \t]*1[.)] .* 2[.)] .*", re.MULTILINE)
_ENUMERATOR = re.compile(r",? (?=\d[.)] )")
_BULLET = re.compile(r"([ \t]*)(?:[-+•·▪◦●]|(\(?\d{1,3}[.)]|\(?[a-z]\)))[ \t]+(?=\S)")


class Cue(Enum):
    """How a sentence stands to what came before it."""

    NONE = auto()
    CONCLUSION = auto()
    CORRECTION = auto()


@dataclass(slots=True)
class Sentence:
    tokens: list[Token]
    cue: Cue = Cue.NONE
    line: int = 0
    bullet: int | None = None
    """The indent of the list item that it opens."""
    asks: bool = False


_CONCLUSIONS = words("so therefore thus hence consequently overall conclusion summary result verdict leaving")
_CORRECTIONS = words("wait correction sorry oops")
_CORRECTING_PAIRS = {
    ("i", "mean"), ("i", "meant"), ("or", "rather"), ("second", "thought"), ("on", "reflection"),
    ("scratch", "that"), ("make", "that"), ("my", "mistake"), ("looking", "again"), ("closer", "inspection"),
}  # fmt: skip
_BEFORE_A_CUE = words(", ; - : and but in as a the on no oh final")
_PAST_THOUGHTS = (["first", "i", "thought"], ["at", "first", "i"], ["initially", "i", "thought"])
_TEMPTED = words("thought tempting tempted initially glance think say assume expect guess counted")


def sentences_of(text: str, tokens_of: Callable[[str], list[Token]]) -> list[Sentence]:
    text = _ENUMERATED_LINE.sub(lambda line: _ENUMERATOR.sub("\n", line[0]), text)
    lines = [line for line in text.split("\n") if line.strip()]
    bullets = [_BULLET.match(line) for line in lines]
    # "3. They are the apple, …" opens with an answer, unless other lines are numbered too.
    numbered = sum(1 for bullet in bullets if bullet and bullet[2]) > 1
    found = []
    for number, (line, bullet) in enumerate(zip(lines, bullets, strict=True)):
        if bullet and bullet[2] and not numbered:
            bullet = None
        tokens = tokens_of(line[bullet.end() :] if bullet else line)
        indent = len(bullet[1]) if bullet else None
        if tokens[:1] in (["✓"], ["✗"]) and tokens[1:] and isinstance(tokens[1], Name):
            tokens, indent = [tokens[1], tokens[0], *tokens[2:]], indent or 0
        for position, sentence in enumerate(_split(tokens)):
            sentence.line = number
            sentence.bullet = indent if position == 0 else None
            found.append(sentence)
    return found


def _split(tokens: list[Token]) -> Iterator[Sentence]:
    """At full stops, and wherever a conclusion or a correction begins."""
    current, depth, skip = Sentence([]), 0, False
    for place, token in enumerate(tokens):
        depth += (token == "(" and ")" in tokens[place : place + 60]) - (token == ")" and depth > 0)
        if skip:
            skip = False
        elif depth:
            current.tokens.append(token)
        elif token in STOPS:
            if current.tokens[:3] in _PAST_THOUGHTS and place + 1 < len(tokens):
                current = Sentence([])
            elif current.tokens:
                current.asks = token == "?"
                yield current
                current = Sentence([])
        elif cue := _cue(tokens, place, current.tokens):
            skip = tuple(tokens[place : place + 2]) in _CORRECTING_PAIRS
            while current.tokens and current.tokens[-1] in _BEFORE_A_CUE and current.tokens != ["no"]:
                current.tokens.pop()
            if current.tokens == ["no"] and token == "wait":
                current.tokens.clear()
            if current.tokens:
                yield current
            corrected = current.cue is Cue.CORRECTION and not current.tokens
            current = Sentence([], Cue.CORRECTION if corrected else cue)
        elif current.tokens or token not in (",", ":", "-", ";"):
            current.tokens.append(token)
    if current.tokens:
        yield current
    elif current.cue is not Cue.NONE:
        yield Sentence([":"], current.cue)


def _cue(tokens: list[Token], place: int, before: list[Token]) -> Cue | None:
    token, after = tokens[place], tokens[place + 1] if place + 1 < len(tokens) else None
    if token == "but" and _first_impression(before):
        before.clear()
        return Cue.CORRECTION
    if token == "leaves" and before[-1:] in (["that"], ["which"], ["this"]):
        before.pop()
        return Cue.CONCLUSION
    if token == "leaves" and before and before[0] in ("ruling", "excluding", "eliminating", "removing"):
        return Cue.CONCLUSION
    if before and before[-1] not in _BEFORE_A_CUE:
        return None
    if token in _CORRECTIONS or token == "actually" or (token, after) in _CORRECTING_PAIRS:
        return Cue.CORRECTION
    if token in _CONCLUSIONS and not (token == "so" and after in ("is", "are", "does", "do", "can", "far")):
        return Cue.CONCLUSION
    return None


def _first_impression(tokens: list[Token]) -> bool:
    """Whether this is "one might think…" or "at first I thought…", which a "but" then takes back."""
    return any(token in _TEMPTED for token in tokens) and any(
        token in ("might", "may", "first", "initially", "tempting", "tempted", "thought") for token in tokens
    )
