"""The rows at the ends of a table that are no samples: totals and cut lines."""

import re
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..._core.formats import WORD
from ..._names import listing
from ._column import MISSING
from ._grid import BLANK, FILLED, NUMBER, NUMERIC, Cells, Row
from ._table import Table

_SUMMARY = re.compile(
    r"(grand |sub[ -]?)?totals?|sum|mean|average|avg|median|std( ?dev)?|stdev|sd|min(imum)?"
    r"|max(imum)?|summe|gesamt|mittelwert|moyenne|promedio|totale|合计|总计|小计|平均值?"
)
# Also names of samples, unless they follow one of those.
_FURTHER = re.compile(r"%? ?(n|count|cv|rsd|sem?|var(iance)?|range) ?\(?%?\)?")
_SUBTOTAL = re.compile(r"sub[ -]?totals?|小计")
_NAMESAKES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "min": lambda rows: rows.min(axis=0),
    "max": lambda rows: rows.max(axis=0),
    "sd": lambda rows: rows.std(axis=0, ddof=min(1, len(rows) - 1)),
}
_NEIGHBOURS = 8
_FEWEST_NEIGHBOURS = 3


def without_totals(table: Table) -> Table:
    """Also refuses a row that is wider than the table."""
    cells = table.cells
    table.require_width(cells)
    columns = (at for at, kinds in enumerate(table.kinds) if kinds & WORD)
    found = {i: word for at in columns for i, word in _summaries(cells, at).items()}
    if not found or len(found) == len(table) or _is_namesake(cells, found):
        return table
    rows = listing([f"{word} in row {cells.rows[i]}" for i, word in sorted(found.items())])
    warnings.warn(f"left out what sums up other rows: {rows}", stacklevel=2)
    return table.take(np.delete(np.arange(len(table)), list(found)))


def _summaries(cells: Cells, at: int) -> dict[int, str]:
    """The cells near the end that say 'Total' or 'Mean', unless the word also names samples."""
    if not any(_SUMMARY.fullmatch(_plain(t)) for t in cells.texts(slice(-_NEIGHBOURS, None), at)):
        return {}
    texts = cells.texts(slice(None), at)
    words = {i: _plain(text) for i, text in enumerate(texts) if text}
    counts = Counter(words.values())
    found = [i for i, word in words.items() if _SUBTOTAL.fullmatch(word)]
    further: list[int] = []
    for i, word in reversed(words.items()):
        if _SUMMARY.fullmatch(word) and counts[word] == 1:
            found += [i, *further]
        elif _FURTHER.fullmatch(word) and counts[word] == 1:
            further.append(i)
        elif not _SUBTOTAL.fullmatch(word):
            break
    return {i: texts[i] for i in found}


def _plain(cell: str) -> str:
    return cell.strip(" :.").lower()


def _is_namesake(cells: Cells, found: dict[int, str]) -> bool:
    """Whether a lone row 'Max' or 'SD' is a person's or a state's, as its numbers are no such."""
    (i, word), *others = found.items()
    if others or (statistic := _NAMESAKES.get(_plain(word))) is None:
        return False
    numbers = cells.numbers[:, np.isfinite(cells.numbers).all(axis=0)]
    rest = np.delete(numbers, i, axis=0)
    agrees = np.abs(numbers[i] - statistic(rest)) <= 0.05 * np.ptp(rest, axis=0)
    return 2 * agrees.sum() < agrees.size


def without_cut_lines(log: Table, *, is_finished: bool) -> Table:
    """Without the messages before the first whole reading, and a cut line at either end."""
    if log.headings is None:
        top = log.first_at
        while top and Row(log.sheet, top - 1).numeric:
            top -= 1
        log = replace(log, cells=log.sheet[top:])
    cells = log.cells
    first, dropped = _whole_start(cells, log.usual)
    end = len(cells)
    if not is_finished and end > first + 1 and _ends_early(cells, first, max(log.usual)):
        end -= 1
        dropped.append(int(cells.rows[end]))
    if (first, end) == (0, len(cells)):
        return log
    return replace(log, cells=cells[first:end], dropped=log.dropped + dropped)


def with_closing_words(log: Table) -> Table:
    """A logger may end its rows with a word that it gives no heading."""
    beyond = log.kinds[log.width :]
    if not any(kinds & FILLED for kinds in beyond) or any(kinds & NUMBER for kinds in beyond):
        return log
    return replace(log, width=1 + max(at for at, kinds in enumerate(log.kinds) if kinds & FILLED))


def _whole_start(cells: Cells, usual: set[int]) -> tuple[int, list[int]]:
    """One broken reading before the first whole one is a cut; more are a fault, and stay."""
    broken: list[int] = []
    for i in range(len(cells)):
        row = Row(cells, i)
        if row.numeric == usual:
            if not broken and 0 in usual and _lost_digits(cells, i):
                return i + 1, [int(cells.rows[i])]
            return i, cells.rows[broken].tolist() if broken else []
        words = sum(row.texts[at] not in MISSING for at in usual - row.numeric)
        if len(row.numeric) > words:
            broken.append(i)
            if len(broken) > 1:
                break
    return (broken[0] if broken else 0), []


def _lost_digits(cells: Cells, i: int) -> bool:
    """Whether a row's first number lacks leading digits: short, and far from the steady next."""
    near = slice(i, i + _NEIGHBOURS)
    value, *others = cells.numbers[near, 0].tolist()
    others = [other for other in others if other == other]
    if len(others) < _FEWEST_NEIGHBOURS:
        return False
    is_far = abs(value - others[0]) > 5 * (max(others) - min(others)) + 0.1 * abs(others[0])
    return is_far and _is_shortest(*cells.texts(near, 0))


def _ends_early(cells: Cells, first: int, last: int) -> bool:
    """Whether the last row lacks cells or, with no line end after it, its last digits."""
    kind, length = cells.kinds[-1, last], cells.length(-1)
    if length > last + 1:
        return False
    if kind & BLANK:
        return True
    if b"\n" in cells.text[cells.starts[-1, last] :]:
        return False
    near = slice(max(first, len(cells) - _NEIGHBOURS), None)
    return not kind & NUMERIC or _is_shortest(*cells.texts(near, last)[::-1])


def _is_shortest(cell: str, *neighbours: str) -> bool:
    sizes = list(map(len, filter(None, neighbours)))
    return len(sizes) >= _FEWEST_NEIGHBOURS and len(cell) < min(sizes)
