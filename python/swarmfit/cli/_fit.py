"""The arguments of ``fit`` and ``demo``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Method = Annotated[
    str | None, Option(help="The swarm: ngo, pso, gwo, abc or random. Default: the recipe's own.")
]
Seed = Annotated[int, Option(min=0, max=2**32 - 1, help="Fixes the split and the search.")]
MaxEvals = Annotated[int | None, Option(min=1, help="How many settings the swarm may try.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object, for scripts.")]


def fit(
    file: Annotated[Path, Argument(help="Delimited text or .npz, one sample a row.")],
    target: Annotated[
        str | None, Option(help="The column to predict. Default for .npz: its array y.")
    ] = None,
    recipe: Annotated[str, Option(help="The model and how it is tuned.")] = "ngo-kelm",
    method: Method = None,
    preprocess: Annotated[
        str | None, Option(help="snv for spectra (the default), standardize for other tables.")
    ] = None,
    seed: Seed = 0,
    max_evals: MaxEvals = None,
    ignore: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Leave a column out. Repeatable.")
    ] = None,
    keep: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Use a left-out column. Repeatable.")
    ] = None,
    decimal: Annotated[str | None, Option(help="The decimal mark, if it is ambiguous.")] = None,
    encoding: Annotated[str, Option(help="The text encoding.")] = "utf-8-sig",
    as_json: AsJson = False,
) -> None:
    """Hold rows out, tune a model on the rest, and score it on the held-out rows.

    \b
    Example:
      swarmfit fit coffee.csv --target "Coffee Type" --recipe ngo-kelm
    """
    from ..io import read_table
    from ._report import print_report
    from ._tune import tune_and_score

    data = read_table(
        file, target, ignore=ignore or (), keep=keep or (), decimal=decimal, encoding=encoding
    )
    report = tune_and_score(
        data, str(file), recipe, seed, method=method, preprocess=preprocess, max_evals=max_evals
    )
    print_report(report, as_json)


def demo(
    method: Method = None, seed: Seed = 0, max_evals: MaxEvals = None, as_json: AsJson = False
) -> None:
    """Run fit on the wine data that comes with scikit-learn."""
    from sklearn.datasets import load_wine

    from ..io import Dataset
    from ._report import print_report
    from ._tune import tune_and_score

    wine = load_wine()
    labels = wine.target_names[wine.target]
    data = Dataset(wine.data, labels, feature_names=tuple(wine.feature_names), target="cultivar")
    report = tune_and_score(
        data,
        "scikit-learn's wine data",
        "ngo-kelm",
        seed,
        method=method,
        preprocess="standardize",
        max_evals=max_evals,
    )
    print_report(report, as_json)
