"""A page's pictures as PNG images."""

import io
import textwrap
import warnings
from collections.abc import Callable, Iterable
from typing import Any

from matplotlib import font_manager, rc_context, rcParams
from matplotlib.figure import Figure

from .._text import plot_text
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
_LETTERS_AN_INCH = 15


def on_axes(plot: Callable, *arguments: Any, **options: Any) -> Callable[[Figure], Any]:
    """What draws a function of `swarmfit.plot` on a whole figure."""
    return lambda figure: plot(*arguments, **options, ax=figure.subplots())


def png_images(pictures: Iterable[Picture]) -> dict[str, bytes]:
    installed = set(font_manager.get_font_names())
    fonts = [*rcParams["font.family"], *(name for name in _FALLBACK_FONTS if name in installed)]
    # Whatever the user's matplotlibrc says, no label may reach LaTeX.
    style: Any = {"font.family": fonts, "text.usetex": False, "text.parse_math": True}
    with rc_context(style), warnings.catch_warnings():
        # One line for each letter that the fonts lack would bury the results.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        return {picture.name: _png(picture) for picture in pictures}


def _png(picture: Picture) -> bytes:
    figure = Figure(figsize=(6.6, 4.3), dpi=130, layout="constrained")
    picture.draw(figure)
    # The file may end up in a slide, without the page's caption.
    source = textwrap.fill(picture.source, int(_LETTERS_AN_INCH * figure.get_figwidth()))
    figure.supxlabel(plot_text(source), x=0.99, ha="right", size=7.5, color="0.4")
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi="figure")
    return image.getvalue()
