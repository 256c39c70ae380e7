"""Simulated data for tests and benchmarks."""

from itertools import groupby

import numpy as np


def blobs(rows, features, classes=3, seed=0, separation=1.0):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(rows) % classes)
    centers = separation * rng.normal(size=(classes, features))
    return centers[y] + rng.normal(size=(rows, features)), y


def spectra(rows, features, classes=3, seed=0, contrast=0.1, noise=0.01):
    """Overlapping bands whose heights depend on the class, with scatter and noise."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(rows) % classes)
    axis = np.linspace(0, 1, features)
    bands = np.exp(-(((axis - rng.random((24, 1))) / rng.uniform(0.02, 0.1, (24, 1))) ** 2))
    heights = 1 + contrast * rng.normal(size=(classes, 24))[y] + 0.15 * rng.normal(size=(rows, 24))
    scattered = rng.uniform(0.8, 1.2, (rows, 1)) * (heights @ bands) + rng.normal(0, 0.1, (rows, 1))
    return scattered + noise * rng.normal(size=(rows, features)), y


def curves(count, steps, sensors, classes=4, seed=0):
    """Raw sensor responses that rise to a level, and at a pace, that depend on the class."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(count) % classes)
    level = rng.uniform(50, 300, (classes, sensors))[y] * rng.normal(1, 0.12, (count, sensors))
    pace = rng.uniform(2, 8, (classes, sensors))[y]
    rise = 1 - np.exp(-pace[:, None] * np.linspace(0.05, 1, steps)[:, None])
    baseline = rng.uniform(100, 900, sensors)
    return baseline + level[:, None] * rise + rng.normal(0, 5, (count, steps, sensors)), y


def drifting(rows, features=6, classes=3, seed=0):
    """Positive features whose class centres wander away, in ten batches."""
    X, y = blobs(rows, features, classes, seed, separation=3)
    centers = np.array([X[y == label].mean(axis=0) for label in range(classes)])
    aside = 6 * np.random.default_rng(seed + 1).normal(size=features)
    heading = np.roll(centers, 1, axis=0) - centers + aside
    time = np.arange(rows) / rows
    return 60 + X + time[:, None] * heading[y], y, (10 * time).astype(int)


def jcamp_lines(values, form, width=10):
    """Whole numbers at X = 0, 1, ... as AFFN, PAC, SQZ or DIF, with DUP if the form ends so."""

    def squeezed(value, positive, negative):
        first, *rest = str(abs(value))
        return (positive if value >= 0 else negative)[int(first)] + "".join(rest)

    lines, differs = [], form.startswith("DIF")
    for start in range(0, len(values), width):
        part = values[start : start + width + differs]
        if form in ("AFFN", "PAC"):
            words = [f"{value:+}" if form == "PAC" else f" {value}" for value in part]
        else:
            words = [squeezed(value, "@ABCDEFGHI", " abcdefghi") for value in part]
        if differs:
            words[1:] = [squeezed(step, "%JKLMNOPQR", " jklmnopqr") for step in np.diff(part)]
        if form.endswith("DUP"):
            runs = [(word, len(list(run))) for word, run in groupby(words)]
            words = [word + (squeezed(n, " STUVWXYZs", "") if n > 1 else "") for word, n in runs]
        lines.append(f"{start}{''.join(words)}")
    return lines


def write_jcamp(path, axis, values, quantity="ABSORBANCE", declared=None):
    notes = {
        "TITLE": "simulated",
        "JCAMP-DX": "4.24",
        "XUNITS": "NANOMETERS",
        "YUNITS": quantity,
        "FIRSTX": axis[0],
        "LASTX": axis[-1],
        "NPOINTS": declared or len(values),
        "XYDATA": "(X++(Y..Y))",
    }
    lines = [f"##{key}={value}" for key, value in notes.items()]
    lines += [f"{x} {y:.6f}" for x, y in zip(axis, values, strict=True)]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join([*lines, "##END="]))
    return path


def powders(rows, adulterant=0.0, seed=0):
    """Simulated spectra of three varying bands, and a fourth that genuine samples lack."""
    random = np.random.default_rng(seed)
    bands = np.exp(-(((np.linspace(0, 1, 60) - np.c_[[0.2, 0.5, 0.8, 0.65]]) / 0.08) ** 2))
    amounts = np.c_[random.normal(1, [0.2, 0.1, 0.05], (rows, 3)), np.full(rows, adulterant)]
    return amounts @ bands + random.normal(0, 0.002, (rows, 60))
