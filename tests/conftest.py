import os
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

# Early, since some solvers replace pybind11's exception translator, which breaks this import.
from matplotlib.backends import backend_pdf, backend_svg  # noqa: F401

from swarmfit._core.swarm import method_names

settings.register_profile(
    "quick",
    max_examples=25,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def no_luck(monkeypatch):
    """What asks for a fresh seed gets the same ones in every run of a test."""
    seeds, make = count(1000), np.random.default_rng
    monkeypatch.setattr(
        np.random, "default_rng", lambda seed=None: make(next(seeds) if seed is None else seed)
    )


@pytest.fixture(params=[name for name in method_names() if name != "grid"], scope="session")
def method(request):
    """Each method that can search real variables."""
    return request.param


@pytest.fixture(scope="session")
def data_folder():
    """The public data sets, which are not part of the project."""
    if not os.environ.get("SWARMFIT_DATA"):
        pytest.skip("SWARMFIT_DATA is not set")
    return Path(os.environ["SWARMFIT_DATA"])
