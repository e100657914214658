"""Choosing among the sentences of a reply whose answer is one value: a number, a yes or no, a choice."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sorites.english.replies.sentences import Cue, Sentence
from sorites.english.replies.stance import NoAnswer


@dataclass(frozen=True, slots=True)
class Statement:
    value: str | NoAnswer
    outright: bool = False
    """Given by itself ("No.", "3, because…"), and not just implied or used in passing."""
    weight: int = 0
    """How much of the question it repeats."""


def read_value(
    sentences: Sequence[Sentence], read: Callable[[Sentence], Statement | None], exclusive: bool = False
) -> tuple[str] | NoAnswer | None:
    """`exclusive` is for choices, where going through several picks none unless a conclusion follows."""
    chosen: Statement | None = None
    chosen_at, concluded = 0, False
    heard: list[Statement] = []
    for position, sentence in enumerate(sentences):
        statement = None if sentence.asks else read(sentence)
        if statement is None:
            continue
        previous = sentences[position - 1] if position else None
        if previous is not None and previous.asks and position + 1 < len(sentences) and position > 1:
            # "Is the apple red? Yes." is a step on the way.
            statement = Statement(statement.value)
        cue = sentence.cue if previous is None or previous.tokens != [":"] else previous.cue
        offers_another = (
            sentence.tokens[0] in ("or", "alternatively", "maybe", "perhaps") or "also" in sentence.tokens
        )
        if chosen is None or cue is Cue.CORRECTION:
            chosen = statement
        elif statement.value is NoAnswer.HEDGED:
            chosen = statement if not chosen.outright or (statement.outright and offers_another) else chosen
        elif statement.outright:
            beside = (
                chosen.outright
                and position == chosen_at + 1
                and cue is Cue.NONE
                and (len(sentences) == 2 or all(len(it.tokens) == 1 for it in sentences))
            )
            contradicts = (
                beside and statement.value != chosen.value and sentence.tokens[0] not in ("but", "however")
            )
            chosen = Statement(NoAnswer.HEDGED, outright=True) if contradicts else statement
        elif (chosen.value is NoAnswer.HEDGED and not chosen.outright) or (
            not chosen.outright and (cue is Cue.CONCLUSION or statement.weight >= chosen.weight)
        ):
            chosen = statement
        if chosen is statement:
            chosen_at, concluded = position, cue is not Cue.NONE or statement.weight > 0
        heard.append(statement)
    if chosen is None:
        return None
    rivals = [each for each in heard if each.value != chosen.value and each.outright >= chosen.outright]
    if exclusive and rivals and not concluded:
        return NoAnswer.HEDGED
    return chosen.value if isinstance(chosen.value, NoAnswer) else (chosen.value,)
