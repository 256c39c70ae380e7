"""`ODHSClassifier`."""

from typing import Any, ClassVar, Self

import numpy as np
from scipy.special import entr
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import unique_labels

from .._arguments import real_number, seed_from, whole_number
from .._blas import single_threaded_blas
from .._core import drift, steps
from .._input import check_features, class_targets
from .._learner import Learner, State
from .._series import as_series, is_series, typical_length
from .._threads import thread_count
from ..validation import arrays_of
from ._labelled import add_rows, empty_set, interleaved
from ._scaling import curve_table, learn_scaling, scaled, scaling_kind

STRATEGIES = ("odhs", "uncertainty", "committee", "eqbc", "random")
_MOST_LABELED = 20_000
_NO_SLOTS = np.zeros(0, np.intp)
_QUERY_SETTINGS = [
    "n_queries",
    "n_candidates",
    "kl_weight",
    "alpha",
    "lof_neighbors",
    "lof_threshold",
]


class ODHSClassifier(ClassifierMixin, Learner):
    """Online drift compensation: an ensemble that asks for the labels it can learn most from.

    Three members learn from all, the older half and the newer half of the labelled rows. Predict
    each pool of new rows, `query` it, and give the answers to `partial_fit`. The defaults are the
    published method; ``recipe("odhs")`` is more accurate. ``X`` is a table, or recordings.

    Parameters
    ----------
    members : "svm" or "kelm"
        Both have an RBF kernel.
    strategy : "odhs", "uncertainty", "committee", "eqbc" or "random"
        How `query` chooses: by the hybrid score; by the smallest margin; by the members'
        disagreement; by the entropy of bagged members' votes; or blindly.
    scaling : "standard", "log", "pattern", "auto" or "none"
        Z-scores; z-scores of signed logarithms; or the logarithms of each row's ratios to its own
        level, with that level. "auto" is "pattern" for a table, and scales the readings and rises
        of recordings sensor by sensor. It is learned in `fit` and then fixed.
    C, gamma, gamma_factor
        As in `KELMClassifier`, but a numeric gamma ignores the factor. gamma too is fixed in `fit`.
        A factor of None is 0.05 for a table and 1 for recordings.
    weights : three numbers
        Of the members that know all, the older and the newer rows.
    n_queries : int
        Labels asked for in a pool (the paper's chooseN).
    kl_weight : float
        The share of disagreement, against the margin, in a row's entropy (ω).
    alpha : float
        The share of entropy, against novelty, in its score.
    n_candidates : int
        How many rows of highest entropy are scored (N).
    n_similar : int
        Similarity is the mean of this many largest cosines to labelled rows (n).
    lof_neighbors : int
    lof_threshold : float or None
        Rows whose local outlier factor within the pool is above this are passed over.
    n_bags : int
        For "eqbc".
    ask_below : float
        `wants_label` is true where the two best probabilities are closer than this.
    max_labeled : int
        Beyond this many rows, or as many as `fit` got, the oldest of the largest class goes. Memory
        grows with its square, and the limit is 20,000.
    random_state : int, Generator, RandomState or None
        For "eqbc" and "random".
    n_jobs : int or None

    Attributes
    ----------
    classes_ : ndarray
        Sorted. A class first seen in `partial_fit` is added.
    n_labeled_ : int
        The rows now held.

    Examples
    --------
    >>> model = ODHSClassifier().fit([[0.0], [0.1], [1.0], [1.1]], ["air", "air", "gas", "gas"])
    >>> pool = np.array([[0.05], [0.6], [1.05]])
    >>> model.query(pool).tolist()
    [1]
    >>> model.partial_fit(pool[[1]], ["smoke"]).classes_.tolist()
    ['air', 'gas', 'smoke']
    """

    _stores: ClassVar = {
        name: f"_{name}" for name in ("members", "takes_series", "first_count", "seed", "updates")
    } | {"typical_length": "_typical_length"}
    _typical_length: int | None = None

    def __init__(
        self,
        members: str = "svm",
        strategy: str = "odhs",
        *,
        scaling: str = "standard",
        C: float = 1000.0,
        gamma: float | str = "median",
        gamma_factor: float | None = 0.02,
        weights: Any = (0.58, 0.15, 0.27),
        n_queries: int = 1,
        kl_weight: float = 0.21,
        alpha: float = 0.77,
        n_candidates: int = 10,
        n_similar: int = 3,
        lof_neighbors: int = 5,
        lof_threshold: float | None = 3.0,
        n_bags: int = 7,
        ask_below: float = 0.6,
        max_labeled: int = 1000,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.members = members
        self.strategy = strategy
        self.scaling = scaling
        self.C = C
        self.gamma = gamma
        self.gamma_factor = gamma_factor
        self.weights = weights
        self.n_queries = n_queries
        self.kl_weight = kl_weight
        self.alpha = alpha
        self.n_candidates = n_candidates
        self.n_similar = n_similar
        self.lof_neighbors = lof_neighbors
        self.lof_threshold = lof_threshold
        self.n_bags = n_bags
        self.ask_below = ask_below
        self.max_labeled = max_labeled
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        """Start from labelled rows or a `Dataset`, taken as oldest first within each class."""
        self._forget()
        X, y = arrays_of(X, y)
        self._takes_series = is_series(X)
        table, targets = self._table(X, reset=True), class_targets(y)
        _require_one_each(table, targets.labels)
        if len(targets.classes) < 2:
            raise ValueError("y has only one class; at least 2 are needed")
        self._query_rule(), self._weights()
        kind = scaling_kind(self.scaling, self._takes_series)
        scaling = learn_scaling(kind, table)
        order = interleaved(targets.labels)
        rows = scaled(kind, table[order], scaling)
        settings = {"kernel": "rbf", "degree": 1, "coef0": 0, "tol": 1e-3, "scaling": kind}
        settings |= {
            name: getattr(self, name) for name in ("members", "C", "gamma", "gamma_factor")
        }
        if not isinstance(self.gamma, str):
            settings["gamma_factor"] = 1
        elif self.gamma_factor is None:
            settings["gamma_factor"] = 1 if self._takes_series else 0.05
        with single_threaded_blas:
            gamma = drift.MemberModel(settings).gamma(rows)
        self._fitted_settings = settings | {"gamma": gamma, "gamma_factor": 1}
        self._first_count, self._seed, self._updates = len(rows), seed_from(self.random_state), 0
        state = scaling | empty_set(rows.shape[1])
        self._learn(state, [{}, {}, {}], rows, targets.labels[order], targets.classes)
        return self

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Return the accuracy. ``X`` may be a `Dataset`."""
        return super().score(*arrays_of(X, y), sample_weight)

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Add newly labelled rows. ``classes`` is not needed, since a class may appear any time."""
        if not self.__sklearn_is_fitted__():
            return self.fit(X, y)
        rows, targets = self._rows(X), class_targets(y)
        _require_one_each(rows, targets.labels)
        state, members, known = self.state_, self._members, self.classes_
        if not set(targets.classes.tolist()) <= set(known.tolist()):
            known = unique_labels(known, targets.classes)
            numbers = np.array(np.searchsorted(known, self.classes_))
            state, members = state | {"labels": numbers[state["labels"]]}, [{}, {}, {}]
        self._learn(
            state, members, rows, np.searchsorted(known, targets.classes)[targets.labels], known
        )
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return the weighted mean of the members' probabilities."""
        return self._together(self._consult(self._rows(X), self._members)[0])

    def predict(self, X: Any) -> np.ndarray:
        """Return the class of each row."""
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]

    def query(self, pool: Any) -> np.ndarray:
        """Return the positions in ``pool`` of the rows to label, best first. Nothing is changed."""
        rows, rule = self._rows(pool), self._query_rule()
        if self.strategy == "odhs":
            cosines = whole_number("n_similar", self.n_similar, least=1)
            each, similarity = self._consult(rows, self._members, cosines)
            return np.array(rule.choose(rows, drift.Doubt(each, self._together(each)), similarity))
        rng = np.random.default_rng([self._seed, self._updates])
        # Shuffled first, so that ties do not always go to the head of the pool.
        order = rng.permutation(len(rows))
        interest = self._interest(rows, rng)[order]
        return order[np.argsort(-interest, kind="stable")[: int(self.n_queries)]]

    def wants_label(self, X: Any) -> np.ndarray:
        """Return for each row whether it is in doubt: `query` for samples that come one by one."""
        second, best = np.sort(self.predict_proba(X), axis=1)[:, -2:].T
        return best - second < real_number("ask_below", self.ask_below, least=0)

    @property
    def n_labeled_(self) -> int:
        return len(self.state_["order"])

    def _interest(self, rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        if self.strategy == "random":
            return np.zeros(len(rows))
        if self.strategy == "eqbc":
            held, count = self.state_["order"], whole_number("n_bags", self.n_bags, least=2)
            bags = [np.unique(rng.choice(held, len(held))) for _ in range(count)]
            voters = [self._train(self.state_, bag, {}, _NO_SLOTS) for bag in bags]
            votes = self._consult(rows, voters)[0].argmax(axis=1).reshape(count, -1)
            return entr(np.eye(len(self.classes_))[votes].mean(axis=0)).sum(axis=1)
        each = self._consult(rows, self._members)[0]
        doubt = drift.Doubt(each, self._together(each))
        return (
            -np.array(doubt.gap) if self.strategy == "uncertainty" else np.array(doubt.disagreement)
        )

    def _learn(
        self,
        state: State,
        members: list[State],
        rows: np.ndarray,
        labels: np.ndarray,
        classes: np.ndarray,
    ) -> None:
        cap = max(
            whole_number("max_labeled", self.max_labeled, least=2), self._first_count, len(classes)
        )
        if max(cap, len(rows)) > _MOST_LABELED:
            raise ValueError(
                f"the labelled set is limited to {_MOST_LABELED:,} rows, but max_labeled is "
                f"{self.max_labeled} and X has {len(rows)}"
            )
        state, fresh = add_rows(state, rows, labels, cap, thread_count(self.n_jobs))
        held, half = state["order"], len(state["order"]) // 2
        parts = zip((held, held[:half], held[half:]), members, strict=True)
        trained = [self._train(state, slots, before, fresh) for slots, before in parts]
        self.__dict__.update(
            state_=state, _members=trained, classes_=classes, _updates=self._updates + 1
        )

    def _train(self, state: State, slots: np.ndarray, before: State, fresh: np.ndarray) -> State:
        model, threads = drift.MemberModel(self._fitted_settings), thread_count(self.n_jobs)
        return model.train(state["distances"], state["labels"], slots, before, fresh, threads)

    def _consult(self, rows: np.ndarray, members: list[State], cosines: int = 0) -> tuple:
        """The members' probabilities, one block of rows under another, and the similarities."""
        labelled = self.state_["rows"][: len(self.state_["labels"])]
        with single_threaded_blas:
            return drift.MemberModel(self._fitted_settings).consult(
                members,
                labelled,
                self.state_["order"],
                rows,
                len(self.classes_),
                cosines,
                thread_count(self.n_jobs),
            )

    def _together(self, each: np.ndarray) -> np.ndarray:
        return (
            (self._weights()[:, None] * each.reshape(3, -1)).sum(axis=0).reshape(-1, each.shape[1])
        )

    def _weights(self) -> np.ndarray:
        weights = np.array(self.weights, dtype=float)
        if weights.shape != (3,) or not (weights.min() >= 0 and 0 < weights.sum() < np.inf):
            raise ValueError(f"weights must be three numbers from 0 up, got {self.weights!r}")
        return weights / weights.sum()

    def _query_rule(self) -> drift.HybridQuery:
        if self.strategy not in STRATEGIES:
            raise ValueError(
                f"strategy must be one of {', '.join(STRATEGIES)}; got {self.strategy!r}"
            )
        return drift.HybridQuery({name: getattr(self, name) for name in _QUERY_SETTINGS})

    def _table(self, X: Any, *, reset: bool) -> np.ndarray:
        if not self._takes_series:
            table = check_features(self, X, reset=reset)
            steps.require_finite(table, "X")
            return table
        series = as_series(X)
        sensors = series.values.shape[1]
        if reset:
            self.n_features_in_, self._typical_length = sensors, typical_length(series)
        if sensors != self.n_features_in_:
            raise ValueError(f"X has {sensors} sensors, but the model has {self.n_features_in_}")
        return curve_table(series)

    def _rows(self, X: Any) -> np.ndarray:
        self._require_fitted()
        return scaled(self._fitted_settings["scaling"], self._table(X, reset=False), self.state_)


def _require_one_each(rows: np.ndarray, labels: np.ndarray) -> None:
    if len(rows) != len(labels):
        raise ValueError(
            f"X and y have inconsistent numbers of samples: {len(rows)} and {len(labels)}"
        )
