import io
import os
import re
import signal
import socket
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline

import swarmfit as sf
from swarmfit.cli import main
from tests.interrupts import send
from tests.simulated import curves

SENSORS = ("a", "b", "c")


@pytest.fixture
def capture(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments, typed=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as stop:
            main(["capture", *map(str, arguments)])
        return stop.value.code, *capsys.readouterr()

    return run_command


@pytest.fixture
def save_model(tmp_path):
    """Saves ``nose``, and simulated logs that it has not seen: ``mint.csv`` and ``far.csv``."""
    X, codes = curves(60, 12, 3, classes=3)
    X = X + 500 * np.eye(3)[codes, None]
    y = np.array(["mint", "rose", "tea"])[codes]
    for name, log in (("mint", X[y == "mint"].mean(axis=0)), ("far", 50 + 30 * X[0])):
        np.savetxt(tmp_path / f"{name}.csv", log, delimiter=",", header="a,b,c", comments="")
    data = sf.Dataset(X, y, feature_names=SENSORS, rate=100)
    return lambda model: sf.save(model.fit(data.X, data.y), tmp_path / "nose", data)


def replaying(name):
    return "--replay", f"{name}.csv", "--rate", 100, "--model", "nose"


def test_simulated_samples_load_for_training(capture):
    quick = ("--rate", 100, "--seconds", 0.2, "--warmup", 0, "--purge", 0, "--recover", 0)
    status, out, err = capture("--simulate", "--label", "=A1", "--repeats", 2, *quick)
    assert status == 0
    assert out.count("20 rows at 100 Hz, 0 bad line(s), 0 gap(s)") == 2
    assert "sample 2 of 2" in err
    data = sf.read_recordings("recordings")
    assert (data.X.shape, data.y.tolist(), data.rate) == ((2, 20, 7), ["=A1"] * 2, 100)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--label", "x"], 2, "either --port"),
        (["--simulate"], 2, "give --label"),
        (["--simulate", "--label", " "], 1, "label must be"),
        (["--simulate", "--label", "x", "--rate", "0"], 1, "rate must be"),
        (["--simulate", "--label", "x", "--seconds", "nan"], 1, "seconds must be"),
        (["--port", "ttyNone", "--label", "x"], 1, "no such port"),
        (["--port", "nonsense://x", "--label", "x"], 1, "'nonsense' not known"),
    ],
)
def test_bad_arguments(capture, arguments, status, message):
    code, _, err = capture(*arguments)
    assert code == status
    assert message in err


@pytest.mark.parametrize(
    ("sign", "status"), [("SIGINT", 130), ("SIGKILL", 1 if os.name == "nt" else -9)]
)
def test_rows_survive_the_end_of_the_process(tmp_path, sign, status):
    def rows_on_disk():
        text = "".join(part.read_text() for part in tmp_path.glob("x/*"))
        return len(re.findall(r"^[\d.]+(,[\d.]+){8}$", text, re.MULTILINE))

    arguments = ["capture", "--simulate", "--label", "x", "--out", tmp_path, "--warmup", "0"]
    # A shell starts its background jobs with SIGINT ignored, and children inherit that.
    code = "import signal as s, swarmfit.cli as c; s.signal(2, s.default_int_handler); c.main()"
    command = [sys.executable, "-c", code, *arguments, "--seconds", "60"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while rows_on_disk() < 4 and process.poll() is None:
            time.sleep(0.05)
        send(process, sign)
        assert process.wait() == status
    [part] = tmp_path.glob("x/*")
    assert part.name.endswith(".csv.part")
    assert rows_on_disk() >= 4


@pytest.mark.parametrize("sign", ["SIGTERM", "SIGHUP"])
def test_the_valve_closes_when_the_process_is_told_to_end(tmp_path, sign):
    number = getattr(signal, sign, None) or pytest.skip(f"needs {sign}")
    code = f"import signal as s, swarmfit.cli as c; s.signal({number:d}, s.SIG_DFL); c.main()"
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        options = f"--port socket://localhost:{server.getsockname()[1]} --label x --warmup 0"
        options += " --sample-command S --idle-command I"
        command = [sys.executable, "-c", code, "capture", *options.split(), "--out", tmp_path]
        with subprocess.Popen(command, stderr=subprocess.PIPE) as process, server.accept()[0] as to:
            while process.poll() is None and not any(
                "\n0.000000," in part.read_text() for part in tmp_path.glob("x/*")
            ):
                to.sendall(b"a:1\n")
                time.sleep(0.1)
            process.stderr.close()  # as when the terminal has gone
            send(process, sign)
            assert process.wait() != 0
            assert to.recv(4) == b"S\nI\n"
    assert next(tmp_path.glob("x/*.part")).read_text().endswith("# finished: no\n")


def test_a_model_identifies_samples_or_calls_them_unknown(capture, save_model):
    save_model(make_pipeline(sf.Flatten(), sf.KELMClassifier()))
    assert "\n  mint" in capture(*replaying("mint"))[1]
    assert "\n  unknown" in capture(*replaying("far"))[1]
    status, out, err = capture(*replaying("mint"), "--seconds", 5)
    assert (status, out) == (1, "")
    assert "would not suit nose" in err


def test_an_online_model_asks_learns_and_is_saved(capture, save_model, tmp_path):
    save_model(sf.recipe("odhs"))
    before = (tmp_path / "nose").read_bytes()
    status, out, err = capture(*replaying("far"), typed="\n")
    assert (status, (tmp_path / "nose").read_bytes()) == (0, before)
    assert "What was this sample? (mint, rose, tea," in err

    _, out, err = capture(*replaying("far"), typed="mintt\nsmoke/2\n")
    assert "Did you mean mint?" in err
    assert "as the new class smoke/2" in out
    assert sf.load("nose").classes_.tolist() == ["mint", "rose", "smoke/2", "tea"]
    with pytest.warns(UserWarning, match="no log of a class"):
        assert sf.read_recordings("identified").y.tolist() == ["smoke/2"]
    assert "\n  smoke/2" in capture(*replaying("far"))[1]


@pytest.mark.filterwarnings("default")
def test_a_given_label_is_learned_even_if_the_model_is_sure_of_another(capture, save_model):
    save_model(sf.recipe("odhs"))
    before = sf.load("nose")
    X = sf.read_recordings("mint.csv").X
    assert not before.wants_label(X)[0]
    _, out, err = capture(*replaying("mint"), "--label", "tea")
    assert "labelled tea, but the model took it for mint\n" in err
    assert " as tea; saved nose" in out
    assert sf.load("nose").predict_proba(X)[0, 2] > before.predict_proba(X)[0, 2]


@pytest.mark.filterwarnings("default")
def test_a_model_that_cannot_learn_reports_a_mismatch(capture, save_model):
    save_model(make_pipeline(sf.Flatten(), sf.KELMClassifier()))
    err = capture(*replaying("mint"), "--label", "tea")[2]
    assert "took it for mint; swarmfit update would teach it the label" in err


def test_moving_a_taught_recording_and_updating_corrects_its_label(capture, save_model, run):
    save_model(sf.recipe("odhs"))
    capture(*replaying("far"), typed="smoke\n")
    [taught] = Path("identified/smoke").iterdir()
    Path("identified/smoke").rename("identified/tea")
    status, out, _ = run("update", "nose", "identified")
    assert (status, "0 new, 1 with a corrected label" in out) == (0, True)
    assert sf.load("nose").classes_.tolist() == ["mint", "rose", "tea"]
    assert sf.load_deployed("nose").taught == (str(taught),)
    assert "\n  tea" in capture(*replaying("far"))[1]


def test_a_label_that_an_old_file_was_taught_is_corrected_too(capture, save_model):
    X, y = curves(20, 12, 3, classes=2)
    training = sf.Dataset(X, np.array(["mint", "tea"])[y], feature_names=("a", "b", "c"))
    sf.save(sf.recipe("odhs").fit(X, training.y), "nose", training)
    capture(*replaying("far"), typed="smoke\n")
    old = replace(sf.load_deployed("nose"), training=None, standards=None)
    with pytest.raises(ValueError, match="was taught 1 recording"):
        old.updated(replace(training, X=X + 1), training=training)
    Path("identified/smoke").rename("identified/tea")
    new = old.updated(sf.read_recordings("identified", like=old.like), training=training)
    assert (new.model.classes_.tolist(), len(new.taught)) == (["mint", "tea"], 1)


def test_a_new_fit_does_not_lose_what_was_taught(capture, save_model, capsys):
    def fit():
        with pytest.raises(SystemExit) as stop:
            main(["fit", "cups", "--recipe", "odhs", "--out", "nose"])
        return stop.value.code, capsys.readouterr().err

    save_model(sf.recipe("odhs"))
    for k, (log, code) in enumerate(zip(*curves(20, 12, 3, classes=2), strict=True)):
        (folder := Path("cups", ["mint", "tea"][code])).mkdir(parents=True, exist_ok=True)
        np.savetxt(folder / f"{k}.csv", log, delimiter=",", header="a,b,c", comments="")
    capture(*replaying("far"), typed="tea\n")
    [taught], before = Path("identified/tea").iterdir(), Path("nose").read_bytes()
    status, err = fit()
    assert (status, Path("nose").read_bytes()) == (1, before)
    assert f"1 standard(s) that the new model would lack: '{taught.as_posix()}'" in err
    taught.rename(Path("cups/tea", taught.name))
    assert fit()[0] == 0


@pytest.mark.filterwarnings("ignore:the model records no names")
def test_a_model_without_names_is_asked_nothing_about_a_heading(capture, tmp_path):
    sf.save(make_pipeline(sf.Flatten(), sf.KELMClassifier()).fit(*curves(20, 12, 2)), "nose")
    (tmp_path / "t.csv").write_text("t,a\n" + "".join(f"21.5,{i % 5}\n" for i in range(12)))
    status, _, err = capture(*replaying("t"))
    assert status == 0, err


def test_a_model_gets_its_own_columns_whatever_a_sample_looks_like(capture, tmp_path):
    """Alone, this sample's first column would pass for a counter."""
    names = ("column 1", "column 2")
    X, y = curves(20, 12, 2, classes=2)
    model = make_pipeline(sf.Flatten(), sf.KELMClassifier()).fit(X, y)
    sf.save(model, "nose", sf.Dataset(X, y, feature_names=names, rate=100))
    rows = "".join(f"{i},{i * i % 7}\n" for i in range(12))
    Path("even.csv").write_text(
        f"# swarmfit recording: 1\n# rate: 100\n# finished: yes\n"
        f"time (s),column 1,column 2\n{''.join(f'0,{row}' for row in rows.splitlines(True))}"
    )
    status, out, _ = capture(*replaying("even"))
    [found] = sf.load_deployed("nose").identify(sf.read_recordings("even.csv"))
    assert status == 0
    assert f"unknown: {found.distance:.3g} times" in out
