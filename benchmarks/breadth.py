"""Each feature beside its nearest peer, at three sizes, on shapes that nothing was tuned for.

The data is simulated. Times are those of the usual size, and memory that of the largest.
For ``-k``, names start with step, model, method, optimizer, workflow, recipe, deployed, file,
command or plot.
"""

import ctypes
import statistics
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from ._breadth_case import Case
from .harness import WRONG, Line, agrees, duration_text, median_times, ratio_text

_PARTS = "steps", "models", "methods", "optimizers", "workflows", "recipes", "files", "plots"
_SHARE_OF_SECONDS = 0.1
_ratios = {}


def _kilobytes(field):
    return int(Path("/proc/self/status").read_text().split(f"{field}:")[1].split()[0])


def with_peak(run):
    """The result, and how many MB the run added to this process at its height (glibc only)."""
    before = None
    with suppress(OSError, AttributeError):
        ctypes.CDLL(None).malloc_trim(0)
        Path("/proc/self/clear_refs").write_text("5")
        before = _kilobytes("VmRSS")
    result = run()
    return result, "?" if before is None else f"{(_kilobytes('VmHWM') - before) * 1024e-6:.0f}"


@dataclass
class ThreeSizes:
    case: Case

    def lines(self, name, seconds):
        case, ratios, times = self.case, {}, []
        for size in (case.usual // 10, case.usual, case.usual * 10):
            runs = case.build(size)
            answers, peaks = zip(*map(with_peak, runs), strict=True)
            if not agrees(case.check, *answers):
                yield Line(f"{name}, n = {size}", peer=case.peer, verdict=WRONG)
                return
            times.append(median_times(runs, seconds * _SHARE_OF_SECONDS, case.rounds))
            ratios[f"{name}, n = {size}"] = times[-1][1] / times[-1][0]
        _ratios.update(ratios)
        ours, theirs = (
            f"{duration_text(time)}, {peak} MB" for time, peak in zip(times[1], peaks, strict=True)
        )
        shown = " / ".join(map(ratio_text, ratios.values()))
        verdict = "met" if min(ratios.values()) >= 1 else "missed"
        yield Line(f"{name}, n = {case.usual}", ours, case.peer, theirs, shown, "≥ 1x", verdict)


def rows():
    for part in _PARTS:
        for case in import_module(f"._breadth_{part}", __package__).cases():
            yield case.name, lambda case=case: ThreeSizes(case)


def summary():
    if not _ratios:
        return
    mean, worst = statistics.geometric_mean(_ratios.values()), min(_ratios, key=_ratios.get)
    for name, ratio, target in (
        (f"geometric mean of {len(_ratios)} ratios", mean, 5),
        (f"worst: {worst}", _ratios[worst], 1),
    ):
        verdict = "met" if ratio >= target else "missed"
        yield Line(name, ratio=ratio_text(ratio), target=f"≥ {target}x", verdict=verdict)
