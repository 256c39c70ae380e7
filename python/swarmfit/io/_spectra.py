"""Sets of spectra in instruments' own files, or in a text file each."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from .._names import as_list
from ._align import aligned, order_by_axis, require_like
from ._dataset import Dataset
from ._folders import blaming, contents, find_files, require_one_name_a_class
from ._labels import with_labels
from ._text import TextFormat
from ._text_spectra import is_text_file, read_text_spectra
from ._units import require_same_units
from ._vendors import Spectrum, is_instrument_file, read_instrument_file, starts_as_jcamp

_Path = str | os.PathLike[str]


def read_spectra(
    paths: _Path | Iterable[_Path],
    target: str | Sequence[str] | None = None,
    *,
    labels: _Path | None = None,
    groups: str | None = None,
    block: str | None = None,
    sheet: str | None = None,
    header_row: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    like: Dataset | None = None,
    resample: bool = False,
) -> Dataset:
    """Read spectra from text, JCAMP-DX, Bruker OPUS, Galactic SPC and other instruments' files.

    All spectra must hold the same quantity on the same axis, in either direction, unless
    they are resampled. A text file holds one spectrum, with a row for each wavelength. Binary
    formats need the extra ``files``.

    Parameters
    ----------
    paths : path or list of paths
        Files, or folders of them. In a folder of folders, each inner one is a class.
    target : str or sequence of str, optional
        The columns of ``labels`` that become ``y``.
    labels : path-like, optional
        Delimited text or a workbook with a row for each file, named with or without its folder and
        extension. The spectra are returned in its order.
    groups : str, optional
        The column of ``labels`` that says which spectra belong together. By default those do that
        share a row, such as the repeats ``wheat.0`` and ``wheat.1``.
    block : str, optional
        The block of OPUS files, such as ``"sample_spectrum"``. By default the first of absorbance,
        reflectance, transmittance, Kubelka-Munk and Raman that a file has. In JCAMP-DX, the number
        or title of a block or page; in text, the heading or number of the column of values.
    header_row : int, optional
        The row that heads the columns of text spectra, or 0 for none, in place of the detected one.
    sheet, separator, decimal, encoding
        For text spectra and ``labels``, as in `read_table`.
    like : Dataset, optional
        Return this data set's wavelengths, in its order. Spectra that lack one are refused.
    resample : bool
        Interpolate onto the wavelengths of ``like``, as `Resample` does, from each file's own.

    Returns
    -------
    Dataset
        ``ids`` are the files, with ``#1``, ``#2`` and so on if one holds several spectra.

    Examples
    --------
    >>> import tempfile
    >>> lines = ["##TITLE=tea", "##JCAMP-DX=4.24", "##XUNITS=NANOMETERS", "##YUNITS=ABSORBANCE"]
    >>> lines += ["##FIRSTX=900", "##LASTX=904", "##NPOINTS=3", "##XYDATA=(X++(Y..Y))"]
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     Path(folder, "tea").mkdir()
    ...     _ = Path(folder, "tea", "1.jdx").write_text("\\n".join([*lines, "900 5 7 6", "##END="]))
    ...     data = read_spectra(folder)
    >>> data.X.tolist(), data.axis.tolist(), data.y.tolist()
    ([[5.0, 7.0, 6.0]], [900.0, 902.0, 904.0], ['tea'])
    """
    require_like(like, resample)
    form = TextFormat(separator, decimal, encoding)
    spectra_form = TextFormat(separator, decimal, encoding, header_row)
    if labels is None and (target is not None or groups is not None):
        raise ValueError("target and groups name columns of a table; give that table as labels")
    given = [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
    files = _find(given, [] if labels is None else [Path(labels)])
    root = os.path.commonpath([p.absolute() if p.is_dir() else p.absolute().parent for p in given])

    first: tuple[Path, Spectrum] | None = None
    stated: dict[tuple[str | None, str | None], Path] = {}
    rows, ids, classes = [], [], []
    for path, label in files.items():
        with blaming(path):
            spectra = _read_file(path, block, spectra_form)
            if resample and like is not None:
                spectra = [_resampled(spectrum, like) for spectrum in spectra]
            first = first or (path, spectra[0])
            for units in dict.fromkeys(spectrum.units for spectrum in spectra):
                for other, other_path in stated.items():
                    require_same_units(units, other, str(other_path))
                stated.setdefault(units, path)
            rows += [_values_like(spectrum, *first) for spectrum in spectra]
        name = path.absolute().relative_to(root).as_posix()
        ids += [name] if len(spectra) == 1 else [f"{name}#{i + 1}" for i in range(len(spectra))]
        classes += [label] * len(spectra)
    assert first is not None
    y = None if None in classes else np.array(classes)
    quantity, axis_unit = (next(filter(None, each), None) for each in zip(*stated, strict=True))
    data = Dataset(
        np.array(rows),
        y,
        first[1].axis,
        np.array(ids),
        target=None if y is None else "class",
        quantity=quantity,
        axis_unit=axis_unit,
    )
    if labels is not None:
        data = with_labels(data, Path(labels), as_list(target), groups, sheet, form)
    with blaming(given[0]):
        return data if like is None else aligned(data, like)


def _read_file(path: Path, block: str | None, form: TextFormat) -> list[Spectrum]:
    if is_instrument_file(path) or starts_as_jcamp(path):
        return read_instrument_file(path, block)
    return read_text_spectra(path, block, form)


def _find(given: list[Path], known: list[Path]) -> dict[Path, str | None]:
    """Each file, with its class if it lies in a class's folder."""
    if not given:
        raise ValueError("paths is empty")
    files: dict[Path, str | None] = {}

    def is_text(path: Path) -> bool:
        return is_text_file(path) and path.absolute() not in map(Path.absolute, known)

    for path in given:
        if not path.is_dir():
            files[path] = None
            continue
        has_own = any(map(is_instrument_file, contents(path)))
        is_wanted, kind = (
            (is_instrument_file, "instrument file") if has_own else (is_text, "spectrum")
        )
        found = find_files(path, is_wanted, kind, known)
        if not found:
            raise ValueError(f"{path} holds no spectra, as text or in an instrument's format")
        files |= {file: None if file.parent == path else file.parent.name for file in found}
    with blaming(given[0]):
        require_one_name_a_class(filter(None, files.values()))
    return files


def _resampled(spectrum: Spectrum, like: Dataset) -> Spectrum:
    require_same_units(spectrum.units, (like.quantity, like.axis_unit), "the other table")
    own = Dataset(spectrum.values[None], axis=spectrum.axis).resampled(like.axis)
    return Spectrum(np.asarray(own.axis), own.X[0], *spectrum.units)


def _values_like(spectrum: Spectrum, first_path: Path, first: Spectrum) -> np.ndarray:
    if len(spectrum.axis) != len(first.axis):
        raise ValueError(
            f"it has {spectrum.extent}, but {first_path} has {first.extent}; "
            "export them on one axis"
        )
    return spectrum.values[order_by_axis(spectrum.axis, first.axis, str(first_path))]
