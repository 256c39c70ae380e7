"""Tables saved as text."""

import codecs
import csv
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd

from ._columns import IDENTIFIER, axis_value, non_features
from ._dataset import Dataset, join_targets
from ._layout import Layout, find_layout
from ._names import find_name, folded, require_one_spelling


def read_delimited(
    path: Path,
    targets: Sequence[str],
    groups: str | None,
    ignore: Sequence[str],
    keep: Sequence[str],
    decimal: str | None,
    encoding: str,
    like: Dataset | None,
) -> Dataset:
    with explained_text_errors(encoding):
        with path.open(encoding=encoding) as lines:
            layout = find_layout(lines, targets[0] if targets else None, decimal)
        names = column_names(layout)
        targets_at = [_find_column(name, names, layout) for name in targets]
        groups_at = [] if groups is None else [_find_column(groups, names, layout)]
        table = parse_rows(path, layout, encoding, targets_at + groups_at)

    target_names = [names[at] for at in targets_at]
    y = join_targets(
        target_names, [_target_values(table[at], names[at], layout.decimal) for at in targets_at]
    )
    group_names = [_as_names(_labels(table[at], names[at]), names[at]) for at in groups_at]
    table = table.drop(columns=targets_at + groups_at)
    headings = None
    if layout.headings and len(table.columns):
        padded = layout.headings + [""] * layout.width
        headings = {position: padded[position] for position in table.columns}
    reasons = non_features(table, headings)
    id_at = next((at for at, reason in reasons.items() if reason == IDENTIFIER), None)
    for name in keep:
        reasons.pop(_find_column(name, names, layout), None)
    reasons |= {_find_column(name, names, layout): "ignored on request" for name in ignore}
    if like is not None and like.feature_names:
        # The rules for leaving columns out look at the values, which differ from file to file.
        wanted = set(map(folded, like.feature_names))
        others = [at for at in table.columns if folded(names[at]) not in wanted]
        if len(table.columns) - len(others) == len(like.feature_names):
            reasons = {at: reasons.get(at, "not in the other table") for at in others}
            if not headings and "not in the other table" in reasons.values():
                raise ValueError("it has no heading row, and more columns than the other table")
    reasons |= dict.fromkeys(groups_at, "groups the rows")

    features = [position for position in table.columns if position not in reasons]
    if not features:
        raise ValueError("no column holds measurements")
    feature_names = tuple(names[position] for position in features)
    axis = [axis_value(name) for name in feature_names]
    return Dataset(
        X=as_numbers(table[features], feature_names, layout.decimal),
        y=y,
        axis=np.array(axis) if headings and None not in axis else None,
        ids=None if id_at is None else _ids(table[id_at]),
        feature_names=feature_names,
        target=", ".join(target_names) or None,
        target_names=tuple(target_names) if len(target_names) > 1 else (),
        groups=group_names[0] if group_names else None,
        left_out={
            names[at]: reason
            for at, reason in sorted(reasons.items())
            if reason != "empty" or (headings and headings[at])
        },
    )


def check_text_options(decimal: str | None, encoding: str) -> None:
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', got {decimal!r}")
    try:
        codecs.lookup(encoding)
    except LookupError:
        raise ValueError(f"encoding must name a text encoding, got {encoding!r}") from None


@contextmanager
def explained_text_errors(encoding: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise ValueError(
            f"this is not {encoding.removesuffix('-sig')} text; save it as 'CSV UTF-8', "
            "or set encoding (such as cp1252, gbk or utf-16)"
        ) from None
    except (csv.Error, pd.errors.ParserError) as error:
        cause = str(error).rpartition("C error: ")[2].strip()
        raise ValueError(f"the rows do not form a table: {cause}") from None


def column_names(layout: Layout) -> list[str]:
    given = dict(enumerate(layout.headings or ()))
    return [given.get(i) or f"column {i + 1}" for i in range(layout.width)]


def _find_column(name: str, names: list[str], layout: Layout) -> int:
    if layout.headings:
        return find_name(name, names, "column")
    position = name.removeprefix("column ")
    if position.isdecimal() and 1 <= int(position) <= layout.width:
        return int(position) - 1
    raise ValueError(
        f"no column {name!r}: there is no heading row, so give its number, 1 to {layout.width}"
    )


def parse_rows(
    source: Path | StringIO, layout: Layout, encoding: str, text_at: list[int]
) -> pd.DataFrame:
    """The filled rows, indexed by their number in the file."""
    with warnings.catch_warnings():
        # A column of mixed types holds a bad cell, which is reported later with its place.
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        table = pd.read_csv(
            source,
            sep=r"\s+" if layout.separator == " " else layout.separator,
            decimal=layout.decimal,
            encoding=encoding,
            header=None,
            names=range(layout.width),
            skiprows=layout.first_row - 1,
            skip_blank_lines=False,
            skipinitialspace=True,
            keep_default_na=False,
            na_values=[""],
            dtype=dict.fromkeys(text_at, str) or None,
        )
    table.index += layout.first_row
    # Looking at whole rows is slow in a wide table, and only these can be empty.
    starts_empty = table[0].isna()
    if starts_empty.any():
        table = table.drop(table.index[starts_empty][table[starts_empty].isna().all(axis=1)])
    return table


def to_numbers(cells: pd.Series, decimal: str) -> pd.Series:
    """NaN where a cell is not a number."""
    if pd.api.types.is_any_real_numeric_dtype(cells):
        return cells
    text = cells.astype(str).str.strip()
    if decimal == ",":
        text = text.str.translate(str.maketrans(",.", ".,"))
    return pd.to_numeric(text, errors="coerce")


def _bad_cell(cells: pd.Series, row: int, name: str) -> ValueError:
    cell = cells.loc[row]
    problem = "is empty" if pd.isna(cell) or cell == "" else f"holds {str(cell)!r}, not a number"
    return ValueError(f"row {row}, column {name!r} {problem}")


def as_numbers(table: pd.DataFrame, names: Sequence[str], decimal: str) -> np.ndarray:
    X = np.empty(table.shape)
    for j, (_, cells) in enumerate(table.items()):
        X[:, j] = to_numbers(cells, decimal)
    finite = np.isfinite(X)
    if not finite.all():
        i, j = divmod(int(finite.argmin()), X.shape[1])
        raise _bad_cell(table.iloc[:, j], table.index[i], names[j])
    return X


def _labels(cells: pd.Series, name: str) -> pd.Series:
    # Labels that only differ in spacing or character width are the same.
    cells = cells.fillna("").str.normalize("NFKC").str.split().str.join(" ")
    if (missing := cells.isin(["", "#N/A"])).any():
        raise _bad_cell(cells, missing.idxmax(), name)
    return cells


def _target_values(cells: pd.Series, name: str, decimal: str) -> np.ndarray:
    cells = _labels(cells, name)
    values = to_numbers(cells, decimal)
    is_number = np.isfinite(values)
    if is_number.all():
        return values.to_numpy()
    # Whole numbers among words are class names; fractions mean a measurement with a bad cell.
    is_measured = is_number.mean() > 0.5 and (values[is_number] % 1 != 0).any()
    if is_measured:
        raise _bad_cell(cells, is_number.idxmin(), name)
    return _as_names(cells, name)


def _as_names(labels: pd.Series, name: str) -> np.ndarray:
    require_one_spelling(labels.drop_duplicates().items(), f"column {name!r}")
    return labels.to_numpy(dtype=str)


def _ids(cells: pd.Series) -> np.ndarray:
    # Empty rows turn a column of whole numbers into floats.
    return cells.convert_dtypes().astype("string").fillna("").str.strip().to_numpy(dtype=str)
