"""What this installation runs on."""

import platform
from importlib.metadata import version

from . import __version__, _core
from ._threads import thread_count


def versions() -> dict[str, str]:
    return {
        "swarmfit": __version__,
        "python": platform.python_version(),
        **{name: version(name) for name in ("numpy", "scipy", "scikit-learn", "pandas")},
        "platform": platform.platform(),
        "compiler": _core.compiler,
        "simd": f"{_core.simd_level()} (available: {', '.join(_core.simd_levels())})",
    }


def show_config() -> None:
    """Print the versions, SIMD level, thread count and BLAS in use, for bug reports."""
    import scipy.linalg  # noqa: F401  (loads the BLAS that the core calls)
    from threadpoolctl import threadpool_info

    blas = [
        f"{pool['internal_api']} {pool['version']} {pool.get('architecture', '')}".strip()
        for pool in threadpool_info()
        if pool["user_api"] == "blas"
    ]
    rows = versions() | {"threads": thread_count(None), "blas": "; ".join(blas) or "not identified"}
    for name, value in rows.items():
        print(f"{name:<13}{value}")
