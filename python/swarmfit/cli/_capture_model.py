"""Identifying captured samples, and teaching a model that asks for labels."""

import sys
import warnings
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import numpy as np

from .._names import folded
from ..capture import Board, Cycle, Recording, check_label
from ..deploy import Identification, learns_online, load_deployed, teach
from ..io import Dataset


class Identifier:
    def __init__(self, path: Path) -> None:
        self._path, self.deployed = path, load_deployed(path)
        self._learns = learns_online(self.deployed.model)
        # A model that names no sensors gets those that the board is taken to have.
        self._chosen: tuple[str, ...] = ()

    def require_fit(self, board: Board, cycle: Cycle, label: str | None) -> None:
        """Refuse other sensors, another rate or another duration before a sample is spent."""
        if label and self._learns:
            _as_class(label, self.deployed.model.classes_)
        names = board.columns if self.deployed.feature_names else board.sensors
        self._chosen = () if self.deployed.like else names
        X = np.zeros((1, round(cycle.seconds * board.rate), len(names)))
        try:
            self.deployed.prepared(Dataset(X, feature_names=names, rate=board.rate))
        except ValueError as error:
            raise ValueError(f"this capture would not suit {self._path}: {error}") from None

    def identify(self, recording: Recording) -> None:
        deployed, data = self.deployed, recording.read(self.deployed.like, features=self._chosen)
        [found] = deployed.identify(data)
        print(f"  {_verdict(found)}", flush=True)
        if recording.label and hasattr(deployed.model, "classes_"):
            self._report_mismatch(recording, found)
        if not self._learns:
            return
        X = deployed.prepared(data)
        if not (recording.label or found.unknown or deployed.model.wants_label(X)[0]):
            return
        classes = deployed.model.classes_
        label = _as_class(recording.label, classes) if recording.label else _ask(classes)
        if label is None:
            return
        if recording.label is None:
            recording = recording.labelled(str(label))
        teach(deployed, replace(data, y=np.array([label])))
        deployed.taught += (recording.path.as_posix(),)
        deployed.save(self._path)
        new = "" if label in classes else "the new class "
        print(f"  learned {recording.path} as {new}{label}; saved {self._path}", flush=True)

    def _report_mismatch(self, recording: Recording, found: Identification) -> None:
        if found.unknown or folded(str(found.label)) == folded(str(recording.label)):
            return
        fixed = "" if self._learns else "; swarmfit update would teach it the label"
        warnings.warn(
            f"{recording.path} is labelled {recording.label}, but the model took it for "
            f"{found.label}{fixed}",
            stacklevel=1,
        )


def _verdict(found: Identification) -> str:
    if found.unknown:
        far = f"{found.distance:.3g} times as far from the training data as is allowed"
        return f"unknown: {far} ({found.reason})"
    chance = "" if found.probability is None else f" (probability {found.probability:.2f})"
    return f"{found.label}{chance}" + (f" ({found.reason})" if found.reason else "")


def _as_class(text: str, classes: np.ndarray) -> Any:
    """The class that ``text`` names, in any letter case, or a new one of the same type."""
    check_label(text)
    if classes.dtype.kind in "iuf":
        if not text.removeprefix("-").isdecimal():
            raise ValueError(f"the model's classes are whole numbers, got {text!r}")
        return int(text)
    alike = (name for name in classes.tolist() if folded(str(name)) == folded(text))
    return text if text in classes.tolist() else next(alike, text)


def _ask(classes: np.ndarray) -> Any:
    names = [str(name) for name in classes.tolist()]
    doubted = None
    while text := _answer(
        f"What was this sample? ({', '.join(names)}, a new class, or Enter to skip) "
    ):
        try:
            label = _as_class(text, classes)
        except ValueError as error:
            warnings.warn(str(error), stacklevel=1)
            continue
        # A typing error would stay in the model as a class.
        close = [] if label in classes else get_close_matches(text, names, n=1, cutoff=0.7)
        if not close or text == doubted:
            return label
        doubted = text
        print(f"Did you mean {close[0]}? Type {text} again to add it.", file=sys.stderr)
    return None


def _answer(question: str) -> str:
    print(question, end="", file=sys.stderr, flush=True)
    line = sys.stdin.readline() if sys.stdin else ""
    if not (line and sys.stdin.isatty()):
        print(file=sys.stderr)
    return line.strip()
