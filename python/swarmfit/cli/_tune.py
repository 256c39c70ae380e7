"""From the command's options to a report."""

import sys
from dataclasses import asdict
from typing import Any

import numpy as np

from ..evaluation import evaluate
from ..io import Dataset
from ..recipes import RECIPES, recipe


def configured(name: str, seed: int, **options: Any) -> Any:
    """The recipe. Options that are None stay at its default."""
    model = recipe(name, random_state=seed, progress=sys.stderr.isatty())
    given = {option: value for option, value in options.items() if value is not None}
    for option in given.keys() - model.get_params():
        others = ", ".join(other for other in RECIPES if option in recipe(other).get_params())
        raise ValueError(f"--{option.replace('_', '-')} is for the recipes {others}, not {name}")
    return model.set_params(**given)


def tune_and_score(
    model: Any,
    name: str,
    data: Dataset,
    source: str,
    test: Dataset | None = None,
    outer_folds: int | None = None,
) -> dict[str, Any]:
    assert data.y is not None
    result = evaluate(
        model,
        data.X,
        data.y,
        data.groups,
        test=(test.X, test.y, test.groups) if test else None,
        outer_folds=outer_folds,
        random_state=model.random_state,
    )
    fitted = result.model
    report = {
        "source": source,
        "target": data.target,
        "targets": fitted.targets,
        "targets_guessed": model.targets == "auto",
        "n_features": data.X[0].shape[-1],
        "steps": _steps(data),
        "features": data.feature_names,
        "left_out": data.left_out,
        "recipe": name,
        "method": model.method,
        "seed": model.random_state,
        "split": "outer-folds" if outer_folds else "test-file" if test else "hold-out",
        "n_train": result.n_train,
        "n_test": result.n_test,
        "n_test_groups": result.n_test_groups,
        "grouped": data.groups is not None,
        "best_params": fitted.best_params_,
        "tuning_score": float(fitted.best_score_),
        **asdict(result.scores),
    }
    if fitted.targets == "numbers":
        rmsecv = fitted.rmsecv_
        numbered = [f"{data.target} {i + 1}" for i in range(len(rmsecv))]
        several = len(rmsecv) > 1
        report["target_names"] = (data.target_names or numbered) if several else [data.target]
        report["rmsecv"] = np.squeeze(rmsecv).tolist()
    if outer_folds:
        score = "accuracy" if fitted.targets == "classes" else "rmsep"
        report["outer_folds"] = outer_folds
        report[f"{score}_folds"] = [getattr(fold, score) for fold in result.fold_scores]
        report[f"{score}_std"] = result.spread(score)
    return report


def _steps(data: Dataset) -> list[int] | None:
    """The lengths of the shortest and the longest recording."""
    return [min(map(len, data.X)), max(map(len, data.X))] if data.X[0].ndim == 2 else None
