"""From a table's columns and their roles to a data set, one sample a row."""

import numpy as np

from ._cells import Table, without_totals
from ._dataset import Dataset, join_targets
from ._headings import numbers_scans
from ._roles import Roles, choose_features, find_column


def as_dataset(table: Table, roles: Roles, like: Dataset | None) -> tuple[Dataset, dict[str, str]]:
    """The data set, and those of its ``left_out`` that hold numbers and are not its ids."""
    table = without_totals(table)
    names = table.names
    targets_at = [find_column(name, names) for name in roles.targets]
    groups_at = [] if roles.groups is None else [find_column(roles.groups, names)]
    target_names = [names[at] for at in targets_at]
    y = join_targets(target_names, [table[at].as_target() for at in targets_at])
    groups = table[groups_at[0]].as_groups() if groups_at else None

    chosen = choose_features(table, targets_at, groups_at, roles, like)
    feature_names = tuple(names[at] for at in chosen.features)
    data = Dataset(
        X=table.as_numbers(chosen.features, feature_names),
        y=y,
        axis=chosen.axis,
        ids=None if chosen.ids is None else table[chosen.ids].as_ids(),
        sample_ids=sample_ids(table, chosen.identifiers),
        feature_names=feature_names,
        target=", ".join(target_names) or None,
        target_names=tuple(target_names) if len(target_names) > 1 else (),
        groups=groups,
        left_out={names[at]: why for at, why in chosen.left_out.items()},
    )
    unused = (at for at in chosen.left_out if at != chosen.ids and not table[at].has_words)
    return data, {names[at]: chosen.left_out[at] for at in unused}


def sample_ids(table: Table, id_columns: list[int]) -> np.ndarray | None:
    """The finest column of ids that repeats, but not one that numbers each sample's scans."""
    if not id_columns:
        return None
    columns = (table[at] for at in id_columns if not numbers_scans(table.heading(at)))
    repeating = (column.as_ids() for column in columns if not column.is_unique)
    return max(repeating, key=lambda ids: len(np.unique(ids)), default=np.arange(len(table)))
