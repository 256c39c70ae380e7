"""Folders of measurements, with a folder for each class."""

import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .._names import listing
from ._dates import day_in

IsWanted = Callable[[Path], bool]


@contextmanager
def blaming(path: Path | str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def entries(folder: Path) -> list[Path]:
    names = sorted(os.listdir(folder))
    return [folder / name for name in names if not name.startswith((".", "__", "~$"))]


def _day_folders(outer: list[Path]) -> list[Path]:
    """The folders, if each is named for a day and holds folders of classes."""
    folders = [path for path in outer if path.is_dir()]
    dated = all(day_in(day.name) and any(map(Path.is_dir, entries(day))) for day in folders)
    return folders if dated else []


def contents(folder: Path) -> list[Path]:
    """What is in the folder and in its folders."""
    outer = entries(folder)
    if days := _day_folders(outer):
        return outer + [path for day in days for path in contents(day)]
    return outer + [path for entry in outer if entry.is_dir() for path in entries(entry)]


def find_files(
    folder: Path, is_wanted: IsWanted, kind: str, known: Iterable[Path] = ()
) -> list[Path]:
    """The files in the class folders or, without any, in the folder itself.

    The rest is skipped with a warning, unless it is ``known`` to the caller.
    """
    outer = entries(folder)
    if days := _day_folders(outer):
        known = list(known)
        return [path for day in days for path in find_files(day, is_wanted, kind, known)]
    classes = {path: entries(path) for path in outer if path.is_dir()}
    inner = [path for paths in classes.values() for path in paths]
    paths = list(filter(is_wanted, inner))
    unread = {*outer, *inner} - set(paths)
    for path in inner:
        if path in unread and path.is_dir() and any(map(is_wanted, entries(path))):
            raise ValueError(
                f"{path} holds {kind}s two folders deep; "
                "give the folder that has one folder a class, or one a date, like 2025-03-14"
            )
    paths = paths or list(filter(is_wanted, outer))
    unread -= {*paths, *(name for name, held in classes.items() if not unread.issuperset(held))}
    known = {each.absolute() for path in known for each in (path, path.parent)}
    skipped = [
        str(p.relative_to(folder))
        for p in outer + inner
        if p in unread and p.absolute() not in known
    ]
    if paths and skipped:
        message = f"{folder}: skipped what is no {kind} of a class: {listing(skipped)}"
        warnings.warn(message, stacklevel=4)
    return paths


def require_one_name_a_class(labels: Iterable[str]) -> None:
    first: dict[str, str] = {}
    for label in labels:
        if (other := first.setdefault(re.sub(r"\s", "", label.casefold()), label)) != label:
            raise ValueError(
                f"the classes {other!r} and {label!r} differ only in letter case or spacing; "
                "merge them, or rename one if they are different"
            )
