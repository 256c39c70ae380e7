"""The page of a fit."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from .. import plot
from ..evaluation import Evaluation
from ..io import Dataset
from . import summary
from ._data_pictures import data_pictures
from ._folder import write_report
from ._held_out import MOST_LEARNED
from ._measurements import CURVE_STEPS
from ._members import members_of
from ._model_pictures import MOST_TARGETS, model_pictures
from ._page import Block, Fields, Note, Page, Picture, Table
from ._pictures import on_axes
from ._samples import CROSS_VALIDATION, Samples
from .summary import Report

_FEWEST_NAMED, _MOST_NAMED, _MOST_LISTED = 2, 8, 20
# The errors that a picture names, in root mean squares of those of their kind.
_LARGE_ERROR = 3


def write_fit_report(
    folder: Path,
    report: Report,
    settings: dict[str, Any],
    result: Evaluation,
    data: Dataset,
    test: Dataset | None = None,
    sides: Any = None,
) -> None:
    """``sides`` is the file's own split, if that made ``data`` and ``test``."""
    samples, members = Samples(report, result, data, test, sides), members_of(result.model)
    scores = (
        _class_scores(report, samples, result)
        if samples.classes
        else _number_scores(report, samples)
    )
    sections = {
        "The fit": _overview(report),
        summary.scores_title(report): scores,
        "The model": model_pictures(result.model, members, samples, data),
        "Outliers": _outliers(samples),
        "The data": data_pictures(samples, data, members[0]),
    }
    title = f"{report['target']} from {Path(report['source']).name or report['source']}"
    write_report(folder, Page(title, sections), report, settings, samples.csv())


def _overview(report: Report) -> Iterator[Block]:
    yield Fields(summary.run_fields(report))
    if "saved" in report:
        yield Note(summary.saved_remark(report))
        yield Fields(summary.saved_fields(report))


def _scored_rows(samples: Samples, count: int) -> str:
    if samples.in_outer_folds:
        return f"{count:,} rows, each from a model that was tuned and fitted without its outer fold"
    return f"{count:,} test rows, which no fitting or tuning saw"


def _class_scores(report: Report, samples: Samples, result: Evaluation) -> Iterator[Block]:
    yield Fields(summary.class_scores(report))
    counts = np.array(report["confusion_matrix"])
    side = 3.3 if len(counts) <= 12 else 5
    yield Picture(
        "confusion-matrix",
        "Confusion matrix",
        _scored_rows(samples, result.n_test),
        on_axes(plot.confusion_matrix, result.true, result.predicted),
        "The shade is the share of the true class.",
        (side, side),
    )
    totals = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)
    by_class = [
        [str(name), size, *(f"{hits / total:.3f}" if total else "-" for total in (size, called))]
        for name, hits, size, called in zip(report["classes"], *totals, strict=True)
    ]
    many = len(by_class) > summary.MOST_IN_MATRIX
    heading = ["class", "rows", "recall", "precision"]
    yield Table("By class", [heading, *by_class], folded=many, wide=False)
    title, rows = summary.commonest_confusions(report)
    yield Table(title, rows) if rows else Note(title)


def _number_scores(report: Report, samples: Samples) -> Iterator[Block]:
    yield Table("Scores", summary.number_scores(report))
    yield from map(Note, summary.number_remarks(report))
    yield Note(
        "Bias is the mean of predicted less reference, and SEP the standard deviation around it. "
        "Slope is that of the reference regressed on the prediction."
    )
    if len(samples.targets) > MOST_TARGETS:
        yield Note(f"The first {MOST_TARGETS} targets are pictured; report.csv has them all.")
    for k, name in enumerate(samples.targets[:MOST_TARGETS]):
        true, predicted = samples.reference[:, k], samples.predicted[:, k]
        if len(scored := samples.tested[~np.isnan(true[samples.tested])]):
            source = _scored_rows(samples, len(scored))
            draw = on_axes(plot.predicted_vs_measured, true[scored], predicted[scored], name=name)
            title = f"Predicted against reference for {name}"
            explanation = "Perfect predictions would lie on the line."
            yield Picture(f"predicted-{k + 1}", title, source, draw, explanation)
            yield _residuals(samples, k, source)


def _residuals(samples: Samples, target: int, source: str) -> Picture:
    rows = np.flatnonzero(~np.isnan((samples.reference - samples.predicted)[:, target]))
    true, predicted = samples.reference[rows, target], samples.predicted[rows, target]
    kinds, errors = samples.roles[rows], np.abs(true - predicted)
    explanation = "Reference less predicted. A slope, a curve or a fan shows a flaw in the model."
    if (folded := samples.predicted_by[rows] == CROSS_VALIDATION).any():
        source += (
            f"; {folded.sum():,} training rows in cross-validation, which also chose the model"
        )
    if folded.any() and len(samples.training) > MOST_LEARNED:
        explanation += " The folds learned from a sample of the rows, so they may err more."
    sizes = np.zeros(len(rows))
    for own in (kinds == kind for kind in np.unique(kinds)):
        sizes[own] = errors[own] / (np.sqrt(np.mean(errors[own] ** 2)) or 1)
    names = {i: samples.name(rows[i]) for i in _largest(sizes, _LARGE_ERROR)[:_MOST_NAMED]}
    name = samples.targets[target]
    draw = on_axes(
        plot.residuals, true, predicted, None if samples.in_outer_folds else kinds, names
    )
    return Picture(f"residuals-{target + 1}", f"Residuals of {name}", source, draw, explanation)


def _largest(values: np.ndarray, limit: float) -> list[int]:
    """The places of those above ``limit``, the largest first."""
    return np.argsort(-values, kind="stable")[: np.count_nonzero(values > limit)].tolist()


def _outliers(samples: Samples) -> Iterator[Block]:
    far, roles = samples.distances.max(axis=1), samples.roles
    beyond = _largest(far, 1)
    if np.isnan(far).all():
        yield Note("There are too few training samples to set limits for T² and Q.")
    else:
        farthest = _largest(far, 0)[: np.clip(len(beyond), _FEWEST_NAMED, _MOST_NAMED)]
        names = {row: samples.name(row) for row in farthest}
        if samples.spectra:
            basis = "spectra after each of the model's preprocessings, as in the check of predict"
        else:
            basis = "z-scores" + f" of each curve at {CURVE_STEPS} steps" * samples.recordings
        yield Picture(
            "influence",
            "Influence plot",
            f"All {len(samples):,} rows, each against a PCA of training rows without it",
            on_axes(plot.influence, samples.distances, roles, names),
            f"T² is the distance within the PCA, and Q that from it, for the {basis}. About 1% of "
            f"ordinary samples exceed a limit; here {len(beyond):,} do ({np.mean(far > 1):.1%}).",
        )
    # Doubtful references come first, as they are few and can be looked up.
    if flagged := list(dict.fromkeys([*samples.doubts, *beyond])):
        rows = [
            [
                samples.name(row),
                str(roles[row]),
                *("-" if np.isnan(value) else f"{value:.3g}" for value in samples.distances[row]),
                samples.flag(row),
            ]
            for row in flagged[:_MOST_LISTED]
        ]
        title = f"{len(flagged):,} flagged sample(s)"
        title += f"; report.csv has those after the first {_MOST_LISTED}" * (
            len(rows) < len(flagged)
        )
        yield Table(title, [["sample", "set", "T² / limit", "Q / limit", "why"], *rows], wide=False)
