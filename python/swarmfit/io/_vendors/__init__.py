"""Instruments' own formats."""

from pathlib import Path

from ._extra import is_for_the_extra, read_with_the_extra
from ._jcamp import JCAMP_SUFFIXES, read_jcamp, starts_as_jcamp
from ._old_spc import is_old_16_bit_spc, read_old_16_bit_spc
from ._spectrum import Spectrum

__all__ = ["Spectrum", "is_instrument_file", "read_instrument_file", "starts_as_jcamp"]


def is_instrument_file(path: Path) -> bool:
    return (path.suffix.lower() in JCAMP_SUFFIXES or is_for_the_extra(path)) and not path.is_dir()


def read_instrument_file(path: Path, block: str | None) -> list[Spectrum]:
    if path.suffix.lower() in JCAMP_SUFFIXES or starts_as_jcamp(path):
        return read_jcamp(path.read_bytes(), block)
    if is_old_16_bit_spc(path):
        return read_old_16_bit_spc(path.read_bytes())
    return read_with_the_extra(path, block)
