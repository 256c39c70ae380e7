"""What ends a run of a sweep."""

from typing import Any, NamedTuple


class Budget(NamedTuple):
    """What all runs on one problem have in common."""

    max_evals: int
    max_time: float | None
    curve_points: int
    target: float | None  # A value of `fun`.

    def identity(self) -> dict[str, Any]:
        fields = self._asdict()
        if self.target is None:
            del fields["target"]  # Stores of format 1 have no such entry in their keys.
        return fields
