import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import swarmfit as sf
from swarmfit.cli import main
from tests.simulated import drifting

X, y, batch = drifting(1000)


def test_adapting_beats_standing_still_on_a_simulated_stream():
    result = sf.replay_drift(sf.ODHSClassifier(), X, y, batch, pool_size=15)
    assert result.mean["model"] > 0.9 > 0.8 > result.mean["no adaptation"]
    assert result.labels == {"model": 30 + 10 + 9 * 7, "random queries": 103, "no adaptation": 30}
    assert result.model.n_labeled_ == 103
    assert (result.batches, result.sizes) == (list(range(1, 10)), [100] * 9)


def test_no_label_helps_to_predict_its_own_row():
    noise = np.random.default_rng(0).integers(2, size=1000)
    model = sf.ODHSClassifier("kelm", gamma=50, n_queries=10)
    assert sf.replay_drift(model, X, noise, batch, pool_size=10).pooled["model"] < 0.56


def test_later_rows_do_not_change_earlier_scores():
    whole, part = (sf.replay_drift(sf.recipe("odhs"), X[:n], y[:n], batch[:n]) for n in (1000, 400))
    for name, scores in part.accuracy.items():
        assert_array_equal(scores, whole.accuracy[name][:3])


def write_batches(folder, suffix=""):
    for number in range(10):
        lines = (
            f"{label}{suffix} " + " ".join(f"{j}:{value}" for j, value in enumerate(row, 1))
            for row, label in zip(X[batch == number], y[batch == number], strict=True)
        )
        (folder / f"batch{number + 1}.dat").write_text("\n".join(lines) + " \n\n")


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(["drift", *map(str, arguments)])
    return stop.value.code, *capsys.readouterr()


@pytest.mark.parametrize("suffix", ["", ";50.000000"])
def test_the_command_reads_batch_files_in_either_form_and_tables(tmp_path, capsys, suffix):
    write_batches(tmp_path, suffix)
    pd.DataFrame(X).add_prefix("s").assign(Gas=y, Month=batch).to_csv(
        tmp_path / "log.csv", index=False
    )
    expected = sf.replay_drift(sf.recipe("odhs"), X, y, batch)
    for source in (
        [tmp_path],
        tmp_path.glob("*.dat"),
        [tmp_path / "log.csv", "--target=gas", "--batch=month"],
    ):
        report = json.loads(run(capsys, *source, "--json")[1])
        assert_allclose(report["accuracy_per_batch"], expected.accuracy["model"])
        assert report["no_adaptation"]["mean_accuracy"] == expected.mean["no adaptation"]
    assert f"mean {expected.mean['model']:.3f}" in " ".join(run(capsys, tmp_path)[1].split())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("1 1:2 2:3", "line 2 has 2 index:value pairs, not 6"),
        ("1" + " 1:x" * 6, "line 2 holds 'x', not a number"),
        ("1" + " 1:2" * 6, "line 2 needs the indices 1 to 6, in order"),
        ("1 7" + " 1:2" * 6, "line 2 is not 'label index:value ...'"),
    ],
)
def test_a_bad_line_is_named(tmp_path, capsys, line, message):
    write_batches(tmp_path)
    file = tmp_path / "batch3.dat"
    file.write_text(file.read_text().replace("\n", f"\n{line}\n", 1))
    code, _, error = run(capsys, tmp_path)
    assert (code, error.count("\n")) == (1, 1)
    assert f"batch3.dat: {message}" in error


def test_the_published_files_are_the_published_set(data_folder):
    data = sf.read_stream(data_folder / "gas_drift")
    with np.load(data_folder / "gas_drift/gas_drift.npz") as arrays:
        whole = dict(arrays)
    rows = np.isin(whole["batch"], [1, 4])
    assert_allclose(data.X, whole["X"][rows])
    assert_array_equal(np.c_[data.y, data.groups], np.c_[whole["y"], whole["batch"]][rows])
