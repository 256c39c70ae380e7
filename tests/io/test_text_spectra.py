import numpy as np
import pytest

import swarmfit as sf

AXIS = (1e7 / np.arange(1000, 1120, 10)).round(1).tolist()
VALUES = (np.arange(12) % 5 / 4 + 0.25).tolist()


def points(pattern="{},{}", axis=AXIS, values=VALUES):
    return "".join(pattern.format(*point) + "\n" for point in zip(axis, values, strict=True))


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, name="a.csv", **options):
        (tmp_path / name).write_text(text, "utf-8")
        return sf.read_spectra(tmp_path / name, **options)

    return write_and_read


@pytest.mark.parametrize(
    ("text", "units"),
    [
        (points(), (None, None)),
        (points("  {}   {}"), (None, None)),
        (points("{};{}").replace(".", ","), (None, None)),
        ("##TITLE=a\n##XUNITS=1/CM\n##YUNITS=%T\n" + points("{}\t{}"), ("% transmittance", "1/cm")),
        (
            "Wave;Dark;Absorbance\n[nm];[counts];[A.U]\n\n" + points("{};3.5;{}"),
            ("absorbance", "nm"),
        ),
        ("x,y\n" + points(), (None, None)),
        ("Rf\t87.2\nRg\t98.5\n" + points("{}nm\t{}"), (None, "nm")),
        ("cm⁻¹,%T\n" + points(), ("% transmittance", "1/cm")),
        ("Wavelength,Reflectance\nnm,%\n" + points(), ("% reflectance", "nm")),
        ("MAKER\nrun.sp\n\n#HDR\n-1\n#DATA\n" + points("{}\t{}"), (None, None)),
        (
            f"XUNITS,1/CM\nYUNITS,ABSORBANCE\nNPOINTS,12\nXYDATA\n{points()}\n[Notes]\nGain,2\n",
            ("absorbance", "1/cm"),
        ),
        (
            "Repeats:,4,,\nPixel,Wavenumber,Sample counts,Absorbance (AU)\n"
            + points("7,{},4000,{}"),
            ("absorbance", "1/cm"),
        ),
    ],
)
def test_one_spectrum(read, text, units):
    data = read(text)
    assert (data.X.tolist(), data.axis.tolist()) == ([VALUES], AXIS)
    assert (data.quantity, data.axis_unit) == units


def test_spectra_in_rows(read):
    rows = ["wn", *AXIS], ["a", *VALUES], ["b", *VALUES[::-1]]
    data = read("".join(",".join(map(str, row)) + "\n" for row in rows))
    assert (data.X.tolist(), data.axis.tolist()) == ([VALUES, VALUES[::-1]], AXIS)


@pytest.fixture
def labelled(tmp_path):
    def labelled(text):
        (tmp_path / "lab.csv").write_text(text)
        data = sf.read_spectra(tmp_path, "fat", labels=tmp_path / "lab.csv")
        return dict(zip(data.ids.tolist(), data.y.tolist(), strict=True))

    for name in "12":
        (tmp_path / f"{name}.dpt").write_text(points("{}\t{}"))
    return labelled


@pytest.mark.parametrize(
    "text",
    [
        "No,File,fat\n1,2,2.5\n2,1,1.5\n",
        "Day,File,fat\n1,2.dpt,2.5\n2,1.dpt,1.5\n",
        "File,fat\n1,1.5%\n2,2.5%\n",
        ",File,fat\n0,1,1.5\n1,2,2.5\n2,3,3.5\n",
        "File,fat\nC:\\scans\\1.dpt,1.5\nC:\\scans\\2.dpt,2.5\n",
    ],
)
def test_the_column_that_names_the_files(labelled, text):
    assert labelled(text) == {"1.dpt": 1.5, "2.dpt": 2.5}


def test_the_target_may_name_the_files(labelled):
    assert labelled("fat,Operator\n2,A\n1,B\n") == {"1.dpt": 1, "2.dpt": 2}


def test_a_row_for_one_folder_labels_no_other(tmp_path):
    for day in "ab":
        (tmp_path / day).mkdir()
        (tmp_path / day / "1.dpt").write_text(points("{}\t{}"))
    (tmp_path / "lab.csv").write_text("File,fat\na/1.dpt,1.5\n")
    with pytest.raises(ValueError, match=r"lacks 1 of the samples: 'b/1\.dpt'"):
        sf.read_spectra(tmp_path, "fat", labels=tmp_path / "lab.csv")


def test_numbered_samples_beside_an_axis_are_no_wavelengths(read):
    text = (
        "Pixel,"
        + ",".join(f"S{i}" for i in range(101, 109))
        + "\n"
        + points("{}" + ",3" * 7 + ",{}")
    )
    with pytest.raises(ValueError, match="set block"):
        read(text)
    assert read(text, block="S108").X.tolist() == [VALUES]


def test_two_columns_that_could_name_the_files(labelled):
    with pytest.raises(ValueError, match="columns 'No' and 'Run' both name the samples"):
        labelled("No,Run,fat\n1,2,2.5\n2,1,1.5\n")


def test_several_columns_need_a_choice(read):
    text = "nm,dark,sample\n" + points("{},3,{}")
    with pytest.raises(ValueError, match="set block to one of 'dark', 'sample'"):
        read(text)
    with pytest.raises(ValueError, match="set block to one of 'Raw', 'Absorbance'"):
        read("nm,Raw,Absorbance\n" + points("{},{},0"))
    assert read(text, block="Sample").X.tolist() == [VALUES]
    assert read(points("{},3,{}"), block="3").X.tolist() == [VALUES]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (points(values=[*VALUES[:5], "oops", *VALUES[6:]]), "row 6, .* holds 'oops'"),
        (points(values=[*VALUES[:-1], ""]), "row 12, .* is empty"),
        (points(axis=["NaN", *AXIS[1:]]), "row 1, .* holds 'NaN'"),
        ("nm,A\n" + points(axis=["", *AXIS[1:]]), "row 2, .* is empty"),
        (points(axis=[*AXIS[:-1], "#REF!"]), "row 12, .* holds '#REF!'"),
        (points(axis=["about 900", *AXIS[1:]]), "row 1, .* holds 'about 900'"),
        ("nm,A\n" + points("{},{}") + "8000,1,2,3\n", "row 14 has 4 cells"),
        (points() + points(), "is no axis, as it stops rising or falling in row 13"),
    ],
)
def test_damaged_spectra(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_a_folder_with_its_labels(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.dpt").write_text(points("{}\t{}"))
    (tmp_path / "lab.csv").write_text("file,fat\na,1.5\nb,2.5\n")
    data = sf.read_spectra(tmp_path, "fat", labels=tmp_path / "lab.csv")
    assert (data.X.tolist(), data.y.tolist()) == ([VALUES, VALUES], [1.5, 2.5])
