"""Ending in order when the process is told to end."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_ENDINGS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]


@contextmanager
def exiting_on_signals() -> Iterator[None]:
    """Turn the signals that would end the process at once into SystemExit, so that cleanup runs."""
    is_main = threading.current_thread() is threading.main_thread()
    fatal = [each for each in _ENDINGS if is_main and signal.getsignal(each) == signal.SIG_DFL]

    def leave(number: int, _: object) -> None:
        # A closing terminal signals twice, and the second must not cut the cleanup short.
        for each in fatal:
            signal.signal(each, lambda *_: None)
        raise SystemExit(128 + number)

    try:
        for each in fatal:
            signal.signal(each, leave)
        yield
    finally:
        for each in fatal:
            signal.signal(each, signal.SIG_DFL)
