"""Recipes, and a model's later life. A size is a number of rows or recordings."""

from functools import partial

import numpy as np
from scipy.signal import savgol_filter
from scipy.spatial.distance import pdist
from scipy.stats import zscore
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge
from sklearn.metrics import euclidean_distances, r2_score
from sklearn.model_selection import KFold
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import swarmfit as sf
from tests.reference.odhs import OnSVC
from tests.simulated import blobs, curves, spectra

from ._breadth_case import Case, mostly_equal
from ._grnn_peers import torch_predict
from ._tuned_peers import fitted_pls, kernel_ridge_blend, tuned_pls, tuned_pls_lda
from .rnn import torch_training

NEW = 100


def calibration(rows):
    """Training spectra and their values, and the same of new ones."""
    X = spectra(rows + NEW, 111)[0]
    y = X[:, 30] - X[:, 70] + np.random.default_rng(0).normal(0, 0.02, len(X))
    return X[NEW:], y[NEW:], X[:NEW], y[:NEW]


def for_numbers(name, peer, rows):
    X, y, new, truth = calibration(rows + 30)
    return (
        lambda: sf.recipe(name).fit(X, y).score(new, truth),
        lambda: r2_score(truth, peer(X, y, new)),
    )


def auto_for_classes(rows):
    X, y = spectra(rows + 50 + NEW, 111, contrast=0.2)
    return (
        lambda: sf.recipe("auto").fit(X[NEW:], y[NEW:]).score(X[:NEW], y[:NEW]),
        lambda: np.mean(tuned_pls_lda(X[NEW:], y[NEW:], X[:NEW]) == y[:NEW]),
    )


def grnn(rows):
    """The peer tries as many spreads, on as many folds."""
    X = blobs(rows + 40 + NEW, 3)[0]
    (new, X), (truth, y) = np.split(X, [NEW]), np.split(np.sin(X[:, 0]), [NEW])
    model = sf.recipe("grnn").fit(X, y)
    spreads = np.geomspace(0.1, 5, len(model.cv_results_["params"]))

    def peer():
        errors = np.zeros(len(spreads))
        for train, test in model.search_.cv:
            part = partial(torch_predict, X[train], y[train], X[test])
            errors += [np.sum((part(spread) - y[test]) ** 2) for spread in spreads]
        return r2_score(truth, torch_predict(X, y, new, spreads[errors.argmin()]))

    return lambda: model.fit(X, y).score(new, truth), peer


def rnn(count):
    """Each side trains on two folds and on all recordings. The peer searches for no start."""
    X, y = curves(count + 16, 24, 5)
    model = sf.recipe("abc-rnn", baseline="none", networks=1, cv=2)

    def ours():
        return model.fit(X, y).best_estimator_.members_[0][1]

    chain = ours()
    inputs, network = chain[:-1].transform(X).astype(np.float32), chain[-1]
    start = clone(network).set_params(init=None, epochs=0).fit(inputs, y)
    parts = slice(0, None, 2), slice(1, None, 2), slice(None)
    runs = [torch_training(inputs[part], y[part], start, network.epochs) for part in parts]
    return lambda: ours()[-1].loss_curve_, lambda: [run() for run in runs][-1]


def odhs(rows):
    X, y = blobs(rows + 30 + NEW, 13, 5, separation=2)
    (new, X), (truth, y) = np.split(X + 60, [NEW]), np.split(y, [NEW])

    def peer():
        Z, others = ((each - X.mean(axis=0)) / X.std(axis=0) for each in (X, new))
        gamma = 0.05 / np.median(pdist(Z[:200], "sqeuclidean"))
        return np.mean(OnSVC(3000, gamma).fit(Z, y).step(others, truth)[0] == truth)

    return lambda: sf.recipe("odhs").fit(X, y).score(new, truth), peer


def t2_and_q(pca, X):
    scores = pca.transform(X)
    rest = X - pca.inverse_transform(scores)
    return np.c_[(scores**2 / pca.explained_variance_).sum(axis=1), (rest**2).sum(axis=1)]


def derived(X):
    return zscore(savgol_filter(X, 5, 2, 1), axis=1)


def novelty_check(X, components=8):
    """T² and Q with limits from held-out rows, as a function that says which rows exceed them."""
    Z, pca = derived(X), PCA(components)
    folds = KFold(5, shuffle=True, random_state=0).split(Z)
    held_out = np.vstack([t2_and_q(pca.fit(Z[train]), Z[test]) for train, test in folds])
    limits, pca = held_out.mean(axis=0) + 4 * held_out.std(axis=0), pca.fit(Z)
    return lambda new: (t2_and_q(pca, derived(new)) > limits).any(axis=1)


def with_strangers(new):
    return np.vstack([new, np.roll(new, 9, axis=1)])


def simca(rows):
    X, _, new, _ = calibration(rows + 40)
    new = with_strangers(new)
    return lambda: sf.recipe("simca").fit(X).predict(new) < 0, lambda: novelty_check(X)(new)


def described(rows):
    X, y = spectra(rows + 40, 111)
    data, new = sf.Dataset(X, y), sf.Dataset(with_strangers(X[:20]))
    model = sf.SVMClassifier().fit(X, y)
    return (
        lambda: [each.unknown for each in sf.Deployed.of(model, data).identify(new)],
        lambda: novelty_check(X)(new.X),
    )


def identified(rows):
    X, y = spectra(300 + rows, 111)
    (X, new), y = np.split(X, [300]), y[:300]
    deployed = sf.Deployed.of(sf.SVMClassifier().fit(X, y), sf.Dataset(X, y))
    svc, check = SVC().fit(X, y), novelty_check(X)
    return (
        lambda: [each.label for each in deployed.identify(sf.Dataset(new))],
        lambda: [label for label, _ in zip(svc.predict(new), check(new), strict=True)],
    )


def updated(rows):
    """The peer refits once for each of the ten standards, and renews only the check."""
    X, y, new, truth = calibration(rows + 40)
    new = 1.02 * new + np.linspace(0, 0.1, X.shape[1])
    deployed = sf.Deployed.of(sf.PLSRegressor(8).fit(X, y), sf.Dataset(X, y))
    standards = sf.Dataset(new[:10], truth[:10])

    def peer():
        Z, t = np.vstack([new[:10], X]), np.r_[truth[:10], y]
        for left_out in range(10):
            fitted_pls(np.delete(Z, left_out, axis=0), np.delete(t, left_out), 8).predict(Z[:10])
        novelty_check(Z)
        return r2_score(truth[10:], fitted_pls(Z, t, 8).predict(new[10:], 8))

    return lambda: deployed.updated(standards).model.score(new[10:], truth[10:]), peer


def kennard_stone(rows):
    X = spectra(rows + 30, 111)[0]

    def peer():
        apart = euclidean_distances(X, squared=True)
        chosen = list(np.unravel_index(apart.argmax(), apart.shape))
        nearest = apart[chosen].min(axis=0)
        while len(chosen) < 20:
            chosen.append(nearest.argmax())
            np.minimum(nearest, apart[chosen[-1]], out=nearest)
        return np.sort(chosen)

    return lambda: np.sort(sf.kennard_stone(X, 20)), peer


def local_pls(queries):
    """The peer finds the neighbours in the same scores, and gives them equal weights."""
    X, y, *_ = calibration(500 + queries)
    (X, new), (y, truth) = np.split(X, [500]), np.split(y, [500])
    model, pls = sf.LocalPLSRegressor(8, n_neighbors=100).fit(X, y), fitted_pls(X, y, 8)
    whitening = pls.R / (X @ pls.R).std(axis=0)
    finder = NearestNeighbors(n_neighbors=100).fit(X @ whitening)

    def peer():
        near = zip(finder.kneighbors(new @ whitening)[1], new, strict=True)
        return [fitted_pls(X[rows], y[rows], 8).predict(x[None])[1:].mean() for rows, x in near]

    return lambda: model.score(new, truth), lambda: r2_score(truth, peer())


def landmarks(rows):
    X = blobs(rows + 200, 7)[0]
    y, ours = np.sin(X[:, 0]), sf.KELMRegressor(100, 0.02, landmarks=150)
    theirs = make_pipeline(Nystroem(gamma=0.02, n_components=150, random_state=0), Ridge(0.01))
    return [lambda model=model: model.fit(X, y).score(X[:99], y[:99]) for model in (ours, theirs)]


def cases():
    def as_good(ours, theirs):
        return ours > theirs - 0.15

    def same_flags(ours, theirs):
        return np.mean(np.equal(ours, theirs)) > 0.8

    def both_learn(*curves):
        return all(losses[-1] < losses[0] for losses in curves)

    for name, title, peer in (
        ("auto", "NumPy ridge blend", kernel_ridge_blend),
        ("pls", "ikpls", tuned_pls),
    ):
        yield Case(f"recipe {name}, numbers", title, 60, partial(for_numbers, name, peer), as_good)
    yield Case("recipe auto, classes", "ikpls, LDA", 60, auto_for_classes, as_good)
    yield Case("recipe simca", "scikit-learn's PCA", 100, simca, same_flags)
    yield Case("recipe grnn", "torch", 60, grnn, as_good)
    yield Case("recipe abc-rnn", "torch", 10, rnn, both_learn, rounds=1)
    yield Case("recipe odhs", "SVC", 40, odhs, as_good)
    yield Case("deployed Deployed.of", "scikit-learn's PCA", 200, described, same_flags)
    yield Case("deployed Deployed.identify", "SVC, PCA", 200, identified, mostly_equal)
    yield Case("deployed Deployed.updated", "ikpls, PCA", 100, updated, as_good)
    yield Case("method kennard_stone, 111 columns", "NumPy", 300, kennard_stone)
    yield Case("model LocalPLSRegressor.predict", "ikpls", 50, local_pls, as_good)
    yield Case("model KELMRegressor.fit, 150 landmarks", "Nystroem", 2000, landmarks, as_good)
