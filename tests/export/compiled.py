"""Compiles exported headers, and runs them on this computer."""

import ctypes
import os
import shutil
import subprocess

import numpy as np
import pytest
from sklearn.base import is_outlier_detector

import swarmfit as sf

STRICT = ["-std=c99", "-Wall", "-Wextra", "-Wshadow", "-pedantic", "-Werror"]
ON_THIS_COMPUTER = """
#include "model.h"
int predict(const float *x, float *out) { return model_predict(x, out); }
int outputs(void) { return MODEL_OUTPUTS; }
const char *input_name(int i) { return model_input_name(i); }
const char *output_name(int i) { return model_output_name(i); }
"""


def tool(name, *arguments, folder):
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    # A sanitizer that is preloaded for the core would stop the emulators.
    plain = {key: value for key, value in os.environ.items() if key != "LD_PRELOAD"}
    done = subprocess.run(
        [name, *map(str, arguments)],
        cwd=folder,
        env=plain,
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr[:3000]
    return done.stdout + done.stderr


class Compiled:
    def __init__(self, model, folder, **options):
        self.needs = sf.export_c(model, folder / "model.h", **options)
        (folder / "main.c").write_text(ON_THIS_COMPUTER)
        # A library that is loaded once is not read again, so each gets its own name.
        library = folder / f"{len(list(folder.iterdir()))}.so"
        tool("gcc", *STRICT, "-shared", "-fPIC", "main.c", "-lm", "-o", library, folder=folder)
        self.c = ctypes.CDLL(library)
        self.c.input_name.restype = self.c.output_name.restype = ctypes.c_char_p

    def __call__(self, X):
        """What it returns for each sample, and ``out``."""
        X = np.ascontiguousarray(X, np.float32)
        out = np.zeros((len(X), self.c.outputs()), np.float32)
        pairs = zip(X, out, strict=True)
        return np.array([self.c.predict(x.ctypes, row.ctypes) for x, row in pairs]), out


def assert_same_answers(model, X, returned, out, tolerance=1e-4):
    """``tolerance`` is a share of the predictions' deviation, or of a probability of 1."""
    X = np.asarray(X, np.float32).astype(float)
    expected = model.predict(X)
    if expected.dtype.kind == "f" or is_outlier_detector(model):
        assert not returned.any()
        error = np.abs(out - expected.reshape(out.shape)).max(axis=0)
        assert (error <= tolerance * expected.std(axis=0)).all()
        return
    classes = getattr(model, "classes_", np.unique(expected))
    assert classes[returned].tolist() == classes[out.argmax(axis=1)].tolist() == expected.tolist()
    if hasattr(model, "predict_proba"):
        np.testing.assert_allclose(out, model.predict_proba(X), atol=tolerance)
    else:
        np.testing.assert_array_equal(out, expected[:, None] == classes)


def assert_exports(model, X, folder, tolerance=1e-4, **options):
    compiled = Compiled(model, folder, **options)
    assert_same_answers(getattr(model, "model", model), X, *compiled(X), tolerance)
    return compiled
