"""Which columns of a table are the features, and which name its rows."""

import re
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..._names import folded
from .._cells import Table
from .._dataset import Dataset
from .._headings import DOUBTFUL, IDENTIFIER, role_of
from ._features import Block, axis_of, find_blocks, only_block
from ._reasons import (
    BESIDE,
    EMPTY,
    GROUPS,
    NO_HEADING,
    TEXT,
    Reasons,
    Roles,
    reason_for,
    require_answers,
    with_options,
)
from ._unheaded import unheaded_reasons

_DAMAGED_NUMBER = re.compile(
    r"#.*|(?i:nan|inf\w*|n/a)|\w+ \d{3,}[.,]?\d*|.?\d[\d.,]*.?[\d.,]{2,}.{0,2}|.?[\d.,]{2,}.?\d*"
)


class Choice(NamedTuple):
    """Columns by their position."""

    features: list[int]
    axis: np.ndarray | None
    left_out: dict[int, str]
    identifiers: list[int]
    # The first of those, or else the first column of text that names each row differently.
    ids: int | None


def choose_features(
    table: Table, targets: list[int], groups: list[int], roles: Roles, like: Dataset | None
) -> Choice:
    named = {*targets, *groups}
    headings = {at: table.heading(at) for at in range(table.width) if at not in named}
    blocks = find_blocks(headings) if table.headings else {}
    others = sorted(set(headings).difference(*blocks.values()))
    found = {at: reason_for(role_of(headings[at]), [(table, at)]) for at in others}
    found |= unheaded_reasons(table, found)
    identifiers = [at for at, why in found.items() if why == IDENTIFIER]
    unique = (at for at, why in found.items() if why == TEXT and table[at].is_unique)

    reasons = dict.fromkeys(headings) | found
    known = _as_in(like, table, reasons) if like and not roles.features else None
    reasons = known or _chosen(table, reasons, blocks, roles)
    if not (features := [at for at, why in reasons.items() if why is None]):
        raise ValueError("no column holds measurements")
    left_out = {at: why for at, why in reasons.items() if why and (why != EMPTY or headings[at])}
    return Choice(
        features,
        axis_of(features, table.names, blocks) if table.headings else None,
        dict(sorted((left_out | dict.fromkeys(groups, GROUPS)).items())),
        identifiers,
        next(chain(identifiers, unique), None),
    )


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
