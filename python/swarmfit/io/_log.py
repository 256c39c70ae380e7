"""One sensor log: a row for each reading, perhaps cut short at either end."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

from ._cells import Table, table_in, with_closing_words, without_cut_lines, without_totals
from ._folders import blaming
from ._recording_format import Notes, take_notes
from ._text import Text, TextFormat, texts_in


@dataclass(frozen=True)
class Log:
    path: Path
    # Of a file with several recordings: ``#`` and the sheet, or the sensor and run.
    part: str
    label: str | None
    table: Table
    # Of the columns that may be sensors, by their position in the table.
    names: dict[int, str]
    # Only in what `swarmfit.capture` wrote.
    notes: Notes | None

    @property
    def place(self) -> str:
        return f"{self.path}{self.part}"


def read_logs(paths: list[Path], form: TextFormat, sheet: str | None) -> list[Log]:
    """All but the captures that did not finish."""
    # All texts first: taking turns with chardet, each stage would find the processor's cache cold.
    texts = []
    for path in paths:
        with blaming(path):
            texts += [(path, text) for text in texts_in(path, form, sheet, as_logs=True)]
    return [log for path, text in texts if (log := _read(path, text))]


def _read(path: Path, text: Text) -> Log | None:
    part = "" if text.part is None else f"#{text.part}"
    with blaming(f"{path}{part}"):
        content, notes = take_notes(text.content)
        if notes:
            if not notes.finished:
                return None
            text = Text(content, replace(text.form, header_row=notes.heading_row))
        table = without_cut_lines(table_in(text), is_finished=notes is not None)
        table = without_totals(with_closing_words(table))
    names = _told_apart(map(unquote, table.names) if notes else table.names)
    return Log(path, part, (notes and notes.label) or text.label, table, names, notes)


def _told_apart(names: Iterable[str]) -> dict[int, str]:
    """A logger may head all its probes ``Temp``. The second is then ``Temp (2)``."""
    told: dict[int, str] = {}
    seen: dict[str, int] = {}
    for at, name in enumerate(names):
        seen[name] = count = seen.get(name, 0) + 1
        told[at] = name if count == 1 else f"{name} ({count})"
    return told
