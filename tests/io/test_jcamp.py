import pytest
from hypothesis import given
from hypothesis import strategies as st

import swarmfit as sf
from swarmfit.io._vendors._jcamp import read_jcamp
from tests.simulated import jcamp_lines


def block(data, points, title="tea", notes="", table="XYDATA=(X++(Y..Y))"):
    return (
        f"##TITLE={title}\n##FIRSTX=0\n##LASTX={points - 1}\n##NPOINTS={points}\n{notes}"
        f"##{table}\n{data}\n##END=\n"
    )


def linked(*blocks):
    return f"##TITLE=all\n##DATA TYPE=LINK\n##BLOCKS={len(blocks)}\n{''.join(blocks)}##END=\n"


PAGES = """##TITLE=roast
##NTUPLES=INFRARED SPECTRUM
##VAR_NAME=WAVELENGTH, SIGNAL, TIME
##SYMBOL=X, Y, T
##VAR_DIM=3, 3, 3
##UNITS=NANOMETERS, ABSORBANCE, SECONDS
##FIRST=900, 1, 0
##LAST=904, 3, 2
##FACTOR=2, 0.5, 1
##PAGE=T=0
##DATA TABLE=(X++(Y..Y)), XYDATA
450 2 4 6
##PAGE=T=1
##FACTOR=2, 10, 1
##DATA TABLE=(X++(Y..Y)), XYDATA
450AJT
##PAGE=T=2
##NPOINTS=3
##DATA TABLE=(XY..XY), XYPOINTS
450,8; 451,6; 452,4
##END NTUPLES=INFRARED SPECTRUM
##END=
"""


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, **options):
        (tmp_path / "a.jdx").write_bytes(text.encode("cp1252"))
        return sf.read_spectra(tmp_path / "a.jdx", **options)

    return write_and_read


@given(
    st.lists(st.integers(-6, 6) | st.integers(-(10**12), 10**12), min_size=1, max_size=60),
    st.sampled_from(["AFFN", "PAC", "SQZ", "SQZDUP", "DIF", "DIFDUP"]),
    st.integers(1, 30),
)
def test_every_form_gives_the_values_back(values, form, width):
    text = block("\n".join(jcamp_lines(values, form, width)), len(values))
    assert read_jcamp(text.encode(), None)[0].values.tolist() == values


@pytest.mark.parametrize(
    ("data", "values"),
    [
        ("0ABUc", [1, 2, 2, 2, -3]),
        ("0AJU", [1, 2, 3, 4]),
        ("0AJ\n1BTJ\n3C", [1, 2, 2, 3]),
        ("0AJT\n2@", [1, 2, 3]),
        ("0ABC\n2C", [1, 2, 3]),
        ("0E1\n1E2", [51, 52]),
        ("0 1.5E+02-2.5e-1,3E2", [150, -0.25, 300]),
        ("0.0E+00A0J1 $$ a note\n\n1 21 7", [10, 21, 7]),
        ("0 .1 0.9530 12.", [0.1, 0.953, 12]),
    ],
)
def test_tables(read, data, values):
    assert read(block(data, len(values))).X.tolist() == [values]


@pytest.mark.parametrize(
    ("data", "points", "message"),
    [
        ("0AJT\n2DJ", 4, "line 7 fails its Y check: it starts with 4, but .* ends with 3"),
        ("0AJT\n2D", 3, "line 7 fails its Y check"),
        ("0 1 2\n4 5 6\n2 3 4\n6 7 8", 8, "fails its X check"),
        ("0As99999999999999", 5, "line 6 goes past 5 points"),
        ("0As99999999999999", 10**15, "more than the 20,000,000 points"),
        ("0ATT", 3, "follows another"),
        ("0JJ", 2, "as its first Y value"),
        ("0 1 * 2", 2, "line 6 has no number at character 5"),
        ("0 1.2.3", 2, "second decimal point"),
        ("0 1 ? 2", 3, "no finite value at 1"),
    ],
)
def test_damaged_tables(read, data, points, message):
    with pytest.raises(ValueError, match=message):
        read(block(data, points))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_notes_as_programs_write_them(read, newline):
    notes = " ##y_factor = 0,5 $$ é\n##DELTAX=1.1\n##FIRSTY=9\n##X Units=1/CM\n##$OWN=##XYDATA=\n"
    data = read(block("0 2 4 6", 3, notes=notes).replace("\n", newline) + "\x1a")
    assert (data.X.tolist(), data.axis.tolist(), data.axis_unit) == ([[1, 2, 3]], [0, 1, 2], "1/cm")


@pytest.mark.parametrize("table", ["XYPOINTS=(XY..XY)", "XYDATA=(X++(Y..Y))"])
def test_an_uneven_axis_has_its_factor(read, table):
    data = read(block("1, 2\n2, 4\n9, 6", 3, notes="##XFACTOR=10\n##YFACTOR=2\n", table=table))
    assert (data.X.tolist(), data.axis.tolist()) == ([[4, 8, 12]], [10, 20, 90])


def test_linked_blocks(read):
    roasts = [block(f"0 {i} 7", 2, f"dark roast {i}") for i in (1, 2, 3)]
    peaks = block("1,7", 1, table="PEAK TABLE=(XY..XY)")
    assert read(linked(*roasts, peaks)).X.tolist() == [[1, 7], [2, 7], [3, 7]]
    two_axes = linked(*roasts, block("0ABC", 3, "light"))
    with pytest.raises(ValueError, match="set block to a number from 1 to 4"):
        read(two_axes)
    assert read(two_axes, block="2").X.tolist() == [[2, 7]]
    assert read(two_axes, block="Light").X.tolist() == [[1, 2, 3]]
    with pytest.raises(ValueError, match="declares 4 blocks, but has 3"):
        read(two_axes[: two_axes.index("##TITLE=light")])


def test_a_dark_scan_is_no_sample(read):
    titles = ["a: PROCESSED SPECTRUM", "a: DARK SPECTRUM"]
    text = linked(*(block("1,5, 2,25\n2,5, 7", 2, t, table="XYPOINTS=(XY..XY)") for t in titles))
    with pytest.raises(ValueError, match="parts of one measurement; set block"):
        read(text)
    assert read(text, block="1").X.tolist() == [[2.25, 7]]


def test_a_table_without_its_form_and_a_bare_end(read):
    assert read(block("0 4 5", 2, table="XYDATA=").removesuffix("=\n")).X.tolist() == [[4, 5]]


def test_pages(read):
    data = read(PAGES)
    assert data.X.tolist() == [[1, 2, 3], [10, 20, 30], [4, 3, 2]]
    assert (data.axis.tolist(), data.quantity) == ([900, 902, 904], "absorbance")
    assert read(PAGES, block="T=1").X.tolist() == [[10, 20, 30]]


@pytest.mark.parametrize("end", ["##PAGE=T=2", "JT\n"])
def test_a_cut_file(read, end):
    with pytest.raises(ValueError, match="cut short"):
        read(PAGES[: PAGES.index(end)])
