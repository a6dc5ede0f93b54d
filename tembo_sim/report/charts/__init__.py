"""Charts. `run_charts` and `question_charts` choose what to draw, with the general forms that are exported here.

Each form takes a table and the names of its columns, and keeps the table's order.
"""

from tembo_sim.report.charts.bars import spread_chart
from tembo_sim.report.charts.chart import Chart
from tembo_sim.report.charts.heat import heat_map
from tembo_sim.report.charts.intervals import interval_chart
from tembo_sim.report.charts.lines import line_chart
from tembo_sim.report.charts.stacks import stacked_chart

__all__ = ["Chart", "heat_map", "interval_chart", "line_chart", "spread_chart", "stacked_chart"]
