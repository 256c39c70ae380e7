"""From the command's options to a report."""

import os
import sys
import warnings
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.utils import _safe_indexing

from .._input import is_missing, rows_with_targets
from .._names import listing
from ..deploy import load_deployed, save, standards_lacking
from ..evaluation import Evaluation, evaluate
from ..io import Dataset
from ..recipes import RECIPES, OutlierWarning, Recipe, recipe
from ..saving import require_place_for_model
from ..validation import Grouping, target_values


def configured(name: str, seed: int, **options: Any) -> Any:
    """The recipe. Options that are None stay at its default."""
    model = recipe(name, random_state=seed)
    if isinstance(model, Recipe):
        model.set_params(progress=sys.stderr.isatty())
    elif options.pop("targets") not in ("auto", "classes"):
        raise ValueError(f"the recipe {name} predicts classes only")
    given = {option: value for option, value in options.items() if value is not None}
    for option in given.keys() - model.get_params():
        others = ", ".join(other for other in RECIPES if option in recipe(other).get_params())
        raise ValueError(f"--{option.replace('_', '-')} is for the recipes {others}, not {name}")
    return model.set_params(**given)


def require_out(path: Path) -> None:
    """Checked before the tuning, which may take minutes."""
    require_place_for_model(path)
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise ValueError(f"--out: {path.parent} is not a folder that can be written to")


def require_standards_kept(path: Path, *learned: Dataset) -> None:
    """A new model must not replace one that holds standards which it has not ``learned``."""
    try:
        deployed = load_deployed(path)
    except FileNotFoundError, ValueError:
        return
    if lacking := standards_lacking(deployed, *learned):
        raise ValueError(
            f"--out: {path} has learned {len(lacking)} standard(s) that the new model would lack: "
            f"{listing(lacking)}. Add them to the data; or, to do without them, choose another "
            "--out or delete the model"
        )


def tune_and_score(
    model: Any,
    name: str,
    data: Dataset,
    source: str,
    test: Dataset | None = None,
    outer_folds: int | None = None,
) -> tuple[dict[str, Any], Evaluation]:
    assert data.y is not None
    result = _quietly(
        evaluate,
        model,
        data,
        test=test,
        outer_folds=outer_folds,
        group_copies=getattr(model, "group_copies", True),
        random_state=model.random_state,
    )
    fitted = result.model
    # The recipe odhs has fixed settings.
    tuned = isinstance(model, Recipe)
    classes = not tuned or fitted.targets == "classes"
    report = {
        **described(data, test, source, result.groups_),
        "targets": "classes" if classes else "numbers",
        "targets_guessed": tuned and model.targets == "auto",
        "recipe": name,
        "method": model.method if tuned else None,
        "seed": model.random_state,
        "split": "outer-folds" if outer_folds else "test-file" if test else "hold-out",
        "n_train": result.n_train,
        "n_test": result.n_test,
        "n_test_groups": result.n_test_groups,
        "n_copies": result.n_copies,
        "n_replicates": result.n_replicates,
        "best_params": fitted.best_params_ if tuned else {},
        "tuning_score": float(fitted.best_score_) if tuned else None,
        **asdict(result.scores),
    }
    if not classes:
        rmsecv = fitted.rmsecv_
        numbered = [f"{data.target} {i + 1}" for i in range(len(rmsecv))]
        several = len(rmsecv) > 1
        report["target_names"] = (data.target_names or numbered) if several else [data.target]
        report["rmsecv"] = np.squeeze(rmsecv).tolist()
        report["outliers"] = _outliers(fitted, data, result.train_rows)
        report["gross_test_errors"] = _gross_errors(result, test or data)
    if outer_folds:
        score = "accuracy" if classes else "rmsep"
        report["outer_folds"] = len(result.fold_scores)
        report[f"{score}_folds"] = [getattr(fold, score) for fold in result.fold_scores]
        report[f"{score}_std"] = result.spread(score)
    return report, result


def described(
    data: Dataset, test: Dataset | None, source: str, grouping: Grouping
) -> dict[str, Any]:
    """What every report says of the data."""
    return {
        "source": source,
        "target": data.target,
        "n_features": data.X[0].shape[-1],
        "steps": _steps(data),
        "features": data.feature_names,
        "left_out": data.left_out,
        "n_missing": (_missing(data) + (_missing(test) if test else 0)).tolist(),
        "grouped": grouping.source is not None,
        "grouped_by": grouping.source,
        "n_groups": grouping.count,
        "dates": _dates(data, test),
    }


def save_model(result: Evaluation, data: Dataset, out: Path) -> dict[str, Any]:
    """Save the model, fitted on all of ``data``, and return what the report says of that."""
    assert data.y is not None
    rows, y = rows_with_targets(data.y)
    model, refits = result.model, result.n_train < len(rows)
    X = data.X if len(rows) == len(data.y) else _safe_indexing(data.X, rows)
    if refits:
        y = target_values(y, is_classifier(model))
        model = _quietly(clone(model).fit, data.take(rows) if isinstance(model, Recipe) else X, y)
    save(model, out, data)
    # Those of the model that was scored are in the report already.
    outliers = _outliers(model, data, rows) if result.n_train < len(rows) else []
    return {"path": str(out), "n_rows": len(rows), "outliers": outliers}


def number_as_in_file(report: dict[str, Any], sides: Any) -> None:
    """Turn the report's places in the two sides of a file's own split into places in the file."""
    for name, side in {"outliers": 0, "gross_test_errors": 1, "misjudged": 1}.items():
        rows = np.flatnonzero(sides == side)
        for each in report.get(name, []):
            each["row"] = int(rows[each["row"]])


def _quietly(work: Callable, *arguments: Any, **options: Any) -> Any:
    """The report names outliers by their place in the file; a warning would count a fold's rows."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", OutlierWarning)
        return work(*arguments, **options)


def _missing(data: Dataset) -> np.ndarray:
    """How many rows lack each target."""
    if data.y is None:
        return np.zeros(1, int)
    return is_missing(data.y).reshape(len(data.X), -1).sum(axis=0)


def sample_at(data: Dataset, row: int) -> dict[str, Any]:
    return {"row": int(row), "id": None if data.ids is None else str(data.ids[row])}


def _outliers(model: Any, data: Dataset, rows: np.ndarray) -> list[dict[str, Any]]:
    """Those of a model that was fitted on these ``rows`` of ``data``."""
    return [each | sample_at(data, rows[each["row"]]) for each in getattr(model, "outliers_", [])]


def _gross_errors(result: Evaluation, data: Dataset) -> list[dict[str, Any]]:
    """The scored values that alone make up over a quarter of their target's squared error."""
    true, predicted = (np.reshape(y, (result.n_test, -1)) for y in (result.true, result.predicted))
    errors = np.nan_to_num(np.abs(true - predicted))
    typical = np.ma.median(np.ma.masked_array(errors, np.isnan(true)), axis=0).filled(0)
    gross = (errors > 10 * typical) & (errors**2 > (errors**2).sum(axis=0) / 4)
    return [
        sample_at(data, result.test_rows[i])
        | {"target": int(k), "value": float(true[i, k]), "expected": float(predicted[i, k])}
        for i, k in np.argwhere(gross)
    ]


def _dates(data: Dataset, test: Dataset | None) -> list[str]:
    """Those of all recordings, if all are known."""
    dates = [part.dates for part in (data, test) if part]
    known = [each for each in dates if each is not None]
    return np.unique(np.concatenate(known)).tolist() if len(known) == len(dates) else []


def _steps(data: Dataset) -> list[int] | None:
    """The lengths of the shortest and the longest recording."""
    return [min(map(len, data.X)), max(map(len, data.X))] if data.X[0].ndim == 2 else None
