"""A chart for each question of `tembo_sim.analysis`, from the table that answers it."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from tembo_sim.analysis.calibration.checks import calibration_checks
from tembo_sim.analysis.core.formatting import capital, spoken
from tembo_sim.analysis.tuning.difficulty_text import difficulty_grid, heading, legend, row_names
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.svg import MUTED
from tembo_sim.report.charts import Chart, heat_map, interval_chart, line_chart
from tembo_sim.report.charts.grids import grid_chart
from tembo_sim.report.charts.intervals import MOST_ROWS
from tembo_sim.report.charts.text_grid import text_grid
from tembo_sim.report.formatting import Unit, label, measure_name, value_name
from tembo_sim.report.palette import BLUE, GREY, MOST_SERIES, ORANGE

_MOST_EFFECTS = 16
_MOST_RANKINGS = 3  # as dots; more are a heat map
_MOST_MAPS, _MOST_PACED = 32, 12
_STATUSES = {"answer": BLUE, "alternative": GREY, "unchanged": GREY, "closest": ORANGE}


def _first(table: pl.DataFrame, column: str, otherwise: object) -> object:
    return table[column][0] if table.height and column in table.columns else otherwise


def _measure(table: pl.DataFrame) -> str:
    if "used" in table.columns and table["change"][0] == "withheld":
        return f"a seat's {table['measure'][0].replace('_', ' ')}"
    return measure_name(str(_first(table, "measure", "won")))


def _unit(table: pl.DataFrame) -> Unit:
    return "share" if _first(table, "share", True) else "number"


def _varying(table: pl.DataFrame, columns: Sequence[str]) -> list[str]:
    return [column for column in columns if column in table.columns and table[column].n_unique() > 1]


def _named(table: pl.DataFrame, columns: Sequence[str], into: str = "row") -> pl.DataFrame:
    """Add a column that names each row, by those of `columns` that differ between rows, or else by the first."""
    chosen = _varying(table, columns) or columns[:1]

    def name(row: dict[str, object]) -> str:
        parts = (label(value) if isinstance(value, str) else value_name(key, value) for key, value in row.items())
        return ", ".join(filter(None, parts)) or "all games"

    return table.with_columns(pl.Series(into, [name(row) for row in table.select(chosen).to_dicts()], pl.String))


def _estimates(
    table: pl.DataFrame, rows: Sequence[str], title: str, groups: Sequence[str] = (), **options: Any
) -> Chart:
    """A line for each combination of `rows`; `groups` become colours if they are few, and else lines too."""
    groups = _varying(table, groups)
    coloured = bool(groups) and table.n_unique(groups) <= MOST_SERIES
    table = _named(_named(table, groups, "series"), rows) if coloured else _named(table, [*rows, *groups])
    line = ["row", "series"] if coloured else ["row"]
    numbered = pl.format("{} {}", "row", pl.int_range(1, pl.len() + 1).over(line))
    table = table.with_columns(row=pl.when(pl.len().over(line) > 1).then(numbered).otherwise("row"))
    usual: dict[str, Any] = {"value": "mean", "unit": _unit(table), "value_label": _measure(table)}
    usual["group"] = "series" if coloured else None
    return interval_chart(table, "row", title=title, **usual | options)


def _differences(table: pl.DataFrame) -> dict[str, Any]:
    is_share = _unit(table) == "share"
    value_label = f"change in {_measure(table)}{', in points' if is_share else ''}"
    return {"unit": "points" if is_share else "number", "value_label": value_label, "reference": 0.0}


def compare_chart(table: pl.DataFrame) -> Chart:
    """Chart the answer of `compare` or `robust_compare`."""
    baselines = table["baseline"].unique().to_list()
    title = f"Difference from {label(baselines[0]) if len(baselines) == 1 else 'the baseline'}"
    options = {"value": "difference", **_differences(table)}
    if "weakness" in table.columns and table["weakness"].count():
        title += f", by level of play, and by weakness at {table['matched_rate'].drop_nulls()[0]:.0%} wins"
        table = table.with_columns(policy=pl.coalesce("weakness", "policy"))
        return _estimates(table, ["policy"], title, ["candidate"], **options)
    if "tables" in table.columns:
        doubt = table.drop_nulls("tables").with_columns(difference="doubt_mean", low="doubt_low", high="doubt_high")
        names = {"best fit": table, "plausible tables: mean and range": doubt}
        table = pl.concat(rows.with_columns(policy=pl.lit(name)) for name, rows in names.items())
    return _estimates(table, ["candidate", "context"], title, ["policy"], **options)


def habits_chart(table: pl.DataFrame) -> Chart:
    """Of many choices, those that were on offer most often."""
    offers = table.group_by("choice").agg(pl.sum("offers")).sort("offers", "choice", descending=True)
    shown = table.filter(pl.col("choice").is_in(offers["choice"].head(_MOST_EFFECTS).to_list()))
    options: dict[str, Any] = {"value_label": "chosen when on offer", "colours": {"early": BLUE, "late": ORANGE}}
    shown = shown.rename({"stage": "series"})
    return interval_chart(shown, "choice", "mean", title="What the bot chooses", group="series", **options)


def difficulty_chart(table: pl.DataFrame) -> Chart:
    return text_grid(difficulty_grid(table), row_names(table), title=heading(table), note=legend(table))


def ranking_chart(table: pl.DataFrame) -> Chart:
    subject = spoken(str(_first(table, "subject", "set-up")))
    stars = pl.col("stars").cast(pl.Int32).replace_strict({n: "  " + "★" * n for n in range(1, 6)}, default="")
    order = pl.col("mean").mean().over("name")
    table = table.with_columns(entry=pl.lit(f"{subject} ") + pl.col("name").cast(pl.String) + stars)
    table = table.sort(order, descending=True, maintain_order=True)
    title, groups = (
        f"{capital(_measure(table))} by {subject}",
        [name for name in ("policy", "variant", "players") if name in table.columns],
    )
    if table.n_unique(groups) <= _MOST_RANKINGS:
        return _estimates(table, ["entry"], title, groups)
    table = _named(table.sort(pl.col("players"), maintain_order=True), groups, "played by").rename({"entry": "ranked"})
    return heat_map(table, "played by", "ranked", "mean", title=title, value_label=_measure(table), unit=_unit(table))


def effects_chart(table: pl.DataFrame) -> Chart:
    """Chart the strongest effects of `knobs`, `swept_knobs`, `component_effects` or `card_values`."""
    table = table.drop_nulls("effect").sort(pl.col("effect").abs(), descending=True, maintain_order=True)
    shown = table.head(_MOST_EFFECTS).sort("effect", descending=True)
    some = f"The {shown.height} strongest of {table.height} effects" if shown.height < table.height else "Effects"
    verdicts = {"clear": BLUE, "could be chance": MUTED}
    shown = shown.with_columns(
        verdict=pl.when("clear").then(pl.lit("clear")).otherwise(pl.lit("could be chance")),
        row=pl.concat_str(["kind", "name"] if shown["name"].is_duplicated().any() else "name", separator=": "),
    )
    title = f"{some} on {_measure(table)}"
    return interval_chart(shown, "row", "effect", title=title, group="verdict", colours=verdicts, **_differences(table))


def usage_chart(table: pl.DataFrame) -> Chart:
    names = table["name"].unique(maintain_order=True)
    table = table.filter(pl.col("name").is_in(names.head(_MOST_EFFECTS).to_list()))
    options: dict[str, Any] = {"value": "per_game", "low": "per_game", "high": "per_game", "unit": "number"}
    which = "Uses" if len(names) <= _MOST_EFFECTS else f"The {_MOST_EFFECTS} most used of {len(names)}"
    title = f"{which} (habit, not effect)"
    return _estimates(table, ["name"], title, ["use"], value_label="times a game", **options)


def losses_chart(table: pl.DataFrame) -> Chart:
    shares = table.filter("share") if table["share"].any() else table
    value_label = f"share of {_measure(table)}" if _unit(shares) == "share" else "mean"
    title = "How the games ended" if _measure(table) == "games" else "What lay behind the losses"
    return _estimates(shares, ["meaning"], title, value_label=value_label)


def timeline_chart(table: pl.DataFrame) -> Chart:
    gauges = [spoken(name) for name in table["gauge"].unique(maintain_order=True)]
    return line_chart(
        table.with_columns(pl.col("gauge").str.replace_all("_", " ")),
        "turn",
        "mean",
        title=f"{capital(gauges[0]) if len(gauges) == 1 else 'The game'}, turn by turn",
        value_label="mean of games still going",
        own_scales=True,
        unit="number",
        group="group",
        panel="gauge" if len(gauges) > 1 else None,
        colours={"won": BLUE, "lost": MUTED, "all": ORANGE},
    )


def pacing_chart(curves: pl.DataFrame) -> Chart:
    """For `pacing_curves`. It shows the first twelve cells."""
    if "median" not in curves:
        raise InputError("pacing_chart draws the table of analysis.pacing_curves(run).")
    cells = curves["cell"].unique(maintain_order=True)
    some = f", in the first {_MOST_PACED} of {len(cells):,} cells" if len(cells) > _MOST_PACED else ""
    return line_chart(
        curves.filter(pl.col("cell").is_in(cells.head(_MOST_PACED).to_list())),
        "turn",
        "median",
        title=f"The chance of winning: its median and middle 80%{some}",
        value_label="in games still going",
        group="group",
        panel="context" if len(cells) > 1 else None,
        colours={"wins": BLUE, "winners": BLUE, "losses": ORANGE, "losers": ORANGE},
    )


def places_chart(table: pl.DataFrame) -> Chart:
    table = _named(table, ["map", "kind"], "place")
    table = table.filter(pl.col("place").is_in(table["place"].unique(maintain_order=True).head(_MOST_MAPS).to_list()))
    kinds, sampled = (
        " and ".join(rows["kind"].unique(maintain_order=True)) for rows in (table, table.filter("sampled"))
    )
    scale = "times a game" + f" ({sampled}: in a sample)" * bool(sampled) + "\nArea 2,5 is in column 2 and row 5."
    return grid_chart(table, "x", "y", "per_game", panel="place", title=f"Where: {kinds}", value_label=scale)


def luck_chart(table: pl.DataFrame) -> Chart:
    title, value_label = "How much the deal decides", "share of the variance that lies between deals"
    return _estimates(table, ["policy"], title, value="deal_share", unit="share", value_label=value_label)


def skill_chart(table: pl.DataFrame) -> Chart:
    """Chart the answer of `skill_gain` or `ladder`."""
    return _estimates(table, ["policy"], f"{capital(_measure(table))} at each level of play")


def seats_chart(table: pl.DataFrame) -> Chart:
    """Chart the answer of `seats`. If there are many cells, it shows those whose seats differ most."""
    name = "win share" if _unit(table) == "share" else f"mean {_measure(table)}"
    table, title = table.with_columns(seat=pl.format("seat {}", "seat")), f"{capital(name)} by seat"
    if table.height > MOST_ROWS:
        cells = table.group_by("cell", maintain_order=True).agg(pl.len(), gap=pl.max("mean") - pl.min("mean"))
        widest = cells.sort("gap", descending=True, maintain_order=True).filter(pl.col("len").cum_sum() <= MOST_ROWS)
        title += f": the least even {widest.height} of {cells.height:,} cells"
        table = table.filter(pl.col("cell").is_in(widest["cell"].to_list()))
    rows, groups = (["context"], ["seat"]) if table["cell"].n_unique() > 1 else (["seat"], [])
    return _estimates(table, rows, title, groups, value_label=name, marks="fair_share")


def lineups_chart(table: pl.DataFrame) -> Chart:
    """Chart `Results.policy_shares`, to which a `context` column has been added."""
    name, even, unit = "win_share", "fair_share", "share"
    if "fair_score" in table.columns:
        name, even, unit = next(name for name in table.columns if name.startswith("mean_")), "fair_score", "number"
    options = {"value": name, "low": f"{name}_low", "high": f"{name}_high", "marks": even, "unit": unit}
    title, value_label = f"{capital(spoken(name))} by policy", f"{spoken(name)} of a seat"
    return _estimates(table, ["context", "seated"], title, value_label=value_label, **options)


def spreads_chart(table: pl.DataFrame) -> Chart:
    """The measures have different scales, so it shows the table's first."""
    measure = str(_first(table, "measure", ""))
    table = table.filter(measure=measure)
    options: dict[str, Any] = {"value": "median", "low": "p10", "high": "p90", "unit": "number", "value_label": measure}
    return _estimates(table, ["context"], f"{capital(measure)}: the median, and the middle 80%", **options)


def setups_chart(table: pl.DataFrame) -> Chart:
    return _estimates(table, ["context", "kind"], "The best and worst set-ups, on fresh shuffles")


def tune_chart(table: pl.DataFrame) -> Chart:
    title = "Each candidate against its target"
    return _estimates(table, ["mode", "goal"], title, group="status", colours=_STATUSES, marks="target")


def design_chart(table: pl.DataFrame) -> Chart:
    if "effect" in table.columns:
        return effects_chart(table)
    table = table.with_columns(row=pl.coalesce("changes", pl.concat_str("kind", "name", separator=" ")))
    title = f"Each {table['kind'][0]} against the target"
    return _estimates(table, ["row"], title, group="status", colours=_STATUSES, marks="target")


def calibrate_chart(table: pl.DataFrame) -> Chart:
    """The outcomes' shares if the log gives causes of loss, and else the measure by set-up."""
    outcomes = calibration_checks(table).filter("share", ~pl.col("measure").str.ends_with("_half"))
    rows, title, options = "setup", f"Observed and predicted {_measure(table)}", {}
    if outcomes.height > 1:
        name = pl.col("measure").str.replace_all("_", " ")
        table = outcomes.with_columns(ending=pl.format("{}: {}", name, "verdict"))
        rows, title, options = (
            "ending",
            "How the games ended, observed and predicted",
            {"value_label": "share of games"},
        )
    observed = table.with_columns(mean="observed", source=pl.lit("playtesters"))
    predicted = table.with_columns(
        low="predicted_low", high="predicted_high", mean="predicted", source=pl.lit("fitted bot")
    )
    return _estimates(pl.concat([observed, predicted]), [rows], title, ["source"], **options)
