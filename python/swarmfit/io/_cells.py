"""The cells of a table, as numbers or as labels."""

import warnings
from collections.abc import Sequence
from io import StringIO

import numpy as np
import pandas as pd

from ._layout import ROW_END, Layout
from ._names import listing, require_one_spelling
from ._text import Text

_SUMMARY = (
    r"(grand |sub[ -]?)?totals?|sum|mean|average|avg|median|std( ?dev)?|stdev|sd|min(imum)?"
    r"|max(imum)?|summe|gesamt|mittelwert|moyenne|promedio|totale|合计|总计|小计|平均值?"
)
_SUBTOTAL = r"sub[ -]?totals?|小计"
_MOST_SUMMARY_ROWS = 8


class BadCell(ValueError):
    """Keeps its place, for a reader that has turned the table round."""

    def __init__(self, cells: pd.Series, row: int, name: str) -> None:
        cell = cells.loc[row]
        is_empty = pd.isna(cell) or cell == ""
        self.problem = "is empty" if is_empty else f"holds {str(cell)!r}, not a number"
        self.row, self.position = row, cells.name
        super().__init__(f"row {row}, column {name!r} {self.problem}")


def parse_rows(text: Text, layout: Layout, text_at: list[int]) -> pd.DataFrame:
    """The filled rows, without totals, indexed by their number in the file."""
    # pandas parses a quarter faster when it has no rows to skip.
    plain_heading = layout.first_row == 2 and len(layout.headings or ()) == layout.width
    with text.explaining_errors(), warnings.catch_warnings():
        # A column of mixed types holds a bad cell, which is reported later with its place.
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        table = pd.read_csv(
            StringIO(text.source) if isinstance(text.source, str) else text.source,
            sep=r"\s+" if layout.separator == " " else layout.separator,
            decimal=layout.decimal,
            encoding=text.encoding,
            compression=None,
            header=0 if plain_heading else None,
            names=range(layout.width),
            skiprows=None if plain_heading else layout.first_row - 1,
            skip_blank_lines=False,
            skipinitialspace=True,
            keep_default_na=False,
            na_values=["", ROW_END],
            dtype=dict.fromkeys(text_at, str) or None,
        )
    table.index += layout.first_row
    # Looking at whole rows is slow in a wide table, and only these can be empty.
    starts_empty = table[0].isna()
    if starts_empty.any():
        table = table.drop(table.index[starts_empty][table[starts_empty].isna().all(axis=1)])
    return _without_summaries(table, layout.decimal, text_at)


def _without_summaries(table: pd.DataFrame, decimal: str, text_at: list[int]) -> pd.DataFrame:
    words = [at for at, dtype in table.dtypes.items() if dtype.kind == "O"]
    found = {row: word for at in words for row, word in _summaries(table[at]).items()}
    if not found or len(found) == len(table):
        return table
    rows = listing([f"{word} in row {row}" for row, word in sorted(found.items())])
    warnings.warn(f"left out what sums up other rows: {rows}", stacklevel=2)
    table = table.drop(index=list(found))
    # The word may have been all that kept a column of row numbers from being numeric.
    for at in set(words) - set(text_at):
        if (numbers := to_numbers(table[at], decimal)).notna().all():
            table[at] = numbers
    return table


def _summaries(cells: pd.Series) -> pd.Series:
    """The cells near the end that say 'Total' or 'Mean', unless the word also names samples."""
    last = cells.iloc[-_MOST_SUMMARY_ROWS:].dropna().astype(str)
    ending = last[_plain(last).str.fullmatch(_SUMMARY)]
    if ending.empty:
        return ending
    words = _plain(cells.dropna().astype(str))
    is_summary = words.str.fullmatch(_SUMMARY) & ~words.duplicated(keep=False)
    is_subtotal = words.str.fullmatch(_SUBTOTAL)
    is_below_samples = (is_summary | is_subtotal)[::-1].cummin()[::-1]
    return cells[words.index[is_below_samples | is_subtotal]]


def _plain(cells: pd.Series) -> pd.Series:
    return cells.str.strip(" :.").str.lower()


def to_numbers(cells: pd.Series, decimal: str) -> pd.Series:
    """NaN where a cell is not a number."""
    if pd.api.types.is_any_real_numeric_dtype(cells):
        return cells
    text = cells.astype(str).str.strip()
    if decimal == ",":
        text = text.str.translate(str.maketrans(",.", ".,"))
    return pd.to_numeric(text, errors="coerce")


def as_numbers(table: pd.DataFrame, names: Sequence[str], decimal: str) -> np.ndarray:
    numbers = table
    if any(dtype.kind not in "fiu" for dtype in set(table.dtypes)):
        numbers = table.apply(to_numbers, decimal=decimal)
    # Usually pandas' own memory, column by column: a copy would cost half as much as the parsing.
    X = numbers.to_numpy(float)
    X.flags.writeable = True
    finite = np.isfinite(X)
    if not finite.all():
        i, j = divmod(int(finite.argmin()), X.shape[1])
        raise BadCell(table.iloc[:, j], table.index[i], names[j])
    return X


def _distinct_labels(cells: pd.Series, name: str) -> tuple[pd.Series, np.ndarray]:
    """Each label at the row where it first stands, and every row's position among those."""
    cells = cells.fillna("")
    positions = cells.factorize()[0]
    # Labels that only differ in spacing or character width are the same.
    labels = cells.drop_duplicates().str.normalize("NFKC").str.split().str.join(" ")
    if (missing := labels.isin(["", "#N/A"])).any():
        raise BadCell(labels, missing.idxmax(), name)
    return labels, positions


def as_target(cells: pd.Series, name: str, decimal: str) -> np.ndarray:
    labels, positions = _distinct_labels(cells, name)
    values = to_numbers(labels, decimal)
    is_number = np.isfinite(values)
    if is_number.all():
        return values.to_numpy()[positions]
    # Whole numbers among words are class names; fractions mean a measurement with a bad cell.
    is_measured = (
        is_number.to_numpy()[positions].mean() > 0.5 and (values[is_number] % 1 != 0).any()
    )
    if is_measured:
        raise BadCell(labels, is_number.idxmin(), name)
    return as_groups(cells, name)


def as_groups(cells: pd.Series, name: str) -> np.ndarray:
    labels, positions = _distinct_labels(cells, name)
    require_one_spelling(labels.items(), f"column {name!r}")
    return labels.to_numpy(dtype=str)[positions]


def as_ids(cells: pd.Series) -> np.ndarray:
    # Empty rows turn a column of whole numbers into floats.
    return cells.convert_dtypes().astype("string").fillna("").str.strip().to_numpy(dtype=str)
