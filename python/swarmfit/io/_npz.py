"""Data sets saved as NumPy archives."""

import zipfile
import zlib
from pathlib import Path

import numpy as np

from ._dataset import Dataset
from ._names import find_name, listing


def read_npz(path: Path, target: str | None) -> Dataset:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            arrays = {name: np.asarray(archive[name]) for name in archive}
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise ValueError(f"this is not a complete .npz archive ({error})") from None

    X = arrays[list(arrays)[find_name("X", list(arrays), "array")]]
    if X.ndim not in (2, 3) or X.dtype.kind not in "fiub" or not X.size:
        raise ValueError(f"X must be a table or series of numbers, got {X.dtype} {X.shape}")
    if not np.isfinite(X).all():
        place = np.argwhere(~np.isfinite(X))[0].tolist()
        raise ValueError(f"X{place} is {X[tuple(place)]}")
    lengths = dict.fromkeys(("y", "ids", "groups", "split"), len(X)) | {"axis": X.shape[1]}
    for name, length in lengths.items():
        if name in arrays and arrays[name].shape[:1] != (length,):
            raise ValueError(f"{name} has shape {arrays[name].shape}, but X has {X.shape}")

    target, y = _target(arrays, len(X), target)
    return Dataset(
        X,
        y,
        axis=arrays.get("axis"),
        ids=arrays.get("ids"),
        target=target,
        groups=arrays.get("groups"),
        split=arrays.get("split"),
    )


def _target(
    arrays: dict[str, np.ndarray], rows: int, wanted: str | None
) -> tuple[str | None, np.ndarray | None]:
    choices = {name: array for name, array in arrays.items() if array.shape == (rows,)}
    if (y := arrays.get("y")) is not None:
        if y.ndim == 2 and "targets" in arrays:
            choices |= dict(zip(map(str, arrays["targets"]), y.T, strict=False))
        y = y[:, 0] if y.shape[1:] == (1,) else y
        choices["y"] = _class_names(y, arrays["classes"]) if "classes" in arrays else y
    if wanted is None:
        return ("y", choices["y"]) if "y" in choices else (None, None)
    if not choices:
        raise ValueError(f"none of {listing(list(arrays))} has one value for each row of X")
    name = list(choices)[find_name(wanted, list(choices), "target")]
    return name, choices[name]


def _class_names(codes: np.ndarray, classes: np.ndarray) -> np.ndarray:
    if codes.dtype.kind not in "iu" or np.array_equal(np.unique(codes), np.sort(classes)):
        return codes
    # Codes count from 1 when the last of them would otherwise have no name.
    first = 1 if codes.max() == len(classes) else 0
    if codes.min() < first or codes.max() >= len(classes) + first:
        raise ValueError(
            f"y runs from {codes.min()} to {codes.max()}, but classes has {len(classes)} names"
        )
    return classes[codes - first]
