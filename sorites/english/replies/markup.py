"""Taking the wrapping off a reply: hidden reasoning, tags, JSON, LaTeX and Markdown."""

import json
import re
from contextlib import suppress

# Every pattern below needs one of these, so a reply with none is already plain.
_ANY_MARK = re.compile(r"""[<>\[{\\"'~`*#|$_∅]""")
_THOUGHT = r"(?:think|thinking|thought|reasoning|analysis|scratchpad|reflection)"
_THOUGHT_BLOCK = re.compile(rf"[<\[]({_THOUGHT})[>\]].*?(?:[<\[]/\1[>\]]|\Z)", re.IGNORECASE | re.DOTALL)
# Some chat templates write the opening tag themselves, so the reply has only the closing one.
_THOUGHT_END = re.compile(rf"\A.*</{_THOUGHT}>", re.IGNORECASE | re.DOTALL)
_ANSWER_TAG = re.compile(r"<(answer|final|final_answer)>([^<]*)</\1>", re.IGNORECASE)
_BREAK_TAG = re.compile(r"<(?:br ?/?|/p|/?ul|/?ol)>", re.IGNORECASE)
_ITEM_TAG = re.compile(r"<li>", re.IGNORECASE)
_TAG = re.compile(r"</?(?:b|i|p|u|s|em|li|strong|code|span|div|output|response)>|<\|\w+\|>|<end_of_\w+>")
_LATEX_TEXT = re.compile(r"\\(?:text|textbf|mathrm|mathbf)\{([^{}]*)\}")
_BOXED = re.compile(r"\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}")
_STRING = r'"(?:[^"\\]|\\.)*"'
_JSON_ANSWER = re.compile(
    r"""["'](?:final[_ ]?)?answers?["']\s*:\s*"""
    rf"""(\[\s*{_STRING}(?:\s*,\s*{_STRING})*\s*\]|\[[^\]]*\]|{_STRING}|'[^']*'|[\w.]+)""",
    re.IGNORECASE,
)
_FENCE = re.compile(r"^[ \t]*```[a-z]*[ \t]*$", re.MULTILINE)
_STRUCK = re.compile(r"~~[^~\n]*~~")
_STAR_BULLET = re.compile(r"^([ \t]*)\*(?=[ \t])", re.MULTILINE)
_HEADING = re.compile(r"^#+[ \t]+((?:final )?answer|conclusion|result)[ \t]*$", re.MULTILINE | re.IGNORECASE)
_HEADING_MARK = re.compile(r"^[ \t]*(?:#+[ \t]|>+)", re.MULTILINE)
_TABLE_ROW = re.compile(r"^[ \t]*\|([^|\n]*)\|?(.*)$", re.MULTILINE)
_EMPHASIS = re.compile(r"[*`$]+|\\[()\[\],;! ]|(?<!\w)_+|_+(?!\w)")
_CHECKBOX = re.compile(r"(?<=[-*] )\[([ xX])\](?= \S)")
_EMPTY_SET = re.compile(r"(?<!\w)(?:\[\s*\]|\{\s*\})|∅|\\emptyset|\\varnothing")
_STARS = re.compile(r"\\\*|\*+|\n")

OWN_STAR = "∗"
"""An asterisk that belongs to a word, and so outlives the Markdown."""


def plain_text(reply: str, answer_only: bool = True) -> str:
    """What the reply says. With `answer_only`, one that is marked up as the answer is all that is kept."""
    text = reply.replace("\r\n", "\n").replace("\r", "\n")
    if not _ANY_MARK.search(text):
        return text.strip()
    if "<" in text or "[" in text:
        text = _TAG.sub("", _ITEM_TAG.sub("\n- ", _BREAK_TAG.sub("\n", without_thoughts(text))))
    text = _LATEX_TEXT.sub(r"\1", text)
    if not answer_only:
        text = _BOXED.sub(r"\nAnswer: \1\n", _ANSWER_TAG.sub(r"\nAnswer: \2\n", text))
    elif marked := _marked_answer(text):
        text = f"Answer: {marked}"
    text = _CHECKBOX.sub(lambda box: "✗" if box[1] == " " else "✓", text)
    text = _EMPTY_SET.sub("none", _STRUCK.sub("", _FENCE.sub("", text)))
    text = _EMPHASIS.sub("", _STAR_BULLET.sub(r"\1-", text))
    text = _HEADING_MARK.sub("", _HEADING.sub(r"\1:", text))
    return _TABLE_ROW.sub(_row_as_bullet, text).strip()


def with_own_stars(text: str) -> str:
    """Mark each asterisk after a word that closes no emphasis.

    >>> with_own_stars("**RRT*** and *RRT*").replace(OWN_STAR, " star")
    '**RRT star** and *RRT*'
    """
    opened = 0

    def mark(run: re.Match[str]) -> str:
        nonlocal opened
        stars, before, after = (
            len(run[0]),
            text[run.start() - 1 : run.start()],
            text[run.end() : run.end() + 1],
        )
        if run[0] == "\\*":
            return OWN_STAR
        if run[0] == "\n" or stars == opened:
            opened = 0
        elif before.isalnum():
            closing, opened = (opened, 0) if stars > opened else (0, opened)
            return OWN_STAR * (stars - closing) + "*" * closing
        elif after.strip():
            opened = stars
        return run[0]

    return _STARS.sub(mark, text)


def without_thoughts(reply: str) -> str:
    return _THOUGHT_END.sub("", _THOUGHT_BLOCK.sub("\n", reply))


def _marked_answer(text: str) -> str | None:
    if tagged := _ANSWER_TAG.findall(text):
        return str(tagged[-1][1]).strip()
    if boxed := list(_BOXED.finditer(text)):
        # All the boxes on the last line that has any: "\boxed{2} or \boxed{3}" is no single answer.
        line_start = text.rfind("\n", 0, boxed[-1].start()) + 1
        first = next(box for box in boxed if box.end() > line_start)
        return _BOXED.sub(r"\1", text[first.start() : boxed[-1].end()]).replace("\\", "")
    if fields := _JSON_ANSWER.findall(text):
        value = fields[-1]
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
        return as_text(value)
    return None


def as_text(answer: object) -> str:
    """An answer given as a value (a list, a number, a truth value) as a model would write it."""
    match answer:
        case bool():
            return "yes" if answer else "no"
        case None:
            return ""
        case list() | tuple():
            return ", ".join(map(as_text, answer)) or "none"
        case set() | frozenset():
            return as_text(sorted(answer, key=str))
        case _:
            return str(answer)


def _row_as_bullet(row: re.Match[str]) -> str:
    if not row[0].strip("|-: \t"):
        return ""
    rest = row[2].strip(" |").replace("|", ",")
    return f"- {row[1].strip()}: {rest}" if rest else f"- {row[1].strip()}"
