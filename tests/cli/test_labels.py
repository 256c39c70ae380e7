"""What a table of labels, or a test file, says about the rows that belong together."""

import numpy as np
import pandas as pd
import pytest

import swarmfit as sf
from swarmfit.cli._read import read_labelled
from swarmfit.evaluation import evaluate
from swarmfit.validation import settle_groups


def test_a_repeating_id_among_the_labels_is_a_group(tmp_path):
    rng = np.random.default_rng(0)
    (tmp_path / "scans").mkdir()
    for i in range(12):
        np.savetxt(tmp_path / f"scans/{i}.dpt", np.c_[900:1020:10, rng.random(12)])
    jars = np.arange(12)[::-1] % 4
    labels = {"File": [f"{i}.dpt" for i in range(12)][::-1], "Sample": jars, "fat": jars + 0.5}
    pd.DataFrame(labels).to_csv(tmp_path / "lab.csv", index=False)
    data = sf.read_spectra(tmp_path / "scans", "fat", labels=tmp_path / "lab.csv")
    found = settle_groups(data, data.y, classes=False)
    assert (found.source, found.labels.tolist()) == ("ids", [0, 1, 2, 3] * 3)


@pytest.mark.parametrize(("target", "count"), [("fat", 2), ("oil", 4)])
def test_repeats_of_a_row_join_its_sample_unless_that_names_a_class(tmp_path, target, count):
    rng = np.random.default_rng(0)
    for folder in ("first", "second"):
        (tmp_path / "scans" / folder).mkdir(parents=True)
        for name in "abcd":
            np.savetxt(tmp_path / f"scans/{folder}/{name}.dpt", np.c_[900:1020:10, rng.random(12)])
    table = "File,Sample,fat,oil\na,j,1.5,soy\nb,j,1.5,soy\nc,k,2.5,corn\nd,k,2.5,corn\n"
    (tmp_path / "lab.csv").write_text(table)
    data = sf.read_spectra(tmp_path / "scans", target, labels=tmp_path / "lab.csv")
    assert np.unique(data.groups, return_counts=True)[1].tolist() == [8 // count] * count


@pytest.mark.parametrize("form", ["2025-03-0{} 10:{}", "{}/3/2025 10:{}"])
def test_the_labels_give_the_dates_of_recordings(tmp_path, form):
    rng = np.random.default_rng(0)
    (tmp_path / "logs").mkdir()
    rows = []
    for i in range(12):
        log = pd.DataFrame(rng.random((9, 2)), columns=["MQ2", "MQ3"])
        log.to_csv(tmp_path / f"logs/r{i}.csv", index=False)
        rows.append((f"r{i}", "ab"[i % 2], form.format(1 + i // 4, 10 + i)))
    pd.DataFrame(rows, columns=["File", "Tea", "Date"]).to_csv(tmp_path / "lab.csv", index=False)
    data = read_labelled(tmp_path / "logs", ["Tea"], None, {"labels": tmp_path / "lab.csv"})
    found = settle_groups(data, data.y, classes=True)
    assert (found.source, found.labels.tolist()) == ("dates", [0] * 4 + [1] * 4 + [2] * 4)


def scans(names, seed):
    rng = np.random.default_rng(seed)
    y = np.repeat(rng.random(len(names)), 3)
    return sf.Dataset(rng.random((len(y), 4)), y, ids=np.repeat(list(names), 3))


def test_scans_of_one_test_sample_count_as_one():
    training, test = scans("abcdef", 0), scans("uvwx", 1)
    found = evaluate(sf.PLSRegressor(1), training, test=test)
    given = evaluate(sf.PLSRegressor(1), training, test=(test.X, test.y, test.ids))
    assert (found.n_test_groups, found.scores) == (4, given.scores)


def test_a_single_test_row_is_scored():
    test = scans("u", 1).take(np.array([0]))
    assert evaluate(sf.PLSRegressor(1), scans("abcdef", 0), test=test).n_test == 1


def test_a_sample_in_both_files_is_named():
    with pytest.warns(UserWarning, match="1 sample id.*'f'.*both the training and the test"):
        evaluate(sf.PLSRegressor(1), scans("abcdef", 0), test=scans("fgh", 1))
