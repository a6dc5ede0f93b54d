"""Monte Carlo balance analysis for board games.

>>> import tembo_sim
>>> games = tembo_sim.simulate("tembo", games=10_000, journey=5, support=2)
>>> results = tembo_sim.run("experiments/quickstart.yaml")
>>> results.summary()
"""

import lazy_loader

# Each name in __init__.pyi is imported when first used, so that the command line starts without the compiler.
__getattr__, __dir__, _ = lazy_loader.attach_stub(__name__, __file__)
__all__ = [
    "Batch",
    "InputError",
    "PolicyError",
    "Results",
    "RunError",
    "__version__",
    "load",
    "read_records",
    "run",
    "simulate",
]
