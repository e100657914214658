"""Which of the ontology's names a question speaks of, and which of its phrases speak of none."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, permutations, product
from typing import NamedTuple

from sorites.answering.translation.wording import (
    DENIALS,
    JOINTS,
    VAGUE_NOUNS,
    Bounds,
    bounds_in,
    kinds_of,
    number_at,
    root_of,
    says_nothing,
)
from sorites.english import dictionary as dic
from sorites.english.lexicon import Lexicon
from sorites.english.reader.everyday.rewording import reworded
from sorites.english.tokens import Tokens, tokenize
from sorites.logic.expressions import Role
from sorites.logic.namespaces import BEHIND, IN_FRONT_OF, LEFT_OF, OPPOSITE, RIGHT_OF

_LONGEST_NAME = 6
_PLACES = {LEFT_OF: "left", RIGHT_OF: "right", BEHIND: "behind", IN_FRONT_OF: "front"}


@dataclass(frozen=True, slots=True)
class Mention:
    words: str
    iris: tuple[str, ...]
    """All the classes and individuals that these words may name."""
    is_denied: bool = False
    bounds: tuple[Bounds, ...] = ()
    """What a number before it may mean."""


@dataclass(slots=True)
class Phrase:
    """It ends at "and", "that", a comma and their like, or with the noun for a kind of thing."""

    words: list[str] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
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
    kinds: tuple[str, ...]
    topic: str | None
    """The class that it plainly asks about."""
    counts: tuple[Bounds, ...]
    """What the numbers after its first noun may mean."""
    phrases: tuple[Phrase, ...]
    values: dict[str, list[str]]
    """Each property that may be meant, with the mentioned individuals that it may lead to."""
    outline: Tokens
    """Its words with each name blanked, for finding questions of the same build."""

    @property
    def mentions(self) -> list[Mention]:
        return [mention for phrase in self.phrases for mention in phrase.mentions]

    @property
    def may_deny(self) -> bool:
        """Beyond the "no" of "no box is red", which its kind says."""
        denials = sum(word in (*DENIALS, "other") for word in self.words)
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


class _Span(NamedTuple):
    """A name, or one word that is of none."""

    start: int
    stop: int
    iris: tuple[str, ...]


class Linker:
    def __init__(self, lexicon: Lexicon, pictured: frozenset[str]) -> None:
        self._lexicon, self._outline, self._pictured = lexicon, lexicon.outline, pictured
        self._roles = {role.iri: self._roots_of(role.iri) for role in lexicon.roles}
        self._roles |= {iri: {word} for iri, word in _PLACES.items()}
        self._role_roots = set[str]().union(*self._roles.values())
        spelt = (map(root_of, tokenize(" ".join(self._outline.words(iri)))) for iri in self._roles)
        self._role_pairs = {it for each in spelt for it in pairwise(each) if self._role_roots.issuperset(it)}
        self._named = defaultdict[Tokens, list[tuple[Tokens, str]]](list)
        for iri in (*lexicon.nouns, *lexicon.names):
            for words in self._spellings(iri):
                self._named[tuple(map(root_of, words))].append((words, iri))
        self._vocabulary = {word for each in self._named.values() for words, _ in each for word in words}

    def link(self, question: str) -> Linked:
        words = reworded(tokenize(question), self._vocabulary) or ("",)
        spans = list(self._spans(words))
        phrases = list(self._phrases(words, spans))
        nouns = (it for it in spans if self._is_noun(it.iris) or words[it.start] in VAGUE_NOUNS)
        first = next(nouns, _Span(len(words), len(words), ()))
        # In "what is left of a box", the box is not what is asked about.
        is_topic = self._role_roots.isdisjoint(map(root_of, words[: first.start])) and len(first.iris) == 1
        return Linked(
            words,
            kinds=tuple(dict.fromkeys(kinds_of(words, first.start, "?" not in question))),
            topic=first.iris[0] if is_topic and self._is_a_kind(first.iris) else None,
            counts=tuple(bounds_in(words, first.start if first.start < len(words) else 0)),
            phrases=tuple(phrases),
            values=self._values(phrases),
            outline=tuple(self._blank(words, each) for each in spans),
        )

    def _spans(self, words: Tokens) -> Iterator[_Span]:
        at = 0
        while at < len(words):
            length, iris = self._name_at(words, at)
            # "Edible part" is of the property `hasEdiblePart`, and not of the class `Edible`.
            if length == 1 and any(
                it in self._role_pairs for it in pairwise(map(root_of, words[at : at + 2]))
            ):
                iris = ()
            yield _Span(at, at := at + length, iris)

    def _phrases(self, words: Tokens, spans: list[_Span]) -> Iterator[Phrase]:
        phrase, is_denied, is_after_kind, bounds = Phrase(), False, False, tuple[Bounds, ...]()
        for at, stop, iris in spans:
            word = words[at]
            if not iris and (word in JOINTS or is_after_kind):
                yield self._finished(phrase)
                # "Not red or green" denies both.
                phrase, is_denied, bounds = Phrase(), is_denied and word in ("or", "nor"), ()
            phrase.words += words[at:stop]
            is_after_kind = self._is_a_kind(iris)
            if iris:
                own, bounds = (bounds, ()) if self._is_noun(iris) else ((), bounds)
                phrase.mentions.append(Mention(" ".join(words[at:stop]), iris, is_denied, own))
                continue
            is_denied |= word in DENIALS or words[at : at + 2] == ("other", "than")
            bounds = number_at(words, at) or bounds
            if self._is_a_lone_quality(words, at):
                yield Phrase([word], unknown=[word], is_unlinked=True)
            elif not (says_nothing(word) or root_of(word) in self._role_roots):
                phrase.unknown.append(word)
        yield self._finished(phrase)

    def _finished(self, phrase: Phrase) -> Phrase:
        phrase.mentions = [it for it in phrase.mentions if not self._goes_without_saying(it, phrase)]
        named = {word for each in phrase.mentions for word in each.words.split()}
        roots = {root_of(word) for word in phrase.words if word not in named}
        phrase.roles = {iri: roots & own for iri, own in self._roles.items() if roots & own}
        # "A cylindrical shape" names the class of shapes, and yet not what it asks.
        telling = [it for it in phrase.iris if it in self._pictured or it not in self._lexicon.nouns]
        phrase.is_unlinked = bool(phrase.unknown) and not telling
        return phrase

    def _is_noun(self, iris: tuple[str, ...]) -> bool:
        return any(iri in self._lexicon.nouns or iri in self._pictured for iri in iris)

    def _is_a_kind(self, iris: tuple[str, ...]) -> bool:
        return any(iri in self._lexicon.nouns and iri in self._pictured for iri in iris)

    def _roots_of(self, iri: str) -> set[str]:
        """Of the words that a property is said with. One such as "is on" has only its preposition."""
        both_ways = filter(None, map(self._lexicon.roles.get, (Role(iri), Role(iri).inverted())))
        patterns = [it.pattern for each in both_ways for it in (*each.frames, *each.qualities)]
        own = tokenize(" ".join(self._outline.words(iri)))
        words = (*own, *tokenize(" ".join(patterns).replace("{value}", "")))
        return {root_of(word) for word in words if not says_nothing(word)} or set(own[-1:])

    def _spellings(self, iri: str) -> Iterator[Tokens]:
        lexicon, own = self._lexicon, " ".join(self._outline.words(iri))
        for spelling in (lexicon.label(iri), *lexicon.synonyms(iri), own):
            words = tokenize(spelling)
            yield (words := words[1:] if words[:1] in (("a",), ("the",)) else words)
            # The colour `orangeColor` is plain "orange" too.
            if len(words) == 2 and iri in lexicon.names and root_of(words[0]) not in self._role_roots:
                kinds = {root_of(lexicon.label(it)) for it in self._outline.types(iri)}
                yield from [words[:1]] * (root_of(words[1]) in kinds and dic.may_be_adjective(words[0]))

    def _name_at(self, words: Tokens, at: int) -> tuple[int, tuple[str, ...]]:
        """The length of the longest name that starts here, and all that it may name."""
        roots = tuple(map(root_of, words[at : at + _LONGEST_NAME]))
        for length in range(len(roots), 0, -1):
            is_grammar = length == 1 and words[at] in JOINTS | dic.ARTICLES
            if not is_grammar and (found := self._named.get(roots[:length])):
                said = list(map(_singular, words[at : at + length]))
                exact = [iri for spelling, iri in found if list(map(_singular, spelling)) == said]
                return length, tuple(dict.fromkeys(exact or (iri for _, iri in found)))
        return 1, ()

    def _is_a_lone_quality(self, words: Tokens, at: int) -> bool:
        """As "cheap" is in "a cheap vegetable": a condition of its own, with no word in the ontology."""
        if root_of(word := words[at]) in self._role_roots:
            return False
        if says_nothing(word):
            return word == "same"
        is_before_noun = not self._pictured.isdisjoint(self._name_at(words, at + 1)[1])
        return dic.is_superlative(word) or (is_before_noun and dic.is_adjective(word))

    def _goes_without_saying(self, mention: Mention, phrase: Phrase) -> bool:
        """As "colour" does in "green in colour"."""
        values = (it for each in phrase.mentions for it in each.iris if it in self._lexicon.names)
        kinds = {kind for it in values if it not in self._pictured for kind in self._outline.types(it)}
        return kinds.issuperset(mention.iris) and self._pictured.isdisjoint(mention.iris)

    def _blank(self, words: Tokens, span: _Span) -> str:
        if not span.iris:
            return "#" if number_at(words, span.start) else root_of(words[span.start])
        iri = span.iris[0]
        return "CLASS" if iri in self._lexicon.nouns else "THING" if iri in self._pictured else "VALUE"

    def _values(self, phrases: list[Phrase]) -> dict[str, list[str]]:
        found = defaultdict[str, list[str]](list)
        classes = {it for phrase in phrases for it in phrase.iris if it in self._lexicon.nouns}
        for phrase in phrases:
            spent, is_settled = set[str](), False
            for iri in (it for it in phrase.iris if it in self._lexicon.names):
                for role in self._roles_to(iri, phrase):
                    found[role] += [iri] * (iri not in found[role])
                    spent |= self._roles[role]
                    is_settled |= not dic.may_be_adjective(self._lexicon.label(iri))
            for role in (role for role, roots in phrase.roles.items() if roots - spent):
                # "A good source of iron" needs no property of sources, but "a blue top" needs one of tops.
                fillers = classes & set(phrase.iris) if is_settled else classes
                if not phrase.mentions or any(self._is_within(it, Role(role)) for it in fillers):
                    found.setdefault(role, [])
        # A property that joins two sorts of thing may go unsaid, as in "a box with a circle".
        joining = {
            role
            for role, (owner, value) in product(map(Role, self._roles), permutations(classes, 2))
            if self._is_only(owner, role.inverted()) and self._is_only(value, role)
        }
        narrower = {it for role in joining for it in self._outline.tbox.role_graph.below(role) if it != role}
        return found | {role.iri: found[role.iri] for role in sorted(joining - narrower, key=str)}

    def _roles_to(self, individual: str, phrase: Phrase) -> list[str]:
        fitting = [it for it in self._roles if individual in self._outline.values(Role(it))]
        fitting = [
            it for it in fitting if self._pictured.issuperset(self._outline.range(Role(it).inverted())[:1])
        ] or fitting
        if individual not in self._pictured:
            return [it for it in fitting if it in phrase.roles] or fitting
        # Such a thing may be asked about itself, with no property at all.
        return [it for it in phrase.roles if it in (*OPPOSITE, *fitting)] or fitting * bool(phrase.unknown)

    def _is_within(self, kind: str, role: Role) -> bool:
        """Whether its members may be values of the property."""
        return all(it in self._outline.ancestors(kind) for it in self._outline.range(role)[:1])

    def _is_only(self, kind: str, role: Role) -> bool:
        return self._is_within(kind, role) and not self._is_within(kind, role.inverted())


def _singular(word: str) -> str:
    return dic.singular_of(word) or word
