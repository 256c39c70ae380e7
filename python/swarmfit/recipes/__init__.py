"""Ready-made estimators that tune themselves."""

from collections.abc import Callable
from difflib import get_close_matches
from functools import partial
from typing import Any

from ..drift import ODHSClassifier
from ._auto import Auto
from ._base import OutlierWarning, Recipe
from ._grnn import TunedGRNN
from ._kelm import TunedKELM
from ._pls import TunedPLS
from ._pls_olda_svm import TunedPLSOLDASVM
from ._rnn import TunedRNN
from ._simca import Authenticator, is_among

__all__ = ["RECIPES", "Authenticator", "OutlierWarning", "Recipe", "is_among", "recipe"]

RECIPES: dict[str, Callable[..., Any]] = {
    "auto": Auto,
    "pls": TunedPLS,
    "simca": Authenticator,
    "ngo-kelm": TunedKELM,
    "cars-ngo-kelm": partial(TunedKELM, cars=True),
    "pso-pls-olda-svm": TunedPLSOLDASVM,
    "grnn": TunedGRNN,
    "abc-rnn": TunedRNN,
    "odhs": partial(ODHSClassifier, "kelm", scaling="auto", C=3000.0, gamma_factor=None),
}


def recipe(name: str = "auto", **settings: Any) -> Any:
    """Return an unfitted estimator that tunes itself in ``fit(X, y, groups=None)``.

    Parameters
    ----------
    name : str
        "auto", "pls", "simca", "ngo-kelm", "cars-ngo-kelm", "pso-pls-olda-svm", "grnn", "abc-rnn"
        or "odhs".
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
        near = "".join(f" (did you mean {n!r}?)" for n in get_close_matches(str(name), RECIPES, 1))
        raise ValueError(f"there is no recipe {name!r}{near}; choose from {', '.join(RECIPES)}")
    model = RECIPES[name]()
    if unknown := settings.keys() - model.get_params():
        raise ValueError(
            f"the recipe {name!r} has no setting {min(unknown)!r}; "
            f"it has {', '.join(model.get_params())}"
        )
    return model.set_params(**settings)
