"""Files that users hold must load for ever, so those in format_1 are never rewritten.

``python -m tests.saving.test_old_files`` adds one for each new estimator or recipe.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import swarmfit as sf
from tests.saving.models import KINDS, answers, fitted

FOLDER = Path(__file__).parent / "format_1"


def results(path, X):
    deployed = sf.load_deployed(path)
    found = answers(deployed.model, X)
    if "predict" in found:
        found["distance"] = np.array([each.distance for each in deployed.identify(sf.Dataset(X))])
    return found


@pytest.mark.parametrize("kind", sorted({*KINDS, *(path.stem for path in FOLDER.glob("*.json"))}))
def test_a_kept_file_predicts_what_it_did(kind):
    expected = json.loads((FOLDER / f"{kind}.json").read_text())
    found = results(FOLDER / f"{kind}.swarmfit", np.array(expected.pop("X")))
    for name, values in expected.items():
        if found[name].dtype.kind == "f":
            assert_allclose(found[name], values, rtol=1e-3, atol=1e-4)
        else:
            assert_array_equal(found[name], values)


if __name__ == "__main__":
    for kind in KINDS:
        if not (path := FOLDER / f"{kind}.swarmfit").exists():
            model, X = fitted(kind)
            sf.save(model, path, sf.Dataset(X) if hasattr(model, "predict") else None)
            X = (1.02 * X).round(3)
            arrays = {"X": X} | results(path, X)
            path.with_suffix(".json").write_text(
                json.dumps({k: v.tolist() for k, v in arrays.items()})
            )
