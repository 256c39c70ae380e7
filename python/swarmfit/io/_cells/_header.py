"""Where the heading and the first sample stand, in a table, a log or the lines of a board.

1. The heading is the row that names the target or an axis. Otherwise it is the first reading, if
   that numbers the columns, or else the row above the readings with the most names for them.
2. Rows of units or types below the heading, or of its axis in another unit, are no samples.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile

import numpy as np

from ..._names import has_any
from .._headings import heads_an_axis
from .._runs import SHORTEST_SPECTRUM, is_monotonic
from ._grid import BLANK, NUMBER, Cells
from ._numbered import SHORTEST_AXIS, has_codes, is_axis
from ._table import Table
from ._top import COMMENT_MARKS, Top

_COMMENT_MARK = re.compile(r"^(;|# |% |//) *(?=\w)")


def find_table(
    sheet: Cells, header_row: int | None, named: Sequence[str], *, needs_numbers: bool
) -> Table:
    skipped = int(np.searchsorted(sheet.rows, header_row)) if header_row else 0
    cells = sheet[skipped:] if skipped else sheet
    if header_row and not (len(cells) and cells.rows[0] == header_row):
        raise ValueError(f"row {header_row} is empty, so it is not the heading")
    if not len(cells):
        raise ValueError("found no table, as it is empty")
    top = Top(cells)
    if needs_numbers and not top.usual:
        further = ", or header_row if the table starts further down" * (top.count < len(cells))
        raise ValueError(
            f"found no table of numbers separated by {cells.separator!r}; "
            f"set separator if it is another{further}"
        )
    at = _heading_row(top, named) if header_row is None else 0 if header_row else None
    if at is None:
        return Table(sheet, cells[_first_of_all(top) :], None, cells.length(top.sure), top.usual)
    if (first := _first_below(top, at) if needs_numbers else at + 1) == len(cells):
        raise ValueError("there are no rows below the heading")
    headings = _headings(top, at, named)
    usual = {place for place in top.usual if place < len(headings)}
    table = Table(sheet, cells[first:], headings, len(headings), usual, skipped + at)
    if usual != top.usual:
        table.require_width(table.cells)
    return table


def _headings(top: Top, at: int, named: Sequence[str]) -> list[str]:
    """Each over its column, and without a mark that makes their row a comment."""
    cells, length = top.cells, top.cells.length(top.sure)
    if top.overhangs(at):
        raise ValueError(
            f"row {cells.rows[at]} has more words than there are columns; "
            "put quotes round each heading that has a space"
        )
    extra = cells.length(at) - length
    if extra > 0 and cells.separator == " " and top.row(at).texts[0] in COMMENT_MARKS:
        cells.shift(at, -1)
    elif extra == -1 and cells.kinds[top.sure, length - 1] & NUMBER and _is_from_r(top, at):
        cells.shift(at, 1)
    first, *others = cells.texts(at, slice(cells.length(at)))
    return [first if has_any([first], named) else _COMMENT_MARK.sub("", first), *others]


def _is_from_r(top: Top, heading: int) -> bool:
    """R quotes no numbers, but the headings and the rows' names, and gives those no heading."""
    places = (heading, 0), (top.sure, 0), (top.sure, max(top.usual, default=0))
    return [top.cells.is_quoted(*place) for place in places] == [True, True, False]


def _heading_row(top: Top, named: Sequence[str]) -> int | None:
    above = [i for i in range(top.sure + 1) if top.spans(i)]
    targets = list(_naming(top, named, above))
    axes = [i for i in above if 0 in top.usual and heads_an_axis(top.row(i).texts[0])]
    axes = [i for i in axes if not top.is_setting(i)]
    # Over spectra in columns, a target starts a row of labels on either side of the heading.
    if axes and all(has_any(top.row(i).texts[:1], named) for i in targets):
        return _best(top, axes)
    below = _naming(top, named, range(top.sure + 1, top.count))
    targets = [i for i in targets if not _holds_labels(top, i, named)] or list(islice(below, 1))
    if targets or not top.usual:
        return _best(top, targets or above)

    worded = takewhile(lambda i: not top.is_setting(i), reversed(above))
    rivals = [i for i in worded if top.names(i) and not (_is_measured(top, i) or top.overhangs(i))]
    # Settings with many numbers can pass for the first readings.
    firsts = dict.fromkeys([top.start, top.whole])
    numbered = (i for i in firsts if _numbers_the_columns(top, i, rivals))
    return next(numbered, _best(top, rivals))


def _numbers_the_columns(top: Top, i: int, rivals: list[int]) -> bool:
    if not top.numbered(i):
        return bool(top.numbered(top.sure))  # such as ``900 nm``
    names = (at for at in rivals if at < i or not top.is_annotation(at))
    if any(top.row(at).length > max(top.usual) for at in names):
        return is_axis(top, i, SHORTEST_SPECTRUM)
    return is_axis(top, i, SHORTEST_AXIS) or has_codes(top, i)


def _holds_labels(top: Top, i: int, named: Sequence[str]) -> bool:
    """Like ``Protein,11.2,9.5`` below the names of the samples."""
    row = top.row(i)
    values = row.numbers[top.numbered(i)]
    is_plain = row.filled == len(values) + 1 > 2 and has_any(row.texts[:1], named)
    return is_plain and i > 0 and top.names(i - 1) > len(values) and not is_monotonic(values)


def _is_measured(top: Top, i: int) -> bool:
    """Of two cells, the one that is no name decides."""
    is_pair = top.row(i).filled == 2 and bool(top.numbered(i))
    return not has_codes(top, i) if is_pair else top.is_reading(i)


def _naming(top: Top, named: Sequence[str], rows: Iterable[int]) -> Iterator[int]:
    for i in rows if named else ():
        words = top.cells.texts(i, (top.cells.kinds[i] & (NUMBER | BLANK)) == 0)
        if has_any(words, named) and top.spans(i):
            yield i


def _best(top: Top, rows: list[int]) -> int | None:
    """The one with the most names. Of ``time,weight`` over ``min,g``, the upper one."""

    def rank(i: int) -> tuple[bool, int, int]:
        is_full = top.row(i).length > max(top.usual, default=0)
        return (is_full, 0, -i) if top.is_annotation(i) else (is_full, top.names(i), i)

    return rows[0] if len(rows) == 1 else max(rows, key=rank, default=None)


def _first_below(top: Top, heading: int) -> int:
    # The axis may follow in another unit, or under headings that only count.
    fewest = SHORTEST_AXIS if top.is_reading(heading) else SHORTEST_SPECTRUM

    def is_note(i: int) -> bool:
        # A recording's time starts at 0, which no wavelength does.
        return top.is_annotation(i) or (top.row(i).numbers[0] != 0 and is_axis(top, i, fewest))

    return max(takewhile(is_note, range(heading + 1, top.count - 1)), default=heading) + 1


def _first_of_all(top: Top) -> int:
    """A row above the readings that is as long and has a number is one too, with bad cells."""
    rows, length = reversed(range(top.start)), top.row(top.start).length
    damaged = takewhile(lambda i: top.row(i).numeric and top.row(i).length >= length, rows)
    return min(damaged, default=top.start)
