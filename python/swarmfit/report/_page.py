"""The parts of a page, and the page as one HTML file."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from jinja2 import Environment, PackageLoader, StrictUndefined

from .._text import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Note:
    kind: ClassVar = "note"
    text: str


@dataclass(frozen=True)
class Fields:
    """A value may have several lines, and one without any is left out."""

    kind: ClassVar = "fields"
    values: dict[str, str]


@dataclass(frozen=True)
class Table:
    """The first row is the heading. A ``folded`` table shows only its title until it is opened."""

    kind: ClassVar = "table"
    title: str
    rows: Sequence[Sequence[Any]]
    folded: bool = False
    # Or it takes half the page's width, as most pictures do.
    wide: bool = True


@dataclass(frozen=True)
class Picture:
    kind: ClassVar = "picture"
    # Of its file, so it never holds a user's text.
    name: str
    title: str
    # The rows or runs that it comes from.
    source: str
    draw: Callable[[Figure], Any]
    explanation: str = ""
    # Of the axes in inches, without their labels.
    size: tuple[float, float] = (5.2, 3.3)

    @property
    def wide(self) -> bool:
        return self.size[0] > 6


Block = Note | Fields | Table | Picture


class Page:
    """Sections by their headings. One without blocks is left out."""

    def __init__(self, title: str, sections: Mapping[str, Iterable[Block]]) -> None:
        self.title = title
        self.sections = {heading: list(blocks) for heading, blocks in sections.items()}

    @property
    def pictures(self) -> list[Picture]:
        blocks = (block for section in self.sections.values() for block in section)
        return [block for block in blocks if isinstance(block, Picture)]

    def html(self, images: dict[str, bytes], **about: dict[str, Any]) -> str:
        """``images`` has each picture's PNG by its name; ``about``, the settings and versions."""
        environment = Environment(
            loader=PackageLoader(__package__, "."),
            autoescape=True,
            undefined=StrictUndefined,
            # Escaping leaves control characters, some of which reorder the text around them.
            finalize=lambda value: printable(value) if isinstance(value, str) else value,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        encoded = {name: b64encode(image).decode() for name, image in images.items()}
        return environment.get_template("page.html").render(page=self, images=encoded, **about)
