"""Searches among subsets: their quality beside a (1+1) algorithm, and `SwarmSelector`'s speed."""

from functools import cache, partial

import numpy as np
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline

import swarmfit as sf
from tests.simulated import spectra

from .harness import Peer, Quality, Speed, load_data

SEEDS = range(25)


def one_plus_one(fun, n, size, evaluations, seed):
    """Flips each bit with probability 1 / n, and at least one; at a fixed size it swaps.

    It is charged only for subsets that it has not seen.
    """
    rng = np.random.default_rng(seed)
    mask = rng.random(n) < 0.5 if size is None else rng.permutation(n) < size
    seen = {mask.tobytes(): (best := fun(mask))}
    while len(seen) < evaluations:
        trial = mask.copy()
        if size is None:
            trial ^= rng.random(n) < 1 / n
        else:
            for _ in range(1 + rng.poisson(0.5)):
                trial[[rng.choice(np.flatnonzero(side)) for side in (trial, ~trial)]] = False, True
        if (key := trial.tobytes()) not in seen:
            seen[key] = fun(trial)
        if seen[key] <= best:
            mask, best = trial, seen[key]
    return best


@cache
def cancer():
    X, y = load_breast_cancer(return_X_y=True)
    return (X - X.mean(axis=0)) / X.std(axis=0), y


def ridge_errors():
    """The 5-fold error rate of a ridge classifier on the breast cancer data."""
    X, y = cancer()
    splits = list(KFold(5, shuffle=True, random_state=0).split(X))
    X, sign = np.c_[X, np.ones(len(X))], 2.0 * y - 1
    grams = np.array([X[train].T @ X[train] + np.eye(31) for train, _ in splits])
    crosses = np.array([X[train].T @ sign[train] for train, _ in splits])
    fold_of = np.empty(len(X), int)
    for k, (_, test) in enumerate(splits):
        fold_of[test] = k

    def errors(mask):
        kept = np.r_[mask, True]
        weights = np.linalg.solve(grams[:, kept][:, :, kept], crosses[:, kept, None])[..., 0]
        return np.mean((X[:, kept] * weights[fold_of]).sum(axis=1) * sign < 0)

    return errors


def information_criterion():
    """The BIC of a linear model of the same data."""
    X, y = cancer()
    gram, cross, total = X.T @ X, X.T @ y, len(y) * y.var()

    def bic(mask):
        explained = cross[mask] @ np.linalg.solve(gram[mask][:, mask], cross[mask])
        return len(y) * np.log((total - explained) / total) + mask.sum() * np.log(len(y))

    return bic


def spin_glass(n):
    pairs = np.random.default_rng(0).normal(size=(n, n))
    return lambda mask: (2.0 * mask - 1) @ pairs @ (2.0 * mask - 1)


def knapsack(n):
    rng = np.random.default_rng(0)
    weights = rng.uniform(1, 100, n)
    values, limit = weights + rng.uniform(0, 30, n), weights.sum() / 3
    return lambda mask: excess if (excess := weights @ mask - limit) > 0 else -values @ mask


def medians(n):
    """The distance from each of n places to the nearest chosen one."""
    places = np.random.default_rng(0).random((n, 2))
    distances = np.linalg.norm(places[:, None] - places, axis=2)
    return lambda mask: distances[mask].min(axis=0).sum()


def quality_row(make, n, size=None, evaluations=1000):
    fun, repeats = make(), 0

    def ours(seed, method="auto"):
        nonlocal repeats
        seen = set()
        result = sf.minimize(
            lambda mask: seen.add(mask.tobytes()) or fun(mask),
            sf.Subset(n, size),
            method=method,
            max_evals=evaluations,
            rng=seed,
        )
        repeats += result.nfev - len(seen)
        return result.fun

    theirs = np.mean([one_plus_one(fun, n, size, evaluations, seed) for seed in SEEDS])
    beside = {"peer": "(1+1) with bit flips", "peer_value": theirs}
    found = [Quality(np.mean([*map(ours, SEEDS)]), at_most=theirs, label="auto", **beside)]
    for method in ("pso", "abc", "gwo", "ngo"):
        found.append(Quality(np.mean([ours(seed, method) for seed in SEEDS]), label=method))
    return [*found, Quality(repeats, at_most=0, label="subsets scored twice")]


def ikpls_scores(folds, masks):
    from ikpls.numpy import PLS

    model = PLS(center_X=False, center_Y=False, scale_X=False, scale_Y=False, copy=False)
    scores = np.zeros(len(masks))
    for i, mask in enumerate(masks):
        for train, y_train, test, y_test in folds:
            model.fit(train[mask].T, y_train, 10)
            errors = model.predict(test[mask].T, 10) - y_test
            scores[i] -= np.mean(errors**2) / len(folds)
    return scores


def speed_row(intervals, targets=1):
    X = spectra(200, 700)[0]
    y = X[:, 100 : 100 + 50 * targets : 50] - X[:, [400]]
    y += np.random.default_rng(0).normal(0, 0.05, y.shape)
    splits = list(KFold(5, shuffle=True, random_state=0).split(X))
    # The peer's folds are cut and centred once, and stored by columns.
    folds = []
    for train, test in splits:
        columns, centred = (X - X[train].mean(axis=0)).T, y - y[train].mean(axis=0)
        parts = columns[:, train], centred[train], columns[:, test], centred[test]
        folds.append([np.ascontiguousarray(part) for part in parts])
    # Both sides score subsets of half the columns.
    units = intervals or 700
    selector = sf.SwarmSelector(
        sf.PLSRegressor(10),
        intervals=intervals,
        size=units // 2,
        max_evals=400,
        cv=splits,
        scoring="neg_mean_squared_error",
        n_jobs=1,
    )
    rng = np.random.default_rng(0)
    masks = [selector.fit(X, y).support_]
    masks += [(rng.permutation(units) < units // 2).repeat(700 // units) for _ in range(19)]
    return Speed(
        lambda: selector.fit(X, y).criterion_,
        [Peer("ikpls", partial(ikpls_scores, folds, masks), target=10, per=len(masks))],
        lambda ours, theirs: np.isclose(ours, theirs[0], rtol=1e-6),
        per=400,
    )


def held_out_row(name, target):
    """RMSE in 5 outer folds, in each of which the selection is made anew."""
    data = load_data(name)
    X, y = data["X"], data["y"].reshape(len(data["X"]), -1)[:, target]
    model, outer = sf.PLSRegressor(10), KFold(5, shuffle=True, random_state=0)

    def rmse(*steps):
        predicted = cross_val_predict(make_pipeline(*steps, model), X, y, cv=outer)
        return np.sqrt(np.mean((predicted - y) ** 2))

    beside = {"peer": "all columns", "peer_value": rmse()}
    return [
        Quality(rmse(sf.SwarmSelector(model, intervals=count)), label=label, **beside)
        for count, label in ((20, "20 intervals"), (None, "single columns"))
    ]


def rows():
    yield "mean best of 30 columns, error rate", partial(quality_row, ridge_errors, 30)
    yield "mean best of 30 columns, BIC", partial(quality_row, information_criterion, 30)
    yield "mean best of 5 of 30 columns, BIC", partial(quality_row, information_criterion, 30, 5)
    yield "mean best of 30 spins", partial(quality_row, partial(spin_glass, 30), 30)
    yield "mean best of 100 spins", partial(quality_row, partial(spin_glass, 100), 100)
    yield "mean best of 100 in a knapsack", partial(quality_row, partial(knapsack, 100), 100)
    yield "mean best of 10 of 100 places", partial(quality_row, partial(medians, 100), 100, 10)
    yield "a subset for PLS, 200 x 700", partial(speed_row, None)
    yield "a subset for PLS, 200 x 700, 20 intervals", partial(speed_row, 20)
    yield "a subset for PLS, 200 x 700, 3 targets", partial(speed_row, None, 3)
    yield "held-out RMSE, corn moisture", partial(held_out_row, "corn", 0)
    yield "held-out RMSE, corn protein", partial(held_out_row, "corn", 2)
    yield "held-out RMSE, gasoline", partial(held_out_row, "gasoline", 0)
