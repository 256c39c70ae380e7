"""Pictures. Each function draws on ``ax``, or on a new figure if there is none, and returns it."""

from ._data import pca_scores, preprocessing, sensor_curves, spectra
from ._diagnostics import acceptance, by_column, influence, residuals, rmsecv_by_components
from ._fitting import cars_path, cars_wavelengths, convergence, loss_curve
from ._fronts import pareto_front
from ._results import confusion_matrix, drift_accuracy, predicted_vs_measured
from ._sweeps import critical_difference, sweep_boxes, sweep_convergence, sweep_ecdf

__all__ = [
    "acceptance",
    "by_column",
    "cars_path",
    "cars_wavelengths",
    "confusion_matrix",
    "convergence",
    "critical_difference",
    "drift_accuracy",
    "influence",
    "loss_curve",
    "pareto_front",
    "pca_scores",
    "predicted_vs_measured",
    "preprocessing",
    "residuals",
    "rmsecv_by_components",
    "sensor_curves",
    "spectra",
    "sweep_boxes",
    "sweep_convergence",
    "sweep_ecdf",
]
