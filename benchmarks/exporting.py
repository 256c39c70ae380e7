"""Exported C against the models themselves: fitted on three rows in four, compared on all."""

import shutil
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import swarmfit as sf
from tests.export.compiled import Compiled

from .harness import Quality, Skip, load_data

CASES = {
    "corn": ("pls", "auto"),
    "wheat_kernels": ("pls", "cars-ngo-kelm"),
    "gasoline": ("pls", "ngo-kelm", "grnn"),
    "mayonnaise": ("pls", "pso-pls-olda-svm", "auto"),
    "gas_mixtures": ("abc-rnn", "odhs", "auto"),
}


def compared(name, recipe):
    if not shutil.which("gcc"):
        raise Skip("gcc is not installed")
    data = load_data(name)
    X, y = data["X"], data["y"]
    learned = np.arange(len(X)) % 4 > 0
    model = sf.recipe(recipe, **{"networks": 1} if recipe == "abc-rnn" else {})
    model.fit(X[learned], y[learned])
    with tempfile.TemporaryDirectory() as folder:
        compiled = Compiled(model, Path(folder))
    returned, out = compiled(X)
    if y.dtype.kind == "f":
        errors = np.abs(out - model.predict(X).reshape(out.shape)) / y.std(axis=0)
        agreement = Quality(100 * errors.max(), at_most=0.1, label="largest error, % of deviation")
    else:
        others = np.sum(model.classes_[returned] != model.predict(X))
        agreement = Quality(others, at_most=0, label=f"other classes in {len(X)}")
    needs, small = compiled.needs, recipe == "abc-rnn"
    return [
        agreement,
        Quality(needs.flash / 1000, at_most=32 if small else None, label="flash, kB"),
        Quality(
            needs.ram / 1000, at_most=2 if small else None, label=f"RAM, kB, {needs.precision}"
        ),
    ]


def rows():
    for name, recipes in CASES.items():
        for recipe in recipes:
            yield f"{name}, {recipe}", partial(compared, name, recipe)
