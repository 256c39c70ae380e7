"""OLDA and the RMSECV of CARS, from their definitions."""

import numpy as np
from scipy.linalg import eigh, null_space
from sklearn.cross_decomposition import PLSRegression


def foley_sammon(X, y, count):
    means = np.array([X[y == label].mean(axis=0) for label in range(y.max() + 1)])[y]
    within, between = X - means, means - X.mean(axis=0)
    vectors = np.empty((X.shape[1], 0))
    for _ in range(count):
        free = null_space(vectors.T) if vectors.size else np.eye(X.shape[1])
        b, w = between @ free, within @ free
        best = free @ eigh(b.T @ b, w.T @ w)[1][:, -1]
        vectors = np.c_[vectors, best / np.linalg.norm(best)]
    return vectors


def dealt_folds(y, count):
    order = np.argsort(y, kind="stable")
    return [(np.setdiff1d(order, order[k::count]), order[k::count]) for k in range(count)]


def least_rmsecv(X, Y, folds, components):
    def squares(count, train, test):
        model = PLSRegression(count, scale=False, tol=1e-20, max_iter=10_000)
        return ((model.fit(X[train], Y[train]).predict(X[test]) - Y[test]) ** 2).sum()

    counts = range(1, min(components, X.shape[1]) + 1)
    return np.sqrt(min(sum(squares(a, *fold) for fold in folds) for a in counts) / Y.size)
