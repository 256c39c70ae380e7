"""The options that say how a file is written."""

from dataclasses import dataclass
from numbers import Integral

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}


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
