"""MATLAB files: plain matrices, structures of them, and Eigenvector's data set objects."""

import re
import warnings
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from .._names import find_name, folded, listing
from ._cells import number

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
    name = _measurements(arrays, variable)
    X = np.ascontiguousarray(arrays[name].T if transpose else arrays[name], dtype=float)
    # MATLAB has no vectors, only matrices of one row or column. With one sample, a row is its own.
    arrays = {key: _squeezed(array) for key, array in arrays.items()}
    if len(X) == 1:
        arrays |= {
            key: arrays[key][None] for key in {"y", "Y"} & arrays.keys() if len(arrays[key]) > 1
        }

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
    # Once the rows without a class are excluded, the rest are plain numbers again.
    vectors = {key: np.array(a.tolist()) if a.dtype == object else a for key, a in vectors.items()}
    return vectors | {"X": X} | ({} if axis is None else {"axis": axis[columns]})


def _measurements(arrays: dict[str, np.ndarray], variable: str | None) -> str:
    numeric = [name for name, a in arrays.items() if a.ndim > 1 and a.dtype.kind in "fiu"]
    if variable is not None or "X" in numeric:
        return numeric[find_name(variable or "X", numeric, "variable")]
    matrices = [name for name in numeric if _squeezed(arrays[name]).ndim > 1]
    if not matrices:
        rows = f"; for a single row or column, set variable to one of {listing(numeric)}"
        raise ValueError(f"it holds no matrix of numbers{rows if numeric else ''}")
    if len(matrices) > 1:
        found = ", ".join(f"{n!r} ({'x'.join(map(str, arrays[n].shape))})" for n in matrices)
        raise ValueError(f"it has several matrices; set variable to one of {found}")
    return matrices[0]


def _squeezed(array: np.ndarray) -> np.ndarray:
    return np.atleast_1d(array.squeeze())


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
            return loadmat(file)
        except NotImplementedError:
            raise ValueError("cannot read version 7.3; in MATLAB, save it with '-v7'") from None
        except (MatReadError, OSError, ValueError, TypeError, IndexError, zlib.error) as error:
            raise ValueError(f"this is not a complete MATLAB file ({error})") from None


def _arrays(
    variables: dict[str, Any], included: _Included, prefix: str = ""
) -> Iterator[tuple[str, np.ndarray]]:
    for name, value in variables.items():
        if not isinstance(value, np.ndarray):
            continue
        if value.dtype.names and value.size == 1:
            fields = {key: value.flat[0][key] for key in value.dtype.names}
            if {"data", "label", "axisscale"} <= fields.keys():
                yield from _data_set(prefix + name, fields, included)
            else:
                yield from _arrays(fields, included, f"{prefix}{name}.")
        elif (array := _plain(value)).size:
            yield prefix + name, array


def _plain(array: Any) -> np.ndarray:
    """Numbers, or text without MATLAB's padding. Anything else is empty."""
    array = np.asarray(array)
    if array.dtype.kind == "O" and array.size == 1 and isinstance(array.flat[0], np.ndarray):
        return _plain(array.flat[0])
    if array.dtype.kind in "fiub":
        # The first dimension counts the samples, even if there is one.
        ones = tuple(k for k in range(1, array.ndim) if array.shape[k] == 1)
        return array.squeeze(ones[: max(array.ndim - 2, 0)])
    if array.dtype.kind == "O" and all(map(_is_one_text, array.flat)):
        array = np.array([cell.item() for cell in array.flat], str).reshape(array.shape)
    return np.char.strip(array) if array.dtype.kind == "U" else np.empty(0)


def _is_one_text(cell: Any) -> bool:
    return isinstance(cell, np.ndarray) and cell.dtype.kind == "U" and cell.size == 1


def _data_set(
    name: str, fields: dict[str, Any], included: _Included
) -> Iterator[tuple[str, np.ndarray]]:
    """An object's fields have a row for its samples and one for its variables."""
    data = _plain(fields["data"])
    yield name, data
    if data.ndim != 2:
        return

    def field(key: str, mode: int) -> np.ndarray:
        cells = np.asarray(fields[key])
        if cells.dtype.kind != "O" or not cells.size or cells.size % 2:
            return np.empty(0)
        return _plain(cells.reshape(2, -1)[mode, 0]).ravel()

    yield f"{name}.axis", field("axisscale", 1)
    yield f"{name}.ids", field("label", 0)
    columns = {}
    if len(headings := field("label", 1)) == data.shape[1]:
        columns = dict(zip(map(str, headings), data.T, strict=True))
    if "class" in fields:
        # Class 0 is the object's mark for a sample that has none.
        classes = field("class", 0)
        unknown = classes == 0
        columns[f"{name}.class"] = (
            np.where(unknown, np.array(None), classes) if unknown.any() else classes
        )
    yield from columns.items()
    if "include" in fields:
        masks = [np.isin(1 + np.arange(data.shape[k]), field("include", k)) for k in (0, 1)]
        included |= dict.fromkeys([name, *columns], masks)
