"""What ``fit`` does with the recipe simca, which learns one class."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from .._input import is_missing, may_hold_classes
from .._names import listing
from ..deploy import save
from ..evaluation import Authentication, evaluate_authentication
from ..io import LABEL_REASONS, Dataset
from ..recipes import Authenticator
from ..validation import as_text
from ._tune import described, sample_at


def require_no_classes(data: Dataset, read: Callable[..., Dataset], source: Path) -> None:
    """Without a target every row is taken as genuine, so no column may seem to say otherwise."""
    for name, reason in data.left_out.items():
        if data.y is not None or reason not in LABEL_REASONS:
            continue
        labels: Any = None
        with suppress(ValueError):
            labels = read(target=[name]).y
        if labels is None or not may_hold_classes(labels):
            continue
        classes = np.unique(as_text(labels[~is_missing(labels)])).tolist()
        if 1 < len(classes) <= len(labels) / 2:
            raise ValueError(
                f"{source}: the column {name!r} holds {listing(classes, 5)}. If those are classes, "
                f"give --target and --genuine; if every row is genuine, give --ignore {name!r}"
            )


def authenticate(
    model: Authenticator,
    name: str,
    data: Dataset,
    source: str,
    test: Dataset | None,
    outer_folds: int | None,
) -> tuple[dict[str, Any], Authentication]:
    result = evaluate_authentication(model, data, test=test, outer_folds=outer_folds)
    fitted, scored = result.model, test or data
    labels, places, counts = np.unique(result.labels, return_inverse=True, return_counts=True)
    accepted = np.bincount(places, result.accepted).astype(int)
    wrong = result.misjudged
    report = {
        **described(data, test, source, fitted.groups_),
        "targets": "one class",
        "genuine": result.genuine_classes,
        "recipe": name,
        "alpha": model.alpha,
        "seed": model.random_state,
        "split": "test-file" if test else "outer-folds",
        "outer_folds": result.folds,
        "n_train": result.n_train,
        "n_test": len(result.rows),
        "n_copies": fitted.groups_.copies,
        "n_replicates": fitted.groups_.replicates,
        "best_params": fitted.best_params_,
        "outliers": [sample_at(data, each["row"]) for each in fitted.outliers_],
        "sensitivity": result.sensitivity,
        "specificity": result.specificity,
        "by_class": [
            {"class": label or None, "count": count, "accepted": passed}
            for label, count, passed in zip(
                *(a.tolist() for a in (labels, counts, accepted)), strict=True
            )
        ],
        "misjudged": [
            sample_at(scored, result.rows[i])
            | {"class": str(result.labels[i]) or None, "distance": float(result.distances[i])}
            for i in wrong
        ],
    }
    return report, result


def save_authenticator(result: Authentication, data: Dataset, out: Path) -> dict[str, Any]:
    save(result.model, out, data)
    return {"path": str(out), "n_rows": result.n_train - len(result.model.outliers_)}
