"""Scoring an online model on a labelled stream, as if its rows arrived one pool at a time."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils import check_consistent_length

from .._arguments import seed_from, whole_number
from .._blas import single_threaded_blas
from .._input import as_table, class_targets, plain_values
from .._progress import progress_bar
from .._series import as_recordings, is_series


@dataclass(frozen=True)
class DriftResult:
    """What `replay_drift` found. The first batch only starts the model, and is not scored.

    Attributes
    ----------
    batches, sizes : list
        The scored batches in order, and their numbers of rows.
    accuracy : dict
        For "model", "random queries" and "no adaptation": an array with an entry a batch.
    labels : dict
        For the same: the labels spent, starting rows included.
    model : estimator
        As it stands at the end of the stream.
    """

    batches: list
    sizes: list[int]
    accuracy: dict[str, np.ndarray]
    labels: dict[str, int]
    model: Any

    @property
    def mean(self) -> dict[str, float]:
        """Each batch counts alike."""
        return {name: float(scores.mean()) for name, scores in self.accuracy.items()}

    @property
    def pooled(self) -> dict[str, float]:
        """Each row counts alike."""
        return {name: float(np.average(a, weights=self.sizes)) for name, a in self.accuracy.items()}


def replay_drift(
    model: Any,
    X: Any,
    y: Any,
    batches: Any,
    *,
    pool_size: int = 30,
    start_per_class: int = 10,
    warm_up: int = 10,
    warm_enough: float | None = None,
    shuffle: bool = False,
    baselines: bool = True,
    random_state: Any = 0,
    progress: bool = False,
) -> DriftResult:
    """Replay a stream: predict each pool, then let the model ask for some of its labels.

    Parameters
    ----------
    model : ODHSClassifier
        Unfitted; it is copied.
    X, y : rows or recordings, and their classes
    batches : array of shape (samples,)
        The period of each row. Numbers and ISO dates, also as text, are replayed in rising order,
        and other names in the order in which they first appear. No pool crosses a batch.
    pool_size : int
    start_per_class : int
        The model starts from the first rows of each class in the first batch.
    warm_up : int
        It queries the rest of that batch this many times.
    warm_enough : float, optional
        End the warm-up once this share of that rest is right. The paper uses 0.95, which looks at
        labels that were not asked for.
    shuffle : bool
        Shuffle the later batches, within each. Blocks of one class make a stream another problem.
    baselines : bool
        Also replay with random queries, and score the starting model with no adaptation.
    random_state : int, Generator, RandomState or None
        For the shuffle.
    progress : bool

    Examples
    --------
    A simulated sensor whose level creeps up:

    >>> import swarmfit as sf
    >>> y = np.arange(900) % 2
    >>> X = np.c_[y + np.arange(900) / 900]
    >>> result = sf.replay_drift(sf.ODHSClassifier(), X, y, np.arange(900) // 150)
    >>> result.mean["model"] > 0.9 > result.mean["no adaptation"]
    True
    """
    X = as_recordings(X) if is_series(X) else as_table(X)
    targets, periods = class_targets(y), np.asarray(plain_values(batches, "batches"))
    check_consistent_length(X, targets.labels, periods)
    names, firsts = np.unique(periods, return_index=True)
    names = names[np.argsort(_times(names, firsts), kind="stable")]
    if len(names) < 2:
        raise ValueError("batches must name at least two: the first only starts the model")
    first, *later = (np.flatnonzero(periods == name) for name in names)
    if shuffle:
        rng = np.random.default_rng(seed_from(random_state))
        later = [rng.permutation(rows) for rows in later]
    stream = _Stream(
        X, targets.classes[targets.labels], whole_number("pool_size", pool_size, least=1)
    )
    count = whole_number("start_per_class", start_per_class, least=1)
    labels = targets.labels[first]
    start = np.concatenate([first[labels == label][:count] for label in np.unique(labels)])

    learners = {"model": clone(model)}
    if baselines:
        learners["random queries"] = clone(model).set_params(strategy="random")
    accuracy, spent = {}, {}
    with progress_bar("Replaying", progress) as update, single_threaded_blas:
        for done, (name, learner) in enumerate(learners.items()):
            spent[name] = len(start)
            learner.fit(stream.rows(start), stream.y[start])
            rounds = whole_number("warm_up", warm_up, least=0)
            spent[name] += stream.warm_up(learner, np.setdiff1d(first, start), rounds, warm_enough)
            scores = []
            for rows in later:
                hits, asked = np.sum(list(stream.pools(learner, rows)), axis=0)
                scores.append(hits / len(rows))
                spent[name] += int(asked)
                if update:
                    update((done + len(scores) / len(later)) / len(learners), name)
            accuracy[name] = np.array(scores)
    if baselines:
        fixed = clone(model).fit(stream.rows(start), stream.y[start])
        accuracy["no adaptation"] = np.array(
            [stream.hits(fixed, rows) / len(rows) for rows in later]
        )
        spent["no adaptation"] = len(start)
    return DriftResult(
        names[1:].tolist(), list(map(len, later)), accuracy, spent, learners["model"]
    )


def _times(names: np.ndarray, firsts: np.ndarray) -> np.ndarray:
    """What puts the periods in order."""
    if names.dtype.kind in "fiuM":
        return names
    for kind in (float, "datetime64"):
        with suppress(ValueError, TypeError):
            return names.astype(kind)
    return firsts


@dataclass(frozen=True)
class _Stream:
    X: Any
    y: np.ndarray
    pool_size: int

    def rows(self, positions: np.ndarray) -> Any:
        return [self.X[i] for i in positions] if isinstance(self.X, list) else self.X[positions]

    def hits(self, model: Any, positions: np.ndarray) -> int:
        return int(np.count_nonzero(model.predict(self.rows(positions)) == self.y[positions]))

    def teach(self, model: Any, pool: np.ndarray) -> np.ndarray:
        asked = pool[model.query(self.rows(pool))]
        model.partial_fit(self.rows(asked), self.y[asked])
        return asked

    def warm_up(self, model: Any, pool: np.ndarray, rounds: int, enough: float | None) -> int:
        """Returns the labels spent."""
        size = len(pool)
        for _ in range(rounds):
            if not len(pool) or (enough and self.hits(model, pool) >= enough * len(pool)):
                break
            pool = np.setdiff1d(pool, self.teach(model, pool))
        return size - len(pool)

    def pools(self, model: Any, positions: np.ndarray) -> Iterator[tuple[int, int]]:
        """Each pool's hits, counted before it is queried, and the labels spent on it."""
        for first in range(0, len(positions), self.pool_size):
            pool = positions[first : first + self.pool_size]
            yield self.hits(model, pool), len(self.teach(model, pool))
