"""Preprocessing and SIMCA, to authenticate one class."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags, _safe_indexing, check_consistent_length

from .._core import steps
from .._input import as_table, is_missing
from .._names import find_name, listing
from .._series import is_series
from .._threads import inherited_n_jobs
from ..one_class import SIMCA
from ..search import Delegator
from ..spectra import SNV, SavitzkyGolay, derivative_windows
from ..validation import Grouping, as_text, is_dataset, settle_groups
from ._parts import Steps, preprocessing
from ._problem import TuningProblem


class Authenticator(Delegator):
    """Learn one genuine class. `predict` gives 1 for its samples and -1 for all others.

    Rows of other classes choose nothing, so they remain a fair test.

    Parameters
    ----------
    genuine : label or list of labels, optional
        The class of ``y`` to learn, if it has several. Of 1 and -1, the default is 1.
    n_components, alpha, keep_outliers
        As in `SIMCA`.
    preprocess : str
        "auto" is a first derivative and SNV for spectra, and z-scores for other tables. The other
        values are those of `TunedKELM`.
    spectra : bool or "auto"
        Whether the rows are spectra.
    group_copies, n_jobs
        As in `Recipe`.
    random_state : int
        Fixes the folds by which ``swarmfit fit`` scores it. The model does not depend on it.

    Attributes
    ----------
    best_estimator_ : Pipeline
        The preprocessing, and last a `SIMCA` named "simca".
    best_params_ : dict
        "preprocessing" and "n_components".
    outliers_ : list of dict
        The "row" of each genuine sample that was too far from the others to be learned.
    groups_ : Grouping
        Which genuine rows belong together, and why. None once loaded from a model file.
    """

    _stores: ClassVar = {"outliers": "outliers_"}
    _derived: ClassVar = ("groups_",)
    __metadata_request__fit: ClassVar = {"groups": True}
    groups_: Grouping | None

    def __init__(
        self,
        *,
        genuine: Any = None,
        n_components: int | str = "auto",
        alpha: float = 0.05,
        preprocess: str = "auto",
        spectra: bool | str = "auto",
        keep_outliers: bool = False,
        group_copies: bool = True,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.genuine = genuine
        self.n_components = n_components
        self.alpha = alpha
        self.preprocess = preprocess
        self.spectra = spectra
        self.keep_outliers = keep_outliers
        self.group_copies = group_copies
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None, groups: Any = None) -> Self:
        """Learn the genuine rows of ``X``, which may be a `Dataset`. Without labels, all are."""
        self._forget()
        data = X
        if is_dataset(data):
            X, y = data.X, data.y if y is None else y
        if is_series(X):
            raise ValueError(
                "this recipe takes a table, but X holds recordings; use the recipe 'auto', which "
                "tells unknown samples too, or make a table with ResponseFeatures"
            )
        steps.require_finite(table := as_table(X), "X")
        check_consistent_length(table, y, groups)
        rows = np.flatnonzero(is_among(y, self.genuine_classes(y), len(table)))
        problem = TuningProblem(table[rows], np.zeros(len(rows), int), None)
        given = None if groups is None else np.asarray(groups)[rows]
        source = data.take(rows) if is_dataset(data) else problem.X
        self.groups_ = settle_groups(source, problem.y, True, given, repeats=self.group_copies)

        name, front = self._front(problem)
        simca = SIMCA(self.n_components, self.alpha, keep_outliers=self.keep_outliers)
        learned = _safe_indexing(X, rows) if hasattr(X, "iloc") else problem.X
        with inherited_n_jobs(self.n_jobs):
            for _, step in front:
                learned = step.fit_transform(learned)
        simca.fit(learned, groups=self.groups_.labels)
        self.outliers_ = [{"row": int(row)} for row in rows[simca.outliers_]]
        self.best_params_ = {"preprocessing": name, "n_components": simca.n_components_}
        self.best_estimator_, self.state_ = Pipeline([*front, ("simca", simca)]), {}
        return self

    def genuine_classes(self, y: Any) -> list[str] | None:
        """Return the labels in ``y`` that count as genuine, as text; None if there is no ``y``."""
        if y is None:
            if self.genuine is not None:
                raise ValueError(
                    f"genuine is {self.genuine!r}, but the rows have no labels: "
                    "give --target (in Python, y)"
                )
            return None
        if np.size(y) != len(y):
            raise ValueError(
                f"classes need one label a row, but the target has shape {np.shape(y)}"
            )
        labels = np.ravel(y)
        classes = np.unique(as_text(labels[~is_missing(labels)])).tolist()
        if self.genuine is not None:
            named = as_text(np.ravel(self.genuine)).tolist()
            return [classes[find_name(name, classes, "label")] for name in named]
        if len(classes) != 1 and classes != ["-1", "1"]:
            raise ValueError(
                f"the target has {len(classes)} classes, {listing(classes)}: "
                "give --genuine (in Python, genuine) to name the one to authenticate"
            )
        return classes[-1:]

    def score_samples(self, X: Any) -> np.ndarray:
        """Return minus each row's distance from the class, where the limit is 1."""
        return self._ask("score_samples", X)

    def _front(self, problem: TuningProblem) -> tuple[str, Steps]:
        if self.preprocess == "auto" and problem.is_spectral(self.spectra):
            # Baselines and scatter vary most among genuine samples, and say least of what they are.
            window = derivative_windows(problem.width)[0]
            front: Steps = [("derivative", SavitzkyGolay(window, 2, 1)), ("snv", SNV())]
            return f"1st derivative ({window}), SNV", front
        name = "standardize" if self.preprocess == "auto" else self.preprocess
        return name, preprocessing(name, problem.width)

    def _prototype(self) -> SIMCA:
        return SIMCA()

    def _loaded(self) -> None:
        if hasattr(self, "best_estimator_"):
            self.groups_ = None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.estimator_type = "outlier_detector"
        return tags


def is_among(y: Any, classes: list[str] | None, count: int) -> np.ndarray:
    """Whether each of ``count`` rows has one of `Authenticator.genuine_classes`."""
    return np.ones(count, bool) if classes is None else np.isin(as_text(np.ravel(y)), classes)
