"""Results as JSON that any parser reads."""

import json
import math
from typing import Any


def json_text(report: dict[str, Any], indent: int | None = None) -> str:
    return json.dumps(_finite(report), allow_nan=False, indent=indent, default=str)


def _finite(value: Any) -> Any:
    """The value with None for NaN and infinity, which JSON lacks."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
