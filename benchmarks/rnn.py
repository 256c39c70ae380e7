"""The RNN beside JAX and torch, on simulated standardised recordings of 7 sensors and 4 classes."""

from functools import partial

import numpy as np

import swarmfit as sf
from tests.simulated import curves

from .harness import Peer, Speed, Threads, close

SENSORS, CLASSES, BATCH = 7, 4, 32


def problem(hidden=20, steps=60, cell="relu", population=100, count=500):
    X, y = curves(count, steps, SENSORS, CLASSES)
    X = ((X - X.mean((0, 1))) / X.std((0, 1))).astype(np.float32)
    box = sf.RNNLoss(X, y, hidden_size=hidden, cell=cell).bounds
    weights = np.random.default_rng(0).uniform(*box.T, (population, len(box)))
    return X, y, weights.astype(np.float32)


def split(flat, hidden, cell="relu"):
    """U, W, V, b_h, b_y, of one weight vector or of each of many."""
    units = hidden * (4 if cell == "lstm" else 1)
    shapes = [(SENSORS, units), (hidden, units), (hidden, CLASSES), (1, units), (1, CLASSES)]
    ends = np.cumsum([a * b for a, b in shapes])
    return [
        flat[..., end - a * b : end].reshape(*flat.shape[:-1], a, b)
        for end, (a, b) in zip(ends, shapes, strict=True)
    ]


def jax_loss(parts, X, y, cell):
    """``X`` is (time, recordings, sensors)."""
    import jax
    import jax.numpy as jnp

    U, W, V, b_h, b_y = parts

    def step(state, x):
        h, c = state
        sums = x @ U + h @ W + b_h
        if cell == "relu":
            return (jax.nn.relu(sums), c), None
        i, f, g, o = jnp.split(sums, 4, axis=1)
        c = jax.nn.sigmoid(f) * c + jax.nn.sigmoid(i) * jnp.tanh(g)
        return (jax.nn.sigmoid(o) * jnp.tanh(c), c), None

    zeros = jnp.zeros((X.shape[1], len(W)))
    h = jax.lax.scan(step, (zeros, zeros if cell == "lstm" else None), X)[0][0]
    return -jax.nn.log_softmax(h @ V + b_y)[jnp.arange(len(y)), y].mean()


def lazily(build):
    """A run that is set up on its first, untimed call, so that a missing peer skips only itself."""
    built = []

    def run():
        if not built:
            built.append(build())
        return built[0]()

    return run


def jax_population(X, y, weights, hidden, chunk):
    import jax

    X, y = jax.device_put(X.swapaxes(0, 1)), jax.device_put(y)

    @jax.jit
    def losses(rows, X, y):
        def one(flat):
            return jax_loss(split(flat, hidden), X, y, "relu")

        return jax.vmap(one)(rows) if chunk is None else jax.lax.map(one, rows, batch_size=chunk)

    return lambda: np.asarray(losses(weights, X, y))


def torch_population(X, y, weights, hidden, chunk, device="cpu"):
    import torch

    X, y = (
        torch.tensor(X, device=device).transpose(0, 1).contiguous(),
        torch.tensor(y, device=device),
    )

    def losses(rows):
        U, W, V, b_h, b_y = split(rows, hidden)
        h = torch.zeros(len(rows), len(y), hidden, device=device)
        for x in X:
            h = torch.baddbmm(b_h, x.expand(len(rows), -1, -1), U).baddbmm_(h, W).relu_()
        logits = torch.baddbmm(b_y, h, V).transpose(1, 2)
        return torch.nn.functional.cross_entropy(logits, y.expand(len(rows), -1), reduction="none")

    def run():
        chunks = torch.from_numpy(weights).to(device).split(chunk)
        return torch.cat([losses(rows).mean(dim=1) for rows in chunks]).cpu().numpy()

    return run


def population_peers(X, y, weights, hidden, *targets, **settings):
    builds = {
        "JAX, vmap": partial(jax_population, X, y, weights, hidden, None),
        "JAX, one at a time": partial(jax_population, X, y, weights, hidden, 1),
        "torch baddbmm in chunks": partial(torch_population, X, y, weights, hidden, 200 // hidden),
    }
    return [Peer(name, lazily(build), *targets, **settings) for name, build in builds.items()]


def population_row(hidden, steps, population, *targets):
    X, y, weights = problem(hidden, steps, population=population)
    return Speed(
        lambda: sf.rnn_loss(weights, X, y, hidden_size=hidden),
        population_peers(X, y, weights, hidden, *targets),
        close(rtol=1e-3),
        flops=2 * population * len(X) * steps * (SENSORS + hidden) * hidden,
        dtype="float32",
    )


def swarm_stage(X, y, n_jobs=1, **settings):
    model = sf.RNNClassifier(epochs=0, scale=False, random_state=0, n_jobs=n_jobs, **settings)
    return model.fit(X, y)


def swarm_row():
    """Per evaluation. The peers score 100 vectors, and are checked on those."""
    X, y, weights = problem()
    expected = sf.rnn_loss(weights, X, y, hidden_size=20)
    return Speed(
        partial(swarm_stage, X, y),
        population_peers(X, y, weights, 20, 1.7, per=len(weights)),
        lambda _, theirs: np.allclose(theirs, expected, rtol=1e-3),
        per=swarm_stage(X, y).swarm_evals_,
    )


def threads_row():
    X, y, _ = problem()
    return Threads(lambda n_jobs: swarm_stage(X, y, n_jobs).weights_, target=1.8)


def jax_training(X, y, start, hidden, cell, epochs):
    """Whole epochs are jitted, so the last 20 recordings of each, a short batch, are left out."""
    import jax
    import jax.numpy as jnp

    X, y, rng = jax.device_put(X), jax.device_put(y), np.random.default_rng(0)

    @jax.jit
    def epoch(state, order, X, y):
        def step(state, batch):
            flat, first, second, count = state
            loss, gradient = jax.value_and_grad(
                lambda w: jax_loss(split(w, hidden, cell), X[batch].swapaxes(0, 1), y[batch], cell)
            )(flat)
            gradient *= jnp.minimum(1, 1 / jnp.linalg.norm(gradient))
            first, second = 0.9 * first + 0.1 * gradient, 0.999 * second + 0.001 * gradient**2
            move = first / (1 - 0.9**count) / (jnp.sqrt(second / (1 - 0.999**count)) + 1e-8)
            return (flat - 3e-4 * move, first, second, count + 1), loss

        return jax.lax.scan(step, state, order)

    def run():
        state, losses = (start, 0 * start, 0 * start, np.float32(1)), []
        for _ in range(epochs):
            order = rng.permutation(len(y))[: len(y) // BATCH * BATCH].reshape(-1, BATCH)
            state, batch_losses = epoch(state, order, X, y)
            losses.append(np.mean(np.asarray(batch_losses)))
        return losses

    return run


def torch_training(X, y, untrained, epochs):
    import torch

    X, y = torch.tensor(X), torch.tensor(y)

    def run():
        module, losses = untrained.to_torch(), []
        module.rnn.bias_hh_l0.requires_grad = False
        adam = torch.optim.Adam(module.parameters(), 3e-4, fused=True)
        for _ in range(epochs):
            losses.append(0)
            for batch in torch.randperm(len(y)).split(BATCH):
                adam.zero_grad()
                logits = module.output(module.rnn(X[batch])[0][:, -1])
                loss = torch.nn.functional.cross_entropy(logits, y[batch])
                loss.backward()
                torch.nn.utils.clip_grad_norm_(module.parameters(), 1)
                adam.step()
                losses[-1] += loss.item() * len(batch) / len(y)
        return losses

    return run


def epoch_row(cell, hidden, steps, epochs, jax_target, torch_target):
    """Ours is a whole fit over its epochs. Batches are drawn apart, so losses agree loosely."""
    X, y, (start,) = problem(hidden, steps, cell, population=1)
    settings = {"learning_rate": 3e-4, "schedule": "constant", "scale": False, "random_state": 0}
    model = sf.RNNClassifier(hidden, cell, start, epochs, BATCH, **settings)
    untrained = sf.RNNClassifier(hidden, cell, start, 0, **settings).fit(X, y)
    with_jax = lazily(partial(jax_training, X, y, start, hidden, cell, 2))
    with_torch = lazily(partial(torch_training, X, y, untrained, 2))
    return Speed(
        lambda: model.fit(X, y).loss_curve_[:2],
        [
            Peer("JAX", with_jax, jax_target, per=2),
            Peer("torch.nn", with_torch, torch_target, per=2),
        ],
        close(atol=0.15),
        per=epochs,
    )


def predict_row(hidden, steps, count, target):
    import torch

    X, y, _ = problem(hidden, steps, population=1)
    model = sf.RNNClassifier(hidden, init=None, epochs=1, scale=False, random_state=0).fit(X, y)
    module, new = model.to_torch(), torch.tensor(X[:count])

    @torch.inference_mode()
    def peer():
        return module.output(module.rnn(new)[0][:, -1]).argmax(dim=1)

    return Speed(lambda: model.predict(X[:count]), [Peer("torch.nn", peer, target)], np.array_equal)


def rows():
    yield "loss of 100 weight vectors", partial(population_row, 20, 60, 100, 1.7, 0.85)
    yield "ABC stage, per evaluation", swarm_row
    yield "ABC stage, two threads", threads_row
    yield "epoch, ReLU", partial(epoch_row, "relu", 20, 60, 50, 4, 20)
    yield "epoch, LSTM", partial(epoch_row, "lstm", 20, 60, 50, 2, 4)
    yield "predict one recording", partial(predict_row, 20, 60, 1, 5)
    yield "predict 500 recordings", partial(predict_row, 20, 60, 500, None)
    for hidden, steps in ((8, 60), (33, 60), (128, 60), (20, 500)):
        size = f"other sizes, {hidden} units x {steps} steps"
        yield f"{size}, loss of 10", partial(population_row, hidden, steps, 10, 1)
        yield f"{size}, epoch", partial(epoch_row, "relu", hidden, steps, 8, None, 1)
        yield f"{size}, predict one", partial(predict_row, hidden, steps, 1, 1)
