import numpy as np
import pytest

import swarmfit as sf

SPECTRA = "oil,900,902,904\na,5,1,7\nb,2,9,4\n"
TABLE = "oil,fat,water\na,5,1\nb,2,9\n"


@pytest.fixture
def read(tmp_path):
    def write_and_read(text, target="oil", **settings):
        (tmp_path / "table.csv").write_text(text)
        return sf.read_table(tmp_path / "table.csv", target, **settings)

    return write_and_read


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (SPECTRA, "904,902,900,oil\n7,1,5,a\n4,9,2,b\n"),
        (SPECTRA, "oil,X898,X900.001,X902,X904\na,0,5,1,7\nb,0,2,9,4\n"),
        (TABLE, "Water;Oil;ash;FAT\n1;a;;5\n9;b;3;2\n"),
    ],
)
def test_columns_follow_the_other_table(read, first, second):
    like = read(first)
    np.testing.assert_array_equal(read(second, like=like).X, like.X)


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        (SPECTRA, SPECTRA.replace("904", "905"), "such as 904; its nearest is 905"),
        (TABLE, TABLE.replace("fat", "ash"), "lacks the other table's column 'fat'"),
        (TABLE, SPECTRA, "column 'fat'"),
    ],
)
def test_other_columns_are_refused(read, first, second, message):
    with pytest.raises(ValueError, match=message):
        read(second, like=read(first))


def test_tables_without_headings_need_the_same_width(read):
    like = read("1,5,1\n2,2,9\n", 1)
    with pytest.raises(ValueError, match="more columns"):
        read("1,8,5,1\n2,3,2,9\n", 1, like=like)


def test_an_archive_is_matched_by_axis_or_refused(read, tmp_path):
    like, path = read(SPECTRA), tmp_path / "set.npz"
    np.savez(path, X=like.X[:, ::-1], axis=like.axis[::-1])
    np.testing.assert_array_equal(sf.read_table(path, like=like).X, like.X)
    np.savez(path, X=like.X)
    with pytest.raises(ValueError, match="no headings or wavelength axis"):
        sf.read_table(path, like=like)


def test_groups_and_several_targets_are_not_features(read):
    data = read("jar,fat,ash,a,b\n01,5,1,7,3\n1,2,9,4,8\n", ["ash", "fat"], groups="JAR")
    assert (data.feature_names, data.target_names) == (("a", "b"), ("ash", "fat"))
    assert (data.y.tolist(), data.groups.tolist()) == ([[1, 5], [9, 2]], ["01", "1"])
    with pytest.raises(ValueError, match="row 3, column 'jar' is empty"):
        read("oil,jar,a,b\nx,1,5,1\ny,,2,9\n", groups="jar")
