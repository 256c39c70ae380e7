"""The rows below a heading. pandas splits and converts them; the rest works on plain arrays."""

import re
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from .._names import listing
from ._cells import BadCell, Labels, are_whole, to_measurements, to_numbers
from ._layout import ROW_END, Layout
from ._text import Text, decoding

_SUMMARY = re.compile(
    r"(grand |sub[ -]?)?totals?|sum|mean|average|avg|median|std( ?dev)?|stdev|sd|min(imum)?"
    r"|max(imum)?|summe|gesamt|mittelwert|moyenne|promedio|totale|合计|总计|小计|平均值?"
)
_SUBTOTAL = re.compile(r"sub[ -]?totals?|小计")
_NAMESAKES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "min": lambda rows: rows.min(axis=0),
    "max": lambda rows: rows.max(axis=0),
    "sd": lambda rows: rows.std(axis=0, ddof=min(1, len(rows) - 1)),
}
_ZERO_PADDED = re.compile(r"0\d")
_MOST_SUMMARY_ROWS = 8
# Each call on a whole frame costs as much as taking out several columns.
_MOST_TAKEN_SINGLY = 12
_SCANNED_BYTES = 1 << 17
# Parsing in pieces bounds the memory, but repeats pandas' work on each column for every piece.
_WIDEST_NARROW = 500
_MOST_BYTES, _MOST_WIDE_BYTES = 1 << 20, 16 << 20


@dataclass(frozen=True)
class Table:
    """Columns by position. An empty cell is NaN."""

    layout: Layout
    rows: np.ndarray  # the number of each in the file
    numbers: np.ndarray  # all columns, with NaN in those of `words`
    words: dict[int, np.ndarray]  # the columns that hold more than numbers, as text
    integers: set[int]  # the columns that are written as whole numbers
    read_again: Callable[[int], np.ndarray]  # a column as text

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, at: int) -> np.ndarray:
        return self.words[at] if at in self.words else self.numbers[:, at]

    def take(self, chosen: np.ndarray | slice) -> Table:
        words = {at: cells[chosen] for at, cells in self.words.items()}
        read_again = self.read_again
        return Table(
            self.layout,
            self.rows[chosen],
            self.numbers[chosen],
            words,
            self.integers,
            lambda at: read_again(at)[chosen],
        )

    def labels(self, at: int) -> Labels:
        return self._labels(at, self._as_names(at))

    def as_target(self, at: int) -> np.ndarray:
        values = self.numbers[:, at]
        if at in self.words or at in self.integers:
            return self.labels(at).as_target(self.layout.decimal)
        if np.isfinite(values).all() and not are_whole(values):
            return values.copy()
        # An empty row makes floats of a column, but 1.0 is a measurement and 1 may be a class.
        return self._labels(at, self.read_again(at)).as_target(self.layout.decimal)

    def as_ids(self, at: int) -> np.ndarray:
        cells = self._as_names(at)
        names = np.where(pd.isna(cells), "", cells) if cells.dtype == object else cells
        return np.strings.strip(names.astype(str))

    def as_numbers(self, columns: list[int], names: Sequence[str]) -> np.ndarray:
        run = range(columns[0], columns[-1] + 1)
        if columns == list(run) and not any(at in run for at in self.words):
            X = self.numbers[:, run.start : run.stop]
        else:
            X = self.numbers[:, columns]
            for j, at in enumerate(columns):
                if at in self.words:
                    X[:, j] = to_measurements(self.words[at], self.layout.decimal)
        finite = np.isfinite(X)
        if not finite.all():
            i, j = divmod(int(finite.argmin()), X.shape[1])
            raise BadCell(self[columns[j]][i], int(self.rows[i]), columns[j], names[j])
        return X

    def _labels(self, at: int, cells: np.ndarray) -> Labels:
        return Labels(cells, self.rows, at, self.layout.names[at])

    def _as_names(self, at: int) -> np.ndarray:
        """The column as integers if those lose nothing, and else as text: 007 is not 7."""
        if at in self.words:
            return self.words[at]
        sample = (cells[at] for _, cells in self.layout.sample if at < len(cells))
        if are_whole(self[at]) and not any(map(_ZERO_PADDED.match, sample)):
            return self[at].astype(np.int64)
        return self.read_again(at)


def parse_rows(text: Text, layout: Layout, all_text: bool = False) -> Table:
    """Every row from the layout's first on, also the empty ones."""
    frame = _frame(text, layout, dtype=object if all_text else None)
    kinds, words, numbers = _unpacked(frame)
    # pandas reads True as a truth value, and converts each piece of a long file by itself.
    if changed := [
        at for at, cells in words.items() if pd.api.types.infer_dtype(cells) != "string"
    ]:
        again = _frame(text, layout, usecols=changed, dtype=object)
        words |= {at: np.asarray(again[at]) for at in changed}
    return Table(
        layout,
        np.arange(layout.first_row, layout.first_row + len(numbers)),
        numbers,
        words,
        {at for at, kind in enumerate(kinds) if kind in "iu"},
        cache(lambda at: np.asarray(_frame(text, layout, usecols=[at], dtype=object)[at])),
    )


def _unpacked(frame: pd.DataFrame) -> tuple[list[str], dict[int, np.ndarray], np.ndarray]:
    """The kind of each column's dtype, the columns of words, and the numbers with NaN for those."""
    kinds: list[str]
    if frame.shape[1] <= _MOST_TAKEN_SINGLY:
        columns = [np.asarray(column.array) for _, column in frame.items()]
        kinds = [column.dtype.kind for column in columns]
        words = {at: columns[at] for at, kind in enumerate(kinds) if kind not in "fiu"}
        numbers = np.empty(frame.shape, order="F")
        for at, column in enumerate(columns):
            numbers[:, at] = np.nan if at in words else column
    else:
        kinds = [dtype.kind for dtype in frame.dtypes.tolist()]
        words = {at: np.asarray(frame[at]) for at, kind in enumerate(kinds) if kind not in "fiu"}
        for at in words:
            frame.isetitem(at, np.full(len(frame), np.nan))
        numbers = frame.to_numpy(float)
        # It may be pandas' own memory, which nothing else refers to.
        numbers.flags.writeable = True
    return kinds, words, numbers


def _frame(text: Text, layout: Layout, **options: Any) -> pd.DataFrame:
    # pandas parses a quarter faster when it has no rows to skip.
    plain_heading = layout.first_row == 2 and len(layout.headings or ()) == layout.width
    source = text.source
    size = len(source) if isinstance(source, str) else source.stat().st_size
    with decoding(text.encoding), warnings.catch_warnings():
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        try:
            return pd.read_csv(
                # Given a path, pandas may use several threads.
                text.raw() if isinstance(source, str) else source,
                sep=r"\s+" if layout.separator == " " else layout.separator,
                decimal=layout.decimal,
                encoding=text.encoding,
                compression=None,
                header=0 if plain_heading else None,
                names=range(layout.width),
                skiprows=None if plain_heading else layout.first_row - 1,
                skip_blank_lines=False,
                skipinitialspace=_is_padded(text, layout.separator),
                keep_default_na=False,
                na_values=["", ROW_END],
                low_memory=size
                > (_MOST_WIDE_BYTES if layout.width > _WIDEST_NARROW else _MOST_BYTES),
                **options,
            )
        except pd.errors.ParserError as error:
            cause = str(error).rpartition("C error: ")[2].strip()
            raise ValueError(f"the rows do not form a table: {cause}") from None


def _is_padded(text: Text, separator: str) -> bool:
    """Whether a cell may start with a space. Expecting one slows pandas by up to a third."""
    # A NUL is half of a character in UTF-16.
    starts = set(b"\0\r\n" + separator.encode(text.encoding))
    last = b"\n"
    with text.raw() as file:
        while piece := file.read(_SCANNED_BYTES):
            if b" " in piece:
                codes = np.frombuffer(last + piece, np.uint8)
                spaces = (codes[1:] == ord(" ")).nonzero()
                if not starts.isdisjoint(codes[spaces].tobytes()):
                    return True
            last = piece[-1:]
    return False


def samples_of(table: Table) -> Table:
    """Without empty rows and totals."""
    # Looking at whole rows is slow in a wide table, and only these can be empty.
    empty = pd.isna(table[0])
    if empty.any():
        suspects = table.take(empty)
        blanks = [np.isnan(suspects.numbers).all(axis=1), *map(pd.isna, suspects.words.values())]
        empty[empty] = np.all(blanks, axis=0)
        table = table.take(~empty)
    found = {i: cells[i] for cells in table.words.values() for i in _summaries(cells)}
    if not found or len(found) == len(table) or _is_namesake(table, found):
        return table
    rows = listing([f"{word} in row {table.rows[i]}" for i, word in sorted(found.items())])
    warnings.warn(f"left out what sums up other rows: {rows}", stacklevel=2)
    table = table.take(np.delete(np.arange(len(table)), list(found)))
    # The word may have been all that kept a column of row numbers from being numeric.
    words = dict(table.words)
    for at, cells in table.words.items():
        if not np.isnan(numbers := to_numbers(cells, table.layout.decimal)).any():
            table.numbers[:, at] = numbers
            del words[at]
    return replace(table, words=words)


def _is_namesake(table: Table, found: dict[int, str]) -> bool:
    """Whether a lone row 'Max' or 'SD' is a person's or a state's, as its numbers are no such."""
    (i, word), *others = found.items()
    if others or (statistic := _NAMESAKES.get(word.strip(" :.").lower())) is None:
        return False
    numbers = table.numbers[:, np.isfinite(table.numbers).all(axis=0)]
    rest = np.delete(numbers, i, axis=0)
    agrees = np.abs(numbers[i] - statistic(rest)) <= 0.05 * np.ptp(rest, axis=0)
    return 2 * agrees.sum() < agrees.size


def _summaries(cells: np.ndarray) -> list[int]:
    """The cells near the end that say 'Total' or 'Mean', unless the word also names samples."""
    if not any(map(_SUMMARY.fullmatch, _plain(cells[-_MOST_SUMMARY_ROWS:]).values())):
        return []
    words = _plain(cells)
    counts = Counter(words.values())
    found = [i for i, word in words.items() if _SUBTOTAL.fullmatch(word)]
    for i, word in reversed(words.items()):
        if _SUMMARY.fullmatch(word) and counts[word] == 1:
            found.append(i)
        elif not _SUBTOTAL.fullmatch(word):
            break
    return found


def _plain(cells: np.ndarray) -> dict[int, str]:
    return {i: cell.strip(" :.").lower() for i, cell in enumerate(cells) if isinstance(cell, str)}
