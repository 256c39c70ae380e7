"""A check as the plain values of a model file."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..one_class import Subspace
from ..validation import replicate_groups
from ._check import ALPHA, Check
from ._neighbours import NeighbourTest
from ._own import OwnTest
from ._spectra import SpectrumTest


def stored(check: Check) -> dict[str, Any]:
    tests = [
        vars(test) | {"subspace": vars(test.subspace)}
        if isinstance(test, SpectrumTest)
        else vars(test)
        for test in check.tests
    ]
    return {"alpha": check.alpha, "tests": tests}


def restored(values: dict[str, Any]) -> Check:
    return Check(tuple(map(_restored_test, values["tests"])), values["alpha"])


def _restored_test(test: dict[str, Any]) -> SpectrumTest | NeighbourTest | OwnTest:
    if "subspace" in test:
        return replace(SpectrumTest(**test), subspace=Subspace(**test["subspace"]))
    return OwnTest(**test) if "model" in test else NeighbourTest(**test)


def check_from_views(model: Any, views: list[dict[str, Any]]) -> Check:
    """From the training samples that version 1 of the data section holds as z-scores."""
    held = {view["view"]: view for view in views}

    def values(name: str) -> np.ndarray:
        return held[name]["rows"] * held[name]["scale"] + held[name]["center"]

    if "curves" in held:
        curves = values("curves")
        trend = values("trend") if "trend" in held else np.full((len(curves), 1), np.nan)
        rows = np.hstack([curves, trend])
        return Check.of(model, rows, "recordings", np.arange(len(rows)), ALPHA)
    kind, rows = ("spectra", values("level")) if "level" in held else ("table", values("values"))
    # The file holds neither groups nor targets.
    scans = replicate_groups(rows, np.zeros(len(rows)), True)
    return Check.of(model, rows, kind, np.arange(len(rows)) if scans is None else scans, ALPHA)
