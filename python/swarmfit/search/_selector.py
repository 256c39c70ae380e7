"""`SwarmSelector`."""

from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, MetaEstimatorMixin, clone, is_classifier
from sklearn.feature_selection import SelectorMixin
from sklearn.metrics import check_scoring
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags, assert_all_finite, check_consistent_length, get_tags

from .._arguments import whole_number
from .._blas import single_threaded_blas
from .._core import search as core
from .._input import check_features, plain_values
from .._learner import Learner, learned_array
from .._series import Recordings, as_recordings, is_series
from .._threads import inherited_n_jobs
from ..optimize import USUAL_BATCH, Subset, minimizer
from ..validation import Split, make_folds, settle_groups, splits_of
from ._generic import generic_scorer
from ._metadata import Metadata
from ._native import native_scorer
from ._results import report_failures
from ._space import NoParameters

# Many subsets tie on accuracy. A smooth held-out loss tells them apart, and does no more.
_LOSS_WEIGHT = 1e-6
_minimize = minimizer(USUAL_BATCH)


class SwarmSelector(SelectorMixin, MetaEstimatorMixin, Learner):
    """Keep the columns, or the intervals or sensors, on which an estimator cross-validates best.

    It learns from ``y``, so it belongs inside a Pipeline, which is then scored on other rows.
    swarmfit's estimators, and Pipelines of them, are cross-validated in the core. Any other
    estimator or scorer works too, through ``clone`` and ``fit``. Of recordings, it keeps sensors.

    Parameters
    ----------
    estimator : estimator
        A classifier or regressor that judges the subsets. It is not kept fitted.
    intervals : int or array-like of shape (n_features,), optional
        Columns that are kept or dropped together: a number of equal runs of neighbours, or a label
        for each column, such as its sensor. By default each column stands alone.
    size : int or (int, int), optional
        How many columns or intervals to keep: exactly, or the least and the most.
    method : str or class
        Any method of `minimize`. "grid" tries every subset.
    max_evals : int, optional
        The subsets to try. The default is 20 a column or interval, from 200 to 5,000, or the grid.
    cv : int, splitter or iterable of splits
        An int makes shuffled folds that keep ``groups`` and exact copies whole, and without
        ``groups`` the replicate scans that the table shows.
    scoring : str or callable, optional
        One scikit-learn scorer; by default the estimator's ``score``.
    max_time : float, optional
        Seconds after which no further batch of subsets starts.
    random_state : int, Generator, RandomState or None
        Fixed by default, so that the selection which a search scored is the one it refits.
    n_jobs : int or None
        Threads of the core. On the generic route it is joblib's, where None is one process.
    progress : bool
        Show a bar on a terminal.

    Attributes
    ----------
    support_ : ndarray of bool, shape (n_features,)
    criterion_ : float
        The mean fold score that chose the subset. It is the best of many tries on the same rows,
        so it is no estimate of how well the model does on others.
    n_evals_ : int
        The subsets tried.
    native_ : bool
        Whether the core did the cross-validation.

    Examples
    --------
    >>> import numpy as np
    >>> import swarmfit as sf
    >>> X = np.random.default_rng(0).normal(size=(80, 30))
    >>> selector = sf.SwarmSelector(sf.PLSRegressor(2), size=2).fit(X, X[:, 7] - X[:, 20])
    >>> selector.get_support(indices=True).tolist()
    [7, 20]
    """

    _stores: ClassVar = {name: f"{name}_" for name in ("criterion", "n_evals", "native")}
    __metadata_request__fit: ClassVar = {"groups": True}
    support_ = learned_array("support")

    def __init__(
        self,
        estimator: BaseEstimator,
        *,
        intervals: int | ArrayLike | None = None,
        size: int | tuple[int, int] | None = None,
        method: Any = "auto",
        max_evals: int | None = None,
        cv: Any = 5,
        scoring: str | Callable | None = None,
        max_time: float | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
        progress: bool = False,
    ) -> None:
        self.estimator = estimator
        self.intervals = intervals
        self.size = size
        self.method = method
        self.max_evals = max_evals
        self.cv = cv
        self.scoring = scoring
        self.max_time = max_time
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, X: ArrayLike, y: ArrayLike | None = None, groups: Any = None) -> Self:
        """Choose the columns. Rows with the same value of ``groups`` stay in one fold."""
        self._forget()
        if not hasattr(self.estimator, "fit"):
            raise ValueError(f"estimator must have a fit method, got {self.estimator!r}")
        if isinstance(self.scoring, list | tuple | set | dict):
            raise ValueError(f"scoring must be one name or callable, got {self.scoring!r}")
        samples = self._checked(X, reset=True)
        if y is None:
            raise ValueError("SwarmSelector requires y to be passed, but the target y is None")
        y = np.asarray(plain_values(y, "y"))
        check_consistent_length(samples, y, groups)
        units = _unit_of_each_column(self.intervals, self.n_features_in_)
        subset = _nonempty_subset(int(units.max()) + 1, self.size)
        splits = self._splits(samples, y, groups)

        def candidates(masks: list[list[float]]) -> Any:
            return (
                (clone(self.estimator), _taken(samples, np.array(m, bool)[units])) for m in masks
            )

        metadata = Metadata(groups=groups)
        native = native_scorer(
            NoParameters(self.estimator), y, splits, self.scoring, _LOSS_WEIGHT, metadata
        )
        self.native_ = native is not None
        if native:
            scorer: core.TrialScorer = native(samples, units.tolist())
        else:
            scorers = {"score": check_scoring(self.estimator, self.scoring)}
            scorer = generic_scorer(candidates, y, splits, scorers, metadata, self.n_jobs, False)
        trials = core.Trials(scorer, [])
        self._search(trials, subset)
        report_failures([trials], raises=False)
        point, scores = trials.trial(int(np.nanargmin(trials.values)))
        self.criterion_ = float(np.mean(scores))
        self.state_ = {"support": np.array(point, bool)[units]}
        return self

    def transform(self, X: ArrayLike) -> Recordings:
        """Return the chosen columns of a table, or the chosen sensors of recordings."""
        support = self.get_support()
        samples = self._checked(X, reset=False)
        if not (is_series(samples) or get_tags(self).input_tags.allow_nan):
            assert_all_finite(samples, input_name="X")
        return _taken(samples, support)

    def _checked(self, X: Any, *, reset: bool) -> Recordings:
        if not is_series(X):
            return check_features(self, X, reset=reset)
        recordings = as_recordings(X)
        check_features(self, recordings[0], reset=reset)
        return recordings

    def _splits(self, samples: Recordings, y: np.ndarray, groups: Any) -> list[Split]:
        classifies = is_classifier(self.estimator)
        if not (self.cv is None or isinstance(self.cv, int | np.integer)):
            return splits_of(self.cv, samples, y, groups, classifies)
        groups = settle_groups(samples, y, classifies, groups).labels
        return make_folds(y, classifies, groups, 5 if self.cv is None else int(self.cv), 0)

    def _search(self, trials: core.Trials, subset: Subset) -> None:
        usual = None if self.method == "grid" else min(max(20 * subset.n, 200), 5000)
        # Keeping everything is the choice to beat.
        allows_all = subset._sizes[1] == subset.n and self.method != "grid"
        with single_threaded_blas if self.native_ else inherited_n_jobs(self.n_jobs):
            self.n_evals_ = _minimize(
                trials,
                subset,
                method=self.method,
                max_evals=usual if self.max_evals is None else self.max_evals,
                max_time=self.max_time,
                x0=np.ones(subset.n, bool) if allows_all else None,
                rng=self.random_state,
                n_jobs=self.n_jobs,
                progress=self.progress,
            ).nfev

    def _get_support_mask(self) -> np.ndarray:
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        first = self.estimator
        while isinstance(first, Pipeline):
            first = first[0]
        if hasattr(first, "__sklearn_tags__"):
            for name in ("two_d_array", "three_d_array", "allow_nan"):
                setattr(tags.input_tags, name, getattr(get_tags(first).input_tags, name))
        return tags


def _taken(samples: Recordings, mask: np.ndarray) -> Recordings:
    if isinstance(samples, list):
        return [recording[:, mask] for recording in samples]
    return samples[..., mask]


def _unit_of_each_column(intervals: Any, columns: int) -> np.ndarray:
    """The bit of the subset that decides on each column."""
    if intervals is None:
        return np.arange(columns)
    if np.ndim(intervals) == 0:
        count = whole_number("intervals", intervals, least=1)
        if count > columns:
            raise ValueError(f"intervals is {count}, but X has only {columns} feature(s)")
        return np.arange(columns) * count // columns
    if np.shape(intervals) != (columns,):
        raise ValueError(
            f"intervals must be a number, or a label for each of the {columns} columns, "
            f"got shape {np.shape(intervals)}"
        )
    return np.unique(plain_values(intervals, "intervals"), return_inverse=True)[1]


def _nonempty_subset(count: int, size: Any) -> Subset:
    fewest, most = Subset(count, size)._sizes
    if most == 0:
        raise ValueError(f"size must allow at least one column, got {size!r}")
    return Subset(count, (max(fewest, 1), most))
