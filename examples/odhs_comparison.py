"""The drift paper's comparison of query strategies, and its sensitivity to three settings."""

import numpy as np
from common import read_arguments

import swarmfit as sf

data, options = read_arguments(__doc__, "gas_drift", groups="batch", seeds=3)


def report(label, **settings):
    def replay(seed, shuffle):
        model = sf.ODHSClassifier(random_state=seed, **settings)
        protocol = {"warm_enough": 0.95, "baselines": False, "random_state": seed}
        return sf.replay_drift(model, data.X, data.y, data.groups, shuffle=shuffle, **protocol)

    in_order = replay(0, False)
    shuffled = np.mean([replay(seed, True).mean["model"] for seed in range(options.seeds)])
    print(f"{label:<16}{in_order.mean['model']:11.3f}{shuffled:10.3f}{in_order.labels['model']:8}")


print(f"{'':<16}{'file order':>11}{'shuffled':>10}{'labels':>8}")
for strategy in ("odhs", "uncertainty", "committee", "eqbc", "random"):
    report(strategy, strategy=strategy)
for name, values in {"n_queries": (2, 4), "kl_weight": (0, 0.5, 1), "alpha": (0, 0.5, 1)}.items():
    print()
    for value in values:
        report(f"{name} = {value}", **{name: value})
