"""The bytes of a model file: a preamble, a JSON document, raw arrays and a checksum."""

import hashlib
import json
import os
import struct
from pathlib import Path
from typing import Any

from .. import __version__
from .._files import holds_other_data, replacing
from ._classes import UnknownName
from ._format_1 import converted
from ._values import Decoder, Encoder

FORMAT = 2
# The line ends show a transfer that took the file for text.
_MAGIC = b"SWARMFIT\r\n\x1a\n"
# The format, and the bytes of the document and of the arrays.
_SIZES = struct.Struct("<IQQ")
_PREAMBLE_BYTES = len(_MAGIC) + _SIZES.size
_CHECKSUM_BYTES = 32
# Parsed JSON takes many times its size.
_MOST_DOCUMENT_BYTES = 64 << 20


def write_model_file(path: str | os.PathLike[str], **sections: Any) -> None:
    require_place_for_model(path)
    encoder = Encoder()
    tree = {name: encoder.encode(value, name) for name, value in sections.items()}
    encoder.pad()
    document = json.dumps(
        {"swarmfit": __version__, "sections": tree}, allow_nan=False, separators=(",", ":")
    ).encode()
    if len(document) > _MOST_DOCUMENT_BYTES:
        raise ValueError(
            f"cannot save {len(document) >> 20} MiB of plain values, as the limit is "
            f"{_MOST_DOCUMENT_BYTES >> 20}; of a long search, save its best_estimator_"
        )
    preamble = _MAGIC + _SIZES.pack(FORMAT, len(document), encoder.size)
    checksum = hashlib.sha256()
    parts: list[bytes | memoryview] = [preamble, document, *encoder.buffers]
    with replacing(path) as file:
        for part in parts:
            checksum.update(part)
            file.write(part)
        file.write(checksum.digest())


def read_model_file(path: str | os.PathLike[str]) -> dict[str, Any]:
    version, document, arrays = _verified_parts(path)
    decoder = Decoder(arrays)
    try:
        tree = json.loads(document)["sections"]
        tree = converted(tree) if version == 1 else tree
        sections = {name: decoder.decode(value) for name, value in tree.items()}
        if not hasattr(sections["model"], "get_params"):
            raise ValueError("it holds no estimator")
    except UnknownName as error:
        raise ValueError(
            f"{path} holds {error}, which swarmfit {__version__} does not know; "
            "if a newer version saved it, upgrade"
        ) from None
    except MemoryError:
        raise
    except Exception as e:  # NumPy's constructors have error types of their own
        raise ValueError(f"{path} is damaged: {type(e).__name__}: {e}") from None
    return sections


def require_place_for_model(path: str | os.PathLike[str]) -> None:
    """A model may take the place of an older one or of an empty file, but never of data."""
    if holds_other_data(path, _MAGIC) or (Path(path).exists() and not Path(path).is_file()):
        raise ValueError(f"saving would replace {path}, which is not a model; give another name")


def _verified_parts(path: str | os.PathLike[str]) -> tuple[int, bytes, bytes]:
    with open(path, "rb") as file:
        preamble = file.read(_PREAMBLE_BYTES)
        if not preamble.startswith(_MAGIC[:8]):
            raise ValueError(f"{path} is not a swarmfit model file")
        if len(preamble) < _PREAMBLE_BYTES or not preamble.startswith(_MAGIC):
            raise ValueError(f"{path} is damaged: it was cut short, or copied as text")
        version, document_bytes, array_bytes = _SIZES.unpack_from(preamble, len(_MAGIC))
        if version > FORMAT:
            raise ValueError(
                f"{path} has format {version}, but swarmfit {__version__} reads up to format "
                f"{FORMAT}; upgrade swarmfit"
            )
        expected = _PREAMBLE_BYTES + document_bytes + array_bytes + _CHECKSUM_BYTES
        if (size := os.fstat(file.fileno()).st_size) != expected:
            raise ValueError(f"{path} is damaged: it has {size} bytes, not {expected}")
        if document_bytes > _MOST_DOCUMENT_BYTES:
            raise ValueError(f"{path} is damaged: its document has {document_bytes} bytes")
        document, arrays = file.read(document_bytes), file.read(array_bytes)
        checksum = hashlib.sha256(preamble + document)
        checksum.update(arrays)
        if checksum.digest() != file.read():
            raise ValueError(f"{path} is damaged: its checksum does not match")
    return version, document, arrays
