"""Which of the ontology's names a question speaks of, and which of its phrases speak of none."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, permutations, product, takewhile
from typing import NamedTuple

from sorites.answering.translation.linked import Chunk, Linked, NameMention
from sorites.answering.translation.wording import (
    DENIALS,
    JOINTS,
    PLACINGS,
    VAGUE_NOUNS,
    Bounds,
    bounds_in,
    is_determiner,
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


class _Span(NamedTuple):
    """A name, or one word that is of none."""

    start: int
    stop: int
    iris: tuple[str, ...]


class SchemaLinker:
    def __init__(self, lexicon: Lexicon, pictured: frozenset[str]) -> None:
        self._lexicon, self._outline, self._pictured = lexicon, lexicon.outline, pictured
        self._roles = {role.iri: self._roots_of(role.iri) for role in lexicon.roles}
        self._roles |= {iri: {word} for iri, word in _PLACES.items()}
        self._role_roots = set[str]().union(*self._roles.values())
        spelt = (map(root_of, tokenize(" ".join(self._outline.words(iri)))) for iri in self._roles)
        self._role_pairs = {it for each in spelt for it in pairwise(each) if self._role_roots.issuperset(it)}
        described = (role for role, words in lexicon.roles.items() if words.qualities)
        self._qualities = {it for role in described for it in self._outline.range(role)[:1]}
        self._named = defaultdict[Tokens, list[tuple[Tokens, str]]](list)
        for iri in (*lexicon.nouns, *(it for it in lexicon.names if it not in self._outline.typical)):
            for words in self._spellings(iri):
                self._named[tuple(map(root_of, words))].append((words, iri))
        self._vocabulary = {word for each in self._named.values() for words, _ in each for word in words}

    def link(self, question: str) -> Linked:
        words = reworded(tokenize(question), self._vocabulary) or ("",)
        spans = list(self._spans(words))
        plain = tuple("" if it.iris else words[at] for it in spans for at in range(it.start, it.stop))
        phrases = list(self._phrases(words, plain, spans))
        nouns = (it for it in spans if self._is_noun(it.iris) or words[it.start] in VAGUE_NOUNS)
        first = next(nouns, _Span(len(words), len(words), ()))
        values = self._values(phrases)
        for phrase in [each for each in phrases if self._is_a_kind(tuple(each.iris))][1:]:
            # With no property to join them, "next to a fruit" would be read as "a fruit".
            phrase.is_unlinked |= bool(phrase.unknown) and all(values.values())
            is_bare = all(iri in self._lexicon.nouns for iri in phrase.iris)
            phrase.is_unlinked |= is_bare and bool(phrase.roles) and values.keys().isdisjoint(phrase.roles)
        # In "what is left of a box", the box is not what is asked about.
        is_topic = self._role_roots.isdisjoint(map(root_of, words[: first.start])) and len(first.iris) == 1
        return Linked(
            words,
            plain,
            kinds=tuple(dict.fromkeys(kinds_of(plain, first.start, "?" not in question))),
            topic=first.iris[0] if is_topic and self._is_a_kind(first.iris) else None,
            counts=tuple(bounds_in(plain, first.start if first.start < len(words) else 0)),
            phrases=tuple(phrases),
            values=values,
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

    def _phrases(self, words: Tokens, plain: Tokens, spans: list[_Span]) -> Iterator[Chunk]:
        phrase, is_denied, is_after_kind, bounds = Chunk(), False, False, tuple[Bounds, ...]()
        adjectives = tuple[NameMention, ...]()
        for at, stop, iris in spans:
            word = words[at]
            if not iris and (word in JOINTS or is_after_kind):
                yield self._finished(phrase)
                # "Not red or green" denies both.
                phrase, is_denied, bounds = Chunk(), is_denied and word in ("or", "nor"), ()
            phrase.words += words[at:stop]
            is_after_kind = self._is_a_kind(iris)
            if iris:
                mention = NameMention(" ".join(words[at:stop]), iris, is_denied)
                if self._is_noun(iris):
                    lead = takewhile(lambda it: it not in ("is", "are"), reversed(phrase.words[: at - stop]))
                    mention = replace(mention, bounds=bounds, adjectives=adjectives, lead=tuple(lead))
                adjectives, bounds = ((), ()) if self._is_noun(iris) else ((*adjectives, mention), bounds)
                phrase.mentions.append(mention)
                continue
            is_denied |= word in DENIALS or words[at : at + 2] == ("other", "than")
            adjectives, bounds = (), number_at(plain, at) or bounds
            if self._is_a_lone_quality(words, at):
                yield Chunk([word], unknown=[word], is_unlinked=True)
            elif not (says_nothing(word) or root_of(word) in self._role_roots):
                phrase.unknown.append(word)
        yield self._finished(phrase)

    def _finished(self, phrase: Chunk) -> Chunk:
        phrase.mentions = [it for it in phrase.mentions if not self._goes_without_saying(it, phrase)]
        named = {word for each in phrase.mentions for word in each.words.split()}
        roots = {root_of(word) for word in phrase.words if word not in named}
        has_number = any(word[:1].isdigit() for word in phrase.words)
        for iri, own in self._roles.items():
            # A name may be a property's word too: "a medium spiciness", "5 g of protein".
            is_measure = has_number and iri in self._outline.data_properties
            shares = is_measure or any(
                it in phrase.iris for it in self._outline.range(Role(iri))[:1] if it not in self._pictured
            )
            if found := own & (set(map(root_of, phrase.words)) if shares else roots):
                phrase.roles[iri] = found
        measures = {iri: len(it) for iri, it in phrase.roles.items() if iri in self._outline.data_properties}
        for iri in (it for it in measures if measures[it] < max(measures.values())):
            del phrase.roles[iri]  # They may share a unit.
        # "A cylindrical shape" names the class of shapes, and yet not what it asks.
        phrase.is_unlinked = bool(phrase.unknown) and self._qualities.issuperset(phrase.iris)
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
        for spelling in (lexicon.label(iri), lexicon.plural(iri), *lexicon.synonyms(iri), own):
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
        if word in PLACINGS:
            return not (words[at + 1 : at + 2] and (words[at + 1][0].isdigit() or number_at(words, at + 1)))
        if says_nothing(word):
            return word == "same"
        is_before_noun = not self._pictured.isdisjoint(self._name_at(words, at + 1)[1])
        is_modifier = dic.is_adjective(word) or (at > 0 and is_determiner(words[at - 1]))
        return dic.is_superlative(word) or (is_before_noun and is_modifier)

    def _goes_without_saying(self, mention: NameMention, phrase: Chunk) -> bool:
        """As "colour" does in "green in colour"."""
        values = (it for each in phrase.mentions for it in each.iris if it in self._lexicon.names)
        kinds = {kind for it in values if it not in self._pictured for kind in self._outline.types(it)}
        return kinds.issuperset(mention.iris) and self._pictured.isdisjoint(mention.iris)

    def _blank(self, words: Tokens, span: _Span) -> str:
        if not span.iris:
            return "#" if number_at(words, span.start) else root_of(words[span.start])
        iri = span.iris[0]
        return "CLASS" if iri in self._lexicon.nouns else "THING" if iri in self._pictured else "VALUE"

    def _values(self, phrases: list[Chunk]) -> dict[str, list[str]]:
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
                is_data = role in self._outline.data_properties
                if is_data or not phrase.mentions or any(self._is_within(it, Role(role)) for it in fillers):
                    found.setdefault(role, [])
        # A property that joins two sorts of thing may go unsaid, as in "a box with a circle".
        joining = {
            role
            for role, (owner, value) in product(map(Role, self._roles), permutations(classes, 2))
            if self._is_only(owner, role.inverted()) and self._is_only(value, role)
        }
        narrower = {it for role in joining for it in self._outline.tbox.role_graph.below(role) if it != role}
        return found | {role.iri: found[role.iri] for role in sorted(joining - narrower, key=str)}

    def _roles_to(self, individual: str, phrase: Chunk) -> list[str]:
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
