"""A question as phrases, with the ontology's names that each speaks of."""

from dataclasses import dataclass, field

from sorites.answering.translation.wording import DENIALS, Bounds
from sorites.english.tokens import Tokens


@dataclass(frozen=True, slots=True)
class NameMention:
    words: str
    iris: tuple[str, ...]
    """All the classes and individuals that these words may name."""
    is_denied: bool = False
    bounds: tuple[Bounds, ...] = ()
    """What a number before it may mean."""
    adjectives: tuple["NameMention", ...] = ()
    lead: Tokens = ()
    """The words of its phrase that come before it, and after any "is"."""


@dataclass(slots=True)
class Chunk:
    """It ends at "and", "that", a comma and their like, or with the noun for a kind of thing."""

    words: list[str] = field(default_factory=list)
    mentions: list[NameMention] = field(default_factory=list)
    roles: dict[str, set[str]] = field(default_factory=dict)
    """The properties that it has words of, with those words' roots."""
    unknown: list[str] = field(default_factory=list)
    is_unlinked: bool = False
    """Whether what it asks is in words that the ontology lacks."""

    @property
    def iris(self) -> list[str]:
        return [iri for mention in self.mentions for iri in mention.iris]


@dataclass(frozen=True, slots=True)
class Linked:
    words: Tokens
    plain: Tokens
    """The same with names left empty, so that a "non-vegetarian pizza" denies nothing."""
    kinds: tuple[str, ...]
    topic: str | None
    """The class that it plainly asks about."""
    counts: tuple[Bounds, ...]
    """What the numbers after its first noun may mean."""
    phrases: tuple[Chunk, ...]
    values: dict[str, list[str]]
    """Each property that may be meant, with the mentioned individuals that it may lead to."""
    outline: Tokens
    """Its words with each name blanked, for finding questions of the same build."""

    @property
    def mentions(self) -> list[NameMention]:
        return [mention for phrase in self.phrases for mention in phrase.mentions]

    @property
    def may_deny(self) -> bool:
        """Beyond the "no" of "no box is red", which its kind says."""
        denials = sum(word in (*DENIALS, "other") for word in self.plain)
        return denials > (self.kinds == ("exactly 0",)) or self._has_unknown_words

    @property
    def may_say_only(self) -> bool:
        is_said = not {"only", "just", "all", "each", "every", "other"}.isdisjoint(self.words[2:])
        return is_said or self._has_unknown_words

    @property
    def _has_unknown_words(self) -> bool:
        return any(phrase.unknown for phrase in self.phrases)

    @property
    def is_whole(self) -> bool:
        """Whether the names that it speaks of may be all that it needs."""
        return bool(self.mentions) and not any(each.is_unlinked for each in self.phrases)
