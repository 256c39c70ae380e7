"""The four swarms as their equations. Each calls ``f`` on every point, in the core's order."""

import numpy as np

from .random_stream import Stream


class Swarm:
    def __init__(self, f, bounds, size, seed):
        self.f, self.size, self.dim = f, size, len(bounds)
        self.lo, self.hi = np.transpose(bounds)
        self.random = Stream(seed)
        self.x = np.array([self.anywhere() for _ in range(size)])
        self.values = self.score(self.x)

    def anywhere(self):
        return self.lo + self.random.vector(self.dim) * (self.hi - self.lo)

    def score(self, points):
        return np.array([self.f(point.copy()) for point in points])

    def other_than(self, i):
        return [k for k in range(self.size) if k != i][self.random.below(self.size - 1)]

    def keep_better(self, members, trials):
        trials = np.clip(trials, self.lo, self.hi)
        values = self.score(trials)
        better = values < self.values[members]
        self.x[members[better]], self.values[members[better]] = trials[better], values[better]
        return better

    def pso(self, iterations, w=0.7298, w_end=None, c1=1.49618, c2=1.49618, topology="ring"):
        everyone, cap = np.arange(self.size), (self.hi - self.lo) / 2
        x = self.x.copy()
        v = np.array([(self.anywhere() - row) / 2 for row in x])
        for t in range(iterations):
            inertia = w if w_end is None else w + (w_end - w) * t / iterations
            for i in everyone:
                near = (i + np.arange(-2, 3)) % self.size if topology == "ring" else everyone
                guide = self.x[near[self.values[near].argmin()]]
                r1, r2 = self.random.vector_pair(self.dim)
                v[i] = inertia * v[i] + c1 * r1 * (self.x[i] - x[i]) + c2 * r2 * (guide - x[i])
            v = v.clip(-cap, cap)
            free = x + v
            inside = free.clip(self.lo, self.hi)
            gap = 1e-9 ** (1 - t / iterations) * (self.hi - self.lo)
            brakes = (inside != free) & (abs(inside - x) > gap) & (everyone[:, None] % 2 == 1)
            x = np.where(brakes, (x + inside) / 2, inside)
            v[inside != free] = 0
            self.keep_better(everyone, x)

    def gwo(self, iterations):
        seen, seen_values = self.x.copy(), self.values
        # Which leader gets which random numbers: a newcomer takes the vacant slot.
        slots = [0, 1, 2]
        for t in range(iterations):
            for i in range(max(3, t * self.size), len(seen)):
                worst = seen_values[slots].argmax()
                if seen_values[i] < seen_values[slots[worst]]:
                    slots[worst] = i
            assert set(slots) == set(seen_values.argsort()[:3])
            a = 2 * (1 - t / iterations)
            for wolf in self.x:
                r1, r2 = self.random.coarse_vectors(self.dim).reshape(2, 3, -1)
                moves = seen[slots] - a * (2 * r1 - 1) * abs(2 * r2 * seen[slots] - wolf)
                wolf[:] = moves.mean(axis=0).clip(self.lo, self.hi)
            seen, seen_values = np.r_[seen, self.x], np.r_[seen_values, self.score(self.x)]

    def ngo(self, iterations):
        everyone = np.arange(self.size)
        for t in range(iterations):
            strikes = []
            for i, x in enumerate(self.x):
                k, intensity = self.other_than(i), 1 + self.random.below(2)
                step = (
                    self.x[k] - intensity * x if self.values[k] < self.values[i] else x - self.x[k]
                )
                strikes.append(x + self.random.thrifty_vector(self.dim) * step)
            self.keep_better(everyone, strikes)
            radius = 0.02 * (1 - t / iterations)
            chases = [
                x + radius * (2 * self.random.thrifty_vector(self.dim) - 1) * x for x in self.x
            ]
            self.keep_better(everyone, chases)

    def abc(self, iterations, limit=None):
        failures = np.zeros(self.size, int)

        def forage(sources):
            trials = self.x[sources]
            for trial, i in zip(trials, sources, strict=True):
                j, k = self.random.below(self.dim), self.other_than(i)
                trial[j] += (2 * self.random.uniform() - 1) * (self.x[i, j] - self.x[k, j])
            failures[sources] = np.where(
                self.keep_better(sources, trials), 0, failures[sources] + 1
            )

        for _ in range(iterations):
            forage(np.arange(self.size))
            fitness = np.where(self.values >= 0, 1 / (1 + abs(self.values)), 1 + abs(self.values))
            draws = [self.random.uniform() for _ in range(self.size)]
            chosen = np.searchsorted(fitness.cumsum() / fitness.sum(), draws)
            visits = np.bincount(chosen)
            for wave in range(visits.max()):
                forage(np.flatnonzero(visits > wave))
            i = failures.argmax()
            if failures[i] > (limit or self.size * self.dim):
                self.x[i], failures[i] = self.anywhere(), 0
                self.values[i] = self.f(self.x[i].copy())
