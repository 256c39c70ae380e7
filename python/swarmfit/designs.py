"""The classic engineering designs, on which papers compare constrained optimisers."""

from math import pi, sqrt
from typing import Any

import numpy as np
from scipy.optimize import NonlinearConstraint

from .optimize import Integer


class Design:
    """The base of the designs. Call one with a point for its cost.

    Attributes
    ----------
    bounds : list
        As `minimize` takes them.
    constraints : scipy.optimize.NonlinearConstraint
        That every value of `excess` is at most 0.
    best_known : float
        The lowest cost that meets them.

    Examples
    --------
    >>> import swarmfit as sf
    >>> spring = sf.designs.Spring()
    >>> result = sf.minimize(spring, spring.bounds, constraints=spring.constraints, rng=0)
    >>> round(result.fun / spring.best_known, 6)
    1.0
    """

    bounds: Any
    best_known: float
    _count: int

    def __call__(self, x: Any) -> float:
        return self._cost(*np.asarray(x, float).tolist())

    def excess(self, x: Any) -> tuple[float, ...]:
        """By how much the point exceeds each of the design's limits."""
        try:
            return self._excess(*np.asarray(x, float).tolist())
        except ZeroDivisionError:  # A part of no size bears no load.
            return (np.inf,) * self._count

    @property
    def constraints(self) -> NonlinearConstraint:
        return NonlinearConstraint(self.excess, -np.inf, np.zeros(self._count))

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    _cost: Any
    _excess: Any


class WeldedBeam(Design):
    """The cheapest beam that is welded to a wall and bears 6,000 lb at 14 inches."""

    bounds = ((0.1, 2), (0.1, 10), (0.1, 10), (0.1, 2))
    best_known = 1.724852308597
    _count = 7

    def _cost(self, weld: float, seam: float, height: float, width: float) -> float:
        return 1.10471 * weld**2 * seam + 0.04811 * height * width * (14 + seam)

    def _excess(self, weld: float, seam: float, height: float, width: float) -> tuple:
        load, span, young, rigidity = 6000, 14, 30e6, 12e6
        half_depth = (weld + height) / 2
        radius = sqrt(seam**2 / 4 + half_depth**2)
        inertia = 2 * sqrt(2) * weld * seam * (seam**2 / 12 + half_depth**2)
        direct = load / (sqrt(2) * weld * seam)
        twisting = load * (span + seam / 2) * radius / inertia
        shear = sqrt(direct**2 + direct * twisting * seam / radius + twisting**2)
        buckling = 4.013 * young * height * width**3 / (6 * span**2)
        buckling *= 1 - height / (2 * span) * sqrt(young / (4 * rigidity))
        return (
            shear - 13_600,
            6 * load * span / (width * height**2) - 30_000,
            weld - width,
            0.10471 * weld**2 + 0.04811 * height * width * (14 + seam) - 5,
            0.125 - weld,
            4 * load * span**3 / (young * height**3 * width) - 0.25,
            load - buckling,
        )


class PressureVessel(Design):
    """The cheapest cylinder with round heads that holds 750 cubic feet. Sizes are in inches."""

    bounds: Any = ((0, 99), (0, 99), (10, 200), (10, 200))
    best_known = 5885.332773616
    _count = 4
    _plate = 1.0

    def _cost(self, shell: float, head: float, radius: float, length: float) -> float:
        shell, head = self._plate * shell, self._plate * head
        material = 0.6224 * shell * radius * length + 1.7781 * head * radius**2
        return material + shell**2 * (3.1661 * length + 19.84 * radius)

    def _excess(self, shell: float, head: float, radius: float, length: float) -> tuple:
        return (
            0.0193 * radius - self._plate * shell,
            0.00954 * radius - self._plate * head,
            1_296_000 - pi * radius**2 * (length + 4 / 3 * radius),
            length - 240,
        )


class DiscretePressureVessel(PressureVessel):
    """`PressureVessel`, with its two thicknesses in whole sixteenths of an inch."""

    bounds = (Integer(1, 99), Integer(1, 99), (10, 200), (10, 200))
    best_known = 6059.714335048
    _plate = 1 / 16


class Spring(Design):
    """The lightest coil spring, under limits on deflection, shear, surge and diameter."""

    bounds = ((0.05, 2), (0.25, 1.3), (2, 15))
    best_known = 0.012665232788
    _count = 4

    def _cost(self, wire: float, diameter: float, coils: float) -> float:
        return (coils + 2) * diameter * wire**2

    def _excess(self, wire: float, diameter: float, coils: float) -> tuple:
        shear = diameter * (4 * diameter - wire) / (12_566 * wire**3 * (diameter - wire))
        return (
            1 - diameter**3 * coils / (71_785 * wire**4),
            shear + 1 / (5108 * wire**2) - 1,
            1 - 140.45 * wire / (diameter**2 * coils),
            (wire + diameter) / 1.5 - 1,
        )


class SpeedReducer(Design):
    """The lightest gearbox: face width, module, teeth, two shafts' lengths and their diameters."""

    bounds = ((2.6, 3.6), (0.7, 0.8), Integer(17, 28), (7.3, 8.3), (7.3, 8.3), (2.9, 3.9), (5, 5.5))
    best_known = 2994.471066147
    _count = 11

    def _cost(self, *x: float) -> float:
        face, module, teeth, l1, l2, d1, d2 = x
        gears = 0.7854 * face * module**2 * (3.3333 * teeth**2 + 14.9334 * teeth - 43.0934)
        shafts = 7.4777 * (d1**3 + d2**3) + 0.7854 * (l1 * d1**2 + l2 * d2**2)
        return gears + shafts - 1.508 * face * (d1**2 + d2**2)

    def _excess(self, *x: float) -> tuple:
        face, module, teeth, l1, l2, d1, d2 = x
        pitch = module * teeth
        return (
            27 / (face * module * pitch) - 1,
            397.5 / (face * pitch**2) - 1,
            1.93 * l1**3 / (pitch * d1**4) - 1,
            1.93 * l2**3 / (pitch * d2**4) - 1,
            sqrt((745 * l1 / pitch) ** 2 + 16.9e6) / (110 * d1**3) - 1,
            sqrt((745 * l2 / pitch) ** 2 + 157.5e6) / (85 * d2**3) - 1,
            pitch / 40 - 1,
            5 * module / face - 1,
            face / (12 * module) - 1,
            (1.5 * d1 + 1.9) / l1 - 1,
            (1.1 * d2 + 1.9) / l2 - 1,
        )


class ThreeBarTruss(Design):
    """The lightest symmetric truss: the cross-sections of its outer bars and its middle bar."""

    bounds = ((0, 1), (0, 1))
    best_known = 263.895843376
    _count = 3

    def _cost(self, outer: float, middle: float) -> float:
        return 100 * (2 * sqrt(2) * outer + middle)

    def _excess(self, outer: float, middle: float) -> tuple:
        stiffness = sqrt(2) * outer**2 + 2 * outer * middle
        return (
            2 * (sqrt(2) * outer + middle) / stiffness - 2,
            2 * middle / stiffness - 2,
            2 / (outer + sqrt(2) * middle) - 2,
        )


DESIGNS = (WeldedBeam, PressureVessel, DiscretePressureVessel, Spring, SpeedReducer, ThreeBarTruss)
