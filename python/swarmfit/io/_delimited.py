"""From the cells of a table to a data set, one sample a row."""

import re
from itertools import chain

import numpy as np

from .._names import find_name, folded
from ._cells import is_unique
from ._dataset import Dataset, join_targets
from ._features import Block, axis_of, chosen_columns, find_blocks, only_block
from ._headings import DESCRIPTION, DOUBTFUL, IDENTIFIER, numbers_scans
from ._layout import Layout
from ._roles import (
    EMPTY,
    GROUPS,
    IGNORED,
    NO_HEADING,
    NOT_CHOSEN,
    TEXT,
    Roles,
    codes_at_the_ends,
    reason_in_table,
    require_answers,
)
from ._rows import Table

_DAMAGED_NUMBER = re.compile(
    r"#.*|(?i:nan|inf\w*|n/a)|\w+ \d{3,}[.,]?\d*|.?\d[\d.,]*.?[\d.,]{2,}.{0,2}|.?[\d.,]{2,}.?\d*"
)
_FEATURES = (None, DOUBTFUL)
_BESIDE, _CODES = "not part of the spectrum", "looks like classes or ids"
# Why a column of classes is left out if it is not named as the target.
LABEL_REASONS = (TEXT, DESCRIPTION, _BESIDE, _CODES)


def as_dataset(table: Table, roles: Roles, like: Dataset | None) -> tuple[Dataset, dict[str, str]]:
    """The data set, and those of its ``left_out`` that hold numbers and are not its ids."""
    if not len(table):
        raise ValueError("it holds no samples")
    layout = table.layout
    names = layout.names
    targets_at = [_find_column(name, layout) for name in roles.targets]
    groups_at = [] if roles.groups is None else [_find_column(roles.groups, layout)]
    target_names = [names[at] for at in targets_at]
    y = join_targets(target_names, [table.as_target(at) for at in targets_at])
    groups = [table.labels(at).as_groups() for at in groups_at]

    named = {*targets_at, *groups_at}
    columns = [at for at in range(layout.width) if at not in named]
    blocks = find_blocks({at: layout.heading(at) for at in columns}) if layout.headings else {}
    on_axis = set().union(*blocks.values())
    found = {at: reason_in_table(table, at) for at in columns if at not in on_axis}
    naming = (at for at, why in found.items() if why == IDENTIFIER)
    unique = (at for at, why in found.items() if why == TEXT and is_unique(table[at]))
    id_at = next(chain(naming, unique), None)

    features = _as_in(like, layout, columns, found) if like and not roles.features else None
    if features is None:
        features, reasons = _choose(table, columns, found, blocks, roles)
    else:
        reasons = dict.fromkeys(set(columns) - set(features), "not in the other table")
        reasons |= {
            at: why for at, why in found.items() if at in reasons and why and why != DOUBTFUL
        }
    if not features:
        raise ValueError("no column holds measurements")
    reasons |= dict.fromkeys(groups_at, GROUPS)
    listed = [at for at in sorted(reasons) if reasons[at] != EMPTY or layout.heading(at)]
    feature_names = tuple(names[at] for at in features)
    data = Dataset(
        X=table.as_numbers(features, feature_names),
        y=y,
        axis=axis_of(features, names, blocks) if layout.headings else None,
        ids=None if id_at is None else table.as_ids(id_at),
        sample_ids=sample_ids(table, [at for at, why in found.items() if why == IDENTIFIER]),
        feature_names=feature_names,
        target=", ".join(target_names) or None,
        target_names=tuple(target_names) if len(target_names) > 1 else (),
        groups=groups[0] if groups else None,
        left_out={names[at]: reasons[at] for at in listed},
    )
    return data, {names[at]: reasons[at] for at in listed if at != id_at and at not in table.words}


def sample_ids(table: Table, id_columns: list[int]) -> np.ndarray | None:
    """The finest column of ids that repeats, but not one that numbers each sample's scans."""
    if not id_columns:
        return None
    places = (at for at in id_columns if not numbers_scans(table.layout.heading(at)))
    # Equal numbers may still be written differently, like 7 and 007.
    suspects = (table.as_ids(at) for at in places if not is_unique(table[at]))
    counted = [(len(set(ids.tolist())), ids) for ids in suspects]
    repeating = (each for each in counted if each[0] < len(table))
    return max(repeating, key=lambda each: each[0], default=(0, np.arange(len(table))))[1]


def _as_in(
    like: Dataset, layout: Layout, columns: list[int], found: dict[int, str | None]
) -> list[int] | None:
    """The columns that the other table has, if all of them are here."""
    wanted = set(map(folded, like.feature_names))
    features = [at for at in columns if folded(layout.names[at]) in wanted]
    if not features or len(features) != len(like.feature_names):
        return None
    if not layout.headings and any(found[at] is None for at in set(columns) - set(features)):
        raise ValueError("it has no heading row, and more columns than the other table")
    return features


def _choose(
    table: Table,
    columns: list[int],
    found: dict[int, str | None],
    blocks: dict[str, Block],
    roles: Roles,
) -> tuple[list[int], dict[int, str]]:
    """The features, and the reason for each other column."""
    layout = table.layout
    keep = {_find_column(name, layout) for name in roles.keep}
    ignore = {_find_column(name, layout) for name in roles.ignore}
    if roles.features:
        chosen = chosen_columns(roles.features, {at: layout.names[at] for at in columns}, blocks)
        reasons = {at: NOT_CHOSEN for at in columns if at not in chosen}
    elif spectrum := only_block(blocks):
        reasons = {at: _BESIDE if why in _FEATURES else why for at, why in found.items()}
        for at, why in found.items():
            if why in (None, NO_HEADING) and at not in keep | ignore:
                _require_outside(at, layout, spectrum)
    else:
        codes = [] if layout.headings else codes_at_the_ends(table, columns)
        reasons = dict.fromkeys(codes, _CODES)
        reasons |= {at: why for at, why in found.items() if why}
    reasons = {at: why for at, why in reasons.items() if at not in keep}
    reasons |= dict.fromkeys(ignore, IGNORED)
    require_answers({layout.names[at]: why for at, why in reasons.items()})
    return [at for at in columns if at not in reasons], reasons


def _require_outside(at: int, layout: Layout, spectrum: Block) -> None:
    """A column of numbers may belong to the spectrum although it is not headed like it."""
    first, last, heading = min(spectrum), max(spectrum), layout.heading(at)
    is_damaged = not heading or _DAMAGED_NUMBER.fullmatch(heading)
    if first < at < last or (at in (first - 1, last + 1) and is_damaged):
        raise ValueError(
            f"column {at + 1} lies in the spectrum, but its heading {heading!r} is no "
            f"wavelength; correct it, or set ignore or keep to {layout.names[at]!r}"
        )


def _find_column(name: str, layout: Layout) -> int:
    if layout.headings:
        return find_name(name, layout.names, "column")
    position = name.removeprefix("column ")
    if position.isdecimal() and 1 <= int(position) <= layout.width:
        return int(position) - 1
    raise ValueError(
        f"no column {name!r}: there is no heading row, so give its number, 1 to {layout.width}, "
        "or set header_row"
    )
