"""The model file, whose format docs/saving.md describes."""

from ._file import is_model_file, read_model_file, write_model_file

__all__ = ["is_model_file", "read_model_file", "write_model_file"]
