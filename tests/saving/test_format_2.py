"""Files that users hold must load for ever, so those in format_2 are never rewritten.

``python -m tests.saving.test_format_2`` adds a file for each kind that has none.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import is_classifier, is_outlier_detector, is_regressor

import swarmfit as sf
from tests.saving.models import KINDS, answers, assert_same, fitted, kept_file, samples

FOLDER = Path(__file__).parent / "format_2"
KEPT = sorted(path.stem for path in FOLDER.glob("*.json"))


def results(deployed, X):
    found = answers(deployed.model, X)
    if "predict" in found:
        each = deployed.identify(sf.Dataset(X))
        found["distance"] = np.array([one.distance for one in each])
        if deployed.margins is not None:
            found["low"] = np.array([one.low for one in each])
    return found


def can_update(model):
    return is_classifier(model) or is_regressor(model) or is_outlier_detector(model)


def standards(model, gain):
    data = samples(model)
    genuine = data.y == "tea" if is_outlier_detector(model) else np.ones(len(data.y), bool)
    rows = np.flatnonzero(genuine)[:6]
    return sf.Dataset(gain * data.X[rows], data.y[rows])


def keep(kind):
    """A model that can be updated is kept after an update, so that it has every section."""
    model, X = fitted(kind)
    deployed = sf.Deployed.of(model, samples(model).take(np.arange(18)))
    if can_update(model):
        deployed = deployed.updated(standards(model, 1.05))
    deployed.save(FOLDER / f"{kind}.swarmfit")
    found = {"X": X.round(3)} | results(deployed, X.round(3))
    (FOLDER / f"{kind}.json").write_text(json.dumps({k: v.tolist() for k, v in found.items()}))


@pytest.mark.parametrize("kind", KEPT)
@pytest.mark.parametrize("saved_again", [False, True])
def test_a_kept_file_answers_as_it_did(kind, saved_again, tmp_path):
    deployed, X, expected = kept_file(FOLDER, kind, saved_again and tmp_path)
    assert_same(results(deployed, X), expected)


@pytest.mark.parametrize("kind", [kind for kind in KEPT if kind.startswith("recipe-")])
def test_a_kept_file_can_be_updated(kind):
    old = sf.load_deployed(FOLDER / f"{kind}.swarmfit")
    new = old.updated(standards(old.model, 1.1))
    assert [each.n_new for each in new.updates] == [6, 6]
    assert (len(new.training.X), len(new.standards.X)) == (18, 12)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for missing in sorted(set(KINDS) - set(KEPT)):
        keep(missing)
