"""The network in torch, from flat weights, in float64."""

import numpy as np
import torch


def weight_count(sensors, hidden, classes, cell):
    return (sensors + hidden + 1) * hidden * (4 if cell == "lstm" else 1) + (hidden + 1) * classes


def logits(flat, recordings, hidden, classes, cell):
    sensors, units = recordings[0].shape[1], hidden * (4 if cell == "lstm" else 1)
    U, W, V, b_h, b_y = flat.split(
        [sensors * units, hidden * units, hidden * classes, units, classes]
    )
    options = {} if cell == "lstm" else {"nonlinearity": cell}
    layer = (torch.nn.LSTM if cell == "lstm" else torch.nn.RNN)(sensors, hidden, **options).double()
    weights = {
        "weight_ih_l0": U.reshape(sensors, units).T,
        "weight_hh_l0": W.reshape(hidden, units).T,
        "bias_ih_l0": b_h,
        "bias_hh_l0": torch.zeros(units, dtype=torch.float64),
    }
    tensors = [torch.tensor(np.array(x, dtype=float)) for x in recordings]
    packed = torch.nn.utils.rnn.pack_sequence(tensors, enforce_sorted=False)
    last = torch.func.functional_call(layer, weights, (packed,))[1]
    return (last[0] if cell == "lstm" else last)[0] @ V.reshape(hidden, classes) + b_y


def loss(flat, recordings, y, hidden, classes, cell):
    outputs = logits(flat, recordings, hidden, classes, cell)
    return torch.nn.functional.cross_entropy(outputs, torch.tensor(y))
