"""The progress bar."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

# Seconds of work between two updates.
INTERVAL = 0.1

_update: ContextVar[Callable[[float, str], None] | None] = ContextVar("update", default=None)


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


@contextmanager
def counting(title: str, wanted: bool) -> Iterator[None]:
    """Show a bar that `counted` moves, however deep inside the block it is called."""
    with progress_bar(title, wanted) as update:
        token = _update.set(update)
        try:
            yield
        finally:
            _update.reset(token)


@contextmanager
def portion(start: float, end: float) -> Iterator[None]:
    """Give the block's work that part of the bar."""
    if not (whole := _update.get()):
        yield
        return
    token = _update.set(lambda done, status: whole(start + done * (end - start), status))
    try:
        yield
    finally:
        _update.reset(token)


def counted(work: Sequence) -> Iterator:
    for done, item in enumerate(work):
        if update := _update.get():
            update(done / len(work), "")
        yield item
