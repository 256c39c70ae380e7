"""Simulated instruments and boards, and the steps that the tests of updates share."""

import numpy as np

import swarmfit as sf
from tests.saving.models import NAMES
from tests.simulated import curves, spectra

AXIS = np.arange(40.0)
OLD, STANDARDS, TEST = np.arange(60), np.arange(60, 72), np.arange(72, 150)


def instruments(offset=1.0, gain=1.0):
    """Training rows from one instrument; standards and test rows from another."""
    X, _ = spectra(150, 40, noise=0.002)
    y = 10 + X[:, 10] - X[:, 25]
    X[60:] = gain * X[60:] + offset * np.cos(AXIS / 7)
    data = sf.Dataset(X, y + np.random.default_rng(0).normal(0, 0.01, 150), axis=AXIS)
    return data.take(OLD), data.take(STANDARDS), data.take(TEST)


def boards(series):
    X, y = curves(150, 12, 4, classes=3) if series else spectra(150, 40, contrast=0.3)
    # The second instrument makes each class look more like the next.
    means = np.array([X[y == k].mean(axis=0) for k in range(3)])
    X[60:] += 0.6 * (means[(y[60:] + 1) % 3] - means[y[60:]]) + 0.1 * means[0][..., ::-1]
    data = sf.Dataset(X, NAMES[y])
    return data.take(OLD), data.take(STANDARDS), data.take(TEST)


def deployed(model, data):
    return sf.Deployed.of(model.fit(data.X, data.y), data)


def saved(model, folder):
    model.save(folder / "model")
    return sf.load_deployed(folder / "model")
