"""A sweep and its comparison, described by a TOML file."""

from ._study import Study, read_study

__all__ = ["Study", "read_study"]
