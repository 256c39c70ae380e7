"""Saving and loading models."""

import os
from typing import Any

from .. import _novelty
from ..io import Dataset
from ..saving import read_model_file
from ._deployed import DATA_VERSION, Deployed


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
        give intervals.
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
    return read_model_file(path)["model"]


def load_deployed(path: str | os.PathLike[str]) -> Deployed:
    """Return the model in a file as a `Deployed`, with what the file says of its data."""
    sections = read_model_file(path)
    try:
        data = dict(sections["data"])
        version, known = data.pop("version", 1), data.pop("known")
        if version not in (1, DATA_VERSION):
            raise ValueError(f"its data section has version {version}; upgrade swarmfit")
        if known and version == 1:
            data["known"] = _novelty.check_from_views(sections["model"], known)
        elif known:
            data["known"] = _novelty.restored(known)
        return Deployed(sections["model"], **data)
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise ValueError(f"{path} is damaged, or from a newer swarmfit: {error}") from None
