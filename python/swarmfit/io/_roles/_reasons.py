"""Why a column of a table or a log is no feature."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..._names import find_name
from .._cells import Table
from .._headings import DESCRIPTION, DOUBTFUL
from ._features import Block, chosen_columns

EMPTY, TEXT, NO_HEADING = "empty", "text", "has no heading"
IGNORED, NOT_CHOSEN, GROUPS = "ignored on request", "not among the features", "groups the rows"
BESIDE, CODES = "not part of the spectrum", "looks like classes or ids"
# Why a column of classes is left out if it is not named as the target.
LABEL_REASONS = (TEXT, DESCRIPTION, BESIDE, CODES)
LEFT_OUT_WARNING = "columns of numbers that are no features"

# By a column's position; None for a feature. DOUBTFUL is a question.
Reasons = dict[int, str | None]


@dataclass(frozen=True)
class Roles:
    """The columns that the user named."""

    targets: list[str]
    groups: str | None = None
    ignore: list[str] = field(default_factory=list)
    keep: list[str] = field(default_factory=list)
    features: list[str] = field(default_factory=list)
    keeps_doubtful: bool = False


def reason_for(role: str | None, places: Sequence[tuple[Table, int]]) -> str | None:
    """Given what its heading says, and the column's place in each table that has it."""
    if all(table[at].is_empty for table, at in places):
        return EMPTY
    if role not in (None, DOUBTFUL):
        return role
    return TEXT if all(table[at].is_empty or table[at].is_text for table, at in places) else role


def with_options(
    reasons: Reasons, names: Sequence[str], roles: Roles, blocks: Mapping[str, Block]
) -> Reasons:
    """``features``, ``keep`` and ``ignore`` each outrank what comes before."""
    if roles.features:
        chosen = chosen_columns(roles.features, {at: names[at] for at in reasons}, blocks)
        reasons = {at: None if at in chosen else NOT_CHOSEN for at in reasons}
    kept = {find_column(name, names) for name in roles.keep} & reasons.keys()
    ignored = {find_column(name, names) for name in roles.ignore}
    return reasons | dict.fromkeys(kept) | dict.fromkeys(ignored, IGNORED)


def find_column(name: str, names: Sequence[str]) -> int:
    """Without a heading row, columns go by number."""
    if any(each != f"column {at}" for at, each in enumerate(names, 1)):
        return find_name(name, names, "column")
    position = name.casefold().removeprefix("column ")
    if position.isdecimal() and 1 <= int(position) <= len(names):
        return int(position) - 1
    raise ValueError(
        f"no column {name!r}: there is no heading row, so give its number, 1 to {len(names)}, "
        "or set header_row"
    )


def require_answers(reasons: Reasons, names: Sequence[str]) -> None:
    if asked := [repr(names[at]) for at, why in reasons.items() if why == DOUBTFUL]:
        columns = f"column {asked[0]}" if len(asked) == 1 else f"each of {', '.join(asked)}"
        raise ValueError(
            f"{columns} may be a clock or counter, which would give away the order of the rows, "
            "or something that was set or measured; set ignore or keep to its name"
        )


def report(place: object, left_out: Mapping[str, str], stacklevel: int = 3) -> None:
    """Warn of the columns of numbers that the user did not ask to leave out."""
    unasked = [
        f"{name!r} ({why})"
        for name, why in left_out.items()
        if why not in (EMPTY, TEXT, IGNORED, NOT_CHOSEN, GROUPS)
    ]
    if unasked:
        warnings.warn(
            f"{LEFT_OUT_WARNING}, in {place}: {', '.join(unasked)}", stacklevel=stacklevel
        )
