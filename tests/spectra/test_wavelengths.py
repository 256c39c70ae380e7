import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.pipeline import make_pipeline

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


@pytest.mark.parametrize("kind", [int, float, str])
def test_headings_are_the_axis(kind, tmp_path):
    axis = np.arange(400, 2500, 2)
    frame = pd.DataFrame(np.tile(axis, (3, 1)), columns=axis.astype(kind))
    kept = np.arange(700, 1001, 2)
    assert_array_equal(sf.WavelengthRange(700, 1000).transform(frame)[0], kept)
    assert_array_equal(sf.WavelengthRange(700, 1000).fit_transform(frame)[0], kept)
    sf.save(sf.WavelengthRange(700, 1000).fit(frame), tmp_path / "step")
    loaded = sf.load(tmp_path / "step")
    assert_array_equal(loaded.transform(frame)[0], kept)
    assert len(loaded.get_feature_names_out()) == len(kept)
    assert_array_equal(loaded.fit_transform(frame.to_numpy())[0], axis[700:1001])


def test_a_search_sees_the_headings_too():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(40, 60)), columns=np.arange(20, 80))
    model = make_pipeline(sf.WavelengthRange(20, 21), sf.PLSRegressor(2))
    space = {"plsregressor__n_components": sf.Integer(1, 2)}
    assert sf.SwarmSearchCV(model, space).fit(frame, frame[20] - frame[21]).best_score_ > 0.999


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
