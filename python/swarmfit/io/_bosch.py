"""The JSON logs of Bosch's BME68x and BME690 boards."""

import json
from pathlib import Path

import pandas as pd

from ._text import Text

BOSCH_SUFFIX = ".bmerawdata"

# Sensors and heater steps take turns, so a resistance means nothing without the two.
_MEASUREMENTS = [
    "sensor_index",
    "heater_profile_step_index",
    "temperature",
    "pressure",
    "relative_humidity",
    "resistance_gassensor",
]


def bosch_text(path: Path) -> Text:
    """A row a reading, with the board's tag as ``label``, by name if the label file is there."""
    try:
        body = json.loads(path.read_bytes())["rawDataBody"]
        table = pd.DataFrame(body["dataBlock"], columns=[c["key"] for c in body["dataColumns"]])
        names = _label_names(path.with_suffix(".bmelabelinfo"))
        table = table[_MEASUREMENTS].assign(label=[names.get(t, t) for t in table["label_tag"]])
    except (KeyError, TypeError, json.JSONDecodeError) as error:
        raise ValueError(f"this is not a complete Bosch log ({error!r})") from None
    return Text(table.to_csv(index=False), ",", ".")


def _label_names(path: Path) -> dict[int, str]:
    """A tag that was renamed is listed again."""
    entries = json.loads(path.read_bytes())["labelInformation"] if path.exists() else []
    return {entry["labelTag"]: entry["labelName"] for entry in entries}
