"""Each built-in against the results that XPath's Functions and Operators prescribes."""

from decimal import Decimal as D

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sorites.logic.builtins import BUILTINS, Undecided, strings
from sorites.logic.datatypes.values import identity, is_understood
from sorites.logic.namespaces import RDF, SWRLB
from sorites.logic.terms import ListTerm, Literal
from tests.logic.literals import term

NAN, INF, MINUS_INF, MINUS_ZERO = "NaN^^double", "INF^^double", "-INF^^double", "-0^^double"
ERROR = None


def _typed(datatype):
    return lambda text: f"{text}^^{datatype}"


ym, dt, stamp = _typed("yearMonthDuration"), _typed("dayTimeDuration"), _typed("dateTime")
date, time, uri, single = _typed("date"), _typed("time"), _typed("anyURI"), _typed("float")
BASE = uri("urn-like://a/b/c/d;p?q")

# name: (argument lists that satisfy it, those that do not)
PREDICATES = {
    "equal": (
        [
            (1, D("1.00")), (1, single("1")), (D("0.1"), 0.1), (0.0, MINUS_ZERO), ("a", uri("a")),
            (stamp("2002-04-02T12:00:00-01:00"), stamp("2002-04-02T17:00:00+04:00")),
            (ym("P1Y"), "P12M^^duration"), ("<urn:a>", "<urn:a>"), ([1, "a"], [D("1.0"), "a"]),
        ],
        [(1, "1"), (NAN, NAN), (single("0.1"), 0.1), ("a", "a@@en"), (True, 1), ("<urn:a>", uri("urn:a"))],
    ),
    "notEqual": (
        [(1, D("1.001")), (NAN, NAN), (1, "1"), ("<urn:a>", "<urn:b>"), (ym("P1Y"), dt("P365D"))],
        [(1, 1.0), ("<urn:a>", "<urn:a>"), ("1^^urn:x:unit", "01^^urn:x:unit")],
    ),
    "lessThan": (
        [
            (2, 10), ("10", "2"), ("Z", "a"), (False, True), (10**30, 10**30 + 1), ("a@@en", "b@@en"),
            (date("2004-12-25Z"), date("2004-12-25-05:00")), (dt("PT23H"), dt("P1D")),
        ],
        [(2, 2), (NAN, 1), (1, "2"), ("a@@en", "b@@fr"), (dt("P1D"), ym("P1Y")), ("<urn:a>", "<urn:b>")],
    ),
    "lessThanOrEqual": ([(2, 2.0), (MINUS_INF, 0)], [(3, 2), (NAN, NAN)]),
    "greaterThan": ([(D("2.5"), 2), (time("12:00:00-05:00"), time("16:00:00Z"))], [(2, 2), (1, NAN)]),
    "greaterThanOrEqual": ([(2, 2), ("b", "a")], [(1, 2),
    (date("2000-01-01"), stamp("1999-01-01T00:00:00"))]),
    "stringEqualIgnoreCase": ([("Straße", "STRASSE")], [("a", "b"), (1, 1)]),
    "contains": ([("tattoo", "t"), ("", ""), ("tattoo@@en", "too")], [("tattoo", "ttt"), ("tattoo", "T")]),
    "containsIgnoreCase": ([("tattoo", "TOO")], [("too", "TATTOO")]),
    "startsWith": ([("tattoo", "tat"), ("tattoo", "")], [("tattoo", "att")]),
    "endsWith": ([("tattoo", "too")], [("tattoo", "atto")]),
    "matches": (
        [
            ("abracadabra", "bra"), ("abracadabra", "^a.*a$"), ("a\nb", "^b$", "m"), ("a\nb", "a.b", "s"),
            ("FIG", "fig", "i"), ("ab", "a b", "x"), ("a b", "a[ ]b", "x"), ("abab", r"^(ab)\1$"),
            ("a.", ".", "q"),
        ],
        [("abracadabra", "^bra"), ("a\n", "a$"), ("a\nb", "a.b"), ("a", "("), ("a", "a", "z"),
        ("a", ".", "q")],
    ),
    "sublist": ([([1, 2, 3], [2, 3]), ([1], [])], [([1, 2, 3], [1, 3]), ([2], [2, 3]), (1, [])]),
    "empty": ([([],)], [([1],), ("",)]),
}  # fmt: skip

# name: (result, operands...)
FUNCTIONS = {
    "booleanNot": [(False, True), (True, "0^^boolean"), (ERROR, 1)],
    "add": [
        (6, 1, 2, 3), (D("0.3"), D("0.1"), D("0.2")), (0.30000000000000004, 0.1, 0.2),
        (single("3"), 1, single("2")),
        (single("16777216"), single("16777216"), 1), (2**63, f"{2**63 - 1}^^long", 1), (NAN, INF, MINUS_INF),
        ("1/2^^rational", "1/3^^rational", "1/6^^rational"), (ERROR, 1, "2"), (ERROR, True, 1),
    ],
    "subtract": [(-1, 2, 3), (D("0.1"), 1, D("0.9")), (1.5, 2, 0.5)],
    "multiply": [(24, 2, 3, 4), (single("12"), single("1.0"), 12), (INF, 1e308, 10), (INF, 10**400, 1.0)],
    "divide": [
        (D("3.5"), 7, 2), (2, 6, 3), (D("0." + "3" * 28), 1, 3), (ERROR, 1, 0), (INF, 1.0, 0),
        (MINUS_INF, 1, MINUS_ZERO), (NAN, 0.0, 0),
    ],
    "integerDivide": [
        (3, 10, 3), (-1, 3, -2), (-1, -3, 2), (1, -3, -2), (-1, D("-3.5"), 3), (5, 31.0, 6), (0, 3, INF),
        (ERROR, 1.0, 0), (ERROR, INF, 1),
    ],
    "mod": [
        (1, 10, 3), (0, 6, -2), (-1, -7, 3), (1, 7, -3), (D("0.9"), D("4.5"), D("1.2")), (3.0, 123.0, 6.0),
        (ERROR, 1, 0), (NAN, 1.0, 0), (3.0, 3, INF),
    ],
    "pow": [
        (8, 2, 3), (-8, -2, 3), (D("0.125"), 2, -3), (1, 0, 0), (4.0, 16, D("0.5")), (D("2.25"), D("1.5"), 2),
        (NAN, -2.5, 2.00000001), (INF, 0.0, -3), (MINUS_INF, MINUS_ZERO, -3), (INF, 10.0, 10**9),
        (1, 1, 10**50),
        (ERROR, 0, -1),
    ],
    "unaryPlus": [(-3, -3), (ERROR, "3")],
    "unaryMinus": [(-3, 3), (0, 0), (MINUS_ZERO, 0.0)],
    "abs": [(D("10.5"), D("-10.5")), (INF, MINUS_INF)],
    "ceiling": [(11, D("10.5")), (-10, D("-10.5")), (MINUS_ZERO, -0.5), (NAN, NAN)],
    "floor": [(10, D("10.5")), (-11, D("-10.5")), (single("2"), single("2.9"))],
    "round": [
        (3, D("2.5")), (2, D("2.4999")), (-2, D("-2.5")), (0.0, 0.49999999999999994), (MINUS_ZERO, -0.5),
        (D("1.13"), D("1.125"), 2), (8500, 8452, -2),
    ],
    "roundHalfToEven": [
        (0, D("0.5")), (2, D("1.5")), (2, D("2.5")), (3567.81, 3567.812, 2), (0.0, 4.7564e-3, 2),
        (35600, D("35612.25"), -2), (single("150.01"), single("150.015"), 2),
    ],
    "sin": [(0.0, 0), (1.0, 1.5707963267948966), (NAN, INF)],
    "cos": [(1.0, 0), (-1.0, 3.141592653589793)],
    "tan": [(MINUS_ZERO, MINUS_ZERO), (pytest.approx(1), 0.7853981633974483)],
    "stringConcat": [
        ("ungrateful", "un", "grateful"), ("a", "a@@en"),
        ("1 1.5 2 true", "01^^int", " ", D("1.50"), " ", 2.0, " ", True),
        ("1.0E6/0.1", 1e6, "/", single("0.1")), (ERROR, "a", "<urn:a>"),
    ],
    "substring": [
        (" car", "motor car", 6), ("ada", "metadata", 4, 3), ("234", "12345", D("1.5"), D("2.6")),
        ("12", "12345", 0, 3),
        ("", "12345", 5, -3), ("1", "12345", -3, 5), ("", "12345", NAN, 3), ("12345", "12345", -42, INF),
        ("", "12345", MINUS_INF, INF), (ERROR, 12345, 1),
    ],
    "stringLength": [(0, ""), (2, "a🍋"), (ERROR, 12)],
    "normalizeSpace": [("a b\xa0", " \ta\r\n  b\xa0 ")],
    "upperCase": [("ABCD0SS", "abCd0ß")],
    "lowerCase": [("abc!d", "ABc!D")],
    "translate": [("BAr", "bar", "abc", "ABC"), ("AAA", "--aaa--", "abc-", "ABC"), ("x", "a", "aa", "xy")],
    "substringBefore": [
        ("t", "tattoo", "attoo"), ("", "tattoo", "tatto"), ("", "tattoo", "x"), ("", "a", ""),
    ],
    "substringAfter": [("too", "tattoo", "tat"), ("", "tattoo", "x"), ("a", "a", "")],
    "replace": [
        ("a*cada*", "abracadabra", "bra", "*"), ("*c*bra", "abracadabra", "a.*?a", "*"),
        ("abbraccaddabbra", "abracadabra", "a(.)", "a$1$1"), ("carted", "darted", "^(.*?)d(.*)$", "$1c$2"),
        ("[1=ab][2=]cd", "abcd", "(ab)|(a)", "[1=$1][2=$2]"), ("a0$\\", "a", "(a)", r"$10\$\\"),
        ("b", "A", "a", "b", "i"), (ERROR, "abracadabra", ".*?", "$1"), (ERROR, "a", "a", "$"),
        (ERROR, "a", "a", r"\n"),
    ],
    "yearMonthDuration": [(ym("P2Y2M"), 1, 14), (ym("-P1Y"), -1, 0), (ERROR, 1, D("0.5"))],
    "dayTimeDuration": [(dt("P2DT1H3M4.5S"), 1, 25, 3, D("4.5"))],
    "dateTime": [
        (stamp("2001-02-03T04:05:06.5-05:00"), 2001, 2, 3, 4, 5, D("6.5"), "-05:00"),
        (stamp("2001-02-03T04:05:06"), 2001, 2, 3, 4, 5, 6), (ERROR, 2001, 2, 3, 4, 60, 0),
    ],
    "date": [
        (date("2003-03-13"), 2003, 3, 13), (date("2004-04-14+01:00"), 2004, 4, 14, "+01:00"),
        (date("0800-12-25+01:00"), 800, 12, 25, dt("PT1H")), (ERROR, 2001, 2, 29), (ERROR, 2001, 1, 1, "CET"),
    ],
    "time": [(time("04:05:06Z"), 4, 5, 6, "Z"), (time("04:05:06"), 4, 5, 6, ""), (ERROR, 25, 0, 0)],
    "addYearMonthDurations": [(ym("P6Y2M"), ym("P2Y11M"), ym("P3Y3M")), (ERROR, ym("P1Y"), dt("P1D"))],
    "subtractYearMonthDurations": [(ym("-P4M"), ym("P2Y11M"), ym("P3Y3M"))],
    "multiplyYearMonthDuration": [(ym("P6Y9M"), ym("P2Y11M"), 2.3), (ERROR, ym("P1Y"), NAN)],
    "divideYearMonthDuration": [
        (ym("P1Y11M"), ym("P2Y11M"), D("1.5")), (D("-2.5"), ym("P3Y4M"), ym("-P1Y4M")), (ERROR, ym("P1Y"), 0),
    ],
    "addDayTimeDurations": [(dt("P8DT5M"), dt("P2DT12H5M"), dt("P5DT12H"))],
    "subtractDayTimeDurations": [(dt("P1DT1H30M"), dt("P2DT12H"), dt("P1DT10H30M"))],
    "multiplyDayTimeDuration": [(dt("PT4H33M"), dt("PT2H10M"), 2.1)],
    "divideDayTimeDuration": [
        (dt("PT17H40M7S"), dt("P1DT2H30M10.5S"), D("1.5")), (175991, dt("P2DT53M11S"), dt("PT1S")),
        (dt("PT0.333333333S"), dt("PT1S"), 3), (dt("PT0S"), dt("P1D"), INF),
    ],
    "subtractDates": [
        (dt("P337D"), date("2000-10-30"), date("1999-11-28")),
        (dt("P5DT7H"), date("2000-10-15-05:00"), date("2000-10-10+02:00")),
    ],
    "subtractTimes": [
        (dt("PT0S"), time("11:00:00-05:00"), time("21:30:00+05:30")),
        (dt("P1D"), time("17:00:00-06:00"), time("08:00:00+09:00")),
        (dt("-PT23H59M59S"), time("24:00:00"), time("23:59:59")),
    ],
    "subtractDateTimesYieldingYearMonthDuration": [
        (ym("P11M"), stamp("2000-10-30T11:12:00"), stamp("1999-11-28T09:00:00")),
        (ym("P17Y11M"), stamp("2018-05-09T00:00:00"), stamp("2000-05-10T00:00:00")),
        (ym("-P18Y"), stamp("2000-05-10T00:00:00"), stamp("2018-05-10T00:00:00")),
    ],
    "subtractDateTimesYieldingDayTimeDuration": [
        (dt("P337DT2H12M"), stamp("2000-10-30T06:12:00-05:00"), stamp("1999-11-28T09:00:00Z")),
    ],
    "addYearMonthDurationToDateTime": [
        (stamp("2001-12-30T11:12:00"), stamp("2000-10-30T11:12:00"), ym("P1Y2M")),
    ],
    "addDayTimeDurationToDateTime": [
        (stamp("2000-11-02T12:27:00"), stamp("2000-10-30T11:12:00"), dt("P3DT1H15M")),
    ],
    "subtractYearMonthDurationFromDateTime": [
        (stamp("1999-08-30T11:12:00"), stamp("2000-10-30T11:12:00"), ym("P1Y2M")),
    ],
    "subtractDayTimeDurationFromDateTime": [
        (stamp("2000-10-27T09:57:00"), stamp("2000-10-30T11:12:00"), dt("P3DT1H15M")),
    ],
    "addYearMonthDurationToDate": [
        (date("2001-12-30"), date("2000-10-30"), ym("P1Y2M")),
        (date("10000-02-29"), date("9999-12-31"), ym("P2M")),
    ],
    "addDayTimeDurationToDate": [(date("2004-11-01Z"), date("2004-10-30Z"), dt("P2DT2H30M0S"))],
    "subtractYearMonthDurationFromDate": [
        (date("1999-02-28Z"), date("2000-02-29Z"), ym("P1Y")),
        (date("1999-09-30-05:00"), date("2000-10-31-05:00"), ym("P1Y1M")),
    ],
    "subtractDayTimeDurationFromDate": [(date("2000-10-26"), date("2000-10-30"), dt("P3DT1H15M"))],
    "addDayTimeDurationToTime": [(time("02:27:00+03:00"), time("23:12:00+03:00"), dt("P1DT3H15M"))],
    "subtractDayTimeDurationFromTime": [(time("22:10:00-05:00"), time("08:20:00-05:00"), dt("P23DT10H10M"))],
    "resolveURI": [
        *(
            (uri("urn-like://" + result), relative, BASE)
            for relative, result in {
                "g": "a/b/c/g", "../g": "a/b/g", "../../../g": "a/g", "/g": "a/g", "//g": "g", "..": "a/b/",
                "?y": "a/b/c/d;p?y", "#s": "a/b/c/d;p?q#s", "": "a/b/c/d;p?q", "./g/.": "a/b/c/g/",
            }.items()
        ),
        (uri("g:h"), "g:h", BASE), (ERROR, "g", "no/scheme"),
    ],
    "anyURI": [
        (uri("http://example.org:80/a?b#c"), "http", "example.org", 80, "/a", "b", "c"),
        (uri("urn:a"), "urn", "", "", "a", "", ""),
    ],
    "listConcat": [([1, "<urn:a>", 1], [1], [], ["<urn:a>", 1]), (ERROR, [1], 2)],
    "listIntersection": [([2, 3], [1, 2, 3], [3, D("2.0")])],
    "listSubtraction": [([1], [1, 2, 3], [3, 2.0])],
    "length": [(2, [1, [2, 3]]), (0, [])],
    "first": [(1, [1, 2]), (ERROR, [])],
    "rest": [([2], [1, 2]), (ERROR, [])],
}  # fmt: skip
for _name in ("multiplyYearMonth", "divideYearMonth", "multiplyDayTime", "divideDayTime"):
    FUNCTIONS[_name + "Durations"] = FUNCTIONS[_name + "Duration"]

GENERATORS = {
    "tokenize": [
        (["red", "green", "blue"], "red, green,blue", r",\s*"),
        (["", "r", "c"], "abracad", "(ab)|(ad)|a"),
        ([], "", ","),
        ([], "abba", ".?"),
    ],
    "member": [([1, "<urn:a>"], [1, "<urn:a>", 1]), ([], [])],
}


def solve(name, *arguments):
    return BUILTINS[SWRLB + name].solve([term(argument) for argument in arguments])


def canonical(found):
    return identity(found) if isinstance(found, Literal) else found


def test_every_builtin_has_cases():
    standard = {it for it in BUILTINS if it.startswith(SWRLB)}
    assert {SWRLB + name for name in PREDICATES | FUNCTIONS | GENERATORS} == standard
    assert len(standard) == 79 + 4  # with both spellings of four


@pytest.mark.parametrize("name", PREDICATES)
def test_predicate(name):
    satisfying, failing = PREDICATES[name]
    assert [case for case in satisfying if solve(name, *case) != [tuple(map(term, case))]] == []
    assert [case for case in failing if solve(name, *case)] == []


@pytest.mark.parametrize("name", FUNCTIONS)
def test_function(name):
    for expected, *operands in FUNCTIONS[name]:
        results = [canonical(row[0]) for row in solve(name, None, *operands)]
        if expected is ERROR:
            assert results == [], operands
        elif isinstance(expected, type(pytest.approx(0))):
            assert [float(result.lexical) for result in results] == [expected]
        else:
            assert results == [canonical(term(expected))], operands
            assert bool(solve(name, expected, *operands)) == (expected != NAN), operands
            assert solve(name, "something else", *operands) == []


@pytest.mark.parametrize("name", GENERATORS)
def test_generator(name):
    for expected, *operands in GENERATORS[name]:
        assert [row[0] for row in solve(name, None, *operands)] == list(map(term, expected))
        assert all(solve(name, each, *operands) for each in expected)
        assert solve(name, "something else", *operands) == []


@pytest.mark.parametrize(
    ("name", "whole", "parts"),
    [
        ("date", date("2001-01-02"), (2001, 1, 2)),
        ("date", date("2002-02-02Z"), (2002, 2, 2)),
        ("date", date("2002-02-02Z"), (2002, 2, 2, "Z")),
        ("date", date("-0044-03-15"), (-44, 3, 15, "")),
        ("time", time("04:05:06.5-05:30"), (4, 5, D("6.5"), "-05:30")),
        ("dateTime", stamp("1999-12-31T24:00:00Z"), (2000, 1, 1, 0, 0, 0, "Z")),
        ("yearMonthDuration", ym("-P15M"), (-1, -3)),
        ("dayTimeDuration", dt("PT49H1.5S"), (2, 1, 0, D("1.5"))),
        ("anyURI", uri("http://example.org:80/a?b#c"), ("http", "example.org", 80, "/a", "b", "c")),
        ("anyURI", uri("http://[::1]/"), ("http", "[::1]", "", "/", "", "")),
        ("booleanNot", True, (False,)),
        ("equal", 3, (3,)),
    ],
)
def test_running_backwards(name, whole, parts):
    unbound = [None] * len(parts)
    assert solve(name, whole, *unbound) == [tuple(map(term, (whole, *parts)))]
    assert solve(name, whole, parts[0], *unbound[1:])
    assert solve(name, whole, 777, *unbound[1:]) == []


def test_a_bound_result_is_compared_by_value_and_kept_as_given():
    assert solve("add", single("3.0"), 1, 2) == [(term(single("3.0")), term(1), term(2))]


def test_nil_is_the_empty_list():
    assert BUILTINS[SWRLB + "length"].solve([None, RDF + "nil"]) == [(term(0), RDF + "nil")]


def test_arities_and_modes():
    add, less, day = (BUILTINS[SWRLB + name] for name in ("add", "lessThan", "date"))
    assert [add.accepts(n) for n in (2, 3, 9)] == [False, True, True]
    assert [less.accepts(n) for n in (1, 2, 3)] == [False, True, False]
    assert add.can_solve((False, True, True))
    assert not add.can_solve((True, False, True))
    assert not less.can_solve((False, True))
    assert day.can_solve((True, False, True, False))
    assert not day.can_solve((False, False, True, True))


@pytest.mark.parametrize(
    "call",
    [
        ("pow", 9, 9**99),
        ("pow", D("0.5"), -(10**9)),
        ("multiply", 10**3000, 10**3000),
        ("round", 1, 10**400),
        ("stringConcat", "a" * 600_000, "a" * 600_000),
        ("replace", "a" * 2000, "a", "b" * 2000),
        ("listConcat", *[[1] * 1000] * 11),
        ("addYearMonthDurationToDate", date("2000-01-01"), ym(f"P{10**200}Y")),
    ],
    ids=lambda call: call[0],
)
def test_an_absurd_result_is_undecided_rather_than_false(call):
    rows = solve(call[0], None, *call[1:])
    assert rows == []
    assert isinstance(rows, Undecided)
    assert "more than" in rows.reason


def test_endless_backtracking_is_undecided(monkeypatch):
    monkeypatch.setattr(strings, "PATIENCE", 0.01)
    assert isinstance(solve("matches", "a" * 80 + "cb", "^(a|aa)+(b|bb)"), Undecided)
    assert not isinstance(solve("matches", "c", "a"), Undecided)


_AWKWARD = [
    *(None, 0, -1, 2, 24, 10**400, D("0.5"), "1/3^^rational", 0.0, 1e308, 5e-324, NAN, INF, single("3e38")),
    *("", "(", "a", "$9", "Z", "a@@en", True, "x^^integer", "1^^urn:x:unit", "<urn:a>", [], [1, [2]], BASE),
    *(
        date("2000-01-31"),
        time("23:00:00+14:00"),
        stamp("0000-01-01T00:00:00Z"),
        ym("-P1M"),
        dt("PT0.5S"),
        dt("PT0S"),
    ),
]


@pytest.mark.slow
@settings(max_examples=1000)
@given(st.lists(st.sampled_from(_AWKWARD), min_size=1, max_size=7), st.booleans())
def test_no_arguments_make_a_builtin_raise_or_write_an_ill_typed_literal(operands, alike):
    arguments = [None, *map(term, operands[:1] * len(operands) if alike else operands)]
    for builtin in BUILTINS.values():
        for row in builtin.solve(arguments):
            assert row[0] in arguments or isinstance(row[0], ListTerm) or is_understood(row[0])
