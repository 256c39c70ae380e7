"""From a table's columns and their roles to a data set, one sample a row."""

import re
from itertools import chain

import numpy as np

from .._names import folded
from ._cells import Table, without_totals
from ._dataset import Dataset, join_targets
from ._headings import DOUBTFUL, IDENTIFIER, numbers_scans, role_of
from ._roles import (
    BESIDE,
    EMPTY,
    GROUPS,
    NO_HEADING,
    TEXT,
    Block,
    Reasons,
    Roles,
    axis_of,
    find_blocks,
    find_column,
    only_block,
    reason_for,
    require_answers,
    unheaded_reasons,
    with_options,
)

_DAMAGED_NUMBER = re.compile(
    r"#.*|(?i:nan|inf\w*|n/a)|\w+ \d{3,}[.,]?\d*|.?\d[\d.,]*.?[\d.,]{2,}.{0,2}|.?[\d.,]{2,}.?\d*"
)


def as_dataset(table: Table, roles: Roles, like: Dataset | None) -> tuple[Dataset, dict[str, str]]:
    """The data set, and those of its ``left_out`` that hold numbers and are not its ids."""
    table = without_totals(table)
    names = table.names
    targets_at = [find_column(name, names) for name in roles.targets]
    groups_at = [] if roles.groups is None else [find_column(roles.groups, names)]
    target_names = [names[at] for at in targets_at]
    y = join_targets(target_names, [table[at].as_target() for at in targets_at])
    groups = [table[at].as_groups() for at in groups_at]

    named = {*targets_at, *groups_at}
    headings = {at: table.heading(at) for at in range(table.width) if at not in named}
    blocks = find_blocks(headings) if table.headings else {}
    on_axis = set().union(*blocks.values())
    found = {
        at: reason_for(role_of(heading), [(table, at)])
        for at, heading in headings.items()
        if at not in on_axis
    }
    found |= unheaded_reasons(table, found)
    naming = [at for at, why in found.items() if why == IDENTIFIER]
    unique = (at for at, why in found.items() if why == TEXT and table[at].is_unique)
    id_at = next(chain(naming, unique), None)

    reasons = dict.fromkeys(headings) | found
    known = _as_in(like, table, reasons) if like and not roles.features else None
    reasons = known or _chosen(table, reasons, blocks, roles)
    if not (features := [at for at, why in reasons.items() if why is None]):
        raise ValueError("no column holds measurements")
    reasons |= dict.fromkeys(groups_at, GROUPS)
    left_out = sorted((at, why) for at, why in reasons.items() if why)
    listed = {at: why for at, why in left_out if why != EMPTY or table.heading(at)}
    feature_names = tuple(names[at] for at in features)
    data = Dataset(
        X=table.as_numbers(features, feature_names),
        y=y,
        axis=axis_of(features, names, blocks) if table.headings else None,
        ids=None if id_at is None else table[id_at].as_ids(),
        sample_ids=sample_ids(table, naming),
        feature_names=feature_names,
        target=", ".join(target_names) or None,
        target_names=tuple(target_names) if len(target_names) > 1 else (),
        groups=groups[0] if groups else None,
        left_out={names[at]: why for at, why in listed.items()},
    )
    unused = (at for at in listed if at != id_at and not table[at].has_words)
    return data, {names[at]: listed[at] for at in unused}


def sample_ids(table: Table, id_columns: list[int]) -> np.ndarray | None:
    """The finest column of ids that repeats, but not one that numbers each sample's scans."""
    if not id_columns:
        return None
    columns = (table[at] for at in id_columns if not numbers_scans(table.heading(at)))
    repeating = (column.as_ids() for column in columns if not column.is_unique)
    return max(repeating, key=lambda ids: len(np.unique(ids)), default=np.arange(len(table)))


def _as_in(like: Dataset, table: Table, reasons: Reasons) -> Reasons | None:
    """With the features that the other table has, if all of them are here."""
    wanted = set(map(folded, like.feature_names))
    others = {at: why for at, why in reasons.items() if folded(table.names[at]) not in wanted}
    if not wanted or len(reasons) - len(others) != len(like.feature_names):
        return None
    if not table.headings and None in others.values():
        raise ValueError("it has no heading row, and more columns than the other table")
    unknown = [at for at, why in others.items() if why in (None, DOUBTFUL)]
    return dict.fromkeys(reasons) | others | dict.fromkeys(unknown, "not in the other table")


def _chosen(table: Table, found: Reasons, blocks: dict[str, Block], roles: Roles) -> Reasons:
    spectrum = {} if roles.features else only_block(blocks)
    beside = [at for at in found if at not in spectrum] if spectrum else []
    reasons = found | {at: BESIDE for at in beside if found[at] in (None, DOUBTFUL)}
    reasons = with_options(reasons, table.names, roles, blocks)
    for at in beside:
        if found[at] in (None, NO_HEADING) and reasons[at] in (BESIDE, NO_HEADING):
            _require_outside(at, table, spectrum)
    require_answers(reasons, table.names)
    return reasons


def _require_outside(at: int, table: Table, spectrum: Block) -> None:
    """A column of numbers may belong to the spectrum although it is not headed like it."""
    first, last, heading = min(spectrum), max(spectrum), table.heading(at)
    is_damaged = not heading or _DAMAGED_NUMBER.fullmatch(heading)
    if first < at < last or (at in (first - 1, last + 1) and is_damaged):
        raise ValueError(
            f"column {at + 1} lies in the spectrum, but its heading {heading!r} is no "
            f"wavelength; correct it, or set ignore or keep to {table.names[at]!r}"
        )
