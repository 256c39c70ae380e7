import os
import socket
import time
from collections import deque
from functools import cached_property

import pytest

from swarmfit.capture import _board, _cycle, _port

POLL = _port._POLL_SECONDS
LARGEST_WRITE = 2048


class Terminal:
    """The board's end of a pseudo-terminal."""

    def __init__(self):
        import tty

        self.master, self.slave = os.openpty()
        tty.setraw(self.slave)
        self.port = os.ttyname(self.slave)

    def send(self, data, reader):
        sent = os.write(self.master, data)
        while reader.in_waiting < sent:
            time.sleep(0.001)
        return sent

    def receive(self, size):
        return os.read(self.master, size)

    def pull(self):
        os.close(self.master)

    def close(self):
        os.close(self.slave)


class Socket:
    """The same for Windows, which has no pseudo-terminals."""

    def __init__(self):
        self.server = socket.create_server(("127.0.0.1", 0))
        self.port = "socket://{}:{}".format(*self.server.getsockname())

    @cached_property
    def connection(self):
        return self.server.accept()[0]

    def send(self, data, reader):
        sent = self.connection.send(data)
        while not reader.in_waiting:
            time.sleep(0.001)
        return sent

    def receive(self, size):
        return self.connection.recv(size)

    def pull(self):
        if "connection" in vars(self):
            self.connection.close()

    def close(self):
        self.server.close()


class Cable:
    """A board, and the clock of the code that reads it.

    Its script moves on whenever the reader has nothing left to read, so no test races the machine.
    """

    def __init__(self):
        self.end = Terminal() if hasattr(os, "openpty") else Socket()
        self.port = self.end.port
        self.pulled, self.now, self.script = False, 0.0, deque()

    def play(self, *script, after=0.1):
        """Send bytes, pause for a number, call a function, and pull the cable at None."""
        self.script.extend((after, *script))
        return self.port

    def monotonic(self):
        return self.now

    def advance(self, reader):
        if self.pulled or reader.in_waiting:
            return
        step = self.script.popleft() if self.script else POLL
        if step is None:
            self.pull()
        elif callable(step):
            step()
        elif isinstance(step, bytes):
            sent = self.end.send(step[:LARGEST_WRITE], reader)
            self.script.extendleft(filter(None, [step[sent:]]))
        else:
            self.now += min(step, POLL)
            self.script.extendleft([step - POLL] if step > POLL else [])

    def heard(self, size):
        data = b""
        while len(data) < size:
            data += self.end.receive(size - len(data))
        return data

    def pull(self):
        if not self.pulled:
            self.pulled = True
            self.end.pull()


@pytest.fixture
def cable(monkeypatch):
    cable = Cable()

    def read_lines(port, read=_port.Port.read_lines):
        cable.advance(port._serial)
        return read(port)

    monkeypatch.setattr(_port.Port, "read_lines", read_lines)
    monkeypatch.setattr(_port, "_POLL_SECONDS", 0)
    for module in (_board, _cycle, _port):
        monkeypatch.setattr(module, "time", cable)
    yield cable
    cable.pull()
    cable.end.close()
