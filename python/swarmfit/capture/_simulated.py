"""A board that exists only on a socket of this computer."""

import json
import math
import os
import select
import socket
import threading
import time
import zlib
from contextlib import suppress
from typing import Self

import numpy as np

from ..io import read_for_replay

_RATE = 10.0
_RESPONSE_SECONDS = 0.5
# pyserial drops what comes while it opens a port.
_BOOT_SECONDS = 0.15
_LARGEST_BACKLOG = 1 << 20


class SimulatedSensors:
    """The made-up responses of `SimulatedBoard`, without its socket and its clock.

    Parameters
    ----------
    rate : float, optional
        Readings a second; 10 by default.
    rng : int or numpy.random.Generator, optional
        The seed of the noise.

    Examples
    --------
    >>> sensors = SimulatedSensors(rng=0)
    >>> sensors.expose("mint")
    >>> sensors.read().shape
    (7,)
    """

    names = ("TGS813", "TGS821", "TGS2602", "MQ2", "MQ3", "MQ7", "MQ135")

    def __init__(
        self, rate: float | None = None, rng: int | np.random.Generator | None = None
    ) -> None:
        self.rate = _RATE if rate is None else rate
        self._rng = np.random.default_rng(rng)
        self._baseline = np.linspace(120, 300, len(self.names))
        self._level, self._target = 1.1 * self._baseline, self._baseline

    def expose(self, odour: str) -> None:
        """Let the sensors approach the levels of ``odour``, or their baseline for ``"air"``."""
        self._target = self._baseline
        if odour != "air":
            gains = np.random.default_rng(zlib.crc32(odour.encode())).uniform(
                0.3, 2, len(self.names)
            )
            self._target = self._baseline * (1 + gains * self._rng.normal(1, 0.05))

    def read(self) -> np.ndarray:
        """Return the next reading of each sensor."""
        pace = -math.expm1(-1 / (_RESPONSE_SECONDS * self.rate))
        self._level += (self._target - self._level) * pace
        return (self._level + self._rng.normal(0, 0.5, len(self.names))).round(1)


class SimulatedBoard:
    """A simulated nose of seven sensors on a socket that only this computer can reach.

    It starts when its port is opened, and obeys the commands ``sample``, ``purge`` and ``idle``.
    Its responses are made up: each odour has its own levels, which the sensors approach in a
    second or two, with noise.

    Parameters
    ----------
    odour : str
        Any name. It can be changed between samples.
    rate : float, optional
        Readings a second; by default those of ``replay``, or 10.
    replay : path-like, optional
        A log to send over and over, in place of the simulated sensors.
    rng : int or numpy.random.Generator, optional
        The seed of the noise.

    Attributes
    ----------
    port : str
        The name to give `Board`.
    rate : float
        Readings a second.
    replay_seconds : float or None
        The length of ``replay``.

    Examples
    --------
    >>> with SimulatedBoard("mint") as simulated:
    ...     simulated.port.startswith("socket://127.0.0.1:")
    True
    """

    def __init__(
        self,
        odour: str = "air",
        rate: float | None = None,
        *,
        replay: str | os.PathLike[str] | None = None,
        rng: int | np.random.Generator | None = None,
    ) -> None:
        log = None if replay is None else read_for_replay(replay)
        if log and len(log.X) > 1:
            raise ValueError(f"replay must be one log, but {replay} holds {len(log.X)}")
        self.odour, self.rate = odour, ((log and log.rate) or _RATE) if rate is None else rate
        if not 0 < self.rate < math.inf:
            raise ValueError(f"rate must be a positive number, got {rate!r}")
        self._replay = log.X[0] if log else None
        self._sensors = SimulatedSensors(self.rate, rng)
        self._names: tuple[str, ...] = log.feature_names if log else SimulatedSensors.names
        self.replay_seconds = len(log.X[0]) / self.rate if log else None
        self._start, self._count = math.inf, 0
        self._server = socket.create_server(("127.0.0.1", 0))
        self.port = "socket://{}:{}".format(*self._server.getsockname())
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Unplug the board."""
        if not self._stop.is_set():
            self._stop.set()
            self._thread.join()
            self._server.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self) -> None:
        while not self._stop.is_set():
            if select.select([self._server], [], [], 0.1)[0]:
                with suppress(ConnectionError), self._server.accept()[0] as reader:
                    self._serve(reader)
            self._due_lines()  # its sensors go on while nothing listens

    def _serve(self, reader: socket.socket) -> None:
        reader.setblocking(False)
        reader.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._start = min(self._start, time.monotonic() + _BOOT_SECONDS)
        heard = backlog = b""
        while not self._stop.is_set():
            wait = min(max(self._next_at() - time.monotonic(), 0.001), 0.1)
            if select.select([reader], [], [], wait)[0]:
                if not (received := reader.recv(4096)):
                    return
                *commands, heard = (heard + received).split(b"\n")
                for command in commands:
                    self._obey(command.strip())
            lines = self._due_lines()
            # Like a real board, it does not wait for a reader that has stopped.
            if len(backlog) < _LARGEST_BACKLOG:
                backlog += lines
            with suppress(BlockingIOError):
                while backlog:
                    backlog = backlog[reader.send(backlog) :]

    def _next_at(self) -> float:
        return self._start + self._count / self.rate

    def _due_lines(self) -> bytes:
        lines: list[str] = []
        while self._next_at() <= time.monotonic() and len(lines) < 1000:
            lines.append(self._line(self._count))
            self._count += 1
        return "".join(lines).encode()

    def _obey(self, command: bytes) -> None:
        self._sensors.expose(self.odour if command == b"sample" else "air")

    def _line(self, count: int) -> str:
        replay = self._replay
        values = self._sensors.read() if replay is None else replay[count % len(replay)]
        readings = dict(zip(self._names, values.tolist(), strict=True))
        return json.dumps({"ms": round(1000 * count / self.rate, 3), **readings}) + "\r\n"
