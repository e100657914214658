"""Reading whether one sentence says yes or no."""

from sorites.english.replies.sentences import Sentence
from sorites.english.replies.stance import Asked, NoAnswer, doubts, finds_none, is_content
from sorites.english.replies.statements import Statement
from sorites.english.replies.tokens import HYPHEN, Name, Tokens
from sorites.english.replies.words import COPULAS, FILLERS, PRONOUNS, REASONS, VERBS, words

_SAYS = dict.fromkeys(words("yes yeah yep yup true affirmative"), "yes") | dict.fromkeys(
    words("no nope nah false negative"), "no"
)
_AGREEING = words("correct indeed certainly absolutely definitely y")
_AFTER_NO = (PRONOUNS - {"ones"}) | words(
    ", ; : - ( ) / or and but because since as not none the only maybe no"
)
_EVERY = words("all every each both everything")


def yes_or_no_in(sentence: Sentence, asked: Asked, universal: bool) -> Statement | None:
    """`universal` is for "are all…?", where "there is a red one" settles nothing."""
    tokens = sentence.tokens
    if _is_about_one_thing(sentence):
        return None
    said = _said_outright(tokens)
    if doubts(tokens, asked) or len(said) > 1 or (said and tokens[0] == "or"):
        return Statement(NoAnswer.HEDGED, outright=bool(said))
    if said:
        return Statement(said.pop(), outright=True)
    if tokens[0] in _AGREEING or tokens in (["incorrect"], ["n"]) or tokens[:1] == ["probably"]:
        if len(tokens) == 2 and tokens[1] == "not":
            return Statement("no", outright=True)
        if len(tokens) == 1 and tokens[0] != "probably":
            return Statement("yes" if tokens[0] in _AGREEING else "no", outright=True)
    if tokens[0] == "i" and tokens[-2:] in (["think", "so"], ["believe", "so"]):
        return Statement("no" if "not" in tokens else "yes", outright=True)
    implied = _implied_of_all(tokens, asked) if universal else _implied_of_some(tokens, asked)
    return None if implied is None else Statement("yes" if implied else "no")


def _is_about_one_thing(sentence: Sentence) -> bool:
    """A line of a checklist, such as "apple: yes"."""
    tokens = sentence.tokens
    if isinstance(tokens[0], Name) and tokens[1:2] in ([":"], ["-"], ["→"]):
        return True
    return sentence.bullet is not None and tokens[0] not in _SAYS and ":" in tokens


def _said_outright(tokens: Tokens) -> set[str]:
    said: set[str] = set()
    for place, token in enumerate(tokens):
        if said and token in REASONS:
            break
        if not isinstance(token, str) or token not in _SAYS:
            continue
        before = tokens[place - 1] if place else None
        after = tokens[place + 1] if place + 1 < len(tokens) else ","
        if (
            HYPHEN in (before, after)
            or (place and after in VERBS)
            or (token != "yes" and after not in _AFTER_NO)
        ):
            continue
        if token in ("true", "false", "negative") and place and before not in COPULAS and before != "not":
            continue
        if before in ("not", "than") or (before == "a" and tokens[place - 2 : place - 1] == ["not"]):
            said.update({"no"} if token == "true" else ())
        else:
            said.add(_SAYS[token])
    return said


def _opening(tokens: Tokens) -> Tokens:
    """The sentence from its subject on, past "in the picture," and the like."""
    for place, token in enumerate(tokens):
        if token in VERBS:
            break
        if token == ",":
            return _opening(tokens[place + 1 :])
    return tokens[1:] if tokens[:1] and (tokens[0] in FILLERS or tokens[0] in ("but", "however")) else tokens


def _implied_of_some(tokens: Tokens, asked: Asked) -> bool | None:
    if "but" in tokens[1:] and finds_none(tokens[tokens.index("but", 1) :], in_one_word=True):
        return False
    tokens = _opening(tokens)
    if finds_none(tokens):
        return False
    there_is = tokens[:1] == ["there"] and any(token in COPULAS for token in tokens[1:3])
    if there_is and tokens[2:3] == ["not"]:
        return False
    names = any(isinstance(token, Name) for token in tokens)
    if there_is and not names and all(not is_content(token) and token != "no" for token in tokens):
        return True
    # Saying part of the condition of something is not yet saying yes.
    stance = asked.stance(tokens)
    return (
        True if (there_is or names) and stance.affirms and stance.shared >= asked.condition.keys() else None
    )


def _implied_of_all(tokens: Tokens, asked: Asked) -> bool | None:
    tokens = _opening(tokens)
    for place, token in enumerate(tokens[:4]):
        if token in _EVERY and "not" in tokens[:place]:
            return False
        if token in _EVERY:
            stance = asked.stance(tokens[place:])
            if any(word in ("but", "except") for word in tokens[place:]) and "but" not in asked.tokens:
                return False
            if stance.affirms is None:
                return True if all(not is_content(word) for word in tokens) else None
            return stance.affirms and (stance.explicit or stance.shared >= asked.condition.keys() or None)
    if tokens[:1] == ["none"] and not any(asked.condition.values()):
        return False
    if tokens[:2] == ["they", "are"] and len(tokens) <= 3:
        return {(): True, ("not",): False}.get(tuple(map(str, tokens[2:])))
    return None
