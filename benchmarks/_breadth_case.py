"""What the tables of `breadth` are made of."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .harness import Check, Run, close

EQUAL = close(rtol=1e-6, atol=1e-6)
# Peers compute float32 input in float32.
ROUGHLY = close(rtol=2e-3, atol=2e-3)

FORMS = {
    "": lambda X: X,
    "float32": lambda X: X.astype(np.float32),
    "Fortran order": np.asfortranarray,
    "strided": lambda X: np.repeat(X, 2, axis=1)[:, ::2],
    "DataFrame": lambda X: pd.DataFrame(X).add_prefix("nm"),
}


@dataclass
class Case:
    """``build(size)`` returns our run and the peer's. ``usual`` is the middle of three sizes."""

    name: str
    peer: str
    usual: int
    build: Callable[[int], tuple[Run, Run]]
    check: Check = EQUAL
    rounds: int = 3


def title(*parts):
    return ", ".join(part for part in parts if part)


def mostly_equal(ours, theirs):
    return np.mean(np.asarray(ours) == np.asarray(theirs)) > 0.97
