import contextlib
import copy
import hashlib
import json
import os
import stat
import struct

import numpy as np
import pytest
from numpy.testing import assert_equal

import swarmfit as sf
from swarmfit.capture import Quality
from swarmfit.capture._writer import Writer
from tests.saving.models import ESTIMATORS, answers, fitted


@pytest.fixture
def path(tmp_path):
    sf.save(fitted("KELMClassifier")[0], tmp_path / "model")
    return tmp_path / "model"


def rewrite(path, edit):
    """Apply ``edit`` to the model's object, by the documented layout."""
    raw = path.read_bytes()
    version, length, array_bytes = struct.unpack_from("<IQQ", raw, 12)
    document = json.loads(raw[32 : 32 + length])
    edit(document["sections"]["model"]["object"])
    text = json.dumps(document).encode()
    body = raw[:12] + struct.pack("<IQQ", version, len(text), array_bytes) + text
    body += raw[32 + length : -32]
    path.write_bytes(body + hashlib.sha256(body).digest())


def test_any_changed_byte_or_lost_end_is_noticed(path):
    raw = path.read_bytes()
    for at in [*range(40), *range(40, len(raw), 97), len(raw) - 1]:
        for damaged in (raw[:at], raw[:at] + bytes([raw[at] ^ 1]) + raw[at + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(ValueError, match=r"damaged|not a swarmfit model|upgrade"):
                sf.load(path)


def test_a_newer_format_asks_for_an_upgrade(path):
    raw = path.read_bytes()
    path.write_bytes(raw[:12] + b"\3" + raw[13:])
    with pytest.raises(ValueError, match=r"has format 3.*upgrade"):
        sf.load(path)


@pytest.mark.parametrize(
    ("part", "value", "message"),
    [
        ("kind", "fractions.Fraction", "class 'fractions.Fraction'.*does not know"),
        ("kind", "minimize", "class 'minimize'"),
        ("parameters", {"colour": 1}, "parameter 'colour' of KELMClassifier.*upgrade"),
        ("extra", {"predict": 1}, "cannot have the attribute 'predict'"),
        ("extra", {"a": {"array": ["<f8", [2**40], "C", 0]}}, "outside its place"),
        ("extra", {"a": {"array": ["|O", [1], "C", 0]}}, "impossible type"),
        ("extra", {"a": {"array": ["<f8", [-1], "C", 0]}}, "impossible type or shape"),
        ("version", 2, "version 2 of KELMClassifier.*upgrade"),
        ("learned", {"colour": 1}, "value 'colour' of KELMClassifier.*upgrade"),
        ("extra", {"_step": "snv"}, "cannot have the attribute '_step'"),
        ("extra", {"a": {"array": ["<f8", [1], "C", -8]}}, "outside its place"),
        ("extra", {"a": [{"array": ["<f8", [300], "C", 0]}] * 30_000}, "32 times their stored"),
        ("extra", {"a": {"objects": [[2**40], []]}}, "damaged"),
        ("extra", {"a": {"pickle": ""}}, "malformed"),
    ],
)
def test_a_file_with_a_good_checksum_is_still_checked(path, part, value, message):
    rewrite(path, lambda model: model.__setitem__(part, value))
    with pytest.raises(ValueError, match=message):
        sf.load(path)


def test_a_mask_of_another_size_is_damage(path):
    masked = {"masked": [{"objects": [[3], [1, 2, 3]]}, {"array": ["|b1", [2], "C", 0]}]}
    rewrite(path, lambda model: model.__setitem__("extra", {"a": masked}))
    with pytest.raises(ValueError, match="damaged: MaskError"):
        sf.load(path)


def test_a_parameter_added_later_takes_its_default(path):
    def forget(model):
        del model["parameters"]["kernel"]
        settings = model["learned"]["settings"]
        settings["dict"] = [pair for pair in settings["dict"] if pair[0] != "kernel"]

    rewrite(path, forget)
    model, X = fitted("KELMClassifier")
    assert_equal(answers(sf.load(path), X), answers(model, X))


@pytest.mark.parametrize("kind", [n for n in ESTIMATORS if hasattr(getattr(sf, n), "_step")])
def test_the_core_checks_the_shapes_and_indices_of_fitted_arrays(kind):
    model, X = fitted(kind)
    rows = len(X)
    for name, array in model.state_.items():
        for wrong in (array[:, :1], array[:1], array.T, array[:0], array + 1e9, array * np.nan):
            model.state_[name] = wrong
            with contextlib.suppress(ValueError, IndexError):
                assert all(len(answer) == rows for answer in answers(model, X).values())
        model.state_[name] = array


def test_a_failed_write_leaves_the_old_file(path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space.*model"):
        sf.save(sf.SNV(), path)
    assert [each.read_bytes() for each in path.parent.iterdir()] == [before]


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot sync a folder")
@pytest.mark.parametrize("what", ["model", "recording"])
def test_the_folder_is_synced_once_the_file_has_its_name(what, tmp_path, monkeypatch):
    def note(descriptor):
        if stat.S_ISDIR((status := os.fstat(descriptor)).st_mode):
            synced.append((status.st_ino, [each.suffix for each in tmp_path.iterdir()]))

    synced = []
    monkeypatch.setattr(os, "fsync", note)
    if what == "model":
        sf.save(sf.SNV(), tmp_path / "snv.swarmfit")
    else:
        Writer(tmp_path, ["MQ2"], {}).close(Quality(0, 0, 0, 1.0, False), None, finished=True)
    assert synced == [(tmp_path.stat().st_ino, [".swarmfit" if what == "model" else ".csv"])]


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (["<i4", [250_000], "C", 0], "32 times their stored size"),
        (["<i8", [3], "C", 0], "damaged: IndexError"),
    ],
)
def test_a_forged_blend_cannot_ask_for_any_rows(array, message, path):
    def forge(model):
        member = model["learned"]["members"][0]["tuple"][1]["object"]
        dict(member["learned"]["arrays"]["dict"])["support_sources"]["array"] = array

    X = np.random.default_rng(0).normal(size=(200, 1000))
    members = [(name, sf.KELMRegressor()) for name in "ab"]
    sf.save(sf.BlendRegressor(members).fit(X, X[:, 0]), path)
    rewrite(path, forge)
    with pytest.raises(ValueError, match=message):
        sf.load(path)


@pytest.mark.parametrize("kind", ["ODHSClassifier", "recipe-odhs"])
def test_the_core_checks_the_arrays_of_an_online_model(kind):
    model, X = fitted(kind)
    for part, arrays in enumerate([model.state_, *model._members]):
        for name, array in arrays.items():
            for wrong in (array[..., :1], array[:1], array[:0], array + 10**6, array - 10**6):
                damaged = copy.deepcopy(model)
                [damaged.state_, *damaged._members][part][name] = wrong
                with contextlib.suppress(ValueError, IndexError), np.errstate(all="ignore"):
                    assert len(damaged.query(X)) == 1
                    assert len(damaged.partial_fit(X, model.classes_).predict(X)) == len(X)
