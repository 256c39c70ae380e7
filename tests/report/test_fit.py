"""The page and the CSV of a fit, on simulated data."""

import json
from types import SimpleNamespace

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cross_decomposition import PLSRegression
from sklearn.pipeline import make_pipeline

import swarmfit as sf
from swarmfit.cli import main
from swarmfit.models import BlendRegressor
from swarmfit.report import _folder, _held_out, _pictures
from swarmfit.report._members import members_of, swap_effects
from swarmfit.report._model_pictures import _pls_of
from tests.report.pages import Page
from tests.simulated import blobs, curves, spectra

X, KINDS = spectra(80, 40, contrast=0.5)
AXIS = np.arange(900, 1700, 20)
FAT = 10 + X[:, 9] - X[:, 30] + np.random.default_rng(0).normal(0, 0.02, 80)


def table(X=X, **columns):
    return pd.DataFrame(X, columns=AXIS).assign(**columns)


@pytest.fixture
def fit(tmp_path, capsys, monkeypatch):
    """Runs the command. Pictures are kept as figures, and rendered only if ``render`` is set."""
    monkeypatch.chdir(tmp_path)

    def run(data, *options, render=False):
        figures = {}

        def images(pictures):
            for picture in pictures:
                picture.draw(figures.setdefault(picture.name, matplotlib.figure.Figure()))
            return _pictures.png_images(pictures) if render else dict.fromkeys(figures, b"")

        monkeypatch.setattr(_folder, "png_images", images)
        if isinstance(data, pd.DataFrame):
            data.to_csv("data.csv", index=False)
            data = "data.csv"
        with pytest.raises(SystemExit) as stop:
            main(["fit", data, *options, "--report", "out"])
        printed, complaints = capsys.readouterr()
        assert (stop.value.code, complaints) == (0, "")
        return SimpleNamespace(
            printed=printed,
            figures=figures,
            page=Page(tmp_path / "out"),
            rows=pd.read_csv("out/report.csv"),
            results=json.loads((tmp_path / "out/report.json").read_text())["results"],
        )

    return run


def rms(values):
    return np.sqrt(np.mean(values**2))


def test_the_csv_lists_every_sample_and_gives_the_scores(fit):
    fat, water = FAT.copy(), X[:, 20].copy()
    fat[[0, 5]] = water[0] = np.nan
    out = fit(table(fat=fat, water=water), "--target", "fat", "--target", "water")
    assert out.rows["sample"].tolist() == list(range(1, 81))
    assert (out.rows["set"][0], out.rows["predicted by"].isna().sum()) == ("unused", 1)
    tested, folded = (
        out.rows[out.rows["predicted by"] == by] for by in ("test", "cross-validation")
    )
    for k, (name, true) in enumerate({"fat": fat, "water": water}.items()):
        assert_allclose(out.rows[f"{name} reference"], true)
        assert_allclose(out.rows[f"{name} residual"], true - out.rows[f"{name} predicted"])
        assert rms(tested[f"{name} residual"]) == pytest.approx(out.results["rmsep"][k])
        assert rms(folded[f"{name} residual"]) == pytest.approx(out.results["rmsecv"][k])
        assert f"{name}, " in out.printed
        count = tested[f"{name} residual"].count()
        assert len(out.figures[f"predicted-{k + 1}"].axes[0].collections[0].get_offsets()) == count
        assert out.page.captions[f"predicted-{k + 1}"].startswith(f" {count} test rows")
        assert "cross-validation, which also chose" in out.page.captions[f"residuals-{k + 1}"]
    assert "target 1" not in out.printed + out.page.text
    assert {"SEP", "Slope", "Bias"} <= set(out.page.rows[0])


def test_outer_folds_are_not_called_a_test_set(fit):
    out = fit(table(fat=FAT), "--target", "fat", "--recipe", "grnn", "--outer-folds", "2")
    assert set(out.rows["predicted by"]) == {"outer folds"}
    assert rms(out.rows["residual"]) == pytest.approx(out.results["rmsep"])
    assert "test rows" not in out.page.text


def test_pls_is_explained_and_outliers_are_named_as_predict_finds_them(fit):
    faulty, fat = X.copy(), FAT.copy()
    faulty[[3, 70], [12, 25]] += 1
    fat[8] *= 10
    data = table(faulty, fat=fat, Sample=[f"jar {i}" for i in range(80)])
    data[60:].to_csv("new.csv", index=False)
    options = "--recipe", "pls", "--preprocess", "none", "--test", "new.csv", "--out", "model"
    out = fit(data[:60], "--target", "fat", *options)
    assert out.rows.loc[70, ["file", "sample", "id"]].tolist() == ["new.csv", 11, "jar 70"]
    assert all("high Q" in out.rows["flag"][row] for row in (3, 70))
    assert out.rows["flag"][8] == "fat not learned"
    assert out.rows["predicted"][8] == pytest.approx(FAT[8], abs=0.3)
    assert {"jar 3", "jar 70"} <= {
        text.get_text() for text in out.figures["influence"].axes[0].texts
    }
    assert "jar 8" in [text.get_text() for text in out.figures["residuals-1"].axes[0].texts]
    found = sf.load_deployed("model").identify(sf.Dataset(faulty[60:], axis=AXIS))
    farthest = out.rows[["T2 / limit", "Q / limit"]].max(axis=1)[60:]
    assert_allclose(farthest, [each.distance**2 for each in found])

    count, learned = out.results["best_params"]["n_components"], np.delete(np.arange(60), 8)
    chosen = out.figures["rmsecv-1"].axes[0].lines[1].get_xydata()
    assert_allclose(chosen, [[count, out.results["rmsecv"]]])
    oracle = PLSRegression(count, scale=False).fit(faulty[learned], fat[learned])
    coefficients, vip = (ax.lines[0].get_xydata() for ax in out.figures["coefficients-1"].axes)
    assert_allclose(coefficients, np.c_[AXIS, oracle.coef_[0]], atol=1e-8)
    assert rms(vip[:, 1]) == pytest.approx(1)


def test_without_ids_a_sample_is_named_by_its_place_in_its_file(fit):
    data = table(fat=FAT + 50 * (np.arange(80) == 62))
    data[60:].to_csv("new.csv", index=False)
    out = fit(data[:60], "--target", "fat", "--recipe", "pls", "--test", "new.csv")
    assert out.rows["flag"][62] == "fat weighs heavily on RMSEP"
    assert out.figures["residuals-1"].axes[0].texts[0].get_text() == "test sample 3"


def test_a_published_split_keeps_the_order_of_the_file(fit):
    np.savez("set.npz", X=X, y=KINDS, split=(sides := np.arange(80) % 4 == 1).astype(int))
    out = fit("set.npz", "--split", "--recipe", "pls")
    assert_array_equal(out.rows["reference"], KINDS)
    assert_array_equal(out.rows["set"] == "test", sides)
    assert out.rows["correct"][sides].mean() == pytest.approx(out.results["accuracy"])
    assert out.rows["correct"][~sides].mean() == pytest.approx(out.results["tuning_score"])
    assert {"confusion-matrix", "rmsecv-1", "coefficients-1"} <= out.figures.keys()


def test_simca_lists_its_training_rows_too(fit):
    data = table(herb=np.array(["sage", "sage", "<i>mint"])[KINDS])
    data[60:].assign(Sample=[f"jar {i}" for i in range(20)]).to_csv("new.csv", index=False)
    options = "--recipe", "simca", "--genuine", "sage", "--test", "new.csv"
    out = fit(data[:60], "--target", "herb", *options)
    folded = (np.arange(80) < 60) & (KINDS < 2)
    assert_array_equal(out.rows["predicted by"], np.where(folded, "cross-validation", "test"))
    assert_array_equal(out.rows["accepted"], out.rows["T2"] + out.rows["Q"] <= 1)
    assert out.rows["accepted"][60:][KINDS[60:] < 2].sum() == out.results["sensitivity"]["right"]
    assert out.rows["id"][60] == "jar 0"
    assert list(out.figures) == ["acceptance", "spectra", "pca"]
    assert out.page.captions["acceptance"].startswith(" 20 test rows")


def test_simca_needs_no_target(fit):
    assert fit(table(), "--recipe", "simca").rows["class"].isna().all()


def test_rows_that_the_tuning_skipped_are_predicted_without_their_group(monkeypatch):
    rng = np.random.default_rng(0)
    groups = np.arange(60).repeat(4)
    scans = rng.normal(size=(60, 8))[groups] + rng.normal(0, 0.01, (240, 8))
    labels = rng.integers(2, size=60)[groups]
    monkeypatch.setattr(_held_out, "MOST_LEARNED", 150)
    model = sf.KELMClassifier(C=1e6).fit(scans, labels)
    apart, mixed = (
        _held_out.cross_validated(model, scans, labels, g, True) for g in (groups, None)
    )
    assert np.mean(apart[:, 0] == labels) < 0.7 < 0.9 < np.mean(mixed[:, 0] == labels)


def test_users_text_stays_text(fit):
    names = np.array(["<script>a()</script>", r"$\oil{$", "=1+1 油\x1b[2J" + "g" * 300])
    heading = '=<b onclick="a()">{{ 7 * 7 }}$^$'
    values, kinds = blobs(80, 3, separation=3)
    values[0] = 40
    data = pd.DataFrame(values, columns=["<i>", "$_$", "&amp;"])
    data = data.assign(**{heading: names[kinds], "Sample": [f"@$^$<u>{i}" for i in range(80)]})
    with matplotlib.rc_context({"text.usetex": True, "figure.constrained_layout.use": True}):
        out = fit(data, "--target", heading, "--recipe", "grnn", render=True)
    assert [
        text for text in (*names[:2], heading, "&amp;", "@$^$<u>0") if text not in out.page.text
    ] == []
    assert "\x1b" not in out.page.text
    assert set(out.rows["reference"]) == {*names[:2], f"'{names[2]}"}
    assert out.rows["id"][0] == "'@$^$<u>0"
    written = [text.get_text() for f in out.figures.values() for text in f.findobj(Text)]
    assert {r"\$\oil{\$", r"\$_\$", r"@\$^\$<u>0"} <= set(written)
    assert max(map(len, written)) <= 50


def test_many_classes_get_their_confusions_and_no_matrix(fit):
    values, kinds = blobs(600, 6, classes=60)
    np.savez("set.npz", X=values, y=kinds)
    out = fit("set.npz", "--recipe", "grnn", "--max-evals", "4")
    counts = np.array(out.results["confusion_matrix"]) * (1 - np.eye(60, dtype=int))
    lines = out.printed.splitlines()
    assert len(lines) < 40
    assert max(map(len, lines)) < 100
    true, predicted, count, *_ = lines[-15].split()
    assert counts[int(true), int(predicted)] == int(count) == counts.max()
    assert not out.figures["confusion-matrix"].axes[0].texts


def test_recordings_are_shown_by_date_and_sensor(fit, tmp_path):
    recordings, kinds = curves(24, 30, 2, classes=2)
    for i, (values, kind) in enumerate(zip(recordings, kinds, strict=True)):
        folder = tmp_path / f"cups/2025-03-0{i % 4 + 1}/tea{kind}"
        folder.mkdir(parents=True, exist_ok=True)
        frame = pd.DataFrame(values[: 30 - i % 3], columns=["MQ2", "MQ3"]).assign(dead=5.0)
        frame.to_csv(folder / f"{i}.csv", index=False)
    out = fit("cups", "--recipe", "odhs")
    legend = out.figures["pca-by-date"].axes[0].get_legend().get_texts()
    assert [text.get_text() for text in legend] == sorted(set(out.rows["date"]))
    assert len(legend) == 4
    assert out.rows["predicted"].notna().all()
    first, second, dead = (bar.get_height() for bar in out.figures["importance"].axes[0].patches)
    assert dead == 0 < min(first, second)


@pytest.mark.parametrize(("rows", "columns"), [(5, 1), (12, 2), (30, 200)])
def test_small_and_wide_tables_get_a_page(fit, rows, columns):
    values = np.random.default_rng(0).normal(size=(rows, columns))
    np.savez("set.npz", X=values, y=values[:, 0] + 0.5)
    assert fit("set.npz", "--recipe", "pls").rows["predicted"].notna().all()
    assert fit("set.npz", "--recipe", "grnn", "--max-evals", "4").rows["predicted"].notna().all()


def test_the_effects_of_a_linear_model_are_its_terms():
    values = np.random.default_rng(0).normal(size=(300, 4))
    model = sf.PLSRegressor(4).fit(values, values @ [[3, 0], [4, 0], [0, 0], [0, 7]])
    effects = swap_effects(members_of(model), values, np.arange(4))
    assert_allclose(effects, [[0.6, 0], [0.8, 0], [0, 0], [0, 1]], rtol=0.25, atol=1e-9)


def test_a_blend_s_band_is_found_behind_a_cut_and_a_wandering_baseline():
    rng = np.random.default_rng(0)
    heights, columns = rng.normal(size=200), np.arange(100)
    rows = np.outer(heights, np.exp(-(((columns - 75) / 2) ** 2))) + rng.normal(0, 50, (200, 1))
    rows += rng.normal(0, 0.05, rows.shape)
    slope = sf.SavitzkyGolay(5, 2, 1)
    members = [
        ("cut", make_pipeline(sf.WavelengthRange(40, 99), slope, sf.PLSRegressor(8))),
        ("whole", make_pipeline(slope, sf.KELMRegressor())),
    ]
    blend = BlendRegressor(members).fit(rows, heights)
    effects = swap_effects(members_of(blend), rows, columns // 10)[:, 0]
    assert effects[7] > 0.9 > 0.1 > np.delete(effects, 7).max()


def test_each_target_is_explained_by_the_member_that_predicts_it():
    X = np.random.default_rng(0).normal(size=(20, 4))
    members = [("one", sf.PLSRegressor(1)), ("two", sf.PLSRegressor(2))]
    blend = BlendRegressor(members, [[0, 1, 0], [1, 0, 1]]).fit(X, X[:, :3])
    found = (_pls_of(members_of(blend), target) for target in range(3))
    assert [(member.name, own) for member, own in found] == [("two", 0), ("one", 1), ("two", 2)]
