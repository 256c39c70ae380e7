"""A model as a graph of the operations in operations.c. Linear ones fuse as the graph is built."""

import hashlib
import pickle
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import diags_array

from ._affine import Affine


@dataclass(frozen=True, eq=False)
class Node:
    """A row of ``width`` numbers; or with ``steps``, so many rows, which come one at a time."""

    operation: str
    inputs: tuple[Node, ...]
    width: int
    # The C function's settings, in its order: ints, floats, arrays and None. Or one Affine.
    settings: tuple = ()
    steps: int | None = None
    # How many numbers it keeps from one reading to the next, its result first.
    kept: int = 0
    # How far apart the rows lie, if one reading makes several ready.
    stride: int = 0
    # How many numbers of working space it takes, before its result.
    scratch: int = 0
    # Whether its result may overwrite an input.
    in_place: bool = False
    needs_double: bool = False
    # The transformers whose output it is.
    made_by: tuple = ()

    @cached_property
    def key(self) -> bytes:
        """Equal for nodes that compute the same, such as the front of a blend's members."""
        settings = self.affine.bands if self.operation == "linear" else self.settings
        inputs = [x.key for x in self.inputs]
        parts = self.operation, self.width, self.steps, self.needs_double, inputs, *settings
        return hashlib.sha256(b"".join(map(pickle.dumps, parts))).digest()

    @property
    def affine(self) -> Affine:
        return self.settings[0]


def in_order(last: Node) -> list[Node]:
    """What ``last`` needs, each once and after its inputs."""
    nodes: dict[bytes, Node] = {}
    waiting = [last]
    while waiting:
        if missing := [x for x in waiting[-1].inputs if x.key not in nodes]:
            waiting.append(missing[0])
        else:
            node = waiting.pop()
            nodes[node.key] = node
    return list(nodes.values())


def linear(x: Node, matrix: Any, center: ArrayLike = 0, offset: ArrayLike = 0) -> Node:
    """``matrix @ (x - center) + offset``."""
    return _fused(x, Affine.of(matrix, offset, center))


def scaled(x: Node, gain: ArrayLike, center: ArrayLike = 0, offset: ArrayLike = 0) -> Node:
    return linear(x, diags_array(np.zeros(x.width) + np.ravel(gain)), center, offset)


def _fused(x: Node, affine: Affine) -> Node:
    if affine.matrix.shape[1] != x.width:
        raise ValueError(f"a step takes {affine.matrix.shape[1]} columns, but is given {x.width}")
    if x.operation == "linear":
        both = affine.after(x.affine)
        if both.size <= affine.size + x.affine.size:
            return _fused(x.inputs[0], both)
    bands = affine.bands
    diagonal = bands.taps == bands.shift == 1 and bands.first is None
    if diagonal and bands.rows == x.width and (bands.weights == 1).all() and bands.offset is None:
        return x
    extreme = affine.matrix.nnz > 0 and not 1e-30 < np.abs(bands.weights).max() < 1e30
    node = Node("linear", (x,), bands.rows, (affine,), x.steps)
    return replace(node, in_place=diagonal, needs_double=extreme)


def rowwise(operation: str, x: Node, *settings: Any) -> Node:
    """An operation whose result is as wide as its input."""
    return Node(operation, (x,), x.width, (x.width, *settings), x.steps, in_place=True)


def combined(operation: str, x: Node, z: Node) -> Node:
    return Node(operation, (x, z), x.width, (x.width,), in_place=True)


def total(terms: Iterable[Node]) -> Node:
    """Their sum. Linear maps of one input become one."""
    maps: dict[bytes, Node] = {}
    others = []
    for term in terms:
        if term.operation != "linear":
            others.append(term)
            continue
        source = term.inputs[0]
        if earlier := maps.get(source.key):
            affine = earlier.affine + term.affine
            term = Node("linear", (source,), term.width, (affine,))
        maps[source.key] = term
    return reduce(lambda x, z: combined("plus", x, z), [*maps.values(), *others])


def in_double(x: Node) -> Node:
    """The input is exact in float, and so is a linear map of it, once that is fused."""
    if x.operation == "linear":
        return replace(x, inputs=(in_double(x.inputs[0]),))
    return x if x.operation == "input" else replace(x, needs_double=True)


def softmax(x: Node, temperature: float) -> Node:
    return rowwise("softmax", x, 1 / float(temperature))


def distances(x: Node, rows: np.ndarray) -> Node:
    """Squared. A kernel's weights are large and cancel, so that float would lose the answer."""
    settings = x.width, len(rows), rows.astype(float).reshape(-1, x.width)
    return Node("distances", (x,), len(rows), settings, needs_double=True)
