"""Reading the answer out of a reply as a fair person would, with no sight of the right one.

A stated answer ("Answer: …") outranks everything but a later correction. Without one, the whole reply is
weighed. Only whole words count, a hedge gives no answer, and neither does a thing that is ruled out.
"""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TypeAlias

from sorites.english.replies.choices import Choices, mark_letters
from sorites.english.replies.counts import count_in
from sorites.english.replies.markup import plain_text
from sorites.english.replies.names import Names
from sorites.english.replies.sentences import Cue, Sentence, sentences_of
from sorites.english.replies.stance import Asked, NoAnswer
from sorites.english.replies.statements import read_value
from sorites.english.replies.things import NOTHING, read_things
from sorites.english.replies.tokens import Name
from sorites.english.replies.words import DISQUALIFYING, words
from sorites.english.replies.yes_no import yes_or_no_in

Reading: TypeAlias = tuple[str, ...] | NoAnswer
_Read: TypeAlias = Callable[[Sequence[Sentence]], Reading | None]

_REFUSAL = re.compile(
    r"\bI(?: am|'m| do|'d)? ?(?:can ?not|can't|won't|will not|unable to|not able to|must decline"
    r"|refuse|decline|rather not|don't have the ability to)(?: be able to| to)? ?"
    r"(?:help|assist|comply|answer|provide|respond|fulfil+|engage|do that|discuss|[.!]|$"
    r"|(?:see|view|access|analy[sz]e|process) (?:the |this |any |an |your )?(?:image|picture|photo))"
    r"|\b(?:no|don't see (?:an|any|the)) (?:image|picture|photo)\b"
    r"|\bplease (?:provide|upload|share|attach) (?:the|an|a) (?:image|picture|photo)",
    re.IGNORECASE,
)
_STATING = words(": is are = -")
_BEFORE_STATING = words("to the this your my question here would should must will then therefore clearly")
_STATED_PHRASE = re.compile(r"\banswer(?: is:?|\s*:)\s*(.+)", re.IGNORECASE)
_CLOSING = re.compile(r"(?:the )?(?:final )?answer(?: is:?|:) (.+)", re.IGNORECASE)
# The stop in "St. Louis" ends nothing, unlike that in "Main St. It is on the sign".
_AFTER_A_PHRASE = re.compile(
    r"(?<=\w\w)(?!(?i:(?:(?<=\b(?:st|mt|ft|mr|ms|dr))|(?<=\bmrs))\. (?!(?:the|it|this|that|there|i|an?)\b)))"
    r"[.!](?:\s.*)?$|,? because\b.*|\s\(.*"
)

# An answer stands at the start or the end, and some replies loop for pages in between.
_LONGEST_READ = 6_000


class ReplyReader:
    def __init__(
        self, things: Mapping[str, Iterable[str]] | None = None, phrases: Iterable[str] = ()
    ) -> None:
        """`things` maps the label of everything that could be an answer to its plural and synonyms.

        `phrases` are other names, such as "pumpkin soup", inside which a thing's name does not count.
        """
        self._labels = frozenset(things or ())
        phrases = tuple(phrases)
        self._names = Names(things or {}, phrases)
        self._like_refusals = sorted(filter(_refuses, (*self._labels, *phrases)), key=len, reverse=True)

    def read(
        self,
        reply: str,
        kind: str,
        question: str = "",
        choices: Sequence[str] = (),
        present: Container[str] = (),
    ) -> Reading:
        """The answer as a dataset writes it: labels, `("none",)`, `("3",)`, `("yes",)` or one of the choices.

        `present` has the labels in the scene, and only decides between things that share a name.
        """
        if verbatim := self._verbatim(reply.strip(), kind, choices):
            return verbatim
        text = _shortened(plain_text(self._names.starred(reply)))
        if verbatim := self._verbatim(_closing_answer(text), kind, choices):
            return verbatim
        asked = Asked(question, self._names)
        tokens_of = partial(self._names.tokens, present=present)
        read: _Read
        if choices:
            text = mark_letters(text, choices, self._names)
            offered = Choices(choices, self._names)
            tokens_of = partial(offered.tokens, present=present)
            read = partial(read_value, read=partial(offered.picked_in, asked=asked), exclusive=True)
        elif kind == "which":
            read = partial(read_things, asked=asked)
        elif kind == "count":
            read = partial(read_value, read=partial(count_in, asked=asked))
        else:
            read = partial(read_value, read=partial(yes_or_no_in, asked=asked, universal=kind == "all"))
        sentences = sentences_of(text, tokens_of)
        if (stated := _stated_answer(sentences, read)) is not None:
            return stated
        for name in self._like_refusals:
            text = text.replace(name, "it")
        if _refuses(text):
            return NoAnswer.REFUSED
        return read(sentences) or NoAnswer.UNREADABLE

    def misreads(self, label: str) -> bool:
        """Whether a plain reply that gives this thing would be taken for anything else."""
        replies = (f"Answer: {label}", f"It is {label}.")
        return any(self.read(reply, "which", present=(label,)) != (label,) for reply in replies)

    def _verbatim(self, reply: str, kind: str, choices: Sequence[str]) -> tuple[str, ...] | None:
        """Most replies are just the answer, and this also reads any label, however oddly it is spelt."""
        if choices:
            return (reply,) if reply in choices else None
        if kind == "which":
            if reply in self._labels or (reply,) == NOTHING:
                return (reply,)
            listed = tuple(dict.fromkeys(reply.split(", ")))
            return listed if self._labels.issuperset(listed) else None
        plain = reply in tuple("0123456789") if kind == "count" else reply in ("yes", "no")
        return (reply,) if plain else None


def read_phrase(reply: str) -> str | NoAnswer:
    """The short answer to an open question, in lower case, for a metric that compares strings."""
    text = plain_text(reply)
    if stated := _STATED_PHRASE.findall(text):
        text = stated[-1]
    elif _refuses(text):
        return NoAnswer.REFUSED
    elif lines := [line for line in text.split("\n") if line.strip()]:
        text = lines[-1] if len(lines[-1].split()) < len(lines[0].split()) else lines[0]
    phrase = _AFTER_A_PHRASE.sub("", text[:_LONGEST_READ].strip()).strip(" \"'“”").removesuffix(".")
    return " ".join(phrase.lower().split()) or NoAnswer.UNREADABLE


def _refuses(text: str) -> bool:
    return _REFUSAL.search(text.replace("’", "'")) is not None


def _closing_answer(text: str) -> str:
    """What a last line of "Answer: …" states, else the whole text. Nothing later can take it back."""
    stated = _CLOSING.fullmatch(text.rstrip().rpartition("\n")[2])
    return (stated[1] if stated else text).strip().removesuffix(".")


def _shortened(text: str) -> str:
    if len(text) <= _LONGEST_READ:
        return text
    head, tail = text[: _LONGEST_READ // 3], text[-2 * _LONGEST_READ // 3 :]
    return f"{head.rpartition(' ')[0]}\n{tail.partition(' ')[2]}"


def _stated_answer(sentences: Sequence[Sentence], read: _Read) -> Reading | None:
    for position, opening in reversed(list(_statements(sentences))):
        passage = _passage(opening, sentences[position + 1 :])
        if (reading := read(passage)) is None:
            continue
        rest = sentences[position + 1 :]
        revised = any(later.cue is Cue.CORRECTION for later in rest) or (rest and "or" in rest[0].tokens[:3])
        return (revised and read([opening, *rest] if opening.tokens else rest)) or reading
    return None


def _statements(sentences: Sequence[Sentence]) -> Iterator[tuple[int, Sentence]]:
    """Each sentence that has "answer is" or the like, cut down to what follows."""
    for position, sentence in enumerate(sentences):
        tokens = sentence.tokens
        for place, token in enumerate(tokens):
            if token not in ("answer", "answers") or not DISQUALIFYING.isdisjoint(tokens[:place][-1:]):
                continue
            end = place + 1
            while end < len(tokens) and tokens[end] in _BEFORE_STATING:
                end += 1
            supposed = "would" in tokens[place:end] and "if" in tokens and position > 0
            heading = end == len(tokens) and place <= 1
            if heading or (
                end < len(tokens) and (tokens[end] in _STATING or tokens[end] == "be") and not supposed
            ):
                rest = tokens[end + 1 :]
                doubt = [word for word in tokens[:place] if word in ("maybe", "perhaps", "possibly")]
                yield (
                    position,
                    Sentence([*doubt, *(rest[1:] if rest[:1] == [":"] else rest)], line=sentence.line),
                )


def _passage(opening: Sentence, following: Sequence[Sentence]) -> list[Sentence]:
    """The stated answer, with the list that it opens or that continues it."""
    passage = [opening] if opening.tokens else []
    for sentence in following:
        bare = all(isinstance(token, Name) or token in (",", "and", "the") for token in sentence.tokens)
        opens_list = not passage or passage[-1].tokens[-1] == ":"
        in_list = passage and any(earlier.bullet is not None for earlier in passage)
        same_line = bool(passage) and sentence.line == passage[-1].line
        if not (bare or opens_list or (in_list and (sentence.bullet is not None or same_line))):
            break
        passage.append(sentence)
    return passage
