import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal, assert_equal
from sklearn.pipeline import make_pipeline

import swarmfit as sf
from swarmfit.saving import _values
from tests.simulated import spectra


def blend():
    fronts = [], [sf.SNV()], [sf.SavitzkyGolay(7, 2, 1), sf.SNV()], [sf.MSC(), sf.Standardize()]
    models = [
        make_pipeline(*front, sf.KELMClassifier(kernel=kernel))
        for front in fronts
        for kernel in ("rbf", "poly")
    ]
    models += [sf.KELMClassifier(), make_pipeline(sf.SNV(), sf.SVMClassifier(probability=True))]
    models += [make_pipeline(sf.PLS(2), sf.KELMClassifier())]
    return sf.BlendClassifier([(str(i), model) for i, model in enumerate(models)])


def arrays(model):
    return [getattr(m, "steps", [("", m)])[-1][1].state_ for _, m in model.members_]


@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, np.float32, pd.DataFrame])
def test_a_blend_stores_its_training_rows_once(form, tmp_path):
    X, y = spectra(300, 400)
    X[1] = X[0]
    model = blend().fit(form(X), y)
    sf.save(model, path := tmp_path / "model")
    assert path.stat().st_size < 1.3 * X.nbytes
    loaded = sf.load(path)
    assert_equal(arrays(loaded), arrays(model))
    assert_array_equal(loaded.predict_proba(1.01 * X), model.predict_proba(1.01 * X))


def test_a_member_that_was_fitted_again_keeps_its_own_rows(tmp_path):
    X, y = spectra(40, 20)
    model = blend().fit(X, y)
    model.members_[2][1].fit(X**2, y)
    sf.save(model, tmp_path / "model")
    assert_equal(arrays(sf.load(tmp_path / "model")), arrays(model))


def test_a_blend_keeps_no_rows_that_its_members_do_not():
    X, y = spectra(40, 20)
    members = [(str(n), sf.PLSRegressor(n)) for n in (1, 2)]
    assert sf.BlendRegressor(members).fit(X, y).state_.keys() == {"weights"}


@pytest.mark.parametrize(("copies", "stored"), [(10, 1), (320, 10)])
def test_equal_arrays_are_stored_once_within_the_limit(copies, stored, tmp_path, monkeypatch):
    monkeypatch.setattr(_values, "_FREE_BYTES", 0)
    model = sf.SNV()
    model.notes = [np.arange(50_000.0) for _ in range(copies)]
    sf.save(model, path := tmp_path / "model")
    assert path.stat().st_size == pytest.approx(stored * 400_000, rel=0.01)
    first, *others = sf.load(path).notes
    first += 1
    assert_equal(others, model.notes[1:])


@pytest.mark.parametrize(
    "model",
    [
        blend(),
        make_pipeline(sf.SNV(), sf.KELMClassifier()),
        sf.SVMClassifier(),
        sf.GRNNClassifier(),
    ],
    ids=lambda model: type(model).__name__,
)
@pytest.mark.parametrize("form", [np.asfortranarray, np.float32])
def test_the_rows_kept_for_updates_are_the_models_own(model, form, tmp_path):
    X, y = spectra(310, 400)
    data = sf.Dataset(form(X), y)
    first = data.take(np.arange(300))
    old = sf.Deployed.of(model.fit(first.X, first.y), first)
    for deployed in (old, old.updated(data.take(np.arange(300, 310)))):
        deployed.known = None
        deployed.save(path := tmp_path / "model")
        assert path.stat().st_size < 1.6 * data.X.nbytes
        assert_array_equal(sf.load(path).predict(1.01 * X), deployed.model.predict(1.01 * X))
        assert_array_equal(sf.load_deployed(path).training.X, first.X)
