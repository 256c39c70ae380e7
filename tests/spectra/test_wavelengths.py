import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import swarmfit as sf

AXIS = np.arange(1000, 1100, 10)
X = np.arange(30.0).reshape(3, 10)


@pytest.mark.parametrize("axis", [AXIS, AXIS[::-1]])
@pytest.mark.parametrize(("low", "high"), [(1020, 1050), (1015, None), (None, 1000), (0, 9999)])
def test_both_ends_are_kept_on_either_direction_of_axis(axis, low, high):
    inside = (axis >= (low or 0)) & (axis <= (high or np.inf))
    assert_array_equal(sf.WavelengthRange(low, high, axis).transform(X), X[:, inside])


def test_positions_and_names():
    frame = pd.DataFrame(X, columns=[f"nm{w}" for w in AXIS])
    step = sf.WavelengthRange(2, 4).set_output(transform="pandas")
    pd.testing.assert_frame_equal(step.fit_transform(frame), frame.iloc[:, 2:5])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ((1020, 1050), "column positions.*no column 1050"),
        ((5, 2), "at least low=5"),
        ((1, 2, AXIS), "axis runs from 1000 to 1090"),
        ((1000, 1020, AXIS[:-1]), "9 wavelengths, but X has 10"),
        ((1000, 1020, np.roll(AXIS, 1)), "ascending or descending"),
    ],
)
def test_a_range_that_does_not_fit_is_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        sf.WavelengthRange(*settings).transform(X)
