"""What a careful chemometrician would tune by hand. Each takes rows, targets and new rows."""

import numpy as np
from scipy.signal import savgol_filter
from scipy.stats import zscore
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold

SHUFFLED = {"shuffle": True, "random_state": 0}


def versions(X, spectra=True):
    """With and without SNV, each as it is and as two derivatives."""
    if not spectra:
        return [X]
    return [
        savgol_filter(rows, 15, 2, order) if order else rows
        for rows in (X, zscore(X, axis=1))
        for order in range(3)
    ]


def fitted_pls(X, Y, count):
    from ikpls.numpy import PLS

    model = PLS(algorithm=1, scale_X=False, scale_Y=False)
    model.fit(X, Y, count)
    return model


def tuned_pls(X, y, new, groups=None, spectra=True):
    """The best version and number of components, up to 25, in 10 folds."""
    splitter = KFold(10, **SHUFFLED) if groups is None else GroupKFold(10)
    folds, most = list(splitter.split(X, y, groups)), min(25, X.shape[1])
    tables = versions(X, spectra)
    errors = np.zeros((len(tables), most))
    for row, Z in zip(errors, tables, strict=True):
        for train, test in folds:
            predicted = fitted_pls(Z[train], y[train], most).predict(Z[test])[..., 0]
            row += ((predicted - y[test]) ** 2).sum(axis=1)
    best, count = np.unravel_index(errors.argmin(), errors.shape)
    return fitted_pls(tables[best], y, most).predict(versions(new, spectra)[best])[count, :, 0]


def tuned_pls_lda(X, y, new):
    """The best version and number of components, up to 40, in 5 folds."""
    most, tables = min(40, len(y) // 2), versions(X)
    counts = range(most, 3, -4)

    def predicted(Z, labels, others, counts):
        R = fitted_pls(Z, 1.0 * (labels[:, None] == np.unique(y)), most).R
        models = (LinearDiscriminantAnalysis().fit(Z @ R[:, :k], labels) for k in counts)
        return np.array([m.predict(others @ R[:, : m.n_features_in_]) for m in models])

    right = np.zeros((len(tables), len(counts)))
    for row, Z in zip(right, tables, strict=True):
        for train, test in StratifiedKFold(5, **SHUFFLED).split(X, y):
            row += (predicted(Z[train], y[train], Z[test], counts) == y[test]).sum(axis=1)
    best, count = np.unravel_index(right.argmax(), right.shape)
    return predicted(tables[best], y, versions(new)[best], [counts[count]])[0]


def kernel_ridge_blend(X, y, new):
    """RBF kernel ridge on 14 versions, each tuned by exact leave-one-out, and blended."""
    both, n = np.vstack([X, new]), len(X)
    narrow, wide = max(5, X.shape[1] // 40 | 1), max(7, X.shape[1] // 16 | 1)
    tables = [both, zscore(both, axis=1), savgol_filter(both, narrow, 2, 1)]
    tables += [zscore(savgol_filter(both, w, 2, d), axis=1) for d in (1, 2) for w in (narrow, wide)]
    members = [
        tuned_kernel_ridge((Z - Z[:n].mean(axis=0)) / scale, y - y.mean())
        for Z in tables
        for scale in (1, Z[:n].std(axis=0))
    ]
    errors, predictions = map(np.array, zip(*members, strict=True))
    return y.mean() + np.average(predictions, axis=0, weights=(errors.min() / errors) ** 4)


def tuned_kernel_ridge(Z, y):
    """The least leave-one-out error on Z's first rows, and the predictions for the others."""
    n, norms = len(y), (Z * Z).sum(axis=1)
    distances = np.maximum(norms[:, None] + norms[:n] - 2 * Z @ Z[:n].T, 0)
    found = []
    for gamma in np.array([1e-3, 2e-2, 0.3]) / np.median(distances[:n]):
        values, U = np.linalg.eigh(np.exp(-gamma * distances[:n]))
        gains = 1 / (np.maximum(values, 0)[:, None] + np.logspace(0, -10, 21))
        weights = U @ (gains * (y @ U)[:, None])
        errors = ((weights / (U**2 @ gains)) ** 2).mean(axis=0)
        found.append((errors.min(), gamma, weights[:, errors.argmin()]))
    error, gamma, weights = min(found, key=lambda row: row[0])
    return error, np.exp(-gamma * distances[n:]) @ weights
