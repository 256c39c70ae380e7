import numpy as np
import pytest

import swarmfit as sf


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def test_a_seed_fixes_the_files_and_they_say_that_they_are_simulated(run, tmp_path):
    for name, seed in ("a", 0), ("b", 0), ("c", 1):
        code, out, _ = run("simulate", tmp_path / name, "--seed", seed)
        assert code == 0
    assert contents(tmp_path / "a") == contents(tmp_path / "b") != contents(tmp_path / "c")
    assert "All of it is simulated" in out
    assert "All of it is simulated" in (tmp_path / "a/README.txt").read_text()
    assert all(path.name in out for path in (tmp_path / "a").iterdir() if path.suffix != ".txt")


@pytest.mark.parametrize("place", ["", "wheat.csv"])
def test_nothing_is_overwritten(run, tmp_path, place):
    (tmp_path / "wheat.csv").write_text("mine")
    before = contents(tmp_path)
    code, _, err = run("simulate", tmp_path / place)
    assert (code, contents(tmp_path)) == (1, before)
    assert str(tmp_path) in err


def test_a_calibration_holds_on_its_own_instrument_only(run, tmp_path):
    run("simulate", tmp_path)
    wheat, second = (sf.read_table(tmp_path / f"{n}.csv", "Protein") for n in ("wheat", "second"))
    model = sf.PLSRegressor(8).fit(wheat.X[:120], wheat.y[:120])
    assert np.abs(model.predict(wheat.X[120:]) - wheat.y[120:]).mean() < 0.3
    assert np.abs(model.predict(second.X) - second.y).mean() > 0.6


def test_every_odour_has_recordings_from_four_dates(run, tmp_path):
    run("simulate", tmp_path)
    nose = sf.read_recordings(tmp_path / "nose")
    assert (nose.X.shape, nose.rate) == ((64, 30, 7), 10)
    assert len(set(zip(nose.y, nose.dates, strict=True))) == 16
