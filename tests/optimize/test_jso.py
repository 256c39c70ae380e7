"""jSO against the rules of its paper, as far as they show in the points that it proposes."""

import itertools
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import swarmfit as sf


def generations(f, bounds, max_evals, **keywords):
    """Yield the progress, the result so far and the trials, for each generation."""
    optimizer = sf.JSO(bounds, max_evals=max_evals, **{"rng": 0, **keywords})
    optimizer.tell(f(optimizer.ask()))
    while not optimizer.done:
        before, trials = optimizer.result, optimizer.ask()
        yield before.nfev / max_evals, before, trials
        optimizer.tell(f(trials))


def sphere(points):
    return ((points - 1) ** 2).sum(axis=-1)


def flat(points):
    return np.zeros(len(points))


@pytest.mark.parametrize("dim", [2, 10, 30, 100])
def test_the_first_population_is_the_papers_at_its_budget(dim):
    assert len(sf.JSO([(0, 1)] * dim).ask()) == round(25 * np.sqrt(dim) * np.log(dim))


def test_the_first_population_suits_small_budgets_and_many_variables():
    assert len(sf.JSO([(0, 1)] * 10_000).ask()) == 100
    assert sf.minimize(sphere, [(0, 2)] * 50, method="jso", max_evals=20, rng=0).nit >= 3
    with pytest.raises(ValueError, match="at least 4"):
        sf.JSO([(0, 1)], population=3)


def test_the_population_shrinks_in_a_line_and_loses_its_worst():
    expected = None
    for progress, before, trials in generations(sphere, [(-5, 5)] * 3, 2000, population=40):
        size = int(40 - 36 * progress + 0.5)
        assert len(trials) == min(size, 2000 - before.nfev)
        if expected is not None:
            assert len(before.population) == expected[0]
            assert (np.sort(before.population_values) <= expected[1]).all()
        expected = size, np.sort(before.population_values)[:size]
    assert size == 4


def test_a_trial_takes_its_parents_place_unless_it_is_worse():
    def steps(points):
        return np.floor(sphere(points))

    run = generations(steps, [(-5, 5)] * 3, 400, population=4)
    for (_, before, trials), (_, after, _) in itertools.pairwise(run):
        kept = steps(trials) <= before.population_values
        expected = np.where(kept[:, None], trials, before.population)
        np.testing.assert_array_equal(after.population, expected)


def explanations(trial, parent, members, leaders, retired, pull):
    """Each (F, whether a retired point was subtracted) that gives `trial`, in the box [-5, 5]."""
    x, pool = members[parent], np.vstack([members, *retired])
    mutated = trial != x
    free = mutated & ~np.isclose(np.abs(2 * trial - x), 5, rtol=0, atol=1e-12)
    for leader, plus, minus in itertools.product(leaders, range(len(members)), range(len(pool))):
        if len({parent, plus, minus}) < 3:
            continue
        step = pull * (members[leader] - x) + members[plus] - pool[minus]
        scale = step[free] @ (trial - x)[free] / (step[free] @ step[free] + 1e-300)
        mutant = x + scale * step
        mutant = np.where(np.abs(mutant) > 5, (x + 5 * np.sign(mutant)) / 2, mutant)
        if scale > 0 and np.abs(mutant - trial)[mutated].max() < 1e-10:
            yield scale, minus >= len(members)


@pytest.mark.kernel
@pytest.mark.parametrize("dim", [32, 43])
def test_every_trial_follows_the_equations(dim):
    retired, late_scales, used_archive = [], [], False
    for progress, before, trials in generations(sphere, [(-5, 5)] * dim, 120, population=4):
        members, values = before.population, before.population_values
        pull = 0.7 if progress < 0.2 else 0.8 if progress < 0.4 else 1.2
        for i, trial in enumerate(trials):
            found = list(explanations(trial, i, members, values.argsort()[:2], retired, pull))
            assert found
            scale, from_archive = min(found)
            assert scale <= (0.7 if progress < 0.6 else 1) + 1e-9
            late_scales += [scale] * (progress >= 0.6)
            used_archive |= from_archive
        retired += list(members[sphere(trials) < values])
    assert used_archive
    assert max(late_scales) > 0.75


@pytest.mark.kernel
def test_without_successes_crossover_keeps_its_first_distribution():
    worse = itertools.count()
    run = generations(lambda x: flat(x) + next(worse), [(-5, 5)] * 1000, 4000, population=4)
    pairs = [(when, (trials != before.population).mean(axis=1)) for when, before, trials in run]
    progress, shares = map(np.array, zip(*pairs, strict=True))
    random = np.random.default_rng(0)
    rates = random.normal(random.choice([0.8] * 4 + [0.9], 100_000), 0.1)
    for start, end, least in [(0, 0.25, 0.7), (0.25, 0.5, 0.6), (0.5, 1, 0)]:
        seen, expected = shares[(start <= progress) & (progress < end)], rates.clip(least, 1)
        assert seen.min() > least - 0.06
        assert seen.mean() == pytest.approx(expected.mean(), abs=0.012)
        assert seen.std() == pytest.approx(expected.std(), abs=0.012)


@pytest.mark.kernel
@pytest.mark.parametrize("dim", [1, 2, 9])
def test_a_trial_always_differs_from_its_parent(dim):
    for _, before, trials in generations(flat, [(-5, 5)] * dim, 80, population=4):
        assert (trials != before.population).any(axis=1).all()


def test_crossover_is_learnt_from_successes_weighted_by_their_gains():
    def last_share(preference):
        optimizer, shares = sf.JSO([(-5, 5)] * 500, population=4, max_evals=800, rng=0), []
        optimizer.tell(flat(optimizer.ask()))
        while not optimizer.done:
            before = optimizer.result
            shares.append((optimizer.ask() != before.population).mean(axis=1))
            optimizer.tell(before.population_values - np.exp(preference * (shares[-1] - 0.7)))
        return np.median(shares[-20:])

    assert last_share(-20) < 0.5
    assert last_share(20) > 0.9


@pytest.mark.parametrize("factor", [2.0**1019, 2.0**-900])
def test_the_scale_of_the_values_changes_nothing(factor):
    def best(factor):
        def f(x):
            return factor * 31 * np.cos(x).prod()

        return sf.minimize(f, [(-5, 5)] * 3, method="jso", max_evals=1500, rng=0).x

    np.testing.assert_array_equal(best(factor), best(1.0))


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    dim=st.integers(1, 20),
    budget=st.integers(1, 300),
    values=st.lists(st.floats(), min_size=1, max_size=9),
)
def test_any_values_leave_the_points_in_the_box(dim, budget, values):
    optimizer, told = sf.JSO([(-1, 3)] * dim, max_evals=budget, rng=0), itertools.cycle(values)
    for _ in range(60):  # Past the budget's end.
        points = optimizer.ask()
        assert ((points >= -1) & (points <= 3)).all()
        optimizer.tell([next(told) for _ in points])


def test_a_shrunken_population_survives_pickling():
    optimizer = sf.JSO([(-5, 5)] * 4, max_evals=900, rng=0)
    while not optimizer.done:
        points = optimizer.ask()
        optimizer = pickle.loads(pickle.dumps(optimizer))
        optimizer.tell(sphere(points))
        optimizer = pickle.loads(pickle.dumps(optimizer))
    whole = sf.minimize(sphere, [(-5, 5)] * 4, method="jso", max_evals=900, rng=0)
    np.testing.assert_equal(dict(optimizer.result), dict(whole))


@pytest.mark.parametrize("name", ["Rosenbrock", "Rastrigin", "Ackley"])
def test_it_solves_ten_variables_at_the_papers_budget(name):
    f = getattr(sf.functions, name)(10)
    errors = [sf.minimize(f, f.bounds, method="jso", rng=seed).fun for seed in range(5)]
    assert np.median(errors) < 1e-8
