"""Random targets must score chance by every route."""

import json

import numpy as np
import pandas as pd
import pytest

import swarmfit as sf
from swarmfit.evaluation import evaluate, hold_out
from swarmfit.io import Dataset
from swarmfit.validation import settle_groups


def scanned(samples, noise=0.05):
    rng, count = np.random.default_rng(0), samples.max() + 1
    X = rng.normal(size=(count, 30))[samples] + rng.normal(0, noise, (len(samples), 30))
    return X, rng.permutation(np.resize(["tea", "rum"], count))[samples]


def test_the_readmes_route_scores_chance_on_noise_in_triplicate():
    samples = np.arange(120).repeat(3)
    data = Dataset(*scanned(samples))
    train, test = hold_out(data)
    assert not set(samples[train]) & set(samples[test])
    model = sf.recipe("grnn").fit(data.take(train))
    assert model.groups_.replicates == len(train)
    assert model.score(data.take(test)) < 0.7
    low, high = evaluate(sf.recipe("grnn"), data).scores.accuracy_interval
    assert low < 0.5 < high


@pytest.mark.parametrize(("count", "scans"), [(8, 10), (12, 25)])
def test_random_numbers_on_few_samples_are_not_predicted(count, scans):
    samples = np.arange(count).repeat(scans)
    X, y = scanned(samples)[0], np.random.default_rng(1).random(count)[samples]
    result = evaluate(sf.recipe("grnn"), X, y, outer_folds=4)
    assert result.groups_.count == count
    assert result.scores.r2 < 0.3


@pytest.mark.parametrize("others", [[], ["ID"], ["Scan"], ["Scan", "ID"]], ids=str)
def test_a_repeating_id_is_a_group(run, tmp_path, others):
    samples = np.tile(np.arange(60), 3)
    X, y = scanned(samples, noise=0.8)
    columns = {"ID": np.arange(180), "Scan": np.arange(180) // 60}
    table = pd.DataFrame({name: columns[name] for name in others} | {"Sample": samples, "Oil": y})
    table.join(pd.DataFrame(X).add_prefix("x")).to_csv(path := tmp_path / "jars.csv", index=False)
    text = run("fit", path, "--target", "Oil", "--recipe", "grnn", "--out", tmp_path / "model")[1]
    assert "60, by sample id" in text
    result = evaluate(sf.recipe("grnn"), sf.read_table(path, "Oil"), outer_folds=4)
    assert result.scores.accuracy_interval[0] < 0.5


def test_mayonnaise_in_rounds_scores_chance(data_folder):
    with np.load(data_folder / "mayonnaise" / "mayonnaise.npz") as file:
        rounds = np.arange(162).reshape(-1, 3).T.ravel()
        X, jars = file["X"][rounds], file["groups"][rounds]
    y = np.random.default_rng(0).choice(["a", "b"], jars.max() + 1)[jars]
    result = evaluate(sf.recipe("ngo-kelm"), Dataset(X, y, ids=jars), outer_folds=3)
    assert (result.groups_.source, result.groups_.count) == ("ids", 54)
    assert result.scores.accuracy_interval[0] < 0.5


@pytest.mark.parametrize("ids", ["", "class", "scan"])
def test_ids_that_name_no_sample_are_no_groups(ids):
    samples = np.arange(40).repeat(3)
    X, y = scanned(samples)
    names = {"": np.full(120, ""), "class": y, "scan": np.arange(120) % 3}[ids]
    found = settle_groups(Dataset(X, y, ids=names), y, True)
    assert (found.source, found.labels.tolist()) == (None, samples.tolist())


def record(folder, days):
    """Each class has a level of its own on each day, which says nothing of the next."""
    rng = np.random.default_rng(0)
    for day in days:
        for name in ("mint", "tea"):
            (folder / day / name).mkdir(parents=True)
            level = rng.uniform(10, 20, 3)
            for i in range(4):
                log = pd.DataFrame(level + rng.normal(0, 0.1, (12, 3))).add_prefix("MQ")
                log.to_csv(folder / day / name / f"{i}.csv", index=False)


@pytest.mark.parametrize("count", [2, 4])
@pytest.mark.parametrize(("options", "source"), [([], "dates"), (["--groups", "date"], "given")])
def test_whole_dates_are_held_out(run, tmp_path, count, options, source):
    record(tmp_path, [f"2025-03-0{day + 1}" for day in range(count)])
    report = json.loads(run("fit", tmp_path, "--json", "--max-evals", 10, *options)[1])
    assert (report["grouped_by"], report["n_test"], report["n_test_groups"]) == (source, 8, 1)


def test_the_report_says_that_one_date_is_all(run, tmp_path):
    record(tmp_path, ["day1"])
    assert "holds for that date only" in run("fit", tmp_path, "--recipe", "odhs")[1]


def test_dates_are_no_groups_if_a_class_has_only_one():
    y, dates = np.array(list("aaaabb")), np.array(list("112222"))
    data = Dataset(np.random.default_rng(0).random((6, 5, 2)), y, dates=dates)
    assert settle_groups(data, y, True).labels is None


def test_a_captured_recording_has_the_date_of_its_start(tmp_path):
    notes = "# swarmfit recording: 2\n# started: 2025-03-14 09.00.00 UTC\n# rate: 1\n"
    (tmp_path / "a.csv").write_text(f"{notes}time (s),MQ2\n0,4\n1,7\n2,5\n# finished: yes\n")
    assert sf.read_recordings(tmp_path).dates.tolist() == ["2025-03-14"]


@pytest.mark.parametrize("days", [["10", "9", "1"], ["2025-03-10", "2025-03-09", "2025-03-01"]])
def test_drift_replays_days_listed_newest_first_in_rising_order(run, tmp_path, days):
    X, y = scanned(np.arange(30))
    pd.DataFrame(X).add_prefix("x").rename_axis("id").to_csv(tmp_path / "rows.csv")
    labels = pd.DataFrame({"id": range(30), "gas": y, "day": np.repeat(days, 10)})
    labels.to_csv(tmp_path / "labels.csv", index=False)
    options = "--labels", tmp_path / "labels.csv", "--target", "gas", "--batch", "day", "--json"
    assert json.loads(run("drift", tmp_path / "rows.csv", *options)[1])["batches"] == days[1::-1]


def test_drift_replays_recordings_of_any_length_by_date(run, tmp_path):
    run("simulate", folder := tmp_path / "data")
    log = min((folder / "nose/air").iterdir())
    lines = log.read_text().splitlines()
    last = max(i for i, line in enumerate(lines) if not line.startswith("#"))
    log.write_text("\n".join([*lines[:last], *lines[last + 1 :], ""]))
    assert isinstance(sf.read_recordings(folder / "nose").X, list)
    code, printed, _ = run("drift", folder / "nose", "--batch", "date")
    assert (code, printed.startswith("7 features")) == (0, True)
