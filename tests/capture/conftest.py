import os
import threading
import time

import pytest

tty = pytest.importorskip("tty", reason="needs pseudo-terminals")


class Cable:
    """The board's end of a pseudo-terminal."""

    def __init__(self):
        self.master, self.slave = os.openpty()
        tty.setraw(self.slave)
        self.port = os.ttyname(self.slave)
        self.pulled, self.thread = False, None

    def play(self, *script, after=0.1):
        """Soon after the port opens: send bytes, pause for a number, and pull the cable at None."""
        self.thread = threading.Thread(target=self._play, args=((after, *script),))
        self.thread.start()
        return self.port

    def _play(self, script):
        for step in script:
            if step is None:
                self.pull()
            elif isinstance(step, bytes):
                os.write(self.master, step)
            else:
                time.sleep(step)

    def pull(self):
        if not self.pulled:
            self.pulled = True
            os.close(self.master)


@pytest.fixture
def cable():
    cable = Cable()
    yield cable
    if cable.thread:
        cable.thread.join()
    cable.pull()
    os.close(cable.slave)
