"""The folder that ``--report`` writes: pictures, and a JSON of results, settings and versions."""

import json
import os
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from .._config import versions
from .._files import replacing
from ._report import json_text

# A file name without its suffix, which never holds a user's text, and what draws on the figure.
Picture = tuple[str, Callable[[Figure], Any]]

_SUMMARY = "report.json"


def _earlier_pictures(folder: Path) -> list[str] | None:
    try:
        earlier = json.loads((folder / _SUMMARY).read_text())
        return list(earlier["pictures"]) if "swarmfit" in earlier["versions"] else None
    except OSError, ValueError, LookupError, TypeError:
        return None


def require_report_folder(folder: Path) -> None:
    """Checked before the work, which may take minutes. Only an earlier report is replaced."""
    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise ValueError(f"--report: {folder} cannot be written to")
    ours = _earlier_pictures(folder)
    taken = {path.name for path in (*folder.glob("*.png"), *folder.glob(_SUMMARY))}
    if others := taken - (set() if ours is None else {*ours, _SUMMARY}):
        raise ValueError(
            f"--report: {folder} holds {min(others)}, which no report wrote; give another folder"
        )


def write_report(
    folder: Path, results: dict[str, Any], settings: dict[str, Any], pictures: Iterable[Picture]
) -> None:
    earlier = _earlier_pictures(folder) or []
    figures = {}
    for name, draw in pictures:
        figures[f"{name}.png"] = figure = Figure(figsize=(7.5, 4.8), layout="constrained")
        draw(figure)
    summary = {"results": results, "settings": settings, "seed": settings.get("seed")}
    summary |= {"versions": versions(), "pictures": list(figures)}
    for path in folder.glob("*.png"):
        if path.name in earlier:
            path.unlink()
    with replacing(folder / _SUMMARY) as file:
        file.write(json_text(summary, indent=1).encode())
    for name, figure in figures.items():
        with replacing(folder / name) as file, warnings.catch_warnings():
            # One line for each letter that the font lacks would bury the results.
            warnings.filterwarnings("ignore", "Glyph .* missing")
            figure.savefig(file, format="png", dpi=130)


def on_one_axes(name: str, plot: Callable, *arguments: Any, **options: Any) -> Picture:
    return name, lambda figure: plot(*arguments, **options, ax=figure.subplots())
