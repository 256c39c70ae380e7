"""The arguments of ``fit`` and ``demo``."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

from .._core.swarm import method_names
from . import _read_options as read

Method = Annotated[
    str | None, Option(help=f"One of {', '.join(method_names())}. Default: the recipe's own.")
]
Seed = Annotated[int, Option(min=0, max=2**32 - 1, help="Fixes the split and the search.")]
MaxEvals = Annotated[int | None, Option(min=1, help="How many settings the swarm may try.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object, for scripts.")]
ReportFolder = Annotated[
    Path | None,
    Option("--report", metavar="DIR", help="Write an HTML page, its pictures and a JSON here."),
]


def fit(
    context: Context,
    file: Annotated[
        Path, Argument(help="A table, or a folder of instrument files or of recordings.")
    ],
    target: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="What to predict; repeat for several numbers. In .npz: y."),
    ] = None,
    targets: Annotated[
        str, Option(metavar="KIND", help="What the target holds: classes, numbers or auto.")
    ] = "auto",
    keep_outliers: Annotated[
        bool, Option("--keep-outliers", help="Learn even grossly wrong values or samples.")
    ] = False,
    groups: Annotated[
        str | None,
        Option(
            metavar="COLUMN",
            help="Rows with one value stay together; for logs, also date.",
        ),
    ] = None,
    test: Annotated[
        Path | None, Option(metavar="FILE", help="Tune on all rows, and score on this file.")
    ] = None,
    resample: read.Resample = None,
    split: Annotated[
        bool, Option("--split", help="Tune and score as the .npz's own array 'split' says.")
    ] = False,
    outer_folds: Annotated[
        int | None, Option(min=2, metavar="K", help="Hold out each of K folds in turn.")
    ] = None,
    recipe: Annotated[
        str,
        Option(
            help="auto, pls, simca, ngo-kelm, cars-ngo-kelm, pso-pls-olda-svm, grnn, "
            "abc-rnn or odhs."
        ),
    ] = "auto",
    genuine: Annotated[
        list[str] | None,
        Option(metavar="CLASS", help="For simca: the class of --target to learn. Repeatable."),
    ] = None,
    alpha: Annotated[
        float | None,
        Option(help="For simca: the share of genuine samples that may be rejected. Default: 0.05."),
    ] = None,
    n_components: Annotated[
        int | None, Option(min=1, help="For simca: how many principal components.")
    ] = None,
    method: Method = None,
    preprocess: Annotated[
        str | None,
        Option(
            help="For pls, simca, grnn and the KELM recipes: snv, msc, savitzky-golay, normalize, "
            "standardize or none."
        ),
    ] = None,
    networks: Annotated[
        int | None, Option(min=1, help="For abc-rnn: how many. Fewer suit a small board.")
    ] = None,
    seed: Seed = 0,
    max_evals: MaxEvals = None,
    spectra: read.Spectra = None,
    group_copies: Annotated[
        bool, Option(help="Keep copies and replicate scans on one side of every split.")
    ] = True,
    out: Annotated[
        Path | None, Option(metavar="MODEL", help="Save the model, for predict and capture.")
    ] = None,
    report_folder: ReportFolder = None,
    labels: read.Labels = None,
    ignore: read.Ignore = None,
    keep: read.Keep = None,
    features: read.Features = None,
    header_row: read.HeaderRow = None,
    transpose: read.Transpose = None,
    sheet: read.Sheet = None,
    variable: read.Variable = None,
    block: read.Block = None,
    separator: read.Separator = None,
    decimal: read.Decimal = None,
    encoding: read.Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Hold rows out, tune a model on the rest, and score it on the held-out rows.

    \b
    Example:
      swarmfit fit coffee.csv --target "Coffee Type"
      swarmfit fit recordings/ --recipe abc-rnn --out nose.swarmfit
      swarmfit fit herbs.csv --recipe simca --target Herb --genuine oregano
    """
    from .._names import naming_targets
    from ._authenticate import authenticate, require_no_classes, save_authenticator
    from ._read import read_labelled
    from ._report import print_report
    from ._tune import (
        configured,
        number_as_in_file,
        require_out,
        require_standards_kept,
        save_model,
        tune_and_score,
    )

    model = configured(
        recipe,
        seed,
        targets=targets,
        keep_outliers=keep_outliers or None,
        genuine=genuine or None,
        alpha=alpha,
        n_components=n_components,
        method=method,
        preprocess=preprocess,
        networks=networks,
        max_evals=max_evals,
        spectra=spectra if recipe in ("auto", "pls", "simca") or not file.is_dir() else None,
        group_copies=None if group_copies else False,
    )
    if out:
        require_out(out)
    if report_folder:
        from ..report import require_report_folder, write_fit_report, write_one_class_report

        require_report_folder(report_folder)
    if split and (test or outer_folds):
        raise ValueError("--split says which rows to score, so --test and --outer-folds cannot")
    if resample and not test:
        raise ValueError("--resample puts the spectra of --test on the file's axis, so give --test")
    one_class = recipe == "simca"
    read_file = partial(read_labelled, target=target, groups=groups, needs_target=not one_class)
    read_training = partial(read_file, file, options=context.params | {"resample": None})
    data = read_training()
    if one_class:
        require_no_classes(data, read_training, file)
    if out:
        require_standards_kept(out, data)
    test_data = None if test is None else read_file(test, options=context.params, like=data)
    sides = data.split
    if split:
        data, test_data = data.by_split()
    score: Any = authenticate if one_class else tune_and_score
    with naming_targets(data):
        report, result = score(model, recipe, data, str(file), test_data, outer_folds)
    if split:
        report["split"] = "published"
        number_as_in_file(report, sides)
    report["test_source"] = test and str(test)
    try:
        if out and one_class:
            report["saved"] = save_authenticator(result, data, out)
        elif out:
            report["saved"] = save_model(result, data, out) | {"refitted": test_data is None}
    finally:
        # The tuning may have taken an hour, and a full disk must not lose its result.
        print_report(report, as_json)
    if report_folder:
        settings = context.params | {"model": model.get_params()}
        write: Any = write_one_class_report if one_class else write_fit_report
        write(report_folder, report, settings, result, data, test_data, sides)


def demo(
    method: Method = None, seed: Seed = 0, max_evals: MaxEvals = None, as_json: AsJson = False
) -> None:
    """Run fit on the wine data that comes with scikit-learn.

    \b
    Example:
      swarmfit demo --method abc --json
    """
    from sklearn.datasets import load_wine

    from ..io import Dataset
    from ._report import print_report
    from ._tune import configured, tune_and_score

    wine = load_wine()
    labels = wine.target_names[wine.target]
    data = Dataset(wine.data, labels, feature_names=tuple(wine.feature_names), target="cultivar")
    model = configured("auto", seed, targets="classes", method=method, max_evals=max_evals)
    print_report(tune_and_score(model, "auto", data, "scikit-learn's wine data")[0], as_json)
