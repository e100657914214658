"""The examples for prompts that have no neighbours to show. They are model-written."""

import re

from sorites.answering.mm_reasoner.prompts import Case, Worked, notes_on
from sorites.perception.description import Description, Finding

_Thing = tuple[str, float, float, float, float]
_FORMS = (
    re.compile(r"(?i)\bhow many\b"),
    re.compile(r"(?i)^(is|are|do|does|can|has|have|was|were)\b(?!.* or )"),
)

_EXAMPLES: tuple[tuple[str, tuple[_Thing, ...], tuple[str, ...], str, str, str], ...] = (
    (
        "Fruit and a jug on a wooden table",
        (("lemon", 0.1, 0.6, 0.1, 0.1), ("jug", 0.4, 0.3, 0.2, 0.4), ("fig", 0.7, 0.6, 0.1, 0.1)),
        (),
        "How many of the fruits here are not sour?",
        "The fruits are the lemon and the fig. A lemon is sour, and a fig is sweet.",
        "1",
    ),
    (
        "A red lorry parked outside a brick station",
        (("truck", 0.2, 0.3, 0.6, 0.5), ("ladder", 0.4, 0.25, 0.4, 0.1)),
        ("ENGINE 7",),
        "Who uses this vehicle at work?",
        "A red truck with a ladder and the word engine on it is a fire engine. Its crew puts out fires.",
        "firefighters",
    ),
    (
        "A desk with a lamp and some stationery",
        (("scissors", 0.1, 0.7, 0.2, 0.1), ("candle", 0.4, 0.5, 0.1, 0.2), ("lamp", 0.7, 0.1, 0.2, 0.6)),
        (),
        "Which things here give light but need no electricity?",
        "The candle and the lamp both give light. A desk lamp runs on electricity, and a candle burns wax.",
        "candle",
    ),
    (
        "A black and white bird standing on ice",
        (("bird", 0.35, 0.2, 0.3, 0.7),),
        (),
        "Can this animal fly?",
        "An upright black and white bird on ice is a penguin. Penguins use their wings to swim.",
        "no",
    ),
)


def fixed_examples(asked: str, boxes: bool, caption_only: bool = False) -> list[Worked]:
    """Those of the question's form come first: a small model that is shown a count answers with a number."""
    worked = []
    for caption, things, writing, question, rationale, answer in _EXAMPLES:
        seen = Description(captions=(Finding(caption, 1.0),))
        if not caption_only:
            seen += Description(
                objects=tuple(Finding(label, 0.9, (x, y, w, h)) for label, x, y, w, h in things),
                text=tuple(Finding(line, 0.9) for line in writing),
            )
        worked.append(Worked(Case(notes_on(seen, boxes), question), rationale, answer))
    return sorted(
        worked, key=lambda each: [_form_of(each.case.question) != it for it in (_form_of(asked), None)]
    )


def _form_of(question: str) -> re.Pattern[str] | None:
    return next((form for form in _FORMS if form.search(question)), None)
