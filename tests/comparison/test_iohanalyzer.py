import json
import zipfile

import ioh
import numpy as np
import pytest

import swarmfit as sf


def blind(fun, bounds, max_evals, seed):
    for x in np.random.default_rng(seed).uniform(*bounds.T, (max_evals, len(bounds))):
        fun(x)


def test_the_files_are_those_of_iohs_own_logger(tmp_path):
    problems = [ioh.get_problem(8, instance, dim) for dim in (2, 3) for instance in (1, 4)]
    runs = sf.sweep(problems, sf.Solver(blind), 2, max_evals=50)
    sf.export_ioh(runs, tmp_path / "runs.zip")
    logger = ioh.logger.Analyzer(root=str(tmp_path), folder_name="own", algorithm_name="blind")
    for problem in problems:
        problem.attach_logger(logger)
        for seed in range(2):
            blind(problem, np.c_[problem.bounds.lb, problem.bounds.ub], 50, seed)
            problem.reset()
        problem.detach_logger()
    logger.close()

    ours, theirs = zipfile.Path(tmp_path / "runs.zip", "1_blind/"), tmp_path / "own"
    name = "IOHprofiler_f8_Rosenbrock.json"
    about, expected = (json.loads((folder / name).read_text()) for folder in (ours, theirs))
    assert list(about) == list(expected)
    for key in "function_id", "function_name", "maximization", "attributes":
        assert about[key] == expected[key]
    for scenario, wanted in zip(about["scenarios"], expected["scenarios"], strict=True):
        for run in wanted["runs"]:
            run["best"] = {key: pytest.approx(value) for key, value in run["best"].items()}
        assert scenario == wanted
        logs = [
            [np.loadtxt(run.splitlines()) for run in text.split("evaluations raw_y\n")[1:]]
            for text in ((folder / wanted["path"]).read_text() for folder in (ours, theirs))
        ]
        for found, logged in zip(*logs, strict=True):
            # ioh ends with the last value, and a sweep with the best.
            np.testing.assert_allclose(
                found, np.c_[logged[:, 0], np.minimum.accumulate(logged[:, 1])]
            )


def test_labels_cannot_shape_paths(tmp_path):
    runs = sf.sweep({"../a": sf.functions.Sphere(2)}, {"/b": "pso"}, 1, max_evals=9)
    sf.export_ioh(runs, tmp_path / "runs.zip")
    with zipfile.ZipFile(tmp_path / "runs.zip") as archive:
        assert archive.namelist()[-1] == "1_b/IOHprofiler_f1_a.json"
