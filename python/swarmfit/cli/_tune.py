"""The main job: split, tune on one part, score on the other."""

import sys
from dataclasses import asdict
from typing import Any

from ..evaluation import classification_scores, hold_out
from ..io import Dataset
from ..io._names import listing
from ..recipes import recipe


def tune_and_score(
    data: Dataset, source: str, recipe_name: str, seed: int, **settings: Any
) -> dict[str, Any]:
    """The report, as JSON values. Settings that are None stay at the recipe's default."""
    given = {name: value for name, value in settings.items() if value is not None}
    search = recipe(recipe_name, random_state=seed, progress=sys.stderr.isatty(), **given)
    if data.y is None:
        candidates = f", such as {listing(list(data.left_out))}" if data.left_out else ""
        raise ValueError(f"{source}: give --target, the column to predict{candidates}")
    if data.X.ndim != 2:
        raise ValueError(f"{source}: {recipe_name} needs a table, not series of {data.X.shape}")

    train, test = hold_out(data.y, data.groups, random_state=seed)
    groups = None if data.groups is None else data.groups[train]
    search.fit(data.X[train], data.y[train], groups=groups)
    return {
        "source": source,
        "target": data.target,
        "n_features": data.X.shape[1],
        "features": data.feature_names,
        "left_out": data.left_out,
        "recipe": recipe_name,
        "method": search.method,
        "seed": seed,
        "n_train": len(train),
        "n_test": len(test),
        "grouped": groups is not None,
        "best_params": search.best_params_,
        "tuning_score": float(search.best_score_),
        **asdict(classification_scores(data.y[test], search.predict(data.X[test]))),
    }
