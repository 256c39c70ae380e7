import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from swarmfit.evaluation import hold_out
from tests.simulated import curves

QUICK = ("--recipe", "ngo-kelm", "--max-evals", 60)


def test_demo_classifies_the_wines(run):
    status, out, err = run("demo", "--json")
    assert (status, err) == (0, "")
    assert json.loads(out)["accuracy"] > 0.9


def test_the_report_names_columns_settings_and_scores(run, simulated):
    status, out, err = run("fit", simulated, "--target", "tea", *QUICK)
    assert (status, err) == (0, "")
    text = " ".join(out.split())
    assert "20 columns: '900', '902', '904' ... '936', '938'" in text
    assert "Left out 'column 1' (identifies the row)" in text
    assert "45 to tune on, 15 held out" in text
    assert "gamma_factor = " in text
    assert "'Tea', taken as classes (a guess" in text
    assert "Accuracy 1.000 (95% interval 0.782 to 1.000) Precision 1.000" in text
    assert "[2] green 0 5 0" in text


def test_seed_and_method_steer_the_search(run, simulated):
    def chosen(*options):
        out = run("fit", simulated, "--target", "Tea", "--json", *QUICK, *options)[1]
        return json.loads(out)

    assert chosen("--seed", 1) == chosen("--seed", 1)
    assert chosen("--seed", 1)["best_params"] != chosen("--seed", 2)["best_params"]
    for method in ("gwo", "auto", "cmaes"):
        assert chosen("--method", method)["method"] == method


def test_held_out_rows_do_not_steer_the_search(run, tmp_path):
    rng = np.random.default_rng(0)
    X, y = rng.random((60, 10)), np.arange(60) % 2
    reports = []
    for _ in range(2):
        X[hold_out(y)[1]] = rng.random(10)
        np.savez(tmp_path / "noise.npz", X=X, y=y)
        reports.append(json.loads(run("fit", tmp_path / "noise.npz", "--json", *QUICK)[1]))
    for key in ("best_params", "tuning_score"):
        assert reports[0][key] == reports[1][key]


def test_the_report_mentions_replicates_that_were_found(run, tmp_path):
    rng, samples = np.random.default_rng(0), np.arange(30).repeat(3)
    X = rng.normal(size=(30, 8))[samples] + rng.normal(0, 0.01, (90, 8))
    np.savez(tmp_path / "scans.npz", X=X, y=samples % 2)
    assert "Replicates 90 rows" in run("fit", tmp_path / "scans.npz", *QUICK)[1]
    assert "Replicates" not in run("fit", tmp_path / "scans.npz", "--no-group-copies", *QUICK)[1]


def test_replicates_do_not_leak(run, tmp_path):
    groups = np.arange(600) // 4
    X = np.random.default_rng(0).random((150, 20))[groups]
    np.savez(tmp_path / "replicates.npz", X=X, y=groups % 3, groups=groups)
    report = json.loads(run("fit", tmp_path / "replicates.npz", "--json", *QUICK)[1])
    assert max(report["accuracy"], report["tuning_score"]) < 0.6


@pytest.fixture
def report_of(run):
    def report(*arguments):
        status, out, err = run("fit", *arguments, "--json")
        assert (status, err) == (0, "")
        return json.loads(out, parse_constant=pytest.fail)

    return report


def test_the_default_recipe_lists_its_blend(run, simulated):
    out = run("fit", simulated, "--target", "Tea", "--max-evals", 4)[1]
    assert "Recipe     auto" in out
    assert ": weight = " in out


def test_a_column_of_groups_holds_in_outer_folds(report_of, tmp_path):
    jars = np.arange(300) // 3
    table = pd.DataFrame(np.random.default_rng(0).random((100, 8))[jars], columns=list("abcdefgh"))
    table.assign(kind=jars % 2, jar=jars).to_csv(tmp_path / "jars.csv", index=False)
    options = ("--target", "kind", "--groups", "Jar", "--outer-folds", 3, *QUICK)
    report = report_of(tmp_path / "jars.csv", *options)
    assert (report["n_features"], report["n_test"], report["n_test_groups"]) == (8, 300, 100)
    assert max(report["accuracy"], report["tuning_score"]) < 0.75
    assert report["accuracy_std"] == pytest.approx(np.std(report["accuracy_folds"], ddof=1))


def test_a_test_file_is_matched_by_heading(report_of, simulated, tmp_path):
    table = pd.read_csv(simulated, index_col=0)
    table[:45].to_csv(simulated)
    table.iloc[45:, ::-1].to_csv(tmp_path / "new.csv", sep=";", index=False)
    report = report_of(simulated, "--target", "Tea", "--test", tmp_path / "new.csv", *QUICK)
    assert (report["n_train"], report["n_test"], report["accuracy"]) == (45, 15, 1)


@pytest.mark.parametrize("names", [["fat"], ["water", "fat"]])
@pytest.mark.parametrize("split", [(), ("--outer-folds", 3)])
def test_numbers_are_scored_target_by_target(run, report_of, tmp_path, names, split):
    X = np.random.default_rng(0).normal(size=(60, 4))
    np.savez(tmp_path / "milk.npz", X=X, y=X[:, :2] * [1, 100], targets=["fat", "water"])
    targets = [word for name in names for word in ("--target", name)]
    options = (tmp_path / "milk.npz", *targets, *split, "--preprocess", "none", *QUICK)
    report = report_of(*options)
    assert (report["targets"], report["target_names"]) == ("numbers", names)
    assert {np.size(report[key]) for key in ("rmsecv", "rmsep", "bias", "rpd")} == {len(names)}
    assert np.min(report["r2"]) > 0.99
    assert f"\n{names[0]} " in run("fit", *options)[1].partition("RMSECV")[2]


def test_targets_overrides_the_guess_and_undefined_scores_are_null(report_of, tmp_path):
    X = np.random.default_rng(0).random((31, 5))
    np.savez(tmp_path / "doses.npz", X=X[:30], y=np.arange(30) % 3)
    np.savez(tmp_path / "halves.npz", X=X[:30], y=np.arange(30) % 3 / 2)
    np.savez(tmp_path / "one.npz", X=X[30:], y=[1])
    options = ("--targets", "numbers", "--test", tmp_path / "one.npz", *QUICK)
    report = report_of(tmp_path / "doses.npz", *options)
    assert (report["targets"], report["r2"], report["rpd"]) == ("numbers", None, None)
    report = report_of(tmp_path / "halves.npz", "--targets", "classes", *QUICK)
    assert report["classes"] == ["0", "0.5", "1"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "give --target"),
        (["--target", "Teas"], "did you mean 'Tea'"),
        (["--target", "900", "--recipe", "pso-pls-olda-svm"], "needs classes"),
        (["--target", "900", "--target", "Tea"], "'Tea' is not"),
        (["--target", "Tea", "--targets", "numbers"], "not numbers"),
        (["--target", "Tea", "--targets", "words"], "words"),
        (["--target", "Tea", "--groups", "Tea"], "only one group"),
        (["--target", "Tea", "--outer-folds", 61], "61 outer folds from 60 rows"),
        (["--target", "Tea", "--preprocess", "snv"], "--preprocess is for the recipes pls"),
        (["--target", "Tea", "--recipe", "kelm-ngo"], "kelm-ngo"),
        (["--target", "Tea", "--method", "bees"], "bees"),
    ],
)
def test_bad_input_is_one_line(run, simulated, options, cause):
    status, out, err = run("fit", simulated, *options)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert cause in err


def test_exit_codes(run, tmp_path):
    status, _, err = run("fit", tmp_path / "absent.csv")
    assert status == 1
    assert "absent.csv: No such file" in err
    assert run("fit")[0] == 2


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "swarmfit", "fit", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--target" in done.stdout
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert not loaded & {"numpy", "pandas", "sklearn"}


def test_coffee(run, data_folder):
    path = data_folder / "raw" / "csv" / "coffee_classification.csv"
    report = json.loads(run("fit", path, "--target", "Coffee Type", "--json")[1])
    assert report["n_features"] == 601
    assert report["accuracy"] > 0.8


def test_a_folder_of_recordings(run, tmp_path):
    for i, (x, kind) in enumerate(zip(*curves(36, 8, 3, classes=3), strict=True)):
        path = tmp_path / ("test" if i >= 24 else "train") / f"tea {kind}" / f"{i}.csv"
        path.parent.mkdir(parents=True, exist_ok=True)
        log = pd.DataFrame(x[: 8 - i % 2], columns=["MQ2", "MQ3", "MQ7"]).rename_axis("time")
        log.iloc[:, :: -1 if i % 3 else 1].to_csv(path)
    train, test = tmp_path / "train", tmp_path / "test"
    status, out, err = run("fit", train, "--test", test, "--recipe", "abc-rnn")
    assert (status, err) == (0, "")
    text = " ".join(out.split())
    assert "3 sensors: " in text
    assert "Steps 7 to 8 Left out 'time'" in text
    assert "On the 12 held-out rows Accuracy 1.000" in text
    assert "holds recordings" in run("fit", train, *QUICK)[2]
    assert "no column 'tea'" in run("fit", train, "--target", "tea")[2]


def test_a_published_split_is_scored_on_request(run, simulated, tmp_path):
    X, y = curves(36, 8, 3, classes=3)
    split = np.arange(36) >= 26
    # Only the marked rows have wrong labels, so no other split would score 0.
    np.savez(tmp_path / "nose.npz", X=X, y=(y + split) % 3, split=split)
    out = run("fit", tmp_path / "nose.npz", "--split", "--recipe", "abc-rnn", "--json")[1]
    report = json.loads(out)
    assert (report["split"], report["n_test"], report["accuracy"]) == ("published", 10, 0)
    assert "no split" in run("fit", simulated, "--target", "tea", "--split")[2]
    assert "cannot" in run("fit", tmp_path / "nose.npz", "--split", "--outer-folds", 2)[2]


@pytest.mark.parametrize("values", [0, 1])
def test_a_target_with_too_few_values_is_named(run, simulated, values):
    table = pd.read_csv(simulated, index_col=0).drop(columns="Tea")
    table["fat"], table["salt"] = table["910"] + 5, table["920"][:values]
    table.to_csv(simulated, index=False)
    code, _, error = run("fit", simulated, "--target", "fat", "--target", "salt", "--recipe", "pls")
    assert (code, "'salt'" in error, "target 2" in error) == (1, True, False)
