"""Lends SciPy's BLAS to the core, and holds it to one thread while the core runs."""

import os
import threading

from scipy.linalg import cython_blas, cython_lapack
from threadpoolctl import LibController, OpenBLASController, ThreadpoolController

from . import _core


def _set_threads(library: LibController, threads: int) -> None:
    # threadpoolctl obeys only the first thread that asks, but a fit may begin or end in any.
    OpenBLASController.clear_controlling_thread(force=True)
    library.set_num_threads(threads)
    OpenBLASController.clear_controlling_thread()


class _SingleThreaded:
    """The core spreads fixed tiles over its own pool, so results ignore the thread count."""

    def __init__(self) -> None:
        self._libraries = ThreadpoolController().select(user_api="blas").lib_controllers
        self._lock = threading.Lock()
        self._users = 0
        self._to_restore: list = []
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(
                before=self._lock.acquire,
                after_in_parent=self._lock.release,
                after_in_child=self._forget_other_threads,
            )

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                for library in self._libraries:
                    if (threads := library.get_num_threads()) != 1:
                        self._to_restore.append((library, threads))
                        _set_threads(library, 1)
            self._users += 1

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._users = max(0, self._users - 1)
            if not self._users:
                self._restore()

    def _restore(self) -> None:
        while self._to_restore:
            _set_threads(*self._to_restore.pop())

    def _forget_other_threads(self) -> None:
        self._users = 0
        self._restore()
        self._lock.release()


# A capsule's name is the function's C signature.
if "char *, char *, int *" not in repr(cython_blas.__pyx_capi__["dgemm"]):
    raise ImportError("swarmfit needs a SciPy whose Cython BLAS uses 32-bit integers")
_core.steps.load_blas(cython_blas.__pyx_capi__ | cython_lapack.__pyx_capi__)

single_threaded_blas = _SingleThreaded()
