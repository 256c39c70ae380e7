"""The text of each table in a file."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..._names import listing
from ._bosch import BOSCH_SUFFIX, bosch_recordings, bosch_text
from ._encoding import utf8_text
from ._format import TextFormat
from ._workbook import WORKBOOK_SUFFIXES, sheet_texts

_AS_PANDAS_WRITES = TextFormat(",", ".", header_row=1)


class Text(NamedTuple):
    content: bytes  # UTF-8
    form: TextFormat
    # Of a file with several tables: the sheet, or the sensor and run.
    part: str | None = None
    label: str | None = None


def holds_several(path: Path) -> bool:
    """Whether its format can hold more than one recording."""
    return path.suffix.lower() in (*WORKBOOK_SUFFIXES, BOSCH_SUFFIX) and not path.is_dir()


def texts_in(path: Path, form: TextFormat, sheet: str | None, *, as_logs: bool) -> list[Text]:
    suffix = path.suffix.lower()
    if suffix in WORKBOOK_SUFFIXES:
        sheets, tabbed = sheet_texts(path, sheet, form.decimal), replace(form, separator="\t")
        return [
            Text(text.encode(), tabbed, n if len(sheets) > 1 else None)
            for n, text in sheets.items()
        ]
    if sheet is not None:
        raise ValueError("sheet is for workbooks")
    if suffix != BOSCH_SUFFIX:
        return [Text(utf8_text(path, form.encoding), form)]
    if as_logs:
        runs = bosch_recordings(path)
        return [Text(text.encode(), _AS_PANDAS_WRITES, part, label) for part, label, text in runs]
    return [Text(bosch_text(path).encode(), _AS_PANDAS_WRITES)]


def only_text(path: Path, form: TextFormat, sheet: str | None = None) -> Text:
    texts = texts_in(path, form, sheet, as_logs=False)
    if len(texts) > 1:
        names = listing([str(text.part) for text in texts])
        raise ValueError(f"it has several sheets; set sheet to one of {names}")
    return texts[0]
