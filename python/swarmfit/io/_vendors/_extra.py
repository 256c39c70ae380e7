"""OPUS, SPC and the other formats that nirs4all-formats parses."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from ..._names import find_name, listing
from .._units import axis_unit_in, quantity_in
from ._spectrum import Spectrum

# OPUS numbers the repeats of a measurement in the extension.
_SUFFIX = re.compile(r"\.(\d+|spc|spa|spg|sp|jws|asd|sed|wdf|procspec)", re.IGNORECASE)
# The library opens these too, but they have readers here, or only accompany another file.
_NOT_ITS_OWN = re.compile(
    r"\.(csv|tsv|txt|log|dat|dpt|asc|prn|xy|xls.?|ods|mat|np[yz]|hdr|bme.*)", re.IGNORECASE
)
_RESULT_BLOCKS = ("absorbance", "reflectance", "transmittance", "kubelka_munk", "raman")
# The names of the library's notes on data that it passed over.
_LEFT_UNDECODED = re.compile(
    r"\w*(not_decoded|unparsed|parse_failed|truncated|trailing_values|skipped_rows|flags_ignored"
    r"|(count|npoints)_mismatch)"
)


def is_for_the_extra(path: Path) -> bool:
    """By the end of its name or, for the rarer formats, by the library's look at its content."""
    if _SUFFIX.fullmatch(path.suffix):
        return True
    if _NOT_ITS_OWN.fullmatch(path.suffix) or not path.is_file():
        return False
    try:
        from nirs4all_formats import probe_path

        readers = probe_path(path)
    except ModuleNotFoundError, OSError:
        return False
    return any(reader["confidence"] == "definite" for reader in readers)


def read_with_the_extra(path: Path, block: str | None) -> list[Spectrum]:
    try:
        from nirs4all_formats import open_records
    except ModuleNotFoundError:
        raise ValueError(
            "this format needs the extra 'files': pip install nirs4all-formats"
        ) from None
    try:
        records = open_records(path)
    except OSError as error:
        raise ValueError(f"this is no complete file of a known instrument ({error})") from None
    for record in records:
        for note in filter(_LEFT_UNDECODED.match, record["provenance"]["warnings"]):
            raise ValueError(
                f"part of it cannot be decoded ({note}); export it as JCAMP-DX or as text"
            )
    if not records:
        raise ValueError("it holds no spectrum")
    return [_spectrum(record["signals"], block) for record in records]


def _chosen(signals: dict[str, Any], block: str | None) -> str:
    """Instruments also store the raw and the reference scans."""
    names = list(signals)
    if block is not None:
        return names[find_name(block, names, "block")]
    results = [name for name in _RESULT_BLOCKS if name in names] or [
        name for name in names if signals[name]["signal_type"] in _RESULT_BLOCKS
    ]
    if len(names) == 1 or results:
        return (results or names)[0]
    raise ValueError(f"it has several blocks; set block to one of {listing(names)}")


def _spectrum(signals: dict[str, Any], block: str | None) -> Spectrum:
    signal = signals[name := _chosen(signals, block)]
    axis, values = (np.array(each["values"], dtype=float) for each in (signal["axis"], signal))
    # The library files "arbitrary" under counts, but such a file does not say what it holds.
    stated = "" if "arbitrary" in name else f"{signal['signal_type']} {signal.get('unit') or ''}"
    return Spectrum(axis, values, quantity_in(stated), axis_unit_in(signal["axis"]["unit"]))
