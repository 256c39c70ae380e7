import numpy as np
import pytest

import swarmfit as sf

X = np.arange(6.0).reshape(3, 2)


@pytest.fixture
def read(tmp_path):
    def save_and_read(target=None, **arrays):
        np.savez(tmp_path / "set.npz", **arrays)
        return sf.read_table(tmp_path / "set.npz", target)

    return save_and_read


def test_arrays_keep_their_roles(read):
    arrays = {"X": X, "y": [0, 1, 0], "axis": [900, 902], "groups": [5, 5, 6], "split": [0, 0, 1]}
    data = read(**arrays)
    for name, array in arrays.items():
        np.testing.assert_array_equal(getattr(data, name), array)


@pytest.mark.parametrize("codes", [[0, 1, 0], [1, 2, 1]])
def test_codes_become_class_names(read, codes):
    assert read(X=X, y=codes, classes=["tea", "rum"]).y.tolist() == ["tea", "rum", "tea"]


def test_target_picks_an_array_or_a_column_of_y(read):
    arrays = {"X": X, "y": X + 10, "targets": ["fat", "water"], "scale": [7, 8, 9]}
    assert read("Water", **arrays).y.tolist() == [11, 13, 15]
    assert read("scale", **arrays).y.tolist() == [7, 8, 9]


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"spectra": X}, "no array 'X'; there are 'spectra'"),
        ({"X": np.where(X == 3, np.nan, X)}, r"X\[1, 1\] is nan"),
        ({"X": X[0]}, "X must be a table"),
        ({"X": X, "y": [0, 1]}, r"y has shape \(2,\)"),
        ({"X": X, "y": [0, 1, 2], "classes": ["a", "b"]}, "classes has 2 names"),
        ({"X": X, "y": np.array([{}, {}, {}])}, "Object arrays cannot be loaded"),
    ],
)
def test_bad_archives_name_the_cause(read, arrays, message):
    with pytest.raises(ValueError, match=message):
        read(**arrays)


def test_a_broken_archive(tmp_path):
    (tmp_path / "set.npz").write_text("a,b\n")
    with pytest.raises(ValueError, match="not a complete"):
        sf.read_table(tmp_path / "set.npz")
