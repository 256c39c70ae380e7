"""The test functions in their textbook form, unshifted."""

import numpy as np
from numpy import cos, exp, pi, sin, sqrt
from scipy.optimize import rosen


def index(x):
    return np.arange(1, len(x) + 1)


def penalty(x, limit):
    return 100 * sum(np.maximum(abs(x) - limit, 0) ** 4)


def ackley(x):
    return 20 + np.e - 20 * exp(-0.2 * sqrt(np.mean(x**2))) - exp(np.mean(cos(2 * pi * x)))


def schwefel(x):
    inside = x.clip(-500, 500)
    return sum(418.9828872724338 - inside * sin(sqrt(abs(inside))) + 0.01 * (x - inside) ** 2)


def levy(x):
    w = 1 + (x - 1) / 4
    chain = sum((w[:-1] - 1) ** 2 * (1 + 10 * sin(pi * w[:-1] + 1) ** 2))
    return sin(pi * w[0]) ** 2 + chain + (w[-1] - 1) ** 2 * (1 + sin(2 * pi * w[-1]) ** 2)


def penalized_1(x):
    y = 1 + (x + 1) / 4
    chain = sum((y[:-1] - 1) ** 2 * (1 + 10 * sin(pi * y[1:]) ** 2))
    return pi / len(x) * (10 * sin(pi * y[0]) ** 2 + chain + (y[-1] - 1) ** 2) + penalty(x, 10)


def penalized_2(x):
    chain = sum((x[:-1] - 1) ** 2 * (1 + sin(3 * pi * x[1:]) ** 2))
    last = (x[-1] - 1) ** 2 * (1 + sin(2 * pi * x[-1]) ** 2)
    return 0.1 * (sin(3 * pi * x[0]) ** 2 + chain + last) + penalty(x, 5)


FORMULAS = {
    "Sphere": lambda x: sum(x**2),
    "Ellipsoid": lambda x: sum(np.logspace(0, 6, len(x)) * x**2),
    "Rosenbrock": rosen,
    "Rastrigin": lambda x: sum(x**2 + 10 - 10 * cos(2 * pi * x)),
    "Ackley": ackley,
    "Griewank": lambda x: 1 + sum(x**2) / 4000 - np.prod(cos(x / sqrt(index(x)))),
    "Schwefel": schwefel,
    "Levy": levy,
    "Schwefel12": lambda x: sum(x.cumsum() ** 2),
    "Schwefel221": lambda x: max(abs(x)),
    "Schwefel222": lambda x: sum(abs(x)) + np.prod(abs(x)),
    "Step": lambda x: sum(np.floor(x + 0.5) ** 2),
    "Quartic": lambda x: sum(index(x) * x**4),
    "Penalized1": penalized_1,
    "Penalized2": penalized_2,
    "Zakharov": lambda x: sum(x**2) + (index(x) @ x / 2) ** 2 + (index(x) @ x / 2) ** 4,
    "Alpine": lambda x: sum(abs(x * sin(x) + 0.1 * x)),
}
