"""Finding the things that one sentence names, and what it says of them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from sorites.english.replies.stance import Asked, is_content, stem
from sorites.english.replies.tokens import HYPHEN, Name, Token, Tokens
from sorites.english.replies.words import (
    ARTICLES,
    COPULAS,
    DISQUALIFYING,
    DOUBTING,
    FILLERS,
    NEGATORS,
    PICTURE,
    PREPOSITIONS,
    QUALIFYING,
    VERBS,
    words,
)

_JOINERS = words(", ; and or nor / + plus")
_INSIDE_A_JOIN = _JOINERS | words("also as well along with together then finally maybe perhaps possibly")
_PORTIONS = words(
    "slice slices piece pieces clove cloves bulb bulbs floret florets head heads stalk stalks leaf leaves "
    "wedge wedges bunch cube cubes fillet fillets loaf bottle jar carton glass bowl cup block stick sticks "
    "half fruit"
)
_PREDICATE_STARTS = VERBS | QUALIFYING | DISQUALIFYING | words(": - → = also too")
_LANDMARKS = words(
    "behind beside between near under above below than about like consider considered regarding"
)
_LANDMARK_PAIRS = {
    ("left", "of"), ("right", "of"), ("front", "of"), ("next", "to"), ("close", "to"), ("compared", "to"),
    ("look", "at"), ("looked", "at"), ("looking", "at"), ("start", "with"), ("us", "check"), ("me", "check"),
}  # fmt: skip
_CLAUSE_STARTS = words(", ; - : and but while whereas though although however because since yet")
_NEW_SUBJECT = (_CLAUSE_STARTS | NEGATORS | words("only just also than")) - {",", "and"}


@dataclass(slots=True)
class Mention:
    """Things named together, with the words of their clause on either side."""

    names: list[Name]
    start: int
    end: int
    alternatives: bool
    doubtful: bool
    before: list[Token] = field(default_factory=list)
    after: list[Token] = field(default_factory=list)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(name.label for name in self.names)


def mentions_in(tokens: Tokens, asked: Asked) -> list[Mention]:
    """The subjects of the sentence's clauses. A landmark ("left of the pot") or an object is none."""
    tokens = _with_strangers(_without_modifiers(_with_notes(tokens), asked), asked)
    runs = [run for run in _runs(tokens) if not _is_landmark(tokens, run)]
    fresh = any(name.label not in asked.named for run in runs for name in run.names)
    subjects: list[Mention] = []
    for run in runs:
        echo = all(name.label in asked.named for name in run.names) and (fresh or _is_object(tokens, run))
        if not echo and (not subjects or _opens_a_clause(tokens, run)):
            subjects.append(run)
    edge = 0
    for subject, following in zip(subjects, [*subjects[1:], None], strict=False):
        subject.before = list(tokens[edge : subject.start])
        edge = len(tokens)
        if following:
            gap = range(subject.end, following.start)
            edge = max((place for place in gap if tokens[place] in _CLAUSE_STARTS), default=subject.end)
        subject.after = list(tokens[subject.end : edge])
    return subjects


def _with_notes(tokens: Tokens) -> list[Token]:
    """Move what is in brackets after a name into the name's note."""
    found: list[Token] = []
    place = 0
    while place < len(tokens):
        token = tokens[place]
        if token == "(" and found and isinstance(found[-1], Name) and ")" in tokens[place:]:
            close = tokens.index(")", place)
            found[-1] = Name(found[-1].label, tuple(tokens[place + 1 : close]))
            place = close
        elif token == "(":
            found.append(":")
        elif token == "only" and found[-1:] == ["not"]:
            found.pop()
        elif token == "but" and tokens[place + 1 : place + 2] == ["also"]:
            found.append("and")
        elif token != ")":
            found.append(token)
        place += 1
    return found


def _without_modifiers(tokens: list[Token], asked: Asked) -> list[Token]:
    """A name that only describes the next noun ("orange carrot", "apple pie") names nothing."""
    found = list(tokens)
    for place, token in enumerate(tokens):
        if not isinstance(token, Name):
            continue
        after, beyond = [*tokens[place + 1 : place + 3], None, None][:2]
        if after == "of" and isinstance(beyond, Name) and token.label in _PORTIONS:
            found[place] = token.label
        elif isinstance(after, Name):
            # Names that follow each other with no word between are a list, unless an article binds them.
            if place and tokens[place - 1] in ARTICLES:
                found[place] = token.label
        elif after in ("one", "ones") or (_is_noun(after) and after not in _PORTIONS):
            compound = (beyond is None or beyond in _JOINERS) and stem(str(after)) not in asked.vocabulary
            if beyond in COPULAS or compound or (token, after) in asked.pairs:
                found[place] = token.label.replace(" ", "")
    return found


def _is_noun(token: Token | None) -> bool:
    """As far as one can tell without a dictionary."""
    return (
        isinstance(token, str)
        and is_content(token)
        and not (token.isdigit() or token.endswith(("ly", "ed", "ing")))
        and not any(token in known for known in (FILLERS, QUALIFYING, DISQUALIFYING, PICTURE))
    )


def _with_strangers(tokens: list[Token], asked: Asked) -> list[Token]:
    """An unknown thing in a list of names is part of the answer, and makes it wrong."""
    found: list[Token] = []
    place = 0
    while place < len(tokens):
        end = place
        while end < len(tokens) and (_is_noun(tokens[end]) or (tokens[end] == HYPHEN and end > place)):
            end += 1
        item = [str(token).rstrip() for token in tokens[place:end] if token != HYPHEN]
        if (
            item
            and len(item) <= 3
            and stem(item[-1]) not in asked.vocabulary
            and _is_listed(found, tokens[end:])
        ):
            found.append(Name(" ".join(item)))
        else:
            end = max(end, place + 1)
            found.extend(tokens[place:end])
        place = end
    return found


def _is_listed(before: list[Token], after: Tokens) -> bool:
    left = [token for token in before[-5:] if token not in ARTICLES]
    if after and after[0] not in _JOINERS:
        return False
    if left and left[-1] in _JOINERS:
        return isinstance(next((t for t in reversed(left) if t not in _JOINERS), None), Name)
    ahead = next((t for t in after if t not in _JOINERS and t not in ARTICLES and not _is_noun(t)), None)
    opens = (
        not left or left[-1] == ":" or (left[-1] in COPULAS and not any(isinstance(t, Name) for t in before))
    )
    # In "the fruits are small, and the apple is red", the name starts a clause of its own.
    return opens and isinstance(ahead, Name) and not any(token in VERBS for token in after)


def _runs(tokens: list[Token]) -> Iterator[Mention]:
    """Names joined by commas and conjunctions."""
    places = [place for place, token in enumerate(tokens) if isinstance(token, Name)]
    run: list[int] = []
    for place in places:
        if run and not _joins(tokens, run, place):
            yield _mention(tokens, run)
            run = []
        run.append(place)
    if run:
        yield _mention(tokens, run)


def _joins(tokens: list[Token], run: list[int], place: int) -> bool:
    gap = [token for token in tokens[run[-1] + 1 : place] if token not in _PORTIONS and token != HYPHEN]
    if gap[-1:] == ["of"]:
        gap.pop()
    if gap and (gap[0] not in _INSIDE_A_JOIN - {"with"} or gap == ["as"]):
        return False
    rest = [token for token in gap if token not in _INSIDE_A_JOIN and token not in ARTICLES]
    has_own_verb = bool(rest) and gap[-1] in ARTICLES
    if len(rest) > 2 or has_own_verb or not all(map(is_content, rest)):
        return False
    # "The red one is the apple, and the lemon is yellow": the last name has a verb of its own.
    verb = tokens[place + 1] if place + 1 < len(tokens) else None
    lead = next((token for token in reversed(tokens[: run[0]]) if token not in ARTICLES), None)
    if verb in VERBS and (lead in COPULAS or ";" in gap):
        return False
    return not (verb in ("is", "does", "has") and "," in gap and not {"or", "nor"} & set(gap))


def _mention(tokens: list[Token], run: list[int]) -> Mention:
    span = tokens[run[0] : run[-1] + 1]
    names = [token for token in span if isinstance(token, Name)]
    alternatives = len({name.label for name in names}) > 1 and ("or" in span or "/" in span)
    end = run[-1] + 1
    if tokens[end : end + 1] and tokens[end] in _PORTIONS:
        end += 1
    return Mention(names, run[0], end, alternatives, not DOUBTING.isdisjoint(span))


def _lead(tokens: Tokens, run: Mention) -> tuple[Token | None, Token | None]:
    """The two words before the run and its article."""
    before = [None, None, *(token for token in tokens[: run.start] if token not in ARTICLES)]
    return before[-2], before[-1]


def _is_landmark(tokens: Tokens, run: Mention) -> bool:
    first, second = _lead(tokens, run)
    if (second == "like" and first in ("look", "looks", "seems")) or (first, second) == ("other", "than"):
        return False
    return second in _LANDMARKS or (first, second) in _LANDMARK_PAIRS


def _is_object(tokens: Tokens, run: Mention) -> bool:
    """As in "can replace milk", where a name from the question only repeats it."""
    _, word = _lead(tokens, run)
    return word is not None and (is_content(word) or word in PREPOSITIONS or word == "no")


def _opens_a_clause(tokens: Tokens, run: Mention) -> bool:
    first, second = _lead(tokens, run)
    has_article = run.start > 0 and tokens[run.start - 1] in ARTICLES
    if second in _NEW_SUBJECT or (first in ("so", "as", "neither", "nor") and second in VERBS):
        # But "carrot: orange" and "the leek is not orange" give colours.
        describes = second in (":", "-") and tokens[0] not in NEGATORS
        return has_article or not (describes or (second == "not" and first in VERBS))
    has_verb = run.end < len(tokens) and tokens[run.end] in _PREDICATE_STARTS
    if second in (",", "and"):
        return has_verb or has_article
    # "It is not the lemon, it is the apple."
    return first in ("i", "we") or (second in COPULAS and first in ("it", "they", "that") and not has_verb)
