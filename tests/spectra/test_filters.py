import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose
from scipy.signal import savgol_filter
from sklearn.pipeline import Pipeline

import swarmfit as sf
from tests.search.checks import assert_native_matches_plain_fits
from tests.simulated import spectra

pytestmark = pytest.mark.kernel


@given(
    half=st.integers(0, 40),
    extra=st.integers(0, 330),
    order=st.integers(0, 4),
    deriv=st.integers(0, 4),
)
def test_savitzky_golay_matches_scipy(half, extra, order, deriv):
    window = 2 * half + 1
    order = min(order, window - 1)
    settings = window, order, min(deriv, order)
    X = spectra(5, window + extra)[0]
    assert_allclose(
        sf.SavitzkyGolay(*settings).transform(X), savgol_filter(X, *settings), atol=1e-7
    )


def test_savitzky_golay_matches_chemotools():
    peer = pytest.importorskip("chemotools.derivative").SavitzkyGolay(15, 3, 2, mode="interp")
    X = spectra(5, 301)[0]
    assert_allclose(sf.SavitzkyGolay(15, 3, 2).transform(X), peer.fit_transform(X), atol=1e-12)


@pytest.mark.parametrize(("window", "order"), [(3, 2), (21, 20), (101, 9), (1001, 20)])
def test_polynomials_are_exact_up_to_the_ends(window, order):
    t, step = np.linspace(-1, 1, 1201, retstep=True)
    curve = np.polynomial.Chebyshev(np.ones(order + 1))
    for deriv in (0, 1):
        found = sf.SavitzkyGolay(window, order, deriv).transform([curve(t)])
        assert_allclose(found[0], curve.deriv(deriv)(t) * step**deriv, atol=1e-8)


@pytest.mark.parametrize("window", [3, 9, 51])
def test_moving_average_and_derivative(window):
    X, half = spectra(4, 203)[0], window // 2
    windows, t = sliding_window_view(X, window, axis=1), np.arange(-half, half + 1)
    assert_allclose(sf.MovingAverage(window).transform(X)[:, half:-half], windows.mean(axis=2))
    slopes = np.pad(windows @ t / (t @ t), [(0, 0), (half, half)], "edge")
    assert_allclose(sf.Derivative(window).transform(X), slopes, atol=1e-13)


@pytest.mark.parametrize(("width", "window"), [(40, 11), (8, 7)])
def test_the_default_window_fits_the_spectrum(width, window):
    X = spectra(3, width)[0]
    assert_allclose(sf.SavitzkyGolay().transform(X), savgol_filter(X, window, 2))


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (sf.SavitzkyGolay(4), "odd, got 4"),
        (sf.MovingAverage(6), "odd, got 6"),
        (sf.Derivative(1), "at least 3"),
        (sf.MovingAverage(10**12 + 1), "longer than the 30 feature"),
        (sf.SavitzkyGolay(5, 5), "below window_length=5"),
        (sf.SavitzkyGolay(25, 21), "at most 20"),
        (sf.SavitzkyGolay(5, 2, 3), "at most polyorder=2"),
    ],
)
def test_bad_settings_are_named(step, message):
    with pytest.raises(ValueError, match=message):
        step.fit_transform(np.ones((2, 30)))


def test_preprocessing_is_searched_in_the_core():
    X, y = spectra(45, 60)
    steps = [
        ("absorbance", sf.Absorbance()),
        ("band", sf.WavelengthRange(1010, axis=1000 + np.arange(60))),
        ("scatter", sf.MSC()),
        ("filter", sf.Derivative()),
        ("model", sf.KELMClassifier()),
    ]
    space = {
        "band__high": [1030, 1050],
        "scatter": [sf.MSC(), sf.Normalize()],
        "filter__window_length": [3, 9],
    }
    search = sf.SwarmSearchCV(Pipeline(steps), space, method="grid", cv=3)
    assert_native_matches_plain_fits(search, X + 1, y)
