"""What one sentence claims about the things that it names."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise

from sorites.english.replies.mentions import Mention, mentions_in
from sorites.english.replies.sentences import Cue, Sentence
from sorites.english.replies.stance import (
    NO_STANCE,
    THE_PICTURE,
    Asked,
    Stance,
    doubts,
    finds_none,
    is_content,
)
from sorites.english.replies.tokens import Name, Token, Tokens
from sorites.english.replies.words import (
    ARTICLES,
    NEGATORS,
    PICTURE,
    PREPOSITIONS,
    REASONS,
    SEEING,
    THE_REST,
    VERBS,
    words,
)

_ADDING = words("also too another additionally well plus")
_EXCEPTING = NEGATORS | words("than besides")
_EXCEPTING_PAIRS = {
    ("instead", "of"), ("apart", "from"), ("aside", "from"), ("except", "for"), ("anything", "but"),
    ("everything", "but"), ("all", "but"), ("nothing", "but"), ("none", "but"),
}  # fmt: skip
_SINGLING_OUT = {("the", "only"), ("the", "one"), ("the", "ones")}
_SPEAKERS = words("i we you us down")
_NONE = words("none nothing")
_BREAKS = words(", ; : -")


class Act(Enum):
    LISTS = auto()
    """Gives things as a whole answer: "the red ones are the apple and the cherry"."""
    AFFIRMS = auto()
    """Says that things qualify, and leaves open whether others do."""
    DENIES = auto()
    MENTIONS = auto()
    FINDS_NONE = auto()
    HEDGES = auto()


@dataclass(frozen=True, slots=True)
class Claim:
    act: Act
    labels: tuple[str, ...] = ()
    stance: Stance = NO_STANCE
    outright: bool = False
    """Bare names, a conclusion or a correction. It overrides what came before."""
    adds: bool = False
    sees: bool = False
    """It tells what is in the picture, which need not be what was asked for."""


class ClaimReader:
    """Reads a reply's sentences in order, since "it" and "…but the leek is" lean on earlier ones."""

    def __init__(self, asked: Asked) -> None:
        self._asked = asked
        self._topic: tuple[str, ...] = ()
        self._predicate: Tokens = ()

    def claims_in(self, sentence: Sentence) -> Iterator[Claim]:
        tokens = _main_clause(sentence.tokens)
        mentions = mentions_in(tokens, self._asked)
        if not mentions:
            yield from () if sentence.asks else self._about_the_topic(tokens, sentence)
            return
        self._topic = mentions[-1].labels
        if sentence.asks:
            # "Is the apple red? Yes." The question only sets what the next sentence is about.
            wavers = "or" in mentions[0].before
            yield Claim(Act.HEDGES if wavers else Act.MENTIONS, self._topic, adds=wavers, sees=True)
            return
        lead = [token for token in mentions[0].before if token not in ARTICLES]
        if _ends_with_none(lead):
            yield Claim(Act.FINDS_NONE, outright=True)
            return
        claim = None
        for mention in mentions:
            if claim and _says_likewise(mention):
                claim = replace(claim, labels=mention.labels, adds=True)
            else:
                claim = self._about(mention, sentence)
            yield claim
            yield from self._in_notes(mention)
        tail = mentions[-1].after
        if "but" in tail and finds_none(tail[tail.index("but") :], in_one_word=True):
            yield Claim(Act.FINDS_NONE, outright=True)

    def _about_the_topic(self, tokens: Tokens, sentence: Sentence) -> Iterator[Claim]:
        if doubts(tokens, self._asked):
            yield Claim(Act.HEDGES)
        elif (finds_none(tokens) and sentence.bullet is None) or tokens == ["none"]:
            bare = len(tokens) == 1 or tokens[1] in _BREAKS
            stance = self._asked.stance([token for token in tokens if token not in ("no", "none", "neither")])
            yield Claim(Act.FINDS_NONE, stance=stance, outright=bare or sentence.cue is not Cue.NONE)
        elif self._topic and tokens[-1] != ":" and THE_REST.isdisjoint(tokens):
            stance = self._asked.stance(tokens)
            refers_back = (
                tokens[0] in ("it", "they", "both", "yes", "no", "not") or sentence.bullet is not None
            )
            if refers_back and stance.affirms:
                yield Claim(Act.AFFIRMS, self._topic, stance)
            elif refers_back and stance.affirms is False:
                yield Claim(Act.DENIES, self._topic, stance, outright=sentence.cue is Cue.CORRECTION)

    def _about(self, mention: Mention, sentence: Sentence) -> Claim:
        before = [token for token in mention.before if token not in ARTICLES]
        around = [*mention.before, ",", *mention.after]
        if before[-1:] == ["no"] and self._asked.condition.get(THE_PICTURE):
            # Asked what is missing, "there is no pot" gives the pot.
            return Claim(Act.AFFIRMS, mention.labels)
        if before and (before[-1] in _EXCEPTING or tuple(before[-2:]) in _EXCEPTING_PAIRS):
            # "Nothing but the carrot" and "apart from the carrot, none" except it from nothing.
            if before[-1] not in NEGATORS - {"except"} and (
                before[0] in _NONE or "no" in before or finds_none(mention.after)
            ):
                return Claim(Act.LISTS, mention.labels, outright=True)
            return Claim(Act.DENIES, mention.labels, Stance(False, explicit=True))
        if self._wavers(mention, before, around):
            # After an answer, "the tomato might be a fruit" is a remark, and "or maybe the tomato" is not.
            offers = not _is_subject(mention) or not _ADDING.isdisjoint(around) or before[:1] == ["or"]
            return Claim(Act.HEDGES, mention.labels, adds=offers)
        adds = not _ADDING.isdisjoint(around) or before[:1] in (["and"], ["as"], ["so"])
        if _is_subject(mention):
            return self._about_a_subject(mention, before, sentence, adds)
        return self._about_a_list(mention, before, sentence, adds)

    def _wavers(self, mention: Mention, before: list[Token], around: Tokens) -> bool:
        if (
            mention.doubtful
            or doubts(around, self._asked)
            or before[-1:] == ["or"]
            or "alternatively" in before
        ):
            return True
        if [token for token in mention.after if token != ","][:2] in (["or", "none"], ["or", "nothing"]):
            return True
        if len(mention.names) > 1 and ("one", "of") in pairwise(mention.before[-3:]):
            return True
        # "You could use cream or yogurt" offers both.
        offers = "use" in before or mention.after[:1] in (["can"], ["could"], ["will"], ["would"])
        return mention.alternatives and not offers and self._asked.stance(around).affirms is not False

    def _about_a_subject(
        self, mention: Mention, before: list[Token], sentence: Sentence, adds: bool
    ) -> Claim:
        around = [*mention.before, ",", *mention.after]
        if all(
            token in VERBS or token in NEGATORS or token in _ADDING or token == "," for token in mention.after
        ):
            # "The apple is", or "…but the leek is not": the predicate is the last one, or the question's.
            stance = self._asked.stance([*(t for t in mention.after if t != ","), *self._predicate])
            stance = Stance(True) if stance.affirms is None else stance
        else:
            stance = self._asked.stance(around)
            self._predicate = [token for token in mention.after if is_content(token)]
        corrects = sentence.cue is Cue.CORRECTION
        if stance.affirms is False:
            return Claim(Act.DENIES, mention.labels, stance, outright=corrects)
        sole = before[-1:] == ["only"] or tuple(mention.after[1:3]) in _SINGLING_OUT
        if stance.affirms or sole:
            sums_up = sentence.cue is Cue.CONCLUSION and len(mention.labels) > 1
            return Claim(Act.AFFIRMS, mention.labels, stance, sole or sums_up or corrects, adds and not sole)
        return Claim(Act.MENTIONS, mention.labels, sees=tells_of_the_picture(around))

    def _about_a_list(self, mention: Mention, before: list[Token], sentence: Sentence, adds: bool) -> Claim:
        """Names that end their clause, or stand alone."""
        stance, tail = self._asked.stance(mention.before), self._asked.stance(mention.after)
        aside = bool(mention.after) and mention.after[0] in _BREAKS | REASONS
        taken_back = tail.affirms is False and (
            "but" in mention.after or (tail.explicit and not stance.affirms)
        )
        if (taken_back and THE_REST.isdisjoint(mention.after)) or (stance.affirms is None and not aside):
            stance = tail
        if stance.affirms is False or not THE_REST.isdisjoint(before):
            return Claim(Act.DENIES, mention.labels, stance)
        if before and before[-1] in PREPOSITIONS and _SPEAKERS.isdisjoint(before) and not stance.explicit:
            # "Coleslaw is made with cabbage" is about coleslaw.
            return Claim(Act.AFFIRMS if stance.affirms else Act.MENTIONS, mention.labels, stance)
        concludes = sentence.cue is not Cue.NONE
        sees = not (stance.affirms or concludes) and tells_of_the_picture([*before, *mention.after[:4]])
        bare = not (_has_verb(before) or ":" in before or sees)
        return Claim(Act.LISTS, mention.labels, stance, bare or concludes or stance.explicit, adds, sees)

    def _in_notes(self, mention: Mention) -> Iterator[Claim]:
        for name in mention.names:
            others = tuple(t.label for t in name.note if isinstance(t, Name) and t.label != name.label)
            if doubts(name.note, self._asked) or (others and name.note[0] == "or"):
                yield Claim(Act.HEDGES, (name.label, *others), adds=True)
            elif name.note and not others and (stance := self._asked.stance(name.note)).affirms is False:
                yield Claim(Act.DENIES, (name.label,), stance, outright=True)


def _main_clause(tokens: Tokens) -> Tokens:
    """Without an opening "if we have no milk,", "no," or "I am not sure, but"."""
    if tokens[0] == "if" and "," in tokens[:-1]:
        return tokens[tokens.index(",") + 1 :]
    for opening in (["no"], ["but", "no"]):
        if tokens[: len(opening)] == opening and not _BREAKS.isdisjoint(tokens[len(opening) : -1][:1]):
            rest = tokens[len(opening) + 1 :]
            return (
                rest if any(isinstance(token, Name) for token in rest[:4]) and not _has_verb(rest) else tokens
            )
    for place, token in enumerate(tokens[:-1]):
        if isinstance(token, Name):
            break
        if token == "but" and tokens[0] == "i":
            return tokens[place + 1 :]
    return tokens


def _ends_with_none(lead: Tokens) -> bool:
    """Whether the words before the first name already answer "none", so that the rest only explains."""
    if not finds_none(lead) or not {"or", "except", "besides", "than"}.isdisjoint(lead):
        return False
    return (
        lead[-1] in _BREAKS | REASONS
        or lead[-1] == "of"
        or (lead[0] in _NONE and not _BREAKS.isdisjoint(lead[1:2]))
    )


def _says_likewise(mention: Mention) -> bool:
    """As in "…, and so is the cherry"."""
    before = [token for token in mention.before if token not in ARTICLES][-2:]
    return len(before) == 2 and before[0] in ("so", "as", "neither", "nor") and before[1] in VERBS


def _is_subject(mention: Mention) -> bool:
    """Whether the names have a predicate, as against being one or standing alone."""
    after = mention.after
    if not after:
        return False
    if after[0] in VERBS:
        return True
    if _has_verb(mention.before) or after[0] in REASONS:
        return False
    if after[0] in (",", "which"):
        # "The lemon, which is yellow, does not count."
        return any(first == "," and second in VERBS for first, second in pairwise(after[1:]))
    return (
        after[0] in (":", "-", "→", "✓", "✗")
        or _has_verb(after)
        or (is_content(after[0]) and "ly" not in str(after[0])[-2:])
    )


def _has_verb(tokens: Tokens) -> bool:
    return any(token in VERBS or token in SEEING for token in tokens)


def tells_of_the_picture(tokens: Tokens) -> bool:
    return any(token in SEEING or (token in PICTURE and token != "here") for token in tokens)
