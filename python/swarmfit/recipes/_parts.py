"""Steps and ranges that several recipes use."""

from typing import Any

from ..models import KELMClassifier, KELMRegressor
from ..spectra import MSC, SNV, Normalize, SavitzkyGolay, Standardize
from ._problem import TuningProblem

Steps = list[tuple[str, Any]]

_PREPROCESSING = {
    "snv": SNV,
    "msc": MSC,
    "savitzky-golay": SavitzkyGolay,
    "normalize": Normalize,
    "standardize": Standardize,
}
# These take a level or a size out of each row, which leaves at most a sign of a narrower one.
_FEWEST_COLUMNS = {"snv": 3, "msc": 3, "normalize": 2}


def suitable(names: list[str], width: int) -> list[str]:
    return [name for name in names if width >= _FEWEST_COLUMNS.get(name, 1)]


def preprocessing(name: str, width: int) -> Steps:
    if name not in (names := [*_PREPROCESSING, "none"]):
        raise ValueError(f"preprocess must be one of {', '.join(names)}; got {name!r}")
    if not suitable([name], width):
        raise ValueError(
            f"preprocess {name!r} is for spectra, and would erase a table of {width} feature(s); "
            "set preprocess to 'standardize', or use the recipe 'auto'"
        )
    return [] if name == "none" else [("preprocess", _PREPROCESSING[name]())]


def kelm(problem: TuningProblem) -> Steps:
    if problem.classifies:
        return [("kelm", KELMClassifier(gamma="median"))]
    return [("kelm", KELMRegressor(gamma="median"))]


def target_kind(problem: TuningProblem) -> str:
    return "classes" if problem.classifies else "numbers"
