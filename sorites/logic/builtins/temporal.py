"""Protégé's `temporal:` built-ins on dates and times. They count calendar units, and compare in UTC."""

from collections.abc import Callable
from datetime import UTC, datetime
from fractions import Fraction
from functools import cache

from sorites.logic.builtins.base import (
    Builtin,
    WrongTypeError,
    exact_literal,
    function,
    integer,
    predicate,
    text,
    value,
)
from sorites.logic.builtins.dates import moment_literal
from sorites.logic.datatypes.numerals import simplest
from sorites.logic.datatypes.times import (
    DATE_TIME,
    DAY,
    LAYOUTS,
    Duration,
    Moment,
    read_moment,
    shifted,
)
from sorites.logic.terms import STRING, Literal, Term

_FINEST = "milliseconds"
_UNITS = {
    "years": Duration(12, 0), "months": Duration(1, 0), "days": Duration(0, DAY), "hours": Duration(0, 3600),
    "minutes": Duration(0, 60), "seconds": Duration(0, 1), _FINEST: Duration(0, Fraction(1, 1000)),
}  # fmt: skip
_KINDS = [kind for kind, layout in LAYOUTS.items() if "{year}" in layout]


@cache
def _now() -> str:
    """It stands still, so that a proof sees what the rule saw."""
    return datetime.now(UTC).isoformat(timespec=_FINEST)


def _moment(term: Term) -> Moment:
    if (found := value(term)).space in _KINDS:
        moment: Moment = found.datum
        return moment
    written = _now() if text(term) == "now" else text(term).strip()
    for moment in filter(None, (read_moment(kind, written) for kind in _KINDS)):
        return moment
    raise WrongTypeError


def _is_unit(term: Term) -> bool:
    return isinstance(term, Literal) and term.datatype == STRING and term.lexical.lower() in _UNITS


def _unit(term: Term) -> Duration:
    if not _is_unit(term):
        raise WrongTypeError
    return _UNITS[text(term).lower()]


def _granule(term: Term, unit: Duration) -> int:
    """The number of the year, day or other unit in which it lies."""
    in_utc = Moment(_moment(term).instant, 0)
    if unit.months:
        return (12 * in_utc.fields.year + in_utc.fields.month - 1) // unit.months
    return int(in_utc.local // unit.seconds)


def _duration(one: Term, other: Term, unit: Term) -> Literal:
    return exact_literal(abs(_granule(one, _unit(unit)) - _granule(other, _unit(unit))))


def _add(start: Term, count: Term, unit: Term) -> Literal:
    months, seconds = (integer(count) * part for part in _unit(unit))
    return moment_literal(
        shifted(_moment(start), Duration(int(months), simplest(Fraction(seconds)))), DATE_TIME
    )


def _relation(name: str, holds: Callable[[int, int, int], bool], fewest: int = 2) -> dict[str, Builtin]:
    """Of a time to another, or to the period between two. A unit may come last."""

    def verdict(*given: Term) -> bool:
        *times, unit = given if _is_unit(given[-1]) else (*given, Literal(_FINEST))
        if not fewest <= len(times) <= 3:
            raise WrongTypeError
        granules = [_granule(each, _unit(unit)) for each in times]
        return holds(granules[0], granules[1], granules[-1])

    return {
        name: predicate(verdict, fewest, 4),
        f"not{name.capitalize()}": predicate(lambda *given: not verdict(*given), fewest, 4),
    }


TEMPORAL = {
    "duration": function(_duration, 4),
    "add": function(_add, 4),
    **_relation("before", lambda time, start, _: time < start),
    **_relation("after", lambda time, _, end: time > end),
    **_relation("equals", lambda time, start, end: time == start == end),
    **_relation("during", lambda time, start, end: start < time < end, 3),
}
