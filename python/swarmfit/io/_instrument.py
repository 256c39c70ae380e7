"""One instrument's file: Bruker OPUS, JCAMP-DX or Galactic SPC."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .._names import find_name, listing

# OPUS numbers the repeats of a measurement in the extension.
_SUFFIX = re.compile(r"\.(\d+|spc|jdx|dx|jcm|jcamp)", re.IGNORECASE)
_RESULT_BLOCKS = ("absorbance", "reflectance", "transmittance", "kubelka_munk", "raman")
_JCAMP_BLOCK = re.compile(r"signal(_\d+)?")
_DROPPED_POINTS = re.compile(r"npoints_truncated: declared (\d+), decoded (\d+)")


@dataclass(frozen=True)
class Spectrum:
    axis: np.ndarray
    values: np.ndarray
    quantity: str
    axis_unit: str


def is_instrument_file(path: Path) -> bool:
    return _SUFFIX.fullmatch(path.suffix) is not None and not path.is_dir()


def read_instrument_file(path: Path, block: str | None) -> list[Spectrum]:
    try:
        from nirs4all_formats import open_records
    except ModuleNotFoundError:
        raise ValueError(
            "instrument files need the extra 'files': pip install nirs4all-formats"
        ) from None
    path.stat()  # a missing file is not a damaged one
    try:
        records = open_records(path)
    except OSError as error:
        raise ValueError(f"this is no complete OPUS, JCAMP-DX or SPC file ({error})") from None
    spectra = []
    for record in records:
        _require_all_points(record)
        signals = record["signals"]
        spectra += [_spectrum(signals[name]) for name in _chosen(list(signals), block)]
    if not spectra:
        raise ValueError("it holds no spectrum")
    return spectra


def _require_all_points(record: dict[str, Any]) -> None:
    link = record["metadata"].get("jcamp_link")
    if link and link["blocks"]:
        declared = link["blocks"][0].get("blocks", "").split("$$")[0].strip()
        if declared.isdecimal() and link["block_count"] < int(declared):
            raise ValueError(f"it declares {declared} blocks, but has {link['block_count']}")
    for note in record["provenance"]["warnings"]:
        # Compressed JCAMP-DX may end with a repeat of its last value, as a check.
        if (counts := _DROPPED_POINTS.match(note)) and int(counts[2]) > int(counts[1]) + 1:
            raise ValueError(f"it declares {counts[1]} points, but has {counts[2]}")


def _chosen(names: list[str], block: str | None) -> list[str]:
    """OPUS also stores the raw and reference scans; the blocks of JCAMP-DX are all spectra."""
    if block is not None:
        return [names[find_name(block, names, "block")]]
    if len(names) == 1 or all(map(_JCAMP_BLOCK.fullmatch, names)):
        return sorted(names, key=lambda name: (len(name), name))
    if results := [name for name in _RESULT_BLOCKS if name in names]:
        return results[:1]
    raise ValueError(f"it has several blocks; set block to one of {listing(names)}")


def _spectrum(signal: dict[str, Any]) -> Spectrum:
    axis, values = (np.array(each["values"], dtype=float) for each in (signal["axis"], signal))
    if not axis.size or axis.shape != values.shape:
        raise ValueError(f"it has {values.size} values for {axis.size} points of the axis")
    if not (finite := np.isfinite(values)).all():
        raise ValueError(f"it has no finite value at {axis[finite.argmin()]:g}")
    return Spectrum(axis, values, signal["signal_type"], signal["axis"]["unit"])
