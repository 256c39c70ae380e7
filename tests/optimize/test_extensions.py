"""Code that numba compiled, and other extension modules in the process."""

import os
import subprocess
import sys
from importlib.util import find_spec

import numba
import numpy as np
import pytest
from numba import types
from numba.experimental import jitclass

import swarmfit as sf

BOX = [(-5, 5)]
SIGNATURE = types.float64(types.intc, types.CPointer(types.float64))


def run(fun):
    return sf.minimize(fun, BOX, method="pso", max_evals=2000, rng=0)


def output_of(script, folder, **environment):
    path = folder / "script.py"
    if not path.exists():  # numba's cache goes by the time of the file.
        path.write_text(script)
    done = subprocess.run(
        [sys.executable, path],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def test_cfuncs_keep_the_values_that_they_were_compiled_with():
    functions = []
    for centre in (1, 2, 3):
        functions.append(numba.cfunc(SIGNATURE)(lambda n, x: (x[0] - centre) ** 2))  # noqa: B023
    np.testing.assert_allclose([run(fun).x[0] for fun in functions], [1, 2, 3], atol=1e-3)


def test_a_cfunc_keeps_its_options():
    @numba.cfunc(SIGNATURE, error_model="numpy", locals={"whole": types.int64})
    def steps(n, x):
        whole = abs(x[0])
        return 1 / whole

    assert run(steps).fun == 1 / 5


def test_a_cfunc_of_other_number_types_reports_its_exception():
    @numba.cfunc(types.float32(types.int64, types.CPointer(types.float64), types.voidptr))
    def fail(n, x, data):
        if x[0] > 4:
            raise KeyError("mine")
        return abs(x[0] - n)

    with pytest.raises(KeyError, match="mine"):
        run(fail)
    assert sf.minimize(fail, [(2, 3)], method="pso", rng=0).fun == 1


CACHED = """
import numba, swarmfit as sf

@numba.cfunc("float64(intc, CPointer(float64))", cache=True)
def bowl(n, x):
    return (x[0] - 2) ** 2

print(bowl.cache_hits, sf.minimize(bowl, [(-5, 5)], method="pso", rng=0).x[0].round(3))
"""


def test_a_cfunc_may_come_from_numbas_cache(tmp_path):
    assert output_of(CACHED, tmp_path) == ["0", "2.0"]
    assert output_of(CACHED, tmp_path) == ["1", "2.0"]


PARALLEL = """
import numba, numpy as np, swarmfit as sf
from scipy import LowLevelCallable

@numba.njit(parallel=True)
def parallel(x):
    total = 0.0
    for k in numba.prange(20_000):
        total += np.sin(k * x[0]) ** 2
    return total

nested = numba.njit(lambda x: parallel(x))
cfunc = numba.cfunc("float64(intc, CPointer(float64))")(lambda n, x: parallel(numba.carray(x, n)))
problems = [(fun, [(1, 2)]) for fun in (parallel, nested, cfunc, LowLevelCallable(cfunc.ctypes))]
for problem in problems:
    print(sf.minimize(*problem, method="pso", max_evals=100, n_jobs=2).nfev)
runs = sf.sweep(dict(zip("abcd", problems)), "pso", 2, max_evals=50, n_jobs=2)
print(np.isfinite(runs["fun"]).sum(), numba.threading_layer())
"""


def test_parallel_functions_take_turns_on_the_workqueue(tmp_path):
    printed = output_of(
        PARALLEL, tmp_path, NUMBA_THREADING_LAYER="workqueue", NUMBA_NUM_THREADS="2"
    )
    assert printed == ["100"] * 4 + ["8", "workqueue"]


def test_a_jitclass_is_a_method():
    @jitclass([("box", types.float64[:, :]), ("step", types.float64), ("asked", types.int64)])
    class Walk:
        def __init__(self, bounds, max_evals, stride=1.0):
            self.box, self.step, self.asked = bounds, stride * 10 / max_evals, 0

        def ask(self):
            return self.box[:, :1].T + self.step * self.asked

        def tell(self, values):
            self.asked += len(values)

    result = sf.minimize(lambda x: -x[0], BOX, method=Walk, max_evals=10, options={"stride": 0.5})
    assert (result.x[0], result.nfev) == (-0.5, 10)
    assert sf.sweep((lambda x: -x[0], BOX), Walk, 1, max_evals=10)["fun"].tolist() == [-4]


AFTER_MINIONPY = """
import swarmfit as sf

sf.minimize
import minionpy

try:
    sf.minimize(sum, [(0, 1)], method="none")
except Exception as error:
    print(type(error).__name__)
"""


def test_errors_keep_their_type_beside_a_module_that_translates_all(tmp_path):
    if not find_spec("minionpy"):
        pytest.skip("needs minionpy")
    assert output_of(AFTER_MINIONPY, tmp_path) == ["ValueError"]
