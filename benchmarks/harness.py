"""Time swarmfit beside its peers: ``python -m benchmarks [area ...] [-k text] [--seconds s]``.

An area is a file in this folder whose ``rows()`` yields ``(name, build)``. ``build()`` runs only
if the row is selected, does the set-up and returns a `Speed`, `Threads` or `Quality`, or a list
of them. Import peers inside ``build`` or the peer's ``run``: a missing one, like missing data,
shows as skipped. Files whose name starts with ``_`` are not areas. ::

    def snv(n):
        X = np.random.default_rng(0).random((n, 700))
        step = sf.SNV().fit(X)
        return Speed(
            ours=lambda: step.transform(X),
            peers=[Peer("SciPy", lambda: zscore(X, axis=1), target=5, or_copy_within=1.3)],
            check=close(rtol=1e-9),
            copy_bytes=X.nbytes,
        )

    def rows():
        for n in (100, 10_000):
            yield f"SNV, {n} x 700", partial(snv, n)
        yield "search, n = 500", lambda: Threads(search, target=1.8)    # search(n_jobs)
        yield "chickpea", lambda: Quality(accuracy(load_data("chickpea")), at_least=0.94)

An area's optional ``summary()`` yields the `Line`s that close its table.
The exit status is 1 if an answer differs from a peer's. A missed target only shows in the table.
"""

import os
import platform
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import astuple, dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

HEADING = "| work | swarmfit | peer | peer's | ratio | target | result |\n" + "| --- " * 7 + "|"
WRONG = "WRONG ANSWER"
_CPUS = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
_SHORTEST_SAMPLE = 2e-3
_FEWEST_ROUNDS = 3

Run = Callable[[], Any]
Check = Callable[[Any, Any], Any]


class Skip(Exception):
    """Raised by a row, or a peer, that cannot run here."""


@dataclass
class Line:
    work: str
    ours: str = ""
    peer: str = ""
    theirs: str = ""
    ratio: str = ""
    target: str = ""
    verdict: str = ""

    def __str__(self) -> str:
        return f"| {' | '.join(astuple(self))} |"


@dataclass
class Peer:
    name: str
    run: Run
    target: float | None = None  # the least peer's time / ours
    or_gemm_share: float | None = None  # 0.8: also met at 80% of the GEMM rate
    or_copy_within: float | None = None  # 1.3: also met within 1.3x of a copy
    per: float | None = None  # where the peer does less or more work than the row's `per`
    check: Check | None = None  # where it differs from the row's


@dataclass
class Speed:
    """Ours against peers. ``check(our_result, peer_result)`` returns False or asserts if wrong."""

    ours: Run
    peers: Sequence[Peer]
    check: Check
    per: float = 1  # units of work in a run, such as evaluations; times are per unit
    baseline: Run | None = None  # `per` units of work that both sides share, to subtract
    flops: float | None = None  # of one run of ours
    dtype: str = "float64"  # of the GEMM that `flops` is compared with
    copy_bytes: int | None = None  # size of the array whose copy one run is compared with

    def lines(self, name: str, seconds: float) -> Iterator[Line]:
        answer = self.ours()
        peers = []
        for peer in self.peers:
            try:
                theirs = peer.run()
            except (Skip, ModuleNotFoundError) as reason:
                yield Line(name, peer=peer.name, verdict=f"skipped: {reason}")
                continue
            if agrees(peer.check or self.check, answer, theirs):
                peers.append(peer)
            else:
                yield Line(name, peer=peer.name, verdict=WRONG)

        runs = {"ours": self.ours} | {f"peer {peer.name}": peer.run for peer in peers}
        if self.baseline:
            self.baseline()
            runs["baseline"] = self.baseline
        if self.copy_bytes:
            source = np.ones(self.copy_bytes, np.uint8)
            runs["copy"] = partial(np.copyto, source.copy(), source)
        times = dict(zip(runs, median_times(list(runs.values()), seconds), strict=True))

        shared = times.get("baseline", 0) / self.per
        ours = times["ours"] / self.per - shared
        shown, gemm_share, copies = duration_text(ours), 0.0, np.inf
        if self.flops:
            gemm_share = self.flops / times["ours"] / gemm_rate(self.dtype)
            shown += f" ({gemm_share:.0%} of GEMM)"
        if self.copy_bytes:
            copies = times["ours"] / times["copy"]
            shown += f" ({copies:.2f}x a copy)"
        if not peers:
            yield Line(name, shown)
        for peer in peers:
            theirs = times[f"peer {peer.name}"] / (peer.per or self.per) - shared
            ratio = theirs / ours if ours > 0 else np.inf
            goals = {}
            if peer.target:
                goals[f"≥ {peer.target:g}x"] = ratio >= peer.target
            if peer.or_gemm_share:
                goals[f"{peer.or_gemm_share:.0%} of GEMM"] = gemm_share >= peer.or_gemm_share
            if peer.or_copy_within:
                goals[f"≤ {peer.or_copy_within:g}x a copy"] = copies <= peer.or_copy_within
            verdict = _verdict(any(goals.values())) if goals else ""
            target = " or ".join(goals)
            yield Line(
                name, shown, peer.name, duration_text(theirs), ratio_text(ratio), target, verdict
            )


@dataclass
class Threads:
    """``run(n_jobs)`` on several threads against one. Both must return the very same array."""

    run: Callable[[int], Any]
    target: float | None = None
    threads: int = 2
    per: float = 1

    def lines(self, name: str, seconds: float) -> Iterator[Line]:
        if (len(_CPUS) or os.cpu_count() or 1) < self.threads:
            raise Skip(f"needs {self.threads} cores")
        one = Peer("one thread", partial(self.run, 1), self.target)
        speed = Speed(partial(self.run, self.threads), [one], np.testing.assert_equal, self.per)
        with cores(self.threads):
            yield from speed.lines(name, seconds)


@dataclass
class Quality:
    """A measured figure against a bound, optionally beside a peer's figure."""

    value: float
    at_least: float | None = None
    at_most: float | None = None
    label: str = ""  # added to the row's name, where one build returns several
    peer: str = ""
    peer_value: float | None = None

    def lines(self, name: str, seconds: float) -> Iterator[Line]:
        goals = {}
        if self.at_least is not None:
            goals[f"≥ {self.at_least:g}"] = self.value >= self.at_least
        if self.at_most is not None:
            goals[f"≤ {self.at_most:g}"] = self.value <= self.at_most
        yield Line(
            f"{name}, {self.label}" if self.label else name,
            f"{self.value:.4g}",
            self.peer,
            "" if self.peer_value is None else f"{self.peer_value:.4g}",
            target=" and ".join(goals),
            verdict=_verdict(all(goals.values())) if goals else "",
        )


def close(rtol: float = 1e-7, atol: float = 0.0) -> Check:
    """A check that two results are equal to a tolerance."""
    return partial(np.testing.assert_allclose, rtol=rtol, atol=atol)


def data_folder() -> Path:
    if not os.environ.get("SWARMFIT_DATA"):
        raise Skip("SWARMFIT_DATA is not set")
    return Path(os.environ["SWARMFIT_DATA"])


def load_data(name: str) -> dict[str, np.ndarray]:
    """The arrays of the public set ``name``."""
    path = data_folder() / name / f"{name}.npz"
    if not path.exists():
        raise Skip(f"SWARMFIT_DATA has no {name}")
    with np.load(path) as arrays:
        return dict(arrays)


def run_area(rows: Callable[[], Iterable], keyword: str, seconds: float) -> Iterator[Line]:
    with cores(1):
        try:
            selected = [row for row in rows() if keyword.lower() in row[0].lower()]
        except ModuleNotFoundError as reason:
            yield Line("all rows", verdict=f"skipped: {reason}")
            return
        for name, build in selected:
            try:
                built = build()
                for row in built if isinstance(built, list) else [built]:
                    yield from row.lines(name, seconds)
            except (Skip, ModuleNotFoundError) as reason:
                yield Line(name, verdict=f"skipped: {reason}")


def median_times(runs: Sequence[Run], seconds: float, rounds: int = _FEWEST_ROUNDS) -> list[float]:
    """Seconds per call of each warmed-up run. They take turns, so drift affects all alike."""
    samples: list[list[float]] = [[] for _ in runs]
    deadline = time.perf_counter() + seconds
    while len(samples[0]) < rounds or time.perf_counter() < deadline:
        for run, times in zip(runs, samples, strict=True):
            calls = int(_SHORTEST_SAMPLE / min(times)) + 1 if times else 1
            start = time.perf_counter()
            for _ in range(calls):
                run()
            times.append((time.perf_counter() - start) / calls)
    return [statistics.median(times) for times in samples]


@cache
def gemm_rate(dtype: str = "float64") -> float:
    """Floating-point operations per second of NumPy's matrix product on one core."""
    n = 768
    a, b, out = np.ones((3, n, n), dtype)
    return 2 * n**3 / median_times([partial(np.matmul, a, b, out=out)], 0.15)[0]


@contextmanager
def cores(count: int) -> Iterator[None]:
    """Confine every thread of this process to ``count`` cores, where the system allows it."""
    if not _CPUS:
        yield
        return
    before = os.sched_getaffinity(0)
    _pin(_CPUS[:count])
    try:
        yield
    finally:
        _pin(before)


def hardware() -> str:
    from swarmfit import __version__, _core

    model = platform.processor() or platform.machine()
    with suppress(OSError, IndexError):
        details = Path("/proc/cpuinfo").read_text()
        model = details.split("model name")[1].splitlines()[0].strip("\t :")
    return (
        f"{model}, {len(_CPUS) or os.cpu_count()} cores, {_core.simd_level()}; GEMM on one core: "
        f"{gemm_rate('float32') / 1e9:.0f} GFLOP/s float32, {gemm_rate('float64') / 1e9:.0f} "
        f"float64; swarmfit {__version__}, {_core.compiler}, Python {platform.python_version()}, "
        f"NumPy {np.__version__}"
    )


def _pin(cpus: Iterable[int]) -> None:
    for thread in os.listdir("/proc/self/task"):
        with suppress(ProcessLookupError):
            os.sched_setaffinity(int(thread), cpus)


def agrees(check: Check, ours: Any, theirs: Any) -> bool:
    try:
        outcome = check(ours, theirs)
    except AssertionError as difference:
        print(difference, file=sys.stderr)
        return False
    return outcome is None or bool(outcome)


def _verdict(met: bool) -> str:
    return "met" if met else "missed"


def ratio_text(ratio: float) -> str:
    return f"{ratio:.0f}x" if ratio >= 100 else f"{ratio:.3g}x"


def duration_text(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if abs(seconds) >= 0.9995 * size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"
