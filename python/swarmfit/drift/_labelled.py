"""The labelled rows of a stream, kept in named arrays."""

import numpy as np

from .._core import drift
from .._learner import State


def empty_set(width: int) -> State:
    """``order`` lists the slots in use, oldest first; ``labels`` has an entry a slot."""
    return {
        "rows": np.zeros((0, width)),
        "distances": np.zeros((0, 0)),
        "labels": np.zeros(0, np.intp),
        "order": np.zeros(0, np.intp),
    }


def add_rows(
    state: State, rows: np.ndarray, labels: np.ndarray, cap: int, threads: int
) -> tuple[State, np.ndarray]:
    """The set with these rows, and the slots that they took.

    A full set gives up the oldest row of its largest class. Only slots that ``state`` does not use
    are written, so it stays whole if the update is interrupted.
    """
    old = state["order"]
    unused = np.ones(len(state["labels"]) + len(rows), bool)
    unused[old] = False
    fresh = np.flatnonzero(unused)[: len(rows)]
    size = max(len(state["labels"]), fresh[-1] + 1)
    grown = _with_room(state, size, cap)
    grown["labels"] = np.zeros(size, np.intp)
    grown["labels"][old], grown["labels"][fresh] = state["labels"][old], labels
    grown["rows"][fresh] = rows
    drift.update_distances(grown["rows"][:size], fresh, grown["distances"], threads)

    order = np.concatenate([old, fresh])
    for _ in range(len(order) - cap):
        held = grown["labels"][order]
        order = np.delete(order, np.argmax(held == np.bincount(held).argmax()))
    return grown | {"order": order}, fresh


def _with_room(state: State, size: int, cap: int) -> State:
    room = len(state["rows"])
    if size <= room and state["rows"].flags.writeable and state["distances"].flags.writeable:
        return dict(state)
    more = max(size, min(2 * room, cap + 1), room) - room
    return state | {
        "rows": np.pad(state["rows"], ((0, more), (0, 0))),
        "distances": np.pad(state["distances"], (0, more)),
    }


def interleaved(labels: np.ndarray) -> np.ndarray:
    """An order that spreads each class evenly, and keeps its own rows in sequence."""
    by_class, sizes = np.argsort(labels, kind="stable"), np.bincount(labels)
    ranks = np.arange(len(labels)) - (sizes.cumsum() - sizes).repeat(sizes)
    return by_class[np.argsort((ranks + 0.5) / sizes.repeat(sizes), kind="stable")]
