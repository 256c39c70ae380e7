"""KELM: the search per candidate, plain fits and predictions. The spectra are simulated."""

import subprocess
import sys
from functools import partial

import numpy as np
from scipy.linalg import lapack
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.model_selection import StratifiedKFold, cross_val_score

import swarmfit as sf
from tests.simulated import spectra

from .harness import Peer, Quality, Speed, Threads, close, load_data


def coded(y):
    return np.where(y[:, None] == np.unique(y), 1.0, -1.0)


def swarm_search(X, y, evaluations, n_jobs=1):
    width = X.var(axis=0).sum()
    space = {"C": sf.Real(1, 1e6, log=True), "gamma": sf.Real(0.01 / width, 1 / width, log=True)}
    search = sf.SwarmSearchCV(sf.KELMClassifier(), space, max_evals=evaluations, random_state=0)
    return search.set_params(n_jobs=n_jobs).fit(X, y).cv_results_


def kernel_ridge_scores(X, y, folds, candidates):
    T = coded(y)

    def accuracy(p, train, test):
        model = KernelRidge(alpha=1 / p["C"], kernel="rbf", gamma=p["gamma"])
        return np.mean(model.fit(X[train], T[train]).predict(X[test]).argmax(axis=1) == y[test])

    return [np.mean([accuracy(p, *fold) for fold in folds]) for p in candidates]


def one_cholesky_scorer(X, y, folds):
    """Held-out residuals from the diagonal blocks of the inverse. Distances are not timed."""
    order = np.concatenate([test for _, test in folds])
    ends = np.cumsum([len(test) for _, test in folds])
    blocks = [slice(end - len(test), end) for end, (_, test) in zip(ends, folds, strict=True)]
    distances = np.asfortranarray(euclidean_distances(X[order], squared=True))
    y, T, K = y[order], np.asfortranarray(coded(y[order])), np.empty_like(distances)

    def score(p):
        np.exp(np.multiply(distances, -p["gamma"], out=K), out=K)
        K.T.flat[:: len(K) + 1] += 1 / p["C"]
        factor, B, _ = lapack.dposv(K, T, lower=1, overwrite_a=1)
        # With K = L L', a diagonal block of K's inverse needs only its own columns of L's.
        inverse = lapack.dtrtri(factor, lower=1, overwrite_c=1)[0]
        for b in blocks:
            inverse[b, b] = np.tril(inverse[b, b])
        columns = ((b, inverse[b.start :, b]) for b in blocks)
        outputs = (T[b] - lapack.dposv(M.T @ M, B[b], lower=1)[1] for b, M in columns)
        hits = (out.argmax(axis=1) == y[b] for out, b in zip(outputs, blocks, strict=True))
        return sum(np.count_nonzero(hit) / len(hit) for hit in hits) / len(blocks)

    return lambda candidates: [score(p) for p in candidates]


def search_row(n, p, evaluations, sampled, targets):
    """Ours is a whole fit, splitting, distances and refit included; peers score its first few."""
    X, y = spectra(n, p, classes=5)
    folds = list(StratifiedKFold(5).split(X, y))
    candidates = swarm_search(X, y, evaluations)["params"]
    few, more = candidates[:sampled], candidates[: 5 * sampled]
    cholesky = partial(one_cholesky_scorer(X, y, folds), more)
    ridge = partial(kernel_ridge_scores, X, y, folds, few)
    return Speed(
        ours=lambda: swarm_search(X, y, evaluations)["mean_test_score"],
        peers=[
            Peer("scikit-learn KernelRidge", ridge, targets[0], per=len(few)),
            Peer("SciPy, one Cholesky", cholesky, targets[1], *targets[2:], per=len(more)),
        ],
        check=lambda ours, theirs: np.allclose(ours[: len(theirs)], theirs),
        per=len(candidates),
        flops=len(candidates) * 0.657 * n**3,
    )


def every_c_row(n, p):
    X, y = spectra(n, p, classes=5)
    gammas = np.logspace(-2, 0, 5) / X.var(axis=0).sum()
    space = {"C": np.logspace(0, 6, 30).tolist(), "gamma": gammas.tolist()}
    search = sf.SwarmSearchCV(sf.KELMClassifier(), space, method="grid", n_jobs=1)
    candidates = search.fit(X, y).cv_results_["params"]
    folds = list(StratifiedKFold(5).split(X, y))
    cholesky = partial(one_cholesky_scorer(X, y, folds), candidates[:30])
    return Speed(
        ours=lambda: search.fit(X, y).cv_results_["mean_test_score"],
        peers=[Peer("SciPy, one Cholesky", cholesky, 2, per=30)],
        check=lambda ours, theirs: np.allclose(ours[: len(theirs)], theirs),
        per=len(candidates),
    )


def threads_row():
    X, y = spectra(500, 256, classes=5)
    return Threads(lambda n_jobs: swarm_search(X, y, 300, n_jobs)["mean_test_score"], target=1.8)


def plain_row(n, p, queries):
    X, y = spectra(n + queries, p, classes=5)
    new, X, y, T = X[n:], X[:n], y[:n], coded(y[:n])
    ours, theirs = sf.KELMClassifier(100, 0.01), KernelRidge(0.01, kernel="rbf", gamma=0.01)
    if queries:
        ours.fit(X, y), theirs.fit(X, T)
        runs = partial(ours.decision_function, new), partial(theirs.predict, new)
    else:
        runs = (
            lambda: ours.fit(X, y).decision_function(X[:1]),
            lambda: theirs.fit(X, T).predict(X[:1]),
        )
    return Speed(runs[0], [Peer("scikit-learn KernelRidge", runs[1])], close(atol=1e-6))


def memory_row():
    code = """
import numpy as np, swarmfit as sf
peak = lambda: int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024
X, model = np.random.default_rng(0).random((10_000, 128)), sf.KELMClassifier()
before = peak()
model.fit(X, np.arange(10_000) % 5)
print((peak() - before) / 8e8)
"""
    return Quality(float(subprocess.check_output([sys.executable, "-c", code])), at_most=1.3)


def chickpea_row():
    data = load_data("chickpea")
    folds = StratifiedKFold(3, shuffle=True, random_state=0)
    scores = cross_val_score(sf.recipe("ngo-kelm"), data["X"], data["y"], cv=folds)
    return Quality(scores.mean(), at_least=0.94)


def rows():
    yield "search per candidate, 105 x 1845", partial(search_row, 105, 1845, 300, 10, (150, 2))
    yield "search per candidate, 500 x 256", partial(search_row, 500, 256, 300, 6, (14, 2))
    yield "search per candidate, 2000 x 128", partial(search_row, 2000, 128, 40, 1, (3.5, 1.3, 0.8))
    yield "search per candidate, 500 x 256, 30 Cs a gamma", partial(every_c_row, 500, 256)
    yield "search, 500 x 256, two threads", threads_row
    for n, p in ((70, 601), (900, 331), (4000, 13)):
        yield f"fit, {n} x {p}", partial(plain_row, n, p, 0)
    for queries in (1, 5000):
        yield f"predict {queries} from 900 x 331", partial(plain_row, 900, 331, queries)
    yield "peak memory of a fit in n x n matrices, n = 10,000", memory_row
    yield "ngo-kelm accuracy on chickpea, outer 3-fold", chickpea_row
