"""The text of a file, whatever its encoding."""

import warnings
from io import BufferedReader, BytesIO, FileIO, TextIOWrapper
from pathlib import Path

_SNIFFED_BYTES = 1 << 20
_PIECE = 1 << 17
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# A table has too few letters to tell more encodings apart.
_ENCODINGS = (*_UNICODE, "cp1252", "cp1250", "cp1251", "gb18030", "cp932")


def utf8_text(path: Path, encoding: str | None) -> bytes:
    """In UTF-8, which takes no more memory for a rare letter. Every line ends in a line feed."""
    # From the byte after those that it judges, chardet knows that a character may be cut.
    with BufferedReader(FileIO(path), _SNIFFED_BYTES + 1) as file:
        encoding = encoding or _encoding_of(file.peek())
        text, converted = TextIOWrapper(file, encoding), BytesIO()
        try:
            piece = text.read(_PIECE).removeprefix("\N{BYTE ORDER MARK}")
            while piece:
                converted.write(piece.encode())
                piece = text.read(_PIECE)
        except UnicodeError:
            raise ValueError(
                f"this is not {encoding} text; save it as 'CSV UTF-8', "
                "or set encoding (such as cp1252, gbk or utf-16)"
            ) from None
    return converted.getvalue()


def _encoding_of(raw: bytes) -> str:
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
