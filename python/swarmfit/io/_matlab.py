"""MATLAB files: plain matrices, structures of them, and Eigenvector's data set objects."""

import re
import warnings
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .._names import find_name, folded
from ._layout import number

_AXIS_NAME = re.compile(r"(x_?)?axis.*|wave.*|wl|wn|lambda|nm|var_?labels.*", re.IGNORECASE)

# For each array of a data set object, which of the object's rows and columns count.
_Included = dict[str, list[np.ndarray]]


def load_mat(
    path: Path, variable: str | None, transpose: bool, named: Sequence[str]
) -> dict[str, np.ndarray]:
    """The arrays under the names that an .npz archive would give them.

    ``named`` are the targets and groups. What their objects or the matrix's exclude is left out.
    """
    included: _Included = {}
    arrays = dict(_arrays(_variables(path), included))
    matrices = [name for name, a in arrays.items() if a.ndim > 1 and a.dtype.kind in "fiu"]
    if not matrices:
        raise ValueError("it holds no matrix of numbers")
    if variable is None and len(matrices) > 1 and "X" not in matrices:
        found = ", ".join(f"{n!r} ({'x'.join(map(str, arrays[n].shape))})" for n in matrices)
        raise ValueError(f"it has several matrices; set variable to one of {found}")
    wanted = variable or ("X" if "X" in matrices else matrices[0])
    name = matrices[find_name(wanted, matrices, "variable")]
    X = np.ascontiguousarray(arrays[name].T if transpose else arrays[name], dtype=float)

    vectors = {key: a for key, a in arrays.items() if a.shape == X.shape[:1]}
    for role, key in (("y", "Y"), ("y", "y"), ("ids", f"{name}.ids")):
        if len(arrays.get(key, ())) == len(X):
            vectors[role] = arrays[key]

    rows, columns = (np.ones(size, bool) for size in X.shape[:2])
    if name in included:
        rows, columns = included[name][:: -1 if transpose else 1]
    for key, (own, _) in included.items():
        if folded(key) in map(folded, named or ["y"]) and len(own) == len(rows):
            rows = rows & own
    axis = _axis(arrays, name, X.shape[1])
    if not (rows.all() and columns.all()):
        counts = f"{(~rows).sum()} row(s) and {(~columns).sum()} column(s)"
        warnings.warn(f"left out {counts} that the file marks as excluded", stacklevel=2)
        X, vectors = X[rows][:, columns], {key: array[rows] for key, array in vectors.items()}
    return vectors | {"X": X} | ({} if axis is None else {"axis": axis[columns]})


def _axis(arrays: dict[str, np.ndarray], name: str, width: int) -> np.ndarray | None:
    for key in (f"{name}.axis", *filter(_AXIS_NAME.fullmatch, arrays)):
        if key in arrays and arrays[key].shape == (width,):
            values = [number(str(value)) for value in arrays[key]]
            if None not in values:
                return np.array(values)
    return None


def _variables(path: Path) -> dict[str, Any]:
    from scipy.io.matlab import MatReadError, loadmat

    with path.open("rb") as file:
        try:
            return loadmat(file, simplify_cells=True)
        except NotImplementedError:
            raise ValueError("cannot read version 7.3; in MATLAB, save it with '-v7'") from None
        except (MatReadError, OSError, ValueError, TypeError, IndexError, zlib.error) as error:
            raise ValueError(f"this is not a complete MATLAB file ({error})") from None


def _arrays(
    variables: dict[str, Any], included: _Included, prefix: str = ""
) -> Iterator[tuple[str, np.ndarray]]:
    for name, value in variables.items():
        if isinstance(value, dict) and {"data", "label", "axisscale"} <= value.keys():
            yield from _data_set(prefix + name, value, included)
        elif isinstance(value, dict):
            yield from _arrays(value, included, f"{prefix}{name}.")
        elif isinstance(value, np.ndarray) and value.ndim and (array := _plain(value)).size:
            yield prefix + name, array


def _plain(array: Any) -> np.ndarray:
    """Numbers, or text without MATLAB's padding. Anything else is empty."""
    array = np.atleast_1d(array)
    if array.dtype.kind in "fiub":
        return array
    if all(isinstance(cell, str) for cell in array.flat):
        return np.char.strip(array.astype(str))
    return np.empty(0)


def _data_set(
    name: str, fields: dict[str, Any], included: _Included
) -> Iterator[tuple[str, np.ndarray]]:
    """An object's fields have a row for its samples and one for its variables."""
    data = _plain(fields["data"])
    yield name, data
    if data.ndim != 2:
        return

    def field(key: str, mode: int) -> np.ndarray:
        return _plain(np.asarray(fields[key], dtype=object).reshape(2, -1)[mode, 0])

    yield f"{name}.axis", field("axisscale", 1)
    yield f"{name}.ids", field("label", 0)
    columns = {}
    if len(headings := field("label", 1)) == data.shape[1]:
        columns = dict(zip(map(str, headings), data.T, strict=True))
    if "class" in fields:
        columns[f"{name}.class"] = field("class", 0)
    yield from columns.items()
    if "include" in fields:
        masks = [np.isin(1 + np.arange(data.shape[k]), field("include", k)) for k in (0, 1)]
        included |= dict.fromkeys([name, *columns], masks)
