"""The four swarms on Rastrigin in tuned numba: random numbers in blocks, and a sine that LLVM
vectorises. Each takes (f, members, dim, iterations) and returns (x, f(x), nfev)."""

import math

import numba
import numpy as np

LIMIT, INERTIA, PULL = 5.12, 0.7298, 1.49618
SINE = tuple((-1) ** k * math.pi ** (2 * k + 1) / math.factorial(2 * k + 1) for k in range(11))
fast = numba.njit(fastmath=True, error_model="numpy")


@fast
def rastrigin(x):
    """10 - 10 cos(2 pi x) is 20 sin(pi r)^2, where r is x less the nearest integer."""
    total = 0.0
    for j in range(x.size):
        r = x[j] - np.rint(x[j])
        r2, series = r * r, SINE[10]
        for k in range(9, -1, -1):
            series = series * r2 + SINE[k]
        total += x[j] * x[j] + 20 * r2 * series * series
    return total


@fast
def fill(state, u):
    """SplitMix64, whose draws do not wait for each other."""
    counter, step = state[0], np.uint64(0x9E3779B97F4A7C15)
    for j in range(u.size):
        z = counter + np.uint64(j + 1) * step
        z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        u[j] = np.int32((z ^ (z >> np.uint64(31))) >> np.uint64(33)) * 2.0**-31
    state[0] = counter + np.uint64(u.size) * step


@fast
def clip(value):
    return min(max(value, -LIMIT), LIMIT)


@fast
def put(target, source):
    """Faster than numba's slice assignment."""
    for j in range(source.size):
        target[j] = source[j]


@fast
def scatter(state, x):
    fill(state, x)
    for j in range(x.size):
        x[j] = (2 * x[j] - 1) * LIMIT


@fast
def start(f, n, dim):
    state, x, values = np.ones(1, np.uint64), np.empty((n, dim)), np.empty(n)
    for i in range(n):
        scatter(state, x[i])
        values[i] = f(x[i])
    return state, x, values


@fast
def pso(f, n, dim, iterations):
    state, x, values = start(f, n, dim)
    own, v, u, best = x.copy(), np.zeros((n, dim)), np.empty(2 * dim), values.argmin()
    u2 = u[dim:]
    for _ in range(iterations):
        for i in range(n):
            fill(state, u)
            xi, vi, pi, guide = x[i], v[i], own[i], own[best]
            for j in range(dim):
                pull = u[j] * (pi[j] - xi[j]) + u2[j] * (guide[j] - xi[j])
                speed = INERTIA * vi[j] + PULL * pull
                vi[j] = speed
                xi[j] = clip(xi[j] + speed)
            value = f(xi)
            if value < values[i]:
                put(pi, xi)
                values[i] = value
                if value < values[best]:
                    best = i
    return own[best], values[best], n * (1 + iterations)


@fast
def gwo(f, n, dim, iterations):
    state, x, values = start(f, n, dim)
    best = np.argsort(values)[:3]
    leaders, scores, draws = x[best], values[best], np.empty(6 * dim)
    u = draws.reshape(6, dim)
    for t in range(iterations):
        a = 2 - 2 * t / iterations
        for i in range(n):
            fill(state, draws)
            xi = x[i]
            for j in range(dim):
                total = 0.0
                for k in range(3):
                    distance = abs(2 * u[k + 3, j] * leaders[k, j] - xi[j])
                    total += leaders[k, j] - a * (2 * u[k, j] - 1) * distance
                xi[j] = clip(total / 3)
            value = f(xi)
            for k in range(3):
                if value < scores[k]:
                    for lower in range(2, k, -1):
                        put(leaders[lower], leaders[lower - 1])
                        scores[lower] = scores[lower - 1]
                    put(leaders[k], xi)
                    scores[k] = value
                    break
    return leaders[0], scores[0], n * (1 + iterations)


@fast
def abc(f, n, dim, iterations):
    state, x, values = start(f, n, dim)
    failures, u, count = np.zeros(n), np.empty(4 * n), n
    for _ in range(iterations):
        for phase in range(2):
            fill(state, u)
            fitness = np.cumsum(1 / (1 + values))
            for bee in range(n):
                i = bee if phase == 0 else np.searchsorted(fitness, u[4 * bee] * fitness[-1])
                k, j = (i + 1 + int(u[4 * bee + 1] * (n - 1))) % n, int(u[4 * bee + 2] * dim)
                old = x[i, j]
                x[i, j] = clip(old + (2 * u[4 * bee + 3] - 1) * (old - x[k, j]))
                value = f(x[i])
                count += 1
                if value < values[i]:
                    values[i], failures[i] = value, 0
                else:
                    x[i, j] = old
                    failures[i] += 1
        i = failures.argmax()
        if failures[i] > 1000:
            scatter(state, x[i])
            values[i], failures[i] = f(x[i]), 0
            count += 1
    return x[values.argmin()], values.min(), count


@fast
def ngo(f, n, dim, iterations):
    state, x, values = start(f, n, dim)
    u, trial = np.empty(2 * dim + 2), np.empty(dim)
    u2 = u[dim:]
    for t in range(iterations):
        radius = 0.02 * (1 - t / iterations)
        for i in range(n):
            fill(state, u)
            k = int(u[-1] * n)
            xi, prey = x[i], x[k]
            a, b = (1.0, -1.0 - int(2 * u[-2])) if values[k] < values[i] else (-1.0, 1.0)
            for phase in range(2):
                if phase == 0:
                    for j in range(dim):
                        trial[j] = clip(xi[j] + u[j] * (a * prey[j] + b * xi[j]))
                else:
                    for j in range(dim):
                        trial[j] = clip(xi[j] * (1 + radius * (2 * u2[j] - 1)))
                value = f(trial)
                if value < values[i]:
                    put(xi, trial)
                    values[i] = value
    return x[values.argmin()], values.min(), n * (1 + 2 * iterations)
