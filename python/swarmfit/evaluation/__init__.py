"""Judging a model on rows that it has not seen."""

from ._evaluate import Evaluation, evaluate
from ._scores import (
    ClassificationScores,
    RegressionScores,
    classification_scores,
    regression_scores,
)
from ._splits import hold_out

__all__ = [
    "ClassificationScores",
    "Evaluation",
    "RegressionScores",
    "classification_scores",
    "evaluate",
    "hold_out",
    "regression_scores",
]
