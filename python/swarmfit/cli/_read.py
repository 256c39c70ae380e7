"""Reading the labelled data that a command is given."""

from pathlib import Path
from typing import Any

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
