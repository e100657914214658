"""What a numeric property's name says of its numbers: a unit, a thing that is counted, or a year."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from sorites.english import dictionary as dic
from sorites.logic.terms import Literal

_UNITS = (
    "kg|g|mg|lb|lbs|km|m|cm|mm|ml|kmh|kph|mph|kcal|kw|hp|gb|mb|usd|eur|gbp|grams|kilograms|tonnes|"
    "meters|metres|kilometers|kilometres|liters|litres|miles|feet|inches|years|days|hours|minutes|seconds|"
    "dollars|euros"
)
_CAPITALS = {"kmh": "km/h", "kw": "kW"} | {unit: unit.upper() for unit in ("gb", "mb", "usd", "eur", "gbp")}
_COUNTED = re.compile(r"(?:number of|num of|num|no of|count of) (.+)|(.+) count")
_MEASURED = re.compile(rf"(.+?) (?:in )?\(?({_UNITS})\)?", re.IGNORECASE)
_YEAR = re.compile(r"1\d{3}|2[01]\d\d")
# Events whose number can only be a year, however early. Those of the second set have no passive.
_EVENTS = frozenset(
    {"born", "built", "closed", "discovered", "established", "founded", "invented", "opened", "published"}
    | {"released"}
)
_ACTIVE_EVENTS = frozenset(
    {"appeared", "arrived", "began", "debuted", "died", "graduated", "joined", "occurred"}
)


class Quantity(Enum):
    AMOUNT = auto()
    COUNT = auto()
    YEAR = auto()


class Measure(NamedTuple):
    quantity: Quantity
    pattern: str
    noun: str
    unit: str = ""


def are_years(values: Sequence[Literal]) -> bool:
    return bool(values) and all(_YEAR.fullmatch(value.lexical) for value in values)


def measure_of(words: list[str], values: Sequence[Literal] = ()) -> Measure | None:
    """
    >>> [measure_of(name.split())[1:] for name in ("has weight Kg", "number of legs")]
    [('has a weight of {}', 'weight', 'kg'), ('has {}', 'number of legs', 'legs')]
    """
    words = words[words[0] == "has" :]
    name = " ".join(words)
    if found := _COUNTED.fullmatch(name):
        return Measure(Quantity.COUNT, "has {}", name, dic.pluralized(found[1] or found[2]))
    if (found := _MEASURED.fullmatch(name)) and dic.is_noun(dic.head_of(found[1])):
        unit = _CAPITALS.get(found[2].lower(), found[2].lower())
        return Measure(Quantity.AMOUNT, f"has {dic.with_article(found[1])} of {{}}", found[1], unit)
    return None if "per" in words else _year_of(words, values)


def _year_of(words: list[str], values: Sequence[Literal]) -> Measure | None:
    name = " ".join(words)
    event = [word for word in words if word not in ("year", "in", "is", "was")]
    verb = event[-1] if event and all(word in ("first", "last") for word in event[:-1]) else ""
    is_known = verb in _EVENTS | _ACTIVE_EVENTS
    # "completed in" may be given in seconds, and "published" may be a count.
    is_dated = "year" in words or are_years(values) or (is_known and words[-1] == "in")
    if is_dated and (is_known or (verb and dic.is_participle(verb))):
        pattern = " ".join(["was"] * (verb not in _ACTIVE_EVENTS) + [*event, "{}"])
        return Measure(Quantity.YEAR, pattern, name if "year" in words else f"year {' '.join(event)}")
    if dic.head_of(name) == "year":
        return Measure(Quantity.YEAR, f"has {dic.with_article(name)} {{}}", name)
    return None
