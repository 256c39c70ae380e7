"""What a recording holds, and what its columns are taken for when it is read."""

import shutil
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd
import pytest

import swarmfit as sf
from swarmfit.capture import Board, Cycle, record

VERSION_1, VERSION_2 = (Path(__file__).with_name(f"recording_v{n}.csv") for n in (1, 2))


def paced(template, *columns):
    rows = zip(*columns, strict=True)
    return [step for row in rows for step in (template.format(*row).encode() + b"\n", 0.1)]


def stored(sample):
    return pd.read_csv(sample.path, comment="#")


@pytest.mark.parametrize("step", [1, 100, 0.1])
def test_an_unnamed_sensor_that_begins_by_rising_evenly_is_kept(cable, tmp_path, step):
    noise = np.random.default_rng(0).integers(-1, 2, 60)
    first = (step * np.r_[np.arange(25), 25 + noise[:35]]).round(1)
    with Board(cable.play(*paced("{},{}", first, noise))) as board:
        [sample] = record(board, "mint", tmp_path, Cycle(6, warmup=0))
    assert (sample.quality.faults, board.clock) == ([], None)
    np.testing.assert_array_equal(sample.read().X[0], np.c_[first, noise])


def test_every_number_is_stored_and_the_headings_decide_on_reading(cable, tmp_path):
    ms, count = range(0, 1000, 100), range(10)
    script = paced("millis:{},id:4,seq:{},MQ2:{},time (s):{}", ms, count, ms, count)
    with Board(cable.play(*script)) as board:
        [sample] = record(board, "mint", tmp_path, Cycle(1, warmup=0))
    np.testing.assert_array_equal(stored(sample).iloc[:, 1:], np.c_[ms, [4] * 10, count, ms, count])
    assert sample.read().feature_names == ("MQ2",)
    assert sf.read_recordings(tmp_path, keep=["id"]).feature_names == ("id", "MQ2")


@pytest.mark.parametrize(
    ("clock", "sensors"), [("none", ("ms", "up", "a")), ("up", ("a",)), ("2", ("a",))]
)
def test_the_option_for_the_clock_goes_with_the_file(cable, tmp_path, clock, sensors):
    ms = range(0, 1000, 100)
    with Board(cable.play(*paced("ms:{},up:{},a:5", ms, ms)), clock=clock) as board:
        [sample] = record(board, "mint", tmp_path, Cycle(1, warmup=0))
    assert sample.read().feature_names == sensors


def test_the_readings_before_a_sample_are_stored_but_are_no_part_of_it(cable, tmp_path):
    script = paced("ms:{},a:{}", range(0, 9000, 100), range(90))
    cycle = Cycle(1, warmup=0, purge=3, recover=0, before=2)
    with Board(cable.play(*script)) as board:
        _, second = record(board, "mint", tmp_path, cycle, repeats=2)
    table = stored(second)
    np.testing.assert_allclose(table["time (s)"], np.arange(-20, 10) / 10)
    np.testing.assert_array_equal(np.diff(table["a"]), 1)
    np.testing.assert_array_equal(sf.read_recordings(tmp_path).X[1, :, 0], table["a"][20:])


def test_a_line_that_is_no_reading_is_stored_as_a_note(cable, tmp_path):
    script = paced("ms:{},a:5", range(0, 1000, 100))
    script.insert(8, b"=RH:41.5,T:nan\n")
    with Board(cable.play(*script)) as board, pytest.warns(UserWarning, match="1 bad line"):
        [sample] = record(board, "mint", tmp_path, Cycle(1, warmup=0))
    assert "\n# other line: =RH:41.5,T:nan\n" in unquote(sample.path.read_text())
    assert sample.read().X.shape == (1, 10, 1)


def test_a_folder_may_mix_the_formats(tmp_path):
    for path in (VERSION_1, VERSION_2):
        shutil.copy(path, tmp_path)
    data = sf.read_recordings(tmp_path)
    assert (data.y.tolist(), data.rate) == (["mint/2", "tea"], 10)
    assert data.feature_names == ("MQ2", "RH %")
    assert data.X[1].tolist() == [[410, 40.5], [440, 40.5], [470, 40.75], [500, 41]]


def test_a_folder_may_mix_the_formats_of_a_board_without_names(cable, tmp_path):
    old = VERSION_1.read_text().replace("MQ2,RH %25", "column 2,column 3")
    (tmp_path / "1.csv").write_text(old)
    with Board(cable.play(*paced("{},{},7", range(0, 1000, 100), [3, 5] * 5))) as board:
        record(board, None, tmp_path, Cycle(1, warmup=0))
    assert sf.read_recordings(tmp_path).feature_names == ("column 2", "column 3")


def test_a_doubtful_heading_is_asked_about_and_a_counter_may_go_round(cable, tmp_path):
    script = paced("t:21.5,count:{},step:{}", range(9), [0, 1] * 4 + [0])
    with Board(cable.play(*script)) as board:
        [sample] = record(board, "mint", tmp_path, Cycle(0.9, warmup=0))
    with pytest.raises(ValueError, match="each of 't', 'count' may be a clock"):
        sample.read()
    assert sample.read(keep="t", ignore="count").feature_names == ("t",)


def test_every_column_of_format_1_is_a_sensor(tmp_path):
    (tmp_path / "1.csv").write_text(VERSION_1.read_text().replace("MQ2,RH %25", "t,millis"))
    assert sf.read_recordings(tmp_path).feature_names == ("t", "millis")


def test_an_uneven_clock_without_a_name_does_not_upset_a_prediction(cable, tmp_path):
    with Board(cable.play(*paced("{},7", [0, 40, 300, 310, 700, 720]))) as board:
        [sample] = record(board, "mint", tmp_path, Cycle(0.6, warmup=0))
    like = sf.Dataset(np.zeros((1, 6, 1)), feature_names=("column 2",))
    assert sample.read(like).X.tolist() == [[[7]] * 6]


def test_a_long_baseline_does_not_hide_the_heading(tmp_path):
    text = VERSION_2.read_text().replace("-0.1", "-0.15,7050,400,40.5,4\n" * 20_000 + "-0.1")
    (tmp_path / "1.csv").write_text(text)
    np.testing.assert_array_equal(sf.read_recordings(tmp_path).X, sf.read_recordings(VERSION_2).X)
