import numpy as np
import pytest

import swarmfit as sf
from tests.simulated import spectra


@pytest.mark.parametrize("method", ["ngo", "pso", "gwo", "abc"])
def test_ngo_kelm_learns_simulated_spectra(method):
    X, y = spectra(200, 120)
    model = sf.recipe("ngo-kelm", method=method).fit(X[:100], y[:100])
    assert model.search_.native_
    assert model.score(X[100:], y[100:]) > 0.85


def test_a_class_smaller_than_the_fold_count():
    X, y = spectra(40, 30)
    y[:2] = 7
    assert sf.recipe("ngo-kelm").fit(X, y).classes_.tolist() == [0, 1, 2, 7]


def test_groups_keep_replicates_from_flattering_the_score():
    X, _ = spectra(40, 30)
    groups = np.tile(np.arange(40), 3)
    y = np.random.default_rng(0).integers(2, size=40)[groups]
    assert sf.recipe("ngo-kelm").fit(X[groups], y).best_score_ > 0.9
    assert sf.recipe("ngo-kelm").fit(X[groups], y, groups).best_score_ < 0.75


def test_an_unknown_recipe_lists_the_known():
    with pytest.raises(ValueError, match=r"'kelm'; choose from .*ngo-kelm"):
        sf.recipe("kelm")
