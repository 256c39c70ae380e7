"""The page of a fit with the recipe simca."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from .. import plot
from ..evaluation import Authentication, evaluate_authentication
from ..io import Dataset
from . import authentication
from ._data_pictures import data_pictures
from ._folder import write_report
from ._measurements import Measurements
from ._members import members_of
from ._page import Fields, Note, Page, Picture, Table
from ._pictures import on_axes
from ._samples import CROSS_VALIDATION, OUTER_FOLDS, TEST
from .summary import Report

_MOST_NAMED = 8


def write_one_class_report(
    folder: Path,
    report: Report,
    settings: dict[str, Any],
    result: Authentication,
    data: Dataset,
    test: Dataset | None,
    sides: Any,
) -> None:
    """As `write_fit_report`."""
    samples = Measurements(report, data, test, sides)
    saved = [Note(authentication.saved_remark(report))] if "saved" in report else []
    sections: dict[str, Any] = {
        "The fit": [Fields(authentication.run_fields(report)), *saved],
        f"On the {report['n_test']} held-out rows": [
            Fields(authentication.score_fields(report)),
            _acceptance(result, samples),
            Table("By class", authentication.class_table(report), wide=False),
        ],
        "The data": data_pictures(samples, data, members_of(result.model)[0]),
    }
    page = Page(f"Authentication from {Path(report['source']).name}", sections)
    write_report(folder, page, report, settings, _csv(result, samples, data))


def _acceptance(result: Authentication, samples: Measurements) -> Picture:
    rows = result.rows + samples.first_of_test
    names = {i: samples.name(rows[i]) for i in result.misjudged[:_MOST_NAMED]}
    kinds = np.select([result.genuine, result.other], ["genuine", "foreign"], "no label")
    if result.folds:
        source = f"{len(rows):,} rows; each genuine one from a model without its outer fold"
    else:
        source = f"{len(rows):,} test rows, which no fitting saw"
    return Picture(
        "acceptance",
        "Acceptance plot",
        source,
        on_axes(plot.acceptance, result.parts, kinds, names),
        "T² is the distance within the principal components of the genuine class, and Q that "
        "from them. A sample under the dashed line is accepted. Wrong verdicts are named.",
    )


def _csv(result: Authentication, samples: Measurements, data: Dataset) -> str:
    scorings = [(result, samples.first_of_test, OUTER_FOLDS if result.folds else TEST)]
    if not result.folds:
        # Beside a test set, the training rows need folds of their own, unless they are too few.
        with suppress(ValueError):
            scorings.append((evaluate_authentication(result.model, data), 0, CROSS_VALIDATION))
    parts = np.full((len(samples), 2), np.nan)
    predicted_by, accepted = np.full((2, len(samples)), None)
    for found, first, how in scorings:
        rows = found.rows + first
        parts[rows], accepted[rows] = found.parts, found.accepted
        # Other classes are never learned, so they test the model wherever they stand.
        predicted_by[rows] = np.where(found.genuine, how, TEST)
    columns = {"predicted by": predicted_by, "class": samples.reference[:, 0], "accepted": accepted}
    columns |= {"distance": np.sqrt(parts.sum(axis=1)), "T2": parts[:, 0], "Q": parts[:, 1]}
    return samples.csv_with(columns.items())
