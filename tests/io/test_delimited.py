import numpy as np
import pytest

import swarmfit as sf

X = [[0.5, 0.25, 1.5], [0.75, -0.5, 2.0], [1.25, 0.125, 0.5]]
ROWS = "olive,0.5,0.25,1.5\ncorn,0.75,-0.5,2\nNone,1.25,0.125,0.5\n"
SPECTRA = "Oil,900,902,904\n" + ROWS
SENSORS = "Oil,MQ2,MQ135,humidity\n" + ROWS
SAVED_AS = {
    "clean": lambda text: text,
    "semicolons": lambda text: text.replace(",", ";"),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "bars": lambda text: text.replace(",", "|"),
    "spaces": lambda text: text.replace(",", "   "),
    "padded": lambda text: text.replace(",", " , "),
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "empty rows": lambda text: "\n" + text.replace("\n", "\n\n,,,\n"),
    "trailing separators": lambda text: text.replace("\n", ",\n"),
    "title": lambda text: "Oils, second run\n\n" + text,
    "spreadsheet title": lambda text: "Oils,,,\nYear,2024,,\n,,,\n" + text,
    "upper case": lambda text: text.replace("Oil", "OIL"),
    "odd characters": lambda text: text.replace("corn", "\uff43orn\xa0"),
}


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, *args, **settings):
        path = tmp_path / "table.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return sf.read_table(path, *args, **settings)

    return write_and_read


@pytest.mark.parametrize("table", [SPECTRA, SENSORS], ids=["spectra", "sensors"])
@pytest.mark.parametrize("form", SAVED_AS)
def test_reads_like_a_clean_file(read, table, form):
    text = SAVED_AS[form](table)
    data = read(text, "Oil")
    assert data.X.tolist() == X
    assert data.y.tolist() == ["olive", "corn", "None"]
    assert data.left_out == {}
    assert read(text).X.tolist() == X


def test_axis_and_names(read):
    assert read(SPECTRA).axis.tolist() == [900, 902, 904]
    assert read(SPECTRA.replace(",90", ",X90")).axis.tolist() == [900, 902, 904]
    assert read(SENSORS).axis is None
    assert read(SENSORS).feature_names == ("MQ2", "MQ135", "humidity")


def test_without_a_heading_no_row_is_lost(read):
    assert read(ROWS, "1").X.tolist() == X
    assert read("0.1,0.2,0.4\n0.2,0.5,0.6\n").X.shape == (2, 3)


def test_a_second_axis_row_is_not_a_sample(read):
    assert read("Oil,900,902,904\n1/cm,11111,11086,11062\n" + ROWS, "Oil").X.tolist() == X


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("", "4 9 2 7 5"),
        ("Unnamed: 0", "4 9 2 7 5"),
        ("Sample ID", "4 9 2 7 5"),
        ("bottleId", "4 9 2 7 5"),
        ("Batch", "1 1 2 2 2"),
        ("Lfd", "3 1 2 5 4"),
        ("Operator", "a b a b a"),
    ],
)
def test_descriptive_columns_are_left_out_and_listed(read, heading, cells):
    rows = "".join(f"{cell},0.{i},1.{i},tea\n" for i, cell in enumerate(cells.split()))
    data = read(f"{heading},CO,NO,kind\n{rows}", "kind")
    assert data.feature_names == ("CO", "NO")
    assert list(data.left_out) == [heading or "column 1"]


def test_other_targets_beside_a_spectrum_are_not_features(read):
    text = "id,fat,water,900,902,904\n11,3.5,80,0.1,0.3,0.2\n\n12,1.5,85,0.2,0.4,0.1\n"
    data = read(text, "fat")
    assert (data.y.tolist(), data.ids.tolist()) == ([3.5, 1.5], ["11", "12"])
    assert list(data.left_out) == ["id", "water"]
    assert read(text, "fat", keep="water", ignore=["904"]).feature_names == ("water", "900", "902")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SPECTRA.replace("-0.5", ""), "row 3, column '902' is empty"),
        (SENSORS.replace("-0.5", "n/a"), "row 3, column 'MQ135' holds 'n/a'"),
        ("Title\n\n" + SPECTRA.replace("\ncorn,0.75", "\n\ncorn,inf"), "row 6, column '900'"),
        (SPECTRA.replace("corn", " "), "row 3, column 'Oil' is empty"),
        (SPECTRA + "corn,1,2\n", "row 5, column '904' is empty"),
        (SPECTRA + "corn,1,2,3,4\n", "4 fields in line 5, saw 5"),
        (SPECTRA.replace("Oil", "Oils"), "did you mean 'Oils'"),
        (SENSORS.replace("MQ2", "Oil"), "columns 1 and 2 are both named"),
        (ROWS, "no heading row"),
        ("Oil;a;b\nx;1,234;5\ny;2,500;7\n", "decimals or thousands"),
        ("Oil,Wavelength,a\nx,900,1\ny,902,2\n", "transpose"),
        ("Oil,900,902\n", "no rows below"),
        ("", "no table"),
        (SPECTRA.replace("corn", "maïs").encode("cp1252"), "set encoding"),
    ],
)
def test_bad_files_name_the_cause(read, text, message):
    with pytest.raises(ValueError, match=f"table.csv: .*{message}"):
        read(text, "Oil")


def test_options_settle_what_is_ambiguous(read):
    assert read("Oil;a\nx;1,234\ny;2,500\n", "Oil", decimal=",").X.tolist() == [[1.234], [2.5]]
    text = SPECTRA.replace("corn", "maïs").encode("cp1252")
    assert read(text, "Oil", encoding="cp1252").y[1] == "maïs"


@pytest.mark.parametrize(
    ("name", "target", "layout"),
    [
        ("coffee_classification", "coffee type", {"skiprows": 1, "usecols": range(1, 602)}),
        (
            "auroranir_handheld_barley_sensAIfood",
            "Protein",
            {"skiprows": 1, "usecols": range(8, 359)},
        ),
        ("Honey2021", None, {"skiprows": 2, "usecols": range(1, 451), "delimiter": ";"}),
        ("table", "405", {"usecols": range(404)}),
    ],
)
def test_published_files(data_folder, name, target, layout):
    path = data_folder / "raw" / "csv" / f"{name}.csv"
    expected = np.loadtxt(path, **{"delimiter": ",", **layout})
    np.testing.assert_allclose(sf.read_table(path, target).X, expected, rtol=1e-12)
