"""The day on which a recording was made."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ._dataset import Dataset

_ISO_DATE = re.compile(
    r"(?<!\d)((?:19|20)\d\d)[-_.]?(0[1-9]|1[0-2])[-_.]?(0[1-9]|[12]\d|3[01])(?!\d)"
)
_OTHER_DAY = re.compile(
    r"\d\d?[-_.]\d\d?[-_.]\d{2,4}|(day|date|session)[-_ ]?\d+"
    r"|(mon|tues|wednes|thurs|fri|satur|sun)day",
    re.IGNORECASE,
)


def day_in(name: str) -> str | None:
    """The day that a name such as ``2025-03-14``, ``14.3.2025`` or ``day2`` stands for."""
    if date := _ISO_DATE.search(name):
        return "-".join(date.groups())
    return name if _OTHER_DAY.fullmatch(name) else None


def dates_of(ids: Sequence[str], starts: Sequence[str | None]) -> np.ndarray | None:
    """From each recording's folder of dates, else its noted start, else its file's name."""
    days = []
    for path, start in zip(ids, starts, strict=True):
        *_, outer_folder, _, file = f"//{path}".split("/")
        if not (day := day_in(outer_folder) or day_in(start or "") or day_in(file)):
            return None
        days.append(day)
    return np.array(days)


def grouped_by_date(data: Dataset) -> Dataset:
    """Return the recordings with their dates as groups."""
    if data.dates is None:
        raise ValueError(
            "not every recording has a date; put them in folders like 2025-03-14/coffee/, or give "
            "--labels, a table with the column 'date' for each file"
        )
    return replace(data, groups=data.dates)
