import csv
from io import StringIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from swarmfit._core import formats

SEPARATORS = ";\t|, "


def separator_of(lines):
    return formats.separator_of("\n".join(lines).replace("\r", "").encode())


@pytest.mark.parametrize(
    ("line", "mark"),
    [
        ("1,5;2,5", ";"),
        ("a;b;c;1,5", ";"),
        ("21,5 °C;40,1%", ";"),
        ("1 234,5;2 345,6", ";"),
        ("1,5\t2,5", "\t"),
        ("1,\t2,\t3", ","),
        ("1, 2, 3", ","),
        ("1,tea,2,3,;", ","),
        ("1 234,2 345", ","),
        ("lot 1 of 2,5", ","),
        ("1 May 2024 10:00,5", ","),
        ('a.csv,"dry; cracked"', ","),
        ('"1,5","2,5"', ","),
        ("1,5 2,5", " "),
        ("tea   1,5   2,5", " "),
        ('"green tea" 1,5', " "),
        ("tea hot 1,5 2,5", " "),
        ("green tea\t1,5\t2,5", "\t"),
        ("900,5 -0,1", " "),
        ("1 | 2", "|"),
        ("high,lot 1", ","),
        ("1.5", ";"),
    ],
)
def test_a_line(line, mark):
    assert separator_of([line]) == mark


def test_a_mark_in_a_few_lines_is_no_separator():
    assert separator_of(["file,kind", "a,tea", "b,green; dried", "c,rum"]) == ","


def test_a_heading_does_not_cut_a_single_column():
    assert separator_of(["Gas (ppm)", "412", "415", "409"]) != " "


def test_settings_with_another_mark_do_not_outvote_the_table():
    assert separator_of([*(f"Gain {i}: 5" for i in range(60)), *["900\t0.5"] * 8]) == "\t"


@given(
    st.sampled_from(SEPARATORS),
    st.sampled_from(".,"),
    st.lists(st.sampled_from(["tea", "green tea", "a, b", "x;y", "2024-05-01 10:00"]), max_size=2),
    st.lists(st.floats(-99, 99), min_size=2, max_size=9),
)
def test_what_the_csv_module_writes(mark, decimal, words, values):
    text = StringIO()
    numbers = [f"{value:.2f}".replace(".", decimal) for value in values]
    csv.writer(text, delimiter=mark).writerow(words + numbers)
    assert separator_of([text.getvalue()]) == mark
