"""Choose two windows, PLS components and OLDA vectors by PSO and by nested loops."""

import time

import numpy as np
from common import read_arguments
from sklearn.base import clone

import swarmfit as sf
from swarmfit.evaluation import hold_out
from swarmfit.validation import make_folds

data, options = read_arguments(
    __doc__, "strawberry", max_evals=40 * 200, max_window=25, max_components=20, splits=20
)

# Five parts stand in for the paper's five days: the first tunes, the others test.
first, *later = (
    (data.X[rows], data.y[rows], None if data.groups is None else data.groups[rows])
    for _, rows in make_folds(data.y, True, data.groups, 5, rng=0)
)


def half_split_accuracy(model, X, y, groups):
    """Refit the chosen settings on one half and score on the other, several times over."""
    scores = []
    for seed in range(options.splits):
        train, test = hold_out(y, groups, fraction=0.5, targets="classes", random_state=seed)
        scores.append(clone(model).fit(X[train], y[train]).score(X[test], y[test]))
    return np.mean(scores)


for method, max_evals in [("pso", options.max_evals), ("grid", None)]:
    model = sf.recipe(
        "pso-pls-olda-svm",
        method=method,
        max_evals=max_evals,
        max_window=options.max_window,
        max_components=options.max_components,
        cv=options.splits,
        n_jobs=1,
    )
    start = time.perf_counter()
    model.fit(*first)
    seconds = time.perf_counter() - start
    distinct = len(model.search_.cv_results_["params"])
    chosen = (f"{name.partition('__')[0]} {value}" for name, value in model.best_params_.items())
    print(f"{method}: {model.search_.n_evals_} proposals, {distinct} distinct, {seconds:.1f} s")
    print(f"  chose {', '.join(chosen)}, at a fitness of {model.best_score_:.3f}")
    accuracies = (half_split_accuracy(model.best_estimator_, *part) for part in later)
    print("  accuracy in the other parts:", *(f"{accuracy:.3f}" for accuracy in accuracies))
