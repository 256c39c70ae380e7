"""The pictures that suit a fit."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from sklearn.pipeline import Pipeline, make_pipeline

from .. import plot
from .._step import ColumnKeepingTransformer
from .._text import plot_text
from ..enose import Flatten
from ..evaluation import Evaluation
from ..io import Dataset
from ..models import RNNClassifier
from ..spectra import CARS, Standardize, WavelengthRange, looks_like_spectra
from ._report_folder import Picture, on_one_axes

_MOST_PANELS = 12


def fit_pictures(data: Dataset, result: Evaluation, target_names: list[str]) -> Iterator[Picture]:
    """``target_names`` is empty for classes."""
    model = getattr(result.model, "best_estimator_", result.model)
    # A blend lists its weightiest member first.
    members = dict(getattr(model, "members_", [("model", model)]))
    steps = [step for _, step in getattr(next(iter(members.values())), "steps", [])]
    y = np.asarray(data.y) if target_names else np.asarray(data.y).astype(str)
    yield from _data_pictures(data, y, steps)

    if hasattr(result.model, "search_"):
        yield on_one_axes("convergence", plot.convergence, result.model)
    last = {name: m[-1] if isinstance(m, Pipeline) else m for name, m in members.items()}
    if networks := {name: m for name, m in last.items() if isinstance(m, RNNClassifier)}:
        yield on_one_axes("loss", plot.loss_curve, networks)
        if searched := {name: m for name, m in networks.items() if len(m.swarm_history_)}:
            yield on_one_axes("convergence", plot.convergence, searched)
    for cars in (step for step in steps if isinstance(step, CARS)):
        yield on_one_axes("cars-path", plot.cars_path, cars)
        yield on_one_axes("cars-wavelengths", plot.cars_wavelengths, cars, data.X, axis=data.axis)

    if not target_names:
        yield on_one_axes("confusion-matrix", plot.confusion_matrix, result.true, result.predicted)
    true, predicted = (np.reshape(y, (len(y), -1)) for y in (result.true, result.predicted))
    for k, name in enumerate(target_names[:_MOST_PANELS]):
        yield f"predicted-{k + 1}", partial(_draw_target, true[:, k], predicted[:, k], name)


def _data_pictures(data: Dataset, y: np.ndarray, steps: list) -> Iterator[Picture]:
    if data.X[0].ndim == 2:
        yield "sensor-curves", partial(_draw_sensors, data, y)
        table = make_pipeline(Flatten(10), Standardize()).fit_transform(data.X)
    elif data.axis is not None or looks_like_spectra(data.X):
        keeping = [isinstance(step, ColumnKeepingTransformer) for step in steps]
        front = steps[: [*keeping, False].index(False)]
        table = make_pipeline(*front, "passthrough").transform(data.X) if front else data.X
        if front:
            yield "spectra", partial(_draw_preprocessing, data, y, front)
        else:
            yield on_one_axes("spectra", plot.spectra, data.X, y, axis=data.axis)
    else:
        table = Standardize().fit_transform(data.X)
    if table.shape[1] > 1:
        yield on_one_axes("pca", plot.pca_scores, table, y)


def _draw_preprocessing(data: Dataset, y: np.ndarray, steps: list, figure: Figure) -> None:
    figure.set_figheight(6.5)
    cut = any(isinstance(step, WavelengthRange) for step in steps)
    panels = figure.subplots(2, sharex=not cut)
    plot.preprocessing(data.X, make_pipeline(*steps), y, axis=data.axis, ax=panels)
    _lift_legend(panels[0], keep=True)
    panels[1].set_title("after " + ", ".join(type(step).__name__ for step in steps))


def _draw_sensors(data: Dataset, y: np.ndarray, figure: Figure) -> None:
    count = min(_MOST_PANELS, data.X[0].shape[1])
    columns = min(3, count)
    rows = -(-count // columns)
    figure.set_size_inches(3.2 * columns + 1.5, max(4.8, 2.2 * rows))
    for sensor in range(count):
        ax = figure.add_subplot(rows, columns, sensor + 1)
        plot.sensor_curves(
            data.X, y, sensor=sensor, names=data.feature_names, rate=data.rate, ax=ax
        )
        _lift_legend(ax, keep=sensor == 0)


def _lift_legend(ax: Any, keep: bool) -> None:
    """One legend for the whole figure."""
    if legend := ax.get_legend():
        labels = [label.get_text() for label in legend.get_texts()]
        if keep:
            ax.figure.legend(
                legend.legend_handles, labels, loc="outside right upper", frameon=False
            )
        legend.remove()


def _draw_target(true: np.ndarray, predicted: np.ndarray, name: str, figure: Figure) -> None:
    figure.set_size_inches(5.4, 5.2)
    given = ~np.isnan(true)
    if not given.any():
        return
    ax = plot.predicted_vs_measured(true[given], predicted[given], ax=figure.subplots())
    ax.set_xlabel(f"measured {plot_text(name)}")
