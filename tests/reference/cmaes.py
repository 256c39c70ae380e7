"""CMA-ES with the active update, from the equations of Hansen's tutorial (2016). No bounds."""

import itertools

import numpy as np


def evaluations_needed(f, n, target, seed, sigma=2.0):
    random = np.random.default_rng(seed)
    size = 4 + int(3 * np.log(n))
    w = np.log((size + 1) / 2 / np.arange(1, size + 1))
    mass, negative_mass = (part.sum() ** 2 / (part @ part) for part in (w[w > 0], w[w < 0]))
    cs, cc = (mass + 2) / (n + mass + 5), (4 + mass / n) / (n + 4 + 2 * mass / n)
    damping = 1 + cs + 2 * max(0, np.sqrt((mass - 1) / (n + 1)) - 1)
    c1 = 2 / ((n + 1.3) ** 2 + mass)
    cmu = min(1 - c1, 2 * (mass - 2 + 1 / mass) / ((n + 2) ** 2 + mass))
    negative = min(1 + c1 / cmu, 1 + 2 * negative_mass / (mass + 2), (1 - c1 - cmu) / (n * cmu))
    w = np.where(w > 0, w / w[w > 0].sum(), -negative * w / w[w < 0].sum())
    expected = np.sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n**2))

    mean, C, ps, pc = np.zeros(n), np.eye(n), np.zeros(n), np.zeros(n)
    for generation in itertools.count(1):
        variances, B = np.linalg.eigh(C)
        z = random.normal(size=(size, n))
        y = z @ (B * np.sqrt(variances)) @ B.T
        values = f(mean + sigma * y)
        if values.min() <= target:
            return generation * size
        z, y = z[values.argsort()], y[values.argsort()]
        mean = mean + sigma * w.clip(0) @ y
        ps = (1 - cs) * ps + np.sqrt(cs * (2 - cs) * mass) * w.clip(0) @ z
        length = np.linalg.norm(ps) / expected
        steady = length / np.sqrt(1 - (1 - cs) ** (2 * generation)) < 1.4 + 2 / (n + 1)
        pc = (1 - cc) * pc + steady * np.sqrt(cc * (2 - cc) * mass) * w.clip(0) @ y
        scaled = np.where(w < 0, w * n / (z**2).sum(axis=1), w)
        C *= 1 + c1 * (not steady) * cc * (2 - cc) - c1 - cmu * w.sum()
        C += c1 * np.outer(pc, pc) + cmu * (y.T * scaled) @ y
        sigma *= np.exp(cs / damping * (length - 1))
