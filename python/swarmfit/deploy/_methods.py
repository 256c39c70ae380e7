"""The ways to update a model, and the choice among them by leaving standards out in turn."""

from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components
from sklearn.base import clone, is_regressor

from .._pipelines import as_input
from ..io import Dataset
from ..one_class import simca_in
from ..validation import Split, make_folds
from ._one_class import moved, widened
from ._refit import can_shift, on_row_numbers, refitted, rows_of, shifted
from ._rescans import is_level, same_ids, same_values

_MOST_FOLDS = 5
# The trials learn a sample of a larger training set, or they would outlast its fit.
_MOST_TRIAL_ROWS = 500


class Choice(NamedTuple):
    method: str
    # The standards that could be left out, by their numbers among the new ones.
    scored: np.ndarray
    # Their `errors_of` under each method, and under the one that the other folds chose.
    tried: dict[str, np.ndarray]
    errors: np.ndarray


def learns_online(model: Any) -> bool:
    return hasattr(model, "wants_label")


def errors_of(model: Any, X: Any, y: Any) -> np.ndarray:
    """Each row's residuals, or 1 where its class is wrong, with a column a target."""
    return _errors(model.predict(as_input(model, X)), y, is_regressor(model))


def _errors(predicted: np.ndarray, y: Any, numeric: bool) -> np.ndarray:
    predicted = np.reshape(predicted, (len(predicted), -1))
    if numeric:
        return y.reshape(predicted.shape) - predicted
    return (predicted != np.reshape(1 if y is None else y, (-1, 1))).astype(float)


def bias_of(residuals: np.ndarray) -> np.ndarray:
    """Each target's mean; 0 for one without any value."""
    return np.ma.masked_invalid(residuals).mean(axis=0).filled(0)


@dataclass(frozen=True)
class Lesson:
    """A model, and all that its update may learn: training rows, earlier standards, new ones."""

    model: Any
    samples: Dataset
    n_training: int
    # The model's `errors_of` on the new standards, which are the last samples.
    before: np.ndarray
    # Whether the model has learned a label that has been corrected since.
    must_unlearn: bool
    # The method of the model's last refit, and how many of the samples that learned.
    last_refit: tuple[str, int]

    @cached_property
    def _numeric(self) -> bool:
        return is_regressor(self.model)

    @property
    def first_new(self) -> int:
        return len(self.samples.X) - len(self.before)

    @property
    def new(self) -> np.ndarray:
        return np.arange(self.first_new, len(self.samples.X))

    def methods(self, judged: bool) -> list[str]:
        """The first wins a tie, and is taken where no standard can be left out."""
        if learns_online(self.model):
            return ["online"]
        if simca_in(self.model):
            return ["moved", "added"] if judged else ["added"]
        if not self._numeric:
            return ["trusted", "added"]
        if not judged:
            return ["added"]
        last = as_input(self.model, self.samples.X[-1:])
        shifts = not self.must_unlearn and can_shift(self.model, last)
        return ["weighted", "damped", *["bias"] * shifts]

    @property
    def rescans(self) -> np.ndarray:
        """Whether each new standard may be an earlier one, measured again."""
        return self._same_sample[:, self.n_training : self.first_new].sum(axis=1) > 0

    def model_by(self, method: str, new: np.ndarray | None = None, without: Any = ()) -> Any:
        """Updated with the ``new`` standards of these numbers; by default, with all.

        ``without`` are earlier standards to leave out.
        """
        new = np.arange(len(self.before)) if new is None else new
        earlier = np.setdiff1d(np.arange(self.first_new), without)
        rows = np.concatenate([earlier, self.first_new + new])
        if method == "bias":
            return shifted(self.model, bias_of(self.before[new]))
        if method == "online":
            return self._taught(rows, self.must_unlearn or len(without) > 0)
        if method == "moved":
            return moved(self.model, self._X(self.first_new + new))
        if simca_in(self.model):
            return widened(self.model, self.samples.take(rows))
        X = as_input(self.model, self._X(rows))
        return refitted(self.model, X, self._y(rows), self._weights(method, rows))

    def choose(self, units: np.ndarray, usual: str | None) -> Choice:
        """``units`` are left out whole. ``usual`` is the method of the last update."""
        folds = self._folds(self._with_rescans_joined(units))
        methods = self.methods(judged=bool(folds))
        if not folds:
            # A refit must take over from an earlier shift, which the new standards cannot renew.
            refit = {None: methods[0], "bias": "weighted", "moved": "added"}.get(usual, usual)
            return Choice(str(refit), np.zeros(0, int), {}, self.before[:0])
        tried = {}
        for method in methods:
            tried[method] = np.concatenate([self._held_out(method, *fold) for fold in folds])
            if not tried[method].any():
                break
        errors = np.array(list(tried.values()))
        fold_of = np.repeat(range(len(folds)), [len(test) for _, test in folds])
        losses = self._losses(errors)
        by_fold = np.array([losses[:, fold_of == k].sum(axis=1) for k in range(len(folds))])
        others = [np.delete(by_fold, k, axis=0).sum(axis=0).argmin() for k in fold_of]
        return Choice(
            methods[losses.sum(axis=1).argmin()],
            np.concatenate([test for _, test in folds]),
            tried,
            errors[others, np.arange(len(fold_of))],
        )

    def _weights(self, method: str, rows: np.ndarray) -> np.ndarray:
        """A reference value is noisy, so its weight stays moderate. A class label is exact."""
        is_training = rows < self.n_training
        equal = max(1.0, self.n_training / max(1, int(np.sum(~is_training))))
        training, standard = {
            "added": (1, 1),
            "weighted": (1, max(1, equal / 2)),
            "damped": (1 / equal, 1),
            "trusted": (1, 10 * equal),
        }[method]
        return np.where(is_training, training * self.n_training / is_training.sum(), standard)

    def _with_rescans_joined(self, units: np.ndarray) -> np.ndarray:
        if not (self._numeric and len(units)):
            return units
        same = self._same_sample[:, self.first_new :]
        if not (same & (units[:, None] != units)).any():
            return units
        return connected_components(same | (units[:, None] == units), directed=False)[1]

    def _folds(self, units: np.ndarray) -> list[Split]:
        """Of the new standards. A class's last standard is never scored: no update lacks it."""
        if len(np.unique(units)) < 2:
            return []
        y = self._y(self.new)
        if y is None or self._numeric:
            values = np.zeros(len(units)) if y is None else y
            return make_folds(np.nan_to_num(values), False, units, _MOST_FOLDS, 0)
        most = max(len(np.unique(units[y == label])) for label in np.unique(y))
        earlier = self._y(np.arange(self.n_training, self.first_new))
        folds = [
            (train, test[np.isin(y[test], np.concatenate([earlier, y[train]]))])
            for train, test in make_folds(y, True, units, int(np.clip(most, 2, _MOST_FOLDS)), 0)
        ]
        return [(train, test) for train, test in folds if len(test)]

    @cached_property
    def _trial(self) -> tuple[np.ndarray, Any]:
        """The rows that trials may learn, and the model on the positions among them."""
        rows = np.arange(len(self.samples.X))
        if (parts := -(-self.n_training // _MOST_TRIAL_ROWS)) > 1:
            training, standards = np.split(rows, [self.n_training])
            classes = not self._numeric
            y = self._y(training) if classes else np.nan_to_num(self._y(training))
            rows = np.concatenate([make_folds(y, classes, None, parts, 0)[0][1], standards])
        return rows, on_row_numbers(self.model, as_input(self.model, self._X(rows)))

    def _held_out(self, method: str, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        """The errors on the new standards ``test``, after an update with those in ``train``."""
        tested = self.first_new + test
        if method == "bias":
            before = self._before_without_twins(test)
            return before[test] - bias_of(before[train])
        if method == "online" or simca_in(self.model):
            model = self.model_by(method, train, self._twins(test))
            return errors_of(model, self._X(tested), self._y(tested))
        earlier = np.setdiff1d(np.arange(self.first_new), self._twins(test))
        return self._tried(method, np.concatenate([earlier, self.first_new + train]), tested)

    def _tried(self, method: str, learned: np.ndarray, tested: np.ndarray) -> np.ndarray:
        """The errors on the samples ``tested`` of a refit on the samples ``learned``."""
        rows, quick = self._trial
        places = np.flatnonzero(np.isin(rows, learned))
        model = refitted(quick, places, self._y(rows[places]), self._weights(method, rows[places]))
        predicted = model.predict(tested - (len(self.samples.X) - len(rows)))
        return _errors(predicted, self._y(tested), self._numeric)

    def _before_without_twins(self, test: np.ndarray) -> np.ndarray:
        """`before`, but from a model that has not learned the reference values of ``test``."""
        if self.last_refit[1] > self.n_training:
            return self._before_without(self._twins(test))
        return self._before_without_any_twin

    @cached_property
    def _before_without_any_twin(self) -> np.ndarray:
        """The training rows can spare them all at once, so one refit serves every fold."""
        return self._before_without(self._twins(np.arange(len(self.before))))

    def _before_without(self, twins: np.ndarray) -> np.ndarray:
        method, count = self.last_refit
        learned = np.setdiff1d(np.arange(count), twins)
        return self.before if len(learned) == count else self._tried(method, learned, self.new)

    def _twins(self, new: np.ndarray) -> np.ndarray:
        """The training rows and earlier standards that may be other scans of these standards.

        They share their reference values' errors, so a trial that learned them would look too good.
        """
        rows = np.flatnonzero(self._same_sample[new, : self.first_new].any(axis=0))
        training = rows < self.n_training
        return np.concatenate([rows[training][: self.n_training // 2], rows[~training]])

    @cached_property
    def _same_sample(self) -> np.ndarray:
        """A row for each new standard, and a column for each of the samples."""
        new = self.samples.take(self.new)
        same = same_ids(new, self.samples)
        # Files often number their rows alike, and the training rows are many.
        same[:, : self.n_training] = False
        if self._numeric and len(same):
            values = same_values(new, self.samples)
            same |= values & ~is_level(values[:, : self.n_training])
        return same

    def _columns(self) -> np.ndarray:
        return np.asarray(self.samples.y).reshape(len(self.samples.X), -1)

    def _losses(self, errors: np.ndarray) -> np.ndarray:
        """For each method and row. Targets count alike, whatever their units."""
        if not self._numeric:
            return errors[..., 0]
        spread = np.nanstd(self._columns(), axis=0)
        return np.nansum((errors / np.where(spread > 0, spread, 1)) ** 2, axis=2)

    def _taught(self, rows: np.ndarray, forgets: bool) -> Any:
        """An online model goes on from where it is, unless it has a label to forget."""
        if forgets:
            training, rest = np.split(rows, [self.n_training])
            model = clone(self.model)
            model.fit(as_input(self.model, self._X(training)), self._y(training))
        else:
            model, rest = deepcopy(self.model), rows[rows >= self.first_new]
        if len(rest):
            model.partial_fit(as_input(self.model, self._X(rest)), self._y(rest))
        return model

    def _X(self, rows: np.ndarray) -> Any:
        return rows_of(self.samples.X, rows)

    def _y(self, rows: np.ndarray) -> Any:
        return None if self.samples.y is None else self.samples.y[rows]
