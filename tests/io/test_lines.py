import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from swarmfit.io._cells import parse_reading

NAMES = ("MQ2", "MQ3")


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("12.5,-3", None),
        ("12.5, -3,", None),
        ("12.5,\t-3", None),
        ("12.5\t-3", None),
        ("12.5   -3", None),
        ("12,5;-3", None),
        ("1.25e1 | -3", None),
        ("[12.5, -3]", None),
        ("12:00:01.123 -> 12.5,-3", None),
        ("2026-03-01T12:00:01Z,12.5,-3", None),
        ("[12:00:01:123] 12.5,-3", None),
        ("12:00:01 12.5 \N{MINUS SIGN}3", None),
        ('"12.5","-3"', None),
        ("(12.5, -3)", None),
        ("[01/05 12:00:01] 12.5,-3", None),
        ("12:00:01.123 > [12.5 -3]", None),
        ("MQ2: 12.5 %\tMQ3: -3 *C, ok", NAMES),
        ("2026-03-01 12:00:01 - MQ2: 12.5, MQ3: -3", NAMES),
        ("MQ2:12.5,MQ3:-3", NAMES),
        ("MQ2:12.5 MQ3:-3", NAMES),
        ("MQ2 = 12.5\tMQ3 = -3", NAMES),
        ("MQ2: 12.5 ppm  MQ3: -3 mV", NAMES),
        ("MQ2: 12.5%; MQ3: -3°C;", NAMES),
        ("Gas level: 12.5, Temp (C): -3", ("Gas level", "Temp (C)")),
        ('{"MQ2": 12.5, "state": "ok", "on": true, "MQ3": -3}', NAMES),
        ('{"gas": [12.5], "air": {"T": -3}}', ("gas.1", "air.T")),
    ],
)
def test_what_boards_print(line, names):
    reading = parse_reading(line)
    assert (list(map(float, reading.cells)), reading.names) == ([12.5, -3], names)


@pytest.mark.parametrize(
    "line",
    [
        "Ready",
        "1,,2",
        "1,nan",
        "1,ovf",
        "1e999",
        "1_0",
        "1.2.3",
        "a:1,a:2",
        "a:1,b:",
        "a:1x2:",
        '{"a":1',
        "[1,null]",
        "[]",
        "(1.5)",
        "a:1,b:nan",
        "[" * 9000,
        "a " * 8000 + ":",
        "1,2\ufffd",
    ],
    ids=lambda line: line[:12],
)
def test_other_lines_are_no_readings(line):
    assert parse_reading(line) is None


@given(st.text('0123456789.,;:=e-+ \t{}[]"ab', min_size=1))
def test_any_line_gives_finite_numbers_or_nothing(line):
    reading = parse_reading(line)
    assert reading is None or all(math.isfinite(float(cell)) for cell in reading.cells)
