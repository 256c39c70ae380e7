"""Spreadsheets, as the text that they would be saved as."""

from pathlib import Path

import pandas as pd
from python_calamine import CalamineError

from ._names import find_name, listing
from ._text import Text

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def sheet_text(path: Path, sheet: str | None, decimal: str | None) -> Text:
    try:
        with pd.ExcelFile(path, engine="calamine") as book:
            names = list(map(str, book.sheet_names))
            if sheet is not None:
                names = [names[find_name(str(sheet), names, "sheet")]]
            sheets = pd.read_excel(book, names, header=None, dtype=object, na_filter=False)
    except CalamineError as error:
        raise ValueError(f"this is not a complete workbook ({error})") from None
    filled = [name for name, cells in sheets.items() if not cells.empty]
    if len(filled) > 1:
        raise ValueError(f"it has several sheets; set sheet to one of {listing(filled)}")
    if not filled:
        raise ValueError("the sheet is empty")
    cells = sheets[filled[0]].map(_written, decimal=decimal or ".")
    return Text(cells.to_csv(sep="\t", header=False, index=False), "\t", decimal)


def _written(cell: object, decimal: str) -> str:
    if isinstance(cell, float):
        return "" if pd.isna(cell) else repr(cell).replace(".", decimal)
    # A line break in a cell would shift the row numbers in messages.
    return " ".join(str(cell).split())
