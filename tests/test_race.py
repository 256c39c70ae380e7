"""The exact held-out outputs behind the recipe "auto", and how it thins its blend."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline

import swarmfit as sf
from swarmfit._core import search as core
from swarmfit._input import Targets
from swarmfit.models import member_outputs
from swarmfit.recipes._auto import _weights
from swarmfit.recipes._problem import TuningProblem
from swarmfit.recipes._weights import thinned
from tests.simulated import spectra


def refitted(kernel, Y, groups, c, centre):
    outputs = np.empty(Y.shape)
    for group in np.unique(groups):
        out = groups == group
        mean = Y[~out].mean(axis=0) * centre
        model = KernelRidge(1 / c, kernel="precomputed").fit(kernel[~out][:, ~out], Y[~out] - mean)
        outputs[out] = model.predict(kernel[out][:, ~out]).reshape(out.sum(), -1) + mean
    return outputs


@pytest.mark.kernel
@settings(max_examples=25, deadline=None, derandomize=True)
@given(rows=st.integers(6, 70), count=st.integers(2, 70), classes=st.booleans())
def test_held_out_outputs_equal_fits_without_each_group(rows, count, classes):
    rng = np.random.default_rng(rows)
    X, groups = rng.normal(size=(rows, 3)), rng.permutation(rows) % count
    distances, cs = cdist(X, X, "sqeuclidean"), [0.1, 10, 1e4]
    labels, numbers = np.arange(rows) % 3, np.sin(X[:, :2]) + 50
    targets = Targets(labels) if classes else Targets(numbers=numbers)
    arrays = (targets if count >= rows else targets._replace(groups=groups)).arrays
    [(c, loss, outputs)] = core.best_ridges([(distances, 0.3)], arrays, cs, 1)

    truth = np.eye(3)[labels] if classes else numbers
    coded = 2 * truth - 1 if classes else truth
    plain = np.array(
        [refitted(np.exp(-0.3 * distances), coded, groups, c, not classes) for c in cs]
    )
    if classes:
        plain = (plain + 1) / 2
        losses = (((plain - truth) ** 2).sum(axis=2) + (plain.argmax(axis=2) != labels)).mean(1)
    else:
        losses = ((plain - truth) ** 2).mean(axis=(1, 2))
    assert (c, loss) == (cs[losses.argmin()], pytest.approx(losses.min()))
    assert_allclose(outputs, plain[losses.argmin()], atol=1e-7)


@pytest.mark.parametrize("count", [3, 40, 130])
def test_ridges_have_the_same_bits_at_any_thread_count(count):
    X, y = spectra(130, 20)
    kernels = [(cdist(X, X, "sqeuclidean"), gamma) for gamma in (0.01, 0.1, 1)]
    arrays = Targets(y)._replace(groups=np.arange(130) % count).arrays
    found = [core.best_ridges(kernels, arrays, [1, 1e3, 1e6], threads) for threads in (1, 2, 4)]
    np.testing.assert_equal(found[1:], found[:1] * 2)


@pytest.mark.parametrize("classes", [True, False])
def test_the_core_s_held_out_outputs_equal_plain_fits(classes):
    X, y = spectra(60, 20)
    # The only row of a class, which one fold therefore lacks.
    y[0], y[1:] = 0, y[1:] + 1
    problem = TuningProblem(X, y if classes else X[:, :2] ** 2, None)
    last = sf.KELMClassifier() if classes else sf.KELMRegressor()
    model, folds = make_pipeline(sf.SNV(), sf.PLS(4), last), list(KFold(3).split(X))
    plain = [
        member_outputs(model.fit(X[a], problem.y[a]), X[b], np.arange(4) if classes else None)
        for a, b in folds
    ]
    assert_allclose(problem.held_out_outputs(model, folds), np.concatenate(plain), atol=1e-8)


def test_distances_are_in_the_units_of_kelm_s_median():
    X = np.random.default_rng(0).normal(size=(200, 5))
    gamma = sf.KELMRegressor(gamma="median").fit(X, X[:, 0]).state_["gamma"]
    assert_allclose(core.relative_distances(X, 1), gamma * cdist(X, X, "sqeuclidean"), atol=1e-12)


def test_auto_leaves_out_a_noisy_end_at_any_thread_count():
    X, _ = spectra(300, 80)
    y = X[:, 10] - X[:, 30]
    X[:, 66:] += np.random.default_rng(0).normal(size=(300, 14))
    frame = pd.DataFrame(X, columns=np.arange(80) * 2.0 + 1100)
    one, two = (sf.recipe("auto", spectra=True, n_jobs=n).fit(frame, y) for n in (1, 2))
    assert next(iter(one.best_params_)).startswith("columns 0 to")
    assert_array_equal(one.residuals_, two.residuals_)
    assert_array_equal(one.predict(frame), two.predict(frame))


def test_a_blend_sheds_copies_and_keeps_members_that_differ():
    first, second = np.random.default_rng(0).normal(size=(2, 100))
    weights = thinned(np.array([first, second, first, second]), np.array([0.4, 0.2, 0.3, 0.1]))
    assert np.count_nonzero(weights) == 2
    assert_allclose(weights.reshape(2, 2).sum(axis=0), [0.7, 0.3], atol=1e-6)


def test_a_calibration_on_recordings_sheds_no_good_member():
    truth = np.random.default_rng(0).normal(size=(100, 1))
    outputs = np.array([1.1 * truth, 1.1 * truth, 3 * truth])
    assert _weights(outputs, truth, series=True)[:, 0].tolist() == [0.5, 0.5, 0]
    assert np.count_nonzero(_weights(outputs, truth, series=False)) == 1


def test_members_share_only_the_steps_that_are_equal(monkeypatch):
    X, _ = spectra(40, 30)
    models = [
        make_pipeline(sf.SNV(), sf.SavitzkyGolay(window), sf.KELMRegressor(C=c))
        for window, c in ((5, 1), (5, 100), (9, 1))
    ]
    blend = sf.BlendRegressor(list(zip("abc", models, strict=True))).fit(X, X[:, 3])
    expected = np.mean([model.fit(X, X[:, 3]).predict(X) for model in models], axis=0)
    calls, apply = [], sf.SNV._apply
    monkeypatch.setattr(sf.SNV, "_apply", lambda self, X: calls.append(1) or apply(self, X))
    assert_allclose(blend.predict(X), expected)
    assert len(calls) == 1
