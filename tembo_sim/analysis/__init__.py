"""The designer's questions. Each function returns a polars table, and `describe_<function>` says it in words."""

import lazy_loader

# The public names are those in __init__.pyi. Each is imported when first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
