"""Optimisers pickled by version 0.1.0 go on. `pickle_all`, run with that version, made the file."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import swarmfit as sf

FILE = Path(__file__).with_name("format_1.pickle")
NAMES = ["ABC", "PSO", "GWO", "NGO"]


def value(point):
    if isinstance(point, dict):
        return np.log10(point["c"]) ** 2 + (point["n"] - 5) ** 2 + (point["kind"] != "b")
    return ((point - 1) ** 2).sum()


def step(optimizer):
    optimizer.tell([value(point) for point in optimizer.ask()])


def pickle_all():
    space = {"c": sf.Real(0.01, 10, log=True), "n": sf.Integer(3, 7), "kind": sf.Choice(["a", "b"])}
    start = {"c": 0.3, "n": 7, "kind": "a"}
    saved = {}
    for name in NAMES:
        for moment, bounds, x0, steps in [
            ("between steps", [(-2, 3)] * 2, None, 4),
            ("asked", [(-2, 3)] * 2, [0.1, 0.2], 4),
            ("first asked", space, start, 0),
            ("dict asked", space, start, 3),
        ]:
            optimizer = getattr(sf, name)(bounds, x0=x0, population=6, max_evals=1500, rng=3)
            for _ in range(steps):
                step(optimizer)
            if moment.endswith("asked"):
                optimizer.ask()
            state, result = pickle.dumps(optimizer), dict(optimizer.result)
            points = optimizer.ask()
            step(optimizer)
            saved[name, moment] = state, result, points, dict(optimizer.result)
    FILE.write_bytes(pickle.dumps(saved))


@pytest.mark.parametrize("moment", ["between steps", "asked", "first asked", "dict asked"])
@pytest.mark.parametrize("name", NAMES)
def test_an_old_pickle_goes_on(name, moment):
    state, result, points, next_result = pickle.loads(FILE.read_bytes())[name, moment]
    optimizer = pickle.loads(state)
    assert type(optimizer) is getattr(sf, name)
    np.testing.assert_equal({key: optimizer.result[key] for key in result}, result)
    if moment.endswith("asked"):
        optimizer.tell([value(point) for point in points])
        for key in ("fun", "nfev", "history", "population_values"):
            np.testing.assert_allclose(optimizer.result[key], next_result[key], rtol=1e-12)
    elif name in ("ABC", "PSO"):
        # The odd particles of PSO meet walls otherwise, and GWO and NGO draw other numbers.
        np.testing.assert_allclose(optimizer.ask()[::2], points[::2], rtol=1e-12)
    while not optimizer.done:
        step(optimizer)
    assert optimizer.result.nfev == 1500
    assert optimizer.result.fun == value(optimizer.result.x) < 1e-3
