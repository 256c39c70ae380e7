"""How far a sample lies from the training data. docs/saving.md gives the method and figures."""

from ._known import Known, learn_known

__all__ = ["Known", "learn_known"]
