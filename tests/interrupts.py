"""Ctrl-C by the processor's clock, which other work on the machine does not advance."""

import os
import signal
import threading
import time
from contextlib import contextmanager

import pytest

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def send(process, name):
    """Windows can kill another process, but has no signals to send it."""
    if name == "SIGKILL":
        process.kill()
    elif os.name == "nt":
        process.kill()
        pytest.skip(f"needs {name}")
    else:
        process.send_signal(getattr(signal, name))


@contextmanager
def interrupted_after(seconds):
    """Expects the block to end within a second of work on each of two threads."""
    due, over, sent = time.process_time() + seconds, threading.Event(), []

    def press():
        while not (sent or over.wait(0.01)):
            if time.process_time() >= due:
                sent.append(time.process_time())
                signal.raise_signal(signal.SIGINT)

    # A shell starts its background jobs with SIGINT ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    thread = threading.Thread(target=press)
    thread.start()
    try:
        with pytest.raises(KeyboardInterrupt) as caught:
            yield caught
    finally:
        over.set()
        thread.join()
        signal.signal(signal.SIGINT, previous)
    assert time.process_time() - sent[0] < 2
