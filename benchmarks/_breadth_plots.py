"""Pictures, drawn to pixels, beside the usual few lines of Matplotlib. A size counts rows."""

from functools import partial

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from sklearn import metrics
from sklearn.decomposition import PCA

import swarmfit as sf
from tests.simulated import curves, spectra

from ._breadth_case import Case


def rendered(draw):
    """The share of the pixels that ``draw(ax=...)`` colours."""
    canvas = FigureCanvasAgg(figure := Figure())
    draw(ax=figure.subplots())
    canvas.draw()
    return np.mean(np.asarray(canvas.buffer_rgba())[::3, ::3, 0] < 250)


def lines(rows, y, ax):
    for label in np.unique(y):
        ax.plot(rows[y == label].T, color=f"C{label}", linewidth=0.7)[0].set_label(str(label))
    ax.legend(loc="upper left")


def of_spectra(rows):
    X, y = spectra(rows, 111)
    return partial(sf.plot.spectra, X, y), partial(lines, X, y)


def of_curves(count):
    X, y = curves(count, 60, 3)
    return partial(sf.plot.sensor_curves, X, y), partial(lines, X[..., 0], y)


def of_scores(rows):
    X, y = spectra(rows, 111)

    def peer(ax):
        points = ax.scatter(*PCA(2).fit_transform(X).T, c=y)
        ax.legend(*points.legend_elements(), loc="upper left")

    return partial(sf.plot.pca_scores, X, y), peer


def of_classes(rows):
    y = np.random.default_rng(0).integers(9, size=(2, rows))
    peer = partial(metrics.ConfusionMatrixDisplay.from_predictions, *y, colorbar=False)
    return partial(sf.plot.confusion_matrix, *y), peer


def of_numbers(draw, kind, rows):
    y = np.random.default_rng(0).normal(size=(2, rows))
    peer = metrics.PredictionErrorDisplay.from_predictions
    return partial(draw, *y), partial(peer, *y, kind=kind, subsample=None)


def of_runs(seeds):
    runs = sf.sweep(sf.functions.Sphere(7), ["pso", "gwo", "abc"], seeds, max_evals=600)

    def peer(ax):
        for name, own in runs.groupby("method"):
            low, middle, high = np.quantile(np.stack(own["curve_fun"]), [0.25, 0.5, 0.75], axis=0)
            ax.plot(own["curve_nfev"].iloc[0], middle, label=name)
            ax.fill_between(own["curve_nfev"].iloc[0], low, high, alpha=0.2)
        ax.set_yscale("log")
        ax.legend(loc="upper right")

    return partial(sf.plot.sweep_convergence, runs), peer


def cases():
    def build(pair, size):
        return [partial(rendered, draw) for draw in pair(size)]

    def both_draw(*shares):
        return min(shares) > 0.01

    measured = partial(of_numbers, sf.plot.predicted_vs_measured, "actual_vs_predicted")
    residuals = partial(of_numbers, sf.plot.residuals, "residual_vs_predicted")
    for name, peer, usual, pair in (
        ("spectra", "Matplotlib", 200, of_spectra),
        ("sensor_curves", "Matplotlib", 200, of_curves),
        ("pca_scores", "Matplotlib", 1000, of_scores),
        ("confusion_matrix", "scikit-learn", 1000, of_classes),
        ("predicted_vs_measured", "scikit-learn", 1000, measured),
        ("residuals", "scikit-learn", 1000, residuals),
        ("sweep_convergence", "Matplotlib", 30, of_runs),
    ):
        yield Case(f"plot {name}", peer, usual, partial(build, pair), both_draw)
