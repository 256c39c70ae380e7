"""Capture through pyserial, from another process on a pseudo-terminal."""

import os
import tempfile
import time
import tty
from contextlib import contextmanager
from functools import partial
from multiprocessing import get_context

import numpy as np

from swarmfit.capture import Board, Cycle, record

from .harness import Quality

CHANNELS = 16
FORMS = {
    "numbers": lambda cells: ",".join(str(value) for value in cells.values()),
    "pairs": lambda cells: ",".join(f"{name}:{value}" for name, value in cells.items()),
    "JSON": lambda cells: str(cells).replace("'", '"'),
}


def readings(count):
    return np.random.default_rng(0).uniform(0, 1000, (count, CHANNELS)).round(2)


def feed(master, lines, rate, paced):
    time.sleep(0.3)
    start, sent = time.monotonic(), 0
    while sent < len(lines):
        due = int((time.monotonic() - start) * rate) + 1 if paced else len(lines)
        data, sent = b"".join(lines[sent:due]), due
        while data:
            data = data[os.write(master, data[:65536]) :]
        time.sleep(max(0.001, start + sent / rate - time.monotonic()))


@contextmanager
def sending(form, X, rate, paced):
    names = ["micros", *(f"s{i}" for i in range(CHANNELS))]
    table = ([round(1e6 * i / rate), *row] for i, row in enumerate(X.tolist()))
    lines = [f"{FORMS[form](dict(zip(names, row, strict=True)))}\r\n".encode() for row in table]
    master, slave = os.openpty()
    tty.setraw(slave)
    feeder = get_context("fork").Process(target=feed, args=(master, lines, rate, paced))
    feeder.start()
    try:
        yield os.ttyname(slave)
    finally:
        feeder.terminate()
        feeder.join()
        os.close(master)
        os.close(slave)


def captured(form, rate, seconds, paced):
    """The rows that came back exactly, and the wall and CPU seconds."""
    X = readings(round(rate * seconds))
    with (
        sending(form, X, rate, paced) as port,
        tempfile.TemporaryDirectory() as out,
        Board(port, rate) as board,
    ):
        wall, cpu = time.perf_counter(), time.process_time()
        [sample] = record(board, "x", out, Cycle(seconds, warmup=0))
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        return (sample.read().X[0] == X).all(axis=1).sum(), wall, cpu


def readline_rate():
    """Rows a second of the usual loop, which only splits and converts each line."""
    import serial

    X = readings(1000)
    with sending("numbers", X, 5000, paced=False) as port, serial.Serial(port) as device:
        device.readline()
        start = time.perf_counter()
        for _ in X[1:]:
            list(map(float, device.readline().split(b",")))
        return (len(X) - 1) / (time.perf_counter() - start)


def fast(form):
    kept, wall, cpu = captured(form, 5000, 2, paced=True)
    most, seconds, _ = captured(form, 5000, 6, paced=False)
    peer = (
        {"peer": "pyserial readline", "peer_value": readline_rate() / 1000}
        if form == "numbers"
        else {}
    )
    return [
        Quality(10_000 - kept, at_most=0, label="rows lost at 5,000 a second"),
        Quality(100 * cpu / wall, label="% of a core at 5,000 a second"),
        Quality(most / seconds / 1000, at_least=5, label="most thousand rows a second", **peer),
    ]


def idle():
    _, wall, cpu = captured("pairs", 10, 3, paced=True)
    return Quality(100 * cpu / wall, at_most=1)


def rows():
    for form in FORMS:
        yield f"{CHANNELS} channels as {form}", partial(fast, form)
    yield "% of a core at 10 rows a second", idle
