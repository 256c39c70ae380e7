import json
import sys
from pathlib import Path

import pandas as pd
import pytest

import swarmfit as sf
from swarmfit.comparison import dims_of

MINE = """
import numpy as np

def bowl(x, centre=0):
    return float(((x - centre) ** 2).sum())

def named(x):
    return x["a"] ** 2 + x["n"] + len(x["word"])

def outside(x):
    return 8 - x @ x

def broken(x):
    raise RuntimeError("no power")

class Corner:
    def __init__(self, box, side=0):
        self.point = box[:, side]
    def ask(self):
        return self.point[None]
    def tell(self, values):
        pass
"""
BOWL = '[[problem]]\nobjective = "mine:bowl"\nbounds = [1, 3]\ndim = 2\n'
SEARCH = '[[problem]]\ndata = "teas.csv"\ntarget = "tea"\nmodel = ["SNV", "KELMClassifier"]\n'


@pytest.fixture
def study(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(MINE)
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def write(text):
        (tmp_path / "study.toml").write_text(f"seeds = 2\nmax_evals = 40\n{text}")
        return tmp_path / "study.toml"

    yield write
    sys.modules.pop("mine", None)


@pytest.fixture
def report(run):
    def run_json(*arguments):
        status, out, err = run("sweep", *arguments, "--json")
        assert status == 0, err
        return json.loads(out)

    return run_json


def test_default_study_exposes_the_pull_to_the_origin(report, tmp_path):
    found = report("--seeds", 3, "--max-evals", 10_000, "--out", tmp_path)
    shifted, unshifted = (found[key]["mean_ranks"] for key in ("comparison", "unshifted"))
    assert shifted["random"] > 5.5
    assert min(shifted, key=shifted.get) == "auto"
    assert unshifted["ngo"] < unshifted["pso"]
    assert shifted["ngo"] > shifted["pso"]
    runs = pd.read_csv(tmp_path / "runs.csv")
    again = sf.compare(runs[~runs["problem"].str.contains("instance=0")])
    assert again.mean_ranks.to_dict() == shifted
    assert set(dims_of(runs).values()) == {30}
    assert (tmp_path / "comparison.tex").read_text() == again.to_latex()
    assert pd.read_csv(tmp_path / "unshifted-pairs.csv").shape[0] == 15


def test_example_runs(run):
    path = Path(__file__).parents[2] / "examples" / "study.toml"
    status, out, _ = run("sweep", path, "--seeds", 2, "--max-evals", 100)
    assert status == 0
    assert "144 runs" in out
    assert "pso(w=0.5, topology=global)" in out


def test_the_example_of_a_paper_writes_every_part(run, tmp_path):
    path = Path(__file__).parents[2] / "examples" / "paper.toml"
    places = "--out", tmp_path, "--ioh", tmp_path / "ioh.zip"
    status, out, err = run("sweep", path, "--seeds", 2, "--max-evals", 200, *places)
    assert (status, err) == (0, "")
    assert "+/=/-" in out
    assert {"versus.csv", "totals.csv", "ioh.zip"} < {file.name for file in tmp_path.iterdir()}


def test_out_holds_only_this_studys_tables(report, study, tmp_path):
    out = tmp_path / "out"
    report(study('control = "pso"\n[[problem]]\nfunction = "Sphere"\ndim = 2'), "--out", out)
    assert (out / "unshifted-versus.csv").exists()
    (out / "unshifted-notes.txt").touch()
    report(study(BOWL), "--out", out)
    tables = {"runs.csv", "summary.csv", "ranks.csv", "pairs.csv", "comparison.tex"}
    assert {file.name for file in out.iterdir()} == tables | {"unshifted-notes.txt"}


@pytest.mark.parametrize("name", ["summary.csv", "totals.csv", "comparison.tex"])
def test_out_keeps_a_table_of_the_users(run, study, tmp_path, name):
    (tmp_path / name).write_text("month,sales")
    code, _, error = run("sweep", study(BOWL), "--out", tmp_path)
    assert (code, f"holds {name}, which no sweep wrote" in error) == (1, True)
    assert (tmp_path / name).read_text() == "month,sales"


def test_the_cec_suites_of_ioh(report, study):
    problems = "[[problem]]\ncec2022 = 3\ndim = 10\n[[problem]]\ncec2013 = [1, 4, 20]"
    runs = report(study(f'method = ["pso"]\nrandom = false\n{problems}'))["runs"][::2]
    assert [(len(row["x"]), row["optimum"]) for row in runs] == [
        (10, 600),
        (1, -200),
        (2, -200),
        (20, 0),
    ]


def test_designs_and_constraints(report, study):
    problems = f'{BOWL}constraints = "mine:outside"\n[[problem]]\ndesign = "all"'
    found = report(study(f'method = ["auto"]\nrandom = false\n{problems}'), "--max-evals", 500)
    assert found["runs"][0]["fun"] == pytest.approx(8)
    assert {"WeldedBeam", "Spring", "DiscretePressureVessel"} < {
        r["problem"] for r in found["runs"]
    }


def test_the_suites_of_pygmo(report, study):
    pytest.importorskip("pygmo")
    suite = '[[problem]]\npygmo = "cec{}"\nid = {}\n'.format
    problems = f"{suite(2006, 11)}{suite(2013, [14, 15])}dim = 2\n{suite(2014, 3)}dim = 10"
    runs = report(study(f'method = ["auto"]\nrandom = false\nstore = "db"\n{problems}'))["runs"]
    assert [row["optimum"] for row in runs[::2]] == pytest.approx([0.7499, -100, 100, 300])


def test_own_objective_and_class_with_a_store(report, study, tmp_path):
    method = '[[method]]\nclass = "mine:Corner"\nversion = 1\noptions = {side = [0, 1]}'
    path = study(f'store = "runs.sqlite"\n{BOWL}args = [1]\nversion = 1\n{method}')
    found = report(path)
    assert [row["fun"] for row in found["runs"][:4]] == [0, 0, 8, 8]
    assert list(found["comparison"]["mean_ranks"]) == ["Corner(side=0)", "random", "Corner(side=1)"]
    assert report(path) == found  # With the same seconds, so they came from the store.
    assert (tmp_path / "runs.sqlite").exists()


def test_named_variables(report, study):
    bounds = '{a = [1, 1], n = {lo = 2, hi = 4, step = 2}, word = {choice = ["ab", "c"]}}'
    found = report(study(f'[[problem]]\nobjective = "mine:named"\nbounds = {bounds}'))
    assert found["runs"][-1]["x"] == {"a": 1, "n": 2, "word": "c"}


def test_bbob_is_compared_by_error(report, study):
    ioh = pytest.importorskip("ioh")
    found = report(study('method = ["auto"]\n[[problem]]\nbbob = [1, 8]\ndim = 3'))
    problem = ioh.get_problem(1, 1, 3)
    alone = [sf.minimize(problem, [(-5, 5)] * 3, max_evals=40, rng=seed).fun for seed in (0, 1)]
    assert [row["fun"] for row in found["runs"][:2]] == alone
    assert found["comparison"]["summary"][0]["best"] == min(alone) - problem.optimum.y


def test_model_search(report, study, simulated):
    space = "space = {kelmclassifier__C = {lo = 1, hi = 100, log = true}}"
    found = report(study(f'method = ["pso"]\nstore = "runs.sqlite"\n{SEARCH}{space}'))
    assert min(row["score"] for row in found["runs"]) > 0.9


def test_scheduler_gets_the_module_beside_the_study(report, study):
    distributed = pytest.importorskip("distributed")
    path = study(BOWL)
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        # Without a dashboard the scheduler still serves HTTP, by default on a fixed port.
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        remote = report(path, "--scheduler", cluster.scheduler_address)
    assert remote["comparison"] == report(path)["comparison"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed = 3", "study.toml: no key 'seed'; did you mean 'seeds'?"),
        ('control = "psoo"', "did you mean 'pso'"),
        ("evals_per_dim = 3", "either max_evals or evals_per_dim"),
        ("[[problem]]\ncec2022 = 1\ndim = 7", "dim 10 and 20, got 7"),
        ("store = 3", "store must be text in quotes, got 3"),
        ("store = runs.sqlite", "line 3"),
        ('[[problem]]\nfuncton = "Sphere"', "problem 1: no key 'functon'; did you mean 'function'"),
        ('[[problem]]\nfunction = "Rastrigen"\ndim = 2', "did you mean 'Rastrigin'"),
        ('[[problem]]\nfunction = "Sphere"', "the key 'dim' is missing"),
        ('[[problem]]\nfunction = ["Sphere", "sphere"]\ndim = 2', "'Sphere(2)' is there twice"),
        ('[[method]]\nname = "pso"\noptions = {ww = 1}', "method 1: method 'pso(ww=1)'"),
        (BOWL.replace("bowl", "bowel"), "cannot import 'mine:bowel'"),
        (BOWL.replace("bowl", "broken"), "12 of 12 runs failed, first auto on mine:broken"),
        (f'store = "runs.sqlite"\n{BOWL}', "version"),
        (f"{SEARCH}space = {{C = [1, 2]}}", "'C'"),
        (f"{SEARCH}space = {{snv = {{lo = 1, high = 2}}}}", "snv: no key 'high'"),
    ],
)
def test_mistakes_are_named(run, study, text, message):
    status, out, err = run("sweep", study(text))
    assert (status, out) == (1, "")
    assert message in err


def test_an_empty_file_is_not_the_default_study(run, tmp_path):
    (tmp_path / "empty.toml").touch()
    assert "the study is empty" in run("sweep", tmp_path / "empty.toml")[2]


def test_malformed_scheduler_address(run):
    pytest.importorskip("distributed")
    assert "no Dask scheduler at 'foo://x'" in run("sweep", "--scheduler", "foo://x")[2]
