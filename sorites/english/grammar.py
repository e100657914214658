"""The constructs of our English, each described once, for the writer and the reader alike.

The first spellings of a construct are the ones written. Those after `None` are only read.
"""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from sorites.english.dictionary import NUMBER_WORDS
from sorites.english.kinds import QuestionKind
from sorites.errors import SoritesError
from sorites.logic import expressions as ex
from sorites.logic.namespaces import SCENE, SORITES, XSD
from sorites.logic.normal_forms import conjuncts

PRESENT = ex.Class(SCENE + "Present")
LEFT_OF, RIGHT_OF, BEHIND, IN_FRONT_OF = PLACES = tuple(
    ex.Role(SCENE + name) for name in ("leftOf", "rightOf", "behind", "inFrontOf")
)


class Unwordable(SoritesError):
    """An expression that has no natural wording with one reading."""


class Spellings(NamedTuple):
    written: tuple[str, ...]
    read: tuple[str, ...]


def spellings(*all_of_them: str | None) -> Spellings:
    cut = (*all_of_them, None).index(None)
    return Spellings(tuple(filter(None, all_of_them[:cut])), tuple(filter(None, all_of_them)))


class Quantifier(Enum):
    """Each is a type of restriction, and whether it is negated."""

    SOME = ex.Some, False
    NONE = ex.Some, True
    AT_LEAST = ex.Min, False
    FEWER_THAN = ex.Min, True
    AT_MOST = ex.Max, False
    MORE_THAN = ex.Max, True
    EXACTLY = ex.Exactly, False

    def of(self, role: ex.Role, count: int, filler: ex.Filler) -> ex.ClassExpression:
        kind, is_negated = self.value
        restriction = ex.Some(role, filler) if kind is ex.Some else kind(role, count, filler)
        return ex.Not(restriction) if is_negated else restriction


QUANTIFIERS = {
    Quantifier.SOME: spellings("a", "at least one", None, "any", "some"),
    Quantifier.NONE: spellings("no"),
    Quantifier.AT_LEAST: spellings("at least #", "# or more", None, "no fewer than #"),
    Quantifier.FEWER_THAN: spellings("fewer than #", None, "less than #"),
    Quantifier.AT_MOST: spellings("at most #", "no more than #", None, "# or fewer"),
    Quantifier.MORE_THAN: spellings("more than #"),
    Quantifier.EXACTLY: spellings("exactly #"),
}
PRONOUNS = {
    "something": Quantifier.SOME,
    "someone": Quantifier.SOME,
    "anything": Quantifier.SOME,
    "anyone": Quantifier.SOME,
    "nothing": Quantifier.NONE,
    "nobody": Quantifier.NONE,
}
AMOUNTS = {
    XSD + "minInclusive": spellings("at least", None, "no less than"),
    XSD + "minExclusive": spellings("more than", "over", None, "above", "greater than"),
    XSD + "maxInclusive": spellings("at most", "no more than"),
    XSD + "maxExclusive": spellings("less than", "under", None, "below", "fewer than"),
}
TIMES = {
    XSD + "minInclusive": spellings("no earlier than"),
    XSD + "minExclusive": spellings("later than", None, "after"),
    XSD + "maxInclusive": spellings("no later than"),
    XSD + "maxExclusive": spellings("earlier than", None, "before"),
}
YEARS = TIMES | {
    XSD + "minExclusive": spellings("after", None, "later than"),
    XSD + "maxExclusive": spellings("before", None, "earlier than"),
}
IN_THE_PHOTO = "in the photo"
HERE = spellings(
    "on the table",
    "shown on the table",
    None,
    "here",
    "in the picture",
    "in the image",
    IN_THE_PHOTO,
    "in the scene",
)
"""A picture also shows a backdrop, which is no part of its scene. So a question names the table."""
FRONTED = "Look at what is on the table."
"""Opens a question whose subject has a place, since "on the table behind the pot" reads badly."""
ABSENT = spellings(
    "missing from the table",
    None,
    "missing from the picture",
    "missing from the image",
    "missing here",
    "missing",
)
THINGS = ("thing", "things", "item", "items", "object", "objects", "individual", "individuals")
RELATIVES = ("that", "who", "which")
COUNTING_ONLY = "counting only those"
KNOWN_FALSE = "known not to"
CONDITION_LISTS: dict[type[ex.And | ex.Or], str] = {
    ex.And: "all of these conditions",
    ex.Or: "at least one of these conditions",
}
SAME_PERSON = "that person"

IT, THEM = SORITES + "it", SORITES + "them"
"""These stand for the thing that a hypothesis lacks, in "If we have no milk, which … can replace it?"."""


@dataclass(frozen=True, slots=True)
class SentencePattern:
    """A whole question. Slots in the plural take a plural verb."""

    kind: str
    form: str
    text: str
    written: bool
    strict: bool = False
    """Read before any synonym is tried, as all that a dataset may hold must be."""


def _templates(
    kind: str, form: str, *texts: str | None, stored: tuple[str, ...] = ()
) -> list[SentencePattern]:
    """`stored` are those that only datasets of format 1 hold."""
    written, read = spellings(*texts)
    return [
        SentencePattern(kind, form, text, text in written, text in written + stored) for text in read + stored
    ]


# {things} and {thing} are the subject. {are} and {is} are the condition as a verb phrase, {red} is one
# without its "are", and {contain} one that can follow "do". {never} is the opposite of the condition.
# {wanted} is the condition as a noun phrase: "something red", "a fruit that tastes sour".
TEMPLATES = (
    *_templates(
        QuestionKind.WHICH,
        "which",
        "Which {things} {are}?",
        "Which of the {things} {are}?",
        None,
        "Which are the {things} {that} {are}?",
        "Name the {things} {that} {are}",
        "List the {things} {that} {are}",
        "Identify the {things} {that} {are}",
    ),
    *_templates(
        QuestionKind.WHICH,
        "what",
        "What {things} {are}?",
        None,
        "What is the {thing} {that} {is}?",
        "What {is}?",
        "What is the name of the {thing} {that} {is}?",
        stored=("What are the {things} {that} {are}?", "What are the names of the {things} {that} {are}?"),
    ),
    *_templates(
        QuestionKind.COUNT,
        "how-many",
        "How many {things} {are}?",
        "How many of the {things} {are}?",
        None,
        "How many {things} are there {that} {are}?",
        "How many {things} {that} {are}?",
        "How many {things} are there?",
        "Count the {things} {that} {are}",
    ),
    *_templates(
        QuestionKind.EXISTS,
        "is-there",
        "Is there {a} {thing} {that} {is}?",
        "Is there at least one {thing} {that} {is}?",
        None,
        "Is there any {thing} {that} {is}?",
        "Is there {a} {thing}?",
        "Is any {thing} {red}?",
        "Does any {thing} {contain}?",
    ),
    *_templates(
        QuestionKind.EXISTS,
        "are-there",
        "Are there any {things} {that} {are}?",
        None,
        "Are there {things} {that} {are}?",
        "Are there any {things}?",
        "Are any of the {things} {red}?",
        "Do any of the {things} {contain}?",
    ),
    *_templates(
        QuestionKind.ALL,
        "are-all",
        "Are all the {things} {red}?",
        "Is every {thing} {red}?",
        "Is each {thing} {red}?",
        "Do all the {things} {contain}?",
        "Does every {thing} {contain}?",
        "Does each {thing} {contain}?",
        "Is it true that each {thing} {is}?",
        "Is it true that every {thing} {is}?",
        "Is it true that no {thing} {never}?",
        None,
        "Are all {things} {red}?",
        stored=(
            "Are all of the {things} {red}?",
            "Is it true of every {thing} that {it} {is}?",
            "Is each {thing} {something} {is}?",
            "Is every {thing} {something} {is}?",
        ),
    ),
    *_templates(
        QuestionKind.WHY,
        "why",
        "Why would the {thing} be the wrong choice if I want {wanted}?",
        None,
        "Why is the {thing} not {something} {is}?",
        stored=(
            "Why does the {thing} fail to qualify as {something} {is}?",
            "Why does the {thing} not count as {something} {is}?",
        ),
    ),
    *_templates(QuestionKind.WHICH, "if-then", "If I want {wanted}, then which {things} will do?"),
    *_templates(QuestionKind.COUNT, "if-then", "If I want {wanted}, then how many {things} will do?"),
    *_templates(
        QuestionKind.EXISTS, "if-then", "If I want {wanted}, then is there {a} {thing} {that} will do?"
    ),
)
LACKING = spellings("If we have no", "If we do not have", None, "If we run out of", "If we do not have any")
SUPPOSING = spellings("If we assume that", "Assuming that", None, "If we suppose that", "Suppose that", "If")
FORMS = {
    kind: tuple(dict.fromkeys(t.form for t in TEMPLATES if t.kind == kind))
    for kind in dict.fromkeys(template.kind for template in TEMPLATES)
}


def numeral(count: int) -> str:
    return NUMBER_WORDS[count] if count < len(NUMBER_WORDS) else str(count)


def count_of(token: str) -> int | None:
    if token in NUMBER_WORDS:
        return NUMBER_WORDS.index(token)
    return int(token) if token.isascii() and token.isdigit() and len(token) < 10 else None


def between(first: str, second: str) -> ex.ClassExpression:
    """What "between a and b" means: it does not say which of them is on the left."""
    return ex.Or(
        tuple(
            ex.And((ex.HasValue(RIGHT_OF, left), ex.HasValue(LEFT_OF, right)))
            for left, right in ((first, second), (second, first))
        )
    )


def ends_of(expression: ex.Filler) -> tuple[str, str] | None:
    """The two things, if this expression is `between` them."""
    match expression:
        case ex.Or((ex.And((ex.HasValue(_, str(first)), ex.HasValue(_, str(second)))), _)):
            return (first, second) if expression == between(first, second) else None
    return None


def is_place(expression: ex.Filler) -> bool:
    match expression:
        case ex.HasValue(role) | ex.Some(role):
            return role in PLACES
        case ex.And(operands):
            return all(map(is_place, operands))
    return ends_of(expression) is not None


def both(*expressions: ex.ClassExpression) -> ex.ClassExpression:
    return ex.all_of(part for expression in expressions for part in conjuncts(expression))


def substituted(expression: ex.ClassExpression, old: str, new: str) -> ex.ClassExpression:
    """With one individual in place of another, wherever it is the value of a clause at the top."""
    match expression:
        case ex.And(operands) | ex.Or(operands):
            return type(expression)(tuple(substituted(operand, old, new) for operand in operands))
        case ex.Not(operand):
            return ex.Not(substituted(operand, old, new))
        case ex.HasValue(role, value) if value == old:
            return ex.HasValue(role, new)
    return expression
