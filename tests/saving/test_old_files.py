"""Files that users hold must load for ever, so those in format_1 are never rewritten."""

from pathlib import Path

import numpy as np
import pytest

import swarmfit as sf
from swarmfit.saving._classes import name_of, take_apart
from tests.saving.models import answers, assert_same, kept_file

FOLDER = Path(__file__).parent / "format_1"
KEPT = sorted(path.stem for path in FOLDER.glob("*.json"))


def results(deployed, X):
    found = answers(deployed.model, X)
    if "predict" in found and deployed.known:
        assert all(
            each.distance >= 0 and each.low is None for each in deployed.identify(sf.Dataset(X))
        )
        assert all(each.unknown for each in deployed.identify(sf.Dataset(1000 * X + 1000)))
    return found


@pytest.mark.parametrize("kind", KEPT)
@pytest.mark.parametrize("saved_again", [False, True])
def test_a_kept_file_predicts_what_it_did(kind, saved_again, tmp_path):
    deployed, X, expected = kept_file(FOLDER, kind, saved_again and tmp_path)
    found = results(deployed, X)
    # The check for unknown samples is rebuilt, so its distances are not kept.
    expected.pop("distance", None)
    assert_same(found, expected)


@pytest.mark.parametrize("kind", KEPT)
def test_the_conversion_finds_a_place_for_every_attribute(kind):
    model = sf.load(FOLDER / f"{kind}.swarmfit")
    assert take_apart(name_of(type(model)), model)["extra"] == {}


def test_documented_attributes_survive_the_conversion():
    rnn, blend, odhs = (
        sf.load(FOLDER / f"{kind}.swarmfit")
        for kind in ("RNNClassifier", "BlendClassifier", "ODHSClassifier")
    )
    assert (rnn.loss_curve_.shape, rnn.swarm_history_.shape, rnn.swarm_evals_) == ((3,), (21,), 164)
    assert blend.weights_.tolist() == [0.5, 0.5]
    assert odhs.partial_fit(np.ones((1, 16)), ["rum"]).n_labeled_ == 19
