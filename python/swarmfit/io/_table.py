"""One reader for every kind of table."""

import os
from collections.abc import Sequence
from numbers import Integral
from pathlib import Path

from ._align import aligned
from ._dataset import Dataset
from ._delimited import check_text_options, read_delimited
from ._npz import read_npz

_OTHER_FORMATS = {".xlsx", ".xls", ".ods", ".mat", ".npy", ".gz", ".zip"}


def read_table(
    path: str | os.PathLike[str],
    target: str | Sequence[str] | None = None,
    *,
    groups: str | None = None,
    ignore: Sequence[str] = (),
    keep: Sequence[str] = (),
    decimal: str | None = None,
    encoding: str = "utf-8-sig",
    like: Dataset | None = None,
) -> Dataset:
    """Read delimited text or an ``.npz`` archive with one sample a row.

    The separator, the decimal mark and the heading row are detected; titles and empty rows are
    skipped. Ids, row counters, text and descriptive columns beside a spectrum are not features:
    ``left_out`` lists them with the reason.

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
        Columns of a text file to leave out, or to use as features, whatever was detected.
    decimal : {".", ","}, optional
        Needed only where every number could be read both ways, like ``1,234``.
    encoding : str
        Of a text file. The default is UTF-8, with or without a byte-order mark.
    like : Dataset, optional
        Return this data set's features, in its order, matched by heading or by wavelength. A file
        that lacks one is refused.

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
    check_text_options(decimal, encoding)
    path = Path(path)
    named = [] if target is None else [target] if isinstance(target, str | Integral) else target
    targets = list(map(str, named))
    ignore, keep = ([names] if isinstance(names, str) else names for names in (ignore, keep))
    suffix = path.suffix.lower()
    try:
        if suffix in _OTHER_FORMATS:
            raise ValueError(f"cannot read {suffix} files; save the table as CSV or .npz")
        if suffix != ".npz":
            data = read_delimited(path, targets, groups, ignore, keep, decimal, encoding, like)
        elif ignore or keep:
            raise ValueError("ignore and keep name columns, which an .npz archive does not have")
        else:
            data = read_npz(path, targets, groups)
        return data if like is None else aligned(data, like)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
