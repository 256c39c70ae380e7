"""ODHS's choice of a row, and the whole method on scikit-learn's SVC."""

import warnings

import numpy as np
from scipy.special import rel_entr
from sklearn.metrics.pairwise import cosine_similarity
from sklearn.neighbors import LocalOutlierFactor
from sklearn.svm import SVC

WEIGHTS = np.array([0.58, 0.15, 0.27])


def unit_range(values):
    return (values - values.min()) / (np.ptp(values) or 1)


def best_rows(members, pool, labelled, threshold=3.0):
    second, best = np.sort(np.tensordot(WEIGHTS, members, 1))[:, -2:].T
    margin = -np.log(np.maximum(best - second, 1e-6))
    kl = rel_entr(members, members.mean(axis=0)).sum(axis=2).mean(axis=0)
    entropy = unit_range(0.21 * unit_range(kl) + 0.79 * unit_range(margin))
    similarity = unit_range(np.sort(cosine_similarity(pool, labelled))[:, -3:].mean(axis=1))
    order = np.argsort(-entropy, kind="stable")
    if len(pool) > 1:
        factors = -LocalOutlierFactor(min(5, len(pool) - 1)).fit(pool).negative_outlier_factor_
        order = order[factors[order] <= threshold]
    score = 0.77 * entropy + 0.23 * (1 - similarity)
    return order[:10][np.argsort(-score[order[:10]], kind="stable")]


class OnSVC:
    def __init__(self, C, gamma):
        self.C, self.gamma = C, gamma

    def fit(self, X, y):
        self.X, self.y, self.classes, half = X, y, np.unique(y), len(y) // 2
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            self.members = [
                SVC(C=self.C, gamma=self.gamma, probability=True, random_state=0).fit(X[k], y[k])
                for k in (slice(None), slice(half), slice(half, None))
            ]
        return self

    def step(self, pool, labels):
        """Predict the pool, learn one of its labels, and return the predictions and that row."""
        each = np.zeros((3, len(pool), len(self.classes)))
        for out, member in zip(each, self.members, strict=True):
            out[:, np.searchsorted(self.classes, member.classes_)] = member.predict_proba(pool)
        predicted = self.classes[np.tensordot(WEIGHTS, each, 1).argmax(axis=1)]
        row = best_rows(each, pool, self.X)[0]
        self.fit(np.r_[self.X, pool[[row]]], np.r_[self.y, labels[row]])
        return predicted, row
