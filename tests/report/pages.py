"""Reads a report's page back."""

from base64 import b64decode
from html.parser import HTMLParser

INERT_TAGS = """
    html head meta title style body h1 h2 nav a section p b dl dt dd details summary
    table thead tr th td figure img figcaption
""".split()  # noqa: SIM905


class Page(HTMLParser):
    """Fails on anything that could run, or that refers to another file."""

    def __init__(self, folder):
        super().__init__()
        self.text, self.images, self.rows, self.captions, self._tag = "", [], [], {}, None
        source = (folder / "report.html").read_text("utf-8")
        assert "url(" not in source
        assert "@import" not in source
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        attributes, self._tag = dict(attributes), tag
        assert tag in INERT_TAGS
        assert not any(name.startswith("on") for name in attributes)
        assert attributes.get("href", "#").startswith("#")
        if tag == "img":
            kind, content = attributes["src"].split(",")
            assert kind == "data:image/png;base64"
            self.images.append(b64decode(content))
        elif tag == "tr":
            self.rows.append([])
        elif tag == "figure":
            self.captions[attributes["id"]] = ""

    def handle_endtag(self, tag):
        self._tag = "caption" if tag == "b" else None

    def handle_data(self, data):
        self.text += data
        if self._tag in ("td", "th"):
            self.rows[-1].append(data)
        elif self._tag == "caption":
            self.captions[next(reversed(self.captions))] += data
