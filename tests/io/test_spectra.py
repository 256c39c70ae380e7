import struct
import sys
from dataclasses import replace

import pytest

import swarmfit as sf
from tests.simulated import write_jcamp

AXIS = [900, 902, 904, 906]
VALUES = [0.5, 0.25, 1.5, 2]


@pytest.fixture
def write(tmp_path):
    def write(name, axis=AXIS, values=VALUES, **notes):
        return write_jcamp(tmp_path / name, axis, values, **notes)

    return write


def test_one_file_many_or_a_folder_a_class(write, tmp_path):
    files = [write("corn/1.jdx"), write("olive/1.DX", values=[1, 2, 3, 4])]
    assert sf.read_spectra(files[0]).X.tolist() == [VALUES]
    many = sf.read_spectra(files[::-1])
    assert (many.ids.tolist(), many.y) == (["olive/1.DX", "corn/1.jdx"], None)
    data = sf.read_spectra(tmp_path)
    assert (data.X.tolist(), data.y.tolist()) == ([VALUES, [1, 2, 3, 4]], ["corn", "olive"])
    assert data.axis.tolist() == AXIS


def test_a_reversed_axis_is_turned(write):
    files = [write("a.jdx"), write("b.jdx", AXIS[::-1], VALUES[::-1])]
    first = sf.read_spectra(files[0])
    assert sf.read_spectra(files).X.tolist() == [VALUES, VALUES]
    assert sf.read_spectra(files[1], like=first).X.tolist() == [VALUES]


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"declared": 5}, "declares 5 points, but has 4"),
        (
            {"axis": range(900, 912, 2), "values": range(6), "declared": 4},
            "line 13 goes past 4 points",
        ),
        ({"axis": [901, 903, 905, 907]}, "such as 900; its nearest is 901"),
        ({"axis": AXIS[:3], "values": VALUES[:3]}, "3 points from 900 to 904"),
        ({"axis": [*AXIS, 908], "values": [*VALUES, 1]}, "5 points from 900 to 908"),
        ({"quantity": "TRANSMITTANCE"}, "holds transmittance"),
    ],
)
def test_nothing_is_cut_or_misaligned(write, other, message):
    with pytest.raises(ValueError, match=f"b.jdx: .*{message}"):
        sf.read_spectra([write("a.jdx"), write("b.jdx", **other)])


@pytest.mark.parametrize(
    "table",
    [
        "file,oil\nb.jdx,corn\nunused,\na.jdx,olive\n",
        "Samples of May\n\nOil;Note;Sample\ncorn;first, cloudy;B\nolive;;A\n",
    ],
)
def test_labels_from_a_table(write, tmp_path, table):
    write("a.jdx")
    write("b.jdx", values=[1, 2, 3, 4])
    (tmp_path / "labels.csv").write_text(table)
    data = sf.read_spectra(tmp_path, "oil", labels=tmp_path / "labels.csv")
    assert (data.X.tolist(), data.y.tolist()) == ([[1, 2, 3, 4], VALUES], ["corn", "olive"])
    assert data.groups is None


def test_spectra_that_share_a_row_are_a_group(write, tmp_path):
    files = [write(name) for name in ("a.jdx", "a.dx", "b.jdx")]
    (tmp_path / "labels.csv").write_text("id;fat;ash\na;1,5;2\nb;2,5;3\n")
    data = sf.read_spectra(files, ["fat", "ash"], labels=tmp_path / "labels.csv")
    assert data.y.tolist() == [[1.5, 2], [1.5, 2], [2.5, 3]]
    assert data.groups[0] == data.groups[1] != data.groups[2]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,corn\n", "column 'file' lacks 1 of the samples: 'b.jdx'"),
        ("a,corn\nb,soy\nA,soy\n", "rows 2 and 4 are both for 'A'"),
        ("a,corn\nb,#REF!\n", "row 3, column 'oil' holds '#REF!'"),
    ],
)
def test_labels_that_do_not_fit(write, tmp_path, rows, message):
    (tmp_path / "labels.csv").write_text("file,oil\n" + rows)
    with pytest.raises(ValueError, match=message):
        sf.read_spectra([write("a.jdx"), write("b.jdx")], "oil", labels=tmp_path / "labels.csv")


def test_only_binary_formats_need_the_extra(write, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "nirs4all_formats", None)
    assert sf.read_spectra(write("a.jdx")).X.tolist() == [VALUES]
    (tmp_path / "a.spc").write_bytes(bytes(600))
    with pytest.raises(ValueError, match="extra 'files'"):
        sf.read_spectra(tmp_path / "a.spc")


def test_data_that_the_library_leaves_undecoded_is_an_error(tmp_path):
    pytest.importorskip("nirs4all_formats")
    header = struct.pack("<BBhfffBB", 0, 0x4D, 1, 4, 900, 906, 3, 2).ljust(256, b"\0")
    (path := tmp_path / "old.spc").write_bytes(header + bytes(16))
    assert sf.read_spectra(path).axis.tolist() == AXIS
    path.write_bytes(header + bytes(16 + 40))
    with pytest.raises(ValueError, match="part of it cannot be decoded"):
        sf.read_spectra(path)


def test_old_spc_with_16_bits(tmp_path):
    header = struct.pack("<BBhfffBB", 5, 0x4D, 0, 4, 900, 906, 3, 2).ljust(224, b"\0")
    parts = b"".join(struct.pack("<xb30x4h", exponent, 2, 1, 6, -8) for exponent in (14, 16))
    (path := tmp_path / "old.spc").write_bytes(header + parts)
    data = sf.read_spectra(path)
    assert (data.X.tolist(), data.axis.tolist()) == ([[0.5, 0.25, 1.5, -2], [2, 1, 6, -8]], AXIS)
    path.write_bytes(header + parts[:-2])
    with pytest.raises(ValueError, match="truncated"):
        sf.read_spectra(path)


def test_the_model_file_keeps_the_units_and_checks_them(write, tmp_path):
    write("corn/1.jdx", quantity="Transmittance")
    write("soy/1.jdx", values=[1, 2, 3, 4], quantity="ARBITRARY UNITS")
    data = sf.read_spectra(tmp_path)
    sf.save(sf.KELMClassifier().fit(data.X, data.y), tmp_path / "model", data)
    deployed = sf.load_deployed(tmp_path / "model")
    assert (deployed.quantity, deployed.axis_unit) == ("transmittance", "nm")
    assert deployed.identify(sf.Dataset(data.X, axis=data.axis))[0].label == "corn"
    with pytest.raises(ValueError, match="over 1/cm, but the model has transmittance over nm"):
        deployed.identify(replace(data, axis_unit="1/cm"))
    for stated, name in [("%T", "% transmittance"), ("KUBELKA-MUNK", "Kubelka-Munk")]:
        with pytest.raises(ValueError, match=f"holds {name} over nm"):
            deployed.identify(sf.read_spectra(write("new.jdx", quantity=stated)))
