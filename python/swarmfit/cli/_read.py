"""Reading the data that a command is given."""

import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sklearn.utils import get_tags

from .._names import listing
from ..io import (
    LEFT_OUT_WARNING,
    Dataset,
    TextFormat,
    grouped_by_date,
    holds_spectra,
    is_batch_file,
    read_recordings,
    read_spectra,
    read_stream,
    read_table,
    require_targets,
    with_labels,
    within_ranges,
)

if TYPE_CHECKING:
    from ..deploy import Deployed

# A command's arguments, of which those in `_read_options` count here.
Options = Mapping[str, Any]

_TEXT = ("separator", "decimal", "encoding")
_COLUMNS = ("ignore", "keep", "features", "header_row")
_OPTIONS_OF = {
    "a table": ("labels", *_COLUMNS, "transpose", "sheet", "variable", "resample", *_TEXT),
    "recordings": ("labels", *_COLUMNS, "sheet", *_TEXT),
    "files of spectra": ("labels", "features", "header_row", "block", "sheet", "resample", *_TEXT),
    "batch files": (),
}
_OPTIONS = sorted(set().union(*_OPTIONS_OF.values()))
_ADVICE = re.compile(rf"\bset ({'|'.join(_OPTIONS)}|target)( or keep)?\b")


def read_labelled(
    path: Path,
    target: list[str] | None,
    groups: str | None,
    options: Options,
    like: Dataset | None = None,
    *,
    needs_target: bool = True,
) -> Dataset:
    if like is not None:
        # The columns are settled, and this file need not have those that were left out.
        options = {**options, "ignore": None, "keep": None, "features": None}
    kind = _kind([path], options, like)
    data = _read([path], kind, target or [], groups, options, like)
    return _with_target(data, path, kind, options) if needs_target else data


def _with_target(data: Dataset, path: Path, kind: str, options: Options) -> Dataset:
    if data.y is not None:
        return data
    if kind == "a table" or options.get("labels"):
        such_as = f", such as {listing(list(data.left_out))}" if data.left_out else ""
        raise ValueError(f"{path}: give --target, the column to predict{such_as}")
    raise ValueError(
        f"{path}: put the files of each class in a folder of their own, or give --labels"
    )


def read_batches(paths: list[Path], target: str | None, batch: str, options: Options) -> Dataset:
    """Labelled samples with their periods in ``groups``."""
    files = (file for path in paths for file in (path.iterdir() if path.is_dir() else [path]))
    if any(map(is_batch_file, files)):
        _given(options, "batch files", paths[0])
        return read_stream(paths)
    data = _read(
        paths, _kind(paths, options, None), [target] if target else [], batch, options, None
    )
    if data.y is None:
        raise ValueError(f"{paths[0]}: give --target, the column of classes")
    return require_targets(data, paths[0])


def read_for_model(
    paths: list[Path],
    deployed: Deployed,
    options: Options,
    *,
    labelled: bool = False,
    groups: str | None = None,
) -> Dataset:
    """New samples, with the columns that the model knows; if ``labelled``, with its targets too."""
    takes_table = not deployed.steps if deployed.known else _takes_table(deployed.model)
    like = deployed.like
    kind = _kind(paths, {**options, "spectra": takes_table and deployed.axis is not None}, like)
    if kind == "recordings" and takes_table:
        raise ValueError(f"{paths[0]} is a folder, but the model takes a table")
    if kind == "a table" and not takes_table and paths[0].suffix.lower() not in (".npz", ".mat"):
        kind = "recordings"
    if kind == "recordings" and not deployed.feature_names:
        like = None
    in_columns = labelled and (kind == "a table" or options.get("labels"))
    targets = options.get("target") or (deployed.target_names if in_columns else ())
    try:
        data = _read(paths, kind, list(targets), groups, options, like)
    except ValueError as error:
        raise ValueError(re.sub("the other (table|data)", "the model", str(error))) from None
    return _with_target(data, paths[0], kind, options) if labelled else data


def _kind(paths: list[Path], options: Options, like: Dataset | None) -> str:
    form = TextFormat(*map(options.get, (*_TEXT, "header_row")))
    labels = Path(options["labels"]) if options.get("labels") else None
    axis = like.axis if like and options.get("transpose") is None else None
    width = None if axis is None else len(axis)
    found, said = holds_spectra(paths, form, labels, width), options.get("spectra")
    if found is None and said is None:
        raise ValueError(
            f"{paths[0]}: the files' first column could be wavelengths or a clock; "
            "give --spectra or --no-spectra"
        )
    if found or (said and (found is None or paths[0].is_dir())):
        return "files of spectra"
    if len(paths) > 1:
        raise ValueError(f"give one table or one folder, not {listing(list(map(str, paths)), 5)}")
    return "recordings" if paths[0].is_dir() else "a table"


def _given(options: Options, kind: str, path: Path) -> dict[str, Any]:
    given = {name: options[name] for name in _OPTIONS if options.get(name) not in (None, (), [])}
    for name in given:
        if name not in _OPTIONS_OF[kind]:
            raise ValueError(f"{path}: --{name.replace('_', '-')} does not apply to {kind}")
    return given


def _read(
    paths: list[Path],
    kind: str,
    targets: list[str],
    groups: str | None,
    options: Options,
    like: Dataset | None,
) -> Dataset:
    path = paths[0]
    given = _given(options, kind, path)
    labels = given.pop("labels", None)
    if given.get("resample") and (like is None or like.axis is None):
        raise ValueError("--resample needs a model that was fitted on spectra with wavelengths")
    if not labels and kind == "recordings" and groups and groups.casefold() == "date":
        return grouped_by_date(_read(paths, kind, targets, None, options, like))
    if not labels and kind != "a table" and (groups or len(targets) > (kind == "recordings")):
        column = groups or targets[-1]
        raise ValueError(f"{path}: give --labels, a table with the column {column!r} for each file")
    with _advising_options(), warnings.catch_warnings():
        # The command's own report lists them.
        warnings.filterwarnings("ignore", LEFT_OUT_WARNING)
        if kind == "files of spectra":
            features = given.pop("features", None)
            data = read_spectra(
                paths, targets or None, labels=labels, groups=groups, like=like, **given
            )
            return within_ranges(data, features) if features and like is None else data
        if labels:
            data = _read(paths, kind, [], None, given, like)
            return with_labels(data, Path(labels), targets, groups, None, TextFormat())
        if kind == "recordings":
            return read_recordings(path, *targets, like=like, **given)
        return read_table(path, targets, groups=groups, like=like, **given)


@contextmanager
def _advising_options() -> Iterator[None]:
    """The readers' messages name Python's arguments."""
    try:
        yield
    except ValueError as error:
        message = _ADVICE.sub(lambda m: f"set --{m[1]}{' or --keep' if m[2] else ''}", str(error))
        raise ValueError(message.replace("--header_row", "--header-row")) from None


def _takes_table(model: Any) -> bool:
    """Judged by the first step, for a model that was saved without its data."""
    from sklearn.pipeline import Pipeline

    if hasattr(model, "best_estimator_"):
        return _takes_table(model.best_estimator_)
    if parts := getattr(model, "members_", None) or (isinstance(model, Pipeline) and model.steps):
        return _takes_table(next(part for _, part in parts if hasattr(part, "fit")))
    return get_tags(model).input_tags.two_d_array
