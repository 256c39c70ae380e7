"""Data sets saved as named arrays, such as NumPy archives."""

import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from .._names import find_name, require_one_spelling
from ._cells import MISSING
from ._dataset import Dataset, join_targets


def load_npz(path: Path, variable: str | None) -> dict[str, np.ndarray]:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            arrays = {name: np.asarray(archive[name]) for name in archive}
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise ValueError(f"this is not a complete .npz archive ({error})") from None
    chosen = list(arrays)[find_name(variable or "X", list(arrays), "array")]
    return arrays | {"X": arrays[chosen]}


def from_arrays(
    arrays: dict[str, np.ndarray], targets: Sequence[str], groups: str | None
) -> Dataset:
    X = arrays["X"]
    if X.ndim not in (2, 3) or X.dtype.kind not in "fiub" or not X.size:
        raise ValueError(f"X must be a table or series of numbers, got {X.dtype} {X.shape}")
    if not np.isfinite(X).all():
        place = np.argwhere(~np.isfinite(X))[0].tolist()
        raise ValueError(f"X{place} is {X[tuple(place)]}")
    lengths = dict.fromkeys(("y", "ids", "groups", "split"), len(X)) | {"axis": X.shape[1]}
    sensors = arrays.get("sensors", ()) if X.ndim == 3 else ()
    lengths |= {"sensors": X.shape[2]} if X.ndim == 3 else {}
    for name, length in lengths.items():
        if name in arrays and arrays[name].shape[:1] != (length,):
            raise ValueError(f"{name} has shape {arrays[name].shape}, but X has {X.shape}")

    columns = _columns(arrays, len(X))
    chosen = [_find(name, columns, "target") for name in targets or columns.keys() & {"y"}]
    y = join_targets(chosen, [columns[name] for name in chosen])
    names = chosen if len(chosen) > 1 else []
    if chosen == ["y"] and columns["y"].ndim == 2:
        names = list(map(str, arrays.get("targets", ())))
    units = columns[_find(groups, columns, "array")] if groups else arrays.get("groups")
    for owner, labels in (("the target", y), ("the array of groups", units)):
        if labels is not None and labels.dtype.kind == "U" and labels.ndim == 1:
            require_one_spelling(enumerate(labels.tolist()), owner)
    if y is not None and y.dtype.kind == "U" and (missing := np.isin(y, list(MISSING))).any():
        y = np.where(missing, np.array(None), y)
    return Dataset(
        X,
        y,
        axis=arrays.get("axis"),
        ids=arrays.get("ids"),
        feature_names=tuple(map(str, sensors)),
        target=", ".join(chosen) or None,
        target_names=tuple(names),
        groups=units,
        split=arrays.get("split"),
    )


def _columns(arrays: dict[str, np.ndarray], rows: int) -> dict[str, np.ndarray]:
    """Everything that has a value for each row, by name."""
    choices = {name: array for name, array in arrays.items() if array.shape == (rows,)}
    if (y := arrays.get("y")) is not None:
        if y.ndim == 2 and "targets" in arrays:
            if arrays["targets"].shape != y.shape[1:]:
                raise ValueError(
                    f"targets has shape {arrays['targets'].shape}, but y has {y.shape}"
                )
            choices |= dict(zip(map(str, arrays["targets"]), y.T, strict=True))
        y = y[:, 0] if y.shape[1:] == (1,) else y
        choices["y"] = _class_names(y, arrays["classes"]) if "classes" in arrays else y
    return choices


def _find(wanted: str, columns: dict[str, np.ndarray], kind: str) -> str:
    if not columns:
        raise ValueError(f"no {kind} {wanted!r}: no array has one value for each row of X")
    return list(columns)[find_name(wanted, list(columns), kind)]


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
