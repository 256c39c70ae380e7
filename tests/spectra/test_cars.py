import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import swarmfit as sf
from tests.reference.spectra import dealt_folds, least_rmsecv
from tests.search.checks import assert_native_matches_plain_fits
from tests.simulated import spectra


@pytest.mark.kernel
@pytest.mark.parametrize("classes", [False, True])
def test_the_path_is_the_rmsecv_of_nested_shrinking_subsets(classes):
    X, y = spectra(43, 200)
    y = y if classes else y + X[:, 50]
    cars = sf.CARS(8, 4, 3, random_state=0).fit(X, y)
    Y = np.eye(3)[y] if classes else y
    expected = [least_rmsecv(X[:, kept], Y, dealt_folds(y, 3), 4) for kept in cars.subsets_]
    assert_allclose(cars.rmsecv_, expected, rtol=1e-6)
    assert (cars.n_selected_ <= np.round(200 * (2 / 200) ** (np.arange(8) / 7))).all()
    assert (cars.subsets_[1:] <= cars.subsets_[:-1]).all()
    assert_array_equal(cars.transform(X), X[:, cars.subsets_[np.argmin(expected)]])


def test_columns_are_drawn_in_proportion_to_their_coefficients():
    X = np.linalg.qr(np.c_[np.ones(30), np.random.default_rng(0).normal(size=(30, 6))])[0][:, 1:]
    weights = np.array([0.02, 0.05, 0.1, 0.18, 0.25, 0.4])
    fits = (sf.CARS(2, sample_fraction=1, random_state=s).fit(X, X @ weights) for s in range(1500))
    drawn = np.mean([cars.subsets_[0] for cars in fits], axis=0)
    assert_allclose(drawn, 1 - (1 - weights) ** 6, atol=0.04)


def test_it_finds_the_informative_columns_and_names_them():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(120, 300))).add_prefix("nm")
    cars = sf.CARS(random_state=0).fit(frame, frame.nm7 + frame.nm90 - frame.nm200)
    assert cars.get_feature_names_out().tolist() == ["nm7", "nm90", "nm200"]


def test_shuffled_labels_score_chance_through_cars_pls_and_a_search():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(90, 400)), np.arange(90) % 2
    pipeline = make_pipeline(sf.CARS(20, random_state=1), sf.PLS(), sf.SVMClassifier())
    search = sf.SwarmSearchCV(pipeline, {"pls__n_components": [1, 2, 5]}, method="grid")
    assert_native_matches_plain_fits(search, X, y)
    assert search.best_score_ < 0.66
    assert cross_val_score(search, X, y, cv=3).mean() < 0.66
