"""Pictures of what a model relies on, and of how it was found."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from sklearn.utils import _safe_indexing

from .. import plot
from ..io import Dataset
from ..models import RNNClassifier
from ..spectra import CARS
from ._data_pictures import name_axis
from ._members import Member, swap_effects
from ._page import Picture
from ._pictures import on_axes
from ._samples import Samples

MOST_TARGETS = 12
_MOST_CLASSES = 6
_BANDS = 32
_MOST_SINGLE_COLUMNS = 160


def model_pictures(
    model: Any, members: list[Member], samples: Samples, data: Dataset
) -> Iterator[Picture]:
    count = len(samples.training)
    learned = f"The model fitted on the {count:,} training rows"
    tuning = "Cross-validation of the training rows, which also chose the model"
    plain = [each for each in members if len(each.rest) == 1 and hasattr(each.rest[0], "vip_")]
    # Each target then has one PLS model, which needs no experiment to explain it.
    if len(plain) == len(members) and all(np.isin(each.weight, (0, 1)).all() for each in plain):
        if (curves := getattr(model, "rmsecv_by_components_", None)) is not None:
            yield from _rmsecv_pictures(curves, members, samples, tuning)
        yield from _pls_pictures(members, samples, data, learned)
    elif len(samples.tested) > 1:
        yield _importance_picture(members, samples, data)

    last = {each.name: each.rest[-1] for each in members}
    networks = {name: each for name, each in last.items() if isinstance(each, RNNClassifier)}
    if hasattr(model, "search_"):
        draw = on_axes(plot.convergence, model)
        yield Picture("convergence", "The search", tuning, draw, "So its scores are optimistic.")
    elif searched := {name: each for name, each in networks.items() if len(each.swarm_history_)}:
        draw = on_axes(plot.convergence, searched)
        yield Picture("convergence", "The search for starting weights", learned, draw)
    if networks:
        yield Picture("loss", "Training loss", learned, on_axes(plot.loss_curve, networks))
    for cars in (step for step in members[0].rest if isinstance(step, CARS)):
        draw = on_axes(plot.cars_path, cars)
        yield Picture("cars-path", "RMSECV by the columns that CARS keeps", tuning, draw)
        X = samples.X[samples.training]
        draw = on_axes(plot.cars_wavelengths, cars, X, axis=data.axis)
        yield Picture("cars-wavelengths", "The columns that CARS kept", learned, draw)


def _pls_of(members: list[Member], target: int) -> tuple[Member, int]:
    """The member that predicts a target, and that target's place among its own."""
    member = next(each for each in members if each.weight[target % len(each.weight)])
    return member, target % len(member.rest[0].coef_)


def _rmsecv_pictures(
    curves: np.ndarray, members: list[Member], samples: Samples, source: str
) -> Iterator[Picture]:
    if samples.classes:
        curves = np.sqrt(np.mean(curves**2, axis=1, keepdims=True))
    for k, name in enumerate(samples.targets[:MOST_TARGETS] or ["the class indicators"]):
        chosen = _pls_of(members, k)[0].rest[0].n_components_
        draw = on_axes(plot.rmsecv_by_components, curves[:, k], chosen)
        yield Picture(f"rmsecv-{k + 1}", f"RMSECV of {name} by components", source, draw)


def _pls_pictures(
    members: list[Member], samples: Samples, data: Dataset, source: str
) -> Iterator[Picture]:
    """One for each target, or one for all classes."""
    for k, name in enumerate(samples.targets[:MOST_TARGETS] or ["the classes"]):
        member, own = _pls_of(members, k)
        pls, explanation = member.rest[0], ""
        if member.front:
            explanation = f"The coefficients apply after {member.describe_front()}. "
        if samples.classes:
            lines = dict(zip(pls.classes_[:_MOST_CLASSES], pls.coef_, strict=False))
            if len(lines) < len(pls.classes_):
                explanation += f"Those of the first {len(lines)} classes are drawn. "
        else:
            lines = {name: pls.coef_[own]}
        yield Picture(
            f"coefficients-{k + 1}",
            f"Coefficients and VIP for {name}",
            source,
            partial(_draw_pls, lines, pls.vip_, member, samples, data),
            f"{explanation}A variable importance in projection (VIP) above 1 is above average.",
            (5.2, 4.4 if samples.spectra else 6),
        )


def _draw_pls(
    lines: dict, vip: np.ndarray, member: Member, samples: Samples, data: Dataset, figure: Figure
) -> None:
    # Bars need room for their names, and each panel picks its own largest.
    layout: Any = {"sharex": True} if samples.spectra else {"gridspec_kw": {"hspace": 1}}
    upper, lower = figure.subplots(2, **layout)
    labels = _column_labels(samples, data, member.columns(samples.X.shape[1]))
    plot.by_column(lines, "coefficient", **labels, ax=upper)
    plot.by_column(vip, "VIP", **labels, ax=lower).axhline(1, color="0.4", ls="--", linewidth=1)
    if samples.spectra:
        upper.set_xlabel("")
        name_axis(lower, data)


def _column_labels(samples: Samples, data: Dataset, columns: np.ndarray) -> dict[str, Any]:
    """The argument of `plot.by_column` that places these columns."""
    if samples.spectra:
        return {"axis": columns if data.axis is None else data.axis[columns]}
    if data.feature_names:
        return {"names": [data.feature_names[i] for i in columns]}
    return {"names": [f"{'sensor' if samples.recordings else 'column'} {i}" for i in columns]}


def _importance_picture(members: list[Member], samples: Samples, data: Dataset) -> Picture:
    columns = np.arange(width := samples.X[0].shape[-1])
    banded = samples.spectra or width > _MOST_SINGLE_COLUMNS
    parts = columns * min(_BANDS, width) // width if banded else columns
    effects = 100 * swap_effects(members, _safe_indexing(samples.X, samples.tested), parts)[parts]
    lines = dict(zip(samples.targets[:MOST_TARGETS] or [""], effects.T, strict=False))
    labels = _column_labels(samples, data, columns)
    if banded and not samples.spectra:
        labels = {"axis": columns}

    def draw(figure: Figure) -> None:
        ax = plot.by_column(lines, "change in the prediction (%)", **labels, ax=figure.subplots())
        if banded:
            name_axis(ax, data)

    part = "band" if banded else "sensor" if samples.recordings else "column"
    whose = "rows, which this model learned" if samples.in_outer_folds else "test rows"
    source = (
        f"Random pairs among the {len(samples.tested):,} {whose}; their references are not used"
    )
    explanation = (
        f"How far the model's output moves when one {part} is taken from another sample"
        f"{', after the preprocessing' * samples.spectra}; 100% is the effect of taking them all. "
        f"It shows what this model uses: an unused {part} may hold the same information."
    )
    title = f"Which {'wavelength' if samples.spectra else part}s matter"
    return Picture("importance", title, source, draw, explanation)
