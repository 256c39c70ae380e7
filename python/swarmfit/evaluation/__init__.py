"""Judging a model on rows that it has not seen."""

from ..validation import hold_out
from ._authentication import Authentication, evaluate_authentication
from ._evaluate import Evaluation, evaluate
from ._scores import (
    ClassificationScores,
    RegressionScores,
    classification_scores,
    regression_scores,
)
from ._scores import target_scores as target_scores

__all__ = [
    "Authentication",
    "ClassificationScores",
    "Evaluation",
    "RegressionScores",
    "classification_scores",
    "evaluate",
    "evaluate_authentication",
    "hold_out",
    "regression_scores",
]
