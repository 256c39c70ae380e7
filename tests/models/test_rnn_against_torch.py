import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import swarmfit as sf
from tests.simulated import curves

torch = pytest.importorskip("torch")
reference = pytest.importorskip("tests.reference.rnn")
pytestmark = pytest.mark.kernel
CELLS = ["relu", "tanh", "lstm"]


@pytest.mark.parametrize("cell", CELLS)
@given(
    count=st.integers(1, 70),
    longest=st.integers(1, 25),
    sensors=st.integers(1, 13),
    hidden=st.integers(1, 35),
    classes=st.integers(2, 14),
)
@example(count=5, longest=300, sensors=7, hidden=64, classes=4)
def test_loss_and_gradient_are_autograd_s(cell, count, longest, sensors, hidden, classes):
    rng = np.random.default_rng(count)
    X = [rng.normal(size=(n, sensors)) for n in rng.integers(1, longest + 1, count)]
    y = rng.integers(classes, size=count)
    size = reference.weight_count(sensors, hidden, classes, cell)
    weights = rng.normal(0, 0.7 / np.sqrt(hidden), (2, size))
    flat = torch.tensor(weights[1], requires_grad=True)
    expected = reference.loss(flat, X, y, hidden, classes, cell)
    expected.backward()
    ours = sf.rnn_loss(weights, X, y, hidden_size=hidden, cell=cell)
    assert ours[1] == pytest.approx(expected.item(), rel=1e-5, abs=1e-6)
    loss = sf.RNNLoss(X, y, hidden_size=hidden, cell=cell, n_classes=classes)
    assert_allclose(loss.gradient(weights[1]), flat.grad, atol=2e-5 * flat.grad.abs().max() + 1e-7)


@pytest.mark.parametrize("cell", CELLS)
@pytest.mark.parametrize("optimizer", ["adam", "sgd"])
def test_training_takes_torch_s_steps(cell, optimizer):
    X, y = curves(300, 6, 3)
    start = np.random.default_rng(0).normal(0, 0.3, reference.weight_count(3, 5, 4, cell))
    decay = 0.1 if optimizer == "adam" else 0
    model = sf.RNNClassifier(5, cell, start, epochs=12, batch_size=300, optimizer=optimizer)
    model.set_params(learning_rate=0.02, clip_norm=0.2, weight_decay=decay).fit(X, y)

    flat = torch.tensor(start, requires_grad=True)
    adam, sgd = (
        torch.optim.AdamW([flat], 0.02, weight_decay=0.1),
        torch.optim.SGD([flat], 0.02, 0.9),
    )
    descent = adam if optimizer == "adam" else sgd
    schedule, losses = torch.optim.lr_scheduler.CosineAnnealingLR(descent, 12), []
    for _ in range(12):
        descent.zero_grad()
        loss = reference.loss(flat, (X - X.mean((0, 1))) / X.std((0, 1)), y, 5, 4, cell)
        loss.backward()
        torch.nn.utils.clip_grad_norm_([flat], 0.2)
        descent.step()
        schedule.step()
        losses.append(loss.item())
    assert_allclose(model.loss_curve_, losses, rtol=1e-4)
    assert_allclose(model.weights_, flat.detach(), atol=2e-4)


@pytest.mark.parametrize("cell", CELLS)
def test_to_torch_and_back(cell):
    X, y = curves(40, 12, 3)
    model = sf.RNNClassifier(9, cell, None, epochs=9, random_state=0)
    model.fit(torch.tensor(X, requires_grad=True), torch.tensor(y))
    before = torch.get_rng_state()
    module = model.to_torch()
    assert torch.equal(torch.get_rng_state(), before)
    assert_allclose(module(torch.tensor(X)).detach(), model.decision_function(X), atol=1e-4)
    lengths = 1 + np.arange(40) % 12
    ragged = model.decision_function([x[:n] for x, n in zip(X, lengths, strict=True)])
    assert_allclose(module(torch.tensor(X), torch.tensor(lengths)).detach(), ragged, atol=1e-4)
    assert_array_equal(sf.RNNClassifier.from_torch(module).predict_proba(X), model.predict_proba(X))


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("layer", [torch.nn.RNN, torch.nn.LSTM])
def test_from_somebody_s_own_layers(layer, bias):
    torch.manual_seed(0)
    rnn, linear = layer(3, 6, bias=bias, batch_first=True), torch.nn.Linear(6, 3, bias=bias)
    X = torch.randn(9, 5, 3)
    model = sf.RNNClassifier.from_torch((rnn, linear), classes=["a", "b", "c"])
    assert_allclose(model.decision_function(X), linear(rnn(X)[0][:, -1]).detach(), atol=1e-5)


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ((torch.nn.GRU(2, 3), torch.nn.Linear(3, 2)), "got GRU, Linear"),
        ((torch.nn.RNN(2, 3, 2), torch.nn.Linear(3, 2)), "only one plain layer"),
        ((torch.nn.RNN(2, 3), torch.nn.Linear(6, 2)), "does not take the 3 units"),
    ],
)
def test_other_modules_are_refused(layers, message):
    with pytest.raises(ValueError, match=message):
        sf.RNNClassifier.from_torch(layers)


@pytest.mark.parametrize("bias", [True, False])
def test_a_head_of_one_logit_stands_for_two_classes(bias):
    torch.manual_seed(0)
    layer, head = torch.nn.LSTM(3, 5, batch_first=True), torch.nn.Linear(5, 1, bias=bias)
    X = 5 * torch.randn(200, 6, 3)
    with torch.no_grad():
        head.weight *= 20
        logit = head(layer(X)[0][:, -1])[:, 0]
    model = sf.RNNClassifier.from_torch((layer, head), ["fresh", "stale"])
    assert 0 < (logit > 0).sum() < len(X)
    assert_array_equal(model.predict(X), np.where(logit > 0, "stale", "fresh"))
    assert_allclose(model.predict_proba(X)[:, 1], logit.sigmoid(), atol=1e-5)
    assert_allclose(model.decision_function(X), logit, atol=1e-4)
