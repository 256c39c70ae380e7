"""Recipes on many rows. The limits are lowered, so that the tests stay quick."""

from contextlib import contextmanager

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import swarmfit as sf
from swarmfit import _progress
from swarmfit.recipes import TunedKELM, TunedPLSOLDASVM, _base, _grnn, _pls_olda_svm, _size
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


def test_the_bar_moves_with_the_race_and_each_final_fit(monkeypatch):
    shares = {}

    @contextmanager
    def bar(title, wanted):
        yield lambda done, _: shares.setdefault((title, wanted), []).append(done)

    monkeypatch.setattr(_progress, "progress_bar", bar)
    model = sf.recipe(progress=True, **QUICK["auto"]).fit(*data(200, False))
    count = len(last_steps(model))
    assert shares["Fitting on all the rows", True] == [k / count for k in range(count)]
    tuning = shares["Tuning pipelines", True]
    assert tuning == sorted(tuning)
    assert tuning[0] == 0 < tuning[1] < 0.5 < tuning[-1] < 1


@pytest.mark.parametrize("classes", [True, False])
def test_grnn_tests_a_bounded_number_of_rows_against_all_the_others(classes, monkeypatch):
    monkeypatch.setattr(_grnn, "_MOST_TESTED_ROWS", 200)
    X, y = data(900, classes)
    groups = np.arange(700) // 2
    model = sf.recipe("grnn", max_evals=20).fit(X[:700], y[:700], groups)
    folds = model.search_.cv
    assert sum(len(test) for _, test in folds) == 200
    for train, test in folds:
        assert len(train) > 500
        assert not set(groups[train]) & set(groups[test])
    assert model.score(X[700:], y[700:]) > 0.85
    if not classes:
        assert np.isfinite(model.residuals_).sum() == 200
        assert np.isfinite(model.rmsecv_).all()


def test_the_svm_recipe_tunes_on_a_sample_and_learns_all_rows(monkeypatch):
    monkeypatch.setattr(TunedPLSOLDASVM, "_most_tuning_rows", 100)
    model = sf.recipe("pso-pls-olda-svm", max_evals=4, cv=2).fit(*data(400, True))
    assert all(len(train) + len(test) <= 103 for train, test in model.search_.cv)
    assert model.best_estimator_["pls"].state_["n_samples"] == 400


def test_the_svm_recipe_refuses_what_it_would_not_finish(monkeypatch):
    monkeypatch.setattr(TunedPLSOLDASVM, "_plan", None)
    with pytest.raises(ValueError, match=r"for 101 would take very long; use the recipe 'auto'"):
        sf.recipe("pso-pls-olda-svm").fit(*blobs(404, 6, classes=101))
    monkeypatch.setattr(_pls_olda_svm, "_MOST_ROWS", 300)
    with pytest.raises(ValueError, match=r"at most 300 rows, but X has 400; use the recipe 'auto'"):
        sf.recipe("pso-pls-olda-svm").fit(*data(400, True))


def test_the_windows_stop_growing_with_the_columns():
    assert list(kelm_fronts(50_000, True)) == list(kelm_fronts(4096, True))
    assert "2nd derivative (257), SNV, KELM" in kelm_fronts(50_000, True)
