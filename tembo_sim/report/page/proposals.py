"""The page of `design`: each map beside its win rate and the ways in which it is lost."""

from typing import Any

import polars as pl

from tembo_sim.analysis.core.formatting import Row, capital, has_interval, spoken
from tembo_sim.analysis.core.selection import Playable, as_experiment
from tembo_sim.analysis.map_design.finding import describe_design, second_opinion_words, target_words
from tembo_sim.analysis.map_design.second_opinion import AGREES, CANNOT_TELL
from tembo_sim.engine.contract.maps import MapMaker
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.report.formatting import amount
from tembo_sim.report.page.method import assumptions
from tembo_sim.report.palette import outcome_colours
from tembo_sim.report.templating import render

_STATUSES = {"answer": "Meets the target", "closest": "Closest, but misses the target", "unchanged": "As it is"}


def _card(experiment: Experiment, maker: MapMaker, row: Row) -> dict[str, Any]:
    setup = experiment.cells[0].setup
    model = type(next(iter(maker.known(setup).values())))
    colours = outcome_colours(experiment.game)
    return {
        "row": row,
        "picture": maker.picture(setup, row["name"], model.model_validate_json(row["definition"])),
        "status": _STATUSES[row["status"]],
        "changes": capital(row["changes"]) + "." if row["steps"] else "",
        "has_interval": has_interval(row["low"], row["high"]),
        "endings": [
            {"name": spoken(name), "meaning": meaning, "colour": colours[name], "share": row[f"share_{name}"]}
            for name, meaning in ((outcome.name, outcome.meaning) for outcome in experiment.game.outcomes)
        ],
        "second": second_opinion_words(row),
        "is_disputed": row["second_verdict"] not in (AGREES, CANNOT_TELL),
    }


def design_page(experiment: Playable, table: pl.DataFrame) -> str:
    """The HTML for the table that `design` gave for this experiment and a target."""
    experiment = as_experiment(experiment)
    if (maker := experiment.game.map_maker) is None or "status" not in table.columns:
        raise InputError("this page needs the table of `design` with a target. Draw a ranking with `design_chart`.")
    rows = table.rows(named=True)
    first = rows[0]
    subject = f"New {first['kind']}s" if first["changes"] is None else f"{capital(first['kind'])} {first['name']}"
    return render(
        "proposals.html",
        title=f"{subject} at {100 * first['target']:.4g}% wins",
        kicker=f"{experiment.game.title} \N{MIDDLE DOT} {experiment.name}",
        finding=describe_design(table),
        first=first,
        target=target_words(first),
        cards=[_card(experiment, maker, row) for row in rows],
        assumptions=assumptions(experiment),
        amount=amount,
    )
