"""Optimisers, searches and other whole jobs."""

from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats
from scipy.stats import loguniform
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import classification_report, confusion_matrix
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    RandomizedSearchCV,
    cross_val_predict,
    cross_val_score,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import swarmfit as sf
from swarmfit import evaluation
from tests.simulated import blobs, drifting

from ._breadth_case import Case
from ._optimizer_peers import PygmoProblem, run_mealpy_ngo, run_pygmo
from .drift import on_svc


def minimize(method, dim, native, evaluations):
    import pygmo

    f = sf.functions.Ackley(dim, instance=0) if native else lambda x: x @ x
    bounds = [(-15, 30)] * dim
    problem = pygmo.ackley(dim) if native else PygmoProblem(f, bounds)
    ours = partial(sf.minimize, f, bounds, method=method, population=13, max_evals=evaluations)
    return lambda: ours(rng=0).nfev, lambda: run_pygmo(method, problem, 13, evaluations)[2]


def ask_and_tell(evaluations):
    bounds = [(-15, 30)] * 7

    def ours():
        optimizer = sf.NGO(bounds, population=13, max_evals=evaluations, rng=0)
        while not optimizer.done:
            optimizer.tell([x @ x for x in optimizer.ask()])
        return optimizer.result.nfev

    return ours, lambda: run_mealpy_ngo(lambda x: x @ x, bounds, 13, evaluations)[2]


def sweep(seeds):
    import pygmo

    f, method = sf.functions.Griewank(7), [("pso", {"population": 20})]
    return (
        lambda: sf.sweep([f], method, seeds, max_evals=1000)["nfev"],
        lambda: [run_pygmo("pso", pygmo.griewank(7), 20, 1000, s)[2] for s in range(seeds)],
    )


def compare(problems):
    """Five methods with 25 seeds on each problem."""
    cells = pd.MultiIndex.from_product([range(problems), list("abcde"), range(25)])
    runs = cells.to_frame(index=False, name=["problem", "method", "seed"])
    runs["fun"] = np.random.default_rng(0).random(len(runs))

    def with_scipy():
        values = runs.groupby(["problem", "method"])["fun"]
        summary = values.quantile([0, 0.25, 0.5, 0.75, 1]).unstack()
        summary = summary.join(values.agg(["size", "mean", "std"]))
        medians = summary[0.5].unstack().to_numpy().T
        stats.friedmanchisquare(*medians)
        return sorted(stats.wilcoxon(*pair).pvalue for pair in combinations(medians, 2))

    return lambda: sorted(sf.compare(runs).pairs["p"]), with_scipy


def search(classes, rows):
    X, y = blobs(rows + 10, 37, classes or 5, separation=0.4)
    grid = {"gamma": [0.003, 0.01, 0.03]}
    if classes:
        ours, theirs, scoring = sf.SVMClassifier(), SVC(break_ties=True), "accuracy"
    else:
        ours, theirs, scoring = sf.KELMRegressor(1), KernelRidge(kernel="rbf"), "r2"
    ours, theirs = make_pipeline(sf.Standardize(), ours), make_pipeline(StandardScaler(), theirs)
    settings = {"cv": KFold(3), "scoring": scoring}

    def space(pipeline):
        return {f"{pipeline.steps[-1][0]}__{name}": values for name, values in grid.items()}

    ours = sf.SwarmSearchCV(ours, space(ours), method="grid", **settings)
    theirs = GridSearchCV(theirs, space(theirs), **settings)
    return lambda: ours.fit(X, y).best_score_, lambda: theirs.fit(X, y).best_score_


def attribute_study(rows):
    X, y = blobs(rows + 10, 3)
    y, folds = y + X[:, 0], KFold(3)
    subsets = [[0], [1], [0, 1], [0, 2]]
    ours = partial(sf.attribute_study, X, y, sf.KELMRegressor(1, 0.3), subsets=subsets, cv=folds)
    score = partial(cross_val_score, KernelRidge(kernel="rbf", gamma=0.3), y=y, cv=folds)
    return (
        lambda: sorted(ours().subsets["score"]),
        lambda: sorted(score(X[:, columns]).mean() for columns in subsets),
    )


def evaluate(rows):
    X, y = blobs(rows + 50, 37, 5)

    def peer():
        predicted = cross_val_predict(SVC(), X, y, cv=3)
        SVC().fit(X, y), confusion_matrix(y, predicted)
        return classification_report(y, predicted, output_dict=True)["accuracy"]

    ours = partial(evaluation.evaluate, sf.SVMClassifier(), X, y, outer_folds=3)
    return lambda: ours().scores.accuracy, peer


def recipe(rows):
    """Each side tries 20 settings on 5 folds, and is scored on other rows."""
    X, y = blobs(rows + 250, 3)
    X, new, y, truth = X[200:], X[:200], X[200:, 0] + X[200:, 1], X[:200, 0] + X[:200, 1]
    ours = sf.recipe("ngo-kelm", preprocess="none", population=10, max_evals=20)
    space = {"alpha": loguniform(1e-8, 1), "gamma": loguniform(1e-3, 1)}
    theirs = RandomizedSearchCV(KernelRidge(kernel="rbf"), space, n_iter=20, random_state=0)
    return lambda: ours.fit(X, y).score(new, truth), lambda: theirs.fit(X, y).score(new, truth)


def replay(rows):
    stream = drifting(rows + 600, 13)
    ours = partial(sf.replay_drift, sf.ODHSClassifier(), *stream, warm_up=0, baselines=False)
    return lambda: ours().mean["model"], partial(on_svc, *stream[:2], stream[2] + 1)


def cases():
    same_budget = partial(np.allclose, rtol=0.1)
    for method, dim, native in (("pso", 2, True), ("gwo", 333, True), ("abc", 7, False)):
        name = f"workflow minimize, {method}, {dim}-D, {'Ackley' if native else 'Python function'}"
        yield Case(name, "pygmo", 2000, partial(minimize, method, dim, native), same_budget)
    yield Case("workflow NGO, ask and tell, 7-D", "mealpy", 2000, ask_and_tell, same_budget)
    yield Case("workflow sweep, 7-D", "pygmo", 30, sweep, same_budget)
    yield Case("workflow compare", "pandas, SciPy", 30, compare)
    for name, classes in (("KELM", 0), ("SVM, 2 classes", 2)):
        name, check = f"workflow SwarmSearchCV, {name}", partial(np.isclose, atol=0.02)
        yield Case(name, "GridSearchCV", 100, partial(search, classes), check)
    alike = partial(np.isclose, atol=0.05)
    yield Case("workflow attribute_study", "cross_val_score", 100, attribute_study)
    yield Case("workflow evaluate, SVM", "cross_val_predict", 200, evaluate, alike)
    yield Case("workflow recipe ngo-kelm", "RandomizedSearchCV", 50, recipe, alike)
    yield Case("workflow replay_drift", "SVC", 100, replay, partial(np.isclose, atol=0.15))
