import json

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone

import swarmfit as sf
from swarmfit.evaluation import evaluate, evaluate_authentication
from swarmfit.validation import make_folds
from tests.simulated import powders

SIMCA = ("--recipe", "simca")
NAMED = (*SIMCA, "--target", "Herb", "--genuine", "oregano")


def write(path, labels, seed=0):
    """Simulated powders, of which those labelled with olive are adulterated."""
    foreign = np.array(["olive" in label for label in labels])
    table = pd.DataFrame(powders(len(labels), 0.2 * foreign, seed), columns=range(900, 1020, 2))
    table.insert(0, "Herb", labels)
    table.to_csv(path, index=False)
    return path


@pytest.fixture
def herbs(tmp_path):
    return write(tmp_path / "herbs.csv", ["=olive<b>"] * 10 + ["oregano"] * 40)


def test_a_labelled_file_from_fit_to_predict(run, herbs, tmp_path):
    model, folder = tmp_path / "model", tmp_path / "report"
    code, out, err = run("fit", herbs, *NAMED, "--out", model, "--report", folder)
    assert (code, err) == (0, "")
    assert "10 of 10 foreign rows" in out
    assert "olive<b>" not in (folder / "report.html").read_text()
    samples = pd.read_csv(folder / "report.csv")
    assert samples["class"][0] == "'=olive<b>"
    assert f"{samples.accepted.sum()} of 40 genuine rows" in out

    new = write(tmp_path / "new.csv", ["oregano", "olive"], seed=1)
    lines = run("predict", model, new)[1].splitlines()
    assert ["not genuine" in line for line in lines[1:3]] == [False, True]
    found = json.loads(run("predict", model, new, "--json")[1])["predictions"]
    assert [(each["label"], each["unknown"]) for each in found] == [(1, False), (-1, True)]
    assert ',-1,"not genuine",' in run("predict", model, new, "--csv")[1]
    assert "the standards have the class 'olive'" in run("update", model, new)[2]


def test_a_file_of_genuine_samples_needs_no_target(run, tmp_path):
    genuine = write(tmp_path / "genuine.csv", ["oregano"] * 40)
    out = "--out", tmp_path / "model"
    report = json.loads(run("fit", genuine, *SIMCA, "--n-components", 3, "--json", *out)[1])
    assert report["sensitivity"]["count"] == 40
    assert report["specificity"] is None
    assert report["best_params"]["n_components"] == 3
    standards = write(tmp_path / "standards.csv", ["oregano"] * 6, seed=1)
    assert run("update", tmp_path / "model", standards)[::2] == (0, "")


def test_a_model_saved_without_its_data_still_gives_distances(run, tmp_path):
    sf.save(sf.SIMCA().fit(powders(40)), tmp_path / "model")
    np.savez(tmp_path / "new.npz", X=powders(1, 0.2))
    _, out, err = run("predict", tmp_path / "model", tmp_path / "new.npz", "--json")
    assert json.loads(out)["predictions"][0]["distance"] > 1
    assert err == ""


def test_a_test_file_may_spell_and_add_genuine_classes(run, herbs, tmp_path):
    test = write(tmp_path / "test.csv", ["Oregano"] * 3 + ["Greek"] * 2 + ["olive"] * 4, seed=1)
    out = run("fit", herbs, *NAMED, "--genuine", "greek", "--test", test, "--json")[1]
    report = json.loads(out)
    assert (report["sensitivity"]["count"], report["specificity"]["right"]) == (5, 4)


def test_each_genuine_row_is_scored_by_a_model_without_its_group():
    X, groups = powders(40), np.arange(40) // 2
    model = sf.recipe("simca")
    found = evaluate_authentication(model, sf.Dataset(X, groups=groups), outer_folds=3)
    for train, test in make_folds(np.zeros(40), True, groups, 3, 0):
        without = clone(model).fit(X[train], groups=groups[train])
        assert found.distances[test] == pytest.approx(-without.score_samples(X[test]))
    with pytest.raises(ValueError, match="evaluate_authentication"):
        evaluate(model, X, np.ones(40))


def test_learned_rows_are_no_test(herbs):
    data = sf.read_table(herbs, "Herb")
    with pytest.warns(UserWarning, match="40 of 50 test rows repeat a training row"):
        found = evaluate_authentication(sf.recipe("simca", genuine="oregano"), data, test=data)
    assert found.sensitivity is None


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (SIMCA, "if every row is genuine, give --ignore 'Herb'"),
        ((*SIMCA, "--target", "Herb"), "give --genuine"),
        ((*SIMCA, "--ignore", "Herb", "--genuine", "oregano"), "give --target"),
        ((*SIMCA, "--target", "Herb", "--genuine", "oregan"), "did you mean 'oregano'"),
        ((*NAMED, "--alpha", "5"), "alpha must be a number above 0"),
        (NAMED[2:], "--genuine is for the recipes simca, not auto"),
    ],
)
def test_mistakes_are_named(run, herbs, arguments, message):
    code, out, err = run("fit", herbs, *arguments)
    assert (code, out) == (1, "")
    assert message in err
