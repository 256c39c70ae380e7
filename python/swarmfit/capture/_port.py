"""Whole lines from a serial port, or from a URL that pyserial knows."""

import errno
import os
import re
import select
import time
from collections.abc import Iterator
from contextlib import contextmanager

import serial

LONGEST_LINE = 16_384
_POLL_SECONDS = 0.1
_LARGEST_READ = 1 << 16
# Bytes that come sooner than this after a flush may be the rest of a line.
_QUIET_SECONDS = 0.03
_LINE_END = re.compile(rb"[\r\n]+")
_BUSY = "another program is using it"
_NOT_ALLOWED = "permission denied; on Linux, join the port's group, often dialout"
_HINTS = {
    errno.ENOENT: "there is no such port; `swarmfit capture --list` shows those there are",
    errno.EACCES: _BUSY if os.name == "nt" else _NOT_ALLOWED,
    errno.EAGAIN: _BUSY,
    errno.EBUSY: _BUSY,
}


class BoardError(OSError):
    """The board cannot be reached, or has stopped sending readings.

    Examples
    --------
    >>> issubclass(BoardError, OSError)
    True
    """


def list_ports() -> dict[str, str]:
    """Return a description of each serial port, by its name.

    Examples
    --------
    >>> usb = [port for port, text in list_ports().items() if "USB" in text]
    """
    from serial.tools.list_ports import comports

    return {port.device: port.description for port in sorted(comports())}


def _error_number(error: Exception) -> int:
    # On Windows pyserial gives the system's error only as text, such as "PermissionError(13, ...".
    quoted = re.search(r"Error\((\d+), ", str(error))
    return getattr(error, "errno", None) or (int(quoted[1]) if quoted else 0)


class Port:
    def __init__(self, name: str | os.PathLike[str], baud: int) -> None:
        self.name = os.fspath(name)
        self._is_socket = self.name.lower().startswith("socket://")
        try:
            self._serial = serial.serial_for_url(
                self.name,
                baud,
                timeout=0 if self._is_socket else _POLL_SECONDS,
                # pyserial refuses one for RFC 2217.
                write_timeout=None if self.name.lower().startswith("rfc2217://") else 2,
                exclusive=True,
            )
        except (OSError, OverflowError, ValueError) as error:
            cause = _HINTS.get(_error_number(error), error)
            raise BoardError(f"cannot open {self.name} at {baud} baud: {cause}") from None
        if hasattr(self._serial, "set_buffer_size"):
            # Windows keeps 4 kB, a third of a second at 115200 baud, and drops what comes after.
            self._serial.set_buffer_size(_LARGEST_READ)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self.unended = b""
        self._flushed_at: float | None = time.monotonic()
        # Whether the first line since the last flush may lack its start.
        self.joined_midway = False

    def read_lines(self) -> list[str]:
        """The lines that have ended. Sleeps until a byte comes, for a tenth of a second at most."""
        if len(self.unended) > LONGEST_LINE:
            raise BoardError(
                f"{self.name} sent over {LONGEST_LINE} bytes with no line end; "
                "check the baud rate, and that the board prints with println"
            )
        with self._connected():
            data = self._receive()
        if data and self._flushed_at is not None:
            self.joined_midway = time.monotonic() - self._flushed_at < _QUIET_SECONDS
            self._flushed_at = None
        *lines, self.unended = _LINE_END.split(self.unended + data)
        return [text for line in lines if (text := line.decode(errors="replace").strip())]

    def _receive(self) -> bytes:
        if not self._is_socket:
            return self._serial.read(self._serial.in_waiting or 1)
        # A socket's in_waiting is 0 or 1, which would take a call for each byte.
        select.select([self._serial], [], [], _POLL_SECONDS)
        return self._serial.read(_LARGEST_READ)

    def discard(self) -> None:
        with self._connected():
            # Asking first turns a lost port into an OSError.
            if self._serial.in_waiting:
                self._serial.reset_input_buffer()
        self._start_afresh()

    def send(self, command: str) -> None:
        with self._connected():
            self._serial.write(command.encode() + b"\n")

    def close(self) -> None:
        self._serial.close()

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise BoardError(f"lost {self.name}; was the cable pulled? ({error})") from None
