"""Reading which things a reply gives as its answer, by following its claims in order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sorites.english.replies.claims import Act, Claim, ClaimReader, tells_of_the_picture
from sorites.english.replies.sentences import Cue, Sentence
from sorites.english.replies.stance import THE_PICTURE, Asked, NoAnswer, is_content
from sorites.english.replies.tokens import Name
from sorites.english.replies.words import ARTICLES, FILLERS, THE_REST

NOTHING = ("none",)


def read_things(sentences: Sequence[Sentence], asked: Asked) -> tuple[str, ...] | NoAnswer | None:
    claims = list(_claims(sentences, asked))
    answer: dict[str, None] = {}
    basis: Claim | None = None
    hedged = False
    for claim in claims:
        labels, settled = dict.fromkeys(claim.labels), basis is not None and basis.outright
        match claim.act:
            case Act.HEDGES if claim.adds or not settled:
                hedged = True
            case Act.DENIES if claim.stance.explicit or claim.outright or not settled:
                answer = {label: None for label in answer if label not in labels}
            case Act.LISTS | Act.AFFIRMS if claim.adds and answer and not claim.sees:
                answer |= labels
            case Act.LISTS | Act.AFFIRMS | Act.FINDS_NONE if _replaces(claim, basis):
                answer, basis = labels, claim
                hedged = hedged and not claim.outright and (claim.act is Act.AFFIRMS or claim.sees)
            case Act.AFFIRMS if basis and basis.act is Act.AFFIRMS and not settled:
                answer |= labels
    if hedged:
        return NoAnswer.HEDGED
    if basis is None:
        # A reply that speaks of one thing, and of nothing else, offers it.
        alone = len(claims) == 1 and claims[0].act is Act.MENTIONS and not claims[0].sees
        return claims[0].labels if alone else None
    if basis.act is Act.FINDS_NONE:
        return NOTHING
    return None if basis.sees else tuple(answer) or None


def _replaces(claim: Claim, basis: Claim | None) -> bool:
    if basis is None or claim.outright:
        return True
    # Asked what is missing, a reply may first conclude what is needed.
    if basis.stance.shared and THE_PICTURE in claim.stance.shared - basis.stance.shared:
        return True
    if basis.outright or claim.sees:
        return False
    narrower = bool(claim.stance.shared - basis.stance.shared) or basis.sees
    if claim.act is Act.AFFIRMS:
        inventory = basis.act is Act.LISTS and (
            narrower or (claim.stance.explicit and not basis.stance.affirms)
        )
        return inventory or basis.act is Act.FINDS_NONE
    return narrower or claim.stance.explicit or len(claim.stance.shared) >= len(basis.stance.shared)


def _claims(sentences: Sequence[Sentence], asked: Asked) -> Iterator[Claim]:
    """Each sentence's claims, with the items of a list gathered under its header."""
    reader = ClaimReader(asked)
    header: Sentence | None = None
    items: list[list[Claim]] = []
    item_start = Sentence([])
    for position, sentence in enumerate(sentences):
        claims = list(reader.claims_in(sentence))
        opens_line = position == 0 or sentences[position - 1].line != sentence.line
        nested = sentence.bullet is not None and sentence.bullet > (item_start.bullet or 0)
        goes_on = nested or (not opens_line and item_start.bullet is not None)
        if items and goes_on and not any(isinstance(token, Name) for token in sentence.tokens):
            items[-1] += claims
        elif (item := _as_item(sentence, claims, opens_line, bool(items))) is not None:
            items.append(item)
            item_start = sentence
        elif claims or sentence.bullet is None:
            yield from _list_claims(header, items, asked)
            items = []
            header = sentence if sentence.tokens[-1] == ":" else None
            yield from claims
    yield from _list_claims(header, items, asked)


def _as_item(sentence: Sentence, claims: list[Claim], opens_line: bool, in_list: bool) -> list[Claim] | None:
    """The claims of an item in a list: a bullet that opens with a name, or names alone."""
    tokens = [token for token in sentence.tokens if token not in ARTICLES]
    first = next((place for place, token in enumerate(tokens) if isinstance(token, Name)), None)
    if sentence.cue is not Cue.NONE or not tokens:
        return None
    if first is None:
        short = len(tokens) <= 3 and all(is_content(token) and token not in FILLERS for token in tokens)
        stranger = Claim(Act.LISTS, (" ".join(map(str, tokens)),), outright=True)
        return [stranger] if short and in_list and sentence.bullet is not None else None
    if all(isinstance(token, Name) or token in (",", ";", "and") for token in tokens):
        return claims or None
    labelled = opens_line and tokens[first + 1 : first + 2] in ([":"], ["-"])
    opens = first <= 1 and all(map(is_content, tokens[:first]))
    return claims if claims and opens and (sentence.bullet is not None or labelled) else None


def _list_claims(header: Sentence | None, items: list[list[Claim]], asked: Asked) -> Iterator[Claim]:
    """A list gives all its items, under its header's meaning, and then whatever it says of each."""
    if not items:
        return
    lead = header.tokens if header else []
    stance = asked.stance(lead)
    labels = tuple(label for item in items for label in item[0].labels)
    if stance.affirms is False or not THE_REST.isdisjoint(lead):
        yield Claim(Act.DENIES, labels, stance)
        return
    bare = all(len(item) == 1 and item[0].act is Act.LISTS for item in items)
    outright = bare and (header is None or header.cue is not Cue.NONE)
    sees = not stance.affirms and not outright and tells_of_the_picture(lead)
    yield Claim(Act.LISTS, labels, stance, outright, sees=sees)
    if bare:
        return
    said = [claim for item in items for claim in item]
    # Where some items are affirmed the rest were only being checked, unless they stand bare.
    yield from (replace(claim, outright=False, adds=False) for claim in said if claim.act is Act.AFFIRMS)
    yield from (Claim(Act.AFFIRMS, claim.labels, adds=True) for claim in said if claim.act is Act.LISTS)
    yield from (claim for claim in said if claim.act in (Act.DENIES, Act.HEDGES))
