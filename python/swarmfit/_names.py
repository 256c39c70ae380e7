"""Finding a name as people type it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any


def folded(name: str) -> str:
    """The name without the differences that people overlook: letter case and spacing."""
    return " ".join(name.casefold().replace("_", " ").split())


def as_list(names: object) -> list[str]:
    """No name, one name or column number, or several."""
    if names is None:
        return []
    if isinstance(names, Iterable) and not isinstance(names, str):
        return list(map(str, names))
    return [str(names)]


def find_name(wanted: str, names: Sequence[str], kind: str) -> int:
    """The position of ``wanted``; an exact match wins over one in another letter case."""
    found = [i for i, name in enumerate(names) if name == wanted] or [
        i for i, name in enumerate(names) if folded(name) == folded(wanted)
    ]
    if len(found) == 1:
        return found[0]
    if found:
        places = " and ".join(str(i + 1) for i in found[:2])
        raise ValueError(f"{kind}s {places} are both named {wanted!r}; rename one")
    spellings = {folded(name): name for name in names}
    if close := get_close_matches(folded(wanted), spellings, n=1):
        raise ValueError(f"no {kind} {wanted!r}; did you mean {spellings[close[0]]!r}?")
    raise ValueError(f"no {kind} {wanted!r}; there are {listing(names)}")


def listing(names: Sequence[str], most: int = 16) -> str:
    """Quoted names, with the middle of a long list left out."""
    if len(names) <= most:
        return ", ".join(map(repr, names))
    return f"{listing(names[:3])} ... {listing(names[-2:])}"


def require_one_spelling(labels: Iterable[tuple[Any, str]], owner: str) -> None:
    """Refuse (row, label) pairs that a slip of the shift key would part into two classes."""
    first: dict[str, tuple[Any, str]] = {}
    for row, label in labels:
        other_row, other = first.setdefault(label.casefold(), (row, label))
        if other != label:
            raise ValueError(
                f"{owner} has {other!r} in row {other_row} and {label!r} in row {row}, which "
                "differ only in letter case; spell them alike, or rename one if they are different"
            )


class TargetError(ValueError):
    """Its arguments are a column of ``y``, and what is wrong with it."""

    def __str__(self) -> str:
        column, fault = self.args
        return f"target {column + 1} {fault}"


@contextmanager
def naming_targets(data: Any) -> Iterator[None]:
    """Call a faulty target by its name, if ``data`` is a `Dataset` that has one."""
    try:
        yield
    except TargetError as error:
        column, fault = error.args
        names = getattr(data, "target_names", None) or as_list(getattr(data, "target", None))
        if column >= len(names):
            raise
        raise ValueError(f"the target {names[column]!r} {fault}") from None


def has_any(cells: Sequence[str], names: Sequence[str]) -> bool:
    """In any letter case, which is slow to try on a wide row."""
    if not names or any(name in cells for name in names):
        return bool(names)
    return not set(map(folded, names)).isdisjoint(map(folded, cells))
