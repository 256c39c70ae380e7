"""How a text file is written: its encoding, separator and decimal mark."""

import csv
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from typing import TextIO

import chardet
import clevercsv
import pandas as pd

SEPARATORS = ";\t|, "
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
# A table has too few letters to tell more encodings apart.
_LEGACY_ENCODINGS = ("cp1252", "gb18030")
_UNICODE_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_SNIFFED_BYTES = 1 << 20
_SNIFFED_LINES = 12
_LONGEST_SNIFFED_LINE = 1000


@dataclass(frozen=True)
class TextFormat:
    """What the user said about a file. The rest is detected."""

    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None

    def __post_init__(self) -> None:
        separator = _SEPARATOR_NAMES.get(self.separator or "", self.separator)
        object.__setattr__(self, "separator", separator)
        if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
            raise ValueError(f"separator must be one character, tab or space, got {separator!r}")
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.' or ',', got {self.decimal!r}")
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise ValueError(f"encoding must name a text encoding, got {self.encoding!r}") from None


@dataclass(frozen=True)
class Text:
    """Delimited text in a file, or made from another kind of table."""

    source: Path | str
    separator: str | None = None
    decimal: str | None = None
    encoding: str = "utf-8"

    @classmethod
    def in_file(cls, path: Path, form: TextFormat) -> "Text":
        return cls(path, form.separator, form.decimal, form.encoding or _encoding_of(path))

    @contextmanager
    def lines(self) -> Iterator[TextIO]:
        with self.explaining_errors():
            if isinstance(self.source, str):
                yield StringIO(self.source)
                return
            with self.source.open(encoding=self.encoding) as file:
                if file.read(1) != "\N{BYTE ORDER MARK}":
                    file.seek(0)
                yield file

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError:
            raise ValueError(
                f"this is not {self.encoding} text; save it as 'CSV UTF-8', "
                "or set encoding (such as cp1252, gbk or utf-16)"
            ) from None
        except (csv.Error, clevercsv.Error, pd.errors.ParserError) as error:
            cause = str(error).rpartition("C error: ")[2].strip()
            raise ValueError(f"the rows do not form a table: {cause}") from None


def _encoding_of(path: Path) -> str:
    with path.open("rb") as file:
        start = file.read(_SNIFFED_BYTES)
    among = _UNICODE_ENCODINGS + _LEGACY_ENCODINGS
    found = chardet.detect(start, max_bytes=_SNIFFED_BYTES, include_encodings=among)["encoding"]
    if found is None:
        raise ValueError("this is not a text file, nor does its name end like a known format's")
    if found == "ascii":
        return "utf-8"
    if not found.lower().startswith("utf"):
        message = f"took text that is not UTF-8 as {found}; if names look wrong, set encoding"
        warnings.warn(message, stacklevel=2)
    return found


def separator_of(lines: list[str]) -> str:
    """Judged by the longest lines, which are seldom titles or notes."""
    longest = sorted(filter(None, (line.strip(" \r\n") for line in lines)), key=len)[
        -_SNIFFED_LINES:
    ]
    if not longest:
        return ","
    # The start of one wide row says enough, and several cut rows would differ in width.
    if len(usual := longest[len(longest) // 2]) > _LONGEST_SNIFFED_LINE:
        longest = [usual[:_LONGEST_SNIFFED_LINE]]
    # So would rows whose columns are aligned with spaces.
    sample = re.sub(" +", " ", "\n".join(longest))
    dialect = clevercsv.Detector().detect(sample, list(SEPARATORS))
    if dialect is None:
        raise ValueError("cannot tell what separates the cells; set separator")
    # In a single column any mark will do, except the one that may mark decimals.
    return dialect.delimiter or ";"
