import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    max_examples=25,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def data_folder():
    """The public data sets, which are not part of the project."""
    if not os.environ.get("SWARMFIT_DATA"):
        pytest.skip("SWARMFIT_DATA is not set")
    return Path(os.environ["SWARMFIT_DATA"])
