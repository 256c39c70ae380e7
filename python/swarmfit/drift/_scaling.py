"""The coordinates of a stream. They are fixed by its first rows, so that distances can be kept."""

import numpy as np

from .._series import Series, resampled
from ..spectra import Standardize

_KINDS = ("standard", "log", "pattern", "none")
_CURVE_POINTS = 9


def curve_table(series: Series) -> np.ndarray:
    """Each sensor's starting level, and how far it has moved from there at later times."""
    curves = resampled(series, _CURVE_POINTS)
    curves[:, 1:] -= curves[:, :1]
    return curves.reshape(len(curves), -1)


def learn_scaling(kind: str, X: np.ndarray) -> dict[str, np.ndarray]:
    if kind not in _KINDS:
        raise ValueError(f"scaling must be one of {', '.join(_KINDS)}; got {kind!r}")
    sizes = np.median(np.abs(X), axis=0)
    sizes = np.where(sizes > 0, sizes, np.abs(X).max(axis=0))
    sizes = np.where(sizes > 0, sizes, 1).astype(float)
    scaler = Standardize().fit(_compressed(kind, X, sizes))
    scale = scaler.scale_ if kind in ("standard", "log") else np.ones_like(scaler.scale_)
    return {"sizes": sizes, "mean": scaler.mean_, "scale": scale}


def scaled(kind: str, X: np.ndarray, state: dict[str, np.ndarray]) -> np.ndarray:
    return (_compressed(kind, X, state["sizes"]) - state["mean"]) / state["scale"]


def _compressed(kind: str, X: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    if kind == "log":
        return np.copysign(np.log1p(np.abs(X, dtype=float)), X)
    if kind != "pattern":
        return X
    # Concentration and ageing mostly move a row's level; the gas sets the ratios within it.
    relative = X / sizes
    level = np.log(np.abs(relative) + 0.01).mean(axis=1, keepdims=True)
    return np.c_[np.arcsinh(3 * relative / np.exp(level)), level]
