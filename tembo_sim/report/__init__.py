"""Charts, pages and exported tables. The names in `__init__.pyi` load when first used, as matplotlib is slow."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
