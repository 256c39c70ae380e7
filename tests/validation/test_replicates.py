import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import datasets

import swarmfit as sf
from swarmfit._core.spectra import block_ends
from swarmfit.validation import settle_groups
from swarmfit.validation._replicates import replicate_groups
from tests.simulated import blobs, spectra

rng = np.random.default_rng(0)
ROWS = np.arange(200)
LEVELS, SORTED = ROWS // 10, ROWS // 50
SOLVENT, SOLUTE = spectra(2, 60, noise=0)[0]


def scans(samples, noise):
    """Classes that are sorted, so that only the distances tell where a sample ends."""
    count = samples.max() + 1
    X = blobs(count, 30, separation=0)[0][samples]
    return X + np.random.default_rng(1).normal(0, noise, X.shape), samples * 3 // count


def assert_found(X, y, samples, classes=True):
    np.testing.assert_array_equal(replicate_groups(X, y, classes), pd.factorize(samples)[0])


@pytest.mark.parametrize("period", [2, 3, 10, 20, 50])
def test_noisy_scans_are_found_by_their_order_alone(period):
    samples = np.arange(45).repeat(period)
    X, y = scans(samples, 0.8)
    assert_found(X, y, samples)
    shuffled = np.random.default_rng(0).permutation(len(y))
    assert replicate_groups(X[shuffled], y[shuffled], True) is None


@pytest.mark.parametrize(("count", "period"), [(8, 10), (12, 25), (6, 100)])
def test_few_samples_of_many_scans_are_found_in_any_order(count, period):
    samples = np.arange(count).repeat(period)
    for rows in (samples, np.random.default_rng(0).permutation(samples)):
        X = scans(rows, 0.05)[0]
        assert_found(X, rows % 2, rows)
        assert_found(X, np.random.default_rng(0).random(count)[rows], rows, classes=False)


def test_an_attribute_study_cannot_learn_classes_from_replicates():
    X, y = scans(np.arange(90).repeat(3), 0.05)
    assert sf.attribute_study(X, y, subsets=[range(30)]).subsets["score"].item() < 0.6


def test_a_missing_or_added_scan_does_not_shift_the_later_blocks():
    counts = np.full(60, 3)
    counts[[5, 23, 34]] = 2, 4, 2
    samples = np.arange(60).repeat(counts)
    X, y = scans(samples, 0.7)
    assert_found(X, y, samples)


@pytest.mark.parametrize("count", [40, 1000])
def test_close_scans_are_found_in_any_order_and_number(count):
    rng = np.random.default_rng(0)
    samples = rng.permutation(np.arange(count).repeat(rng.integers(1, 5, count)))
    X, y = scans(samples, 0.05)
    assert_found(X, np.array(["tea", "rum", "gin"])[y], samples)
    assert_found(X, rng.random((count, 2))[samples], samples, classes=False)


def test_scatter_does_not_hide_the_scans_of_a_spectrum():
    rng = np.random.default_rng(0)
    samples = rng.permutation(np.arange(40).repeat(3))
    X, y = spectra(40, 300)
    X = X[samples] * rng.uniform(0.7, 1.3, (120, 1)) + rng.normal(0, 1e-3, (120, 300))
    assert_found(X.astype(np.float32), y[samples], samples)


def test_copies_and_replicates_are_grouped_together():
    samples = np.arange(40).repeat(3)
    X, y = scans(samples, 0.05)
    X[-1] = X[0]
    found = settle_groups(X, y, True)
    groups, copies = found.labels, found.copies
    assert (groups[-1], groups[1], copies) == (groups[0], groups[0], 1)
    assert len(set(groups[:-3])) == 39


@pytest.mark.parametrize("value", [np.nan, np.inf, 1e300])
def test_values_that_are_not_finite_are_left_to_the_model(value):
    samples = np.arange(40).repeat(3)
    X, y = scans(samples, 0.05)
    X[:, 0] = X[4, 1] = value
    assert_found(X, y, samples)


def noise(size, columns):
    return rng.normal(0, size, (200, columns))


def diluted(levels):
    return SOLVENT + levels[:, None] * SOLUTE + noise(1e-4, 60)


UNREPLICATED = {
    "noise": (noise(1, 3), SORTED, True),
    "tight classes": (noise(1, 8)[LEVELS] + noise(0.01, 8), LEVELS, True),
    "two shapes a class": (noise(1, 8)[LEVELS] + noise(0.01, 8), LEVELS // 2, True),
    "scores": (rng.integers(5, size=(200, 4)), SORTED, True),
    "categories": (np.c_[np.eye(20)[LEVELS], noise(1, 3)], LEVELS % 2, True),
    "a line": (np.sort(rng.random(200))[:, None] * [1, 2, 3], SORTED, True),
    "drift": (noise(1, 8).cumsum(axis=0), SORTED, True),
    "even dilutions": (diluted(LEVELS / 20), LEVELS / 20, False),
    "twofold dilutions": (diluted(0.5**LEVELS), 0.5**LEVELS, False),
    "dilutions of each class": (
        (1 + ROWS[:, None] % 10) * rng.random((4, 8))[SORTED] + noise(1e-3, 8),
        SORTED,
        True,
    ),
    "words": (pd.DataFrame(rng.choice(["green", "black"], (200, 3))), SORTED, True),
    "iris": (*datasets.load_iris(return_X_y=True), True),
    "wine": (*datasets.load_wine(return_X_y=True), True),
    "diabetes": (*datasets.load_diabetes(return_X_y=True), False),
}


@pytest.mark.parametrize("name", UNREPLICATED)
def test_other_patterns_are_not_taken_for_replicates(name):
    assert replicate_groups(*UNREPLICATED[name]) is None


@pytest.mark.parametrize("name", ["mayonnaise", "tablets", "chickpea", "milk_powder", "strawberry"])
def test_public_spectra_show_their_published_groups_and_no_others(data_folder, name):
    with np.load(data_folder / name / f"{name}.npz") as data:
        if "groups" in data:
            assert_found(data["X"], data["y"], data["groups"])
        else:
            assert replicate_groups(data["X"], data["y"], True) is None


@given(st.integers(3, 60), st.integers(2, 60), st.integers(0, 99))
def test_block_ends_are_counted_as_in_numpy(size, run, seed):
    draw = np.random.default_rng(seed)
    steps, counted = draw.integers(4, size=size).astype(float), draw.random(size) < 0.9
    places, expected = np.arange(size) % run, []
    for period in range(2, size // 3 + 1):
        longest = np.array([steps[max(0, i + 1 - period) : i].max(initial=0) for i in range(size)])
        long = steps > longest
        peaks = long & (steps > np.roll(longest, -period))
        after_peaks = np.roll(peaks, period) & (places >= period - 1)
        for ends, shown in ((places % period == period - 1, long), (after_peaks, peaks)):
            if 2 * period * ends.sum() > size:
                tried = ends & counted & (longest > 0)
                expected.append([period, tried.sum(), (tried & shown).sum()])
    assert block_ends(steps, places, counted, size // 3) == expected
