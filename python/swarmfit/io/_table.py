"""One reader for every kind of table."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from .._names import as_list, listing
from ._align import aligned, require_like
from ._arrays import from_arrays, load_npz
from ._cells import Table, table_in
from ._dataset import Dataset
from ._folders import blaming
from ._matlab import load_mat
from ._roles import Roles, report, within_ranges
from ._samples import as_dataset
from ._text import TextFormat, only_text
from ._transposed import axis_column, read_transposed
from ._vendors import is_instrument_file

_OTHER_FORMATS = {".npy", ".gz", ".zip", ".json", ".bmelabelinfo"}


def read_table(
    path: str | os.PathLike[str],
    target: str | Sequence[str] | None = None,
    *,
    groups: str | None = None,
    ignore: Sequence[str] = (),
    keep: Sequence[str] = (),
    features: str | Sequence[str] = (),
    header_row: int | None = None,
    transpose: bool | None = None,
    sheet: str | None = None,
    variable: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    like: Dataset | None = None,
    resample: bool = False,
) -> Dataset:
    """Read a table: delimited text, a workbook, a MATLAB file or an ``.npz`` archive.

    The encoding, separator, decimal mark and heading row are detected; titles, units, totals and
    empty rows are skipped.

    A column's heading decides its role. Ids, clocks, text and columns beside a spectrum are not
    features: ``left_out`` lists them with the reason, and a warning names those that hold numbers.
    A missing target is NaN among numbers and None among labels.

    Parameters
    ----------
    path : path-like
        An ``.npz`` archive holds ``X`` and optionally ``y``, ``classes`` (names for the codes in
        ``y``), ``targets`` (names for the columns of ``y``), ``axis``, ``ids``, ``groups``,
        ``split`` and, for a three-dimensional ``X``, ``sensors``.
    target : str or sequence of str, optional
        The column or array that becomes ``y``, in any letter case. Without a heading row, the
        column's number, from 1. Several numeric ones become the columns of ``y``.
    groups : str, optional
        The column or array that says which rows belong together. It is then no feature.
    ignore, keep : sequence of str
        Columns to leave out, or to use as features, whatever was detected.
    features : str or sequence of str
        Use only these columns: names, patterns such as ``"spectrum_*"``, or ranges of wavelengths
        such as ``"600:1638"``, which include both ends.
    header_row : int, optional
        The number of the heading's row, from 1, in place of the detected one; 0 if there is none.
    transpose : bool, optional
        Whether each sample runs down a column. By default it does if the first column is headed
        like ``Wavelength (nm)``. ``target`` and ``groups`` then name rows.
    sheet : str, optional
        The sheet of a workbook that has several.
    variable : str, optional
        The array with the measurements, in a ``.mat`` or ``.npz`` file that has several.
    separator : str, optional
        One character, ``"tab"`` or ``"space"``, in place of the detected one.
    decimal : {".", ","}, optional
        Needed only where every number could be read both ways, like ``1,234``.
    encoding : str, optional
        In place of the detected one.
    like : Dataset, optional
        Return this data set's features, in its order, matched by heading or by wavelength. A file
        that lacks one is refused.
    resample : bool
        Interpolate spectra onto the wavelengths of ``like``, as `Resample` does.

    Returns
    -------
    Dataset

    Raises
    ------
    ValueError
        With the file and the cause; for an empty or non-numeric cell, its row and column.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "oils.csv")
    ...     _ = path.write_text("Id;Oil;900;902;904\\n7;olive;0,1;0,4;0,2\\n9;corn;0,3;0,5;0,1\\n")
    ...     data = read_table(path, target="oil")
    >>> data.X
    array([[0.1, 0.4, 0.2],
           [0.3, 0.5, 0.1]])
    >>> data.y.tolist(), data.axis.tolist(), data.left_out
    (['olive', 'corn'], [900.0, 902.0, 904.0], {'Id': 'identifies the row'})
    """
    require_like(like, resample)
    form = TextFormat(separator, decimal, encoding, header_row)
    roles = Roles(
        as_list(target),
        None if groups is None else str(groups),
        as_list(ignore),
        as_list(keep),
        as_list(features),
    )
    path = Path(path)
    suffix = path.suffix.lower()
    with blaming(path):
        if suffix in _OTHER_FORMATS:
            raise ValueError(f"cannot read {suffix} files; give CSV, a workbook, .mat or .npz")
        if is_instrument_file(path):
            raise ValueError("this is an instrument's file, which read_spectra reads")
        if suffix in (".npz", ".mat"):
            if sheet is not None:
                raise ValueError("sheet is for workbooks")
            if header_row is not None:
                raise ValueError("header_row is for text files and workbooks")
            data = _read_arrays(path, roles, transpose, variable)
            data = within_ranges(data, roles.features) if roles.features else data
        elif variable is not None:
            raise ValueError("variable is for .mat and .npz files")
        else:
            table = table_in_file(path, form, sheet, roles.targets)
            if like and header_row is None and _starts_with(table, like.feature_names):
                form = replace(form, header_row=int(table.cells.rows[0]))
                table = table_in_file(path, form, sheet, roles.targets)
            if (axis_at := axis_column(table, roles, transpose, like)) is not None:
                data, unused = read_transposed(table, axis_at, roles, like)
            else:
                data, unused = as_dataset(table, roles, like)
                if header_row is None:
                    _report_titles(path, table)
            if like is None:
                report(path, unused)
        return data if like is None else aligned(data, like, resample=resample)


def table_in_file(
    path: Path, form: TextFormat, sheet: str | None = None, named: Sequence[str] = ()
) -> Table:
    table = table_in(only_text(path, form, sheet), named)
    if table.dropped:
        numbers = listing(list(map(str, table.dropped)))
        warnings.warn(f"{path}: dropped lines that are no whole reading: {numbers}", stacklevel=3)
    return table


def _starts_with(table: Table, names: Sequence[str]) -> bool:
    """Whether what passed for the first sample is a heading of these numbers."""
    return bool(names) and not table.headings and set(names) <= set(table.cells.texts(0))


def _report_titles(path: Path, table: Table) -> None:
    """With no heading below them, they may be a heading that was not found, or samples."""
    if table.headings is None and table.first_at:
        warnings.warn(
            f"{path}: found no heading, and skipped all above row {table.cells.rows[0]} as titles; "
            "if one of those rows is the heading, set header_row",
            stacklevel=3,
        )


def _read_arrays(path: Path, roles: Roles, transpose: bool | None, variable: str | None) -> Dataset:
    if roles.ignore or roles.keep:
        raise ValueError(f"ignore and keep name columns, which {path.suffix} files do not have")
    if path.suffix.lower() == ".mat":
        arrays = load_mat(path, variable, bool(transpose), [*roles.targets, *as_list(roles.groups)])
    else:
        arrays = load_npz(path, variable)
        arrays["X"] = arrays["X"].T if transpose else arrays["X"]
    return from_arrays(arrays, roles.targets, roles.groups)
