"""The coordinates of a stream. They are fixed by its first rows, so that distances can be kept."""

import numpy as np

from .._series import Series, resampled
from ..enose import ScaleSensors
from ..spectra import Standardize

_KINDS = ("standard", "log", "pattern", "auto", "none")
_CURVE_POINTS = 9
_LEAST_RISE = 0.1


def curve_table(series: Series) -> np.ndarray:
    """Each sensor's starting level, and how far it has moved from there at later times."""
    curves = resampled(series, _CURVE_POINTS)
    curves[:, 1:] -= curves[:, :1]
    return curves.reshape(len(curves), -1)


def scaling_kind(scaling: str, series: bool) -> str:
    if scaling not in _KINDS:
        raise ValueError(f"scaling must be one of {', '.join(_KINDS)}; got {scaling!r}")
    if scaling != "auto":
        return scaling
    # A recording's channels have units of their own, so they share no level to divide by.
    return "sensors" if series else "pattern"


def learn_scaling(kind: str, X: np.ndarray) -> dict[str, np.ndarray]:
    if kind == "sensors":
        return _learn_sensors(X)
    sizes = np.median(np.abs(X), axis=0)
    sizes = np.where(sizes > 0, sizes, np.abs(X).max(axis=0))
    sizes = np.where(sizes > 0, sizes, 1).astype(float)
    scaler = Standardize().fit(_compressed(kind, X, sizes))
    scale = scaler.scale_ if kind in ("standard", "log") else np.ones_like(scaler.scale_)
    return {"sizes": sizes, "mean": scaler.mean_, "scale": scale}


def scaled(kind: str, X: np.ndarray, state: dict[str, np.ndarray]) -> np.ndarray:
    if kind == "sensors":
        return (_levels_and_rises(X, state) * state["gain"]).reshape(len(X), -1)
    return (_compressed(kind, X, state["sizes"]) - state["mean"]) / state["scale"]


def _learn_sensors(X: np.ndarray) -> dict[str, np.ndarray]:
    """Each sensor's readings count alike, and so do their rises, which drift less."""
    scaler = ScaleSensors().fit(_curves(X))
    state = {"median": scaler.median_, "spread": scaler.spread_}
    parts = np.split(_levels_and_rises(X, state), [_CURVE_POINTS], axis=1)
    deviations = np.vstack([np.tile(part.std(axis=(0, 1)), (part.shape[1], 1)) for part in parts])
    # A rise that was next to nothing in the first rows must not swamp the others later.
    floor = _LEAST_RISE * deviations[0]
    varies = scaler.gain_ > 0
    return state | {"gain": varies / np.where(varies, np.maximum(deviations, floor), 1)}


def _curves(X: np.ndarray) -> np.ndarray:
    """The readings behind a `curve_table`."""
    curves = X.reshape(len(X), _CURVE_POINTS, -1).copy()
    curves[:, 1:] += curves[:, :1]
    return curves


def _levels_and_rises(X: np.ndarray, state: dict[str, np.ndarray]) -> np.ndarray:
    levels = np.arcsinh((_curves(X) - state["median"]) / state["spread"])
    return np.concatenate([levels, levels[:, 1:] - levels[:, :1]], axis=1)


def _compressed(kind: str, X: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    if kind == "log":
        return np.copysign(np.log1p(np.abs(X, dtype=float)), X)
    if kind != "pattern":
        return X
    # Concentration and ageing mostly move a row's level; the gas sets the ratios within it.
    relative = X / sizes
    level = np.log(np.abs(relative) + 0.01).mean(axis=1, keepdims=True)
    return np.c_[np.arcsinh(3 * relative / np.exp(level)), level]
