"""Folders of measurements, with a folder for each class."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ._names import listing

IsWanted = Callable[[Path], bool]


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def entries(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__", "~$")))


def contents(folder: Path) -> list[Path]:
    """What is in the folder and in its folders."""
    outer = entries(folder)
    return outer + [path for entry in outer if entry.is_dir() for path in entries(entry)]


def find_files(
    folder: Path, is_wanted: IsWanted, kind: str, known: Iterable[Path] = ()
) -> list[Path]:
    """The files in the class folders or, without any, in the folder itself.

    The rest is skipped with a warning, unless it is ``known`` to the caller.
    """
    everything = contents(folder)
    inner = [path for path in everything if path.parent != folder]
    for path in inner:
        if path.is_dir() and any(map(is_wanted, entries(path))):
            raise ValueError(
                f"{path} holds {kind}s two folders deep; "
                "give the folder that has one folder a class"
            )
    paths = list(filter(is_wanted, inner)) or list(filter(is_wanted, everything))
    read = {each.absolute() for path in (*paths, *known) for each in (path, path.parent)}
    skipped = [str(path.relative_to(folder)) for path in everything if path.absolute() not in read]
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
