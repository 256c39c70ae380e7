"""The command ``simulate``."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def simulate(
    folder: Annotated[Path, Argument(help="A new or empty folder.")] = Path("simulated"),
    seed: Annotated[int, Option(min=0, help="Fixes the samples and their noise.")] = 0,
) -> None:
    """Write the simulated spectra and recordings that the tutorials use.

    \b
    Examples:
      swarmfit simulate
      swarmfit fit simulated/wheat.csv --target Protein
    """
    from ._simulated_files import CONTENTS, simulated_files

    if folder.exists() and os.listdir(folder):
        raise ValueError(f"{folder} is not empty, and nothing is overwritten; name a new folder")
    for name, text in simulated_files(seed):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("x", encoding="utf-8", newline="") as file:
            file.write(text)
    print(f"Wrote to {folder}. {CONTENTS}", end="")
