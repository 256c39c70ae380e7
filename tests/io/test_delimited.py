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
    "units": lambda text: text.replace("\n", "\n,ppm,ppm,%\n", 1),
    "units in brackets": lambda text: "Oils\n" + text.replace("\n", "\n[-],[a],[b],[c]\n", 1),
    "row ends": lambda text: "; " + text.replace("\n", ",;\n"),
    "utf-16": lambda text: text.replace(",", "\t").encode("utf-16"),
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
    axis = ",".join(map(str, range(900, 916, 2)))
    text = f"id,fat,water,{axis}\n11,3.5,80{',0.1' * 8}\n\n12,1.5,85{',0.2' * 8}\n"
    with pytest.warns(UserWarning, match=r"table.csv: 'water' \(not part of the spectrum\)$"):
        data = read(text, "fat")
    assert (data.y.tolist(), data.ids.tolist()) == ([3.5, 1.5], ["11", "12"])
    assert list(data.left_out) == ["id", "water"]
    assert read(text, "fat", keep="water", ignore="902").feature_names[:3] == (
        "water",
        "900",
        "904",
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SPECTRA.replace("-0.5", ""), "row 3, column '902' is empty"),
        (SENSORS.replace("-0.5", "n/a"), "row 3, column 'MQ135' holds 'n/a'"),
        ("Title\n\n" + SPECTRA.replace("\ncorn,0.75", "\n\ncorn,inf"), "row 6, column '900'"),
        (SPECTRA + "corn,1,2\n", "row 5, column '904' is empty"),
        (SPECTRA + "corn,1,2,3,4\n", "row 5 has 5 cells, but the heading has 4"),
        (SPECTRA.replace("Oil", "Oils"), "did you mean 'Oils'"),
        (SENSORS.replace("MQ2", "Oil"), "columns 1 and 2 are both named"),
        (ROWS, "no heading row"),
        ("Oil;a;b\nx;1,234;5\ny;2,500;7\n", "decimals or thousands"),
        ("Oil,900,902\n", "no rows below"),
        ("", "no table"),
        (b"\x00\x01\x02\x03" * 99, "not a text file"),
        (SENSORS.replace("olive,0.5,0.25,1.5", "olive,n/a,n/a,n/a"), "row 2, column 'MQ2' holds"),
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
    ("heading", "label", "encoding"),
    [
        ("Öl", "Kürbis süß", "cp1252"),
        ("品种", "玉米", "gbk"),
        ("Próbka", "żółty rzepak", "cp1250"),
        ("Масло", "подсолнечное", "cp1251"),
        ("種類", "コーヒー", "shift_jis"),
    ],
)
def test_older_encodings_are_detected_and_named(read, heading, label, encoding):
    text = SPECTRA.replace("Oil", heading).replace("corn", label).encode(encoding)
    with pytest.warns(UserWarning, match="not UTF-8"):
        assert read(text, heading).y[1] == label
    with pytest.raises(ValueError, match="not utf-8 text"):
        read(text, heading, encoding="utf-8")


@pytest.mark.parametrize(
    ("labels", "encoding"),
    [
        *((labels, "gbk") for labels in ("茶 水", "甲 乙", "莓 梨", "酒 醋", "A级 B级", "男 女")),
        *((labels, "cp1252") for labels in ("Größe Maß", "süß sauer", "ação pé", "5°C 9°C")),
    ],
)
def test_a_few_letters_are_enough_to_tell_the_encoding(read, labels, encoding):
    first, second = labels.split()
    text = SPECTRA.replace("olive", first).replace("corn", second).encode(encoding)
    with pytest.warns(UserWarning, match="not UTF-8"):
        assert read(text, "Oil").y.tolist() == [first, second, "None"]


def test_names_and_classes_stay_as_they_are_written(read):
    data = read("id,kind,lot,a\n007,TRUE,1.10,0.5\n010,FALSE,1.1,0.25\n", "kind", groups="lot")
    assert [part.tolist() for part in (data.ids, data.y, data.groups)] == [
        ["007", "010"],
        ["TRUE", "FALSE"],
        ["1.10", "1.1"],
    ]
    assert read("kind,a\n1,0.5\n\n2,0.25\n", "kind").y.dtype.kind == "i"
    assert read("fat,a\n1.0,0.5\n2.0,0.25\n", "fat").y.dtype.kind == "f"


def test_numbers_as_a_spreadsheet_shows_them(read):
    assert read(SENSORS.replace("-", "\N{MINUS SIGN}"), "Oil").X.tolist() == X
    for cell in ("1,266.44", "1\xa0266", "1'266.4"):
        with pytest.raises(ValueError, match=r"row 3, column 'MQ135' .* without thousands marks"):
            read(SENSORS.replace("-0.5", f'"{cell}"'), "Oil")


def test_padding_far_below_the_heading(read):
    data = read(SENSORS + ROWS * 5000 + '  \nsoy, "1.5", 2, 3\n', "Oil")
    assert (len(data.X), data.X[-1].tolist()) == (15004, [1.5, 2, 3])


def test_a_late_bad_cell_among_decimal_commas_keeps_its_place(read):
    text = "Oil;a;b\n" + "x;0,5;1,25\n" * 3000 + "y;?;2,5\n"
    with pytest.raises(ValueError, match=r"row 3002, column 'a' holds '\?'"):
        read(text, "Oil")


def test_a_separator_can_be_given(read):
    assert read(SPECTRA.replace(",", ":"), "Oil", separator=":").X.tolist() == X
    with pytest.raises(ValueError, match="set separator"):
        read(SPECTRA, separator="tab")


@pytest.mark.parametrize("target", ["Oil", None])
@pytest.mark.parametrize("end", ["Total,2.5,-0.125,4", "\nMean:,1,0,1\nSD,1,1,1\nCV%,9,9,9"])
def test_totals_are_not_samples(read, target, end):
    with pytest.warns(UserWarning, match="sums up other rows: '(Total in row 5|Mean: in row 6)"):
        assert read(SPECTRA + end, target).X.tolist() == X


def test_a_total_does_not_hide_a_row_counter(read):
    rows = "".join(f"{i},0.{i * i},{9 - i}.5\n" for i in range(1, 7))
    with pytest.warns(UserWarning, match="Total"):
        assert read(f"Lfd,a,b\n{rows}Total,2,33\n").feature_names == ("a", "b")


@pytest.mark.parametrize(
    ("name", "summary"), [("Max", "1.25,0.25,2"), ("Min", "0.5,-0.5,0.5"), ("SD", "0.38,0.4,0.76")]
)
def test_a_sample_may_be_called_like_a_statistic(read, name, summary):
    assert len(read(f"{SPECTRA}{name},0.8,0,1\n", "Oil").X) == 4
    with pytest.warns(UserWarning, match=f"{name} in row 5"):
        assert read(f"{SPECTRA}{name},{summary}\n", "Oil").X.tolist() == X


def test_a_class_may_be_called_total(read):
    assert len(read(SPECTRA + "Total,1,2,3\nTotal,2,1,3\n", "Oil").X) == 5


@pytest.mark.parametrize(
    ("good", "bad"), [("904", "9O4"), ("904", "x"), ("916", ""), ("900", "###")]
)
def test_a_garbled_wavelength_is_refused(read, good, bad):
    text = "Oil,900,902,904,906,908,910,912,914,916\n".replace(good, bad)
    text += "a,1,5,2,7,3,1,4,2,8\nb,4,4,8,1,2,7,3,9,1\n"
    with pytest.raises(ValueError, match="is no wavelength; correct it, or set ignore or keep"):
        read(text, "Oil")
    assert read(text, "Oil", keep=bad or "column 10").X.shape == (2, 9)
    assert len(read(text, "Oil", ignore=bad or "column 10").axis) == 8


def test_classes_beside_a_spectrum_without_headings_are_no_feature(read):
    spectra = np.random.default_rng(0).random((6, 40))
    text = "".join(f"{','.join(map(str, row))},{i % 2}\n" for i, row in enumerate(spectra))
    np.testing.assert_allclose(read(text).X, spectra)


COLUMNS = "Wavelength (nm),a,b,c\n900,0.5,0.75,1.25\n902,0.25,-0.5,0.125\n904,1.5,2,0.5\n"


@pytest.mark.parametrize(
    "form", ["clean", "decimal commas", "title", "empty rows", "trailing separators"]
)
def test_spectra_in_columns(read, form):
    data = read(SAVED_AS[form](COLUMNS))
    assert (data.X.tolist(), data.axis.tolist()) == (X, [900, 902, 904])
    assert data.ids.tolist() == ["a", "b", "c"]


@pytest.mark.parametrize("above", [True, False])
def test_spectra_in_columns_with_a_row_of_classes(read, above):
    row = "Oil,olive,corn,olive\n"
    data = read(row + COLUMNS if above else COLUMNS.replace("900", row + "900"), "oil")
    assert (data.X.tolist(), data.y.tolist()) == (X, ["olive", "corn", "olive"])


def test_words_under_the_heading_do_not_hide_spectra_in_columns(read):
    assert read(COLUMNS.replace("900", "Oil,olive,corn,soy\n900")).X.tolist() == X


def test_a_nul_in_the_text_is_refused(read):
    with pytest.raises(ValueError, match=r"table\.csv"):
        read(SPECTRA.replace("corn", "co\0rn"), "Oil")


def test_a_bad_cell_in_a_column_keeps_its_place(read):
    with pytest.raises(ValueError, match="row 3, column 'c' holds 'x'"):
        read(COLUMNS.replace("0.125", "x"))


def test_an_axis_without_a_heading_asks_for_transpose(read):
    text = "".join(f"{900 + 2 * i},0.{i * i % 7},0.{i % 3}\n" for i in range(30))
    with pytest.raises(ValueError, match="set transpose"):
        read(text)
    assert read(text, transpose=True).X.shape == (2, 30)
    assert read(text, transpose=False).X.shape == (30, 2)
