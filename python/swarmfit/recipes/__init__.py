"""Ready-made estimators that tune themselves."""

from collections.abc import Callable
from typing import Any

from ._base import Recipe
from .kelm import TunedKELM

RECIPES: dict[str, Callable[..., Recipe]] = {"ngo-kelm": TunedKELM}


def recipe(name: str, **settings: Any) -> Recipe:
    """Return an unfitted estimator that tunes itself in ``fit(X, y, groups=None)``.

    Parameters
    ----------
    name : "ngo-kelm"
    **settings
        The parameters of the recipe's class, such as ``method`` and ``random_state``.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> model = recipe("ngo-kelm", preprocess="standardize").fit(*load_wine(return_X_y=True))
    >>> sorted(model.best_params_)
    ['kelm__C', 'kelm__gamma_factor']
    """
    if name not in RECIPES:
        raise ValueError(f"there is no recipe {name!r}; choose from {', '.join(RECIPES)}")
    return RECIPES[name](**settings)
