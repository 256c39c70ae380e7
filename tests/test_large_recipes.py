"""Recipes on many rows. The limits are lowered, so that the tests stay quick."""

from contextlib import contextmanager

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import swarmfit as sf
from swarmfit import _progress
from swarmfit.recipes import TunedKELM, _base, _size
from swarmfit.recipes._candidates import kelm_fronts
from tests.simulated import blobs

QUICK = {"auto": {"max_tuning_rows": 100, "max_evals": 8}, "ngo-kelm": {"max_evals": 30}}


@pytest.fixture(autouse=True)
def low_limits(monkeypatch):
    monkeypatch.setattr(_size, "MOST_EXACT_ROWS", 300)
    monkeypatch.setattr(_size, "LANDMARKS", 80)
    monkeypatch.setattr(TunedKELM, "_most_tuning_rows", 100)


def data(rows, classes):
    X, y = blobs(rows, 6, separation=3)
    return X, y if classes else np.sin(X[:, 0] / 3) + y


def last_steps(recipe):
    best = recipe.best_estimator_
    return [model[-1] for _, model in getattr(best, "members_", [("", best)])]


@pytest.mark.parametrize("name", QUICK)
@pytest.mark.parametrize("classes", [True, False])
def test_many_rows_are_learned_by_reduced_kernels(name, classes, tmp_path):
    X, y = data(900, classes)
    model = sf.recipe(name, **QUICK[name]).fit(X[:700], y[:700], groups=np.arange(700) // 2)
    kernels = [step for step in last_steps(model) if "support" in step.state_]
    assert {(step.landmarks, len(step.state_["support"]) <= 80) for step in kernels} == {(80, True)}
    assert model.score(X[700:], y[700:]) > 0.9
    if not classes:
        assert model.residuals_.shape == (700, 1)
        assert 50 < np.isfinite(model.residuals_).sum() <= 100
    sf.save(model, tmp_path / "model")
    assert_array_equal(sf.load(tmp_path / "model").predict(X), model.predict(X))


def test_fewer_rows_get_the_exact_kernel():
    [kelm] = last_steps(sf.recipe("ngo-kelm", max_evals=4).fit(*data(300, True)))
    assert len(kelm.state_["support"]) == 300


def test_what_cannot_fit_is_refused_before_any_work(monkeypatch):
    monkeypatch.setattr(_size, "available_memory", lambda: 24_000)
    monkeypatch.setattr(_base, "settle_groups", None)
    with pytest.raises(MemoryError, match=r"400 rows of 6 columns .* at most 100 rows"):
        sf.recipe().fit(*data(400, True))


def test_the_bar_moves_with_each_final_fit(monkeypatch):
    shares = {}

    @contextmanager
    def bar(title, wanted):
        yield lambda done, _: shares.setdefault((title, wanted), []).append(done)

    monkeypatch.setattr(_progress, "progress_bar", bar)
    model = sf.recipe(progress=True, **QUICK["auto"]).fit(*data(200, False))
    count = len(last_steps(model))
    assert shares["Fitting on all the rows", True] == [k / count for k in range(count)]


def test_the_windows_stop_growing_with_the_columns():
    assert list(kelm_fronts(50_000, True)) == list(kelm_fronts(4096, True))
    assert "2nd derivative (257), SNV, KELM" in kelm_fronts(50_000, True)
