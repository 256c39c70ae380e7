"""Compare four preprocessing methods and raw spectra under one untuned KELM."""

from common import HEADINGS, cells, read_arguments
from sklearn.pipeline import make_pipeline

import swarmfit as sf
from swarmfit.evaluation import evaluate

data, options = read_arguments(__doc__, "mayonnaise", folds=6)
steps = {
    "none": "passthrough",
    "msc": sf.MSC(),
    "snv": sf.SNV(),
    "savitzky-golay": sf.SavitzkyGolay(),
    "normalize": sf.Normalize(),
}

print(f"{'':16}{HEADINGS}{'tuned accuracy':>16}")
for name, step in steps.items():
    # The paper sets C and the kernel's width to 10; gamma is one over the width.
    fixed = make_pipeline(step, sf.KELMClassifier(C=10, gamma=1 / 10))
    tuned = sf.recipe("ngo-kelm", preprocess=name, targets="classes")
    before, after = (
        evaluate(model, data.X, data.y, data.groups, outer_folds=options.folds).scores
        for model in (fixed, tuned)
    )
    print(f"{name:16}{cells(before)}{after.accuracy:16.3f}")
