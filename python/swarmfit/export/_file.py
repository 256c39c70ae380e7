"""Writing an export."""

import os

from .._files import holds_other_data, replacing


def write_export(path: str | os.PathLike[str], text: str, mark: str) -> None:
    """It may take the place of an empty file, or of an export, which starts with ``mark``."""
    if holds_other_data(path, mark.encode()):
        raise ValueError(
            f"exporting would replace {path}, which is no earlier export of this kind; "
            "give another name"
        )
    with replacing(path) as file:
        file.write(text.encode(errors="backslashreplace"))
