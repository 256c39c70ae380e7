"""Many runs in one call: their problems and methods, where they are made, and their store."""

import lazy_loader

# A model search loads scikit-learn, which other sweeps should not wait for.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
