"""What CMA-ES, jSO and the default method cost beyond their objective, in time and memory."""

import math
import multiprocessing
import re
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

import swarmfit as sf

from ._optimizer_peers import PygmoProblem
from ._solvers import evolve_sade, minion, modcma, ours
from .harness import Peer, Quality, Skip, Speed, median_times
from .optimizers import same_work

FULL_MATRIX = ("COVARIANCE", "COVARIANCE_NO_EIGV", "CHOLESKY", "MATRIX", "CMSA", "NATURAL_GRADIENT")


def sphere(x):
    return x.dot(x)


def sphere_of_lists(points):
    """minionpy hands over lists, and this is quicker than making arrays of them."""
    return [math.hypot(*x) ** 2 for x in points]


class PygmoSphere(PygmoProblem):
    def fitness(self, x):  # Written out, so that pygmo pays for one Python call, as we do.
        return (x.dot(x),)


def above_bare_calls(method, bounds, budget, peers):
    points = [np.ones(len(bounds))] * budget

    def bare_calls():
        for point in points:
            sphere(point)

    run = partial(ours, method, sphere, bounds, budget, 1)
    check = same_work(lambda x: np.dot(x, x), budget)
    return Speed(run, peers, check, per=budget, baseline=bare_calls)


def cmaes(dim):
    bounds, budget = [(-4.0, 6.0)] * dim, 100 * dim  # Too few to converge, so nobody restarts.
    variants = [
        partial(modcma, "NONE", sphere, bounds, budget, 1, adaptation=name, lean=True)
        for name in FULL_MATRIX
    ]
    fastest = np.argmin(median_times(variants, 0, rounds=2))
    peer = Peer(f"modcma {FULL_MATRIX[fastest]}", variants[fastest], 3)
    return above_bare_calls("cmaes", bounds, budget, [peer])


def jso(dim):
    bounds, budget = [(-4.0, 6.0)] * dim, 1_000 * dim
    peers = [
        Peer("minionpy jSO", partial(minion, "jSO", sphere_of_lists, bounds, budget, 1), 3),
        Peer("pygmo sade", partial(evolve_sade, PygmoSphere(sphere, bounds), budget, 1), 2),
    ]
    return above_bare_calls("jso", bounds, budget, peers)


def auto_time(dim, microseconds):
    """With a compiled objective, whose own time is left in."""
    lines = []
    for name in ("Rastrigin", "Rosenbrock"):
        f = getattr(sf.functions, name)(dim, rotated=True)
        start = time.process_time()
        result = sf.minimize(f, f.bounds, method="auto", rng=1, n_jobs=1)
        each = (time.process_time() - start) / result.nfev
        lines.append(Quality(each * 1e6, at_most=microseconds, label=f"rotated {name}"))
    return lines


def peak_megabytes():
    status = Path("/proc/self/status")
    if not status.exists():
        raise Skip("needs /proc")
    return int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) / 1024


def megabytes_of_a_run(dim):
    minimize, f = sf.minimize, sf.functions.Rastrigin(dim)  # Loaded before the first reading.
    before = peak_megabytes()
    minimize(f, f.bounds, method="auto", max_evals=20 * dim, rng=1, n_jobs=1)
    return peak_megabytes() - before


def auto_memory():
    """Each size in a new process. It may take a quarter more for each variable than the last."""
    lines, per_variable = [], None
    for dim in (1_000, 3_000, 10_000):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            used = process.submit(megabytes_of_a_run, dim).result()
        most = per_variable and round(1.25 * per_variable * dim, 1)
        lines.append(Quality(used, at_most=most, label=f"{dim:,}-D"))
        per_variable = used / dim
    return lines


def rows():
    for name, build in (("cmaes", cmaes), ("jso", jso)):
        for dim in (10, 40, 200):
            yield f"{name}, overhead per Python call, {dim}-D", partial(build, dim)
    for dim, microseconds in ((10, 10), (40, 50)):
        yield f"auto, µs per evaluation, {dim}-D", partial(auto_time, dim, microseconds)
    yield "auto, memory in MB", auto_memory
