"""However a table lies in memory, the answer is that of its contiguous float64 copy."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

import swarmfit as sf

pytestmark = pytest.mark.kernel

FORMS = {
    "Fortran": np.asfortranarray,
    "every other column": lambda X: np.repeat(X, 2, axis=1)[:, ::2],
    "less a column": lambda X: np.c_[X, X[:, :1] * np.nan][:, :-1],
    "backwards": lambda X: X[::-1, ::-1].copy()[::-1, ::-1],
    "big-endian": lambda X: X.astype(">f8"),
    "packed records": lambda X: np.array(
        [(0, row) for row in X], [("flag", "i1"), ("x", "f8", X.shape[1:])]
    )["x"],
    "named frame": lambda X: pd.DataFrame(X).add_prefix("nm"),
    "whole numbers in a frame": lambda X: pd.DataFrame(X.astype(int)),
}
STEPS = [
    sf.SNV(),
    sf.MSC(),
    sf.Derivative(3),
    sf.Standardize(),
    sf.Absorbance(),
    sf.PLS(),
    sf.LDA(),
]
MODELS = [sf.KELMRegressor(), sf.SVMClassifier(), sf.GRNNRegressor(900.0), sf.PLSRegressor()]


def table(rows, columns):
    return np.random.default_rng(0).integers(1, 999, (rows, columns)) * 1.0, np.arange(rows) % 3


def answers(model, X, y):
    model = clone(model)
    return model.fit_transform(X, y) if hasattr(model, "transform") else model.fit(X, y).predict(X)


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
@pytest.mark.parametrize("shape", [(7, 3), (45, 19), (77, 1003)])
def test_any_layout(form, shape):
    X, y = table(*shape)
    for model in STEPS + MODELS:
        assert_allclose(answers(model, form(X), y), answers(model, X, y), rtol=1e-9, atol=1e-9)


@pytest.mark.parametrize("order", "CF")
def test_float32_is_widened_exactly_and_a_bad_value_is_placed(order):
    X, y = table(77, 1003)
    narrow = X.astype(np.float32, order)
    for step in STEPS:
        assert_array_equal(answers(step, narrow, y), answers(step, X, y))
    narrow[70, 5] = np.nan
    for call in (sf.SNV().fit, sf.SNV().fit_transform, sf.MSC().fit):
        with pytest.raises(ValueError, match="NaN at row 70, column 5"):
            call(narrow)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("model", [sf.PLS(), sf.PLS(14), sf.LDA(), sf.PLSRegressor()], ids=repr)
def test_a_projection_reads_columns_where_they_lie(model, dtype):
    X, y = table(301, 77)
    fitted = clone(model).fit(X, X[:, :5] if isinstance(model, sf.PLSRegressor) else y)
    answer = getattr(fitted, "transform", None) or fitted.predict
    columns = np.asfortranarray(X, dtype)
    assert_allclose(answer(columns[:, ::-1].copy("F")[:, ::-1]), answer(X), atol=1e-9)
    columns[299, 76] = np.inf
    with pytest.raises(ValueError, match="infinity at row 299, column 76"):
        answer(columns)


@pytest.mark.parametrize("names", [[-3, 0, 9], [-(2**63), 5, 2**63 - 1], np.int8([-128, 1, 127])])
def test_integer_classes_keep_their_values_and_type(names):
    X, y = table(30, 4)
    labels = np.asarray(names)[2 - y]
    model = sf.GRNNClassifier(0.01).fit(X, labels)
    assert_array_equal(model.classes_, names, strict=True)
    assert_array_equal(model.predict(X), labels, strict=True)


def test_absorbance_is_exact_to_rounding_over_the_whole_range():
    near_one = 1 + np.outer([-1, 1], np.geomspace(1e-16, 0.9, 5000)).ravel()
    X = np.r_[np.geomspace(5e-324, 1e149, 20_000), near_one, 1][None]
    assert_allclose(sf.Absorbance().transform(X), -np.log10(X), rtol=2e-15)


@pytest.mark.parametrize("step", [sf.OLDA(4, ridge=1e-3), sf.OLDA(), sf.LDA(ridge=1e-3)], ids=repr)
def test_wide_discriminants_equal_those_of_the_rows_repeated(step):
    X, y = table(21, 90)
    tall = clone(step).fit(np.tile(X, (5, 1)), np.tile(y, 5)).components_
    wide = clone(step).fit(X, y).components_
    assert_allclose(
        wide * np.sign((wide * tall).sum(axis=1))[:, None], tall, atol=1e-4 * tall.max()
    )
