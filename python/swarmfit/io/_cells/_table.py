"""The rows below a heading."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..._core.formats import column_kinds
from ._column import BadCell, Column
from ._grid import FILLED, NUMBER, Cells


@dataclass
class Table:
    """Columns go by position."""

    sheet: Cells  # with the titles and the heading
    cells: Cells  # the samples
    headings: list[str] | None
    width: int
    usual: set[int]  # where a reading has numbers
    heading_at: int | None = None  # in the sheet
    decimal: str = "."
    dropped: list[int] = field(default_factory=list)  # the numbers of incomplete lines
    _columns: dict[int, Column] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, at: int) -> Column:
        if at not in self._columns:
            self._columns[at] = Column(self.cells, at, self.names[at], self.kinds[at], self.decimal)
        return self._columns[at]

    def heading(self, at: int) -> str:
        return self.headings[at] if self.headings and at < len(self.headings) else ""

    @cached_property
    def names(self) -> list[str]:
        headings = [*(self.headings or ()), *[""] * self.width][: self.width]
        return [heading or f"column {at}" for at, heading in enumerate(headings, 1)]

    @cached_property
    def kinds(self) -> list[int]:
        """All the kinds of cell that each column has."""
        return column_kinds(self.cells.kinds)

    @property
    def first_at(self) -> int:
        """The place of the first sample in the sheet."""
        return int(np.searchsorted(self.sheet.rows, self.cells.rows[0]))

    def take(self, chosen: np.ndarray | slice) -> Table:
        return replace(self, cells=self.cells[chosen])

    def require_width(self, cells: Cells) -> None:
        if cells.kinds.shape[1] > self.width:
            is_long = (cells.kinds[:, self.width :] & FILLED).any(axis=1)
            if is_long[i := int(is_long.argmax())]:
                count = f"row {cells.rows[i]} has {cells.length(i)} cells, but"
                if self.heading_at is None:
                    raise ValueError(f"{count} the others {self.width}")
                raise ValueError(
                    f"{count} the heading has {self.width}; "
                    f"set header_row if that is not row {self.sheet.rows[self.heading_at]}"
                )

    def as_numbers(self, columns: list[int], names: Sequence[str]) -> np.ndarray:
        run, numbers = range(columns[0], columns[-1] + 1), self.cells.numbers
        mixed = {j: at for j, at in enumerate(columns) if self.kinds[at] & ~NUMBER}
        if not mixed and columns == list(run):
            return numbers[:, run.start : run.stop]
        X = numbers.take(columns, axis=1)
        for j, at in mixed.items():
            X[:, j] = self[at].measured()
        if mixed and (is_bad := np.isnan(X)).any():
            i, j = divmod(int(is_bad.argmax()), len(columns))
            [cell] = self.cells.texts(slice(i, i + 1), columns[j])
            raise BadCell(cell, int(self.cells.rows[i]), columns[j], names[j])
        return X
