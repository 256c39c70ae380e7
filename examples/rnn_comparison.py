"""Compare ABC-RNN with other starts, cells and models, and with shorter measurements."""

import numpy as np
from common import read_arguments
from sklearn.decomposition import PCA
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import NearestCentroid
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline

import swarmfit as sf

data, options = read_arguments(__doc__, "gas_mixtures", seeds=5, steps=60, restarts=10, epochs=500)
# These two steps treat each recording alone, so they may come before the split.
curves = sf.RemoveBaseline().transform(sf.BlockAverage(steps=options.steps).transform(data.X))


def rnn(**settings):
    settings = {"restarts": options.restarts, "epochs": options.epochs} | settings
    return lambda seed: sf.RNNClassifier(random_state=seed, **settings)


def on_features(*models):
    return make_pipeline(sf.ResponseFeatures(), sf.Standardize(), *models)


def accuracies(model_for, X=curves):
    """For each seed, which also shuffles the folds, the mean over three held-out thirds."""
    scores = []
    for seed in range(options.seeds):
        folds = StratifiedKFold(3, shuffle=True, random_state=seed)
        scores.append(cross_val_score(model_for(seed), X, data.y, cv=folds, error_score="raise"))
    return np.mean(scores, axis=1)


def mean_and_error(values, sign=""):
    return f"{values.mean():{sign}.3f} ± {values.std(ddof=1) / np.sqrt(len(values)):.3f}"


short = options.epochs // 25
MODELS = {
    "ABC-RNN": rnn(),
    "RNN, best of random starts": rnn(init="random"),
    "RNN, one start": rnn(init=None),
    "LSTM, one start": rnn(init=None, cell="lstm"),
    "ABC-RNN, SGD": rnn(optimizer="sgd"),
    f"ABC-RNN, {short} epochs": rnn(epochs=short),
    f"RNN, one start, {short} epochs": rnn(init=None, epochs=short),
    "features, PCA, nearest mean": lambda seed: on_features(PCA(3), NearestCentroid()),
    "features, MLP": lambda seed: on_features(
        MLPClassifier((20,), solver="lbfgs", alpha=0.1, max_iter=5000, random_state=seed)
    ),
    "features, SVM": lambda seed: on_features(sf.SVMClassifier(C=10)),
}

print(f"{'':30}{'accuracy':>14}{'less ABC-RNN':>18}")
results = {}
for name, model_for in MODELS.items():
    results[name] = scores = accuracies(model_for)
    gap = mean_and_error(scores - results["ABC-RNN"], "+") if len(results) > 1 else ""
    print(f"{name:30}{mean_and_error(scores):>14}{gap:>18}".rstrip(), flush=True)

compared = ("ABC-RNN", "RNN, one start", "features, SVM")
print(f"\n{'first steps':11}" + "".join(f"{name:>18}" for name in compared))
for steps in (max(2, options.steps * twelfths // 12) for twelfths in (1, 2, 4, 8)):
    X = sf.TimeWindow(stop=steps).transform(curves)
    cells = (mean_and_error(accuracies(MODELS[name], X)) for name in compared)
    print(f"{steps:11}" + "".join(f"{cell:>18}" for cell in cells), flush=True)
print(f"{options.steps:11}" + "".join(f"{mean_and_error(results[name]):>18}" for name in compared))
