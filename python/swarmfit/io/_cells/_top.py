"""The first rows of a text, each judged against the columns in which most rows have numbers."""

from ..._core.formats import ABSENT, JUDGED_ROWS, WORD, usual_numbers
from .._headings import annotates, is_message
from ._column import is_failed_number
from ._grid import BLANK, NUMBER, Cells, Row

# A lone semicolon reads as an empty cell.
COMMENT_MARKS = ("#", "%", "//", "")


class Top:
    """Rows go by position.

    ``start`` is the first with most of the usual numbers, ``whole`` the first with all of them, and
    ``sure`` the first of those that follows another reading.
    """

    def __init__(self, cells: Cells) -> None:
        self.cells, self.count = cells, min(len(cells), JUDGED_ROWS)
        self._rows: dict[int, Row] = {}
        self.columns = usual_numbers(cells.kinds)
        self.usual = set(self.columns)
        self.start = next(filter(self.is_reading, range(self.count)), 0)
        whole = filter(self._is_whole, range(self.count))
        self.whole = next(whole)
        # A lone row of numbers may be a setting.
        self.sure = next((i for i in whole if self.is_reading(i - 1)), self.whole)

    def row(self, i: int) -> Row:
        if i not in self._rows:
            self._rows[i] = Row(self.cells, i)
        return self._rows[i]

    def is_reading(self, i: int) -> bool:
        return 2 * len(self.row(i).numeric & self.usual) > len(self.usual)

    def spans(self, i: int) -> bool:
        """A title fills few cells. A heading may lack that of the rows' names."""
        row, filled = self.row(i), self.row(self.sure).filled
        return row.length > min(max(self.usual, default=0), filled - 2) and 2 * row.filled > filled

    def overhangs(self, i: int) -> bool:
        """Whether spaces cut a row into more words than any row below has cells."""
        if self.cells.separator != " ":
            return False
        length = self.cells.length(i) - (self.row(i).texts[0] in COMMENT_MARKS)
        return bool((self.cells.kinds[self.sure :, length - 1] == ABSENT).all())

    def is_setting(self, i: int) -> bool:
        """Like ``Points,12``, and apart from the readings."""
        row = self.row(i)
        is_apart = i + 1 < self.start and not self.is_annotation(i + 1)
        is_named = 0 in self.usual and row.kinds[0] == WORD
        return is_apart and is_named and any(kind & NUMBER for kind in row.kinds)

    def is_annotation(self, i: int) -> bool:
        return self.has_units(i) or (self._is_message(i) and not self.row(i).numeric & self.usual)

    def has_units(self, i: int) -> bool:
        """Or types or roles, and no number where the readings do."""
        if self.row(i).numeric & self.usual:
            return False
        words = [word for word in self._words(i) if word != "-"]
        words = words or [cell for cell in self.row(i).texts if cell not in ("", "-")]
        return 2 * sum(annotates(w) and not is_failed_number(w) for w in words) >= len(words)

    def names(self, i: int) -> int:
        """How many different ones a row has for the numbers."""
        count = sum(not is_failed_number(word) for word in set(self._words(i)))
        return 0 if count and self._is_message(i) else count

    def numbered(self, i: int) -> list[int]:
        """The usual columns in which this row has a plain number."""
        kinds = self.row(i).kinds
        return [at for at in self.columns if kinds[at] & NUMBER]

    def _is_message(self, i: int) -> bool:
        return is_message(" ".join(self.row(i).texts).strip())

    def _is_whole(self, i: int) -> bool:
        return self.row(i).numeric >= self.usual

    def _words(self, i: int) -> list[str]:
        """What stands over the numbers and is none; ``900 nm`` too, unless they have units."""
        row, usual = self.row(i), self.row(self.sure).kinds
        unlike = (at for at in self.columns if not row.kinds[at] & (NUMBER | BLANK | usual[at]))
        return [row.texts[at] for at in unlike]
