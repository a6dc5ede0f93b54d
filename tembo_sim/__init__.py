"""Monte Carlo balance analysis for board games.

>>> import tembo_sim
>>> games = tembo_sim.simulate("tembo", games=10_000, journey=5, support=2)
>>> results = tembo_sim.run("experiments/quickstart.yaml")
>>> results.summary()
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tembo_sim.version import __version__

if TYPE_CHECKING:
    from tembo_sim.api.batch import Batch
    from tembo_sim.api.runs import run, simulate
    from tembo_sim.engine.core.errors import InputError, PolicyError
    from tembo_sim.experiment.plan.errors import RunError
    from tembo_sim.experiment.results.reader import Results, load

__all__ = ["Batch", "InputError", "PolicyError", "Results", "RunError", "__version__", "load", "run", "simulate"]

# Each name is imported when first used, so that the command line starts without the compiler.
_HOMES = {
    "Batch": "api.batch",
    "InputError": "engine.core.errors",
    "PolicyError": "engine.core.errors",
    "Results": "experiment.results.reader",
    "RunError": "experiment.plan.errors",
    "load": "experiment.results.reader",
    "run": "api.runs",
    "simulate": "api.runs",
}
_PUBLIC_MODULES = ("analysis", "gamekit", "policykit", "report")


def __getattr__(name: str) -> Any:
    if name in _PUBLIC_MODULES:
        return import_module(f"{__name__}.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, *_PUBLIC_MODULES]
