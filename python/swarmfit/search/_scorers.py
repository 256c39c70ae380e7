"""The ``scoring`` of a search, which may name several scorers."""

from collections.abc import Mapping
from typing import Any


def is_several(scoring: Any) -> bool:
    return isinstance(scoring, list | tuple | set | Mapping)


def named_scoring(scoring: Any, refit: Any) -> dict[str, Any]:
    """Each scorer by its name in ``cv_results_``. The first is the one that steers."""
    if not is_several(scoring):
        if not (scoring is None or isinstance(scoring, str) or callable(scoring)):
            raise ValueError(
                f"scoring must be a name, a callable, a list or a dict, got {scoring!r}"
            )
        return {"score": scoring}
    if not scoring or not all(isinstance(name, str) for name in scoring):
        raise ValueError(
            f"several scorers must be a list of names, or a dict by name, got {scoring!r}"
        )
    names = sorted(scoring) if isinstance(scoring, set) else scoring
    named = dict(scoring) if isinstance(scoring, Mapping) else {name: name for name in names}
    if not refit or callable(refit):
        return named
    if refit not in named:
        raise ValueError(
            f"with several scorers, refit must be one of {list(named)}, a callable or False, "
            f"got {refit!r}"
        )
    return {refit: named[refit]} | named
