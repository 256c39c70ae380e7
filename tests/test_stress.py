"""Odd shapes, types and values, through the public names and straight into the bindings.

Any outcome is allowed but a wrong kind of error, a silent NaN, or the end of the interpreter.
"""

import contextlib
import subprocess
import sys
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from sklearn.base import clone

import swarmfit as sf
from swarmfit import _core
from swarmfit._input import Targets
from tests.simulated import blobs, curves
from tests.steps import native_steps
from tests.test_estimators import STEPS, output

ODD = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.1,
    2.0,
    7.0,
    5e-324,
    1e-160,
    1e8,
    1e140,
    -1e140,
    1e308,
    np.inf,
    np.nan,
]
odd_numbers = st.sampled_from(ODD)
finite_numbers = st.sampled_from(ODD[:12])
odd_settings = st.sampled_from(
    [*ODD, -3, 2**62, None, "", "auto", True, [], [1.0], [[2]], {}, b"x"]
)
odd_shapes = array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=5)
odd_arrays = st.one_of(
    arrays(float, odd_shapes, elements=odd_numbers),
    arrays(np.int64, odd_shapes, elements=st.sampled_from([0, 1, 2, 3, -1, 2**40, -(2**63)])),
    arrays(st.sampled_from([np.float32, np.uint8, bool, "U1"]), odd_shapes),
)
each_step = pytest.mark.parametrize("step", STEPS, ids=repr)


@contextlib.contextmanager
def refusal_or_result():
    errors = ValueError, TypeError, MemoryError, IndexError, RuntimeError
    with contextlib.suppress(*errors), warnings.catch_warnings(action="ignore"):
        yield


@each_step
@settings(max_examples=60)
@given(X=arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=11), elements=finite_numbers))
def test_finite_input_gives_finite_output_or_an_error(step, X):
    with contextlib.suppress(ValueError), warnings.catch_warnings(action="ignore"):
        step = clone(step).set_params(**({"max_iter": 999} if hasattr(step, "max_iter") else {}))
        result = output(step.fit(X, np.arange(len(X)) % 3), X[::-1, ::-1])
        assert np.isfinite(result).all()


@each_step
@settings(max_examples=60)
@given(data=st.data())
def test_odd_parameters(step, data):
    name = data.draw(st.sampled_from(sorted(set(step.get_params()) - {"max_evals", "tol"})))
    X, y = blobs(12, 7)
    with refusal_or_result():
        model = clone(step).set_params(**{name: data.draw(odd_settings)})
        assert len(output(model.fit(X + 9, y), X + 9)) == 12


@each_step
@given(data=st.data())
def test_a_step_s_bindings_with_odd_arrays_and_damaged_state(step, data):
    X, y = blobs(12, 7)
    fitted = clone(step).fit(X + 9, y)
    parameters, state = fitted._fitted()
    native = _core.steps.Step(step._step, parameters)
    with refusal_or_result():
        native.fit(data.draw(odd_arrays), [data.draw(odd_arrays) for _ in range(4)], 2)
    with refusal_or_result():
        native.fit(X, Targets(labels=data.draw(odd_arrays)).arrays, 2)
    for name, array in state.items():
        garbled = arrays(float, array.shape, elements=odd_numbers)
        damaged = state | {name: data.draw(st.one_of(garbled, odd_arrays))}
        for work in (native.apply, native.probabilities):
            with refusal_or_result():
                assert len(work(damaged, X + 9, 2)) == 12


def valid_calls():
    """Each other binding with arguments that work, for the test to spoil one at a time."""
    X, y = blobs(12, 3)
    series, labels = curves(4, 3, 3)
    shape, flat = _core.rnn.Shape(3, 2, 4, "lstm"), np.zeros(60)
    recordings = series.reshape(-1, 3), np.full(4, 3), labels
    trainer = sf.RNNClassifier(epochs=2, learning_rate=0.1)._trainer(None)
    odhs = sf.ODHSClassifier().fit(X, y)
    members, held = _core.drift.MemberModel(odhs._fitted_settings), odhs.state_
    first = odhs._members[0]
    template = _core.search.StepTemplate(
        "kelm_classifier", sf.KELMClassifier()._settings(Targets()), []
    )
    table = sf.optimize.Space([sf.Real(1, 2), sf.Integer(0, 3)]).table

    def cross_validate(X, labels, train, test, points):
        slots = [_core.search.Slot([template, template], 0)]
        folds = _core.search.CrossValidation(
            X, False, Targets(labels).arrays, [(train, test)], slots, ["accuracy"], 1, [], [], []
        )
        return _core.search.Trials(folds, []).evaluate(points, 2)

    def transform_curves(values, lengths, pair):
        held = _core.enose.Curves(values, lengths)
        steps = native_steps(recordings=True)
        return held.as_floats(pair, 2), held.packed(), [step.fit_transform(held) for step in steps]

    def cross_validate_packed(packed, train, test):
        flatten = _core.search.StepTemplate("flatten", {"steps": None}, [])
        slots = [_core.search.Slot([each], None) for each in (flatten, template)]
        folds = _core.search.CrossValidation(
            packed,
            True,
            Targets(labels).arrays,
            [(train, test)],
            slots,
            ["accuracy"],
            1,
            [],
            [],
            [],
        )
        return _core.search.Trials(folds, []).evaluate(np.zeros((1, 1)), 2)

    def run(table, values):
        started = _core.swarm.Run(table, "abc", {}, 4, 40, None, None, None, [], False, 0, 1, None)
        return started.ask(), started.tell(values), started.ask(), started.outcome()

    def consult(slots, classes, coefficients, rows, order, X):
        member = first | {"support_slots": slots, "classes": classes, "dual_coef": coefficients}
        return members.consult([member], rows, order, X, 3, 2, 2)

    def retrain(distances, labels, slots, old_slots, fresh):
        return members.train(distances, labels, slots, first | {"slots": old_slots}, fresh, 2)

    def choose(each, together, pool):
        return odhs._query_rule().choose(pool, _core.drift.Doubt(each, together), [0.5] * 4)

    return {
        "softmax": (lambda scores: _core.steps.softmax(scores, 1), X),
        "number_classes": (_core.steps.number_classes, y),
        "curves": (transform_curves, *recordings[:2], np.ones((2, 3))),
        "packed": (
            cross_validate_packed,
            _core.enose.borrow(series).packed(),
            np.arange(4),
            np.arange(2),
        ),
        "borrow": (lambda *parts: [_core.enose.borrow(x) for x in (*parts, [*parts])], series, X),
        "fit_temperature": (_core.steps.fit_temperature, X, y),
        "pls_by_components": (
            lambda *parts: _core.spectra.pls_by_components(*parts, 2, 2),
            X,
            X[:, :1],
            np.array([0, 5, 12]),
        ),
        "kennard_stone": (lambda X: _core.spectra.kennard_stone(X, 2, 2), X),
        "leave_one_out": (
            lambda X, y, s: _core.grnn.leave_one_out(X, Targets(y).arrays, True, s, 2),
            X,
            y,
            np.ones((4, 1)),
        ),
        "logits": (lambda w, *parts: _core.rnn.logits(shape, w, parts, 2), flat, *recordings),
        "loss": (
            lambda w, *parts: _core.rnn.Loss(shape, parts, 2).evaluate(w, 2),
            flat[None],
            *recordings,
        ),
        "gradient": (
            lambda w, *parts: _core.rnn.Loss(shape, parts, 2).gradient(w),
            flat,
            *recordings,
        ),
        "train": (
            lambda w, *parts: trainer.train(shape, w, parts, 3, 0, None, 2),
            flat,
            *recordings,
        ),
        "cross_validate": (cross_validate, X, y, np.arange(8), np.arange(8, 12), np.ones((2, 1))),
        "run": (run, table, np.ones((4, 1))),
        "function": (lambda x: _core.swarm.TestFunction("Levy", 3, 1, True).evaluate(x, 2), X),
        "distances": (
            lambda *parts: _core.drift.update_distances(*parts, 2),
            X,
            np.arange(2),
            np.zeros((12, 12)),
        ),
        "consult": (
            consult,
            first["support_slots"],
            first["classes"],
            first["dual_coef"],
            held["rows"],
            held["order"],
            X,
        ),
        "retrain": (
            retrain,
            held["distances"],
            held["labels"],
            held["order"],
            first["slots"],
            np.arange(2),
        ),
        "choose": (choose, np.full((12, 3), 1 / 3), np.full((4, 3), 1 / 3), X[:4]),
    }


CALLS = valid_calls()


@pytest.mark.parametrize("name", CALLS)
@settings(max_examples=150)
@given(data=st.data())
def test_the_other_bindings_with_one_odd_argument(name, data):
    call, *arguments = CALLS[name]
    call(*(argument.copy() for argument in arguments))
    spoiled = data.draw(st.integers(0, len(arguments) - 1))
    garbled = arrays(float, arguments[spoiled].shape, elements=odd_numbers)
    arguments[spoiled] = data.draw(st.one_of(garbled, odd_arrays))
    with refusal_or_result():
        call(*arguments)


def test_recordings_with_too_few_labels_are_refused():
    logits, *arguments, labels = CALLS["logits"]
    with pytest.raises(ValueError, match="inconsistent numbers of samples: 4 and 2"):
        logits(*arguments, labels[:2])


UNDER_A_CAP = """
import resource, time, numpy as np, swarmfit as sf
X, y = np.zeros((40_000, 2)), np.arange(40_000) % 2
wide, series = np.zeros((4, 40_000)), np.zeros((4, 50_000, 1))
search = sf.SwarmSearchCV(sf.KELMClassifier(), {"C": [1]}, n_jobs=1)
models = sf.KELMClassifier(), sf.OLDA(), sf.RNNClassifier(1000, init=None), sf.ODHSClassifier()
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**30, -1))
for call in (
    lambda: models[0].fit(X, y),
    lambda: search.fit(X, y),
    lambda: models[1].fit(wide, y[:4]),
    lambda: models[3].fit(X, y),
    lambda: sf.RNNLoss(series, y[:4], hidden_size=1000).gradient(np.zeros(1_004_002)),
    lambda: sf.minimize(sum, [(0, 1)] * 1000, population=10**6, max_evals=10**7),
    lambda: sf.functions.Sphere(30_000, rotated=True),
):
    start = time.process_time()
    try:
        call()
    except (MemoryError, ValueError) as error:
        print(time.process_time() - start, error)
"""

REPEATED_FITS = """
import numpy as np, swarmfit as sf
X, y = np.random.default_rng(0).random((12, 9)), np.arange(12) % 2
sphere = sf.functions.Sphere(3)
models = [sf.KELMClassifier(), sf.SVMClassifier(probability=True), sf.GRNNClassifier(), sf.PLS(),
          sf.CARS(2), sf.OLDA(), sf.MSC(), sf.ODHSClassifier()]
def repeat(count):
    for _ in range(count):
        for model in models:
            getattr(model.fit(X, y), "predict" if hasattr(model, "predict") else "transform")(X)
        sf.RNNClassifier(2, epochs=1, population=2, init_iterations=1).fit(X.reshape(12, 3, 3), y)
        sf.minimize(sphere, sphere.bounds, max_evals=20)
    return int(open("/proc/self/statm").read().split()[1]) * 4096
before = repeat(100)
print(repeat(1000) - before)
"""


@pytest.mark.native_memory
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_sizes_that_cannot_fit_are_refused_quickly_under_a_memory_cap():
    lines = subprocess.check_output([sys.executable, "-c", UNDER_A_CAP], text=True).splitlines()
    assert len(lines) == 7
    for line in lines:
        seconds, message = line.split(" ", 1)
        assert float(seconds) < 2
        assert "GB" in message or "limit" in message


@pytest.mark.native_memory
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_stays_flat_over_ten_thousand_fits():
    assert int(subprocess.check_output([sys.executable, "-c", REPEATED_FITS])) < 1 << 20
