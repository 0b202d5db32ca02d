"""Semi-supervised tagging by graph-based posterior regularisation.

The names in `__all__` are the public interface. They load on first use, so that the command starts quickly,
from the modules that `__init__.pyi` names.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
