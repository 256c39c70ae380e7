import numpy as np
import pytest
from scipy.io import savemat

import swarmfit as sf

X = np.arange(12.0).reshape(3, 4)


@pytest.fixture
def read(tmp_path):
    def save_and_read(variables, *args, **options):
        savemat(tmp_path / "set.mat", variables)
        return sf.read_table(tmp_path / "set.mat", *args, **options)

    return save_and_read


def test_a_matrix_with_its_classes_and_axis(read):
    oils = np.array(["olive", "corn", "olive"], dtype=object)
    data = read({"NIR": X, "oil": oils, "wavelengths": [900, 902, 904, 906]}, "Oil")
    assert (data.X.tolist(), data.y.tolist()) == (X.tolist(), oils.tolist())
    assert data.axis.tolist() == [900, 902, 904, 906]


def test_several_matrices_need_a_choice(read):
    variables = {"lab": {"raw": X.T, "smooth": X.T + 1}, "Y": [5, 6, 7]}
    with pytest.raises(ValueError, match=r"set variable to one of 'lab\.raw' \(4x3\)"):
        read(variables)
    data = read(variables, variable="lab.smooth", transpose=True)
    assert (data.X.tolist(), data.y.tolist()) == ((X + 1).tolist(), [5, 6, 7])


def data_set(data, rows, columns, axis=(), headings=()):
    """Eigenvector's object, whose fields have a cell for the samples and one for the variables."""

    def field(*modes):
        cells = np.empty((2, 1), object)
        cells[0, 0], cells[1, 0] = map(np.array, modes)
        return cells

    fields = {"label": field((), headings), "axisscale": field((), axis)}
    return fields | {"data": data, "include": field(rows, columns)}


def test_what_a_data_set_object_excludes_is_left_out(read):
    spectra = np.arange(20.0).reshape(5, 4)
    variables = {
        "nir": data_set(spectra, [1, 2, 3, 5], [1, 2, 4], axis=[900, 902, 904, 906]),
        "mir": data_set(spectra, [3, 4], [1, 2, 3, 4]),
        "lab": data_set(spectra[:, :2] / 2, [2, 3, 4, 5], [1, 2], headings=["fat", "oil"]),
    }
    with pytest.warns(UserWarning, match=r"left out 2 row\(s\) and 1 column"):
        data = read(variables, "Fat", variable="nir")
    assert data.X.tolist() == [[4, 5, 7], [8, 9, 11], [16, 17, 19]]
    assert (data.y.tolist(), data.axis.tolist()) == ([2, 4, 8], [900, 902, 906])


def test_class_0_of_a_data_set_object_is_no_label(read):
    nir = data_set(X, [1, 2, 3], [1, 2, 3, 4])
    nir["class"] = data_set(X, [2, 0, 1], [])["include"]
    assert read({"nir": nir}, "nir.class").y.tolist() == [2, None, 1]
    nir["include"] = data_set(X, [1, 3], [1, 2, 3, 4])["include"]
    with pytest.warns(UserWarning, match="left out 1 row"):
        assert read({"nir": nir}, "nir.class").y.dtype.kind == "i"


def test_a_label_marked_as_missing(read):
    assert read({"X": X, "y": ["tea", "N/A", "rum"]}).y.tolist() == ["tea", None, "rum"]


def test_one_sample_stays_one_sample(read):
    data = read({"X": X[:1], "other": X, "y": "tea", "wl": [900, 902, 904, 906]})
    assert (data.X.tolist(), data.y.tolist(), data.axis[0]) == ([[0, 1, 2, 3]], ["tea"], 900)
    assert read({"X": X[:1], "Y": [[5, 6]]}).y.tolist() == [[5, 6]]
    assert read({"lab": {"nose": X[None]}}).X.tolist() == [X.tolist()]
    assert read({"scan": X[:1].T}, variable="scan", transpose=True).X.tolist() == [[0, 1, 2, 3]]


def test_a_missing_value_has_its_place(read):
    with pytest.raises(ValueError, match=r"X\[1, 2\] is nan"):
        read({"X": np.where(X == 6, np.nan, X)})


@pytest.mark.parametrize("size", [0, 60, 200])
def test_a_cut_file(read, tmp_path, size):
    read({"X": X})
    path = tmp_path / "set.mat"
    path.write_bytes(path.read_bytes()[:size])
    with pytest.raises(ValueError, match="not a complete MATLAB file"):
        sf.read_table(path)
