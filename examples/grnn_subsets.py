"""Score a GRNN on each of the ten contiguous subsets of the four iris attributes."""

from sklearn.datasets import load_iris

import swarmfit as sf
from swarmfit import attribute_study

X, y = load_iris(return_X_y=True, as_frame=True)
X.columns = X.columns.str.removesuffix(" (cm)")

# Each of the five folds has the paper's split: 40 rows a class to learn from and 10 to test.
fixed = attribute_study(X, y, sf.GRNNClassifier(spread=1.0), cv=5)
tuned = attribute_study(X, y, sf.GRNNClassifier(spread="auto"), cv=5)

print(f"{'':54}{'spread 1':>8}{'tuned':>8}")
for row, score in zip(fixed.subsets.itertuples(), tuned.subsets["score"], strict=True):
    print(f"{', '.join(row.attributes):54}{row.score:8.3f}{score:8.3f}")
print("best first:", ", ".join(tuned.ranking.index))
