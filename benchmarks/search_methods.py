"""Which method finds the best settings in a model search, at the default budget and a small one.

A figure is the mean over seeds of the best cross-validated score: accuracy, or R² for numbers. It
compares optimisers, and flatters the models. The seed also shuffles the folds.
"""

import time
from functools import cache, partial

import numpy as np
from scipy.stats import rankdata
from sklearn.model_selection import KFold
from sklearn.pipeline import Pipeline

import swarmfit as sf

from .harness import Quality, load_data

METHODS = ("auto", "pso", "ngo", "jso", "cmaes", "random")
SEEDS = range(12)
MOST_ROWS, MOST_COLUMNS = 150, 128
SCALINGS = [sf.SNV(), sf.Standardize(), "passthrough"]


def kelm():
    space = {"C": sf.Real(1, 1e10, log=True), "gamma": sf.Real(1e-5, 10, log=True)}
    steps = [("scale", sf.Standardize()), ("kelm", sf.KELMClassifier())]
    return Pipeline(steps), {f"kelm__{name}": each for name, each in space.items()}


def pls_svm():
    steps = [("scale", sf.SNV()), ("pls", sf.PLS()), ("whiten", sf.Standardize())]
    return Pipeline([*steps, ("svm", sf.SVMClassifier())]), {
        "scale": SCALINGS,
        "pls__n_components": sf.Integer(1, 25),
        "svm__C": sf.Real(0.1, 1e3, log=True),
        "svm__gamma": sf.Real(1e-4, 1, log=True),
    }


def filtered(last, space):
    steps = [("filter", sf.SavitzkyGolay(5, 2)), ("scale", sf.SNV()), ("last", last)]
    return Pipeline(steps), {
        "filter__window_length": sf.Integer(5, 31, step=2),
        "filter__deriv": [0, 1, 2],
        "scale": SCALINGS,
        **{f"last__{name}": each for name, each in space.items()},
    }


def filtered_pls():
    return filtered(sf.PLSRegressor(), {"n_components": sf.Integer(1, 25)})


def filtered_kelm():
    space = {"C": sf.Real(1, 1e10, log=True), "gamma_factor": sf.Real(1e-5, 10, log=True)}
    return filtered(sf.KELMRegressor(gamma="median"), space)


SEARCHES = [
    ("gas_drift", kelm),
    ("chickpea", kelm),
    ("chickpea", pls_svm),
    ("tablets", pls_svm),
    ("wheat_kernels", filtered_pls),
    ("tablet_assay", filtered_pls),
    ("wheat_kernels", filtered_kelm),
    ("gasoline", filtered_kelm),
]


@cache
def measured(name, build, budget):
    """The best scores and the CPU seconds, each with a row per method and a column per seed."""
    data = load_data(name)
    rows = np.random.default_rng(0).permutation(len(data["y"]))[:MOST_ROWS]
    X, y = data["X"][rows, :: -(-data["X"].shape[1] // MOST_COLUMNS)], data["y"][rows]

    def run(method, seed):
        folds = KFold(5, shuffle=True, random_state=seed)
        search = sf.SwarmSearchCV(*build(), method=method, cv=folds, random_state=seed, n_jobs=1)
        search.set_params(max_evals=budget)
        start = time.process_time()
        return search.fit(X, y).best_score_, time.process_time() - start

    return np.transpose([[run(method, seed) for method in METHODS] for seed in SEEDS])


def by_method(figures, what):
    pairs = zip(METHODS, figures, strict=True)
    return [Quality(figure, label=f"{method}, {what}") for method, figure in pairs]


def one_search(name, build):
    return by_method(measured(name, build, 300)[0].mean(axis=1), "score")


def all_searches(budget):
    scores, seconds = np.concatenate([measured(*search, budget) for search in SEARCHES], axis=2)
    return [
        *by_method(rankdata(-scores.round(9), axis=0).mean(axis=1), "mean rank"),
        *by_method(100 * (scores.max(axis=0) - scores).mean(axis=1), "points behind the best"),
        *by_method(seconds.mean(axis=1), "CPU seconds"),
    ]


def rows():
    for name, build in SEARCHES:
        yield f"{name}, {build.__name__}, 300 proposals", partial(one_search, name, build)
    for budget in (300, 48):
        yield f"all searches, {budget} proposals", partial(all_searches, budget)
