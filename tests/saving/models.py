"""A small fitted model of every kind that can be saved."""

import json

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import BaseEstimator, is_regressor
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.utils import get_tags

import swarmfit as sf
from swarmfit.recipes import RECIPES
from tests import steps
from tests.simulated import curves, spectra

NAMES = np.array(["café", "mint", "tea"])
QUICK = {"max_evals": 8, "population": 4, "cv": 2, "networks": 1, "hidden_size": 3, "epochs": 3}
ARGUMENTS = steps.ARGUMENTS | {
    "BlendClassifier": {"members": [("kelm", sf.KELMClassifier()), ("grnn", sf.GRNNClassifier())]},
    "BlendRegressor": {"members": [("kelm", sf.KELMRegressor()), ("pls", sf.PLSRegressor())]},
    "SVMClassifier": {"probability": True},
    "SwarmSelector": {"estimator": sf.PLSClassifier(2), "intervals": 4, "size": (1, 3)},
    "SwarmSearchCV": {
        "estimator": make_pipeline(sf.SNV(), sf.SVMClassifier()),
        "space": {
            "snv": sf.Choice([sf.SNV(), sf.MSC(), "passthrough"]),
            "svmclassifier__C": sf.Real(1, 10, log=True),
        },
        "scoring": "f1_macro",
    },
}
ESTIMATORS = [
    name
    for name in sf.__all__
    if isinstance(cls := getattr(sf, name), type) and issubclass(cls, BaseEstimator)
]
KINDS = [*ESTIMATORS, *(f"recipe-{name}" for name in RECIPES)]


def fitted(kind):
    """The model, and new samples for it."""
    if kind in ESTIMATORS:
        model = getattr(sf, kind)(**ARGUMENTS.get(kind, {}))
    else:
        model = sf.recipe(kind.removeprefix("recipe-"))
    settings = QUICK | {"random_state": 0, "genuine": "tea"}
    known = model.get_params(deep=False)
    model.set_params(**{k: v for k, v in settings.items() if k in known})
    if kind == "SwarmSearchCV":
        model.set_params(cv=RepeatedStratifiedKFold(n_splits=2, n_repeats=2, random_state=0))
    data = samples(model)
    return model.fit(data.X[:18], data.y[:18]), data.X[18:]


def samples(model):
    takes_table = get_tags(model).input_tags.two_d_array
    X, y = spectra(21, 16, contrast=0.5) if takes_table else curves(21, 12, 2, classes=3)
    return sf.Dataset(X, y + X[:, 0] if is_regressor(model) else NAMES[y])


def assert_same(found, expected):
    """Within what another processor's rounding may change."""
    for name, values in expected.items():
        if found[name].dtype.kind == "f":
            assert_allclose(found[name], values, rtol=1e-3, atol=1e-4)
        else:
            assert_array_equal(found[name], values)


def answers(model, X):
    methods = ("predict", "predict_proba", "decision_function", "transform")
    return {name: np.asarray(getattr(model, name)(X)) for name in methods if hasattr(model, name)}


def kept_file(folder, kind, scratch=None):
    """A kept model, its rows and its answers of then. With ``scratch``, after saving it again."""
    expected = json.loads((folder / f"{kind}.json").read_text())
    deployed = sf.load_deployed(folder / f"{kind}.swarmfit")
    if scratch:
        deployed.save(scratch / "again")
        deployed = sf.load_deployed(scratch / "again")
    return deployed, np.array(expected.pop("X")), expected
