import numpy as np
import pytest


class Log:
    """An objective that records its calls."""

    def __init__(self, fun=lambda x: float(np.sum((x - 1.5) ** 2))):
        self.fun, self.points, self.values = fun, [], []

    def __call__(self, x):
        self.points.append(x)
        self.values.append(self.fun(x))
        return self.values[-1]


@pytest.fixture(scope="session")
def logged():
    return Log
