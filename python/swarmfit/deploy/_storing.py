"""Saving and loading models."""

import os
from typing import Any

from .. import _novelty
from ..io import Dataset
from ._deployed import Deployed
from ._sections import read_deployed, read_model


def save(
    model: Any,
    path: str | os.PathLike[str],
    data: Dataset | None = None,
    *,
    alpha: float = _novelty.ALPHA,
) -> None:
    """Write a model to one file, which replaces ``path`` only when it is complete.

    Parameters
    ----------
    model : estimator
        Any estimator, recipe or search of swarmfit, or a Pipeline of them.
    path : path-like
    data : Dataset, optional
        What the model was fitted on. With it, `load_deployed` and ``swarmfit predict`` can match
        columns by name or wavelength, check the rate and duration, tell unknown samples and
        give intervals. The file keeps up to 64 MiB of its rows, for ``swarmfit update``.
    alpha : float
        The share of ordinary new samples that may be called unknown.

    Raises
    ------
    ValueError
        If the model holds another library's estimator or a function, or if ``path`` is a file
        that is not a model.

    Examples
    --------
    >>> import tempfile
    >>> import swarmfit as sf
    >>> model = sf.KELMClassifier().fit([[0.0], [1.0]], ["tea", "coffee"])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     sf.save(model, f"{folder}/drinks.swarmfit")
    ...     sf.load(f"{folder}/drinks.swarmfit").predict([[0.9]]).tolist()
    ['coffee']
    """
    if not hasattr(model, "get_params"):
        raise ValueError(f"model must be an estimator, got {type(model).__name__}")
    Deployed.of(model, data, alpha=alpha).save(path)


def load(path: str | os.PathLike[str]) -> Any:
    """Return the model in a file that `save` or ``swarmfit fit --out`` wrote. No code in it runs.

    Raises
    ------
    ValueError
        If the file is no model, is damaged, or needs a newer swarmfit.
    """
    return read_model(path)


def load_deployed(path: str | os.PathLike[str]) -> Deployed:
    """Return the model in a file as a `Deployed`, with what the file says of its data."""
    return read_deployed(path, Deployed)
