"""Spreadsheets, as the text that they would be saved as."""

import csv
from io import StringIO
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook

from .._names import find_name, listing
from ._text import Text

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def sheet_text(path: Path, sheet: str | None, decimal: str | None) -> Text:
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
                    skip_empty_area=False
                )
                for name in names
            }
    except CalamineError as error:
        raise ValueError(f"this is not a complete workbook ({error})") from None
    filled = [name for name, cells in sheets.items() if cells]
    if len(filled) > 1:
        raise ValueError(f"it has several sheets; set sheet to one of {listing(filled)}")
    if not filled:
        raise ValueError("the sheet is empty")
    text = StringIO()
    rows = ([_written(cell, decimal or ".") for cell in row] for row in sheets[filled[0]])
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return Text(text.getvalue(), "\t", decimal)


def _written(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    # A line break in a cell would shift the row numbers in messages.
    return " ".join(str(cell).split())
