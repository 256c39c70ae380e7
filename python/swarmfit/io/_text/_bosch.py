"""The JSON logs of Bosch's BME68x and BME690 boards."""

import json
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

BOSCH_SUFFIX = ".bmerawdata"

_STEP, _RESISTANCE = "heater_profile_step_index", "resistance_gassensor"
# Sensors and heater steps take turns, so a resistance means nothing without the two.
_MEASUREMENTS = [
    "sensor_index",
    _STEP,
    "temperature",
    "pressure",
    "relative_humidity",
    _RESISTANCE,
]


def bosch_text(path: Path) -> str:
    """A row a reading, with the board's tag as ``label``, by name if the label file is there."""
    return _readings(path).to_csv(index=False, lineterminator="\n")


def bosch_recordings(path: Path) -> list[tuple[str, str, str]]:
    """A name, the label and the rows for each sensor's run under one label.

    A row is one pass of the heater through its steps, with the gas resistance at each. Passes that
    lack a step, as where the label changes, have no row.
    """
    found, partial = [], 0
    for sensor, table in _readings(path).groupby("sensor_index"):
        steps = sorted(table[_STEP].unique())
        runs = table["label"].ne(table["label"].shift()).cumsum()
        for run, part in table.groupby(runs):
            passes = (part[_STEP].diff() <= 0).cumsum()
            rows = part.assign(row=passes).pivot(index="row", columns=_STEP, values=_RESISTANCE)
            whole = rows.reindex(columns=steps).dropna().add_prefix("heater step ")
            partial += len(rows) - len(whole)
            if len(whole):
                label = str(part["label"].iloc[0]).strip()
                text = whole.to_csv(index=False, lineterminator="\n")
                found.append((f"sensor {sensor}, run {run}", label, text))
    if not found:
        raise ValueError("it holds no whole pass of the heater through its steps")
    if partial:
        warnings.warn(f"{path}: dropped {partial} heater pass(es) that lack a step", stacklevel=2)
    return found


def _readings(path: Path) -> pd.DataFrame:
    import pandas as pd

    try:
        body = json.loads(path.read_bytes())["rawDataBody"]
        table = pd.DataFrame(body["dataBlock"], columns=[c["key"] for c in body["dataColumns"]])
        names = _label_names(path.with_suffix(".bmelabelinfo"))
        table = table[_MEASUREMENTS].assign(label=[names.get(t, t) for t in table["label_tag"]])
    except (KeyError, TypeError, json.JSONDecodeError) as error:
        raise ValueError(f"this is not a complete Bosch log ({error!r})") from None
    return table


def _label_names(path: Path) -> dict[int, str]:
    """A tag that was renamed is listed again."""
    entries = json.loads(path.read_bytes())["labelInformation"] if path.exists() else []
    return {entry["labelTag"]: entry["labelName"] for entry in entries}
