"""Blocks of columns that form a spectrum, and the features that a user chooses."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

import numpy as np

from ..._names import find_name, folded, listing
from .._cells import number
from .._dataset import Dataset
from .._runs import SHORTEST_SPECTRUM

_WAVELENGTH = re.compile(r"(?:x|nm|wl|wn)?[ _]?(\d[\d.,e+]*) ?(?:nm|cm-1|1/cm)?", re.IGNORECASE)
_NUMBERED = re.compile(r"(\D*)(\d+(?:[.,]\d+)?)(\D*)")
_RANGE = re.compile(r"(\d+\.?\d*)?:(\d+\.?\d*)?")
# Fewer columns that are numbered alike are more likely an array of sensors.
LONG_SERIES = 30
_LOWEST_WAVELENGTH = 100

# The wavelength of each column, by its position; NaN in a series that is merely numbered.
Block = dict[int, float]


def axis_value(heading: str) -> float | None:
    """The wavelength or wavenumber in a heading such as ``950``, ``X950`` or ``950 nm``."""
    if heading.replace(".", "", 1).isdecimal() and heading[0] != ".":
        return float(heading)
    match = _WAVELENGTH.fullmatch(heading)
    return number(match[1]) if match else None


def find_blocks(headings: Mapping[int, str]) -> dict[str, Block]:
    """Each spectrum, under what ``features`` would be set to for it."""
    bare: Block = {}
    prefixed: dict[str, Block] = defaultdict(dict)
    for at, heading in headings.items():
        if (value := axis_value(heading)) is not None:
            bare[at] = value
        elif match := _NUMBERED.fullmatch(heading):
            prefixed[f"{match[1]}*{match[3]}"][at] = float(match[2].replace(",", "."))
    blocks = {pattern: block for pattern, block in prefixed.items() if _are_wavelengths(block)}
    if len(bare) >= SHORTEST_SPECTRUM:
        blocks[f"{min(bare.values()):.10g}:{max(bare.values()):.10g}"] = bare
    if blocks or len(headings) < LONG_SERIES:
        return blocks
    series = defaultdict(list)
    for at, heading in headings.items():
        series[re.sub(r"[\d.]+", "*", heading)].append(at)
    fewest = max(LONG_SERIES, 0.8 * len(headings))
    return {p: dict.fromkeys(s, np.nan) for p, s in series.items() if "*" in p and len(s) >= fewest}


def _are_wavelengths(block: Block) -> bool:
    """Unlike the models of sensors (TGS2600, TGS2602, TGS2610), they go in similar steps."""
    if len(block) < SHORTEST_SPECTRUM or min(block.values()) < _LOWEST_WAVELENGTH:
        return False
    steps = np.abs(np.diff(sorted(block.values())))
    return len(block) >= LONG_SERIES or bool(0 < steps.max() <= 4 * steps.min())


def only_block(blocks: Mapping[str, Block]) -> Block:
    if len(blocks) > 1:
        raise ValueError(
            f"it has {len(blocks)} blocks of wavelengths; set features to one of "
            f"{listing(list(blocks))}"
        )
    return next(iter(blocks.values()), {})


def axis_of(
    columns: list[int], names: Sequence[str], blocks: Mapping[str, Block]
) -> np.ndarray | None:
    block = next((block for block in blocks.values() if columns[0] in block), None)
    axis = np.array([block.get(at) if block else axis_value(names[at]) for at in columns], float)
    return None if np.isnan(axis).any() else axis


def chosen_columns(
    features: Sequence[str], names: Mapping[int, str], blocks: Mapping[str, Block]
) -> set[int]:
    """Names and patterns add up. Ranges narrow the blocks among them, or else the only block."""
    spelled, positions = list(names.values()), list(names)
    known = set(map(folded, spelled))
    chosen, ranges = set(), []
    for wanted in _parts(features, known):
        if folded(wanted) not in known and _RANGE.fullmatch(wanted):
            ranges.append(wanted)
        elif folded(wanted) not in known and ("*" in wanted or "?" in wanted):
            # Brackets hold units here, not sets of letters.
            pattern = wanted.casefold().replace("[", "[[]")
            found = {at for at, name in names.items() if fnmatchcase(name.casefold(), pattern)}
            if not found:
                raise ValueError(f"no column matches {wanted!r}; there are {listing(spelled)}")
            chosen |= found
        else:
            name = f"column {wanted}" if f"column {wanted}" in known else wanted
            chosen.add(positions[find_name(name, spelled, "column")])
    if not ranges:
        return chosen
    axis = {at: value for b in blocks.values() for at, value in b.items() if at in chosen}
    bare = {at: value for at, name in names.items() if (value := axis_value(name)) is not None}
    is_picked = any(block == bare and key in ranges for key, block in blocks.items())
    axis = axis or (bare if is_picked else only_block(blocks) or bare)
    inside = _within(np.array(list(axis.values())), ranges)
    return (chosen - set(axis)) | {at for at, is_in in zip(axis, inside, strict=True) if is_in}


def within_ranges(data: Dataset, features: Sequence[str]) -> Dataset:
    """For spectra whose columns have no headings to choose by."""
    ranges = _parts(features, set())
    if not all(map(_RANGE.fullmatch, ranges)):
        raise ValueError("its columns have no names; set features to a range such as 600:1638")
    has_axis = data.axis is not None and np.ndim(data.X[0]) == 1
    axis = np.asarray(data.axis if has_axis else [], float)
    inside = np.flatnonzero(_within(axis, ranges))
    names = tuple(data.feature_names[at] for at in inside) if data.feature_names else ()
    return replace(data, X=data.X[:, inside], axis=axis[inside], feature_names=names)


def _parts(features: Sequence[str], known: set[str]) -> list[str]:
    lists = ([each] if folded(each) in known else each.split(",") for each in features)
    return [part.strip() for parts in lists for part in parts]


def _within(axis: np.ndarray, ranges: Sequence[str]) -> np.ndarray:
    if not axis.size or np.isnan(axis).any():
        raise ValueError(f"it has no wavelengths to take the range {ranges[0]} from")
    inside = np.zeros(len(axis), bool)
    for text in ranges:
        start, end = text.split(":")
        low, high = sorted((float(start or "-inf"), float(end or "inf")))
        if not (found := (low <= axis) & (axis <= high)).any():
            raise ValueError(f"no wavelength is in {text}; they span {axis.min():g}:{axis.max():g}")
        inside |= found
    return inside
