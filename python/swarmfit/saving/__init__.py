"""The model file, whose format docs/formats.md describes."""

from ._file import read_model_file, require_place_for_model, write_model_file

__all__ = ["read_model_file", "require_place_for_model", "write_model_file"]
