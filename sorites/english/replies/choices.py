"""Reading which of several choices one sentence picks, by its letter or by its words."""

import re
from collections.abc import Container, Sequence
from string import ascii_uppercase

from sorites.english.replies.names import Names
from sorites.english.replies.sentences import Sentence
from sorites.english.replies.stance import Asked, NoAnswer, doubts, stances
from sorites.english.replies.statements import Statement
from sorites.english.replies.tokens import HYPHEN, STOPS, Token, Tokens, telling_signs
from sorites.english.replies.words import DISQUALIFYING, NEGATORS, words

# A letter is a choice only where it cannot be the article or part of a name such as "vitamin C".
_LETTER = re.compile(
    r"\((?P<bracketed>[A-Za-z])\)|\[(?P<squared>[A-Z])\]"
    r"|\b(?i:option|choice|letter)\s+(?P<called>[A-Z]|[b-z])\b"
    r"|(?:^|(?<=[:,/.] )|(?<=/)|(?i:(?<=\bis )|(?<=\bbe )|(?<=\bor )|(?<=\band )|(?<=\bnot )|(?<=\bwith )"
    r"|(?<=\bchoose )|(?<=\bpick )|(?<=\bsay )|(?<=\bbut )|(?<='s )|(?<=\bso )|(?<=\bmaybe )|(?<=\beither )))"
    r"(?:(?P<bare>[A-Z])(?=[.,:;)/!?]| -| \(|\s*$| (?:is|or|and|because|since|but)\b)"
    r"|(?P<small>[a-z])(?=\)|\.?\s*$))",
    re.MULTILINE,
)
_MARK = "choiceletter"
_LETTERED_LINE = re.compile(rf"^ ({_MARK}\w) [.)]?(?=.*\w)", re.MULTILINE)
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_REJECTING = DISQUALIFYING - {"fail", "fails"}
_EMPTY = words("a an the it they he she") | {HYPHEN, *STOPS}


def mark_letters(text: str, choices: Sequence[str], names: Names) -> str:
    """Turn each letter that names a choice into a word, before capitals and brackets are lost."""

    def mark(found: re.Match[str]) -> str:
        letter = next(group for group in found.groups() if group).upper()
        named = ascii_uppercase.index(letter) < len(choices) and letter not in map(str.upper, choices)
        place = found.start(found.lastgroup or 0)
        if not named or names.has_initial_at(text, place) or _is_quoted(text, place, choices):
            return found[0]
        return f" {_MARK}{letter.lower()} "

    text = _LETTER.sub(mark, text)
    # Several lettered lines are a list of the choices, and pick none of them.
    bullet = "- " if len(_LETTERED_LINE.findall(text)) > 1 else ""
    return _LETTERED_LINE.sub(rf"{bullet}\1 ", text)


def _is_quoted(text: str, place: int, choices: Sequence[str]) -> bool:
    """Whether this letter is part of a choice's own words, as in "it pairs with C"."""
    for choice in choices:
        if text[place] in choice and len(choice := choice.rstrip(".")) > 2:
            around = text[max(0, place + 1 - len(choice)) : place + len(choice)]
            if choice.lower() in around.lower():
                return True
    return False


class Choices:
    def __init__(self, choices: Sequence[str], names: Names) -> None:
        self._choices, self._names = choices, names
        self._signs = telling_signs([(choice, choice) for choice in choices])
        whole = [names.tokens(choice, signs=self._signs) for choice in choices]
        self._inner_stops = {
            (tokens[place - 1], tokens[place + 1])
            for tokens in whole
            if not STOPS.isdisjoint(tokens)
            for place in range(1, len(tokens) - 1)
            if tokens[place] in STOPS
        }
        self._tokens = [_core(tokens) for tokens in whole]
        said = [stances(tokens) for tokens in self._tokens]
        self._distinctive = [
            {word: negated for word, negated in own.items() if sum(word in other for other in said) == 1}
            or own
            for own in said
        ]

    def tokens(self, text: str, present: Container[str]) -> list[Token]:
        """A line of the reply, without the stops that belong to a choice, as in "St. Louis"."""
        tokens = self._names.tokens(text, present, self._signs)
        if not self._inner_stops:
            return tokens
        around = zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False)
        return [
            it for before, it, after in around if it not in STOPS or (before, after) not in self._inner_stops
        ]

    def picked_in(self, sentence: Sentence, asked: Asked) -> Statement | None:
        tokens = _core(sentence.tokens)
        lettered, worded = self._by_letter(tokens), self._by_words(tokens)
        picked = {self._choices[index] for index in lettered | worded}
        if doubts(tokens, asked):
            return Statement(NoAnswer.HEDGED, outright=bool(picked))
        if lettered and not (
            len(lettered) == 1 and worded and not worded & lettered and self._is_bare(tokens[1:])
        ):
            picked = {self._choices[index] for index in lettered}
        if len(picked) > 1:
            return Statement(NoAnswer.HEDGED)
        if not picked:
            return None
        outright = sentence.bullet is None and (bool(lettered) or self._is_bare(tokens))
        return Statement(picked.pop(), outright, weight=outright and bool(lettered))

    def _is_bare(self, tokens: Tokens) -> bool:
        return [token for token in tokens if token not in (")", ":", "-", "because")] in self._tokens

    def _by_letter(self, tokens: Tokens) -> set[int]:
        found = set()
        for place in range(len(tokens)):
            index = self._index(tokens, place)
            after = tokens[place + 1 : place + 4]
            rejected = place > 0 and tokens[place - 1] in NEGATORS | _REJECTING | {"out"}
            if after[:1] in (["is"], ["does"], ["can"]) and not self._is_bare(tokens[place + 1 :]):
                rejected = rejected or "not" in after[:2] or any(word in _REJECTING for word in after)
            if index is not None and index < len(self._choices) and not rejected:
                found.add(index)
        return found

    @staticmethod
    def _index(tokens: Tokens, place: int) -> int | None:
        token, after = tokens[place], tokens[place + 1 : place + 2]
        if not isinstance(token, str):
            return None
        if token.startswith(_MARK) and len(token) == len(_MARK) + 1:
            return ord(token[-1]) - ord("a")
        if token in _ORDINALS and after in (["option"], ["choice"]):
            return _ORDINALS.index(token)
        if token in ("option", "choice") and after and after[0] in tuple("123456789"):
            return int(str(after[0])) - 1
        return None

    def _by_words(self, tokens: Tokens) -> set[int]:
        spans = [
            (start, start + len(choice), index)
            for index, choice in enumerate(self._tokens)
            for start in range(len(tokens) - len(choice) + 1)
            if choice and tokens[start : start + len(choice)] == choice
            and not (start and tokens[start - 1] in NEGATORS)
            and not any(word in _REJECTING for word in tokens[start + len(choice) :][:2])
            and tokens[start + len(choice) :][:2] != ["is", "not"]
        ]  # fmt: skip
        # "Hot dog" does not also pick "dog".
        quoted = {
            index
            for start, end, index in spans
            if not any(
                wider[0] <= start and end <= wider[1] and wider[1] - wider[0] > end - start for wider in spans
            )
        }
        said = stances(tokens)
        restated = {
            index
            for index, own in enumerate(self._distinctive)
            if own and own.items() <= said.items() and not any(span[2] == index for span in spans)
        }
        return quoted | restated if "or" in tokens or "and" in tokens else quoted or restated


def _core(tokens: Tokens) -> list[Token]:
    return [t for t in tokens if t not in _EMPTY] or list(tokens)
