import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import swarmfit as sf


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 8), st.integers(12, 300))
def test_it_is_the_least_squares_correction(order, width):
    rng = np.random.default_rng(width)
    X = 3 * rng.normal(size=width) + rng.normal(size=(9, width))
    powers = np.vander(np.linspace(-1, 1, width), order + 1)
    fit = np.linalg.lstsq(np.c_[X[:5].mean(axis=0), powers], X[5:].T, rcond=None)[0]
    expected = (X[5:] - (powers @ fit[1:]).T) / fit[:1].T
    assert_allclose(sf.EMSC(order).fit(X[:5]).transform(X[5:]), expected, atol=1e-8)


def test_order_0_is_msc_also_for_a_flat_spectrum():
    X = np.r_[np.random.default_rng(0).random((5, 30)), np.full((1, 30), 0.7)]
    assert_allclose(sf.EMSC(0).fit_transform(X), sf.MSC().fit_transform(X))


def test_a_polynomial_reference_removes_only_baselines():
    ramp, bump = np.arange(5.0), np.array([1.0, -1, 0, -1, 1])
    assert_allclose(
        sf.EMSC(1).fit([ramp]).transform([3 * ramp + 7 + bump]), [ramp + bump], atol=1e-12
    )


def test_a_negative_order_is_refused():
    with pytest.raises(ValueError, match="order"):
        sf.EMSC(-1).fit(np.eye(5))
