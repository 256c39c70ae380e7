"""The progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Seconds of work between two updates.
INTERVAL = 0.1


def on_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


@contextmanager
def progress_bar(title: str, wanted: bool) -> Iterator[Callable[[float, str], None] | None]:
    """Yield ``update(share_done, status)`` for a bar on stderr, or None if none is to be shown."""
    if not (wanted and on_terminal()):
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(
        *Progress.get_default_columns(),
        "{task.fields[status]}",
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=sys.stdout is not None and sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(title, total=1, status="")
        yield lambda done, status: bar.update(task, completed=done, status=status)
