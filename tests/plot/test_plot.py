import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import confusion_matrix

import swarmfit as sf
from swarmfit import plot
from tests.simulated import curves, drifting, spectra

X, y = spectra(40, 30)
AXIS = np.linspace(900, 1700, 30)


@pytest.fixture
def ax():
    figure = Figure()
    yield figure.subplots()
    figure.draw_without_rendering()


def drawn(ax):
    """The heights of the lines of a collection, in any order."""
    return sorted(line[:, 1].tolist() for line in ax.collections[0].get_segments())


def test_spectra_keep_awkward_labels_as_text(ax):
    names = np.array(["_blank", r"$\oil$", "=A1"])
    assert plot.spectra(X, names[y], axis=AXIS, ax=ax) is ax
    assert drawn(ax) == sorted(X.tolist())
    assert_allclose(ax.collections[0].get_segments()[0][:, 0], AXIS)
    assert [t.get_text() for t in ax.get_legend().get_texts()] == [r"\$\oil\$", "=A1", "_blank"]


def test_before_and_after():
    before, after = plot.preprocessing(X, sf.SNV(), X[:, 0], ax=Figure().subplots(2))
    assert (drawn(before), drawn(after)) == (
        sorted(X.tolist()),
        sorted(sf.SNV().transform(X).tolist()),
    )


def test_sensor_curves_of_many_recordings_or_one(ax):
    series, labels = curves(8, 12, 3)
    ragged = [x[: 5 + i] for i, x in enumerate(series)]
    plot.sensor_curves(ragged, labels, sensor=2, rate=10, ax=ax)
    assert drawn(ax) == sorted(x[:, 2].tolist() for x in ragged)
    assert ax.get_xlim() == pytest.approx((0, 1.1))
    assert drawn(plot.sensor_curves(series[0], ax=Figure().subplots())) == sorted(
        series[0].T.tolist()
    )


def test_pca_scores(ax):
    U, s, _ = np.linalg.svd(X - X.mean(axis=0))
    points = plot.pca_scores(X, y, ax=ax).collections[0].get_offsets()
    assert_allclose(np.abs(points), np.abs(U[:, :2] * s[:2]), atol=1e-8)


def test_convergence_and_loss(ax):
    sphere = sf.functions.Sphere(3)
    runs = {
        m: sf.minimize(sphere, sphere.bounds, method=m, max_evals=900, rng=0)
        for m in ("pso", "abc")
    }
    plot.convergence(runs, ax=ax)
    assert_array_equal(
        ax.lines[1].get_xydata(), np.c_[runs["abc"].history_nfev, runs["abc"].history]
    )
    assert ax.get_yscale() == "log"
    model = sf.RNNClassifier(epochs=9, population=4, early_stopping=True).fit(*curves(30, 5, 2))
    lines = plot.loss_curve(model, ax=Figure().subplots()).lines
    assert_array_equal(
        [line.get_ydata() for line in lines], [model.loss_curve_, model.validation_loss_curve_]
    )
    with pytest.raises(ValueError, match="holds no history"):
        plot.convergence(sf.SNV(), ax=ax)


def test_cars(ax):
    cars = sf.CARS(9).fit(X, y)
    assert_array_equal(plot.cars_path(cars, ax=ax).lines[0].get_ydata(), cars.rmsecv_)
    marks = plot.cars_wavelengths(cars, X, axis=AXIS, ax=Figure().subplots()).lines[1]
    assert_array_equal(marks.get_xdata(), AXIS[cars.get_support()])


def test_confusion_matrix(ax):
    expected = confusion_matrix(y, np.roll(y, 1))
    for cell in plot.confusion_matrix(y, np.roll(y, 1), ax=ax).texts:
        assert int(cell.get_text()) == expected[cell.get_position()[::-1]]
    assert len(ax.texts) == np.count_nonzero(expected)


def test_predicted_against_measured(ax):
    plot.predicted_vs_measured([1, 2, 4], [2, 3, 5], ax=ax)
    assert_array_equal(ax.collections[0].get_offsets(), [[1, 2], [2, 3], [4, 5]])
    assert ax.get_title().startswith("RMSEP 1,")


def test_residuals_and_influence_name_rows_without_overlap(ax):
    names = {1: "$b$", 2: "c" * 99}
    plot.residuals([1, 2, 2], [2, 5, 5], ["x", "y", "y"], names, ax=ax)
    assert [line.get_xydata().tolist() for line in ax.lines[1:]] == [[[5, -3]] * 2, [[2, -1]]]
    first, second = ax.texts
    assert (first.get_text(), len(second.get_text())) == (r"\$b\$", 28)
    assert not first.get_window_extent().overlaps(second.get_window_extent())
    other = plot.influence([[0.5, 0.2], [0.1, 500]], ax=Figure().subplots())
    assert other.lines[-1].get_xydata().tolist() == [[0.5, 0.2], [0.1, 500]]
    assert (other.get_xscale(), other.get_yscale()) == ("linear", "symlog")


def test_rmsecv_by_components(ax):
    curve, mark = plot.rmsecv_by_components([[3.0], [1.0], [2.0]], 2, ax=ax).lines
    assert curve.get_xydata().tolist() == [[1, 3], [2, 1], [3, 2]]
    assert mark.get_xydata().tolist() == [[2, 1]]


def test_values_by_column_are_a_line_or_the_largest_bars(ax):
    values = np.arange(30) * (-1) ** np.arange(30)
    line = plot.by_column(values, axis=AXIS, ax=Figure().subplots()).lines[0]
    assert_array_equal(line.get_xydata(), np.c_[AXIS, values])
    plot.by_column(values, names=range(30), ax=ax)
    bars = {
        int(t.get_text()): b.get_height()
        for t, b in zip(ax.get_xticklabels(), ax.patches, strict=True)
    }
    assert bars == {k: values[k] for k in range(6, 30)}


@pytest.mark.parametrize(
    ("draw", "arguments"),
    [
        (plot.residuals, ([1, 2], [1])),
        (plot.residuals, ([1, 2], [1, 2], ["a"])),
        (plot.influence, ([1, 2],)),
        (plot.rmsecv_by_components, ([1, 2], 3)),
        (plot.by_column, ([[1, 2]],)),
    ],
)
def test_diagnostics_refuse_other_shapes(ax, draw, arguments):
    with pytest.raises(ValueError, match=r"got|shape"):
        draw(*arguments, ax=ax)


def test_drift_accuracy(ax):
    result = sf.replay_drift(sf.ODHSClassifier(), *drifting(600))
    lines = plot.drift_accuracy(result, ax=ax).lines
    assert_array_equal([line.get_ydata() for line in lines], list(result.accuracy.values()))


def test_the_ecdf_on_cocos_targets_draws_rows_without_curves_at_their_end(ax):
    runs = sf.sweep(sf.functions.Sphere(4), ["pso", "random"], 1, max_evals=400).assign(
        fun=[0.9e-3, 90],
        curve_nfev=[np.array([40, 400]), None],
        curve_fun=[np.array([9, 0.9e-3]), None],
    )
    ours, bare = plot.sweep_ecdf(runs, targets="coco", ax=ax).lines
    assert_allclose(ours.get_xdata()[[0, -1]], [10, 100])
    assert_allclose(ours.get_ydata()[[0, -2, -1]] * 51, [6, 6, 26])
    assert_allclose(bare.get_ydata()[[-2, -1]] * 51, [0, 1])
    bare = runs.drop(columns=["curve_nfev", "curve_fun", "nfev", "optimum"])
    assert plot.sweep_ecdf(bare, ax=Figure().subplots()).lines[0].get_ydata()[-1] == 1
    with pytest.raises(ValueError, match=r"need the optimum of 'Sphere\(4\)'"):
        plot.sweep_ecdf(bare, targets="coco", ax=ax)


def test_pictures_of_one_problem_show_the_error(ax):
    problem = sf.Problem(lambda x: x @ x + 300, [(-1, 1)] * 2, optimum=300)
    runs = sf.sweep(problem, "pso", 1, max_evals=99)
    line = plot.sweep_convergence(runs, ax=ax).lines[0]
    assert line.get_ydata()[-1] == runs["fun"][0] - 300


def test_the_critical_difference_diagram_joins_close_ranks(ax):
    runs = sf.sweep(sf.functions.Sphere(2), ["pso", "abc", "gwo", "ngo"], 14, max_evals=5)
    found = sf.compare(runs.assign(fun=np.repeat([1, 2, 3, 4], 14)))
    bars = [line for line in plot.critical_difference(found, ax=ax).lines if line.get_lw() == 4]
    assert [list(bar.get_xdata()) for bar in bars] == [[1, 2], [2, 3], [3, 4]]


def test_sweep_pictures(ax):
    problems = {"a": sf.functions.Sphere(4), "b": sf.functions.Ackley(4)}
    results = sf.sweep(problems, ["pso", "random"], 5, max_evals=2000)
    finals = results[results.problem == "a"].groupby("method").fun.median().tolist()
    lines = plot.sweep_convergence(results, "a", ax=ax).lines
    assert_allclose([line.get_ydata()[-1] for line in lines], finals)
    boxes = plot.sweep_boxes(results, "a", ax=Figure().subplots())
    assert set(finals) <= {line.get_ydata()[0] for line in boxes.lines if len(line.get_ydata())}
    pso, blind = (
        line.get_ydata() for line in plot.sweep_ecdf(results, ax=Figure().subplots()).lines
    )
    assert (np.diff(pso) >= 0).all()
    assert (pso[-1], blind[-1]) == pytest.approx((0.75, 0.25), abs=0.05)
    with pytest.raises(ValueError, match=r"problem must be one of \['a', 'b'\]"):
        plot.sweep_boxes(results, ax=ax)


def test_a_front_of_two_objectives(ax):
    result = sf.pareto(lambda x: (x[0], 1 - x[0]), [(0, 1)], max_evals=30, rng=0)
    assert plot.pareto_front(result, ["$ a kg", "error"], ax=ax) is ax
    assert_array_equal(ax.collections[0].get_offsets(), result.fun)
    assert (ax.get_xlabel(), ax.get_legend()) == (r"\$ a kg", None)


def test_fronts_of_more_objectives_share_their_axes(ax):
    plot.pareto_front({"a": [[0, 10, 7], [1, 30, 7], [np.nan, 0, 0]], "b": [[2, 20, 7]]}, ax=ax)
    assert drawn(ax) == [[0, 0, 0], [0.5, 1, 0]]
    assert [label.get_text() for label in ax.get_legend().get_texts()] == ["a", "b"]
    with pytest.raises(ValueError, match="same two or more objectives"):
        plot.pareto_front({"a": [[1, 2]], "b": [[1, 2, 3]]}, ax=ax)
