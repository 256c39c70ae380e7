"""Headings, axes and readings as instruments and boards lay them out."""

import json

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_array_equal

import swarmfit as sf

VALUES = np.random.default_rng(1).integers(100, 999, (12, 3)) / 8
AXIS = np.arange(900, 960, 5)


def lines(pattern, axis=AXIS):
    return "".join(pattern.format(*row, x=x) + "\n" for x, row in zip(axis, VALUES, strict=True))


@pytest.fixture
def save(tmp_path):
    def save(text):
        (tmp_path / "file.txt").write_text(text, "utf-8")
        return tmp_path / "file.txt"

    return save


@pytest.mark.parametrize("axis", [AXIS, AXIS[::-1], AXIS**2])
@pytest.mark.parametrize("heading", ["wl", "lambda", "cm⁻¹", "Wellenlänge", "x", "Energy"])
def test_an_axis_is_read_by_its_heading_or_asked_about(save, heading, axis):
    path = save(f"{heading},a,b,c\n" + lines("{x},{0},{1},{2}", axis))
    is_unclear = heading in ("x", "Energy")
    if is_unclear:
        with pytest.raises(ValueError, match="set transpose"):
            sf.read_table(path)
    data = sf.read_table(path, transpose=is_unclear or None)
    assert_array_equal([data.axis, *data.X], [axis, *VALUES.T])
    assert sf.read_table(path, "c").feature_names == (heading, "a", "b")


def test_an_axis_before_each_spectrum_and_notes_below(save):
    text = "a,,b,,c,,\n" + "Wavelength (nm),Abs," * 3 + "\n" + lines("{x},{0},{x},{1},{x},{2},")
    data = sf.read_table(
        save(text + "\na,\nScan rate,600\nSaved: 2 May, 10:00, by, the, lab,,,x\n")
    )
    assert_array_equal([data.axis, *data.X], [AXIS, *VALUES.T])
    assert data.ids.tolist() == ["a", "b", "c"]
    with pytest.raises(ValueError, match=r"column 3 is another axis.* row 4"):
        sf.read_table(save(text.replace(",905,", ",906,", 1)))


def test_remarks_beside_spectra_in_columns(save):
    data = sf.read_table(save("nm,a,Remarks\n" + lines("{x},{0},checked")))
    assert (data.ids.tolist(), data.left_out["Remarks"]) == (["a"], "text")
    with pytest.raises(ValueError, match="no column beside the axis holds numbers"):
        sf.read_table(save("nm,Remarks\n" + lines("{x},checked")))


def test_a_table_without_samples(save):
    with pytest.raises(ValueError, match="no column holds measurements"):
        sf.read_table(save("kind,90\n,7tea,\n"), "kind", transpose=True)


def test_a_lone_reading_above_words_is_refused(save):
    with pytest.raises(ValueError, match="row 2, column 'column 1' holds"):
        sf.read_table(save("1,2\nno,reading\nat,all\n"), features="1")


@pytest.mark.parametrize("count", [3, 90])
def test_an_instruments_settings_above_the_numbers(save, count):
    settings = "".join(f"Setting {i}: {i}\n-1\n" for i in range(count))
    data = sf.read_table(save(f"{settings}#DATA\n" + lines("{x}\t{0}")), transpose=True)
    assert_array_equal([data.axis, *data.X], [AXIS, VALUES[:, 0]])


@pytest.mark.parametrize("target", ["kind", None])
@pytest.mark.parametrize(
    "below",
    ["str,float,float,int", "discrete,continuous,continuous,c\nclass,,,", "d,c,c,c\nclass,,,meta"],
)
def test_types_and_roles_under_the_heading(save, below, target):
    data = sf.read_table(save(f"kind,p,q,r\n{below}\n" + lines("tea,{0},{1},{2}")), target)
    assert data.feature_names == ("p", "q", "r")
    assert_array_equal(data.X, VALUES)


@pytest.mark.parametrize("read", [sf.read_table, sf.read_recordings])
@pytest.mark.parametrize(
    ("top", "heading"),
    [
        ("Gain,1,2\n{}", "p,q,r"),
        ("rst:0x1,boot:0x13\nload:0x3f,len:1344\n{}", "A,B,C"),
        ("{}\ng,m,-", "weight,h,input"),
        ("{}\n-,-,-", "p,q,r"),
        ("{}\nclk_drv:0x00,q_drv:0x00,d_drv:0x00", "p,q,r"),
        ("{}\nWarming up, one minute, please wait", "p,q,r"),
        ("Operator,Jo\n{}", "900,902,904"),
        ("Gain,1.5,2\nOffset,0,0\n{}", "900,902,904"),
        ("Scan, of, oils\n{}", "410nm,435nm,460nm"),
    ],
)
def test_the_heading_among_titles_and_units(save, read, top, heading):
    data = read(save(top.format(heading) + "\n" + lines("{0},{1},{2}")))
    assert ",".join(data.feature_names) == heading
    assert_array_equal(np.squeeze(data.X), VALUES)


@pytest.mark.parametrize("read", [sf.read_table, sf.read_recordings])
@pytest.mark.parametrize(
    ("mark", "heading"), [("#", "p q r"), ("#", "900 902 904"), (";", "p q r"), ("%", "p q r")]
)
def test_a_heading_that_is_a_comment(save, read, mark, heading):
    data = read(save(f"{mark} {heading}\n" + lines("{0} {1} {2}")))
    assert " ".join(data.feature_names) == heading
    assert_array_equal(np.squeeze(data.X), VALUES)


@pytest.mark.parametrize("read", [sf.read_table, sf.read_recordings])
@pytest.mark.parametrize("heading", ["900,902,904", "2611,2600,2602", "0,1,2", "2450.5,2500,2570"])
def test_numbers_that_are_unlike_their_columns_head_them(save, read, heading):
    data = read(save(f"{heading}\n" + lines("{0:.3f},{1:.3f},{2:.3f}")))
    assert ",".join(data.feature_names) == heading
    assert_array_equal(np.squeeze(data.X), VALUES)


@pytest.mark.parametrize("read", [sf.read_table, sf.read_recordings])
@pytest.mark.parametrize("first", ["410,420,430", "410,0,0", "430,425.5,410"])
def test_a_first_reading_that_resembles_a_heading_stays(save, read, first):
    rows = "".join(f"{410 + i % 3},{425 - i % 2},{431 - i % 4}\n" for i in range(9))
    assert len(np.squeeze(read(save(f"{first}\n{rows}")).X)) == 10


def test_one_huge_value_does_not_hide_uneven_wavelengths(save):
    X, axis = np.random.default_rng(0).random((5, 20)), np.round(428 + 1.4 * np.arange(20))
    X[3, 7] = 5000
    data = sf.read_table(save("".join(",".join(map(str, row)) + "\n" for row in [axis, *X])))
    assert_array_equal([data.axis, *data.X], [axis, *X])


def test_a_corner_cell_that_names_the_wavelengths_beside_it(save):
    rows = [["wavelength", *AXIS], *([i, *row] for i, row in enumerate(VALUES.T, 1))]
    data = sf.read_table(save("".join(",".join(map(str, row)) + "\n" for row in rows)))
    assert_array_equal([data.axis, *data.X], [AXIS, *VALUES.T])


def test_rows_above_a_table_without_a_heading_are_reported(save):
    path = save("Oils\nsecond run\n" + lines("{0},{1},{2}"))
    with pytest.warns(UserWarning, match="skipped all above row 3"):
        assert_array_equal(sf.read_table(path).X, VALUES)


def test_a_short_first_sample_is_no_title(save):
    with pytest.raises(ValueError, match="row 2, column '904' is empty"):
        sf.read_table(save("Oil,900,902,904\ntea,1.5,2.5\n" + lines("rum,{0},{1},{2}")))


@pytest.mark.parametrize("read", [sf.read_table, sf.read_recordings])
def test_a_unit_in_the_first_reading_is_no_name(save, read):
    assert_array_equal(np.squeeze(read(save(lines("21.5C,{0},{1},{2}"))).X)[:, 1:], VALUES)


def test_a_table_far_down_needs_its_row(save):
    path = save("note\n" * 600 + "p,q,r\n" + lines("{0},{1},{2}"))
    with pytest.raises(ValueError, match="header_row if the table starts further down"):
        sf.read_table(path)
    assert_array_equal(sf.read_table(path, header_row=601).X, VALUES)


@pytest.mark.parametrize("read", [sf.read_table, sf.read_recordings])
@pytest.mark.parametrize("date", ["2024.5.19", "19.05.2024"])
def test_a_date_with_points_is_no_number(save, read, date):
    assert_array_equal(np.squeeze(read(save(lines(date + ",{0},{1},{2}"))).X), VALUES)


def test_a_first_sample_in_even_steps_is_no_heading(save):
    data = sf.read_table(save("p,q,r\n10,20,30\n" + lines("{0},{1},{2}")))
    assert (data.feature_names, len(data.X)) == (("p", "q", "r"), 13)


@pytest.mark.parametrize("read", [sf.read_table, sf.read_recordings])
def test_header_row(save, read):
    path = save("Gains\n4,2,8\n2611,2600,2602\n" + lines("{0},{1},{2}"))
    data = read(path, header_row=3)
    assert data.feature_names == ("2611", "2600", "2602")
    assert_array_equal(np.squeeze(data.X), VALUES)
    assert len(np.squeeze(read(save("0,1,2\n" + lines("{0},{1},{2}")), header_row=0).X)) == 13
    with pytest.raises(ValueError, match="row 99 is empty"):
        read(path, header_row=99)


@pytest.mark.parametrize("read", [sf.read_table, sf.read_recordings])
@pytest.mark.parametrize(
    ("heading", "pattern"),
    [
        ("", "p:{0},q:{1},r:{2}"),
        ("Warming up\n", "millis={x} p={0} q={1} r={2}"),
        ("", '{{"p": {0}, "q": {1}, "r": {2}}}'),
        ("", "10:15:02.{x} -> p: {0} ppm, q: {1} ppm, r: {2}"),
        ('"10:15:01.000 -> p","q","r"\n', '"10:15:02.{x} -> {0}","{1}","{2}"'),
        ("10:15:01.000 -> p,q,r\n", "10:15:02.{x} -> {0},{1},{2}"),
        ("10:15:01.000 > p,q,r\n", "10:15:02.{x} > {0},{1},{2}"),
        ("10:15:01 p,q,r\n", "10:15:02 {0},{1},{2}"),
        ("2025-03-03 10:15:01\tp,q,r\n", "2025-03-03 10:15:02\t{0},{1},{2}"),
        ("p,q,r\n", "[{0}, {1}, {2}]"),
        ("p,q,r\n", "({0}, {1}, {2})"),
    ],
)
def test_what_a_board_prints(save, read, heading, pattern):
    data = read(save(heading + lines(pattern)))
    assert data.feature_names == ("p", "q", "r")
    assert_array_equal(np.squeeze(data.X), VALUES)


def test_a_sensor_behind_a_label_is_not_lost(save):
    with pytest.raises(ValueError, match=r"row 1, column 'column 1' holds 'Data: 65\.625'"):
        sf.read_recordings(save(lines("Data: {0},{1},{2}")))


@pytest.mark.parametrize("read", [sf.read_table, sf.read_recordings])
@pytest.mark.parametrize(
    ("heading", "pattern"),
    [
        ("p,q,r", "{0}°C,{1}%,{2}%"),
        ('"Sample","p","q","r"', '"s{x}",{0},{1},{2},'),
        ("Blend,p,q,r", "Mix 70:{x},{0},{1},{2}"),
        ("CH:1,T 0x76,Humidity....", "{0},{1},{2}"),
    ],
)
def test_what_only_resembles_units_messages_or_row_names(save, read, heading, pattern):
    data = read(save(f"{heading}\n" + lines(pattern)))
    assert list(data.feature_names) == heading.replace('"', "").split(",")[-3:]
    assert_array_equal(np.squeeze(data.X), VALUES)


def test_a_first_sample_with_an_id_is_no_heading(save):
    assert len(sf.read_table(save("ID_01,412,388,120\nID_02,300,350,180\n")).X) == 2


def test_missing_values_do_not_hide_the_heading(save):
    text = "Sample,u,v,w,p,q\n" + "s,NA,NA,NA,1.5,2\n" * 2 + lines("s,1,2,3,{0},{1}")
    assert len(sf.read_table(save(text), features="p,q").X) == 14


def test_a_pair_keeps_its_unit(save):
    with pytest.raises(ValueError, match="line 3 does not give a number for each of R in kOhm"):
        sf.read_recordings(save("R:950kOhm\nR:980kOhm\nR:1.02MOhm\nR:990kOhm\n"))


def test_headings_with_spaces_between_spaces(save):
    data = sf.read_table(save("Fat (%) Protein Water [g]\n" + lines("{0} {1} {2}")), "Protein")
    assert data.feature_names == ("Fat (%)", "Water [g]")
    assert_array_equal(data.y, VALUES[:, 1])
    with pytest.raises(ValueError, match="row 1 has more words than there are columns"):
        sf.read_table(save("Dry matter Protein Water\n" + lines("{0} {1} {2}")), "Protein")


def test_what_r_writes(save):
    data = sf.read_table(save('"p" "q" "r"\n' + lines('"{x}" {0} {1} {2}')), "r")
    assert_array_equal([*data.X.T, data.y, data.ids.astype(int)], [*VALUES.T, AXIS])


def test_a_target_may_start_with_a_percent_sign(save):
    assert sf.read_table(save("% Fat,q,r\n" + lines("{0},{1},{2}")), "% Fat").target == "% Fat"


def test_a_target_that_starts_a_row_asks_for_transpose(save):
    path = save("Sample,a,b,c\nProtein,11.2,9,13\n" + lines("{x},{0},{1},{2}"))
    with pytest.raises(ValueError, match="set transpose"):
        sf.read_table(path, "Protein")
    data = sf.read_table(path, "Protein", transpose=True)
    assert (data.y.tolist(), data.X.tolist()) == ([11.2, 9, 13], VALUES.T.tolist())


def test_a_few_whole_numbers_over_whole_numbers(save):
    rows = "a,412,300,521\nb,420,310,522\n"
    known = sf.read_table(save("Sample,610,680,730\n" + rows))
    assert known.feature_names == ("610", "680", "730")
    assert sf.read_table(save("jar,610,680,730\n" + rows), like=known).X.shape == (2, 3)
    for text in ("2600,2602,2610\n412,300,521\n420,310,522\n", "0,1\n900,0.3\n910,0.4\n"):
        with pytest.raises(ValueError, match="set header_row to 1 for a heading, or to 0"):
            sf.read_table(save(text))


def test_named_readings_may_be_cut_only_at_the_ends(save):
    text = lines("p:{0},q:{1},r:{2}")
    with pytest.warns(UserWarning, match="'file.txt:1', 'file.txt:14'"):
        assert_array_equal(sf.read_recordings(save(f"q:1,r:2\n{text}p:3,q")).X, [VALUES])
    with pytest.raises(ValueError, match="line 13 does not give a number for each of p, q, r"):
        sf.read_recordings(save(f"{text}p:3,q:nan,r:1\n{text}"))


def save_book(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    path.parent.mkdir(exist_ok=True)
    book.save(path)
    return path


def test_sheets_of_notes_and_of_recordings(tmp_path):
    rows, notes = [["p", "q", "r"], *VALUES.tolist()], [["Measured in", 2024], ["by hand"]]
    assert_array_equal(sf.read_table(save_book(tmp_path / "a/1.xlsx", n=notes, x=rows)).X, VALUES)
    save_book(tmp_path / "b/1.xlsx", x=rows, n=notes, y=rows)
    data = sf.read_recordings(tmp_path)
    assert data.ids.tolist() == ["a/1.xlsx", "b/1.xlsx#x", "b/1.xlsx#y"]
    assert_array_equal(data.X, [VALUES] * 3)


def test_a_workbooks_errors_keep_their_place(tmp_path):
    rows = [["p", "q", "r"], *VALUES.tolist()]
    for at in (1, 5, 13):
        with pytest.raises(ValueError, match=f"row {at + 1}, column 'p' holds '#REF!'"):
            sf.read_table(save_book(tmp_path / "1.xlsx", x=[*rows[:at], ["#REF!"] * 3, *rows[at:]]))
    rows = [rows[0], *([p, "#DIV/0!", r] for p, _, r in rows[1:])]
    with pytest.raises(ValueError, match="row 2, column 'q' holds '#DIV/0!'"):
        sf.read_table(save_book(tmp_path / "1.xlsx", x=rows))


def test_a_bosch_log_has_a_channel_for_each_heater_step(tmp_path):
    keys = ["sensor_index", "heater_profile_step_index", "resistance_gassensor", "label_tag"]
    keys += ["temperature", "pressure", "relative_humidity"]
    block = [
        [sensor, step, value + sensor, 1 + i // 6, 20, 1000, 40]
        for i, row in enumerate(VALUES.tolist())
        for step, value in enumerate(row)
        for sensor in (0, 1)
    ]
    body = {"dataColumns": [{"key": key} for key in keys], "dataBlock": block + block[-6:-5]}
    (tmp_path / "a.bmerawdata").write_text(json.dumps({"rawDataBody": body}))
    with pytest.warns(UserWarning, match="1 heater pass"):
        data = sf.read_recordings(tmp_path)
    assert data.y.tolist() == ["1", "2", "1", "2"]
    assert_array_equal(data.X, [VALUES[:6], VALUES[6:], VALUES[:6] + 1, VALUES[6:] + 1])
