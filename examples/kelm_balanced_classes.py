"""Cut every class to the size of the smallest, and tune the paper's four KELMs again."""

import numpy as np
from common import HEADINGS, cells, read_arguments

import swarmfit as sf
from swarmfit.evaluation import evaluate

data, options = read_arguments(__doc__, "mayonnaise", folds=6, max_evals=300)

# Whole samples are dropped, each with all its replicate scans.
samples = np.arange(len(data.y)) if data.groups is None else data.groups
by_class = [np.unique(samples[data.y == label]) for label in np.unique(data.y)]
fewest = min(map(len, by_class))
rng = np.random.default_rng(0)
kept = np.isin(samples, [rng.choice(own, fewest, replace=False) for own in by_class])
X, y, groups = data.X[kept], data.y[kept], samples[kept]
print("rows a class:", *np.unique(data.y, return_counts=True)[1], end=", cut to ")
print(*np.unique(y, return_counts=True)[1])

print(f"{'':18}{HEADINGS}")
for prefix, method in [("", "ngo"), ("cars-", "ngo"), ("cars-", "pso"), ("cars-", "gwo")]:
    model = sf.recipe(
        f"{prefix}ngo-kelm", method=method, max_evals=options.max_evals, targets="classes"
    )
    result = evaluate(model, X, y, groups, outer_folds=options.folds)
    print(f"{f'{prefix}{method}-kelm':18}{cells(result.scores)}")
