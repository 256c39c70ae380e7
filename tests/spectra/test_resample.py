import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.interpolate import CubicHermiteSpline
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline

import swarmfit as sf
from tests.simulated import spectra

AXIS = np.arange(1000.0, 1100, 10)
X = np.random.default_rng(0).normal(size=(3, 10))


@given(st.lists(st.floats(0.5, 4), min_size=1, max_size=30), st.sampled_from([1, -1]))
def test_it_is_scipy_s_hermite_spline_in_either_direction(steps, direction):
    random = np.random.default_rng(0)
    axis = np.cumsum([900, *steps])
    rows, new_axis = random.normal(size=(4, len(axis))), random.uniform(900, axis[-1], 20)
    slopes = np.gradient(rows, axis=1) / np.gradient(axis)
    result = sf.Resample(axis[::direction], new_axis).transform(rows[:, ::direction])
    assert_allclose(result, CubicHermiteSpline(axis, rows, slopes, axis=1)(new_axis), atol=1e-11)


def test_measured_wavelengths_keep_their_values():
    assert_array_equal(sf.Resample(AXIS, AXIS[::-1]).transform(X), X[:, ::-1])
    assert_array_equal(sf.Resample(AXIS, [999.9, 1090.1]).transform(X), X[:, [0, -1]])


def test_a_band_is_recovered_closely():
    def band(axis):
        return np.exp(-(((axis - 1450) / 40) ** 2))[None]

    axis, new_axis = 1e7 / np.arange(5500, 9000, 16), np.arange(1200, 1700, 2)
    assert_allclose(sf.Resample(axis, new_axis).transform(band(axis)), band(new_axis), atol=1e-4)


def test_headings_are_the_axis_and_the_default_grid_is_even():
    frame = pd.DataFrame([[1.0, 2, 5]], columns=[1100, 1200, 1500])
    result = sf.Resample().set_output(transform="pandas").fit_transform(frame)
    assert result.columns.tolist() == ["1100", "1300", "1500"]
    assert_allclose(result, [[1, 3, 5]])


def test_a_search_and_a_model_file_hold_it(tmp_path):
    rows, y = spectra(40, 10)
    model = make_pipeline(sf.Resample(AXIS, AXIS[1:] - 3), sf.PLSRegressor(2))
    search = sf.SwarmSearchCV(model, {"plsregressor__n_components": [2]}, cv=KFold(4)).fit(rows, y)
    assert_allclose(search.best_score_, cross_val_score(model, rows, y, cv=KFold(4)).mean())
    sf.save(search, tmp_path / "model")
    assert_array_equal(sf.load(tmp_path / "model").predict(rows), search.predict(rows))


@pytest.mark.parametrize(
    ("axis", "new_axis", "message"),
    [
        (AXIS, [1000, 1091], "1091 lies outside the measured 1000 to 1090"),
        (AXIS[::-1], [999], "999 lies outside the measured 1090 to 1000"),
        (None, AXIS, "1000 lies outside the measured 0 to 9"),
        (AXIS + 200 * (AXIS > 1045), [1040, 1100], "1100 lies in the gap from 1040 to 1250"),
        (AXIS[:-1], [1000], "9 wavelengths, but X has 10"),
        (np.roll(AXIS, 1), [1050], "ascending or descending"),
        (AXIS.clip(1010), [1050], "no wavelength twice"),
        (AXIS, [], "new_axis is empty"),
        (AXIS, [np.nan], "new_axis must be a sequence of finite numbers"),
    ],
)
def test_what_was_not_measured_is_refused(axis, new_axis, message):
    with pytest.raises(ValueError, match=message):
        sf.Resample(axis, new_axis).transform(X)


def test_headings_that_contradict_the_axis_are_refused():
    axis = np.arange(900.0, 960, 2)
    frame = pd.DataFrame(spectra(4, 30)[0], columns=axis)
    step = sf.Resample(axis, axis[5:9])
    assert_allclose(step.fit_transform(frame), frame.iloc[:, 5:9])
    with pytest.raises(ValueError, match=r"column 0 is headed 958\.0, but axis has 900"):
        step.fit_transform(frame.iloc[:, ::-1])
