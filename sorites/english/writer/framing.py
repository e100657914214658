"""The sentences of rationales and premises that state no fact or axiom. `verify` looks for the same ones."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from sorites.english.writer.narration import Narrator, stopped
from sorites.english.writer.phrases import listed
from sorites.english.writer.questions import Writer
from sorites.logic import expressions as ex
from sorites.logic.normal_forms import is_positive

SO = "So "
SUPPOSED = "By the supposed rule, "
CONSIDER = "Consider only these kinds of thing, which may or may not be in the photo: "
COMPLETE = "The known facts are taken to be complete."


def closing(answer: Sequence[str]) -> str:
    return stopped(f"{SO}the answer is: {', '.join(answer)}")


def is_considered(label: str, premises: Sequence[str]) -> bool:
    """False for a thing that a question on a photograph does not list."""
    _, is_listing, things = "".join(premises[:1]).partition(CONSIDER)
    return not is_listing or f", {label.removesuffix('.')}," in f", {things.removesuffix('.')},"


class Framing:
    def __init__(self, writer: Writer, narrator: Narrator) -> None:
        self._writer, self._narrator, self._name = writer, narrator, narrator.lexicon.name

    def listing(self, things: Sequence[str]) -> str:
        return listed([self._name(each).definite for each in things], "and")

    def scope(self, subject: ex.ClassExpression, things: Sequence[str]) -> str:
        """ "The fruits on the table behind the pot are the fig and the pear."."""
        return self._all(self._writer.things(subject, len(things) > 1), things)

    def considered(self, things: Iterable[str]) -> str:
        """The first premise of a question on a photograph."""
        return stopped(f"{CONSIDER}{', '.join(sorted(self._name(each).label for each in things))}")

    def counts_as(self, words: str, thing: str) -> str:
        return stopped(f"Here {words} counts as {self._name(thing).indefinite}")

    def wanted(self, subject: ex.ClassExpression, clause: ex.ClassExpression, things: Sequence[str]) -> str:
        """All that a question about what is missing calls for."""
        many = len(things) > 1
        kind = self._writer.things(subject, many, on_the_table=False)
        return self._all(f"{kind} that {self._narrator.predicate(clause, many)}", things)

    def held(self, things: Sequence[str]) -> str:
        return stopped(f"Of these, the table holds {'only ' + self.listing(things) if things else 'none'}")

    def excepted(self, thing: str) -> str:
        return stopped(f"The question leaves out {self.listing([thing])}")

    def _all(self, words: str, things: Sequence[str]) -> str:
        opening = f"The {words} are" if len(things) > 1 else f"The only {words} is"
        return stopped(f"{opening} {self.listing(things)}")

    def closure(self, role: ex.Role, filler: ex.Filler, values: Collection[str]) -> ex.ClassExpression:
        """That these are all of a thing's values in the filler."""
        named = ex.OneOf(tuple(sorted(values, key=lambda each: self._name(each).label)))
        if filler == ex.THING or not isinstance(filler, ex.ClassExpression):
            return ex.Only(role, named)
        return ex.Not(ex.Some(role, ex.And((filler, ex.Not(named)))))

    def assumptions(self, clause: ex.Filler) -> Iterator[str]:
        """What is taken to be complete, so that premises can settle the clause either way."""
        if isinstance(clause, ex.DataRange | ex.OneOf) or clause == ex.THING:
            return
        if is_positive(clause) and not isinstance(clause, ex.And | ex.Or | ex.Min):
            yield _assuming(f"something {self._narrator.predicate(clause, False)}")
            return
        if isinstance(clause, ex.Restriction):
            yield _assuming(self._narrator.relation(clause.role))
        for part in ex.parts(clause):
            yield from self.assumptions(part)


def _assuming(claim: str) -> str:
    return f"Assume that {claim} only if these premises imply it."
