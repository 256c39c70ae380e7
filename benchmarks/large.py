"""Large sets: the reduced kernel, and the whole of ``swarmfit fit``. The spectra are simulated."""

import os
import subprocess
import sys
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline

import swarmfit as sf
from tests.simulated import spectra

from .harness import Peer, Quality, Speed, Threads

# The child's own peak: the system's count would include that of its parent.
_FIT = """
import sys, time, swarmfit.cli
try:
    swarmfit.cli.main()
finally:
    peak = open("/proc/self/status").read().split("VmHWM:")[1].split()[0]
    print(time.process_time(), int(peak) * 1024 / 1e9)
"""


@cache
def whole_fit(rows, columns, classes):
    """CPU seconds and peak gigabytes to read, hold out, fit, score, refit and save, on one core."""
    X, y = spectra(rows, columns, classes)
    core = {max(os.sched_getaffinity(0))}
    with TemporaryDirectory() as folder:
        np.savez(data := Path(folder, "data.npz"), X=X, y=y)
        printed = subprocess.check_output(
            [sys.executable, "-c", _FIT, "fit", data, "--out", Path(folder, "model.swarmfit")],
            preexec_fn=partial(os.sched_setaffinity, 0, core),
        )
    return [float(word) for word in printed.split()[-2:]]


def cost_row(shape, which, at_most=None):
    return Quality(whole_fit(*shape)[which], at_most=at_most)


def growth_row():
    return Quality(whole_fit(100_000, 200, 5)[0] / whole_fit(10_000, 200, 5)[0], at_most=12)


def reduced_row():
    X, y = spectra(11_000, 100, classes=5, noise=0.1)
    new, X, y = X[10_000:], X[:10_000], y[:10_000]
    ours = sf.KELMClassifier(10, 0.01, landmarks=1000)
    theirs = make_pipeline(
        Nystroem(gamma=0.01, n_components=1000, random_state=0),
        RidgeClassifier(0.1, fit_intercept=False),
    )
    return Speed(
        lambda: ours.fit(X, y).predict(new),
        [Peer("scikit-learn Nystroem, Ridge", lambda: theirs.fit(X, y).predict(new))],
        # The two choose different landmarks.
        check=lambda ours, theirs: np.mean(ours == theirs) > 0.98,
    )


def threads_row():
    X, y = spectra(10_000, 100, classes=5)
    model = sf.KELMClassifier(landmarks=1000)
    return Threads(lambda n: model.set_params(n_jobs=n).fit(X, y).predict_proba(X[:9]), target=1.8)


def rows():
    yield "KELM, 1,000 landmarks, 10,000 x 100", reduced_row
    yield "KELM, 1,000 landmarks, two threads", threads_row
    for shape in (10_000, 200, 5), (100_000, 200, 5), (300, 50_000, 5), (10_000, 200, 200):
        name = "fit, {:,} x {:,}, {} classes".format(*shape)
        yield f"{name}: seconds", partial(cost_row, shape, 0)
        yield f"{name}: GB", partial(cost_row, shape, 1, at_most=2)
    yield "fit, time for 100,000 rows over that for 10,000", growth_row
