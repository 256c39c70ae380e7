"""Classic test functions, which the core evaluates without Python.

Each has the least value 0. Its optimum is moved by default, because GWO and NGO are drawn to the
origin, where most of the textbook versions have theirs. Below, ``z`` is the point after that
shift and ``i`` counts coordinates from 1.
"""

from typing import Any

import numpy as np

from ._arguments import whole_number
from ._core import swarm


class TestFunction:
    """The base of the test functions.

    Parameters
    ----------
    dim : int
        The number of variables.
    instance : int, default=1
        Picks the optimum, in the middle 80% of the box. 0 keeps the textbook one.
    rotated : bool, default=False
        Turn the axes about the optimum, so that variables cannot be tuned one by one.

    Examples
    --------
    >>> import swarmfit as sf
    >>> f = sf.functions.Rastrigin(10)
    >>> f(f.optimum)
    0.0
    >>> sf.minimize(f, f.bounds, method="abc", rng=0).fun < 1e-6
    True
    """

    __test__ = False  # Keeps pytest from collecting it.

    def __init__(self, dim: int, instance: int = 1, rotated: bool = False) -> None:
        self._settings = (
            whole_number("dim", dim, least=1),
            whole_number("instance", instance, least=0),
            bool(rotated),
        )
        formula = next(each for each in type(self).__mro__ if each.__module__ == __name__)
        self._native = swarm.TestFunction(formula.__name__, *self._settings)

    def __call__(self, x: Any) -> Any:
        """The value at one point, or the n values of an (n, dim) array."""
        points = np.asarray(x, dtype=float)
        if points.ndim not in (1, 2):
            raise ValueError(
                f"x must have shape ({self.dim},) or (n, {self.dim}), got {points.shape}"
            )
        if points.ndim == 1:
            return self._native.evaluate(points[np.newaxis], 1).item()
        return self._native.evaluate(points, 1)

    @property
    def dim(self) -> int:
        """The number of variables."""
        return self._settings[0]

    @property
    def bounds(self) -> np.ndarray:
        """The usual box, as (dim, 2) pairs."""
        return np.full((self.dim, 2), (-self._native.half_width, self._native.half_width))

    @property
    def optimum(self) -> np.ndarray:
        """The point where the value is 0."""
        return self._native.optimum()[0]

    @property
    def rotation(self) -> np.ndarray | None:
        """The orthogonal matrix ``R`` in ``(x - optimum) @ R``, if the function is rotated."""
        return self._native.rotation() if self._settings[2] else None

    def __reduce__(self) -> tuple:
        return type(self), self._settings

    def __repr__(self) -> str:
        dim, instance, rotated = self._settings
        return f"{type(self).__name__}({dim}, instance={instance}, rotated={rotated})"


class Sphere(TestFunction):
    """``sum(z**2)`` on ±100."""


class Ellipsoid(TestFunction):
    """``sum(w * z**2)`` on ±100, with weights from 1 to 1e6."""


class Rosenbrock(TestFunction):
    """``sum(100 * (z[1:] - z[:-1]**2)**2 + (z[:-1] - 1)**2)`` on ±30: a curved valley."""


class Rastrigin(TestFunction):
    """``sum(z**2 + 10 - 10 * cos(2 pi z))`` on ±5.12: a lattice of local minima."""


class Ackley(TestFunction):
    """Ackley's function on ±32: a rippled plain around one funnel."""


class Griewank(TestFunction):
    """``1 + sum(z**2) / 4000 - prod(cos(z / sqrt(i)))`` on ±600."""


class Schwefel(TestFunction):
    """``sum(418.98 - z * sin(sqrt(abs(z))))`` on ±500 (Schwefel 2.26), rising beyond that."""


class Levy(TestFunction):
    """Levy's function on ±10."""


class Schwefel12(TestFunction):
    """``sum(cumsum(z)**2)`` on ±100 (Schwefel 1.2)."""


class Schwefel221(TestFunction):
    """``max(abs(z))`` on ±100 (Schwefel 2.21)."""


class Schwefel222(TestFunction):
    """``sum(abs(z)) + prod(abs(z))`` on ±10 (Schwefel 2.22)."""


class Step(TestFunction):
    """``sum(floor(z + 0.5)**2)`` on ±100: flat plateaus."""


class Quartic(TestFunction):
    """``sum(i * z**4)`` on ±1.28, without the noise that some papers add."""


class Penalized1(TestFunction):
    """The first generalised penalised function, on ±50."""


class Penalized2(TestFunction):
    """The second generalised penalised function, on ±50."""


class Zakharov(TestFunction):
    """``sum(z**2) + s**2 + s**4`` on ±10, where ``s = sum(i * z) / 2``."""


class Alpine(TestFunction):
    """``sum(abs(z * sin(z) + 0.1 * z))`` on ±10."""
