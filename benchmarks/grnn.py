"""GRNN: fit and predict, and leave-one-out. The data is simulated."""

from functools import partial

import numpy as np

import swarmfit as sf

from ._grnn_peers import numba_predictor, torch_leave_one_out, torch_predict
from .harness import Peer, Speed, Threads, close


def problem(rows, queries, features, dtype="float64"):
    X, Q = np.split(
        np.random.default_rng(0).normal(size=(rows + queries, features)).astype(dtype), [rows]
    )
    return X, np.sin(X[:, 0]), Q, features**0.5 / 3


def predict(X, y, Q, spread, n_jobs=1):
    return sf.GRNNRegressor(spread, n_jobs=n_jobs).fit(X, y).predict(Q)


def predict_row(rows, queries, features, dtype, target=None):
    task = problem(rows, queries, features, dtype)
    if dtype == "float64":
        peer, check = Peer("tiled torch", partial(torch_predict, *task), target), close(atol=1e-10)
    else:
        peer, check = Peer("numba", partial(numba_predictor(), *task), target), close(atol=1e-4)
    flops = 2 * rows * queries * features if features > 100 else None
    return Speed(partial(predict, *task), [peer], check, flops=flops, dtype=dtype)


def leave_one_out_row(rows, features, target=None):
    X, y, _, spread = problem(rows, 0, features)
    spreads = spread * np.geomspace(0.4, 4, 20)
    return Speed(
        lambda: sf.GRNNRegressor().leave_one_out(X, y, spreads).errors,
        [Peer("symmetric torch", partial(torch_leave_one_out, X, y, spreads), target)],
        close(),
    )


def rows():
    for dtype, features, target in [
        ("float64", 4, 3),
        ("float64", 128, 1.3),
        ("float32", 4, 1),
        ("float32", 128, 1),
    ]:
        yield (
            f"10,000 x 10,000, {features} features, {dtype}",
            partial(predict_row, 10_000, 10_000, features, dtype, target),
        )
    yield "700 x 300, 1845 features, float64", partial(predict_row, 700, 300, 1845, "float64")
    yield "leave-one-out, 20 spreads, 2000 x 4", partial(leave_one_out_row, 2000, 4, 3)
    yield "leave-one-out, 20 spreads, 2000 x 128", partial(leave_one_out_row, 2000, 128, 3)
    yield (
        "10,000 x 10,000, 16 features, two threads",
        lambda: Threads(partial(predict, *problem(10_000, 10_000, 16))),
    )
