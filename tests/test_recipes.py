import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_wine
from sklearn.model_selection import cross_val_score

import swarmfit as sf
from swarmfit.recipes import RECIPES
from swarmfit.spectra._detect import looks_like_spectra
from tests.search.checks import assert_native_matches_plain_fits
from tests.simulated import spectra

ON_TABLES = ["auto", "ngo-kelm", "cars-ngo-kelm", "pso-pls-olda-svm", "grnn"]


def quick(name, **settings):
    return sf.recipe(name, max_evals=16, population=8, **settings)


@pytest.mark.parametrize("method", ["ngo", "pso", "gwo", "abc", "auto", "cmaes", "jso", "bfgs"])
def test_ngo_kelm_learns_simulated_spectra(method):
    X, y = spectra(200, 120)
    model = sf.recipe("ngo-kelm", method=method).fit(X[:100], y[:100])
    assert model.search_.native_
    assert model.score(X[100:], y[100:]) > 0.85


@pytest.mark.parametrize("name", ON_TABLES)
def test_each_recipe_learns_classes_at_any_thread_count(name):
    X, y = spectra(160, 90, contrast=0.3)
    frame, labels = pd.DataFrame(X).add_prefix("nm"), np.array(["tea", "rum", "oil"])[y]
    one, two = (quick(name, n_jobs=n).fit(frame[:80], labels[:80]) for n in (1, 2))
    assert one.score(frame[80:], labels[80:]) > 0.85
    assert one.best_params_ == two.best_params_
    assert_array_equal(pickle.loads(pickle.dumps(one)).predict(frame), two.predict(frame))


@pytest.mark.parametrize("name", ["auto", "ngo-kelm", "cars-ngo-kelm"])
def test_numeric_targets_report_an_rmsecv_near_the_real_error(name):
    X, _ = spectra(300, 60)
    noise = np.random.default_rng(0).normal(size=(300, 2)) * [0.1, 0.2]
    Y = sf.SNV().transform(X)[:, [9, 40]] * [5, 10] + [80, 0] + noise
    model = quick(name).fit(X[:150], Y[:150])
    rmsep = np.sqrt(((model.predict(X[150:]) - Y[150:]) ** 2).mean(axis=0))
    assert_allclose(model.rmsecv_, rmsep, rtol=0.35)
    assert_allclose(np.sqrt((model.residuals_**2).mean(axis=0)), rmsep, rtol=0.35)
    assert (rmsep < [0.2, 0.4]).all()
    assert not hasattr(model, "predict_proba")


@pytest.mark.parametrize("name", ["auto", "ngo-kelm", "grnn"])
def test_held_out_classes_are_those_that_the_best_score_counts(name):
    X, y = spectra(61, 40)
    labels = np.array(["tea", "rum", "oil", None])[np.r_[3, y[1:]]]
    model = quick(name).fit(X, labels)
    assert model.held_out_classes_[0] is None
    right = np.mean(model.held_out_classes_[1:] == labels[1:])
    assert 0.4 < right == pytest.approx(model.best_score_)


def test_the_paper_s_chain_is_searched_in_the_core():
    X, y = spectra(60, 400, classes=2)
    search = quick("pso-pls-olda-svm", cv=6).fit(X, y).search_
    assert all(
        p["olda__n_components"] <= p["pls__n_components"] for p in search.cv_results_["params"]
    )
    assert_native_matches_plain_fits(search.set_params(estimator__svm__tol=1e-8), X, y)


@pytest.mark.parametrize("width", [2, 4])
def test_ngo_kelm_keeps_the_level_of_a_table_that_is_not_spectra(width, tmp_path):
    X = np.random.default_rng(0).normal(size=(120, width))
    sf.save(sf.recipe("ngo-kelm").fit(X[:60], X[:60].sum(axis=1)), tmp_path / "m")
    model = sf.load(tmp_path / "m")
    assert model.score(X[60:], X[60:].sum(axis=1)) > 0.95
    assert model.best_params_.get("preprocess") == ("standardize" if width > 2 else None)


def test_auto_suits_a_table_that_is_not_spectra():
    X, y = load_wine(return_X_y=True)
    model = quick("auto").fit(X[::2], y[::2])
    assert not any("SNV" in name or "derivative" in name for name in model.leaderboard_)
    assert model.score(X[1::2], y[1::2]) > 0.94
    assert_array_equal(model.predict_proba(X).argmax(axis=1), model.predict(X))


def test_auto_finds_nothing_in_shuffled_labels_on_60_rows():
    X, _ = spectra(260, 40)
    y = np.random.default_rng(0).permutation(260) % 2
    model = quick("auto").fit(X[:60], y[:60])
    assert model.score(X[60:], y[60:]) < 0.6
    assert model.predict_proba(X[60:]).max(axis=1).mean() < 0.72


def test_auto_tunes_a_large_set_on_a_sample_and_learns_from_all():
    X, y = spectra(400, 8, contrast=0.5)
    y[0] = 3
    model = quick("auto", max_tuning_rows=60).fit(X, y)
    assert model.classes_.tolist() == [0, 1, 2, 3]
    assert model.score(X, y) > 0.9


def test_a_recipe_can_be_cross_validated_on_numbers():
    X, _ = spectra(60, 30)
    scores = cross_val_score(quick("grnn"), X, X[:, 5], cv=3, scoring="r2")
    assert scores.mean() > 0.4


@pytest.mark.parametrize("name", ON_TABLES)
def test_a_class_smaller_than_the_fold_count(name):
    X, y = spectra(40, 30)
    y[:3] = 3, 3, 4
    assert quick(name).fit(X, y).classes_.tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("name", ["ngo-kelm", "grnn"])
def test_groups_keep_replicates_from_flattering_the_score(name):
    X, _ = spectra(40, 30)
    groups = np.tile(np.arange(40), 3)
    y = np.random.default_rng(0).integers(2, size=40)[groups]
    replicates = X[groups] + np.random.default_rng(1).normal(0, 1e-4, (120, 30))
    assert sf.recipe(name, group_copies=False).fit(replicates, y).best_score_ > 0.9
    assert sf.recipe(name).fit(replicates, y).best_score_ < 0.75
    assert sf.recipe(name).fit(replicates, y, groups).best_score_ < 0.75
    assert sf.recipe(name).fit(X[groups], y).best_score_ < 0.75
    assert sf.recipe(name, group_copies=False).fit(X[groups], y).best_score_ > 0.9


def test_auto_tells_a_sensor_table_from_spectra_unless_told():
    def filtered(X, **settings):
        return any("SNV" in name for name in quick("auto", cv=2, **settings).fit(X, y).leaderboard_)

    X, y = spectra(30, 24)
    features = X * np.tile([1e4, 1, 30], 8)
    assert (filtered(X), filtered(features)) == (True, False)
    assert (filtered(X, spectra=False), filtered(features, spectra=True)) == (False, True)


def test_the_public_drift_table_is_not_spectra(data_folder):
    assert not looks_like_spectra(np.load(data_folder / "gas_drift/gas_drift.npz")["X"])
    for name in ("chickpea", "corn", "tablets", "coffee_origin", "milk_powder", "wheat_kernels"):
        assert looks_like_spectra(np.load(data_folder / name / f"{name}.npz")["X"])


def test_auto_predicts_each_of_a_few_targets_as_if_it_were_alone():
    X, _ = spectra(50, 8)
    Y = np.c_[X[:, 2] - X[:, 5], np.sin(3 * X[:, 1])]
    together = quick("auto").fit(X[:40], Y[:40]).predict(X[40:])
    for k in range(2):
        assert_allclose(together[:, k], quick("auto").fit(X[:40], Y[:40, k]).predict(X[40:]))


@pytest.mark.parametrize("width", [1, 2])
def test_snv_is_refused_where_it_would_erase_the_table(width):
    X, y = spectra(30, 30)
    with pytest.raises(ValueError, match=f"erase a table of {width} feature.*'standardize'"):
        quick("ngo-kelm", preprocess="snv").fit(X[:, :width], y)


@pytest.mark.parametrize("name", ON_TABLES)
def test_bad_data_is_named(name):
    X, y = spectra(30, 30)
    with pytest.raises(ValueError, match="one class"):
        quick(name).fit(X, 0 * y)
    X[17, 4] = np.nan
    with pytest.raises(ValueError, match="NaN at row 17, column 4"):
        quick(name).fit(X, y)


def test_unknown_names_list_the_known():
    with pytest.raises(ValueError, match=f"did you mean 'ngo-kelm'.*{', '.join(RECIPES)}"):
        sf.recipe("kelm")
    with pytest.raises(ValueError, match=r"no setting 'seed'.*random_state"):
        sf.recipe("auto", seed=1)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", ["pls", "pso-pls-olda-svm"])
def test_recipes_without_probabilities_of_their_own_calibrate_their_scores(name, classes):
    X, y = spectra(1200, 40, classes, contrast=0.05)
    model = (sf.recipe(name) if name == "pls" else quick(name)).fit(X[:200], y[:200])
    chances = model.predict_proba(X[200:])
    assert_array_equal(chances.argmax(axis=1), model.predict(X[200:]))
    assert chances.max(axis=1).mean() == pytest.approx(model.score(X[200:], y[200:]), abs=0.08)
