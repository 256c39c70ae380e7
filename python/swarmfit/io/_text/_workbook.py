"""Spreadsheets, as the text that they would be saved as."""

import csv
from collections.abc import Sequence
from io import StringIO
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, CellError

from ..._core.formats import NUMBER, read_cell
from ..._names import find_name

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def sheet_texts(path: Path, sheet: str | None, decimal: str | None) -> dict[str, str]:
    """The sheets that are filled; of those, the ones with numbers, if any has."""
    try:
        with (
            path.open("rb") as file,
            CalamineWorkbook.from_filelike(file) as book,
        ):
            names = book.sheet_names
            if sheet is not None:
                names = [names[find_name(str(sheet), names, "sheet")]]
            sheets = {
                name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                    skip_empty_area=False, preserve_errors=True
                )
                for name in names
            }
    except CalamineError as error:
        raise ValueError(f"this is not a complete workbook ({error})") from None
    filled = [name for name, cells in sheets.items() if cells]
    if not filled:
        raise ValueError("the sheet is empty")
    texts = {name: _as_text(sheets[name], decimal) for name in filled}
    return {name: texts[name] for name in filled if _has_table(sheets[name])} or texts


def _has_table(rows: Sequence[Sequence[object]]) -> bool:
    """Whether two rows hold a number; a sheet of notes may have a year or a version."""
    numbered = (row for row in rows if any(read_cell(str(cell))[1] & NUMBER for cell in row))
    return len(list(islice(numbered, 2))) == 2


def _as_text(cells: Sequence[Sequence[object]], decimal: str | None) -> str:
    text = StringIO()
    rows = ([_written(cell, decimal or ".") for cell in row] for row in cells)
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue()


def _written(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    if isinstance(cell, CellError):
        return cell.value
    # A line break in a cell would shift the row numbers in messages.
    return " ".join(str(cell).split())
