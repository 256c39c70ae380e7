"""PLS, CARS, the SVM and the search over a whole Pipeline. The spectra are simulated."""

import warnings
from functools import partial

import numpy as np
from scipy.linalg import cho_factor, cho_solve, solve
from scipy.signal import savgol_filter
from sklearn.cross_decomposition import PLSRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import StratifiedShuffleSplit
from sklearn.svm import SVC, _libsvm

import swarmfit as sf
from swarmfit.recipes._pls_olda_svm import pls_olda_svm
from tests.reference.spectra import dealt_folds
from tests.simulated import blobs, spectra

from .harness import Peer, Quality, Speed, close


def ikpls_fit(X, Y, count):
    """Rotations and Y loadings."""
    from ikpls.numpy import PLS

    model = PLS(scale_X=False, scale_Y=False)
    model.fit(X, Y, count)
    return model.R, model.Q


def numpy_fit(X, Y, count):
    """The improved kernel algorithm with nothing to spare."""
    X = X - X.mean(axis=0)
    S = X.T @ Y
    R, P, Q = np.empty((count, len(S))), np.empty((count, len(S))), np.empty((count, Y.shape[1]))
    for a in range(count):
        w = S[:, 0] if Y.shape[1] == 1 else S @ np.linalg.eigh(S.T @ S)[1][:, -1]
        w = w / np.sqrt(w @ w)
        R[a] = r = w - (P[:a] @ w) @ R[:a]
        t = X @ r
        tt = t @ t
        P[a], Q[a] = t @ X / tt, r @ S / tt
        S -= np.outer(P[a], tt * Q[a])
    return R.T, Q.T


def two_class_olda(T, y, count):
    """Foley and Sammon's recursion, which needs no eigenproblem."""
    means = np.array([T[y == 0].mean(axis=0), T[y == 1].mean(axis=0)])
    within = T - means[y]
    inverse = cho_solve(cho_factor(within.T @ within), np.eye(T.shape[1]))
    first = inverse @ (means[0] - means[1])
    D = first[:, None] / np.linalg.norm(first)
    for _ in range(count - 1):
        SD = inverse @ D
        d = first - SD @ solve(D.T @ SD, D.T @ first, check_finite=False)
        D = np.c_[D, d / np.linalg.norm(d)]
    return D


def svc_predict(Z, y, new):
    return SVC(kernel="linear").fit(Z, y).predict(new)


def libsvm_predict(Z, y, new):
    _libsvm.set_verbosity_wrap(0)
    _, vectors, _, dual, bias, *_ = _libsvm.fit(Z, y.astype(float), kernel="linear")
    return new @ (dual[0] @ vectors) + bias[0] < 0


def peer_fitness(X, y, splits, pls, svm, candidates):
    def fitness(p):
        Z = savgol_filter(X, p["smooth__window_length"], 1)
        Z = savgol_filter(Z, p["derivative__window_length"], 1, deriv=1)
        Z /= np.linalg.norm(Z, axis=1, keepdims=True)
        scores = []
        for train, test in splits:
            T = Z @ pls(Z[train], y[train, None] * 1.0, p["pls__n_components"])[0]
            D = T @ two_class_olda(T[train], y[train], p["olda__n_components"])
            D = (D - D[train].mean(axis=0)) / D[train].std(axis=0)
            scores.append(np.mean(svm(D[train], y[train], D[test]) == y[test]))
        return np.mean(scores)

    return [fitness(p) for p in candidates]


def paper_problem(width):
    X, y = spectra(200, width, classes=2, contrast=0.07)
    return X, y, list(StratifiedShuffleSplit(20, test_size=0.5, random_state=0).split(X, y))


def fitness_row(width, target):
    """Each candidate has its own pair of windows, so nothing is reused between them."""
    X, y, splits = paper_problem(width)
    space = {
        "smooth__window_length": sf.Integer(3, 25, step=2),
        "derivative__window_length": [5, 9, 13, 17],
        "pls__n_components": [11],
        "olda__n_components": [4],
    }
    search = sf.SwarmSearchCV(pls_olda_svm(), space, method="grid", cv=splits, refit=False)
    few = search.fit(X, y).cv_results_["params"][::13]
    peer = partial(peer_fitness, X, y, splits)
    return Speed(
        lambda: search.fit(X, y).cv_results_["mean_test_score"][::13],
        [
            Peer("SciPy, ikpls, SVC", partial(peer, ikpls_fit, svc_predict, few), target, per=4),
            Peer("NumPy, libsvm", partial(peer, numpy_fit, libsvm_predict, few), per=4),
        ],
        close(atol=0.002),
        per=48,
    )


def whole_search_rows():
    X, y, _ = paper_problem(125)
    model = sf.recipe("pso-pls-olda-svm", max_evals=8000)
    results = model.fit(X, y).cv_results_
    few = results["params"][:: len(results["params"]) // 8]
    scores = results["mean_test_score"][:: len(results["params"]) // 8]
    peer = partial(peer_fitness, X, y, model.search_.cv, ikpls_fit, svc_predict, few)
    speed = Speed(
        lambda: model.fit(X, y),
        [Peer("8,000 calls of SciPy, ikpls, SVC", peer, 200, per=len(few) / 8000)],
        lambda _, theirs: np.allclose(theirs, scores, atol=0.005),
    )
    return [speed, Quality(len(results["params"]), label="distinct points")]


def subset_rmsecv(X, Y, folds, pls):
    count, squares = min(10, X.shape[1]), 0
    for train, test in folds:
        R, Q = pls(X[train], Y[train], count)
        T = (X[test] - X[train].mean(axis=0)) @ R
        errors = (T[:, :, None] * Q.T).cumsum(axis=1) - (Y[test] - Y[train].mean(axis=0))[:, None]
        squares += (errors**2).sum(axis=(0, 2))
    return np.sqrt(squares.min() / Y.size)


def peer_cars(X, Y, folds, pls):
    """Each subset, by its RMSECV."""
    rng, (n, p) = np.random.default_rng(0), X.shape
    alive, path = np.arange(p), {}
    for run in range(50):
        sample = rng.permutation(n)[: round(0.9 * n)]
        R, Q = pls(X[np.ix_(sample, alive)], Y[sample], min(10, len(alive)))
        weights = np.linalg.norm(R @ Q.T, axis=1)
        top = np.argsort(-weights)[: round(p * (2 / p) ** (run / 49))]
        alive = alive[top[rng.multinomial(p, weights[top] / weights[top].sum()) > 0]]
        path[subset_rmsecv(X[:, alive], Y, folds, pls)] = alive
    return path


def cars_row(classes):
    """The draws differ, so the check is that each peer's RMSECV of our best subset is ours."""
    X, y = spectra(105, 1845, classes=5)
    y = y if classes else y + X[:, 500]
    Y, folds = np.eye(5)[y] if classes else y[:, None], dealt_folds(y, 5)

    def peer(name, pls, target):
        def check(cars, path):
            theirs = subset_rmsecv(cars.transform(X), Y, folds, pls)
            return np.allclose([theirs, min(path)], cars.rmsecv_.min(), rtol=[1e-6, 0.2])

        return Peer(name, partial(peer_cars, X, Y, folds, pls), target, check=check)

    peers = [peer("the loop on ikpls", ikpls_fit, 10), peer("the loop in NumPy", numpy_fit, 4)]
    return Speed(lambda: sf.CARS(random_state=0).fit(X, y), peers, close())


def svm_row(n, p, classes, probability, target=None):
    X, y = blobs(n, p, classes, separation=2.5 / np.sqrt(p))
    ours = sf.SVMClassifier(C=10, gamma=1 / p, probability=probability)
    K = rbf_kernel(X, gamma=1 / p) if target else X
    theirs = SVC(C=10, kernel="precomputed" if target else "rbf", gamma=1 / p)

    def peer():
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            return (theirs.set_params(probability=True) if probability else theirs).fit(K, y)

    name = "SVC, kernel precomputed" if target else "SVC"
    return Speed(
        lambda: ours.fit(X, y),
        [Peer(name, peer, target)],
        lambda a, b: np.mean(a.predict(X) == b.predict(K)) > 0.98,
    )


def pls_row(n, p, classes):
    X, y = spectra(n, p, classes)
    Y = np.eye(classes)[y] if classes > 2 else y[:, None] * 1.0

    def with_ikpls():
        R, Q = ikpls_fit(X, Y, 15)
        return Q @ R.T

    peers = [Peer("ikpls", with_ikpls)]
    if classes == 2:
        peers.append(Peer("PLSRegression", lambda: PLSRegression(15, scale=False).fit(X, Y).coef_))
    return Speed(lambda: sf.PLSRegressor(15).fit(X, Y).coef_, peers, close(atol=1e-6))


def rows():
    yield "one uncached fitness, 200 x 125", partial(fitness_row, 125, 25)
    yield "one uncached fitness, 200 x 1845", partial(fitness_row, 1845, 20)
    yield "the 40 x 200 PSO search, 200 x 125", whole_search_rows
    yield "CARS, 105 x 1845, numbers", partial(cars_row, False)
    yield "CARS, 105 x 1845, 5 classes", partial(cars_row, True)
    yield "SVM with probabilities, 200 x 128, 6 classes", partial(svm_row, 200, 128, 6, True, 3)
    yield "SVM, 3000 x 7, 2 classes", partial(svm_row, 3000, 7, 2, False)
    yield "SVM, 1500 x 301, 30 classes", partial(svm_row, 1500, 301, 30, False)
    yield "PLS, 15 components, 60 x 401", partial(pls_row, 60, 401, 2)
    yield "PLS, 15 components, 5000 x 1001, 12 targets", partial(pls_row, 5000, 1001, 12)
