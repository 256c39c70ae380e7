"""The files that `swarmfit.capture` writes: a log between ``# key: value`` notes.

Users keep these files, so a change of meaning needs a new version, and old ones stay readable.
Format 1 holds the time and the sensors. Format 2 holds the time and every number of the board, and
starts with readings from before the sample, whose times are negative.
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import unquote

VERSION = 2
VERSION_KEY = "swarmfit recording"
TIME_HEADING = "time (s)"
UNFINISHED_SUFFIX = ".part"
# Rates that differ by less than this share count as the same.
RATE_TOLERANCE = 0.1

_LONGEST_TITLE = 10
# A spreadsheet that saves the file again may quote a note, and pads it with separators.
_NOTE = re.compile(r'"?# ([a-z ]+): ?([^",;\t|]*)[",;\t|]*')
# What could split a cell or a path; what starts a formula or a hidden name; what Windows trims.
_UNSAFE = re.compile(r"[^\w .()+-]|^[ ._+-]|[ .]\Z|(?<= )[+-]")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Notes:
    label: str | None
    rate: float
    finished: bool
    # Whether every column after the time is a sensor, however it is called or runs.
    only_sensors: bool
    # The column that the user called the board's clock.
    clock: str | None
    started: str | None
    # The heading follows the notes, whatever the sensors are called.
    heading_row: int | None


def escaped(text: str) -> str:
    """Percent-encode what a file system or a spreadsheet would act on. `unquote` undoes it."""
    if _WINDOWS_DEVICE.fullmatch(text):
        return _percent(text[0]) + escaped(text[1:])
    return _UNSAFE.sub(lambda match: _percent(match[0]), text)


def _percent(character: str) -> str:
    return "".join(f"%{byte:02X}" for byte in character.encode())


def note_lines(notes: Mapping[str, object]) -> str:
    given = {key: value for key, value in notes.items() if value is not None}
    return "".join(f"# {key}: {escaped(str(value))}\n" for key, value in given.items())


def take_notes(text: bytes) -> tuple[bytes, Notes | None]:
    """Read the notes of a captured log. Of two alike, the later counts.

    Their lines are blanked, and so are the readings from before the sample.
    """
    lines = text.decode().split("\n") if VERSION_KEY.encode() in text else []
    top = map(_NOTE.fullmatch, lines[:_LONGEST_TITLE])
    first = next((note for note in top if note and note[1] == VERSION_KEY), None)
    if not first:
        return text, None
    if (version := first[2].strip()) not in ("1", "2"):
        raise ValueError(
            f"it is a recording of format {first[2]!r}, but this swarmfit reads up to {VERSION}; "
            "upgrade"
        )
    notes = {}
    for at, line in enumerate(lines):
        if line.startswith(("#", '"#')):
            lines[at] = ""
            if note := _NOTE.fullmatch(line):
                notes[note[1]] = unquote(note[2].strip())
        elif version != "1" and line.startswith(("-", '"-')):
            lines[at] = ""
    clock = "none" if version == "1" else notes.get("clock")
    headings = (row for row, line in enumerate(lines, 1) if TIME_HEADING in line.lower())
    return "\n".join(lines).encode(), Notes(
        notes.get("label"),
        _rate(notes.get("rate", "")),
        notes.get("finished") == "yes",
        only_sensors=clock == "none",
        clock=None if clock == "none" else clock,
        started=notes.get("started"),
        heading_row=next(headings, None),
    )


def _rate(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise ValueError(f"its '# rate:' line must give a positive number, got {text!r}")
