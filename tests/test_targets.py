"""What the target is: its kind, its gaps, its mistakes, and how sure a recipe is of it."""

import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import r2_score

import swarmfit as sf
from swarmfit.cli import main
from swarmfit.evaluation import evaluate, regression_scores
from swarmfit.recipes import OutlierWarning
from swarmfit.recipes._problem import TuningProblem
from swarmfit.recipes._screening import screen
from swarmfit.validation import hold_out


def published(name):
    path = Path(os.environ.get("SWARMFIT_DATA", "")) / name / f"{name}.npz"
    if not path.exists():
        pytest.skip(f"SWARMFIT_DATA has no {name}")
    return dict(np.load(path))


def linear(rows=80, targets=1):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 5))
    return X, np.squeeze(10 + X[:, :targets] + 0.1 * rng.normal(size=(rows, targets)))


def quick(name="ngo-kelm", **settings):
    return sf.recipe(name, max_evals=40, **settings)


@pytest.fixture
def fit(tmp_path, capsys):
    def run(X, targets, *options):
        columns = {f"sensor{i}": column for i, column in enumerate(X.T)}
        pd.DataFrame(columns | targets).to_csv(tmp_path / "table.csv", index=False)
        named = [word for name in targets for word in ("--target", name)]
        with pytest.raises(SystemExit):
            main(
                [
                    "fit",
                    str(tmp_path / "table.csv"),
                    "--max-evals",
                    "20",
                    *named,
                    *map(str, options),
                ]
            )
        return "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize("levels", [[10, 20, 50, 100], range(83, 90), [1, 2, 3, 5]])
def test_whole_number_measurements_raise_a_question(levels, fit):
    X, y = linear()[0], np.resize(levels, 80)
    for attempt in (quick().fit, lambda X, y: evaluate(quick(), X, y)):
        with pytest.raises(ValueError, match="targets='numbers'"):
            attempt(X, y)
    assert "--targets numbers" in fit(X, {"ppm": y})
    assert "RMSEP" in fit(X, {"ppm": y}, "--targets", "numbers", "--recipe", "grnn")


def test_a_model_of_one_kind_is_not_asked():
    X, y = linear()[0], np.resize([10, 20, 50, 100], 80)
    for model in (sf.KELMClassifier(), quick("pso-pls-olda-svm", cv=2)):
        assert evaluate(model, X, y).scores.classes == [10, 20, 50, 100]
    assert evaluate(sf.KELMRegressor(), X, y).scores.rmsep > 0


def test_the_kind_is_settled_before_a_fold_loses_a_code():
    y = np.r_[np.resize([0, 2, 3], 78), 1, 1]
    assert evaluate(quick(), linear()[0], y, outer_folds=2).scores.classes == [0, 1, 2, 3]


@pytest.mark.parametrize("name", ["auto", "ngo-kelm", "grnn"])
def test_each_target_learns_from_the_rows_that_have_it(name, tmp_path):
    X, Y = linear(targets=2)
    Y[:30, 0] = Y[25:40, 1] = np.nan
    model = quick(name).fit(X, Y)
    assert_array_equal(np.isnan(model.residuals_), np.isnan(Y))
    assert_allclose(model.predict(X)[:, 0], quick(name).fit(X[30:], Y[30:, 0]).predict(X))
    fits = [r2_score(Y[30:, 0], model.predict(X[30:])[:, 0])]
    given = ~np.isnan(Y[:, 1])
    fits += [r2_score(Y[given, 1], model.predict(X[given])[:, 1])]
    assert model.score(X, Y) == pytest.approx(np.mean(fits))
    sf.save(model, tmp_path / "model")
    loaded = sf.load(tmp_path / "model")
    assert_array_equal(loaded.predict(X), model.predict(X))
    assert_array_equal(loaded.residuals_, model.residuals_)


def test_missing_labels_are_skipped_and_counted(fit, tmp_path):
    X, y = linear()
    labels = np.where(y > 10, "high", "low").astype(object)
    labels[:7] = None
    assert quick().fit(X, labels).classes_.tolist() == ["high", "low"]
    assert sorted(np.concatenate(hold_out(labels))) == list(range(7, 80))
    result = evaluate(quick(), X, labels)
    assert sorted([*result.train_rows, *result.test_rows]) == list(range(7, 80))
    text = fit(X, {"kind": labels}, "--out", tmp_path / "model", "--report", tmp_path / "report")
    assert "7 row(s) lack 'kind'" in text
    assert "refitted on all 73 rows" in text


def test_a_model_of_one_target_with_gaps_is_saved(fit, tmp_path):
    X, y = linear()
    y[:3] = np.nan
    assert "refitted on all 77 rows" in fit(X, {"fat": y}, "--out", tmp_path / "model")
    deployed = sf.load_deployed(tmp_path / "model")
    found = deployed.identify(sf.Dataset(X[3:], feature_names=deployed.feature_names))
    assert np.mean([f.low < true < f.high for f, true in zip(found, y[3:], strict=True)]) > 0.8


def test_soil_is_fitted_with_its_empty_references(fit, tmp_path):
    soil = published("soil")
    X, Y = soil["X"][::4, ::20], soil["y"][::4]
    options = "--recipe", "ngo-kelm", "--out", tmp_path / "model", "--report", tmp_path / "report"
    report = json.loads(fit(X, dict(zip("abc", Y.T, strict=True)), "--json", *options))
    assert report["n_missing"] == np.isnan(Y).sum(axis=0).tolist()
    assert min(report["r2"]) > 0


@pytest.mark.parametrize("typed", [93.5, -999])
def test_a_mistyped_protein_is_named_and_not_learned(typed):
    wheat = published("wheat_kernels")
    rows = np.random.default_rng(0).permutation(415)
    X, y = wheat["X"][rows], wheat["y"][rows].astype(float)
    wrong, row = y[:150].copy(), np.abs(y[:150] - 9.35).argmin()
    wrong[row] = typed
    with pytest.warns(OutlierWarning, match=f"{typed} at row {row},"):
        models = [sf.recipe("auto").fit(X[:150], values) for values in (y[:150], wrong)]
    clean, mended = (regression_scores(y[150:], each.predict(X[150:])).rmsep for each in models)
    assert mended < 1.1 * clean


def test_a_gross_value_can_be_kept_and_a_mild_one_is_only_named():
    X, y = linear()
    y[3], y[5] = 100, y[5] + 1.2
    with pytest.warns(OutlierWarning):
        model = quick().fit(X, y)
    assert [(each["row"], each["learned"]) for each in model.outliers_] == [(3, False), (5, True)]
    assert np.flatnonzero(np.isnan(model.residuals_)).tolist() == [3]
    assert quick(keep_outliers=True).fit(X, y).residuals_[3] > 50


def test_the_report_names_the_files_row_and_scores_every_test_row(fit):
    X, y = linear()
    y[0], y[41] = np.nan, 100
    text = fit(X, {"fat": y}, "--recipe", "grnn", "--outer-folds", 2)
    assert "sample 42 has 'fat' = 100" in text
    assert "not learned" in text
    assert "On the 79 held-out rows" in text
    assert "it is scored" in text
    assert "not learned" not in fit(X, {"fat": y}, "--recipe", "grnn", "--keep-outliers")


def test_rows_of_a_files_own_split_are_numbered_as_in_the_file(tmp_path, capsys):
    X, y = linear()
    y[[40, 51]] = 100
    np.savez(tmp_path / "data.npz", X=X, y=y, split=np.arange(80) % 2)
    with pytest.raises(SystemExit):
        main(["fit", str(tmp_path / "data.npz"), "--split", "--recipe", "grnn", "--json"])
    report = json.loads(capsys.readouterr().out)
    assert [each["row"] for each in report["outliers"] if not each["learned"]] == [40]
    assert [each["row"] for each in report["gross_test_errors"]] == [51]


def test_a_few_spiked_samples_stay():
    X, y = linear(40)
    X[:3, 0] += [40, 50, 60]
    y[:3] += [400, 500, 600]
    assert not screen(TuningProblem(X, y[:, None], None)).gross.any()


def test_a_code_for_missing_is_found_however_often_it_occurs():
    X, y = linear()
    y[::3] = -999
    assert_array_equal(screen(TuningProblem(X, y[:, None], None)).gross[:, 0], y < 0)


@pytest.mark.parametrize(
    "name", ["corn", "gasoline", "wheat_kernels", "tablet_assay", "soil", "gas_ppm"]
)
def test_no_published_reference_is_dropped(name):
    data = published(name)
    y = data["y"].reshape(len(data["y"]), -1).astype(float)
    assert not screen(TuningProblem(data["X"], y, data.get("groups"))).gross.any()


@pytest.mark.parametrize("seed", range(5))
def test_honest_extremes_of_skewed_and_curved_targets_stay(seed):
    a, b, c, *_, noise = columns = np.random.default_rng(seed).normal(size=(6, 100))
    Y = np.c_[
        np.exp(1.5 * a), np.exp(1.5 * noise), a**3, a**4, a * b * c, np.maximum(a - 1, 0) ** 2
    ]
    assert not screen(TuningProblem(columns[:5].T, Y, None)).gross.any()


@pytest.mark.parametrize("name", ["tablet_assay", "soil"])
def test_the_rmsep_interval_covers_heavy_tailed_errors(name):
    data = published(name)
    y = data["y"].reshape(len(data["y"]), -1)[:, 0]
    result = evaluate(sf.PLSRegressor(10), data["X"], y, outer_folds=5)
    errors = np.random.default_rng(0).choice(result.predicted - result.true, (150, 300))
    low, high = np.transpose(regression_scores(0 * errors, errors).rmsep_interval)
    assert np.mean((low < result.scores.rmsep) & (result.scores.rmsep < high)) > 0.85


@pytest.mark.parametrize("name", ["abc-rnn", "auto", "ngo-kelm", "cars-ngo-kelm", "grnn", "odhs"])
@pytest.mark.parametrize("rows", [40, 100])
def test_no_recipe_is_sure_of_a_coin_toss(name, rows):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 12, 3) if name == "abc-rnn" else (300, 30))
    model = sf.recipe(name, **({"networks": 3} if name == "abc-rnn" else {}))
    model.fit(X[:rows], rng.integers(2, size=rows))
    probabilities = model.predict_proba(X[100:])
    assert probabilities.max(axis=1).mean() <= 0.6
    assert_array_equal(probabilities.argmax(axis=1), model.predict(X[100:]))


def test_score_skips_a_target_that_no_row_has():
    X = np.random.default_rng(0).normal(size=(30, 4))
    y = X[:, :2] + X[:, 2:] ** 2
    model = sf.recipe("pls").fit(X, y)
    y[:, 1] = np.nan
    assert_allclose(model.score(X, y), r2_score(y[:, 0], model.predict(X)[:, 0]))
