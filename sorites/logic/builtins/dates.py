"""Dates, times and durations. Where a zone is needed and missing, it is UTC."""

import math
from collections.abc import Callable
from fractions import Fraction

from sorites.logic.builtins.arithmetic import half_up, number, quotient
from sorites.logic.builtins.base import (
    MANY,
    Builtin,
    NoResultError,
    Row,
    TooLargeError,
    check_digits,
    constructor,
    datum,
    exact_literal,
    function,
    integer,
    text,
    value,
)
from sorites.logic.datatypes import times
from sorites.logic.datatypes.facets import bound_in
from sorites.logic.datatypes.numerals import Exact, decimal_places
from sorites.logic.datatypes.times import DATE, DATE_TIME, DAY, TIME, Duration, Fields, Moment
from sorites.logic.datatypes.values import DAY_TIME, DURATION, RATIONAL, YEAR_MONTH
from sorites.logic.terms import Literal, Term

_FIELD_NAMES = {DATE_TIME: Fields._fields, DATE: Fields._fields[:3], TIME: Fields._fields[3:]}
_UNITS = {YEAR_MONTH: (12, 1), DAY_TIME: (DAY, 3600, 60, 1)}


def _amount(term: Term, kind: str) -> Exact:
    """A duration in months or in seconds, as its kind has it."""
    duration: Duration = datum(term, kind)
    return duration.months or duration.seconds


def _duration(amount: Exact, kind: str) -> Duration:
    check_digits(amount.numerator.bit_length())
    if kind == YEAR_MONTH:
        return Duration(half_up(amount), 0)
    return Duration(0, amount if decimal_places(amount) is not None else times.to_nanoseconds(amount))


def _duration_literal(amount: Exact, kind: str) -> Literal:
    check_digits(amount.denominator.bit_length())
    return Literal(
        times.write_duration(_duration(amount, kind), "P0M" if kind == YEAR_MONTH else "PT0S"), kind
    )


def moment_literal(moment: Moment, kind: str) -> Literal:
    if abs(moment.fields.year) >= 10**100:
        raise TooLargeError("100 digits in its year")
    return Literal(times.write_moment(kind, moment), kind)


def _exact(term: Term) -> Exact:
    found: Exact | float = bound_in(RATIONAL, number(term))
    if isinstance(found, float):
        raise NoResultError
    return found


def _zone(term: Term) -> int | None:
    if value(term).space == DURATION:
        minutes = Fraction(_amount(term, DAY_TIME), 60)
        if minutes.denominator == 1 and abs(minutes) <= times.WIDEST_ZONE:
            return int(minutes)
    elif times.is_zone(text(term)):
        return times.read_zone(text(term))
    raise NoResultError


def _moment_constructor(kind: str) -> Builtin:
    names = _FIELD_NAMES[kind]

    def build(*parts: Term) -> Literal:
        given = dict(zip(names, parts, strict=False))
        second = _duration(_exact(given.pop("second")), DAY_TIME).seconds if "second" in given else 0
        fields = Fields(**{name: integer(part) for name, part in given.items()}, second=second)
        moment = times.moment_at(fields, _zone(parts[-1]) if len(parts) > len(names) else None)
        if moment is None:
            raise NoResultError
        return moment_literal(moment, kind)

    def split(whole: Term) -> Row:
        moment: Moment = datum(whole, kind)
        fields = moment.fields._asdict()
        return *(exact_literal(fields[name]) for name in names), Literal(times.write_zone(moment.zone))

    return constructor(build, split, len(names) + 1, len(names) + 2)


def _duration_constructor(kind: str) -> Builtin:
    units = _UNITS[kind]

    def build(*parts: Term) -> Literal:
        last = _exact(parts[-1]) if kind == DAY_TIME else integer(parts[-1])
        larger = sum(integer(part) * unit for part, unit in zip(parts[:-1], units, strict=False))
        return _duration_literal(larger + last, kind)

    def split(whole: Term) -> Row:
        rest, parts = _amount(whole, kind), []
        for unit in units[:-1]:
            parts.append(math.trunc(Fraction(rest, unit)))
            rest -= parts[-1] * unit
        return tuple(map(exact_literal, (*parts, rest)))

    return constructor(build, split, len(units) + 1, len(units) + 1)


def _duration_arithmetic(kind: str, name: str) -> dict[str, Builtin]:
    def add(*operands: Term) -> Literal:
        return _duration_literal(sum(_amount(operand, kind) for operand in operands), kind)

    def subtract(left: Term, right: Term) -> Literal:
        return _duration_literal(_amount(left, kind) - _amount(right, kind), kind)

    def multiply(duration: Term, factor: Term) -> Literal:
        return _duration_literal(_amount(duration, kind) * _exact(factor), kind)

    def divide(duration: Term, divisor: Term) -> Literal:
        amount = _amount(duration, kind)
        if value(divisor).space == DURATION:
            return exact_literal(quotient(amount, _amount(divisor, kind)))
        if value(divisor).datum in (math.inf, -math.inf):
            return _duration_literal(0, kind)
        if not _exact(divisor):
            raise NoResultError
        return _duration_literal(Fraction(amount, _exact(divisor)), kind)

    return {
        f"add{name}s": function(add, 3, MANY),
        f"subtract{name}s": function(subtract, 3),
        # The standard and its vocabulary file disagree on which of these are plural.
        **dict.fromkeys((f"multiply{name}", f"multiply{name}s"), function(multiply, 3)),
        **dict.fromkeys((f"divide{name}", f"divide{name}s"), function(divide, 3)),
    }


def _shift(moment_kind: str, duration_kind: str, direction: int) -> Builtin:
    def result(start: Term, duration: Term) -> Literal:
        if direction > 0 and value(start).space == DURATION:
            start, duration = duration, start
        step = _duration(direction * _amount(duration, duration_kind), duration_kind)
        return moment_literal(times.shifted(datum(start, moment_kind), step), moment_kind)

    return function(result, 3)


def _seconds_between(later: Moment, earlier: Moment) -> Exact:
    return later.instant - earlier.instant


def _whole_months_between(later: Moment, earlier: Moment) -> int:
    if later.instant < earlier.instant:
        return -_whole_months_between(earlier, later)
    end, start = Moment(later.instant + 60 * (earlier.zone or 0), earlier.zone).fields, earlier.fields
    months = (end.year - start.year) * 12 + end.month - start.month
    return months - (times.shifted(earlier, Duration(months, 0)).instant > later.instant)


def _difference(moment_kind: str, duration_kind: str) -> Builtin:
    between: Callable[[Moment, Moment], Exact]
    between = _whole_months_between if duration_kind == YEAR_MONTH else _seconds_between
    return function(
        lambda left, right: _duration_literal(
            between(datum(left, moment_kind), datum(right, moment_kind)), duration_kind
        ),
        3,
    )


DATES = {
    "yearMonthDuration": _duration_constructor(YEAR_MONTH),
    "dayTimeDuration": _duration_constructor(DAY_TIME),
    "dateTime": _moment_constructor(DATE_TIME),
    "date": _moment_constructor(DATE),
    "time": _moment_constructor(TIME),
    **_duration_arithmetic(YEAR_MONTH, "YearMonthDuration"),
    **_duration_arithmetic(DAY_TIME, "DayTimeDuration"),
    "subtractDates": _difference(DATE, DAY_TIME),
    "subtractTimes": _difference(TIME, DAY_TIME),
    "subtractDateTimesYieldingYearMonthDuration": _difference(DATE_TIME, YEAR_MONTH),
    "subtractDateTimesYieldingDayTimeDuration": _difference(DATE_TIME, DAY_TIME),
    "addYearMonthDurationToDateTime": _shift(DATE_TIME, YEAR_MONTH, 1),
    "addDayTimeDurationToDateTime": _shift(DATE_TIME, DAY_TIME, 1),
    "subtractYearMonthDurationFromDateTime": _shift(DATE_TIME, YEAR_MONTH, -1),
    "subtractDayTimeDurationFromDateTime": _shift(DATE_TIME, DAY_TIME, -1),
    "addYearMonthDurationToDate": _shift(DATE, YEAR_MONTH, 1),
    "addDayTimeDurationToDate": _shift(DATE, DAY_TIME, 1),
    "subtractYearMonthDurationFromDate": _shift(DATE, YEAR_MONTH, -1),
    "subtractDayTimeDurationFromDate": _shift(DATE, DAY_TIME, -1),
    "addDayTimeDurationToTime": _shift(TIME, DAY_TIME, 1),
    "subtractDayTimeDurationFromTime": _shift(TIME, DAY_TIME, -1),
}
