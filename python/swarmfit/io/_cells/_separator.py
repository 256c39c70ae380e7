"""What separates the cells: one rule for tables, logs and the lines of a board."""

import re
from collections.abc import Sequence
from io import BytesIO
from itertools import groupby, islice

# In order of preference: beside another mark, a comma marks decimals and a space pads.
SEPARATORS = ";\t|, "

_SEARCHED_LINES = 500
_COMPARED_LINES = 12
_COMPARED_CHARACTERS = 1000
_QUOTED = re.compile(r'"[^"]*"')
_THOUSANDS_MARK = re.compile(r"[ \xa0\u202f'](?<=\d.)(?=\d{3}\b)")
_DECIMAL_COMMAS = re.compile(r"\d,\d+ +[-+]?\d+,\d")
_IS_QUANTITY = re.compile(
    r"[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?(?<!,) ?[%°]?[^\W\d]{0,3}"
).fullmatch
_TWO_NUMBERS = re.compile(r"""(?<![^\s;,|"])[-+]?[\d.]+(?:[eE][-+]?\d+)?[\s;,|"]+[-+]?\.?\d""")


def separator_in(text: bytes, skipped_lines: int) -> str:
    """That of the first long run of lines with numbers side by side, or else of the first lines."""
    top = islice(BytesIO(text), skipped_lines, skipped_lines + _SEARCHED_LINES)
    lines = (line for line in map(bytes.decode, top) if line.strip(SEPARATORS + "\n"))
    seen: list[str] = []
    longest: list[str] = []
    for has_numbers, group in groupby(lines, lambda line: bool(_TWO_NUMBERS.search(line))):
        seen += (run := list(islice(group, _COMPARED_LINES if has_numbers else None)))
        if has_numbers and len(run) > len(longest):
            longest = run
        if len(longest) == _COMPARED_LINES:
            break
    return separator_of(longest if len(longest) > 2 else seen)


def separator_of(lines: Sequence[str]) -> str:
    """The first mark that cuts a usual line into numbers alone, or else into the most numbers."""
    # The longest lines are seldom titles or notes.
    longest = sorted(filter(None, (line.strip(" \r\n") for line in lines)), key=len)
    longest = longest[-_COMPARED_LINES:]
    longest = [_QUOTED.sub("0", line) if '"' in line else line for line in longest]
    marks = [m for m in SEPARATORS if 2 * sum([m in line for line in longest]) > len(longest)]
    if len(marks) < 2:
        # In a single column any mark will do, except the one that may mark decimals.
        return marks[0] if marks else SEPARATORS[0]
    usual, numbers = longest[len(longest) // 2][:_COMPARED_CHARACTERS], {}
    for mark in marks:
        line = usual if mark == " " else _THOUSANDS_MARK.sub("", usual)
        if mark == "," and " " in marks and _DECIMAL_COMMAS.search(line):
            continue
        cells = list(filter(None, map(str.strip, line.split(mark))))
        words = list(map(_IS_QUANTITY, cells)).count(None)
        if not words:
            return mark
        # Spaces also part the words of one cell, as in ``lot 1 of 2``.
        numbers[mark] = len(cells) - words * (2 if mark == " " else 1)
    return max(numbers, key=numbers.__getitem__)
