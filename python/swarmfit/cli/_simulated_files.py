"""Made-up spectra of wheat from two instruments, and recordings of a nose on several dates."""

from collections.abc import Iterator
from datetime import datetime, timedelta

import numpy as np
import pandas as pd

from ..capture import SimulatedSensors
from ..io import TIME_HEADING, VERSION, VERSION_KEY, note_lines

CONTENTS = """\
All of it is simulated: nothing was measured.
  wheat.csv      NIR spectra of 90 samples, scanned twice, with Variety, Protein and Moisture
  new.csv        5 new samples without reference values; the last is adulterated
  standards.csv  10 samples with reference values, on a second instrument
  second.csv     30 more on the second instrument, with reference values to check against
  nose/          recordings of air, coffee, mint and tea by 7 gas sensors, on 4 dates
  nose-new/      3 new recordings: mint, tea and smoke
"""

_WAVELENGTHS = np.arange(1100, 2500, 10)
# Each constituent's bands: the centre and width in nm, and the absorbance of one per cent.
_BANDS = {
    "protein": [(1510, 35, 0.004), (1980, 25, 0.003), (2055, 28, 0.007), (2180, 32, 0.007)],
    "water": [(1450, 55, 0.011), (1940, 50, 0.02)],
    "starch": [(1200, 45, 0.001), (1560, 110, 0.002), (2100, 70, 0.004), (2290, 55, 0.003)],
    "oil": [(1725, 20, 0.008), (1760, 20, 0.006), (2310, 18, 0.014), (2345, 18, 0.011)],
    "fibre": [(1490, 50, 0.004), (1820, 35, 0.003), (2270, 25, 0.006), (2480, 60, 0.02)],
    "adulterant": [(1470, 16, 0.01), (2000, 22, 0.012), (2220, 20, 0.006)],
}
# The mean per cent of protein, oil and fibre.
_VARIETIES = {"durum": (13.5, 2.4, 2.9), "hard": (12.5, 1.7, 2.8), "soft": (10.5, 1.9, 2.1)}
_REFERENCE_ERROR = 0.15

_FIRST_DATE = datetime(2026, 3, 2, 9)
_READINGS, _READINGS_TO_SETTLE = 30, 40


def simulated_files(seed: int) -> Iterator[tuple[str, str]]:
    """The name and text of each file."""
    rng = np.random.default_rng(seed)
    tables = {
        "wheat.csv": _wheat(rng, "W", 90, scans=2),
        "new.csv": _wheat(rng, "N", 5, adulterated=1).drop(
            columns=["Variety", "Protein", "Moisture"]
        ),
        "standards.csv": _wheat(rng, "S", 10, second_instrument=True),
        "second.csv": _wheat(rng, "T", 30, second_instrument=True),
    }
    yield "README.txt", CONTENTS
    for name, table in tables.items():
        yield name, table.to_csv(index=False, lineterminator="\n")
    yield from _recordings(rng)


def _wheat(
    rng: np.random.Generator,
    prefix: str,
    samples: int,
    scans: int = 1,
    adulterated: int = 0,
    second_instrument: bool = False,
) -> pd.DataFrame:
    varieties = rng.permutation(np.resize(list(_VARIETIES), samples))
    protein, oil, fibre = rng.normal([_VARIETIES[name] for name in varieties], (1.1, 0.2, 0.2)).T
    water = rng.normal(12, 1, samples)
    starch = rng.normal(96, 1, samples) - protein - water - oil - fibre
    adulterant = 3.0 * (np.arange(samples) >= samples - adulterated)
    amounts = np.column_stack([protein, water, starch, oil, fibre, adulterant])
    references = pd.DataFrame(
        {
            "Sample": [f"{prefix}{k + 1:02}" for k in range(samples)],
            "Variety": varieties,
            "Protein": rng.normal(protein, _REFERENCE_ERROR).round(2),
            "Moisture": rng.normal(water, _REFERENCE_ERROR).round(2),
        }
    )
    rows = np.arange(samples).repeat(scans)
    spectra = _scan(rng, amounts[rows], second_instrument)
    return pd.concat([references.iloc[rows].reset_index(drop=True), spectra], axis=1)


def _scan(rng: np.random.Generator, amounts: np.ndarray, second_instrument: bool) -> pd.DataFrame:
    """Beer's law, with scatter and noise. The second instrument is shifted and has its own gain."""
    axis = _WAVELENGTHS + 3 * second_instrument
    across = np.linspace(0, 1, len(axis))
    pure = [
        sum(height * np.exp(-(((axis - centre) / width) ** 2)) for centre, width, height in bands)
        for bands in _BANDS.values()
    ]
    gain, offset, slope = rng.normal((1, 0, 0), (0.05, 0.02, 0.01), (len(amounts), 3)).T[..., None]
    spectra = gain * (amounts @ pure + 0.2 + 0.3 * across**2) + offset + slope * across
    if second_instrument:
        spectra = spectra * (0.92 + 0.1 * across) + 0.03
    return pd.DataFrame(rng.normal(spectra, 0.0005).round(5), columns=_WAVELENGTHS)


def _recordings(rng: np.random.Generator) -> Iterator[tuple[str, str]]:
    """Files as ``capture --simulate`` writes them, with sensors that differ a little by date."""
    sensors = SimulatedSensors(rng=rng)
    for week in range(4):
        gains = rng.normal(1, 0.03, len(sensors.names))
        for k, odour in enumerate(("air", "coffee", "mint", "tea") * 4):
            start = _FIRST_DATE + timedelta(weeks=week, minutes=5 * k)
            notes = {"started": f"{start:%Y-%m-%d %H.%M.%S} UTC", "label": odour}
            text = _recording(sensors, odour, gains, int(rng.integers(3)), notes)
            yield f"nose/{odour}/{start:%Y%m%d-%H%M%S}.csv", text
    for k, odour in enumerate(("mint", "tea", "smoke"), 1):
        yield f"nose-new/cup{k}.csv", _recording(sensors, odour, 1.0, 1, {})


def _recording(
    sensors: SimulatedSensors,
    odour: str,
    gains: np.ndarray | float,
    valve_delay: int,
    notes: dict[str, str],
) -> str:
    sensors.expose("air")
    readings = [sensors.read() for _ in range(_READINGS_TO_SETTLE + valve_delay)]
    sensors.expose(odour)
    readings += [sensors.read() for _ in range(_READINGS - valve_delay)]
    times = pd.Index(np.arange(_READINGS) / sensors.rate, name=TIME_HEADING)
    table = pd.DataFrame(gains * np.array(readings[-_READINGS:]), times, sensors.names).round(1)
    heading = {VERSION_KEY: VERSION, "port": "simulated", **notes, "rate": sensors.rate}
    return note_lines(heading) + table.to_csv(lineterminator="\n") + note_lines({"finished": "yes"})
