import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import swarmfit as sf
from swarmfit.comparison._statistics import holm


def table(values, methods="abcd"):
    """Runs from an array of (problems, methods, seeds)."""
    rows = [(f"p{p}", methods[m], s, v) for (p, m, s), v in np.ndenumerate(np.asarray(values))]
    return pd.DataFrame(rows, columns=["problem", "method", "seed", "fun"])


def test_statistics_are_scipys_on_the_medians():
    values = np.random.default_rng(0).normal(size=(12, 3, 7)) + np.c_[[0, 0.1, 3]]
    found = sf.compare(table(values).sample(frac=1, random_state=0))
    medians = np.median(values, axis=2)
    summary = found.summary.set_index(["problem", "method"]).loc["p3", "b"]
    expected = [*np.percentile(values[3, 1], [25, 50, 75]), values[3, 1].std(ddof=1)]
    np.testing.assert_allclose(summary[["q1", "median", "q3", "std"]], expected)
    np.testing.assert_allclose(
        found.mean_ranks[list("abc")], stats.rankdata(medians, axis=1).mean(0)
    )
    np.testing.assert_allclose(found.friedman, tuple(stats.friedmanchisquare(*medians.T)))
    for pair in found.pairs.itertuples():
        first, second = (medians[:, "abc".index(name)] for name in (pair.method, pair.other))
        assert pair.p == pytest.approx(stats.wilcoxon(first, second).pvalue)
        assert pair.wins == (first < second).sum()
        assert pair.better == (pair.method if pair.other == "c" else None)


@settings(max_examples=25)
@given(st.lists(st.integers(-3, 3).filter(bool), min_size=2, max_size=7))
def test_the_signed_rank_test_with_ties_is_scipys(gains):
    found = sf.compare(table([[np.zeros(len(gains)), gains]]))
    assert found.pairs["p"][0] == pytest.approx(stats.wilcoxon(gains).pvalue)


def test_few_tied_seeds_are_not_left_to_scipys_slow_permutations(monkeypatch):
    monkeypatch.delattr(stats, "wilcoxon")
    values = np.random.default_rng(0).integers(0, 4, (1, 10, 13))
    assert len(sf.compare(table(values, "abcdefghij")).pairs) == 45


def test_errors_below_the_tolerance_tie():
    runs = table([[[2.8e-13] * 9, [1.5e-10] * 9]])
    suite = runs.assign(fun=runs["fun"] + 79.48, optimum=79.48)
    for found in sf.compare(suite, control="a"), sf.compare(runs, control="a", tolerance=1e-8):
        assert found.mean_ranks.tolist() == [1.5, 1.5]
        assert found.versus["outcome"].tolist() == ["same"]
    assert sf.compare(runs).mean_ranks.tolist() == [1, 2]
    assert sf.compare(suite, tolerance=0).mean_ranks.tolist() == [1, 2]


def test_each_method_against_a_control():
    values = np.random.default_rng(0).normal(size=(2, 3, 15))
    values[0] += np.c_[[-3, 0, 3]]
    values[1, 2] += 4
    found = sf.compare(table(values), control="b")
    assert found.versus["outcome"].tolist() == ["better", "worse", "same", "worse"]
    expected = stats.mannwhitneyu(values[:, [0, 2]], values[:, [1]], axis=2).pvalue
    np.testing.assert_allclose(found.versus["p"], expected.ravel())
    assert found.to_csv("totals").splitlines()[1:] == ['"a",1,1,0', '"c",0,0,2']
    assert len(found.to_csv("versus").splitlines()) == 7
    mean, sd = f"{values[0, 0].mean():.2e}", f"{values[0, 0].std(ddof=1):.1e}"
    assert f"{mean} ± {sd} + *" in str(found)
    assert rf"\textbf{{{mean} $\pm$ {sd}}} $+$" in found.to_latex()
    assert r"+/=/- & 1/1/0 &  & 0/0/2" in found.to_latex()
    with pytest.raises(ValueError, match="no method 'e'"):
        sf.compare(table(values), control="e")


def test_an_infeasible_run_beats_no_feasible_one():
    runs = table([[np.arange(9.0), np.arange(9.0) + 100]])
    runs["maxcv"] = np.where(runs["method"] == "a", 1e-3, 1e-9)
    found = sf.compare(runs, control="b")
    assert found.mean_ranks.to_dict() == {"b": 1, "a": 2}
    assert found.summary.loc[0, ["failed", "infeasible", "best"]].tolist() == [0, 9, np.inf]
    assert "9 of 9 infeasible -" in str(found)
    assert sf.compare(runs.assign(feasible=True)).mean_ranks.to_dict() == {"a": 1, "b": 2}


def test_using_the_constraints_tolerance_wins_nothing():
    runs = table([[[5 - 1e-6] * 3, [5] * 3]]).assign(optimum=5)
    found = sf.compare(runs.assign(maxcv=np.repeat([1e-9, 0], 3)), control="b")
    assert found.mean_ranks.tolist() == [1.5, 1.5]
    assert "too few for the rank-sum test" in found.notes[-1]
    assert sf.compare(runs.assign(maxcv=0)).mean_ranks.tolist() == [1, 2]


def test_the_critical_difference_is_that_of_demsars_example():
    # 4 classifiers on 14 data sets: 2.569 * sqrt(4 * 5 / (6 * 14)).
    assert sf.compare(table(np.ones((14, 4, 1)))).critical_difference == pytest.approx(1.2536, 1e-3)


def test_holm_by_hand():
    np.testing.assert_allclose(holm(np.array([0.04, 0.01, 0.03, 0.6])), [0.09, 0.04, 0.09, 0.6])
    np.testing.assert_allclose(holm(np.array([0.7, 0.6])), [1, 1])


def test_two_methods_on_one_problem_are_paired_by_shared_seeds():
    runs = table([[np.arange(10.0), np.arange(10.0) * 2 + 1]]).drop(index=[0, 19])
    found = sf.compare(runs)
    assert (found.block, found.n_blocks) == ("seed", 8)
    assert found.friedman == (8, 2 / 2**8)
    assert found.pairs.loc[0, ["wins", "p", "better"]].tolist() == [8, 2 / 2**8, "a"]
    assert "seed '9', '0'" in str(found)


def test_equal_methods_tie():
    found = sf.compare(table(np.zeros((9, 3, 2))))
    assert found.friedman == (0, 1)
    assert found.mean_ranks.tolist() == [2, 2, 2]
    assert found.pairs[["ties", "p_holm"]].to_numpy().tolist() == [[9, 1]] * 3


def test_failing_does_not_pay():
    runs = table(np.tile([[0, np.nan, 0], [5, 5, 5]], (8, 1, 1)))
    runs["error"] = np.where((runs["method"] == "a") & (runs["seed"] == 2), "boom", None)
    found = sf.compare(runs)
    assert found.pairs["better"].tolist() == ["b"]
    assert found.summary.loc[0, ["failed", "best", "median"]].tolist() == [2, 0, np.inf]
    assert "2 of 3 failed" in str(found)


def test_a_problem_that_a_method_lacks_is_not_ranked():
    found = sf.compare(table([[[0], [1]], [[0], [1]], [[9], [1]]]).drop(index=4))
    assert found.mean_ranks.to_dict() == {"a": 1, "b": 2}
    assert "problem 'p2'" in found.notes[0]
    assert "fewer than 6 problems" in found.notes[1]


@settings(max_examples=30)
@given(st.tuples(*[st.integers(1, 4)] * 3), st.integers(0, 99))
def test_any_mix_of_ties_failures_and_gaps(shape, seed):
    values = np.random.default_rng(seed).choice([0, 1, 2, np.nan, -np.inf], shape)
    found = sf.compare(table(values).sample(frac=0.8, random_state=seed))
    assert "nan" not in str(sf.compare(table(values), control="a"))
    if count := found.n_blocks and len(found.mean_ranks):
        assert found.mean_ranks.sum() == pytest.approx(count * (count + 1) / 2)
    assert found.pairs["p_holm"].between(found.pairs["p"], 1).all()
    assert not found.summary["median"].isna().any()
    assert "nan" not in str(found) + found.to_latex() + found.to_csv("pairs")


def test_names_stay_text():
    names = ["=1+1", r"\input{x}_50%&", "[a]\x1b"]
    found = sf.compare(table(-np.ones((2, 3, 1)), names))
    rows = list(csv.DictReader(io.StringIO(found.to_csv())))
    assert [row["method"] for row in rows[:2]] == ["'=1+1", names[1]]
    assert rows[0]["median"] == "-1.0"
    assert r"\textbackslash{}input\{x\}\_50\%\&" in found.to_latex()
    assert "\x1b" not in str(found) + found.to_latex()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda runs: runs.drop(columns="seed"), "lacks the column 'seed'"),
        (lambda runs: runs[:0], "no rows"),
        (lambda runs: pd.concat([runs, runs]), "seed 0 of 'a' on 'p0' twice"),
        (lambda runs: runs.assign(fun="high"), "numbers in the column 'fun'"),
        (lambda runs: runs.assign(method=None), "no method in row 0"),
    ],
)
def test_bad_tables(change, message):
    with pytest.raises(ValueError, match=message):
        sf.compare(change(table(np.ones((2, 2, 2)))))
