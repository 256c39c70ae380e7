"""Tables saved as text, one sample a row."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from .._names import find_name, folded
from ._cells import is_unique
from ._columns import GARBLED, IDENTIFIER, axis_value, non_features
from ._dataset import Dataset, join_targets
from ._layout import Layout, find_layout
from ._rows import Table, parse_rows, samples_of
from ._text import Text


@dataclass(frozen=True)
class Roles:
    """The columns that the user named."""

    targets: list[str]
    groups: str | None
    ignore: list[str]
    keep: list[str]


def layout_of(text: Text, roles: Roles) -> Layout:
    with text.lines() as lines:
        return find_layout(lines, next(iter(roles.targets), None), text.separator, text.decimal)


def read_delimited(text: Text, layout: Layout, roles: Roles, like: Dataset | None) -> Dataset:
    names = layout.names
    targets_at = [_find_column(name, layout) for name in roles.targets]
    groups_at = [] if roles.groups is None else [_find_column(roles.groups, layout)]
    table = samples_of(parse_rows(text, layout))

    target_names = [names[at] for at in targets_at]
    y = join_targets(target_names, [table.as_target(at) for at in targets_at])
    groups = [table.labels(at).as_groups() for at in groups_at]
    named = {*targets_at, *groups_at}
    columns = [at for at in range(layout.width) if at not in named]
    reasons, id_at = _left_out(table, columns, roles, like)
    reasons |= dict.fromkeys(groups_at, "groups the rows")

    features = [at for at in columns if at not in reasons]
    if not features:
        raise ValueError("no column holds measurements")
    feature_names = tuple(names[position] for position in features)
    axis = [axis_value(name) for name in feature_names]
    return Dataset(
        X=table.as_numbers(features, feature_names),
        y=y,
        axis=np.array(axis) if layout.headings and None not in axis else None,
        ids=None if id_at is None else table.as_ids(id_at),
        feature_names=feature_names,
        target=", ".join(target_names) or None,
        target_names=tuple(target_names) if len(target_names) > 1 else (),
        groups=groups[0] if groups else None,
        left_out={
            names[at]: reason
            for at, reason in sorted(reasons.items())
            if reason != "empty" or layout.heading(at)
        },
    )


def _left_out(
    table: Table, columns: list[int], roles: Roles, like: Dataset | None
) -> tuple[dict[int, str], int | None]:
    """The reason for each column that is no feature, and the column that names the rows."""
    layout = table.layout
    names = layout.names
    headings = {at: layout.heading(at) for at in columns} if layout.headings else None
    reasons = non_features(table, columns, headings)
    naming = [at for at, reason in reasons.items() if reason == IDENTIFIER]
    unique = (at for at, reason in reasons.items() if reason == "text" and is_unique(table[at]))
    id_at = next(chain(naming, unique), None)
    for name in roles.keep:
        reasons.pop(_find_column(name, layout), None)
    reasons |= {_find_column(name, layout): "ignored on request" for name in roles.ignore}
    if like is not None and like.feature_names:
        # The rules for leaving columns out look at the values, which differ from file to file.
        wanted = set(map(folded, like.feature_names))
        others = [at for at in columns if folded(names[at]) not in wanted]
        if len(columns) - len(others) == len(like.feature_names):
            reasons = {at: reasons.get(at, "not in the other table") for at in others}
            if not headings and "not in the other table" in reasons.values():
                raise ValueError("it has no heading row, and more columns than the other table")
            return reasons, id_at
    if (at := next((at for at, why in reasons.items() if why == GARBLED), None)) is not None:
        raise ValueError(
            f"column {at + 1} lies in the spectrum, but its heading {layout.heading(at)!r} is no "
            f"wavelength; correct it, or set ignore or keep to {names[at]!r}"
        )
    return reasons, id_at


def _find_column(name: str, layout: Layout) -> int:
    if layout.headings:
        return find_name(name, layout.names, "column")
    position = name.removeprefix("column ")
    if position.isdecimal() and 1 <= int(position) <= layout.width:
        return int(position) - 1
    raise ValueError(
        f"no column {name!r}: there is no heading row, so give its number, 1 to {layout.width}"
    )
