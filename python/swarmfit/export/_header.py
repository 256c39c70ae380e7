"""`export_c`."""

import os
import re
from typing import Any

from ._file import write_export
from ._schedule import Schedule
from ._source import MARK, Footprint, footprint, header
from ._subject import Subject


def export_c(
    model: Any,
    path: str | os.PathLike[str],
    name: str = "model",
    *,
    steps: int | None = None,
    double: bool = False,
) -> Footprint:
    """Write a model as one C99 header, which allocates nothing and needs only libm.

    The header defines ``int name_predict(const float *x, float *out)``. ``x`` is a raw row, or a
    recording's readings one after another. ``out`` gets the numbers, or each class's probability.

    Parameters
    ----------
    model : estimator or Deployed
        A fitted estimator, recipe or search of swarmfit, or a Pipeline of them. A `Deployed` also
        gives the header the names of the columns and targets.
    path : path-like
    name : str
        What every identifier in the header starts with.
    steps : int, optional
        The readings in a recording. The default is the median length of the training recordings.
    double : bool
        Compute in double, even if the model does not seem to need it.

    Returns
    -------
    Footprint
        With ``flash`` and ``ram`` in bytes, ``precision`` and ``fits_avr``.

    Raises
    ------
    ValueError
        If the model holds an estimator that cannot be exported, or if ``path`` is a file that is
        no earlier header.

    Examples
    --------
    >>> import tempfile
    >>> import swarmfit as sf
    >>> model = sf.PLSRegressor(1).fit([[0.0, 1.0], [1.0, 2.0], [2.0, 3.0]], [10.0, 20.0, 30.0])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     sf.export_c(model, f"{folder}/protein.h", "protein").precision
    'float'
    """
    if not (isinstance(name, str) and re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name)):
        raise ValueError(
            f"name must be a C identifier: a letter from A to Z, then letters, digits or "
            f"underscores; got {name!r}"
        )
    subject = Subject.of(model, steps)
    schedule = Schedule(subject.answer, bool(double))
    write_export(path, header(schedule, subject, name), MARK)
    return footprint(schedule, subject)
