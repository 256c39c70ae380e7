"""Swarm optimisers, and the models they tune, on one C++ core."""

import lazy_loader

__version__ = "0.2.0"

# The names are listed in __init__.pyi and load on first use: scikit-learn takes a second to import.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
