"""Weights, groups, several spaces and several scorers in a search, against GridSearchCV."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import config_context
from sklearn.base import clone, is_classifier
from sklearn.exceptions import UnsetMetadataPassedError
from sklearn.linear_model import Ridge
from sklearn.metrics import accuracy_score, get_scorer, make_scorer
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold, cross_validate
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import SVC

import swarmfit as sf
from swarmfit._core.search import metric_names
from swarmfit.evaluation import evaluate
from swarmfit.recipes import RECIPES
from tests.simulated import curves

RNG = np.random.default_rng(0)
X = RNG.normal(size=(72, 50)) * RNG.uniform(0.5, 2, 50)
Y = X[:, 0] + X[:, 1] + RNG.normal(size=72)
LABELS = np.digitize(Y, [-1, 1])
WEIGHTS = RNG.uniform(0.1, 4, 72)
SOME_ZERO = WEIGHTS * (RNG.random(72) > 0.25)
GROUPS = RNG.permutation(72) // 4
FOLDS = KFold(3, shuffle=True, random_state=0)


@pytest.fixture
def routing():
    with config_context(enable_metadata_routing=True):
        yield


def agreeing_search(model, space, params, native=True, own=None, **settings):
    """A fitted search whose scores are GridSearchCV's. Only the latter is given ``own``."""
    y, settings = LABELS if is_classifier(model) else Y, {"cv": FOLDS} | settings
    ours = sf.SwarmSearchCV(model, space, method="grid", **settings).fit(X, y, **params)
    theirs = GridSearchCV(model, space, **settings).fit(X, y, **params, **(own or {}))
    assert ours.native_ == native
    assert len(ours.cv_results_["params"]) == len(theirs.cv_results_["params"])
    order = [ours.cv_results_["params"].index(each) for each in theirs.cv_results_["params"]]
    for key, expected in theirs.cv_results_.items():
        if "_test_" in key and not key.startswith("rank"):
            assert_allclose(ours.cv_results_[key][order], expected, atol=1e-8, err_msg=key)
    assert ours.best_score_ == pytest.approx(theirs.best_score_)
    if ours.best_params_ == theirs.best_params_:
        assert ours.score(X, y) == pytest.approx(theirs.score(X, y))
    return ours


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.UndefinedMetricWarning")
@pytest.mark.parametrize("weights", [WEIGHTS, SOME_ZERO], ids=["positive", "some zero"])
@pytest.mark.parametrize(
    ("model", "space"),
    [
        (sf.KELMClassifier(gamma=0.01), {"C": [0.1, 10]}),
        (sf.KELMClassifier(class_weight="balanced"), {"C": [0.1, 10]}),
        (sf.KELMRegressor(gamma=0.01), {"C": [0.1, 10]}),
        (sf.KELMRegressor(), {"gamma": ["scale", "median"]}),
        (sf.PLSRegressor(), {"n_components": [1, 4]}),
        (sf.PLSClassifier(), {"n_components": [1, 4]}),
        (sf.SVMClassifier(tol=1e-9), {"C": [0.5, 10]}),
        (sf.GRNNClassifier(), {"spread": [3.0, "auto"]}),
        (sf.GRNNRegressor(), {"spread": [3.0, "auto"]}),
    ],
    ids=repr,
)
def test_weights_reach_the_model_and_every_metric(model, space, weights):
    scoring = metric_names(is_classifier(model))
    agreeing_search(model, space, {"sample_weight": weights}, scoring=scoring, refit=scoring[1])


def test_weights_on_the_generic_route():
    agreeing_search(Ridge(), {"alpha": [1, 30]}, {"sample_weight": SOME_ZERO.tolist()}, False)


def test_a_class_without_weight():
    agreeing_search(
        sf.KELMClassifier(gamma=0.01), {"C": [1, 9]}, {"sample_weight": LABELS % 2 == 0}
    )


@pytest.mark.parametrize("steps", ["k", "s", "p", "sk", "spk"])
def test_only_the_named_steps_get_weights(steps):
    model = Pipeline([("s", sf.Standardize()), ("p", sf.PLS()), ("k", sf.KELMRegressor())])
    params = {f"{step}__sample_weight": SOME_ZERO for step in steps}
    agreeing_search(model, {"p__n_components": [1, 3], "k__C": [1, 10]}, params)


def test_transformers_with_different_weights_take_the_generic_route():
    model = Pipeline([("s", sf.Standardize()), ("p", sf.PLS()), ("k", sf.KELMRegressor())])
    params = {"s__sample_weight": WEIGHTS, "p__sample_weight": SOME_ZERO}
    agreeing_search(model, {"k__C": [1, 10]}, params, native=False)


def test_a_scorer_without_weights_warns():
    scoring = make_scorer(lambda truth, predicted: np.mean(truth == predicted))
    search = sf.SwarmSearchCV(sf.KELMClassifier(), {"C": [1]}, method="grid", scoring=scoring)
    with pytest.warns(UserWarning, match="takes no sample_weight"):
        search.fit(X, LABELS, sample_weight=WEIGHTS)


@pytest.mark.parametrize(
    ("weights", "message"),
    [(-WEIGHTS, "at row 0"), (WEIGHTS[1:], "72 rows"), (np.arange(72) < 5, "row of fold 0")],
)
def test_bad_weights_end_a_search(weights, message):
    with pytest.raises(ValueError, match=f"sample_weight.*{message}"):
        sf.SwarmSearchCV(sf.PLSRegressor(), {"n_components": [1]}).fit(X, Y, sample_weight=weights)


@pytest.mark.parametrize("scored", [True, False])
@pytest.mark.parametrize("scaled", [True, False, "other"])
def test_routed_weights(routing, scaled, scored):
    model = make_pipeline(
        sf.Standardize().set_fit_request(sample_weight=scaled),
        sf.KELMRegressor().set_fit_request(sample_weight=True),
    )
    scoring = get_scorer("r2").set_score_request(sample_weight=scored)
    params = {"sample_weight": SOME_ZERO} | ({"other": WEIGHTS} if scaled == "other" else {})
    space = {"kelmregressor__C": [1, 10]}
    agreeing_search(model, space, params, native=False, scoring=scoring)
    model[-1].set_score_request(sample_weight=True)
    agreeing_search(model, space, params)


def test_weights_that_nobody_asked_for_are_refused(routing):
    with pytest.raises(UnsetMetadataPassedError):
        sf.SwarmSearchCV(sf.KELMRegressor(), {"C": [1]}).fit(X, Y, sample_weight=WEIGHTS)


@pytest.mark.parametrize("inner", [GroupKFold(3), 3], ids=["splitter", "number"])
def test_groups_reach_a_nested_search(routing, inner):
    search = sf.SwarmSearchCV(sf.KELMRegressor(), {"C": [1, 10]}, method="grid", cv=inner)
    outer = cross_validate(
        search, X, Y, cv=GroupKFold(2), params={"groups": GROUPS}, return_estimator=True
    )
    for fitted, (rows, _) in zip(
        outer["estimator"], GroupKFold(2).split(X, Y, GROUPS), strict=True
    ):
        with config_context(enable_metadata_routing=False):
            expected = clone(search).fit(X[rows], Y[rows], GROUPS[rows])
        assert fitted.native_
        assert fitted.best_score_ == expected.best_score_


@pytest.mark.parametrize(
    "last",
    [
        sf.SwarmSearchCV(sf.KELMClassifier(), {"C": [1, 10]}, method="grid"),
        sf.recipe("ngo-kelm", max_evals=10),
        sf.recipe("cars-ngo-kelm", max_evals=10),
    ],
    ids=["search", "recipe", "cars"],
)
def test_a_routed_pipeline_that_ends_in_a_search(routing, last):
    model = make_pipeline(sf.Standardize(), clone(last)).fit(X, LABELS, groups=GROUPS)
    assert model.score(-X, LABELS) == accuracy_score(LABELS, model.predict(-X))


def test_a_routed_score_is_weighted(routing):
    kelm = sf.KELMClassifier().set_score_request(sample_weight=True)
    recipe = sf.recipe("grnn", max_evals=10).set_score_request(sample_weight=True)
    for last in (sf.SwarmSearchCV(kelm, {"C": [1]}, method="grid"), recipe):
        model = make_pipeline(sf.Standardize(), last).fit(X[:40], LABELS[:40])
        expected = accuracy_score(LABELS, model.predict(X), sample_weight=WEIGHTS)
        assert model.score(X, LABELS, sample_weight=WEIGHTS) == pytest.approx(expected)


def test_cars_keeps_groups_in_one_fold():
    # Copies of noise predict each other, unless they stay together.
    rows, y, groups = X[:24].repeat(3, 0), RNG.normal(size=24).repeat(3), np.arange(72) // 3
    cars = sf.CARS(2, 20, cv=4, sample_fraction=1)
    assert clone(cars).fit(rows, y).rmsecv_[0] < 0.2 * y.std()
    cars.fit(rows, y, groups.astype(str))
    folds = (y[::3].argsort().argsort() % 4).repeat(3)
    kept, errors = rows[:, cars.subsets_[0]], np.zeros(20)
    for fold, a in np.ndindex(4, 20):
        model = sf.PLSRegressor(a + 1).fit(kept[folds != fold], y[folds != fold])
        errors[a] += ((model.predict(kept[folds == fold]) - y[folds == fold]) ** 2).sum()
    assert cars.rmsecv_[0] == pytest.approx(np.sqrt(errors.min() / 72))


@pytest.mark.parametrize("groups", [np.arange(72), np.zeros(72)], ids=["all apart", "one"])
def test_cars_with_groups_that_say_nothing(groups):
    assert_array_equal(sf.CARS(5).fit(X, Y, groups).rmsecv_, sf.CARS(5).fit(X, Y).rmsecv_)


@pytest.mark.parametrize("routed", [False, True])
@pytest.mark.parametrize("last", [sf.KELMRegressor(), Ridge()], ids=["native", "generic"])
def test_a_search_hands_its_groups_to_cars(last, routed):
    model = Pipeline([("cars", sf.CARS(20)), ("model", last)])
    with config_context(enable_metadata_routing=routed):
        search = agreeing_search(
            model,
            {"cars__n_components": [2, 8]},
            {"groups": GROUPS},
            native=not isinstance(last, Ridge),
            own={} if routed else {"cars__groups": GROUPS},
            cv=GroupKFold(3),
        )
    cars = search.best_estimator_["cars"]
    assert_array_equal(cars.rmsecv_, clone(cars).fit(X, Y, GROUPS).rmsecv_)


def test_the_recipe_hands_its_groups_to_cars():
    recipe = sf.recipe("cars-ngo-kelm", preprocess="none", max_evals=10).fit(X, Y, GROUPS)
    model = recipe.best_estimator_
    assert_allclose(model["cars"].rmsecv_, clone(model["cars"]).fit(X, Y, GROUPS).rmsecv_)
    params = {"cars__groups": GROUPS}
    scores = cross_validate(
        model, X, Y, cv=recipe.search_.cv, scoring="neg_mean_squared_error", params=params
    )
    assert recipe.best_score_ == pytest.approx(scores["test_score"].mean(), 1e-4)


@pytest.mark.parametrize("routed", [False, True])
def test_evaluate_hands_its_groups_to_cars(routed):
    model = make_pipeline(sf.CARS(5), sf.PLSRegressor(2))
    with config_context(enable_metadata_routing=routed):
        cars = evaluate(model, X, Y, groups=GROUPS, test=(-X, Y)).model[0]
    assert_array_equal(cars.rmsecv_, sf.CARS(5).fit(X, Y, GROUPS).rmsecv_)


def test_a_list_of_spaces():
    spaces = [{"kernel": ["linear"], "C": [0.01, 1]}, {}, {"gamma": [0.001, 0.01, 0.1]}]
    search = agreeing_search(sf.KELMRegressor(), spaces, {})
    assert search.cv_results_["param_C"].mask.tolist() == [False] * 2 + [True] * 4
    assert search.n_evals_ == search.history_n_evals_[-1] == 6
    assert search.history_[-1] == pytest.approx(search.best_score_)


def test_spaces_share_the_budget_and_have_their_own_caps():
    ranges = {"C": sf.Real(0.1, 10), "gamma_factor": sf.Real(0.1, 10)}
    spaces, caps = [{"gamma": sf.Real(1e-3, 1)}, ranges], {"gamma_factor": "C"}
    search = sf.SwarmSearchCV(sf.KELMRegressor(), spaces, max_evals=80, caps=caps, random_state=0)
    results = search.fit(X, Y).cv_results_
    assert search.n_evals_ == 80
    assert 30 < results["param_C"].count() <= 40
    assert (results["param_gamma_factor"] <= results["param_C"]).all()


def test_several_scorers_on_the_generic_route(tmp_path):
    scoring = {"plain": "accuracy", "phi": "matthews_corrcoef"}
    search = agreeing_search(
        sf.KELMClassifier(), {"C": [0.1, 10]}, {}, False, scoring=scoring, refit="phi"
    )
    assert search.multimetric_
    sf.save(search, tmp_path / "search")
    assert sf.load(tmp_path / "search").score(-X, LABELS) == search.score(-X, LABELS)
    with pytest.raises(ValueError, match="refit must be one of"):
        search.set_params(refit=True).fit(X, LABELS)


def test_a_precomputed_kernel():
    model, space = SVC(kernel="precomputed"), {"C": [0.001, 1]}
    ours = sf.SwarmSearchCV(model, space, method="grid").fit(X @ X.T, LABELS)
    assert ours.best_score_ == GridSearchCV(model, space).fit(X @ X.T, LABELS).best_score_


@pytest.mark.parametrize(
    ("name", "series"),
    [(name, name == "abc-rnn") for name in RECIPES] + [("auto", True)],
)
def test_recipes_ignore_pandas_output(name, series):
    effort = {"abc-rnn": {"networks": 1, "population": 4, "baseline": "none"}, "odhs": {}}
    effort |= {"pls": {}, "simca": {"genuine": LABELS[0]}}
    recipe = sf.recipe(name, **effort.get(name, {"max_evals": 8}))
    rows, y = curves(18, 12, 3) if series else (X[:, :12], LABELS)
    method = "predict_proba" if hasattr(recipe, "predict_proba") else "predict"
    plain = getattr(clone(recipe).fit(rows, y), method)(rows)
    with config_context(transform_output="pandas"):
        found = getattr(recipe.fit(rows, y), method)(rows)
    assert_allclose(found, plain, atol=1e-6)
