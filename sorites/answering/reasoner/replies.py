"""A language model's reply, parted into its rationale and its own guesses. Nothing in it is ever run."""

import json
import re
from dataclasses import dataclass

from sorites.english.replies.markup import plain_text
from sorites.english.replies.reader import read_phrase
from sorites.english.replies.stance import NoAnswer
from sorites.models.chat import Finish, Reply

_LONGEST = 8000
_GUESS = r"(?:(?:my|best|final|potential|possible|likely|likeliest|candidate)[ _])?(?:answers?|guess(?:es)?)"
_FIELD = re.compile(
    rf"""(?<!\w)["']?(?:(?P<rationale>rationales?|reasoning|explanation)|(?P<guess>{_GUESS})"""
    r"""|(?P<other>question(?:[ _]id)?|choices|confidences?))["']?\s*[:=]""",
    re.IGNORECASE,
)
_STATED_GUESS = re.compile(
    rf"\b(?:{_GUESS}\b[^.!?]{{0,60}}?\b(?:is|are|(?:would|must|should|could|may|might) be)\b"
    rf"|I(?: would)? guess):?(?P<after>.*)|\b(?:is|are) (?:the|my) (?:\w+ )?{_GUESS}\b",
    re.IGNORECASE,
)
_QUOTED = re.compile(r""""((?:[^"\\]|\\.)*)"?|'((?:[^'\\]|\\.)*)'?""")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")
_BULLET = re.compile(r"^\s*(?:[-•*]|\d+[.)])\s+", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Thought:
    """With no rationale, the reply was unusable."""

    rationale: str = ""
    guesses: tuple[str, ...] = ()
    reply: str = ""


def read_thought(reply: Reply) -> Thought:
    """It takes labelled lines, JSON, a Python dictionary or prose, whole or cut off."""
    text = plain_text(reply.text[-_LONGEST:], answer_only=False)
    if reply.finish is Finish.REFUSED:
        return Thought(reply=reply.text)
    marks = list(_FIELD.finditer(text))
    starts = [mark.start() for mark in marks]
    found: dict[str | None, list[str]] = {"rationale": [], "guess": [], "other": []}
    for mark, end in zip(marks, [*starts[1:], len(text)], strict=False):
        found[mark.lastgroup] += _values(text[mark.end() : end])
    if not found["rationale"] and "{" not in (prose := text[: starts[0] if marks else None]):
        if not found["guess"] and read_phrase(prose) is NoAnswer.REFUSED:
            return Thought(reply=reply.text)
        found["rationale"] = [prose]
    guesses = [part for value in found["guess"] for part in re.split(r"[;\n]", value)]
    kept = []
    for sentence in _SENTENCE_END.split(_BULLET.sub("", "\n".join(found["rationale"]))):
        if stated := _STATED_GUESS.search(sentence):
            guesses.append(stated["after"] or sentence[: stated.start()])
        elif re.search(r"\w", sentence):
            kept.append(" ".join(sentence.split()))
    if reply.finish is Finish.TRUNCATED and not marks[1:] and kept[1:] and kept[-1][-1] not in ".!?":
        kept.pop()
    # A lone word is an answer, not a reason for one.
    if len(kept) == 1 and not marks and len(kept[0].split()) < 3:
        guesses.append(kept.pop())
    cleaned = (_BULLET.sub("", guess).strip(" .\"'") for guess in guesses)
    return Thought(" ".join(kept), tuple(dict.fromkeys(filter(None, cleaned))), reply.text)


def _values(text: str) -> list[str]:
    """What follows a field's name: a quoted string, a list of them, or plain words."""
    text = text.strip()
    if not re.fullmatch(r"""\[\s*["'].*|["'].*(?:["']\s*[,}]|[^"'.])[\s{}]*|"[^"]*"?""", text, re.DOTALL):
        return [text.strip("[]{}, ")]
    return [_unescaped(double or single) for double, single in _QUOTED.findall(text)]


def _unescaped(text: str) -> str:
    try:
        return str(json.loads(f'"{text}"', strict=False)).encode(errors="replace").decode()
    except ValueError:
        return text.replace("\\'", "'")
