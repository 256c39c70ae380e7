"""The GRNN's equation, with every distance in memory."""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import softmax


def weighted_means(X, T, spread, queries=None):
    """Predictions for the queries; without them, of each row from the others."""
    X = np.asarray(X, float) / spread
    distances = cdist(
        X if queries is None else np.asarray(queries, float) / spread, X, "sqeuclidean"
    )
    if queries is None:
        np.fill_diagonal(distances, np.inf)
    return softmax(-np.log(2) * distances, axis=1) @ T
