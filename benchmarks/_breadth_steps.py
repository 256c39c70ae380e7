"""Transformers of spectra and of recordings. A size is a number of rows or recordings."""

from functools import partial

import numpy as np
from scipy.signal import savgol_filter
from scipy.sparse import csc_array
from sklearn.preprocessing import StandardScaler, minmax_scale, normalize

import swarmfit as sf
from tests.simulated import curves, spectra

from ._breadth_case import EQUAL, FORMS, ROUGHLY, Case, title


def snv(X):
    centered = X - X.mean(axis=1, keepdims=True)
    centered /= np.sqrt(np.einsum("ij,ij->i", centered, centered) / X.shape[1])[:, None]
    return centered


def msc(X):
    reference = X.mean(axis=0)
    shape = reference - reference.mean()
    result = X - X.mean(axis=1, keepdims=True)
    result /= (result @ shape / (shape @ shape))[:, None]
    result += reference.mean()
    return result


def emsc(X):
    reference = X.mean(axis=0)
    baselines = np.polynomial.legendre.legvander(np.linspace(-1, 1, X.shape[1]), 2)
    weights = X @ np.linalg.pinv(np.c_[reference, baselines]).T
    result = X - weights[:, 1:] @ baselines.T
    result /= weights[:, :1]
    return result


AXIS, NEW_AXIS = np.arange(333.0), np.arange(3.25, 330, 1.5)


def resample(X):
    """Catmull and Rom's cubic, as a sparse product."""
    near = NEW_AXIS.astype(int)[:, None] + np.arange(-1, 3)
    spline = np.array([[-1, 3, -3, 1], [2, -5, 4, -1], [-1, 0, 1, 0], [0, 2, 0, 0]]) / 2
    weights = np.vander(NEW_AXIS % 1, 4) @ spline
    parts = weights.ravel(), near.ravel(), np.arange(0, near.size + 1, 4)
    return X @ csc_array(parts, (len(AXIS), len(NEW_AXIS)))


def absorbance(X):
    result = np.log10(X)
    return np.negative(result, out=result)


def savgol(*settings):
    return lambda X: savgol_filter(X, *settings)


# step, peer, its function, and the widths and forms of X
SPECTRAL = [
    (sf.SNV(), "NumPy", snv, [(1001, "float32"), (5000, "DataFrame"), (37, "")]),
    (sf.MSC(), "NumPy", msc, [(1001, "Fortran order")]),
    (sf.EMSC(), "NumPy", emsc, [(333, "")]),
    (sf.Resample(AXIS, NEW_AXIS), "SciPy", resample, [(333, "")]),
    (sf.SavitzkyGolay(15, 3, 2), "SciPy", savgol(15, 3, 2), [(1001, "strided")]),
    (sf.MovingAverage(7), "SciPy", savgol(7, 1), [(5000, "DataFrame")]),
    (sf.Derivative(9), "SciPy", savgol(9, 1, 1), [(333, "float32")]),
    (sf.Normalize(), "scikit-learn", normalize, [(2, "")]),
    (sf.Normalize("minmax"), "scikit-learn", partial(minmax_scale, axis=1), [(333, "strided")]),
    (
        sf.Standardize(),
        "scikit-learn",
        StandardScaler().fit_transform,
        [(2, ""), (5000, "DataFrame")],
    ),
    (sf.Absorbance(), "NumPy", absorbance, [(1001, "")]),
    (sf.WavelengthRange(100, 800), "NumPy", lambda X: X[:, 100:801].copy(), [(1001, "")]),
]


def spectral(step, peer, width, form, rows):
    X = FORMS[form](spectra(rows, width)[0] / 30 + 0.2)
    return lambda: step.fit_transform(X), lambda: peer(np.asarray(X))


def block_means(X, size):
    return np.einsum("nbks->nbs", X.reshape(len(X), -1, size, X.shape[2])) / size


def response_features(X):
    third, first, last = X.shape[1] // 3, X[:, 0], X[:, -1]
    total = partial(np.einsum, "nts->ns")
    ends = total(X[:, :third]) / third, total(X[:, -third:]) / third
    return np.hstack(
        [*ends, last, total(X) - (first + last) / 2, (last - first) / (X.shape[1] - 1)]
    )


def z_scores(X):
    return StandardScaler().fit_transform(X.reshape(-1, X.shape[2])).reshape(X.shape)


def robust_scores(X):
    rows = X.reshape(-1, X.shape[2])
    offsets = rows - np.quantile(rows, 0.5, axis=0, method="lower")
    # The median's own offset of zero is no distance.
    middle = len(rows) // 2
    spread = 1.4826 * np.partition(np.abs(offsets), middle, axis=0)[middle]
    return z_scores(np.arcsinh(offsets / spread).reshape(X.shape)).clip(-10, 10)


# step, peer, its function, sensors, and whether the recordings differ in length
SERIES = [
    (sf.BlockAverage(10), "NumPy", partial(block_means, size=10), 7, False),
    (sf.RemoveBaseline("ratio"), "NumPy", lambda X: X / X[:, :1], 7, False),
    (sf.RemoveBaseline(), "NumPy", lambda X: [x - x[0] for x in X], 13, True),
    (sf.RemoveBaseline("log-ratio"), "NumPy", lambda X: np.log(X / X[:, :1]), 7, False),
    (sf.SelectSensors([0, 2, 5]), "NumPy", lambda X: X.take([0, 2, 5], axis=2), 7, False),
    (sf.TimeWindow(20, 250), "NumPy", lambda X: X[:, 20:250].copy(), 7, False),
    (sf.ScaleSensors(), "NumPy, scikit-learn", robust_scores, 7, False),
    (sf.ScaleSensors("standard"), "scikit-learn", z_scores, 2, False),
    (sf.ResponseFeatures(), "NumPy", response_features, 13, False),
    (sf.Flatten(60), "NumPy", lambda X: block_means(X, 5).reshape(len(X), -1), 2, False),
]


def series(step, peer, sensors, ragged, count):
    X = curves(count, 300, sensors)[0]
    if ragged:
        X = [x[: 300 - i % 50] for i, x in enumerate(X)]
    return lambda: step.fit_transform(X), lambda: peer(X)


def same_recordings(ours, theirs):
    EQUAL(np.concatenate(ours), np.concatenate(theirs))


def rocket(count):
    from aeon.transformations.collection.convolution_based import MiniRocket

    X = sf.ScaleSensors().fit_transform(curves(count, 45, 7)[0]).astype(np.float32)
    by_sensor = np.ascontiguousarray(X.transpose(0, 2, 1))
    return (
        partial(sf.Rocket().fit_transform, X),
        partial(MiniRocket(random_state=0).fit_transform, by_sensor),
    )


def same_moments(*tables):
    """Random kernels give other columns."""
    return np.allclose(*((each.size, each.mean(), each.std()) for each in tables), rtol=0.15)


def named(step):
    return "Resample" if isinstance(step, sf.Resample) else step


def cases():
    yield Case("step Rocket, 45 steps x 7", "aeon's MiniRocket", 100, rocket, same_moments)
    for step, name, peer, shapes in SPECTRAL:
        for width, form in shapes:
            yield Case(
                title(f"step {named(step)}", f"{width} columns", form),
                name,
                max(100, 200_000 // max(width, 10) // 100 * 100),
                partial(spectral, step, peer, width, form),
                ROUGHLY if form == "float32" else EQUAL,
            )
    for step, name, peer, sensors, ragged in SERIES:
        yield Case(
            title(f"step {step}", f"300 steps x {sensors}", "ragged" * ragged),
            name,
            100,
            partial(series, step, peer, sensors, ragged),
            same_recordings,
        )
