"""The four swarms on Rastrigin as plain numba loops. Each returns (x, f(x), nfev)."""
# ruff: noqa: NPY002  (in compiled code these names are numba's own generator)

import numpy as np
from numba import njit
from numpy.random import randint, random

LIMIT = 5.12
fast = njit(fastmath=True)


@fast
def rastrigin(x):
    total = 10.0 * len(x)
    for value in x:
        total += value * value - 10 * np.cos(2 * np.pi * value)
    return total


@fast
def clip(value):
    return min(max(value, -LIMIT), LIMIT)


@fast
def scatter(n, dim):
    points = LIMIT * (2 * random((n, dim)) - 1)
    return points, np.array([rastrigin(x) for x in points])


@fast
def other_than(i, n):
    k = randint(n - 1)
    return k + (k >= i)


@fast
def keep_if_better(points, values, i, trial):
    value = rastrigin(trial)
    if value < values[i]:
        values[i] = value
        for j in range(len(trial)):
            points[i, j] = trial[j]


@fast
def pso(n, dim, iterations):
    own, values = scatter(n, dim)
    x, v = own.copy(), np.zeros((n, dim))
    for _ in range(iterations):
        for i in range(n):
            guide = i
            for k in range(i - 2, i + 3):
                if values[k % n] < values[guide]:
                    guide = k % n
            for j in range(dim):
                pull = random() * (own[i, j] - x[i, j]) + random() * (own[guide, j] - x[i, j])
                speed = clip(0.7298 * v[i, j] + 1.49618 * pull)
                free = x[i, j] + speed
                x[i, j] = clip(free)
                v[i, j] = speed if x[i, j] == free else 0.0
            keep_if_better(own, values, i, x[i])
    return own[values.argmin()], values.min(), n * (1 + iterations)


@fast
def gwo(n, dim, iterations):
    x, values = scatter(n, dim)
    best = values.argsort()[:3]
    leaders, scores = x[best], values[best]
    for t in range(iterations):
        a = 2 - 2 * t / iterations
        for i in range(n):
            for j in range(dim):
                total = 0.0
                for k in range(3):
                    distance = abs(2 * random() * leaders[k, j] - x[i, j])
                    total += leaders[k, j] - a * (2 * random() - 1) * distance
                x[i, j] = clip(total / 3)
        for i in range(n):
            keep_if_better(leaders, scores, scores.argmax(), x[i])
    return leaders[scores.argmin()], scores.min(), n * (1 + iterations)


@fast
def abc(n, dim, iterations):
    x, values = scatter(n, dim)
    failures = np.zeros(n, np.int64)
    best, least, count = x[values.argmin()].copy(), values.min(), n
    cumulative = np.empty(n)
    for _ in range(iterations):
        for bee in range(2 * n):
            if bee == n:
                cumulative = np.cumsum(1 / (1 + values))
            i = bee if bee < n else np.searchsorted(cumulative, random() * cumulative[-1])
            j = randint(dim)
            old = x[i, j]
            x[i, j] = clip(old + (2 * random() - 1) * (old - x[other_than(i, n), j]))
            value = rastrigin(x[i])
            if value < values[i]:
                values[i], failures[i] = value, 0
            else:
                x[i, j] = old
                failures[i] += 1
        count += 2 * n
        if values.min() < least:
            best, least = x[values.argmin()].copy(), values.min()
        i = failures.argmax()
        if failures[i] > n * dim:
            x[i] = LIMIT * (2 * random(dim) - 1)
            values[i], failures[i] = rastrigin(x[i]), 0
            count += 1
    return best, least, count


@fast
def ngo(n, dim, iterations):
    x, values = scatter(n, dim)
    trial = np.empty(dim)
    for t in range(iterations):
        radius = 0.02 * (1 - t / iterations)
        for i in range(n):
            k, intensity = other_than(i, n), randint(1, 3)
            better = values[k] < values[i]
            for j in range(dim):
                step = x[k, j] - intensity * x[i, j] if better else x[i, j] - x[k, j]
                trial[j] = clip(x[i, j] + random() * step)
            keep_if_better(x, values, i, trial)
            for j in range(dim):
                trial[j] = clip(x[i, j] + radius * (2 * random() - 1) * x[i, j])
            keep_if_better(x, values, i, trial)
    return x[values.argmin()], values.min(), n * (1 + 2 * iterations)
