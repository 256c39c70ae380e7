import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal, assert_equal
from sklearn import model_selection
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import swarmfit as sf
from swarmfit.saving._classes import SPLITTERS, name_of, take_apart
from tests.saving.models import KINDS, answers, fitted
from tests.simulated import blobs


@pytest.fixture
def reloaded(tmp_path):
    def through_a_file(model):
        sf.save(model, tmp_path / "model")
        return sf.load(tmp_path / "model")

    return through_a_file


@pytest.mark.parametrize("kind", KINDS)
def test_every_public_estimator_and_recipe_comes_back_the_same(kind, reloaded, tmp_path):
    model, X = fitted(kind)
    loaded = reloaded(model)
    assert type(loaded) is type(model)
    assert vars(loaded).keys() == vars(model).keys()
    assert take_apart(name_of(type(model)), model)["extra"] == {}, "name these in _stores"
    assert_equal(answers(loaded, X), answers(model, X))
    sf.save(loaded, tmp_path / "again")
    assert (tmp_path / "again").stat().st_size == (tmp_path / "model").stat().st_size


@pytest.mark.parametrize(
    "labels", [[True, False], [7, -1], [2.0, 3.0], ["茶", ""], np.array(["a", "b"], object)]
)
def test_labels_and_column_names_keep_their_type(labels, reloaded):
    X, y = blobs(20, 2, classes=2)
    X, y = pd.DataFrame(X, columns=["MQ2", "MQ3"]), np.asarray(labels)[y]
    model = make_pipeline(sf.Standardize(), sf.KELMClassifier(class_weight={labels[0]: 2}))
    loaded = reloaded(model.set_output(transform="pandas").fit(X, y))
    assert_array_equal(loaded.predict(X), model.predict(X), strict=True)
    with pytest.raises(ValueError, match="feature names"):
        loaded.predict(X[["MQ3", "MQ2"]])


@pytest.mark.parametrize("name", SPLITTERS)
def test_a_search_keeps_its_splitter_and_scorer(name, reloaded):
    X, y = blobs(30, 3)
    needed = {"PredefinedSplit": [np.arange(30) % 2], "LeavePOut": [1], "LeavePGroupsOut": [2]}
    cv = getattr(model_selection, name)(*needed.get(name, []))
    search = sf.SwarmSearchCV(
        sf.KELMClassifier(), {"C": range(1, 3)}, method="grid", cv=cv, scoring="balanced_accuracy"
    )
    loaded = reloaded(search.fit(X, y, np.arange(30) % 5 if "Group" in name else None))
    assert repr(loaded.cv) == repr(cv)
    assert loaded.score(X, y) == search.score(X, y)
    assert_equal(loaded.cv_results_, search.cv_results_)


@pytest.mark.parametrize("make", [np.random.default_rng, np.random.RandomState])
def test_a_random_stream_goes_on_where_it_was(make, reloaded):
    model = sf.CARS(random_state=make(3))
    model.random_state.normal()
    assert clone(reloaded(model)).random_state.normal() == model.random_state.normal()


class OwnKELM(sf.KELMClassifier):
    pass


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (make_pipeline(StandardScaler(), sf.KELMClassifier()), r"StandardScaler \(at model.steps"),
        (OwnKELM(), "OwnKELM.*only swarmfit's own"),
        (sf.SwarmSearchCV(sf.PLS(), {}, scoring=max), "model.scoring.*best_estimator_"),
        ("model.swarmfit", "must be an estimator, got str"),
    ],
)
def test_foreign_code_is_refused_and_the_old_file_stays(model, message, tmp_path):
    sf.save(sf.SNV(), path := tmp_path / "model")
    old = path.read_bytes()
    with pytest.raises(ValueError, match=message):
        sf.save(model, path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [old]


def test_only_a_model_or_an_empty_file_is_replaced(tmp_path):
    (path := tmp_path / "teas.csv").write_text("tea,900\nblack,0.5\n")
    for save in (sf.Deployed.of(sf.SNV()).save, lambda path: sf.save(sf.SNV(), path)):
        for place in (path, tmp_path):
            with pytest.raises(ValueError, match="which is not a model"):
                save(place)
    assert path.read_text() == "tea,900\nblack,0.5\n"
    path.write_text("")
    for model in (sf.SNV(), sf.MSC()):
        sf.save(model, path)
        assert type(sf.load(path)) is type(model)


def test_a_user_s_own_attribute_is_kept(reloaded):
    model = sf.SNV()
    model.instrument = "bench 2"
    assert reloaded(model).instrument == "bench 2"


@pytest.mark.parametrize("members", ["svm", "kelm"])
@pytest.mark.parametrize("strategy", ["odhs", "eqbc"])
def test_a_stream_goes_on_identically(members, strategy, reloaded):
    X, y = blobs(220, 4)
    kept = sf.ODHSClassifier(members, strategy, max_labeled=24).fit(X[:20], y[:20])
    saved = reloaded(kept)
    for pool in np.split(np.arange(20, 220), 10):
        asked = pool[kept.query(X[pool])]
        assert_array_equal(pool[saved.query(X[pool])], asked)
        kept.partial_fit(X[asked], y[asked])
        saved = reloaded(saved.partial_fit(X[asked], y[asked]))
        assert_array_equal(saved.predict_proba(X), kept.predict_proba(X))
