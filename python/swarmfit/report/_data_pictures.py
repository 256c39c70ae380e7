"""Pictures of the measurements themselves."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.utils import _safe_indexing

from .. import plot
from .._text import plot_text
from ..io import Dataset
from ..spectra import Standardize
from ._measurements import CURVE_STEPS, Measurements
from ._members import Member
from ._page import Picture
from ._pictures import on_axes

_MOST_SENSORS = 12
_MOST_LINES, _MOST_POINTS = 150, 3000
_MOST_GROUPS = 30


def data_pictures(samples: Measurements, data: Dataset, leader: Member) -> Iterator[Picture]:
    """``leader`` is the model's weightiest member."""
    rows, source = _some_rows(samples, _MOST_LINES)
    X, colors = _safe_indexing(samples.X, rows), _targets(samples, rows)
    if samples.recordings:
        yield _sensor_picture(X, colors, data, source)
    elif samples.spectra:
        draw = partial(_draw_spectra, X, colors, data, leader)
        explanation = "Below, as the weightiest part of the model sees them." * bool(leader.front)
        size = 5.2, 4.4 if leader.front else 3.3
        yield Picture("spectra", "Spectra", source, draw, explanation, size)
    if samples.table.shape[1] > 1:
        yield from _pca_pictures(samples, leader)


def _pca_pictures(samples: Measurements, leader: Member) -> Iterator[Picture]:
    rows, source = _some_rows(samples, _MOST_POINTS)
    if samples.spectra:
        table = leader.preprocessed(samples.table[rows])
        basis = f"Of the spectra{' after ' * bool(leader.front)}{leader.describe_front()}."
    else:
        table = Standardize().fit_transform(samples.table[rows])
        curves = f" of each curve at {CURVE_STEPS} steps" * samples.recordings
        basis = f"Of the z-scores{curves}."
    colors = _targets(samples, rows)
    title = "PCA" if colors is None else f"PCA by {colors.name}"
    yield Picture("pca", title, source, on_axes(plot.pca_scores, table, colors), basis)
    if samples.dates is not None:
        unit, labels = "date", samples.dates
    elif samples.groups is not None and len(pd.unique(samples.groups)) <= _MOST_GROUPS:
        unit, labels = "group", samples.groups
    else:
        return
    draw = on_axes(plot.pca_scores, table, pd.Series(labels[rows], dtype="category"))
    explanation = f"The same points. If the {unit}s lie apart, expect a new one to differ too."
    yield Picture(f"pca-by-{unit}", f"PCA by {unit}", source, draw, explanation)


def _some_rows(samples: Measurements, most: int) -> tuple[np.ndarray, str]:
    rows = np.sort(np.random.default_rng(0).permutation(len(samples))[:most])
    which = "All" if len(rows) == len(samples) else f"A random {most:,} of all"
    return rows, f"{which} {len(samples):,} rows, held out or not"


def _targets(samples: Measurements, rows: np.ndarray) -> pd.Series | None:
    first = pd.Series(samples.reference[rows, 0], name=(samples.targets or ["class"])[0])
    if first.isna().all():
        return None
    return first.fillna("no label") if samples.classes else first


def _draw_spectra(X: Any, colors: Any, data: Dataset, leader: Member, figure: Figure) -> None:
    panels = figure.subplots(1 + bool(leader.front), sharex=True, squeeze=False)[:, 0]
    axis = np.arange(X.shape[1]) if data.axis is None else data.axis
    plot.spectra(X, colors, axis=axis, ax=panels[0]).set(xlabel="")
    if leader.front:
        kept = axis[leader.columns(len(axis))]
        plot.spectra(leader.preprocessed(X), colors, axis=kept, ax=panels[1])
        panels[1].set_title(f"after {leader.describe_front()}", size="medium")
        _remove_key(panels[1])
    name_axis(panels[-1], data)


def name_axis(ax: Any, data: Dataset) -> None:
    if data.axis is None:
        ax.set_xlabel("column")
    elif data.axis_unit:
        kind = "wavenumber" if data.axis_unit == "1/cm" else "wavelength"
        ax.set_xlabel(f"{kind} ({plot_text(data.axis_unit)})")
    else:
        ax.set_xlabel("wavelength or wavenumber")


def _sensor_picture(X: Any, colors: Any, data: Dataset, source: str) -> Picture:
    count = min(_MOST_SENSORS, width := X[0].shape[1])
    rows = -(-count // 4)
    columns = -(-count // rows)

    def draw(figure: Figure) -> None:
        for k in range(count):
            ax = figure.add_subplot(rows, columns, k + 1)
            plot.sensor_curves(X, colors, sensor=k, names=data.feature_names, rate=data.rate, ax=ax)
            ax.locator_params(nbins=4)
            if k != columns - 1:
                _remove_key(ax)

    some = f"The first {count} of {width} sensors. " * (count < width)
    explanation = f"{some}A dead or saturated sensor shows here."
    return Picture("sensor-curves", "Sensor curves", source, draw, explanation, (10, 2.2 * rows))


def _remove_key(ax: Any) -> None:
    """One legend or colour bar serves the whole figure."""
    if legend := ax.get_legend():
        legend.remove()
    else:
        ax.figure.axes[-1].set_visible(False)
