"""Galactic's old SPC format with 16-bit values, which nirs4all-formats takes for 32-bit ones."""

import struct
from pathlib import Path

import numpy as np

from ._spectrum import Spectrum

# Flags, version, exponent, points, first and last X, and the codes of X and Y.
_HEADER = struct.Struct("<BBhfffBB")
_HEADER_SIZE, _SUBHEADER_SIZE = 224, 32
_OLD_VERSION = 0x4D
_SIXTEEN_BITS, _SEVERAL_SPECTRA = 0x01, 0x04
_AXIS_UNITS = {1: "1/cm", 2: "µm", 3: "nm", 4: "s", 5: "min", 6: "Hz", 10: "ppm", 13: "1/cm"}
_QUANTITIES = {
    2: "absorbance",
    3: "Kubelka-Munk",
    4: "intensity",
    10: "absorbance",
    128: "transmittance",
    129: "reflectance",
}


def is_old_16_bit_spc(path: Path) -> bool:
    if path.suffix.lower() != ".spc":
        return False
    with path.open("rb") as file:
        flags, version = file.read(2).ljust(2)
    return version == _OLD_VERSION and bool(flags & _SIXTEEN_BITS)


def read_old_16_bit_spc(content: bytes) -> list[Spectrum]:
    flags, _, exponent, points, first, last, x_code, y_code = _HEADER.unpack_from(
        content.ljust(_HEADER_SIZE)
    )
    body = np.frombuffer(content[_HEADER_SIZE:], np.int8)
    size = _SUBHEADER_SIZE + 2 * points
    if not (points >= 1 and points.is_integer() and len(body) >= size and len(body) % size == 0):
        raise ValueError(
            f"it is truncated or damaged: it holds no whole spectra of {points:g} points"
        )
    parts = body.reshape(-1, int(size))
    # Among several spectra, each has its own exponent, in the second byte of its subheader.
    exponents = parts[:, 1:2].astype(int) if flags & _SEVERAL_SPECTRA else exponent
    with np.errstate(all="ignore"):  # Spectrum refuses what overflows
        rows = np.ldexp(parts[:, _SUBHEADER_SIZE:].view("<i2").astype(float), exponents - 16)
        axis = np.linspace(first, last, int(points))
    return [Spectrum(axis, row, _QUANTITIES.get(y_code), _AXIS_UNITS.get(x_code)) for row in rows]
