"""Which columns of a set of logs are the sensors."""

import re
from collections import defaultdict

from ..._names import folded
from .._cells import Table
from .._dataset import Dataset
from .._headings import CLOCK, DOUBTFUL, role_in_a_log
from .._log import Log
from .._recording_format import TIME_HEADING
from ._reasons import EMPTY, TEXT, Roles, reason_for, require_answers, with_options
from ._unheaded import is_clock_in_logs

_UNNAMED = re.compile(r"column \d+")
_BEHIND_A_PREFIX = re.compile(r"(\D[:=]|[>\]]) *-?[\d.]+$")


def choose_sensors(
    logs: list[Log], roles: Roles, like: Dataset | None
) -> tuple[list[str], dict[str, str]]:
    """The sensors, and the reason for each other column."""
    columns = _columns(logs)
    names = list(columns)
    found = {name: _reason(name, places) for name, places in columns.items()}
    found |= _noted_roles(logs, found)
    chosen = with_options(dict(enumerate(found.values())), names, roles, {})
    if like is not None or roles.keeps_doubtful:
        chosen = {at: None if why == DOUBTFUL else why for at, why in chosen.items()}
    require_answers(chosen, names)
    reasons = dict(zip(names, chosen.values(), strict=True))
    sensors = [name for name in names if reasons[name] is None]
    if like is not None:
        if like.X[0].ndim != 2 or not like.feature_names:
            raise ValueError("the other data names no sensors to match these by")
        wanted = set(map(folded, like.feature_names))
        extra = [name for name in sensors if folded(name) not in wanted]
        # A further column at the end may mean that all have moved.
        last = max(map(_position, like.feature_names))
        if any(_position(name) > last for name in extra):
            raise ValueError("its logs have no heading row, and other columns than the other data")
        reasons = {name: reasons[name] for name in names if folded(name) not in wanted}
        reasons |= dict.fromkeys(extra, "not in the other data")
        sensors = list(like.feature_names)
    if not sensors:
        raise ValueError("no column holds sensor readings")
    return sensors, {
        name: reason
        for name, reason in reasons.items()
        if reason and not (reason == EMPTY and name.startswith("column "))
    }


def _columns(logs: list[Log]) -> dict[str, list[tuple[Table, int]]]:
    """Each column's place in every log that has it."""
    alike = defaultdict(list)
    for log in logs:
        alike[tuple(log.names.items())].append(log.table)
    spellings: dict[str, str] = {}
    columns: dict[str, list[tuple[Table, int]]] = defaultdict(list)
    for names, tables in alike.items():
        keys = [folded(name) for _, name in names]
        for (at, name), key in zip(names, keys, strict=True):
            # Names that differ only in letter case are two columns if one log has both.
            spelling = name if keys.count(key) > 1 else spellings.setdefault(key, name)
            columns[spelling] += [(table, at) for table in tables]
    return columns


def _reason(name: str, places: list[tuple[Table, int]]) -> str | None:
    reason, (log, at) = reason_for(role_in_a_log(name), places), places[0]
    if reason == TEXT and all(map(_BEHIND_A_PREFIX.search, log.cells.texts(slice(2), at))):
        return None  # so that its cells are reported, and no sensor is lost
    return CLOCK if not reason and _position(name) and is_clock_in_logs(places) else reason


def _position(name: str) -> int:
    """Of a column without a heading, from 1; else 0."""
    return int(name.split()[1]) if _UNNAMED.fullmatch(name) else 0


def _noted_roles(logs: list[Log], reasons: dict[str, str | None]) -> dict[str, str | None]:
    """What captured logs note of their columns outranks the headings."""
    clocks = {log.notes.clock for log in logs if log.notes}
    plain = (log for log in logs if log.notes and log.notes.only_sensors)
    sensors = {name for log in plain for at, name in log.names.items() if at} - {TIME_HEADING}
    return {
        name: None if name in sensors else CLOCK
        for name, why in reasons.items()
        if (name in sensors or name in clocks) and why not in (EMPTY, TEXT)
    }
