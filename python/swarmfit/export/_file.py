"""Writing an export."""

import os
from pathlib import Path

from .._files import replacing


def write_export(path: str | os.PathLike[str], text: str, mark: str) -> None:
    """It may take the place of an empty file, or of an export, which starts with ``mark``."""
    if Path(path).is_file():
        with open(path, "rb") as earlier:
            if earlier.read(len(mark)) not in (b"", mark.encode()):
                raise ValueError(
                    f"exporting would replace {path}, which is no earlier export of this kind; "
                    "give another name"
                )
    with replacing(path) as file:
        file.write(text.encode(errors="backslashreplace"))
