"""The estimators' other methods, Pipelines and recipes. A size is a number of rows."""

import warnings
from functools import partial

import numpy as np
from scipy.signal import savgol_filter
from scipy.special import softmax
from sklearn.cross_decomposition import PLSRegression
from sklearn.ensemble import VotingClassifier
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GridSearchCV, KFold, ParameterGrid, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC

import swarmfit as sf
from swarmfit.evaluation import hold_out
from tests.reference.odhs import OnSVC
from tests.reference.spectra import dealt_folds
from tests.simulated import blobs, spectra

from ._breadth_case import FORMS, ROUGHLY, Case, mostly_equal
from ._breadth_models import signs
from ._breadth_steps import snv
from ._grnn_peers import torch_leave_one_out, torch_predict
from .chemometrics import libsvm_predict, numpy_fit, peer_cars, peer_fitness
from .rnn import problem


def fitted_quietly(model, X, y):
    """scikit-learn has deprecated the probabilities of SVC."""
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        return model.fit(X, y)


def same_winners(ours, theirs):
    """Each side calibrates in its own way."""
    return mostly_equal(ours.argmax(axis=1), theirs.argmax(axis=1))


def probabilities(kind, rows):
    X, y = blobs(max(rows, 300), 37, 5)
    train, y, new = X[:300], y[:300], X[:rows]
    if kind == "KELMClassifier":
        ours = sf.KELMClassifier(100, 1 / 37).fit(train, y)
        ridge = KernelRidge(alpha=0.01, kernel="rbf", gamma=1 / 37).fit(train, signs(y))
        return partial(ours.predict_proba, new), lambda: softmax(5 * ridge.predict(new), axis=1)
    gammas = {"wide": 0.01, "narrow": 0.03}
    svms = [(name, sf.SVMClassifier(10, gamma=g, probability=True)) for name, g in gammas.items()]
    svcs = [(name, SVC(C=10, gamma=g, probability=True)) for name, g in gammas.items()]
    pair = svms[0][1], svcs[0][1]
    if kind == "BlendClassifier":
        pair = sf.BlendClassifier(svms), VotingClassifier(svcs, voting="soft")
    return [partial(fitted_quietly(model, train, y).predict_proba, new) for model in pair]


def hotelling(rows):
    X, y = spectra(max(rows, 100), 333)
    model = sf.PLS(8).fit(X, y)
    R = model.x_rotations_ / model.transform(X).std(axis=0, ddof=1)
    offset, new = X.mean(axis=0) @ R, X[:rows]

    def peer():
        scores = new @ R - offset
        return np.einsum("ij,ij->i", scores, scores)

    return partial(model.hotelling_t2, new), peer


def selection(rows):
    X, y = spectra(max(rows, 100), 333)
    model, new = sf.CARS().fit(X[:100], y[:100]), X[:rows]
    return partial(model.transform, new), partial(new.take, model.get_support(indices=True), axis=1)


def tuned_grnn(rows):
    """Each side tries 24 spreads, and predicts its own rows."""
    X = blobs(rows, 5)[0]
    y, spreads = np.sin(X[:, 0]), np.geomspace(0.3, 6, 24)

    def peer():
        return torch_predict(X, y, X, spreads[np.nanargmin(torch_leave_one_out(X, y, spreads))])

    return lambda: sf.GRNNRegressor().fit(X, y).predict(X), peer


def online_step(rows):
    """Fit, then predict a pool, ask for one of its labels and learn it."""
    X, y = blobs(rows + 60, 13, 5, separation=2)
    X = StandardScaler().fit_transform(X)
    train, pool = (X[30:], y[30:]), (X[:30], y[:30])

    def ours():
        model = sf.ODHSClassifier().fit(*train)
        predicted, asked = model.predict(pool[0]), model.query(pool[0])
        model.partial_fit(pool[0][asked], pool[1][asked])
        return predicted

    return ours, lambda: OnSVC(1000, 1e-3).fit(*train).step(*pool)[0]


def rnn_gradient(count):
    import torch

    X, y, (weights,) = problem(23, 45, population=1, count=count)
    loss = sf.RNNLoss(X, y, hidden_size=23)
    module = sf.RNNClassifier(23, "relu", weights, 0, scale=False).fit(X, y).to_torch()
    X, y = torch.tensor(X), torch.tensor(y)

    def peer():
        module.zero_grad()
        logits = module.output(module.rnn(X)[0][:, -1])
        torch.nn.functional.cross_entropy(logits, y).backward()
        return module.output.bias.grad.numpy()

    return lambda: loss.gradient(weights)[-4:], peer


def rastrigin(points):
    f = sf.functions.Rastrigin(13)
    X, optimum = np.random.default_rng(0).uniform(-5, 5, (points, 13)), f.optimum

    def peer():
        Z = X - optimum
        return 130 + (Z * Z - 10 * np.cos(2 * np.pi * Z)).sum(axis=1)

    return partial(f, X), peer


def pipeline(method, rows):
    X, y = spectra(max(rows, 30), 333)
    X, y = FORMS["DataFrame"](X), y + X[:, 90]
    ours = make_pipeline(sf.SNV(), sf.SavitzkyGolay(11, 2, 1), sf.PLSRegressor(5))
    steps = FunctionTransformer(lambda X: savgol_filter(snv(np.asarray(X)), 11, 2, 1))
    models, new = (ours, make_pipeline(steps, PLSRegression(5, scale=False))), X[:rows]
    if method == "fit":
        return [lambda model=model: model.fit(X, y)[-1].coef_ for model in models]
    return [partial(model.fit(X, y).predict, new) for model in models]


def foreign_search(rows):
    """Both sides spend nearly all their time in the same estimator."""
    X, y = blobs(rows + 20, 13)
    arguments = SVC(), {"gamma": [0.003, 0.01, 0.03]}
    ours = sf.SwarmSearchCV(*arguments, method="grid", cv=KFold(3))
    theirs = GridSearchCV(*arguments, cv=KFold(3))
    return lambda: ours.fit(X, y).best_score_, lambda: theirs.fit(X, y).best_score_


def split(rows):
    y = np.arange(rows) % 5
    peer = partial(train_test_split, np.arange(rows), stratify=y, random_state=0)
    return lambda: len(hold_out(y)[1]), lambda: len(peer()[1])


def paper_recipe(rows):
    """The peer scores the same candidates on the same splits."""
    X, y = spectra(rows + 60, 77, classes=2, contrast=0.07)
    model = sf.recipe("pso-pls-olda-svm", population=6, max_evals=6, cv=5).fit(X, y)
    peer = partial(peer_fitness, X, y, model.search_.cv, numpy_fit, libsvm_predict)
    candidates = model.cv_results_["params"]
    return lambda: model.fit(X, y).cv_results_["mean_test_score"], partial(peer, candidates)


def cars_recipe(rows):
    """Each side selects wavelengths in each of 3 folds and on all rows, and tries 12 settings."""
    X, y = spectra(rows + 40, 77, classes=2)
    y = snv(X)[:, 30:40].sum(axis=1)
    ours = sf.recipe("cars-ngo-kelm", population=6, max_evals=12, cv=3)
    grid = ParameterGrid({"alpha": [1e-5, 1e-3, 0.1], "gamma": [1e-3, 0.01, 0.1, 1]})

    def scores(Z, train, test, candidates):
        subsets = peer_cars(Z[train], y[train, None], dealt_folds(y[train], 5), numpy_fit)
        Z, models = (
            Z[:, subsets[min(subsets)]],
            (KernelRidge(kernel="rbf", **c) for c in candidates),
        )
        return [model.fit(Z[train], y[train]).score(Z[test], y[test]) for model in models]

    def peer():
        Z, every = snv(X), np.arange(len(y))
        best = np.mean([scores(Z, *fold, grid) for fold in dealt_folds(y, 3)], axis=0).argmax()
        return scores(Z, every, every, [grid[best]])[0]

    return lambda: ours.fit(X, y).score(X, y), peer


def cases():
    peers = {
        "KELMClassifier": "KernelRidge",
        "SVMClassifier": "SVC",
        "BlendClassifier": "VotingClassifier",
    }
    for kind, peer in peers.items():
        name = f"method {kind}.predict_proba, 37 columns, 5 classes"
        yield Case(name, peer, 500, partial(probabilities, kind), same_winners)
    yield Case("method PLS.hotelling_t2, 333 columns", "NumPy", 500, hotelling)
    yield Case("method CARS.transform, 333 columns", "NumPy", 500, selection)
    alike = partial(np.allclose, atol=0.1)
    yield Case("method GRNNRegressor, tuned, 5 columns", "torch", 200, tuned_grnn, alike)
    yield Case("method ODHSClassifier, fit, query and learn", "SVC", 40, online_step, mostly_equal)
    yield Case("method RNNLoss.gradient", "torch", 200, rnn_gradient, ROUGHLY)
    yield Case("method functions.Rastrigin, 13-D", "NumPy", 1000, rastrigin)
    for method in ("fit", "predict"):
        name = f"method Pipeline.{method}, SNV, filter and PLS, 333 columns, DataFrame"
        yield Case(name, "SciPy, scikit-learn", 300, partial(pipeline, method), ROUGHLY)
    yield Case("method SwarmSearchCV of an SVC", "GridSearchCV", 100, foreign_search)
    yield Case("method hold_out", "train_test_split", 1000, split)
    yield Case("method recipe pso-pls-olda-svm", "NumPy, libsvm", 100, paper_recipe, alike)
    yield Case("method recipe cars-ngo-kelm", "NumPy, KernelRidge", 50, cars_recipe, alike)
