"""Every public Step, so that a new one meets the common tests without being listed."""

from sklearn.utils import get_tags

import swarmfit as sf
from swarmfit._step import NativeStep

# Only for those whose defaults cannot take the tests' data, or are slow or random.
ARGUMENTS = {
    "Absorbance": {"floor": 1e-6},
    "BlockAverage": {"size": 3},
    "CARS": {"n_runs": 5},
    "Rocket": {"n_kernels": 20},
    "SelectSensors": {"sensors": [1, 0]},
}


def native_steps(*, recordings):
    kinds = {name: getattr(sf, name) for name in sf.__all__}
    steps = [
        kind(**ARGUMENTS.get(name, {}))
        for name, kind in kinds.items()
        if isinstance(kind, type) and issubclass(kind, NativeStep)
    ]
    return [
        step.set_params(random_state=0) if "random_state" in step.get_params() else step
        for step in steps
        if get_tags(step).input_tags.three_d_array == recordings
    ]
