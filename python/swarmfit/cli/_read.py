"""Reading the data that a command is given."""

import re
from pathlib import Path
from typing import Any

from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from ..deploy import Deployed
from ..io import Dataset, read_recordings, read_table
from ..io._names import listing


def read_labelled(
    path: Path, target: list[str] | None, groups: str | None, **options: Any
) -> Dataset:
    if not path.is_dir():
        data = read_table(path, target, groups=groups, **options)
        such_as = f", such as {listing(list(data.left_out))}" if data.left_out else ""
        remedy = f"give --target, the column to predict{such_as}"
    elif target or groups:
        raise ValueError(
            f"{path}: --target and --groups name columns of a table; "
            "the class of a recording is the name of its folder"
        )
    else:
        data = read_recordings(path, **options)
        remedy = "put the logs of each class in a folder of their own"
    if data.y is None:
        raise ValueError(f"{path}: {remedy}")
    return data


def read_for_model(path: Path, deployed: Deployed, **options: Any) -> Dataset:
    """A table, a folder of recordings or one recording, with the columns that the model knows."""
    takes_table = not deployed.steps if deployed.known else _takes_table(deployed.model)
    if path.is_dir() and takes_table:
        raise ValueError(f"{path} is a folder, but the model takes a table")
    is_table = not path.is_dir() and (takes_table or path.suffix.lower() == ".npz")
    try:
        if is_table:
            return read_table(path, like=deployed.like, **options)
        like = deployed.like if deployed.feature_names else None
        return read_recordings(path, like=like, **options)
    except ValueError as error:
        raise ValueError(re.sub("the other (table|data)", "the model", str(error))) from None


def _takes_table(model: Any) -> bool:
    """Judged by the first step, for a model that was saved without its data."""
    if hasattr(model, "best_estimator_"):
        return _takes_table(model.best_estimator_)
    if parts := getattr(model, "members_", None) or (isinstance(model, Pipeline) and model.steps):
        return _takes_table(next(part for _, part in parts if hasattr(part, "fit")))
    return get_tags(model).input_tags.two_d_array
