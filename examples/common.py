"""The arguments and the table layout that the examples share."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

import swarmfit as sf
from swarmfit.evaluation import ClassificationScores

HEADINGS = f"{'accuracy':>10}{'95% interval':>15}{'precision':>11}{'recall':>8}{'F1':>7}"


def read_arguments(
    about: str, default_set: str, groups: str | None = None, **counts: int
) -> tuple[sf.Dataset, Namespace]:
    """The data, from a path or from the folder SWARMFIT_DATA, and an option for each count."""
    parser = ArgumentParser(description=about)
    default = Path(default_set, f"{default_set}.npz")
    parser.add_argument("file", nargs="?", help=f"default: $SWARMFIT_DATA/{default}")
    parser.add_argument("--target", help="the column of classes; y in an .npz")
    parser.add_argument(
        "--groups", default=groups, help="the column that marks replicates or batches"
    )
    for name, value in counts.items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=int, default=value)
    options = parser.parse_args()
    if not (options.file or os.environ.get("SWARMFIT_DATA")):
        parser.error("give a file, or set SWARMFIT_DATA")
    path = options.file or os.environ["SWARMFIT_DATA"] / default
    try:
        data = sf.read_table(path, options.target, groups=options.groups)
    except (OSError, ValueError) as error:
        parser.error(str(error))
    if data.y is None:
        parser.error("give --target")
    return data, options


def cells(scores: ClassificationScores) -> str:
    low, high = scores.accuracy_interval
    return (
        f"{scores.accuracy:10.3f}{low:9.3f}-{high:.3f}"
        f"{scores.precision:11.3f}{scores.recall:8.3f}{scores.f1:7.3f}"
    )
