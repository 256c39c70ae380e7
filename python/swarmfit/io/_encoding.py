"""The encoding of a text file."""

import codecs
import re
import statistics
import warnings

SNIFFED_BYTES = 1 << 20
_UNICODE_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# A table has too few letters to tell more encodings apart.
_LEGACY_ENCODINGS = ("cp1252", "gb18030")
_WORD = re.compile(rb"[a-zA-Z]{0,9}[\x80-\xff][a-zA-Z\x80-\xff]{0,19}")
# Western text has two accents in a row only within a word of Latin letters.
_SMALL_ACCENTS = re.compile(r"[A-Za-z][ß-ÿ]{2,3}|[À-ÿ][ß-ÿ](?=[a-z])")
_CAPITAL_ACCENTS = re.compile(r"[A-Z][À-Þ]{2,3}|[À-Þ]{2}(?=[A-Z])")
_TWO_SIGNS = re.compile(r"[^\0-\x7f\xa0\u2013-\u2026«»]{2}")


def encoding_of(start: bytes) -> str:
    """Judged by a file's first `SNIFFED_BYTES`."""
    is_utf8 = start.startswith(codecs.BOM_UTF8) or _decoded(start, "utf-8") is not None
    # UTF-16 and binary files have NULs.
    if is_utf8 and b"\0" not in start:
        return "utf-8"
    import chardet

    among = _UNICODE_ENCODINGS + _LEGACY_ENCODINGS
    found = chardet.detect(start, max_bytes=SNIFFED_BYTES, include_encodings=among)["encoding"]
    if found is None:
        raise ValueError("this is not a text file, nor does its name end like a known format's")
    if found.lower().startswith("utf-16"):
        return found
    return "utf-8" if is_utf8 else _legacy_encoding(start)


def _legacy_encoding(start: bytes) -> str:
    """chardet's statistics need sentences, so each reading is checked for what it spells."""
    western, chinese = (_decoded(start, encoding) for encoding in _LEGACY_ENCODINGS)
    plain = _SMALL_ACCENTS.sub(" ", western or "")
    is_western = western is not None and not _TWO_SIGNS.search(_CAPITAL_ACCENTS.sub(" ", plain))
    # A rare character that is glued to small letters, as in Größe, is no Chinese.
    is_chinese = _is_chinese(chinese or "") and not (is_western and plain != western)
    if is_western != is_chinese or _has_ascii_table(start):
        # Any bytes are Latin-1.
        found = _LEGACY_ENCODINGS[is_chinese] if is_western != is_chinese else "latin-1"
        message = f"took text that is not UTF-8 as {found}; if names look wrong, set encoding"
        warnings.warn(message, stacklevel=2)
        return found
    word = next(_WORD.finditer(start))[0]
    readings = " and ".join(f"{word.decode(e, 'replace')!r} in {e}" for e in _LEGACY_ENCODINGS)
    raise ValueError(
        f"this is not UTF-8, and its letters do not tell what it is: a word reads {readings}; "
        "save it as 'CSV UTF-8', or set encoding (such as cp1252, gbk, cp1251 or shift_jis)"
    )


def _is_chinese(text: str) -> bool:
    """Whether over half of what is not ASCII is among the everyday characters of GB 2312."""
    others = len(text) - len(text.encode("ascii", "ignore"))
    everyday = len(text.encode("gb2312", "replace")) - len(text)
    return 2 * everyday > others


def _has_ascii_table(start: bytes) -> bool:
    """Whether all else stands in lines of few cells: titles, or a board's start-up noise."""
    lines = start.splitlines()
    marks = [sum(map(line.count, b",;\t|")) for line in lines]
    # With decimal commas, a heading has half the marks of a row.
    fewest = statistics.median_low(marks) // 2
    return all(line.isascii() for line, count in zip(lines, marks, strict=True) if count >= fewest)


def _decoded(start: bytes, encoding: str) -> str | None:
    try:
        return codecs.getincrementaldecoder(encoding)().decode(start, len(start) < SNIFFED_BYTES)
    except UnicodeError:
        return None
