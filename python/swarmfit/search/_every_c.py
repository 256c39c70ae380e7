"""Whether a search of a KELM should get every C from one decomposition of each kernel."""

import math
from typing import Any

from ..models import KELMClassifier, KELMRegressor
from ._space import ParameterSpace

# What such a decomposition costs, in Cholesky factorisations of the same rows.
_DECOMPOSITION = 7
# With a numeric gamma, the folds share their work: together they cost so many factorisations of
# all the rows.
_SHARED_FOLDS = 1.3
# A larger kernel outgrows the processor's caches, and its decomposition costs far more.
_MOST_ROWS = 2048
_MOST_BYTES = 1e9


def shared_kernels(
    space: ParameterSpace, splits: list, proposals: int | None, step: Any, prefix: str
) -> int:
    """How many kernels to decompose: none, unless the search tries enough values of C for each.

    It is settled before the search, so that no score depends on the candidates before it.
    """
    c = f"{prefix}C"
    if not (isinstance(step, KELMClassifier | KELMRegressor) and c in space.names and splits):
        return 0
    kernels = math.prod(space.size(name) for name in space.names if name != c)
    candidates = min(kernels * space.size(c), proposals or math.inf)
    sizes = [(len(train), len(test)) for train, test in splits]
    each_fold = sum(train**3 for train, _ in sizes)
    plain: float = each_fold
    if (
        f"{prefix}gamma" in space.names
        or not isinstance(step.gamma, str)
        or step.kernel == "linear"
    ):
        plain = min(each_fold, _SHARED_FOLDS * max(map(sum, sizes)) ** 3)
    worth = (
        kernels * _DECOMPOSITION * each_fold < candidates * plain
        and max(sizes)[0] <= _MOST_ROWS
        and 8 * kernels * sum(map(math.prod, sizes)) <= _MOST_BYTES
    )
    return int(kernels) if worth else 0
