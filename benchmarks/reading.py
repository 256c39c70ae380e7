"""Reading simulated spectra from CSV, beside pandas."""

import subprocess
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

import swarmfit as sf
from tests.simulated import jcamp_lines

from .harness import Peer, Quality, Skip, Speed, close

# In a process of its own, since freed memory would hide a later peak.
PEAK_GROWTH = """
import sys
import pandas as pd
from swarmfit import read_table

def kilobytes(key):
    return next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith(key))

path, before = sys.argv[1], kilobytes("VmRSS")
X = {}
print(1024 * (kilobytes("VmHWM") - before) / X.nbytes)
"""


@cache
def folder():
    return tempfile.TemporaryDirectory()


@cache
def saved(n, width, separator=",", decimal="."):
    """Ids, classes and spectra with six decimals."""
    spectra = np.random.default_rng(0).random((min(n, 100), width))
    cells = [separator.join(f"{v:.6f}" for v in row).replace(".", decimal) for row in spectra]
    path = Path(folder().name, f"{n}x{width}-{ord(separator)}.csv")
    with path.open("w") as file:
        print("id", "class", *range(4000, 4000 + 2 * width, 2), sep=separator, file=file)
        for i in range(n):
            print(f"s{i}", f"kind {i % 7}", cells[i % len(cells)], sep=separator, file=file)
    return path


def speed(n, width, target=1, separator=",", decimal="."):
    path = saved(n, width, separator, decimal)
    peer = partial(pd.read_csv, path, sep=separator, decimal=decimal)
    return Speed(
        ours=lambda: sf.read_table(path, "class").X,
        peers=[Peer("pandas.read_csv", peer, target)],
        check=lambda X, table: close(rtol=1e-12)(X, table.iloc[:, 2:].to_numpy()),
    )


def jcamp_speed(points, form):
    import jcamp

    values = np.random.default_rng(0).integers(-300, 300, points).cumsum() + 10**6
    notes = ["TITLE=simulated", "JCAMP-DX=4.24", "XFACTOR=1", "YFACTOR=1", "FIRSTX=0"]
    notes += [f"LASTX={points - 1}", f"NPOINTS={points}", "XYDATA=(X++(Y..Y))"]
    path = Path(folder().name, f"{points}-{form}.jdx")
    lines = [*(f"##{note}" for note in notes), *jcamp_lines(values, form), "##END=\n"]
    path.write_text("\n".join(lines))
    return Speed(
        ours=lambda: sf.read_spectra(path).X[0],
        peers=[Peer("jcamp", lambda: jcamp.readfile(str(path))["y"], target=1)],
        check=close(rtol=1e-12),
    )


def memory(n, width):
    if sys.platform != "linux":
        raise Skip("needs Linux")

    def growth(expression):
        command = [sys.executable, "-c", PEAK_GROWTH.format(expression), saved(n, width)]
        return float(subprocess.check_output(command))

    return Quality(
        growth("read_table(path, 'class').X"),
        at_most=3,
        peer="pandas.read_csv, to_numpy",
        peer_value=growth("pd.read_csv(path).iloc[:, 2:].to_numpy()"),
    )


def rows():
    yield "10,000 x 1,845", partial(speed, 10_000, 1845, target=round(1 / 1.3, 2))
    yield "peak memory over the array's, 10,000 x 1,845", partial(memory, 10_000, 1845)
    yield "2,000 x 700, decimal commas", partial(speed, 2000, 700, separator=";", decimal=",")
    yield "200,000 x 16", partial(speed, 200_000, 16)
    yield "100 x 600", partial(speed, 100, 600)
    for points, form in ((228, "AFFN"), (3601, "AFFN"), (16_384, "DIFDUP")):
        yield f"JCAMP-DX, {points:,} points, {form}", partial(jcamp_speed, points, form)
