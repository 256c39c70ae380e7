"""A `Deployed` as the sections of a model file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from .. import _novelty
from ..models import restore_rows, sharing_rows
from ..saving import read_model_file, write_model_file
from . import _samples
from ._summary import Update

if TYPE_CHECKING:
    from ._deployed import Deployed

_DATA_VERSION = 2


def write_deployed(deployed: Deployed, path: str | os.PathLike[str]) -> None:
    data = {each.name: getattr(deployed, each.name) for each in fields(deployed)}
    model = data.pop("model")
    samples = _samples.stored(data.pop("training"), data.pop("standards"))
    data["known"] = _novelty.stored(deployed.known) if deployed.known else None
    data["updates"] = [update._asdict() for update in deployed.updates]
    if samples:
        model = sharing_rows(model, samples["rows"])
    write_model_file(path, model=model, data={"version": _DATA_VERSION} | data, samples=samples)


def read_model(path: str | os.PathLike[str]) -> Any:
    return _sections(path)["model"]


def read_deployed[D: Deployed](path: str | os.PathLike[str], cls: type[D]) -> D:
    sections = _sections(path)
    with _naming(path):
        data = dict(sections["data"])
        version, known = data.pop("version", 1), data.pop("known")
        if version not in (1, _DATA_VERSION):
            raise ValueError(f"its data section has version {version}; upgrade swarmfit")
        if known and version == 1:
            data["known"] = _novelty.check_from_views(sections["model"], known)
        elif known:
            data["known"] = _novelty.restored(known)
        data["updates"] = tuple(Update(**update) for update in data.get("updates", ()))
        return cls(sections["model"], **data, **_samples.restored(sections.get("samples") or {}))


def _sections(path: str | os.PathLike[str]) -> dict[str, Any]:
    sections = read_model_file(path)
    if samples := sections.get("samples"):
        with _naming(path):
            restore_rows(sections["model"], samples["rows"])
    return sections


@contextmanager
def _naming(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise ValueError(f"{path} is damaged, or from a newer swarmfit: {error}") from None
