"""Random classes on simulated rows that belong together: how often the interval holds chance."""

from functools import partial

import numpy as np

import swarmfit as sf
from swarmfit.evaluation import evaluate
from swarmfit.io import Dataset

from .harness import Quality

SEEDS = range(20)


def scanned(samples, noise, rng, *, named=False):
    count = samples.max() + 1
    X = rng.normal(size=(count, 30))[samples] + rng.normal(0, noise, (len(samples), 30))
    y = rng.permutation(np.resize(["tea", "rum"], count))[samples]
    return Dataset(X, y, ids=samples if named else None)


def dated(rng):
    """Each class has a course of its own on each of eight days."""
    sittings = np.arange(16).repeat(4)
    X = rng.uniform(10, 20, (16, 12, 3))[sittings] + rng.normal(0, 0.1, (64, 12, 3))
    return Dataset(X, np.array(["tea", "rum"])[sittings % 2], dates=(sittings // 2).astype(str))


def chance(make, recipe):
    made = (make(np.random.default_rng(seed)) for seed in SEEDS)
    scores = [evaluate(sf.recipe(recipe), data).scores for data in made]
    low, high = np.transpose([each.accuracy_interval for each in scores])
    return [
        Quality(np.mean([each.accuracy for each in scores]), at_most=0.6, label="accuracy"),
        Quality(np.mean((low <= 0.5) & (high >= 0.5)), at_least=0.9, label="intervals with 0.5"),
    ]


def rows():
    for count, scans in ((60, 3), (8, 10), (12, 25)):
        make = partial(scanned, np.arange(count).repeat(scans), 0.05)
        yield f"{count} samples of {scans} scans", partial(chance, make, "grnn")
    make = partial(scanned, np.tile(np.arange(60), 3), 0.8, named=True)
    yield "noisy scans in rounds, with ids", partial(chance, make, "grnn")
    yield "recordings on eight dates", partial(chance, dated, "odhs")
