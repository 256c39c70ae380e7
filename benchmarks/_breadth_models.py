"""Fits and predictions. A size is a number of training rows, or of queries."""

from functools import partial

import numpy as np
from scipy.linalg import solve
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import VotingRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.svm import SVC

import swarmfit as sf
from tests.reference.spectra import dealt_folds
from tests.simulated import blobs, curves, spectra

from ._breadth_case import EQUAL, FORMS, ROUGHLY, Case, mostly_equal, title
from ._grnn_peers import torch_leave_one_out, torch_predict
from .chemometrics import ikpls_fit, numpy_fit, peer_cars
from .rnn import problem, torch_population, torch_training


class PeerPLS:
    def fit(self, X, Y):
        X = np.asarray(X, float)
        self.R, self.Q = ikpls_fit(X, Y, min(8, X.shape[1]))
        self.mean, self.coef = X.mean(axis=0), self.R @ self.Q.T
        self.intercept = Y.mean(axis=0) - self.mean @ self.coef
        return self

    def predict(self, X):
        return np.asarray(X) @ self.coef + self.intercept

    def transform(self, X):
        return np.asarray(X) @ self.R - self.mean @ self.R


def ridge(width):
    return KernelRidge(alpha=0.01, kernel="rbf", gamma=1 / width)


def labels(y):
    return y


def indicators(y):
    return np.eye(y.max() + 1)[y]


def signs(y):
    return 2 * indicators(y) - 1


def scores(y):
    """Targets of unlike scales, so that each PLS component is well defined."""
    return indicators(y) * 0.8 ** np.arange(y.max() + 1)


# name: ours for a width, its targets, the peer's name, the peer for a width, and its targets
MODELS = {
    "KELMClassifier": (
        lambda p: sf.KELMClassifier(100, 1 / p),
        labels,
        "KernelRidge",
        ridge,
        signs,
    ),
    "KELMRegressor": (lambda p: sf.KELMRegressor(100, 1 / p), scores, "KernelRidge", ridge, scores),
    "SVMClassifier": (
        lambda p: sf.SVMClassifier(10, gamma=1 / p),
        labels,
        "SVC",
        lambda p: SVC(C=10, gamma=1 / p, break_ties=True),
        labels,
    ),
    "PLSRegressor": (lambda p: sf.PLSRegressor(8), scores, "ikpls", None, scores),
    "PLSClassifier": (lambda p: sf.PLSClassifier(8), labels, "ikpls", None, indicators),
    "PLS": (lambda p: sf.PLS(8), scores, "ikpls", None, scores),
    "LDA": (
        lambda p: sf.LDA(),
        labels,
        "scikit-learn",
        lambda p: LinearDiscriminantAnalysis(solver="eigen"),
        labels,
    ),
    "BlendRegressor": (
        lambda p: sf.BlendRegressor([(f"k{k}", sf.KELMRegressor(100, k / p)) for k in (1, 2)]),
        np.sin,
        "VotingRegressor",
        lambda p: VotingRegressor([(f"k{k}", ridge(p / k)) for k in (1, 2)]),
        np.sin,
    ),
}

# model, method, features, classes or targets, form of X, usual size
CALLS = [
    ("KELMClassifier", "fit", 2, 50, "", 200),
    ("KELMClassifier", "predict", 37, 2, "strided", 1000),
    ("KELMRegressor", "fit", 5000, 2, "DataFrame", 70),
    ("KELMRegressor", "predict", 333, 50, "", 1000),
    ("SVMClassifier", "fit", 37, 50, "float32", 200),
    ("SVMClassifier", "fit", 2, 2, "", 300),
    ("SVMClassifier", "predict", 37, 50, "", 100),
    ("SVMClassifier", "decision_function", 5000, 2, "DataFrame", 20),
    ("PLSRegressor", "fit", 333, 50, "", 500),
    ("PLSRegressor", "predict", 1001, 50, "", 500),
    ("PLSClassifier", "fit", 5000, 2, "DataFrame", 100),
    ("PLSClassifier", "predict", 333, 2, "float32", 1000),
    ("PLS", "transform", 1001, 3, "Fortran order", 500),
    ("LDA", "fit", 37, 50, "", 2000),
    ("LDA", "transform", 37, 2, "strided", 2000),
    ("BlendRegressor", "fit", 37, 5, "", 150),
    ("BlendRegressor", "predict", 37, 5, "DataFrame", 500),
]
TRAINING_ROWS = 300


def called(name, method, width, classes, form, size):
    make, targets, _, make_peer, peer_targets = MODELS[name]
    rows = max(size, 2 * classes) if method == "fit" else TRAINING_ROWS
    X, y = blobs(max(rows, size), width, classes, separation=4 / np.sqrt(width))
    train, new, y = FORMS[form](X[:rows]), FORMS[form](X[:size]), y[:rows]
    ours, theirs = make(width), make_peer(width) if make_peer else PeerPLS()
    fits = partial(ours.fit, train, targets(y)), partial(theirs.fit, train, peer_targets(y))
    if method == "fit":
        return lambda: (fits[0](), new), lambda: (fits[1](), new)
    answer, peer_answer = (getattr(fit(), method) for fit in fits)
    if method == "predict" and peer_targets in (signs, indicators):
        return partial(answer, new), lambda: peer_answer(new).argmax(axis=1)
    return partial(answer, new), partial(peer_answer, new)


def same_outputs(ours, theirs):
    if ours.dtype.kind == "i":
        return mostly_equal(ours, theirs if theirs.ndim == 1 else theirs.argmax(axis=1))
    return np.allclose(ours, theirs, atol=0.01)


def same_scores(ours, theirs):
    """Each column's sign and scale are conventions. The first few are well defined."""
    return all(
        abs(np.corrcoef(a, b)[0, 1]) > 0.99 for a, b in list(zip(ours.T, theirs.T, strict=True))[:3]
    )


def same_fit(ours, theirs):
    if isinstance(ours[0], sf.LDA):
        return same_scores(*(model.transform(X) for model, X in (ours, theirs)))
    return same_outputs(*(model.predict(X) for model, X in (ours, theirs)))


def olda(width, rows):
    """With two classes, the first vector is Fisher's. The peer solves in the smaller space."""
    X, y = blobs(rows, width, 2)

    def fisher():
        means = np.array([X[y == 0].mean(axis=0), X[y == 1].mean(axis=0)])
        W, gap = X - means[y], means[0] - means[1]
        products = W @ W.T if rows < width else W.T @ W
        products[np.diag_indices_from(products)] += 0.01 * X.var(axis=0).mean() * rows
        if rows < width:
            return X @ (gap - solve(products, W @ gap, assume_a="pos") @ W)[:, None]
        return X @ solve(products, gap, assume_a="pos")[:, None]

    return partial(sf.OLDA(1, ridge=0.01).fit_transform, X, y), fisher


def pls_diagnostics(rows):
    X, y = spectra(max(rows, 100), 333)
    model, X = sf.PLS(8).fit(X, y), X[:rows]
    mean, R, P = model.state_["x_mean"], model.x_rotations_, model.x_loadings_

    def residuals():
        rest = X - mean
        rest -= rest @ R @ P.T
        return np.einsum("ij,ij->i", rest, rest)

    return partial(model.q_residuals, X), residuals


def cars(rows):
    X, y = spectra(rows + 20, 77, classes=2)
    y = y + X[:, 30]
    peer = partial(peer_cars, X, y[:, None], dealt_folds(y, 5), numpy_fit)
    return lambda: sf.CARS().fit(X, y).rmsecv_.min(), lambda: min(peer())


def grnn(width, rows):
    X, y = blobs(rows, width, 2)
    spread, model = width**0.5 / 2, sf.GRNNClassifier(width**0.5 / 2)
    peer = partial(torch_predict, X, y * 1.0, X, spread)
    return lambda: model.fit(X, y).predict_proba(X)[:, 1], peer


def grnn_leave_one_out(rows):
    X, spreads = blobs(rows, 13)[0], np.geomspace(1.5, 6, 7)
    y = np.sin(X[:, 0])
    peer = partial(torch_leave_one_out, X, y, spreads)
    return lambda: sf.GRNNRegressor().leave_one_out(X, y, spreads).errors, peer


def rnn_predict(cell, sensors, classes, count):
    import torch

    X, y = curves(max(count, classes), 45, sensors, classes)
    X = ((X - X.mean()) / X.std()).astype(np.float32)
    model = sf.RNNClassifier(23, cell, None, 1, scale=False, random_state=0).fit(X, y)
    module, new = model.to_torch(), X[:count]

    @torch.inference_mode()
    def peer():
        return module.output(module.rnn(torch.from_numpy(new))[0][:, -1]).softmax(dim=1).numpy()

    return partial(model.predict_proba, new), peer


def rnn_fit(count):
    X, y, (start,) = problem(23, 45, population=1, count=count)
    settings = {"learning_rate": 3e-4, "schedule": "constant", "scale": False, "random_state": 0}
    model, untrained = (sf.RNNClassifier(23, "relu", start, n, **settings) for n in (2, 0))
    peer = partial(torch_training, X, y, untrained.fit(X, y), 2)
    return lambda: model.fit(X, y).loss_curve_, peer()


def rnn_loss(count):
    X, y, weights = problem(23, 45, population=9, count=count)
    return partial(sf.rnn_loss, weights, X, y, hidden_size=23), torch_population(
        X, y, weights, 23, 9
    )


def cases():
    for name, method, width, classes, form, usual in CALLS:
        check = {"fit": same_fit, "transform": same_scores}.get(method, same_outputs)
        peer = MODELS[name][2].replace("ikpls", "ikpls" if method == "fit" else "NumPy")
        shape = title(f"{width} columns", f"{classes} classes", form)
        build = partial(called, name, method, width, classes, form)
        yield Case(f"model {name}.{method}, {shape}", peer, usual, build, check)
    for width, usual in ((5000, 60), (37, 2000)):
        name = f"model OLDA.fit_transform, {width} columns"
        yield Case(name, "SciPy", usual, partial(olda, width), same_scores)
    yield Case("model PLS.q_residuals, 333 columns", "NumPy", 500, pls_diagnostics)
    yield Case("model CARS.fit, 77 columns", "NumPy", 100, cars, partial(np.isclose, rtol=0.5))
    for width, usual in ((2, 500), (5000, 60)):
        name = f"model GRNNClassifier, fit and predict_proba, {width} columns"
        yield Case(name, "torch", usual, partial(grnn, width), EQUAL)
    yield Case("model GRNNRegressor.leave_one_out, 13 columns", "torch", 300, grnn_leave_one_out)
    for cell, sensors, classes in (("relu", 13, 2), ("lstm", 2, 50)):
        name = f"model RNNClassifier.predict_proba, {cell}, {sensors} sensors, {classes} classes"
        yield Case(name, "torch", 300, partial(rnn_predict, cell, sensors, classes), ROUGHLY)
    yield Case("model RNNClassifier.fit", "torch", 100, rnn_fit, partial(np.allclose, atol=0.15))
    yield Case("model rnn_loss", "torch", 200, rnn_loss, ROUGHLY)
