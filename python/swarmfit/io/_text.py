"""How a text file is written: its encoding, separator and decimal mark."""

import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO, IncrementalNewlineDecoder, StringIO
from numbers import Integral
from pathlib import Path
from typing import BinaryIO, TextIO

_SNIFFED_BYTES = 1 << 20
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# A table has too few letters to tell more encodings apart.
_ENCODINGS = (*_UNICODE, "cp1252", "cp1250", "cp1251", "gb18030", "cp932")
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
_BYTE_ORDER_MARK = "\N{BYTE ORDER MARK}"
NUMBER = re.compile(r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?")


@dataclass(frozen=True)
class TextFormat:
    """What the user said about a file. The rest is detected."""

    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header_row: int | None = None

    def __post_init__(self) -> None:
        separator = _SEPARATOR_NAMES.get(self.separator or "", self.separator)
        object.__setattr__(self, "separator", separator)
        if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
            raise ValueError(f"separator must be one character, tab or space, got {separator!r}")
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal must be '.' or ',', got {self.decimal!r}")
        row = self.header_row
        if row is not None and (not isinstance(row, Integral) or isinstance(row, bool) or row < 0):
            raise ValueError(f"header_row must be a row's number, or 0 for none, got {row!r}")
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
    def in_file(cls, path: Path, form: TextFormat) -> Text:
        with path.open("rb", buffering=0) as file:
            # A large file stays on disk, since its text would take as much memory as its numbers.
            is_large = os.fstat(file.fileno()).st_size > _SNIFFED_BYTES
            raw = file.read(_SNIFFED_BYTES if is_large else -1)
        encoding = form.encoding or encoding_of(raw)
        if is_large:
            return cls(path, form.separator, form.decimal, encoding)
        return cls(decoded(raw, encoding), form.separator, form.decimal)

    def raw(self) -> BinaryIO:
        source = self.source
        return BytesIO(source.encode()) if isinstance(source, str) else source.open("rb")

    @contextmanager
    def lines(self) -> Iterator[TextIO]:
        if isinstance(self.source, str):
            yield StringIO(self.source)
            return
        with decoding(self.encoding), self.source.open(encoding=self.encoding) as file:
            if file.read(1) != _BYTE_ORDER_MARK:
                file.seek(0)
            yield file


def encoding_of(raw: bytes) -> str:
    import chardet

    found = chardet.detect(
        raw, max_bytes=_SNIFFED_BYTES, include_encodings=_ENCODINGS, prefer_superset=False
    )
    if (name := found["encoding"]) is None:
        raise ValueError("this is not a text file, nor does its name end like a known format's")
    if name.lower() not in _UNICODE:
        message = f"took text that is not UTF-8 as {name}; if names look wrong, set encoding"
        warnings.warn(message, stacklevel=2)
    return "utf-8" if name.lower() in ("ascii", "utf-8-sig") else name


def decoded(raw: bytes, encoding: str) -> str:
    with decoding(encoding):
        text = raw.decode(encoding).removeprefix(_BYTE_ORDER_MARK)
    return IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)


@contextmanager
def decoding(encoding: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise ValueError(
            f"this is not {encoding} text; save it as 'CSV UTF-8', "
            "or set encoding (such as cp1252, gbk or utf-16)"
        ) from None
