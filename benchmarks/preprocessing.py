"""Preprocessing through ``transform``, on simulated spectra."""

from functools import partial
from importlib import import_module

import numpy as np
from scipy.signal import savgol_filter
from sklearn.preprocessing import normalize

import swarmfit as sf
from tests.simulated import spectra

from .harness import Peer, Speed, close

# Ours, and the module, class and arguments of its match in chemotools.
STEPS = {
    "SNV": (sf.SNV(), "scatter", "StandardNormalVariate", ()),
    "MSC": (sf.MSC(), "scatter", "MultiplicativeScatterCorrection", ()),
    "Savitzky-Golay 11": (
        sf.SavitzkyGolay(11, 2),
        "smooth",
        "SavitzkyGolayFilter",
        (11, 2, "interp"),
    ),
}


def chemotools_row(name, count, target):
    step, module, kind, arguments = STEPS[name]
    X = spectra(max(count, 50), 1845)[0]
    peer = getattr(import_module(f"chemotools.{module}"), kind)(*arguments).fit(X)
    step.fit(X)
    X = X[:count]
    peers = [Peer("chemotools", partial(peer.transform, X), target)]
    if count > 1:
        # A transform must allocate its result, and so does this copy.
        peers.append(Peer("X.copy()", X.copy, check=lambda *_: True))
    return Speed(partial(step.transform, X), peers, close(atol=1e-9))


def small_row(step, peer_name, peer, width):
    X = spectra(200, width)[0] + 1
    return Speed(partial(step.transform, X), [Peer(peer_name, partial(peer, X))], close(atol=1e-9))


def rows():
    for name in STEPS:
        yield f"{name}, 10,000 x 1845", partial(chemotools_row, name, 10_000, 3)
        yield f"{name}, one spectrum", partial(chemotools_row, name, 1, 10)
    for window, width in [(3, 1845), (25, 1845), (101, 1845), (25, 125)]:
        peer = partial(savgol_filter, window_length=window, polyorder=1, deriv=1)
        yield (
            f"derivative {window}, 200 x {width}",
            partial(small_row, sf.Derivative(window), "SciPy", peer, width),
        )
    yield (
        "unit length, 200 x 1845",
        partial(small_row, sf.Normalize(), "scikit-learn", normalize, 1845),
    )
    yield (
        "absorbance, 200 x 1845",
        partial(small_row, sf.Absorbance(), "NumPy", lambda X: -np.log10(X), 1845),
    )
