"""The core's parser, against the csv module, pandas and Python's own numbers."""

import csv
import math
from io import StringIO

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from swarmfit._core import formats
from swarmfit.io._cells import Cells, number

SEPARATORS = st.sampled_from(",;\t| :")
WORDS = st.text('ab1.,;:| "\n\té茶', max_size=6).map(str.strip).filter(lambda cell: cell != ";")
FLOATS = st.floats(allow_nan=False, allow_infinity=False)
DIGITS = st.text("0123456789", min_size=1, max_size=25)
NUMBERS = st.builds(
    "{}{}{}{}".format,
    st.sampled_from(["", "-", "+"]),
    DIGITS,
    st.just("") | DIGITS.map(".{}".format),
    st.just("") | st.integers(-400, 400).map("e{}".format),
)


def split(text, separator):
    return Cells.of(text.encode(), separator)


def rows_of(cells):
    return [cells.texts(i)[: cells.length(i)] for i in range(len(cells))]


@given(st.lists(st.lists(WORDS.filter(bool), min_size=1, max_size=12), max_size=6), SEPARATORS)
def test_what_the_csv_module_writes(rows, separator):
    text = StringIO()
    quoting = csv.QUOTE_ALL if separator == " " else csv.QUOTE_MINIMAL
    csv.writer(text, delimiter=separator, lineterminator="\n", quoting=quoting).writerows(rows)
    assert rows_of(split(text.getvalue(), separator)) == rows


@given(st.lists(st.tuples(FLOATS | st.none(), FLOATS), min_size=1), st.sampled_from(".,"))
def test_what_pandas_writes(rows, decimal):
    table = pd.DataFrame(rows, dtype=float)
    text = table.to_csv(sep=";", decimal=decimal, header=False, index=False, lineterminator="\n")
    np.testing.assert_array_equal(split(text, ";").numbers, table)


@given(NUMBERS)
@example("9007199254740993")
@example("9007199254740992.5e0")
@example("18446744073709551617")
@example("2.4703282292062328e-324")
@example("1.7976931348623159e308")
@example("0." + "0" * 400 + "1e401")
@example("1e-" + "9" * 30)
def test_numbers_are_rounded_as_by_python(cell):
    expected = float(cell) if math.isfinite(float(cell)) else None
    assert number(cell) == number(cell.replace(".", ",")) == expected
    found = split(f"{cell},1\n", ",").numbers[0, 0]
    assert found == expected or (expected is None and np.isnan(found))


@pytest.mark.parametrize(
    ("kind", "cells"),
    [
        ("EMPTY", ["", " \xa0"]),
        ("WHOLE", ["7", "-007", " \N{MINUS SIGN}7 "]),
        ("SCALED", ["1e3"]),
        ("WITH_POINT", ["7.", ".5", "+1.5E-3"]),
        ("WITH_COMMA", ["1,5"]),
        ("NUMERAL", ["21.5C", "5 °C", "7%", "1,266.44", "1\xa0266", "1e999", "1e"]),
        ("WORD", ["-", ".", "nan", "inf", "1_0", "0x1F", "10:15", "2024-05-01", "5 apples"]),
    ],
)
def test_kinds(kind, cells):
    assert {formats.read_cell(cell)[1] for cell in cells} == {getattr(formats, kind)}


def test_rows_keep_their_numbers_and_stray_quotes_are_text():
    cells = split('a\n\n , \n "b,\nc" , 5" ,;\n"open,1', ",")
    assert rows_of(cells) == [["a"], ["b,\nc", '5"', ""], ['"open', "1"]]
    assert cells.rows.tolist() == [1, 4, 5]


@pytest.mark.parametrize("separator", ["-", ".", "e", "\N{FULLWIDTH COMMA}"])
def test_any_character_may_separate(separator):
    assert split(separator.join("123"), separator).numbers.tolist() == [[1, 2, 3]]


def test_one_huge_row_among_many_is_refused():
    with pytest.raises(ValueError, match="one has 50001 cells, and most have far fewer"):
        split("1\n" * 50_000 + "," * 50_000, ",")
