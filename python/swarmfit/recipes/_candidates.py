"""The pipelines that the recipe "auto" tunes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from ..models import SVMClassifier
from ..optimize import Integer, Real
from ..spectra import (
    LDA,
    PLS,
    SNV,
    PLSRegressor,
    SavitzkyGolay,
    Standardize,
    WavelengthRange,
    derivative_windows,
)
from ._parts import Steps, kelm, target_kind
from ._problem import TuningProblem

_SUPERVISED_FRONTS = 2
_FEWEST_TO_CUT = 20


class Candidate(NamedTuple):
    name: str
    model: Pipeline
    space: dict


class Tuned(NamedTuple):
    name: str
    model: Pipeline
    parameters: dict
    # Held out, as `member_outputs` gives them.
    outputs: np.ndarray


def kelm_fronts(width: int, spectral: bool) -> dict[str, Steps]:
    """What may stand before a table's KELM without seeing the targets, by the pipeline's name."""
    fronts = _spectral_fronts(width) if spectral else {"": []}
    return {
        _joined(front, scaling, "KELM"): steps + scale
        for front, steps in fronts.items()
        for scaling, scale in (("", []), ("z-scores", [("scale", Standardize())]))
    }


def preprocessing_in(name: str) -> str:
    """The name of one of `kelm_fronts`, up to its scaling."""
    return name.removesuffix("KELM").removesuffix("z-scores, ").removesuffix(", ")


def column_ranges(width: int) -> dict[str, Steps]:
    """A spectrum without a quarter at either end, which is often noisy, and three halves of it."""
    if width < _FEWEST_TO_CUT:
        return {}
    quarters = ((0, 3), (1, 4), (0, 2), (1, 3), (2, 4))
    bounds = [(first * width // 4, last * width // 4 - 1) for first, last in quarters]
    # The axis is stated, or a DataFrame's headings would become it.
    return {
        f"columns {low} to {high}": [("range", WavelengthRange(low, high, np.arange(width)))]
        for low, high in bounds
    }


def supervised(problem: TuningProblem, spectral: bool, leaders: list[Tuned]) -> Iterator[Candidate]:
    """The pipelines that need folds, after the preprocessing of the best KELMs."""
    fronts = {
        preprocessing_in(each.name): [step for step in each.model.steps[:-1] if step[0] != "scale"]
        for each in leaders
    }
    for front, steps in list(fronts.items())[:_SUPERVISED_FRONTS]:
        families = _families(problem, transformed(steps, problem.X[:1]).shape[1], spectral)
        for family, (model, space) in families.items():
            yield Candidate(_joined(front, family), Pipeline(steps + model), space)


def transformed(front: Steps, X: np.ndarray) -> np.ndarray:
    """``X`` after steps that see no targets."""
    for _, step in front:
        X = clone(step).fit_transform(X)
    return X


def _joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def _spectral_fronts(width: int) -> dict[str, Steps]:
    narrow, wide = derivative_windows(width)
    snv: Steps = [("snv", SNV())]

    def derivative(order: int, window: int) -> Steps:
        return [("derivative", SavitzkyGolay(window, 2, order))]

    return {
        "": [],
        "SNV": snv,
        f"1st derivative ({narrow})": derivative(1, narrow),
        f"1st derivative ({narrow}), SNV": derivative(1, narrow) + snv,
        f"1st derivative ({wide}), SNV": derivative(1, wide) + snv,
        f"2nd derivative ({narrow}), SNV": derivative(2, narrow) + snv,
        f"2nd derivative ({wide}), SNV": derivative(2, wide) + snv,
    }


def _families(problem: TuningProblem, width: int, spectral: bool) -> dict[str, tuple[Steps, dict]]:
    scale: Steps = [("scale", Standardize())]
    # The columns of other tables have units of their own, which PLS must not weigh by.
    before, named = ([], "") if spectral else (scale, "z-scores, ")
    most = max(1, min(40, width, len(problem.y) // (3 if problem.classifies else 2)))
    components = {"pls__n_components": Integer(1, most)}
    pls: Steps = [*before, ("pls", PLS(targets=target_kind(problem)))]
    on_scores = components | {
        "kelm__C": Real(0.1, 1e4 if problem.classifies else 1e8, log=True),
        "kelm__gamma_factor": Real(1e-2 if problem.classifies else 1e-4, 10, log=True),
    }
    families: dict[str, tuple[Steps, dict]] = {}
    # On spectra, a calibration gains too little from a KELM after PLS to pay for it.
    if problem.classifies or not spectral:
        whitened = [*pls, ("whiten", Standardize()), *kelm(problem)]
        families[f"{named}whitened PLS, KELM"] = whitened, on_scores
    if not problem.classifies:
        return families | {f"{named}PLS": ([*before, ("pls", PLSRegressor())], components)}
    families[f"{named}PLS, LDA, KELM"] = [*pls, ("lda", LDA()), *kelm(problem)], on_scores
    if not spectral:
        svm = SVMClassifier(gamma="median", probability=True)
        space = {"svm__C": Real(0.1, 300, log=True), "svm__gamma_factor": Real(0.03, 10, log=True)}
        families["z-scores, SVM"] = [*scale, ("svm", svm)], space
    return families
