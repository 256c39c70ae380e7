"""The folder that ``--report`` writes: the page, its pictures, a JSON and perhaps a CSV."""

import json
import os
from pathlib import Path
from typing import Any

from .._config import versions
from .._files import replacing
from ._json import json_text
from ._page import Page
from ._pictures import png_images

_SUMMARY, _PAGE, _SAMPLES = "report.json", "report.html", "report.csv"


def _in_the_way(folder: Path) -> dict[Path, bool]:
    """The files that could pass for a report's, and whether a report wrote each."""
    try:
        earlier = json.loads((folder / _SUMMARY).read_text())
        listed = {_SUMMARY, *earlier["pictures"], *earlier.get("files", ())}
        ours = listed if "swarmfit" in earlier["versions"] else set()
    except OSError, ValueError, LookupError, TypeError:
        ours = set()
    patterns = "*.png", _SUMMARY, _PAGE, _SAMPLES
    return {path: path.name in ours for pattern in patterns for path in folder.glob(pattern)}


def require_report_folder(folder: Path) -> None:
    """Checked before the work, which may take minutes. Only an earlier report is replaced."""
    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise ValueError(f"--report: {folder} cannot be written to")
    if others := [path.name for path, ours in _in_the_way(folder).items() if not ours]:
        raise ValueError(
            f"--report: {folder} holds {min(others)}, which no report wrote; give another folder"
        )


def write_report(
    folder: Path,
    page: Page,
    results: dict[str, Any],
    settings: dict[str, Any],
    samples: str | None = None,
) -> None:
    """``samples`` is the text of the CSV."""
    images = png_images(page.pictures)
    about = {"settings": settings, "versions": versions()}
    texts = {_PAGE: page.html(images, **about)} | ({_SAMPLES: samples} if samples else {})
    pictures = {f"{name}.png": image for name, image in images.items()}
    summary = {"results": results, **about, "seed": settings.get("seed")}
    summary |= {"pictures": list(pictures), "files": list(texts)}
    # The summary comes first, so that the next report can replace one that was cut short.
    texts = {_SUMMARY: json_text(summary, indent=1)} | texts
    files = {name: text.encode(errors="backslashreplace") for name, text in texts.items()}
    for path, ours in _in_the_way(folder).items():
        if ours and path.name != _SUMMARY:
            path.unlink()
    for name, content in (files | pictures).items():
        with replacing(folder / name) as file:
            file.write(content)
