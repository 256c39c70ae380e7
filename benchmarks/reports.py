"""What ``--report`` adds to ``swarmfit fit``, in CPU seconds on one core. The data is simulated."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tests.simulated import curves, spectra

from .harness import Quality

# One run gives both figures, so the noise of a long fit does not hide a short report.
_FIT = """
import time, swarmfit.cli._read, swarmfit.cli._tune, swarmfit.report

def timed(*arguments):
    fitted = time.process_time() - loading
    write(*arguments)
    print(fitted, time.process_time() - fitted)

start = time.process_time()
write = swarmfit.report.write_fit_report
loading = time.process_time() - start
swarmfit.report.write_fit_report = timed
swarmfit.cli.program()
"""


def added_time(simulate, *shape):
    X, y = simulate(*shape)
    with TemporaryDirectory() as folder:
        np.savez(data := Path(folder, "data.npz"), X=X, y=y)
        printed = subprocess.check_output(
            [sys.executable, "-c", _FIT, "fit", data, "--report", folder],
            preexec_fn=partial(os.sched_setaffinity, 0, {max(os.sched_getaffinity(0))}),
        )
    fit, report = map(float, printed.split()[-2:])
    return Quality(report, peer="the command before its report", peer_value=fit)


def rows():
    for shape in (200, 700, 3), (10_000, 200, 200), (100_000, 200, 5):
        yield "report, {:,} x {:,}, {} classes".format(*shape), partial(added_time, spectra, *shape)
    yield "report, 300 recordings of 9 sensors", partial(added_time, curves, 300, 128, 9)
