"""From bytes to text. Workbooks and Bosch logs become the text that they would be saved as."""

from ._file import Text, holds_several, only_text, texts_in
from ._format import TextFormat

__all__ = ["Text", "TextFormat", "holds_several", "only_text", "texts_in"]
