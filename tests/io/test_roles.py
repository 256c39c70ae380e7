"""A column's role comes from its heading and the options, in tables as in logs."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import swarmfit as sf

NOISE = np.random.default_rng(0).integers(100, 999, (30, 40))
RISING = 1000 + 250 * np.arange(30)
RUNS = {"rising": RISING, "falling": -RISING, "still": RISING * 0, "wandering": NOISE[:, -1]}


@pytest.fixture
def save(tmp_path):
    def save(columns):
        rows = [columns, *zip(*columns.values(), strict=True)]
        path = tmp_path / "table.csv"
        path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows), "utf-8")
        return path

    return save


def noise(*names):
    return dict(zip(names, NOISE.T, strict=False))


def block(prefix, wavelengths=range(740, 752)):
    return noise(*(f"{prefix}{each}" for each in wavelengths))


@pytest.mark.parametrize(
    "name",
    [
        *("timestamp_ms", "Time_s", "millis", "epoch", "DateTime", "sample_num", "Time (ms)"),
        *("uptime", "timeStamp", "Unix time", "elapsed_ms", "t_ms", "Sample No.", "seq", "Zeit"),
    ],
)
def test_clocks_and_counters_are_no_features(save, name):
    path = save({name: RISING} | noise("a", "b", "y"))
    assert sf.read_table(path, "y").feature_names == ("a", "b")
    assert sf.read_recordings(path, ignore="y").feature_names == ("a", "b")


@pytest.mark.parametrize("values", [RISING, np.arange(30)])
@pytest.mark.parametrize("name", ["MQ135", "T", "NO", "R_s", "EC (mS)", "MQ2_min", "Flow (L/min)"])
def test_a_headed_column_stays_however_it_runs(save, name, values):
    path = save({name: values} | noise("a", "y"))
    assert sf.read_table(path, "y").feature_names == (name, "a")
    assert sf.read_recordings(path, ignore="y").feature_names == (name, "a")


@pytest.mark.parametrize("values", RUNS.values(), ids=RUNS)
@pytest.mark.parametrize("read", [sf.read_table, sf.read_recordings])
@pytest.mark.parametrize(
    "name", ["t", "s", "Count", "Day", "Time_from_start", "Hours_left", "dwell_ms"]
)
def test_a_heading_with_two_readings_is_asked_about(save, name, read, values):
    path = save(noise("pH") | {name: values})
    with pytest.raises(ValueError, match=rf"column '{name}' may be a clock.*set ignore or keep"):
        read(path)
    assert read(path, ignore=name).feature_names == ("pH",)
    assert read(path, features="pH").feature_names == ("pH",)
    kept = read(path, keep=name)
    assert_array_equal(np.squeeze(kept.X)[:, 1], values)
    assert read(path, like=kept).feature_names == ("pH", name)
    assert read(path, like=read(path, ignore=name)).feature_names == ("pH",)


@pytest.mark.parametrize("name", ["Time (min)", "t/min", "elapsed_h", "minutes"])
def test_time_passes_in_a_log_but_may_be_a_tables_setting(save, name):
    path = save({name: RISING} | noise("a", "y"))
    with pytest.raises(ValueError, match="set ignore or keep"):
        sf.read_table(path, "y")
    with pytest.warns(UserWarning, match="counts time or rows"):
        assert sf.read_recordings(path).feature_names == ("a", "y")


@pytest.mark.parametrize("values", RUNS.values(), ids=RUNS)
def test_a_logs_number_and_nitric_oxide(save, values):
    for name in ("No", "index"):
        assert sf.read_recordings(save({name: values} | noise("a"))).feature_names == ("a",)
    with pytest.raises(ValueError, match="column 'no' may be"):
        sf.read_recordings(save({"no": values} | noise("no2")))


@pytest.mark.parametrize(
    "names",
    [
        ("MQ3", "2600", "2602", "2610"),
        ("2611", "2600", "2602", "MQ3"),
        ("RH", *(f"Sensor {i}" for i in range(1, 17))),
        ("RH", *(f"TGS{i}" for i in (2600, 2602, 2603, 2610, 2611, 2612, 2620, 2630))),
    ],
)
def test_numbered_sensors_are_no_spectrum(save, names):
    path = save(noise(*names, "y"))
    assert sf.read_table(path, "y").feature_names == names
    assert sf.read_recordings(path).feature_names == (*names, "y")


@pytest.mark.parametrize("unit", ["C", " °C", "%", "ppm"])
def test_a_unit_after_the_numbers(save, unit):
    cells = [f"{value}.5{unit}" for value in NOISE[:, 1]]
    path = save(noise("a") | {"b": cells})
    assert_array_equal(sf.read_table(path).X, NOISE[:, :2] + [0, 0.5])
    assert_array_equal(sf.read_recordings(path).X[0], NOISE[:, :2] + [0, 0.5])
    with pytest.raises(ValueError, match="row 31, column 'b' holds '3mV'"):
        sf.read_table(save(noise("a") | {"b": [*cells[:-1], "3mV"]}))


def test_a_column_with_many_gaps_is_not_text(save):
    with pytest.raises(ValueError, match="row 12, column 'b' holds 'NA'"):
        sf.read_table(save(noise("a") | {"b": [*range(10), *["NA"] * 20]}))


def test_beside_a_spectrum_nothing_is_asked(save):
    data = sf.read_table(save(noise("y", "Fat", "Day") | block("spectrum_")), "y")
    assert (list(data.left_out), data.axis.tolist()) == (["Fat", "Day"], list(range(740, 752)))


@pytest.mark.parametrize(
    ("features", "expected"),
    [
        ("abs_*", [f"abs_{i}" for i in range(740, 752)]),
        (["ABS_*", "741:743", "fat"], ["Fat", "abs_741", "abs_742", "abs_743"]),
        ("Fat,raw_750", ["Fat", "raw_750"]),
    ],
)
def test_several_blocks_ask_for_features(save, features, expected):
    path = save(noise("y", "Fat") | block("abs_") | block("raw_"))
    with pytest.raises(ValueError, match=r"set features to one of 'abs_\*', 'raw_\*'"):
        sf.read_table(path, "y")
    data = sf.read_table(path, "y", features=features)
    assert list(data.feature_names) == expected
    assert_array_equal(sf.read_table(path, like=data).X, data.X)


def test_a_range_of_wavelengths(save, tmp_path):
    np.savez(arrays := tmp_path / "a.npz", X=NOISE[:, :12], axis=range(740, 752))
    for path in (save(block("")), arrays):
        assert_array_equal(sf.read_table(path, features="742:745").X, NOISE[:, 2:6])
        assert sf.read_table(path, features=[":740", "751:"]).axis.tolist() == [740, 751]
        with pytest.raises(ValueError, match="no wavelength is in 1:2; they span 740:751"):
            sf.read_table(path, features="1:2")


@pytest.mark.parametrize("mark", ["", "NA", "NaN", "N/A", "NULL", "#N/A"])
def test_a_missing_target(save, mark):
    def read(*cells):
        return sf.read_table(save({"y": cells, "a": [3, 1, 2]}), "y").y

    assert read("Na", mark, "None").tolist() == ["Na", None, "None"]
    assert_array_equal(read(1.5, mark, 2), [1.5, np.nan, 2])
    assert_array_equal(read(1, mark, 2), [1, np.nan, 2])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0.73%", "1.5 %", "2%"], [0.73, 1.5, 2]),
        (["0", "0.5%", "2%"], [0, 0.5, 2]),
        (["10 ppm", "NA", "0 ppm"], [10, np.nan, 0]),
        (["1c", "1", "2c"], ["1c", "1", "2c"]),
        (["5 g", "5 kg", "6 g"], ["5 g", "5 kg", "6 g"]),
        (["1a", "2a", "3a"], ["1a", "2a", "3a"]),
    ],
)
def test_a_target_with_one_unit_is_a_number(save, cells, expected):
    y = sf.read_table(save({"y": cells, "a": [3, 1, 2]}), "y").y
    assert_array_equal(y, np.array(expected), strict=True)


def test_a_target_with_another_unit_among_fractions(save):
    with pytest.raises(ValueError, match="row 4, column 'y' holds '9 ppm'"):
        sf.read_table(save({"y": ["0.7%", "1.5%", "9 ppm"], "a": [3, 1, 2]}), "y")
