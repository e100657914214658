"""Text as the reader sees it: lower-case words, numbers, symbols, commas and brackets."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Generic, TypeVar

Tokens = tuple[str, ...]
Value = TypeVar("Value")

# Money, degrees, primes, daggers, arrows, mathematics, shapes, stars, suits and music. Not ® or ™.
_SYMBOLS = "¢£¥§°±×÷†‡‰′-‴₠-₿←-⋿■-⛿✦-✰⭐"
_SYMBOL = re.compile(f"[{_SYMBOLS}]")
# Signs that carry meaning stay, so that "> 5" is declined and never read as "5".
_TOKEN = re.compile(
    r"\d{4}-\d\d-\d\d(?:t[\d:]+(?:\.\d+)?)?(?:z|[+-]\d\d:\d\d)?"
    r"|(?:(?<![\w-])-)?(?:\d+\.|(?<![\w.])\.)?\d+(?![^\W_])"
    r"|[^\W_]+(?:'[^\W_]+)?"
    rf"|!(?=[\w=])|[(),;+#<>=&|/¬~{_SYMBOLS}]"
)
_CONTRACTION = re.compile(r"\bcan(?:not|'t)\b|n't\b")
_SAME = {"an": "a", ";": ",", "colour": "color", "colours": "colors"}

CONNECTIVES = frozenset(
    {"and", "or", "but", "nor", "not", "no", "both", "either", "neither", "that", "who", "which", "other"}
    | {"whenever", "then", "here", "picture", "image", "between", "also", "it", "them", ",", "(", ")"}
)
"""Words that join clauses. In a name, they may make a whole question read two ways."""


def tokenize(text: str) -> Tokens:
    """
    >>> tokenize("Isn't an omega-3 oil -2.5?")
    ('is', 'not', 'a', 'omega', '3', 'oil', '-2.5')
    """
    text = text.casefold().replace("’", "'").replace("−", "-")
    if "n't" in text or "cannot" in text:
        text = _CONTRACTION.sub(lambda found: "can not" if found[0][0] == "c" else " not", text)
    words = _TOKEN.findall(text)
    return tuple(map(_SAME.get, words, words))


def without_symbols(words: str) -> str:
    """As one would type it who has no key for "°" or "★"."""
    return _SYMBOL.sub(" ", words).strip() or words


@lru_cache(100_000)
def is_plain(words: str) -> bool:
    return CONNECTIVES.isdisjoint(tokenize(words))


class Trie(Generic[Value]):
    """Phrases and what each stands for."""

    __slots__ = ("_root",)

    def __init__(self) -> None:
        self._root: dict[str | None, Any] = {}

    def add(self, phrase: str, value: Value) -> None:
        node = self._root
        for token in tokenize(phrase):
            node = node.setdefault(token, {})
        values = node.setdefault(None, [])
        if value not in values:
            values.append(value)

    def matches(self, tokens: Sequence[str], start: int) -> list[tuple[int, Value]]:
        """Each phrase that starts here, shortest first, with where it ends. `tokens` ends with ""."""
        found = []
        node: dict[str | None, Any] | None = self._root
        while node is not None:
            if None in node:
                for value in node[None]:
                    found.append((start, value))
            node = node.get(tokens[start])
            start += 1
        return found

    def words(self) -> set[str]:
        found: set[str] = set()
        nodes = [self._root]
        for node in nodes:
            following = {word: child for word, child in node.items() if word is not None}
            found.update(following)
            nodes.extend(following.values())
        return found
