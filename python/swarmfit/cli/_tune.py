"""From the command's options to a report."""

import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier

from .._names import listing
from ..deploy import load_deployed, save
from ..evaluation import Evaluation, evaluate
from ..io import Dataset
from ..recipes import RECIPES, Recipe, recipe
from ..saving import require_place_for_model
from ..validation import target_values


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


def require_taught_kept(path: Path, data: Dataset) -> None:
    """A new model must not replace one that knows recordings which ``data`` lacks."""
    try:
        taught = load_deployed(path).taught
    except (FileNotFoundError, ValueError):
        return
    # A recording's name is its own, wherever it has been moved.
    names = {Path(str(name)).name for name in (() if data.ids is None else data.ids)}
    if lacking := [file for file in taught if Path(file).name not in names]:
        raise ValueError(
            f"--out: {path} was taught {len(lacking)} recording(s) that this fit lacks: "
            f"{listing(lacking)}. Move them to their classes' folders in the training data; or, "
            "to do without them, choose another --out or delete the model"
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
    result = evaluate(
        model,
        data.X,
        data.y,
        data.groups,
        test=(test.X, test.y, test.groups) if test else None,
        outer_folds=outer_folds,
        group_copies=getattr(model, "group_copies", True),
        random_state=model.random_state,
    )
    fitted = result.model
    # The recipe odhs has fixed settings.
    tuned = isinstance(model, Recipe)
    classes = not tuned or fitted.targets == "classes"
    report = {
        "source": source,
        "target": data.target,
        "targets": "classes" if classes else "numbers",
        "targets_guessed": tuned and model.targets == "auto",
        "n_features": data.X[0].shape[-1],
        "steps": _steps(data),
        "features": data.feature_names,
        "left_out": data.left_out,
        "recipe": name,
        "method": model.method if tuned else None,
        "seed": model.random_state,
        "split": "outer-folds" if outer_folds else "test-file" if test else "hold-out",
        "n_train": result.n_train,
        "n_test": result.n_test,
        "n_test_groups": result.n_test_groups,
        "grouped": data.groups is not None,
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
    if outer_folds:
        score = "accuracy" if classes else "rmsep"
        report["outer_folds"] = len(result.fold_scores)
        report[f"{score}_folds"] = [getattr(fold, score) for fold in result.fold_scores]
        report[f"{score}_std"] = result.spread(score)
    return report, result


def save_model(result: Evaluation, data: Dataset, out: Path) -> dict[str, Any]:
    """Save the model, fitted on all of ``data``, and return what the report says of that."""
    assert data.y is not None
    model, refits = result.model, result.n_train < len(data.y)
    if refits:
        y = target_values(data.y, is_classifier(model))
        groups = {"groups": data.groups} if isinstance(model, Recipe) else {}
        model = clone(model).fit(data.X, y, **groups)
    save(model, out, data)
    return {"path": str(out), "n_rows": len(data.y)}


def _steps(data: Dataset) -> list[int] | None:
    """The lengths of the shortest and the longest recording."""
    return [min(map(len, data.X)), max(map(len, data.X))] if data.X[0].ndim == 2 else None
