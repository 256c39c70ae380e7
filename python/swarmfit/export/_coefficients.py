"""A linear model as a table."""

import os
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import eye_array

from .._text import csv_text
from ._affine import Affine
from ._file import write_export
from ._graph import Node
from ._subject import Subject

_CORNER = "swarmfit coefficients"


class Coefficients(NamedTuple):
    """A linear model: ``X @ coef.T + intercept`` is its numbers, or is largest for its class.

    Attributes
    ----------
    coef : ndarray of shape (outputs, columns)
    intercept : ndarray of shape (outputs,)
    columns, outputs : tuple of str
        The names of the raw columns, and of the targets or classes.
    after : tuple of tuples of estimators
        For each output, the steps that ``X`` must pass first, up to the last one that is not
        linear, such as `SNV`. Empty where the coefficients apply to the raw values.
    """

    coef: np.ndarray
    intercept: np.ndarray
    columns: tuple[str, ...]
    outputs: tuple[str, ...]
    after: tuple[tuple[Any, ...], ...]


def coefficients(model: Any) -> Coefficients:
    """Return a linear model's coefficients on the raw axis, with its linear steps multiplied out.

    Smoothing, derivatives, scaling and the selection of columns are linear. A correction such as
    `SNV` is not: the coefficients then apply to corrected spectra, and ``after`` says so.

    Parameters
    ----------
    model : estimator or Deployed

    Returns
    -------
    Coefficients
        With ``coef``, ``intercept``, ``columns``, ``outputs`` and ``after``.

    Raises
    ------
    ValueError
        If the model is not linear.

    Examples
    --------
    >>> import swarmfit as sf
    >>> from sklearn.pipeline import make_pipeline
    >>> X = np.random.default_rng(0).normal(size=(9, 2))
    >>> model = make_pipeline(sf.Standardize(), sf.PLSRegressor(2)).fit(X, X @ [2, -3] + 7)
    >>> found = sf.coefficients(model)
    >>> found.coef.round(6).tolist(), found.intercept.round(6).tolist()
    ([[2.0, -3.0]], [7.0])
    """
    subject = Subject.of(model)
    if subject.steps:
        raise ValueError("only a linear model of a table has coefficients; this takes recordings")
    scores = subject.scores
    coef, intercept = np.zeros((scores.width, len(subject.inputs))), np.zeros(scores.width)
    sources: dict[int, Node] = {}
    for source, affine in _terms(scores, Affine.of(eye_array(scores.width))):
        used = np.flatnonzero(np.diff(affine.matrix.indptr)).tolist()
        if source.operation != "input" and not source.made_by:
            raise ValueError("the model is not linear, so it has no coefficients; recipe 'pls' is")
        if source.width != coef.shape[1]:
            raise ValueError(f"{source.made_by[-1]!r} is not linear, and has other columns than X")
        if any(sources.setdefault(k, source).key != source.key for k in used):
            raise ValueError("the model blends several corrections, so no one table holds it")
        coef += affine.matrix.toarray()
        intercept += affine.offset
    made_by = {k: x.made_by for k, x in sources.items() if x.operation != "input"}
    after = tuple(made_by.get(k, ()) for k in range(scores.width))
    return Coefficients(coef, intercept, subject.inputs, subject.outputs, after)


def _terms(node: Node, outer: Affine) -> list[tuple[Node, Affine]]:
    """``outer`` of ``node``, as a sum of linear maps of what is not linear."""
    if node.operation == "linear":
        return _terms(node.inputs[0], outer.after(node.affine))
    if node.operation != "plus":
        return [(node, outer)]
    return _terms(node.inputs[0], outer) + _terms(node.inputs[1], Affine.of(outer.matrix))


def export_coefficients(model: Any, path: str | os.PathLike[str]) -> Coefficients:
    """Write `coefficients` as CSV, and return them.

    The table has a column for each target or class. Its rows are the intercept, the steps to apply
    first if there are any, and then the model's columns. Only an earlier such table is replaced.
    """
    found = coefficients(model)
    rows = [[_CORNER, *found.outputs], ["intercept", *found.intercept.tolist()]]
    if any(found.after):
        rows.insert(1, ["apply first", *map(described, found.after)])
    rows += [[name, *row] for name, row in zip(found.columns, found.coef.T.tolist(), strict=True)]
    write_export(path, csv_text(rows), f'"{_CORNER}",')
    return found


def described(steps: tuple[Any, ...]) -> str:
    return ", then ".join(" ".join(repr(step).split()) for step in steps)
