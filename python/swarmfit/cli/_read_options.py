"""The options by which every command is told how to read its data."""

import glob
from pathlib import Path
from typing import Annotated

from typer import Option


def with_wildcards(paths: list[Path]) -> list[Path]:
    """Windows' shells leave a pattern such as *.spc to the program."""

    def matches(path: Path) -> list[Path]:
        return [] if path.exists() else [*map(Path, sorted(glob.glob(str(path))))]

    return [each for path in paths for each in matches(path) or [path]]


Labels = Annotated[
    Path | None,
    Option(metavar="TABLE", help="A table with a row for each file, which holds the target."),
]
Ignore = Annotated[
    list[str] | None, Option(metavar="COLUMN", help="Leave a column out. Repeatable.")
]
Keep = Annotated[
    list[str] | None, Option(metavar="COLUMN", help="Use a left-out column. Repeatable.")
]
Features = Annotated[
    list[str] | None,
    Option(
        metavar="COLUMNS",
        help="Use only these: names, a pattern such as 'abs_*', or wavelengths such as 600:1638.",
    ),
]
HeaderRow = Annotated[
    int | None, Option(metavar="N", help="The heading's row, or 0 for none. Default: detected.")
]
Transpose = Annotated[
    bool | None, Option(help="Whether each spectrum runs down a column. Default: by the heading.")
]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")]
Variable = Annotated[
    str | None, Option(metavar="NAME", help="The measurements in a .mat or .npz file.")
]
Block = Annotated[
    str | None, Option(metavar="NAME", help="The block or column of files of spectra.")
]
Spectra = Annotated[
    bool | None,
    Option(help="Whether a folder's files, or for auto and pls the rows, are spectra."),
]
Resample = Annotated[
    bool | None,
    Option("--resample", help="Interpolate new spectra onto the model's wavelengths."),
]
Separator = Annotated[
    str | None, Option(metavar="MARK", help="One character, tab or space. Default: detected.")
]
Decimal = Annotated[
    str | None, Option(metavar="MARK", help="The decimal mark, if it is ambiguous.")
]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="The text encoding. Default: detected.")
]
