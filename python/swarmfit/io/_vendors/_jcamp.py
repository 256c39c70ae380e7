"""JCAMP-DX: simple and linked blocks, and NTUPLES. The core decodes the tables' numbers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..._core.formats import decode_jcamp
from ..._names import folded, listing
from .._units import axis_unit_in, quantity_in
from ._spectrum import Spectrum

JCAMP_SUFFIXES = (".jdx", ".dx", ".jcm", ".jcamp")
# In a file. A few bytes can declare and repeat any number of them.
MOST_POINTS = 20_000_000
_LONGEST_NOTE = 20_000

_VERSION = re.compile(rb"## *JCAMP-?DX *=", re.IGNORECASE)
_COMMENT = re.compile(r"\$\$.*")
_LABEL = re.compile(r"\n[ \t]*##([^=\n]*)=?")
_IGNORED_IN_LABELS = str.maketrans("", "", " \t-/_")
_TABLES = ("XYDATA", "XYPOINTS", "PEAKTABLE", "DATATABLE")
_EVEN_FORM = re.compile(r"\(?(\w+)\+\+\((\w+)\.\.\.?\2\)")
_PAIRS_FORM = re.compile(r"\((\w+)(\.\.\.?\1)?\)")
_BLANK_SCAN = re.compile(r"\b(dark|reference|background) spectrum$", re.IGNORECASE)
_CELL = re.compile(r"[^\s,;()]+")
# What a simple block calls the attributes that NTUPLES lists for each variable.
_X_ATTRIBUTES = {"UNITS": "XUNITS", "FACTOR": "XFACTOR", "FIRST": "FIRSTX", "LAST": "LASTX"}
_Y_ATTRIBUTES = {"UNITS": "YUNITS", "FACTOR": "YFACTOR", "VARNAME": "YNAME"}
# Each table keeps a copy of these. Other notes, which a file may have any number of, are dropped.
_KEPT = {"TITLE", "BLOCKS", "NPOINTS", "DELTAX", "SYMBOL", "VARDIM"}.union(
    *_X_ATTRIBUTES.items(), *_Y_ATTRIBUTES.items()
)

_Notes = dict[str, str]


@dataclass
class _Block:
    notes: _Notes = field(default_factory=dict)
    children: int = 0


@dataclass
class _Table:
    """One spectrum's numbers, still as text, with the notes that apply to them."""

    notes: _Notes
    text: str
    line: int
    is_peaks: bool
    symbol: str  # of the Y variable
    width: int | None  # numbers a point, or None if X goes in even steps

    @property
    def names(self) -> list[str]:
        return [name for key in ("TITLE", "PAGE", "YNAME") if (name := self.notes.get(key))]


def starts_as_jcamp(path: Path) -> bool:
    with path.open("rb") as file:
        return _VERSION.search(file.read(512)) is not None


def read_jcamp(content: bytes, block: str | None) -> list[Spectrum]:
    """The spectra in the file's order. ``block`` picks by number, title, page or variable."""
    tables = list(_tables(content))
    tables = [table for table in tables if not table.is_peaks] or tables
    if not tables:
        raise ValueError("it holds no spectrum: it has no ##XYDATA, ##XYPOINTS or ##DATA TABLE")
    chosen = tables if block is None else _named(tables, block)
    spectra, room = [], MOST_POINTS
    for table in chosen:
        spectra.append(_spectrum(table, room))
        room -= len(spectra[-1].axis)
    if _are_parts_of_one(chosen):
        raise ValueError(f"its blocks are parts of one measurement; {_choices(tables)}")
    if len({(each.extent, each.units) for each in spectra}) > 1:
        raise ValueError(f"its spectra differ in axis or quantity; {_choices(tables)}")
    return spectra


def _are_parts_of_one(tables: list[_Table]) -> bool:
    """Real and imaginary pages, or a sample's scan with those that it was divided by."""
    is_blank = {bool(_BLANK_SCAN.search(table.notes.get("TITLE", ""))) for table in tables}
    return len(is_blank) > 1 or {"R", "I"} <= {table.symbol for table in tables}


def _named(tables: list[_Table], block: str) -> list[_Table]:
    if block.isdecimal() and 0 < int(block) <= len(tables):
        return [tables[int(block) - 1]]
    if found := [table for table in tables if folded(block) in map(folded, table.names)]:
        return found
    raise ValueError(f"it has no block {block!r}; {_choices(tables)}")


def _choices(tables: list[_Table]) -> str:
    names = [table.names[-1] if table.names else "" for table in tables]
    return f"set block to a number from 1 to {len(tables)}, or to one of {listing(names)}"


def _records(content: bytes) -> Iterator[tuple[str, str, int]]:
    """Each label with its value and line."""
    # The standard is ASCII. Other bytes stand only in free text, which decides nothing.
    text = content.partition(b"\x1a")[0].decode("utf-8-sig", errors="replace")
    text = _COMMENT.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
    start, *parts = _LABEL.split("\n" + text)
    line = start.count("\n") + 1
    for label, value in zip(parts[::2], parts[1::2], strict=True):
        yield label.translate(_IGNORED_IN_LABELS).upper(), value, line
        line += value.count("\n") + 1
    # Without ##END, only the end of the line shows that the last number is whole.
    if parts and parts[-2].translate(_IGNORED_IN_LABELS).upper() in _TABLES and text[-1] != "\n":
        raise ValueError("it is cut short: it ends inside its data, without ##END")


def _tables(content: bytes) -> Iterator[_Table]:
    """##TITLE opens a block and ##END closes it. The blocks of a linked file lie inside its own."""
    blocks = [_Block()]
    before_pages: _Notes | None = None
    for label, value, line in _records(content):
        if label == "TITLE" and "TITLE" in blocks[-1].notes:
            blocks[-1].children += 1
            blocks.append(_Block())
            before_pages = None
        block = blocks[-1]
        if label == "END":
            _require_all_blocks(blocks.pop())
            blocks, before_pages = blocks or [_Block()], None
        elif label in _TABLES:
            yield _table(label, value, line, block.notes)
        elif label == "PAGE":
            before_pages = before_pages or block.notes
            block.notes = before_pages | {label: value.strip()}
        elif label == "ENDNTUPLES":
            before_pages = None
        elif label in _KEPT:
            block.notes[label] = value.strip()[:_LONGEST_NOTE]
    if before_pages is not None:
        raise ValueError("it is cut short: its pages have no ##END NTUPLES")
    for block in blocks:
        _require_all_blocks(block)


def _require_all_blocks(block: _Block) -> None:
    declared = _number(block.notes, "BLOCKS", 0)
    if block.children < declared and (block.children or declared > 1):
        raise ValueError(f"it declares {declared:g} blocks, but has {block.children}")


def _table(label: str, value: str, line: int, notes: _Notes) -> _Table:
    heading, _, text = value.partition("\n")
    form = "".join(heading.upper().split()) or ("(X++(Y..Y))" if label == "XYDATA" else "(XY..XY)")
    if even := _EVEN_FORM.match(form):
        symbols = list(even.groups())
    elif pairs := _PAIRS_FORM.match(form.replace(",", "")):
        symbols = re.findall(r"[A-Z]\d*", pairs[1])
    else:
        symbols = []
    if len(symbols) < 2:
        raise ValueError(f"line {line} has a table of the unknown form {heading.strip()[:40]!r}")
    if label == "DATATABLE":
        notes = _of_variables(notes, *symbols[:2]) | {
            key: notes[key] for key in ("NPOINTS",) if key in notes
        }
    is_peaks = label == "PEAKTABLE" or "PEAKS" in form
    return _Table(dict(notes), text, line + 1, is_peaks, symbols[1], None if even else len(symbols))


def _of_variables(notes: _Notes, x: str, y: str) -> _Notes:
    """The notes of a page of NTUPLES, as a simple block would have them."""
    symbols = [symbol.strip().upper() for symbol in notes.get("SYMBOL", "").split(",")]
    found = dict(notes)
    for symbol, attributes in ((x, _X_ATTRIBUTES | {"VARDIM": "NPOINTS"}), (y, _Y_ATTRIBUTES)):
        if symbol not in symbols:
            raise ValueError(f"a table has the variable {symbol[:40]}, which ##SYMBOL lacks")
        at = symbols.index(symbol)
        for label, name in attributes.items():
            cells = notes.get(label, "").split(",")
            if at < len(cells) and cells[at].strip():
                found[name] = cells[at].strip()
    return found


def _number(notes: _Notes, label: str, default: float | None = None) -> float:
    if not (text := notes.get(label)):
        if default is None:
            raise ValueError(f"it has no ##{label}")
        return default
    try:
        number = float(text.split()[0].replace(",", "."))
    except ValueError:
        number = np.nan
    if not np.isfinite(number):
        raise ValueError(f"its ##{label} is {text[:40]!r}, not a number")
    return number


def _spectrum(table: _Table, room: int) -> Spectrum:
    notes = table.notes
    declared = _number(notes, "NPOINTS", 0)
    if declared < 0 or declared % 1:
        raise ValueError(f"its ##NPOINTS is {declared:g}, which is no count")
    if declared > room:
        raise ValueError(f"it declares more than the {MOST_POINTS:,} points that a file may hold")
    if table.width is None:
        y, line_x, positions = decode_jcamp(table.text, table.line, int(declared) or room)
    else:
        line_x, y = _pairs(table, table.width, declared)
    if not len(y) or len(y) != (declared or len(y)):
        raise ValueError(f"it declares {declared:.0f} points, but has {len(y)}")
    with np.errstate(all="ignore"):  # Spectrum refuses what overflows
        if table.width is None and _is_even(line_x, positions, len(y)):
            axis = _even_axis(notes, len(y))
        else:
            axis = line_x * _factor(notes, "XFACTOR")
        y = y * _factor(notes, "YFACTOR")
    quantity = quantity_in(notes.get("YUNITS", "")) or quantity_in(notes.get("YNAME", ""))
    return Spectrum(axis, y, quantity, axis_unit_in(notes.get("XUNITS", "")))


def _factor(notes: _Notes, label: str) -> float:
    if not (factor := _number(notes, label, 1)):
        raise ValueError(f"its ##{label} is 0")
    return factor


def _pairs(table: _Table, width: int, declared: float) -> np.ndarray:
    cells = _CELL.findall(table.text)
    if declared and len(cells) > declared * width and "." not in table.text:
        # Some programs write their country's decimal comma: ``900,5, 0,25``.
        joined = _CELL.findall(re.sub(r"(?<=\d),(?=\d)", ".", table.text))
        cells = joined if len(joined) == declared * width and ", " in table.text else cells
    if len(cells) % width:
        raise ValueError(f"the table at line {table.line} has an incomplete point")
    try:
        return np.array([cells[0::width], cells[1::width]], dtype=float)
    except ValueError as error:
        raise ValueError(f"the table at line {table.line} is damaged: {error}") from None


def _is_even(line_x: np.ndarray, positions: np.ndarray, points: int) -> bool:
    """The X check. It asks only for even steps, as programs round these X and misstate XFACTOR."""
    if len(line_x) < 3:
        return True
    step = (line_x[-1] - line_x[0]) / max(positions[-1] - positions[0], 1)
    off = np.abs(line_x - line_x[0] - step * (positions - positions[0]))
    rounding = max(1e-3 * np.abs(line_x).max(), float((line_x % 1 == 0).all()))
    steps = np.diff(line_x) * np.sign(step)
    # Some programs write an uneven axis in this form, with a line for each point.
    if len(line_x) == points and (steps > 0).all():
        return bool(off.max() <= max(abs(step) / 2, min(rounding, abs(step))))
    if (steps >= 0).all() and off.max() <= 2 * abs(step) + rounding:
        return True
    raise ValueError(f"the line that starts with {line_x[off.argmax()]:g} fails its X check")


def _even_axis(notes: _Notes, points: int) -> np.ndarray:
    first = _number(notes, "FIRSTX")
    # DELTAX is rounded, so its error would add up along the axis.
    if not notes.get("LASTX") and notes.get("DELTAX"):
        return first + _number(notes, "DELTAX") * np.arange(points)
    return np.linspace(first, _number(notes, "LASTX"), points)
