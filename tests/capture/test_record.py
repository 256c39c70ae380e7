import re
import warnings
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import swarmfit as sf
from swarmfit.capture import Board, BoardError, Cycle, Quality, SimulatedBoard, record
from swarmfit.capture._writer import Writer, class_folder

VERSION_1 = Path(__file__).with_name("recording_v1.csv")
ONE_SECOND = Cycle(seconds=1, warmup=0, purge=0, recover=0)


def timed(times):
    return b"".join(b"ms:%d,MQ2:%d,MQ3:7\n" % (ms, 900 - i) for i, ms in enumerate(times))


def write(out, label, sensors=("MQ2",), rate=10):
    notes = {"label": label, "rate": rate, "clock": "none"}
    writer = Writer(class_folder(out, label), sensors, notes)
    writer.write([(i / rate, [str(i)] * len(sensors)) for i in range(6)], 0)
    return writer.close(Quality(6, 0, 0, rate, False), None, finished=True)


def test_repeats_are_equally_long_new_files(cable, tmp_path):
    with Board(cable.play(timed(range(0, 4000, 100)))) as board:
        record(board, "mint", tmp_path, ONE_SECOND, repeats=2)
        record(board, "tea", tmp_path, ONE_SECOND)
    data = sf.read_recordings(tmp_path)
    assert (data.y.tolist(), data.rate) == (["mint", "mint", "tea"], 10)
    assert data.feature_names == ("MQ2", "MQ3")
    np.testing.assert_array_equal(data.X[..., 0], 900 - np.arange(30).reshape(3, 10))


def test_gaps_and_bad_lines_are_reported(cable, tmp_path):
    port = cable.play(timed(range(0, 700, 100)), b"ms:700,MQ\n", timed(range(800, 1200, 100)))
    with Board(port) as board, pytest.warns(UserWarning, match=r"1 bad line\(s\), 1 gap\(s\)$"):
        [sample] = record(board, "mint", tmp_path, ONE_SECOND)
    assert sample.quality == Quality(10, 1, 1, 10, False)


@pytest.mark.parametrize(("step", "rows"), [(50, 20), (200, 6)])
def test_a_wrong_rate_keeps_the_duration_and_records_the_true_rate(cable, tmp_path, step, rows):
    port = cable.play(timed(range(0, 2000, step)))
    with Board(port) as board, pytest.warns(UserWarning, match="has a wrong rate"):
        record(board, "mint", tmp_path, ONE_SECOND)
    data = sf.read_recordings(tmp_path)
    assert (data.X.shape[1], data.rate) == (rows, 1000 / step)
    write(tmp_path, "mint", data.feature_names)
    with pytest.raises(ValueError, match="one rate a folder"):
        sf.read_recordings(tmp_path)


@pytest.mark.parametrize("count", [3, 8])
def test_a_pulled_cable_leaves_its_rows_in_an_unfinished_file(cable, tmp_path, count):
    port = cable.play(timed(range(0, 100 * count, 100)), b"ms:9", 0.1, None)
    with (
        Board(port) as board,
        pytest.warns(UserWarning, match=f"{count} rows are in"),
        pytest.raises(BoardError, match="cable"),
    ):
        record(board, "mint", tmp_path, ONE_SECOND)
    [part] = tmp_path.glob("mint/*.csv.part")
    assert len(re.findall(r"^0\.\d+,\d+,\d+,7$", part.read_text(), re.MULTILINE)) == count
    with pytest.raises(ValueError, match="only unfinished"):
        sf.read_recordings(tmp_path)
    write(tmp_path, "mint")
    part.rename(part.with_suffix(""))
    with pytest.warns(UserWarning, match="skipped 1 unfinished"):
        assert len(sf.read_recordings(tmp_path).X) == 1


def test_the_valve_closes_after_ctrl_c(cable, tmp_path):
    def interrupt(_):
        raise KeyboardInterrupt

    cycle = Cycle(warmup=0, sample_command="S", purge_command="P", idle_command="I")
    with (
        Board(cable.play(b"a:1\na:1\n", 0.1, b"a:1\n")) as board,
        pytest.warns(UserWarning, match="unfinished"),
        pytest.raises(KeyboardInterrupt),
    ):
        record(board, "mint", tmp_path, cycle, on_progress=interrupt)
    assert cable.heard(4) == b"S\nI\n"
    assert "\n0.000000,1\n" in next(tmp_path.glob("mint/*.part")).read_text()


@pytest.mark.parametrize(
    ("purge", "commands"), [(0, {"purge_command": "X"}), (0.3, {"idle_command": "X"})]
)
def test_either_command_closes_the_valve_between_samples(cable, tmp_path, purge, commands):
    script = [step for ms in range(0, 3000, 100) for step in (timed([ms]), 0.1)]
    cycle = Cycle(0.3, 0, purge, 0, sample_command="S", **commands)
    with Board(cable.play(*script)) as board:
        record(board, "mint", tmp_path, cycle, repeats=2)
    assert cable.heard(6) == b"S\nX\nS\n"


@pytest.mark.parametrize("line", [b"%d,%d\n", b"ms:%d,MQ2:%d\n"])
def test_a_slow_board_s_rows_are_on_disk_as_they_come(cable, tmp_path, line):
    on_disk, script = [], [line % (0, 900), 1]

    def look():
        [part] = tmp_path.glob("mint/*.csv.part")
        on_disk.append(list(map(int, re.findall(r",(9\d\d)$", part.read_text(), re.MULTILINE))))

    for i in range(1, 9):
        script += [line % (1000 * i, 900 + i), 0.1, look, 0.9]
    with Board(cable.play(*script), 1) as board:
        record(board, "mint", tmp_path, Cycle(9, warmup=0))
    assert on_disk == [list(range(900, 901 + i)) for i in range(1, 8)]


def test_the_whole_cycle_starts_each_sample_at_the_baseline(tmp_path):
    cycle = Cycle(1, 60, 1, 60, 0.4, 0.02, "sample", "purge", "idle")
    phases = []
    with SimulatedBoard("mint", 100, rng=0) as simulated, Board(simulated.port, 100) as board:
        record(board, "mint", tmp_path, cycle, repeats=2, on_progress=phases.append)
    assert list(dict.fromkeys(p.phase for p in phases)) == [
        "warm-up",
        "sample",
        "purge",
        "recovery",
    ]
    X = sf.read_recordings(tmp_path).X
    np.testing.assert_allclose(X[1, 0], X[0, 0], rtol=0.15)
    assert (X[:, -1].sum(axis=1) > 1.15 * X[:, 0].sum(axis=1)).all()


def test_a_sensor_that_does_not_settle_is_named(cable, tmp_path):
    script = [step for i in range(60) for step in (b"ms:%d,up:%d,flat:5\n" % (10 * i, i), 0.01)]
    with Board(cable.play(*script), 100) as board, pytest.warns(match="^'up' had not settled"):
        [sample] = record(board, "mint", tmp_path, Cycle(0.05, warmup=0.3, window=0.1))
    assert "# settled: no" in sample.path.read_text()


def test_a_replay_gives_the_same_recording(tmp_path):
    with (
        SimulatedBoard(replay=VERSION_1) as simulated,
        Board(simulated.port) as board,
    ):
        [sample] = record(board, "x", tmp_path, Cycle(simulated.replay_seconds, warmup=0))
    np.testing.assert_array_equal(sample.read().X, sf.read_recordings(VERSION_1).X)


def check_text_stays_text(out, label):
    path = write(out, label, sensors=(label, "count"))
    assert path.resolve().parent.parent == out.resolve()
    assert not re.search(r'(^|[,;\t |])"?[=+@-]', path.read_text("utf-8"), re.MULTILINE)
    for source in (out, path.parent, path):
        data = sf.read_recordings(source)
        assert (data.y.tolist(), data.feature_names) == ([label], (label, "count"))


@pytest.mark.parametrize(
    "label",
    ["../x", "/tmp", "..", "=A1", "a,=A1", "-1", "@x", "CON", "50%25", " é ", "a\\b", "__x"],
)
def test_a_label_steers_no_path_and_is_no_formula(tmp_path, label):
    check_text_stays_text(tmp_path, label)


@given(st.text(min_size=1, max_size=12).filter(lambda text: text.isprintable() and text.strip()))
def test_any_label_comes_back(tmp_path_factory, label):
    check_text_stays_text(tmp_path_factory.mktemp("out"), label)


def test_moving_a_file_corrects_its_label(tmp_path):
    path = write(tmp_path, "mint")
    path.parent.rename(tmp_path / "tea")
    assert sf.read_recordings(tmp_path).y.tolist() == ["tea"]


def test_a_file_that_appears_meanwhile_is_not_overwritten(tmp_path):
    writer = Writer(tmp_path, ["MQ2"], {})
    (other := writer.path.with_suffix("")).write_text("mine")
    assert writer.close(Quality(0, 0, 0, None, False), None, finished=True) != other
    assert other.read_text() == "mine"


def as_a_spreadsheet_saves(text):
    rows = [
        row + ";;" if row[0] == "#" else row.replace(",", ";").replace(".", ",")
        for row in text.splitlines()
    ]
    return "\r\n".join(rows)


@pytest.mark.parametrize("saved", [str, as_a_spreadsheet_saves])
def test_format_1_stays_readable(tmp_path, saved):
    (tmp_path / "1.csv").write_bytes(saved(VERSION_1.read_text()).encode())
    with warnings.catch_warnings(action="error"):
        data = sf.read_recordings(tmp_path)
    assert (data.y.tolist(), data.rate, data.feature_names) == (["mint/2"], 10, ("MQ2", "RH %"))
    assert data.X.tolist() == [[[412, 40.5], [431, 40.5], [468, 40.75], [502, 41]]]


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "1.csv").write_text(VERSION_1.read_text().replace("recording: 1", "recording: 3"))
    with pytest.raises(ValueError, match=r"format '3'.*upgrade"):
        sf.read_recordings(tmp_path)


def test_a_board_without_a_clock_is_timed_by_arrival(cable, tmp_path):
    row = [b"5,6\n", 0.05]
    port = cable.play(*row * 10, 0.5, *row * 30)
    with Board(port, 20) as board, pytest.warns(UserWarning, match=r"gap\(s\)$"):
        [sample] = record(board, "mint", tmp_path, Cycle(1.5, warmup=0))
    assert sample.quality.measured_rate == 20
    assert sample.read().rate == 20
