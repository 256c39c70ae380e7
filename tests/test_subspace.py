import numpy as np
import pytest
from sklearn.utils.extmath import randomized_svd

from swarmfit.one_class import Subspace


@pytest.mark.parametrize("shape", [(20, 60), (60, 40), (300, 40)])
def test_it_is_the_randomised_svd_of_scikit_learn(shape):
    rows = np.random.default_rng(0).normal(size=shape)
    _, sizes, loadings = randomized_svd(rows - rows.mean(axis=0), 5, n_iter=2, random_state=0)
    found = Subspace.of(rows, 5)
    np.testing.assert_allclose(found.spread * np.sqrt(len(rows) - 1), sizes)
    np.testing.assert_allclose(np.abs(found.loadings @ loadings.T), np.eye(5), atol=1e-9)


@pytest.mark.parametrize("rank", [0, 2])
def test_a_tall_table_gets_no_more_components_than_its_rank(rank):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(300, rank)) @ rng.normal(size=(rank, 20))
    found = Subspace.of(rows, 5)
    assert len(found.loadings) == rank
    assert found.distances(rows)[:, 1].max() < 1e-9
