"""A board that exists only on a pseudo-terminal."""

import json
import math
import os
import select
import struct
import threading
import time
import zlib
from contextlib import suppress
from typing import Self

import numpy as np

from ..io import read_recordings

_SENSORS = ("TGS813", "TGS821", "TGS2602", "MQ2", "MQ3", "MQ7", "MQ135")
_BOOT_SECONDS = 0.05
_LARGEST_BACKLOG = 1 << 20


class SimulatedBoard:
    """A simulated nose of seven sensors on a pseudo-terminal. Not on Windows.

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
    ...     simulated.port.startswith("/dev/")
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
        if not hasattr(os, "openpty"):
            raise OSError("the simulated board needs pseudo-terminals, which Windows lacks")
        import fcntl
        import termios
        import tty

        log = None if replay is None else read_recordings(replay)
        if log and len(log.X) > 1:
            raise ValueError(f"replay must be one log, but {replay} holds {len(log.X)}")
        self.odour, self.rate = odour, ((log and log.rate) or 10.0) if rate is None else rate
        if not 0 < self.rate < math.inf:
            raise ValueError(f"rate must be a positive number, got {rate!r}")
        self._replay = log.X[0] if log else None
        self._sensors: tuple[str, ...] = log.feature_names if log else _SENSORS
        self.replay_seconds = len(log.X[0]) / self.rate if log else None
        self._rng = np.random.default_rng(rng)
        self._baseline = np.linspace(120, 300, len(_SENSORS))
        self._level, self._target = 1.1 * self._baseline, self._baseline
        self._master, self._slave = os.openpty()
        tty.setraw(self._slave)
        # Packet mode reports the flush with which pyserial opens a port.
        fcntl.ioctl(self._master, termios.TIOCPKT, struct.pack("i", 1))
        os.set_blocking(self._master, False)
        self._opened_flag = termios.TIOCPKT_FLUSHREAD
        self.port = os.ttyname(self._slave)
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Unplug the board."""
        if not self._stop.is_set():
            self._stop.set()
            self._thread.join()
            os.close(self._master)
            os.close(self._slave)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self) -> None:
        start, count, heard, backlog = math.inf, 0, b"", b""
        while not self._stop.is_set():
            wait = min(max(start + count / self.rate - time.monotonic(), 0.001), 0.1)
            if select.select([self._master], [], [], wait)[0]:
                packet = os.read(self._master, 4096)
                if packet[0] & self._opened_flag:
                    start = min(start, time.monotonic() + _BOOT_SECONDS)
                    backlog = b""
                *commands, heard = (heard + packet[1:]).split(b"\n")
                for command in commands:
                    self._obey(command.strip())
            lines: list[str] = []
            while start + count / self.rate <= time.monotonic() and len(lines) < 1000:
                lines.append(self._line(count))
                count += 1
            # Like a real board, it does not wait for a reader that has stopped.
            if len(backlog) < _LARGEST_BACKLOG:
                backlog += "".join(lines).encode()
            with suppress(BlockingIOError):
                while backlog:
                    backlog = backlog[os.write(self._master, backlog) :]

    def _obey(self, command: bytes) -> None:
        self._target = self._baseline
        if command == b"sample" and self.odour != "air":
            odour = np.random.default_rng(zlib.crc32(self.odour.encode()))
            gains = odour.uniform(0.3, 2, len(_SENSORS))
            self._target = self._baseline * (1 + gains * self._rng.normal(1, 0.05))

    def _line(self, count: int) -> str:
        if self._replay is None:
            self._level += (self._target - self._level) * -math.expm1(-2 / self.rate)
            values = (self._level + self._rng.normal(0, 0.5, len(_SENSORS))).round(1)
        else:
            values = self._replay[count % len(self._replay)]
        readings = dict(zip(self._sensors, values.tolist(), strict=True))
        return json.dumps({"ms": round(1000 * count / self.rate, 3), **readings}) + "\r\n"
