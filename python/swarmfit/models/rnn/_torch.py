"""The same network as a torch module."""

from typing import Any

import numpy as np
import torch
from torch import nn

from ..._learner import State
from ._layout import Layout, Weights


class RecurrentNet(nn.Module):
    """Scaling, a recurrent layer, and a linear layer on its last state. It returns logits."""

    mean: torch.Tensor
    scale: torch.Tensor

    def __init__(
        self, layout: Layout, weights: Weights, mean: np.ndarray, scale: np.ndarray
    ) -> None:
        super().__init__()
        self.register_buffer("mean", torch.tensor(mean))
        self.register_buffer("scale", torch.tensor(scale))
        sizes = layout.sensors, layout.hidden
        # Building layers draws random weights, which must not move the user's generator.
        with torch.random.fork_rng(devices=[]):
            self.rnn = (
                nn.LSTM(*sizes, batch_first=True)
                if layout.cell == "lstm"
                else nn.RNN(*sizes, nonlinearity=layout.cell, batch_first=True)
            )
            self.output = nn.Linear(layout.hidden, layout.classes)
        values = {
            "rnn.weight_ih_l0": weights.U.T,
            "rnn.weight_hh_l0": weights.W.T,
            "rnn.bias_ih_l0": weights.b_h,
            "rnn.bias_hh_l0": 0 * weights.b_h,
            "output.weight": weights.V.T,
            "output.bias": weights.b_y,
        }
        self.load_state_dict({name: torch.tensor(v) for name, v in values.items()}, strict=False)

    def forward(self, x: torch.Tensor, lengths: torch.Tensor | None = None) -> torch.Tensor:
        """``x`` is (recordings, time, sensors), padded at the end if ``lengths`` is given."""
        states = self.rnn(((x - self.mean) / self.scale).to(self.output.weight.dtype))[0]
        last = states[:, -1] if lengths is None else states[torch.arange(len(x)), lengths - 1]
        return self.output(last)


def read_module(module: Any) -> tuple[Layout, State]:
    """The layout, flat weights, mean and scale of a module like `RecurrentNet`."""
    module = nn.ModuleList(module) if isinstance(module, tuple | list) else module
    if not isinstance(module, nn.Module):
        raise TypeError(f"module must be a torch module or a pair of layers, got {module!r}")
    layers = [m for m in module.modules() if next(m.parameters(recurse=False), None) is not None]
    recurrent = [layer for layer in layers if isinstance(layer, nn.RNN | nn.LSTM)]
    linear = [layer for layer in layers if isinstance(layer, nn.Linear)]
    if (len(layers), len(recurrent), len(linear)) != (2, 1, 1):
        found = ", ".join(type(layer).__name__ for layer in layers) or "none"
        raise ValueError(f"module must hold one nn.RNN or nn.LSTM and one nn.Linear, got {found}")
    (rnn,), (output,) = recurrent, linear
    if rnn.num_layers > 1 or rnn.bidirectional or rnn.proj_size:
        raise ValueError(f"only one plain layer in one direction is supported, got {rnn}")
    if output.in_features != rnn.hidden_size:
        raise ValueError(f"{output} does not take the {rnn.hidden_size} units of {rnn}")
    ours = isinstance(module, RecurrentNet)
    if not ours and (buffers := [name for name, _ in module.named_buffers()]):
        raise ValueError(f"module has buffers whose use is unknown: {', '.join(buffers)}")

    def array(tensor: Any) -> np.ndarray:
        return tensor.detach().cpu().double().numpy().copy()

    cell = "lstm" if isinstance(rnn, nn.LSTM) else rnn.nonlinearity
    outputs = output.out_features
    layout = Layout(rnn.input_size, rnn.hidden_size, max(2, outputs), cell)
    flat = np.zeros(layout.size)
    U, W, V, b_h, b_y = layout.split(flat)
    # A single logit is the second class's against a 0 for the first: its sigmoid is that softmax.
    V, b_y = V[:, -outputs:], b_y[-outputs:]
    U[:], W[:], V[:] = (array(w).T for w in (rnn.weight_ih_l0, rnn.weight_hh_l0, output.weight))
    b_h[:] = array(rnn.bias_ih_l0) + array(rnn.bias_hh_l0) if rnn.bias else 0
    b_y[:] = 0 if output.bias is None else array(output.bias)
    if not np.isfinite(flat).all():
        raise ValueError("the module's weights are not finite")
    mean = array(module.mean) if ours else np.zeros(layout.sensors)
    scale = array(module.scale) if ours else np.ones(layout.sensors)
    return layout, {"weights": flat, "mean": mean, "scale": scale}
