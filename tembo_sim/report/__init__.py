"""Charts, pages and exported tables. Its names are imported when first used, as matplotlib is slow to load."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tembo_sim.report.charts import Chart
    from tembo_sim.report.charts.question_charts import (
        calibrate_chart,
        compare_chart,
        effects_chart,
        losses_chart,
        luck_chart,
        places_chart,
        ranking_chart,
        seats_chart,
        setups_chart,
        skill_chart,
        spreads_chart,
        timeline_chart,
        tune_chart,
        usage_chart,
    )
    from tembo_sim.report.charts.run_charts import causes_chart, mean_chart, timing_chart
    from tembo_sim.report.export import save_table
    from tembo_sim.report.page.build import write_report
    from tembo_sim.report.viewer import replay_page

__all__ = [
    "Chart",
    "calibrate_chart",
    "causes_chart",
    "compare_chart",
    "effects_chart",
    "losses_chart",
    "luck_chart",
    "mean_chart",
    "places_chart",
    "ranking_chart",
    "replay_page",
    "save_table",
    "seats_chart",
    "setups_chart",
    "skill_chart",
    "spreads_chart",
    "timeline_chart",
    "timing_chart",
    "tune_chart",
    "usage_chart",
    "write_report",
]
_MODULES = (
    "export",
    "viewer",
    "charts",
    "charts.run_charts",
    "charts.question_charts",
    "page.build",
)  # the lightest first


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    modules = (import_module(f"{__name__}.{module}") for module in _MODULES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))
