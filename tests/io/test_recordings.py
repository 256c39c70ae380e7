import numpy as np
import pytest
from numpy.testing import assert_array_equal

import swarmfit as sf

READINGS = np.array([[410 + i % 3, 25.25 + i * i, 730 - i % 4] for i in range(8)])
ROWS = [f"{a:g},{b:g},{c:g}" for a, b, c in READINGS]
HEADING = "MQ2,Temp,CO"


def text(*lines):
    return "\n".join(lines) + "\n"


def timed(rows):
    return [f"{1000 + 100 * i + i % 2},{row}" for i, row in enumerate(rows)]


CLEAN = text(HEADING, *ROWS)


@pytest.fixture
def read(tmp_path):
    def read(files, **options):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode())
        return sf.read_recordings(tmp_path, **options)

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.rstrip(),
        "\ufeff" + CLEAN.replace("\n", "\r\n\r\n").lower(),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t"),
        CLEAN.replace("\n", ",\n") + ",,,\n",
        text("# rate: 10", "Booting", "", HEADING, "ppm,C,ppm", *ROWS),
        text(*(",".join(line.split(",")[::-1]) for line in CLEAN.split())),
        text(f"Time (ms),{HEADING}", *timed(ROWS)),
        text(
            f"date,{HEADING},note", *(f"2024-05-01 10:00:0{i},{r},ok" for i, r in enumerate(ROWS))
        ),
    ],
)
def test_logs_as_they_are_saved_read_alike(read, content):
    data = read({"mint/1.csv": CLEAN, "tea/1.CSV": content, "tea/.hidden.csv": "x"})
    assert_array_equal(data.X, [READINGS, READINGS])
    assert (data.y.tolist(), data.ids.tolist()) == (["mint", "tea"], ["mint/1.csv", "tea/1.CSV"])
    assert data.feature_names == ("MQ2", "Temp", "CO")


@pytest.mark.parametrize("heading", [[HEADING], []])
@pytest.mark.parametrize("first", ["25,730", "30", ",25.25,730", "10,25.25,730"])
def test_a_cut_first_line_is_dropped_and_reported(read, heading, first):
    with pytest.warns(UserWarning, match=f"1 incomplete .*'a/1.csv:{len(heading) + 1}'"):
        data = read({"a/1.csv": text(*heading, first, *ROWS[1:])})
    assert_array_equal(data.X, [READINGS[1:]])


@pytest.mark.parametrize("lost", range(1, len(ROWS[-1])))
def test_a_cut_last_line_is_dropped_and_reported(read, lost):
    with pytest.warns(UserWarning, match="'a/2.csv:9'"):
        data = read({"a/1.csv": CLEAN, "a/2.csv": CLEAN.rstrip()[:-lost]})
    assert isinstance(data.X, list)
    assert_array_equal(data.X[1], READINGS[:-1])


def test_probes_with_one_heading_are_numbered(read):
    data = read({"a/1.csv": text("Temp,Temp,Temp", *ROWS)})
    assert data.feature_names == ("Temp", "Temp (2)", "Temp (3)")
    assert_array_equal(data.X, [READINGS])


def test_readings_before_a_column_is_filled_are_no_messages(read):
    rows = (f"{'' if i < 3 else 7},tea,ok,{a}" for i, a in enumerate(READINGS[:, 0]))
    data = read({"a/1.csv": text("Batch,kind,note,MQ2", *rows)})
    assert_array_equal(data.X, [READINGS[:, :1]])


@pytest.mark.parametrize("first", ["410,420,430", "900,5,77"])
def test_a_message_does_not_make_a_heading_of_the_reading_above(read, first):
    with pytest.raises(ValueError, match="row 2, column 'column 1' holds 'Warming up'"):
        read({"a/1.csv": text(first, "Warming up", *["411,425,431"] * 8)})


@pytest.mark.parametrize("heading", [[], ["time (s),2600,2602"]])
def test_a_first_reading_in_even_steps_stays(read, heading):
    rows = (f"{i},{21 + i // 2},{42 + i % 2}" for i in range(9))
    assert read({"a/1.csv": text(*heading, *rows)}).X.shape == (1, 9, 2)


def test_a_clock_without_a_heading_is_no_sensor(read):
    data = read({"tea.1.txt": text(*timed(ROWS))})
    assert_array_equal(data.X, [READINGS])
    assert (data.y.tolist(), list(data.left_out)) == (["tea"], ["column 1"])


def test_a_sensor_that_counts_up_in_one_log_stays(read):
    rising = text(HEADING, *(f"{400 + i},{401 + i},{402 + i}" for i in range(8)))
    assert read({"a/1.csv": rising, "a/2.csv": CLEAN}).X.shape == (2, 8, 3)


def test_ignore_keep_and_like(read):
    files = {"a/1.csv": text(f"ms,{HEADING}", *timed(ROWS))}
    assert read(files, ignore="temp", keep=["ms"]).feature_names == ("ms", "MQ2", "CO")
    data = read(files, like=sf.Dataset(np.zeros((1, 4, 2)), feature_names=("co", "MQ2")))
    assert_array_equal(data.X, [READINGS[:, [2, 0]]])
    assert list(data.left_out) == ["ms", "Temp"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("CO", "NO2"), "1.csv: it lacks the sensor 'NO2' of a/2.csv"),
        (text(*ROWS), "lacks the sensor"),
        (text(HEADING, *ROWS[:3], "4,5", *ROWS[3:]), "2.csv: row 5, column 'CO' is empty"),
        (text(HEADING, *ROWS[:3], "4,ovf,5", *ROWS[3:]), "row 5, column 'Temp' holds 'ovf'"),
        (text(HEADING, "1,2", "3,4", *ROWS), "row 2, column 'CO' is empty"),
        (text(HEADING, *timed(ROWS)), "row 2 has 4 cells, but the heading has 3"),
        (text(f"time,{HEADING}", *timed(ROWS)[::-1]), "not in the order of 'time'"),
        (
            text(HEADING, *ROWS * 9, "4,5,6,7", *ROWS),
            "2.csv: row 74 has 4 cells",
        ),
        (text(HEADING), "2.csv: found no table"),
    ],
)
def test_a_log_that_does_not_fit_is_refused(read, content, message):
    with pytest.raises(ValueError, match=message):
        read({"a/1.csv": CLEAN, "a/2.csv": content})


@pytest.mark.parametrize("whole_rows", [0, 12])
def test_a_log_does_not_inherit_the_decimal_mark_of_the_one_before(read, whole_rows):
    points = text(HEADING, *["410,25,730"] * whole_rows, *ROWS * 2).replace(",", ";")
    data = read({"a/1.csv": points, "a/2.csv": points.replace(".", ","), "a/3.csv": points})
    assert_array_equal(data.X[:, -8:], [READINGS] * 3)


def test_thousands_marks_do_not_make_a_separator_of_the_decimal_comma(read):
    rows = (f"1\xa0{i}00;2\xa0{i}07;28{i},44;-1,{i}" for i in range(9))
    with pytest.raises(ValueError, match=r"row 2, column 'MQ2' holds '2\\xa0007'"):
        read({"a/1.csv": text("ms;MQ2;MQ3;Temp", *rows)})


def test_start_up_noise_that_is_in_no_encoding(tmp_path):
    (log := tmp_path / "1.csv").write_bytes(b"l\x9c\xe0\x81\xec\xf2ready\r\n" + CLEAN.encode())
    with pytest.warns(UserWarning, match="not UTF-8"):
        assert_array_equal(sf.read_recordings(log).X, [READINGS])


def test_each_log_has_its_own_encoding(tmp_path):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        (tmp_path / f"{encoding}.csv").write_text(CLEAN.replace("Temp", "Wärme (°C)"), encoding)
    with pytest.warns(UserWarning, match="not UTF-8"):
        assert sf.read_recordings(tmp_path).feature_names == ("MQ2", "Wärme (°C)", "CO")


def test_folders_that_hold_something_else(read):
    with pytest.raises(ValueError, match=r"holds no \.csv"):
        read({})
    with (
        pytest.warns(UserWarning, match=r"skipped .*notes.txt"),
        pytest.warns(UserWarning, match=r"unfinished .*2.csv.part"),
    ):
        assert len(read({"a/1.csv": CLEAN, "a/2.csv.part": CLEAN, "notes.txt": "hello"}).X) == 1
    with pytest.raises(ValueError, match="two folders deep"):
        read({"train/a/1.csv": CLEAN})


def test_archives_of_recordings_are_aligned_by_sensor(read, tmp_path):
    data = read({"a/1.csv": CLEAN, "a/2.csv": text(HEADING, *ROWS[:5])})
    np.savez(tmp_path / "b.npz", X=[READINGS[:, ::-1]], sensors=["CO", "Temp", "MQ2"])
    assert_array_equal(sf.read_table(tmp_path / "b.npz", like=data).X, [READINGS])


def test_classes_that_differ_only_in_case_are_refused(read):
    with pytest.raises(ValueError, match="'Tea' and 'tea' differ only in letter case"):
        read({"Tea.1.csv": CLEAN, "tea.2.csv": CLEAN})


def test_class_folders_that_differ_only_in_case_are_refused(read, tmp_path):
    (tmp_path / "Tea").mkdir()
    if (tmp_path / "tea").exists():
        pytest.skip("this file system ignores letter case")
    with pytest.raises(ValueError, match="'Tea' and 'tea' differ only in letter case"):
        read({"Tea/1.csv": CLEAN, "tea/2.csv": CLEAN})


def test_a_column_of_classes_cuts_a_log_into_recordings(read):
    rows = (f"{'tea' if i < 4 else 'rum'},{row}" for i, row in enumerate(ROWS))
    data = read({"day.csv": text(f"drink,{HEADING}", *rows)}, target="drink")
    assert_array_equal(data.X, [READINGS[:4], READINGS[4:]])
    assert (data.y.tolist(), data.ids.tolist()) == (["tea", "rum"], ["day.csv:2", "day.csv:6"])
