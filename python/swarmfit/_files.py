"""Writing a file whole or not at all."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

# Windows renames no file that is open. Virus scanners, indexers and readers soon let go.
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0) if os.name == "nt" else ()


def _rename(source: Path, target: Path) -> None:
    for pause in _PAUSES:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    try:
        source.replace(target)
    except PermissionError as error:
        hint = "; is it open in another program?" if _PAUSES else ""
        raise PermissionError(error.errno, f"{error.strerror}{hint}", os.fspath(target)) from None


def rename_durably(source: Path, target: Path) -> Path:
    """A new name lasts through a power cut only once its folder is on the disk."""
    _rename(source, target)
    for folder in {source.parent, target.parent}:
        # Windows, some network drives and unreadable folders refuse. The file is in place even so.
        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
    return target


def holds_other_data(path: str | os.PathLike[str], mark: bytes) -> bool:
    """Whether it is a file that is neither empty nor starts with ``mark``."""
    if not Path(path).is_file():
        return False
    with open(path, "rb") as file:
        return file.read(len(mark)) not in (b"", mark)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Yield a new file that takes the place of ``path`` once it is complete and on the disk."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise ValueError(f"{path} is a folder or a device; give the name of a file")
    draft = target.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            # The only mode that Windows has, read-only, would keep the draft from being deleted.
            if target.exists() and os.name != "nt":
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        rename_durably(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)
