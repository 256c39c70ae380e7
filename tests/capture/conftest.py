import os
import struct
import time
from collections import deque

import pytest

from swarmfit.capture import _board, _cycle, _port

tty = pytest.importorskip("tty", reason="needs pseudo-terminals")
import fcntl  # noqa: E402
import termios  # noqa: E402

POLL = _port._POLL_SECONDS
LARGEST_WRITE = 2048


class Cable:
    """The board's end of a pseudo-terminal, and the clock of the code that reads the other end.

    Its script moves on whenever the reader has nothing left to read, so no test races the machine.
    """

    def __init__(self):
        self.master, self.slave = os.openpty()
        tty.setraw(self.slave)
        self.port = os.ttyname(self.slave)
        self.pulled, self.now, self.script = False, 0.0, deque()

    def play(self, *script, after=0.1):
        """Send bytes, pause for a number, call a function, and pull the cable at None."""
        self.script.extend((after, *script))
        return self.port

    def monotonic(self):
        return self.now

    def advance(self):
        if self.pulled or self._waiting():
            return
        step = self.script.popleft() if self.script else POLL
        if step is None:
            self.pull()
        elif callable(step):
            step()
        elif isinstance(step, bytes):
            sent = os.write(self.master, step[:LARGEST_WRITE])
            self.script.extendleft(filter(None, [step[sent:]]))
            while self._waiting() < sent:
                time.sleep(0.001)
        else:
            self.now += min(step, POLL)
            self.script.extendleft([step - POLL] if step > POLL else [])

    def heard(self, size):
        data = b""
        while len(data) < size:
            data += os.read(self.master, size - len(data))
        return data

    def pull(self):
        if not self.pulled:
            self.pulled = True
            os.close(self.master)

    def _waiting(self):
        return struct.unpack("i", fcntl.ioctl(self.slave, termios.FIONREAD, bytes(4)))[0]


@pytest.fixture
def cable(monkeypatch):
    cable = Cable()

    def read_lines(port, read=_port.Port.read_lines):
        cable.advance()
        return read(port)

    monkeypatch.setattr(_port.Port, "read_lines", read_lines)
    monkeypatch.setattr(_port, "_POLL_SECONDS", 0)
    for module in (_board, _cycle, _port):
        monkeypatch.setattr(module, "time", cable)
    yield cable
    cable.pull()
    os.close(cable.slave)
