"""Tune a KELM by NGO, PSO and GWO, with and without CARS. Random search is the control."""

import numpy as np
from common import HEADINGS, cells, read_arguments

import swarmfit as sf
from swarmfit.evaluation import evaluate

data, options = read_arguments(__doc__, "mayonnaise", folds=6, max_evals=300)

print(f"{'':18}{HEADINGS}{'columns':>9}{'best at':>9}")
for prefix in ("", "cars-"):
    for method in ("ngo", "pso", "gwo", "random"):
        model = sf.recipe(
            f"{prefix}ngo-kelm", method=method, max_evals=options.max_evals, targets="classes"
        )
        result = evaluate(model, data.X, data.y, data.groups, outer_folds=options.folds)
        columns = result.model.best_estimator_[-1].n_features_in_
        # The convergence curve, in short: how much of the run it took to reach the best accuracy.
        curve = result.model.search_.history_.round(6)
        share = (np.argmax(curve) + 1) / len(curve)
        print(f"{f'{prefix}{method}-kelm':18}{cells(result.scores)}{columns:9}{share:9.0%}")
