"""GRNNs as an expert would write them in torch and numba."""

import math
from functools import cache

import numpy as np


def torch_predict(X, y, Q, spread):
    import torch

    X, Q = torch.from_numpy(X), torch.from_numpy(Q)
    T = torch.from_numpy(np.column_stack([y, np.ones_like(y)]))
    rate = 1 / spread**2
    bias, out = -rate * (X * X).sum(1), []
    tile = torch.empty(64 if X.shape[1] < 32 else 256, len(X), dtype=X.dtype)
    for queries in Q.split(len(tile)):
        weights = torch.addmm(bias, queries, X.T, alpha=2 * rate, out=tile[: len(queries)])
        out.append(weights.sub_(weights.amax(1, keepdim=True)).exp2_() @ T)
    sums = torch.cat(out)
    return (sums[:, 0] / sums[:, 1]).numpy()


def torch_leave_one_out(X, y, spreads, tile=256):
    """Mean squared errors from symmetric tiles, with no guard against underflow."""
    import torch

    X, T = torch.from_numpy(X), torch.from_numpy(np.vstack([y, np.ones_like(y)]))
    sums = torch.zeros(len(spreads), 2, len(X), dtype=X.dtype)
    for i in range(0, len(X), tile):
        for j in range(i, len(X), tile):
            down, across = slice(i, i + tile), slice(j, j + tile)
            distances = torch.cdist(X[down], X[across]).square_()
            if i == j:
                distances.fill_diagonal_(math.inf)
            weights = torch.empty_like(distances)
            for total, spread in zip(sums, spreads, strict=True):
                torch.mul(distances, -1 / spread**2, out=weights).exp2_()
                total[:, across].addmm_(T[:, down], weights)
                if i != j:
                    total[:, down].addmm_(T[:, across], weights.T)
    return ((sums[:, 0] / sums[:, 1] - T[0]) ** 2).mean(1).numpy()


@cache
def numba_predictor():
    """float32, with BLAS tiles and a polynomial exp, and no guard against underflow."""
    import numba

    f32 = np.float32
    c1, c2, c3, c4, c5 = (f32(math.log(2) ** k / math.factorial(k)) for k in range(1, 6))

    @numba.njit(fastmath=True)
    def predict(X, y, Q, spread):
        rate = f32(1 / spread**2)
        scaled, bias = X * (f32(2) * rate), -rate * (X * X).sum(axis=1)
        top, bottom = np.zeros(len(Q), f32), np.zeros(len(Q), f32)
        for i in range(0, len(Q), 256):
            queries = Q[i : i + 256]
            own = -rate * (queries * queries).sum(axis=1)
            for j in range(0, len(X), 512):
                dots = queries @ scaled[j : j + 512].T
                biases, targets = bias[j : j + 512], y[j : j + 512]
                for q in range(len(queries)):
                    above, below, row, shift = f32(0), f32(0), dots[q], own[q]
                    for k in range(len(row)):
                        exponent = max(row[k] + biases[k] + shift, f32(-125))
                        whole = np.rint(exponent)
                        f = exponent - whole
                        power = f32(1) + f * (c1 + f * (c2 + f * (c3 + f * (c4 + f * c5))))
                        weight = power * np.int32((np.int32(whole) + 127) << 23).view(f32)
                        above += weight * targets[k]
                        below += weight
                    top[i + q] += above
                    bottom[i + q] += below
        return top / bottom

    return predict
