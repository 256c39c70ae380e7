"""MATLAB files: plain matrices, structures of them, and Eigenvector's data set objects."""

import re
import warnings
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ._layout import number
from ._names import find_name

_AXIS_NAME = re.compile(r"(x_?)?axis.*|wave.*|wl|wn|lambda|nm|var_?labels.*", re.IGNORECASE)


def load_mat(path: Path, variable: str | None, transpose: bool) -> dict[str, np.ndarray]:
    """The arrays under the names that an .npz archive would give them."""
    arrays = dict(_arrays(_variables(path)))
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
    axes = [f"{name}.axis", *filter(_AXIS_NAME.fullmatch, arrays)]
    for key in axes:
        if key in arrays and arrays[key].shape == X.shape[1:2]:
            values = [number(str(value)) for value in arrays[key]]
            if None not in values:
                return vectors | {"X": X, "axis": np.array(values)}
    return vectors | {"X": X}


def _variables(path: Path) -> dict[str, Any]:
    from scipy.io.matlab import MatReadError, loadmat

    with path.open("rb") as file:
        try:
            return loadmat(file, simplify_cells=True)
        except NotImplementedError:
            raise ValueError("cannot read version 7.3; in MATLAB, save it with '-v7'") from None
        except (MatReadError, OSError, ValueError, TypeError, IndexError, zlib.error) as error:
            raise ValueError(f"this is not a complete MATLAB file ({error})") from None


def _arrays(variables: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, np.ndarray]]:
    for name, value in variables.items():
        if isinstance(value, dict) and {"data", "label", "axisscale"} <= value.keys():
            yield from _data_set(prefix + name, value)
        elif isinstance(value, dict):
            yield from _arrays(value, f"{prefix}{name}.")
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


def _data_set(name: str, fields: dict[str, Any]) -> Iterator[tuple[str, np.ndarray]]:
    """An object's fields have a row for its samples and one for its variables."""
    data = _plain(fields["data"])
    yield name, data
    if data.ndim != 2:
        return

    def field(key: str, mode: int) -> np.ndarray:
        return _plain(np.asarray(fields[key], dtype=object).reshape(2, -1)[mode, 0])

    yield f"{name}.axis", field("axisscale", 1)
    yield f"{name}.ids", field("label", 0)
    if len(headings := field("label", 1)) == data.shape[1]:
        yield from zip(map(str, headings), data.T, strict=True)
    if "class" in fields:
        yield f"{name}.class", field("class", 0)
    if "include" in fields and (len(field("include", 0)), len(field("include", 1))) != data.shape:
        warnings.warn(f"{name!r} marks rows or columns as excluded; all were read", stacklevel=2)
