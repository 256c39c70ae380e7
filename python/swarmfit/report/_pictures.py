"""A page's pictures as PNG images."""

import io
import textwrap
import warnings
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from matplotlib import font_manager, rc_context, rcParams
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import imsave

from .._text import plot_text, printable
from ._page import Picture

# matplotlib's own font has no Chinese, Japanese or Korean. These do, on Linux, Windows or macOS.
_FALLBACK_FONTS = (
    "Noto Sans CJK JP",
    "WenQuanYi Zen Hei",
    "Droid Sans Fallback",
    "Microsoft YaHei",
    "Malgun Gothic",
    "Arial Unicode MS",
)
_LETTERS_AN_INCH = 18
# In inches, across and down: room for the longest labels and legends that `plot` draws.
_MARGIN = np.array([3.5, 2.5])
# In pixels.
_GAP = 15


def on_axes(plot: Callable, *arguments: Any, **options: Any) -> Callable[[Figure], Any]:
    """What draws a function of `swarmfit.plot` on a whole figure."""
    return lambda figure: plot(*arguments, **options, ax=figure.subplots())


def png_images(pictures: Iterable[Picture]) -> dict[str, bytes]:
    installed = set(font_manager.get_font_names())
    fonts = [*rcParams["font.family"], *(name for name in _FALLBACK_FONTS if name in installed)]
    # Whatever the user's matplotlibrc says, no label may reach LaTeX.
    style: Any = {"font.family": fonts, "text.usetex": False, "text.parse_math": True}
    style |= {"figure.constrained_layout.use": False, "figure.autolayout": False}
    with rc_context(style), warnings.catch_warnings():
        # One line for each letter that the fonts lack would bury the results.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        return {picture.name: _png(picture) for picture in pictures}


def _png(picture: Picture) -> bytes:
    """Drawn once within wide margins, and cropped. A layout engine would double the time."""
    width, height = np.add(picture.size, 2 * _MARGIN)
    side, end = _MARGIN / (width, height)
    figure = Figure((width, height), dpi=130)
    figure.subplots_adjust(side, end, 1 - side, 1 - end, wspace=0.4, hspace=0.45)
    picture.draw(figure)
    # The file may end up in a slide, without the page's caption.
    caption = f"{textwrap.shorten(printable(picture.title), 80)}. {picture.source}"
    source = textwrap.fill(caption, int(_LETTERS_AN_INCH * picture.size[0]))
    figure.text(0.5, 0.01, plot_text(source), ha="center", va="bottom", size=7.5, color="0.4")
    (canvas := FigureCanvasAgg(figure)).draw()
    image = io.BytesIO()
    imsave(
        image,
        _cropped(np.asarray(canvas.buffer_rgba())),
        format="png",
        pil_kwargs={"compress_level": 3},
    )
    return image.getvalue()


def _cropped(pixels: np.ndarray) -> np.ndarray:
    """Without the margins, and with wide gaps between rows closed."""
    ink = (colors := pixels.view(np.uint32)[..., 0]) != colors[0, 0]
    rows, columns = (np.convolve(ink.any(axis), np.ones(_GAP), "same") > 0 for axis in (1, 0))
    first, last = np.flatnonzero(columns)[[0, -1]]
    return pixels[rows, first : last + 1]
