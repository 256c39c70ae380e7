"""However its numbers run, a table under a heading of words keeps every row and name."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import swarmfit as sf

TITLES = ["", "Oils, second run\n\n", "Operator,Jo\nGain,4\n", "# rate: 10\n", "Warming up...\n"]
NUMBERS = st.integers(0, 999) | st.integers(-9999, 9999).map(lambda value: value / 8)


@pytest.mark.parametrize("read", [sf.read_table, sf.read_recordings])
@given(
    st.integers(2, 7).flatmap(
        lambda width: st.lists(st.tuples(*[NUMBERS] * width), min_size=2, max_size=3)
    ),
    st.sampled_from(TITLES),
    st.sampled_from(",;\t| "),
    st.sampled_from(["", "%", "°C"]),
)
def test_no_row_or_name_is_lost(tmp_path_factory, read, rows, title, mark, unit):
    names = [f"MQ{i}" for i in range(len(rows[0]))]
    lines = [names, *([f"{value}{unit}" for value in row] for row in rows)]
    path = tmp_path_factory.getbasetemp() / "whole.csv"
    text = title + "".join(",".join(line) + "\n" for line in lines)
    path.write_text(text.replace(",", mark), "utf-8")
    data = read(path)
    assert list(data.feature_names) == names
    np.testing.assert_array_equal(np.squeeze(data.X), rows)
