"""A race of KELMs on many versions of a table, judged by exact held-out outputs."""

from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

import numpy as np
from sklearn.pipeline import Pipeline

from .._blas import single_threaded_blas
from .._core import search as core
from .._input import Targets, as_group_numbers
from .._progress import counted, portion
from .._threads import thread_count
from ._candidates import Tuned, column_ranges, kelm_fronts, preprocessing_in, transformed
from ._parts import Steps, kelm
from ._problem import TuningProblem
from ._series_candidates import series_fronts

# Over the median squared distance. The first is all but a linear model.
_GAMMAS = (1e-5, 1e-3, 0.02, 0.15, 0.6, 2.0, 6.0)
# A narrow kernel falls to the mean beyond its rows, where a calibration must still hold.
_CALIBRATION_GAMMAS = _GAMMAS[:4]
_FIRST_GAMMA = 2
_CS_FOR_NUMBERS, _CS_FOR_CLASSES = np.logspace(-1, 12, 27), np.logspace(-1, 10, 12)
_HEAT_ROWS, _MOST_WITHOUT_HEAT = 90, 120
_SEMIFINALISTS, _FINALISTS, _REFINED = 5, 4, 2


class _Result(NamedTuple):
    c: float
    loss: float
    outputs: np.ndarray


class _Heat:
    """The results on one set of rows, by front and place among the gammas."""

    def __init__(self, problem: TuningProblem, fronts: dict[str, Steps], gammas: tuple) -> None:
        self._X, self._fronts, self._gammas = problem.X, fronts, gammas
        self._cs = _CS_FOR_CLASSES if problem.classifies else _CS_FOR_NUMBERS
        groups = as_group_numbers(problem.groups, len(problem.y))
        targets = Targets(labels=problem.y) if problem.classifies else Targets(numbers=problem.y)
        self._targets = targets._replace(groups=groups)
        self._distances: dict[str, np.ndarray] = {}
        self.results: dict[str, dict[int, _Result]] = {}

    def run(self, entries: Iterable[tuple[str, int]]) -> None:
        new = [(name, at) for name, at in entries if at not in self.results.get(name, ())]
        kernels = [(self._distances_after(name), self._gammas[at]) for name, at in counted(new)]
        found = core.best_ridges(kernels, self._targets.arrays, self._cs, thread_count(None))
        for (name, at), result in zip(new, found, strict=True):
            c, loss, outputs = result
            if self._targets.numbers.size:
                # A few large residuals would decide a ranking by squares.
                loss = float(np.abs(outputs - self._targets.numbers).mean())
            self.results.setdefault(name, {})[at] = _Result(c, loss, outputs)

    def refine(self, count: int) -> None:
        """Give the leaders the gammas on either side of their best."""
        self.run(
            (name, beside)
            for name, at in self.leaders(count)
            for beside in (at - 1, at + 1)
            if 0 <= beside < len(self._gammas)
        )

    def leaders(self, count: int | None = None) -> list[tuple[str, int]]:
        best = [
            min((result.loss, name, at) for at, result in own.items())
            for name, own in self.results.items()
        ]
        return [(name, at) for _, name, at in sorted(best)[:count]]

    def _distances_after(self, name: str) -> np.ndarray:
        if name not in self._distances:
            table = transformed(self._fronts[name], self._X)
            self._distances[name] = core.relative_distances(table, thread_count(None))
        return self._distances[name]


def _of_different_preprocessing(entries: list[tuple[str, int]]) -> list[tuple[str, int]]:
    """The first of each: a front errs much as its twin with z-scores does."""
    firsts: dict[str, tuple[str, int]] = {}
    for name, at in entries:
        firsts.setdefault(preprocessing_in(name), (name, at))
    return list(firsts.values())


def _heats(
    problem: TuningProblem, fronts: dict[str, Steps], gammas: tuple, rng: np.random.Generator
) -> tuple[_Heat, _Heat]:
    """One on a part of the rows, where there are enough, and the final on all."""
    heat = final = _Heat(problem, fronts, gammas)
    if len(problem.y) > _MOST_WITHOUT_HEAT:
        few = problem.take(problem.sample(max(_HEAT_ROWS, 2 * len(problem.y) // 5), rng))
        if few.groups is None or len(np.unique(few.groups)) > 1:
            heat = _Heat(few, fronts, gammas)
    return heat, final


def race(problem: TuningProblem, spectral: bool, rng: np.random.Generator) -> list[Tuned]:
    """The best few of `kelm_fronts`, each with its KELM tuned, the best first.

    A row's outputs are from a fit without its group. Poor fronts drop out on a part of the rows.
    """
    calibrates = spectral and not problem.classifies
    fronts = kelm_fronts(problem.width, spectral)
    cuts = column_ranges(problem.width) if calibrates else {}
    gammas = _CALIBRATION_GAMMAS if calibrates else _GAMMAS
    heat, final = _heats(problem, fronts, gammas, rng)
    with single_threaded_blas:
        with portion(0, 0.3):
            heat.run((name, _FIRST_GAMMA) for name in fronts)
        with portion(0.3, 0.4):
            heat.refine(_SEMIFINALISTS)
        with portion(0.4, 0.45):
            heat.refine(_REFINED)
        whole = _of_different_preprocessing(heat.leaders())
        entries = []
        for (name, at), (cut, steps) in product(whole[:_REFINED], cuts.items()):
            fronts[f"{cut}, {name}"] = steps + fronts[name]
            entries.append((f"{cut}, {name}", at))
        with portion(0.45, 0.5):
            heat.run(entries)
        # On few rows, luck in a skewed target can hide the best preprocessing, so each goes on.
        with portion(0.5, 0.9):
            final.run(dict.fromkeys(heat.leaders(_FINALISTS) + (whole if calibrates else [])))
        with portion(0.9, 1):
            final.refine(1)
    return _finalists(problem, final, fronts, gammas)


def race_on_series(problem: TuningProblem, rng: np.random.Generator) -> list[Tuned]:
    """For classes all of `series_fronts`, since one that trails today may outlast drift."""
    fronts = series_fronts(problem, rng)
    gammas = _GAMMAS[1:-1]
    heat, final = _heats(problem, fronts, gammas, rng)
    with single_threaded_blas:
        with portion(0, 0.4):
            heat.run(product(fronts, range(len(gammas))))
        with portion(0.4, 0.8):
            final.run(heat.leaders(None if problem.classifies else _FINALISTS))
        with portion(0.8, 1):
            final.refine(_REFINED if problem.classifies else 1)
    return _finalists(problem, final, fronts, gammas)


def _finalists(
    problem: TuningProblem, final: _Heat, fronts: dict[str, Steps], gammas: tuple
) -> list[Tuned]:
    finalists = []
    for name, at in final.leaders():
        c, _, outputs = final.results[name][at]
        parameters = {"kelm__C": c, "kelm__gamma_factor": gammas[at]}
        model = Pipeline(fronts[name] + kelm(problem)).set_params(**parameters)
        finalists.append(Tuned(name, model, parameters, outputs))
    return finalists
