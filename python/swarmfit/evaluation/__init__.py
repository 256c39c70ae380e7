"""Judging a model on rows that it has not seen."""

from ..validation import hold_out
from ._evaluate import Evaluation, evaluate
from ._scores import (
    ClassificationScores,
    RegressionScores,
    classification_scores,
    regression_scores,
)

__all__ = [
    "ClassificationScores",
    "Evaluation",
    "RegressionScores",
    "classification_scores",
    "evaluate",
    "hold_out",
    "regression_scores",
]
