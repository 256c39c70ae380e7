"""Reading measurements from files."""

import lazy_loader

# The names are listed in __init__.pyi. Other packages use helpers from here without the readers.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
