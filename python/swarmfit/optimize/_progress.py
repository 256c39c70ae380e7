"""The progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .._core import swarm


def on_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


@contextmanager
def progress_bar(run: swarm.Run) -> Iterator[Callable[[], None]]:
    """Show a bar on stderr, and yield the function that brings it up to date."""
    from rich.console import Console
    from rich.progress import Progress

    with Progress(
        *Progress.get_default_columns(),
        "{task.fields[status]}",
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout is not None and sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task("Searching", total=1, status="")
        yield lambda: bar.update(
            task,
            completed=run.progress,
            status=f"{run.evaluations:,} evaluations, best {run.best_value:.6g}",
        )
