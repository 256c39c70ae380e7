"""Scores candidates of any estimator, by cloning and fitting it on each fold."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.utils import _safe_indexing, get_tags, indexable
from sklearn.utils.parallel import Parallel, delayed

from .._core import search as core
from ._metadata import Metadata

# The first scorer's scores, those of the others fold after fold, and why the candidate failed.
_Outcome = tuple[list[float], list[float], str]


def generic_scorer(
    candidates: Callable[[list[list[float]]], Iterable[tuple[BaseEstimator, Any]]],
    y: Any,
    splits: list,
    scorers: dict[str, Any],
    metadata: Metadata,
    n_jobs: int | None,
    raises: bool,
) -> core.PythonScorer:
    """``candidates`` gives the estimator and the X that each point stands for."""
    shared = y, splits, scorers, metadata, raises

    def score(points: list[list[float]]) -> list[_Outcome]:
        return Parallel(n_jobs)(delayed(_score)(*each, *shared) for each in candidates(points))

    return core.PythonScorer(score)


def _score(
    candidate: BaseEstimator,
    X: Any,
    y: Any,
    splits: list,
    scorers: dict[str, Any],
    metadata: Metadata,
    raises: bool,
) -> _Outcome:
    # cross_validate can hand weights to a scorer only under metadata routing.
    scores, message = np.empty((len(splits), len(scorers))), ""
    try:
        count, arguments = _length(X), metadata.for_fit(candidate)
        for fold, (train, test) in enumerate(splits):
            model = clone(candidate)
            model.fit(*_rows(model, X, y, train, train), **_part(arguments, train, count))
            tested = _rows(model, X, y, test, train)
            scores[fold] = [
                _number(scorer(model, *tested, **_part(metadata.scores.get(name, {}), test, count)))
                for name, scorer in scorers.items()
            ]
    except Exception as error:
        if raises:
            raise
        scores[:], message = np.nan, f"{type(error).__name__}: {error}"
    return scores[:, 0].tolist(), scores[:, 1:].ravel().tolist(), message


def _rows(model: Any, X: Any, y: Any, rows: np.ndarray, train: np.ndarray) -> tuple:
    """X, and y if there is one. A precomputed kernel keeps the columns of the training rows."""
    part = _safe_indexing(X, rows)
    if get_tags(model).input_tags.pairwise:
        part = _safe_indexing(part, train, axis=1)
    return (part,) if y is None else (part, _safe_indexing(y, rows))


def _part(arguments: Mapping[str, Any], rows: np.ndarray, count: int) -> dict[str, Any]:
    """The arguments, with those that have a value for each sample cut down to ``rows``."""
    return {
        name: _safe_indexing(*indexable(value), rows) if _length(value) == count else value
        for name, value in arguments.items()
    }


def _length(value: Any) -> int:
    if hasattr(value, "shape"):
        return value.shape[0] if value.shape else -1
    return len(value) if isinstance(value, list | tuple | range) else -1


def _number(score: Any) -> float:
    if isinstance(score, Mapping):
        raise ValueError("a scorer must return one number: give several as a dict of scorers")
    return float(score)
