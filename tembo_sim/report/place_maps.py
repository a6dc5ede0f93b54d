"""The table of `analysis.places`, on the game's own drawing of each map."""

import polars as pl

from tembo_sim.analysis.core.formatting import counted
from tembo_sim.engine.contract.drawing import Picture
from tembo_sim.experiment.plan.model import Experiment

_MOST_MAPS = 16


def _sources(rows: pl.DataFrame) -> str:
    kinds = rows.select("kind", "games", "sampled").unique(maintain_order=True).rows()
    return " ".join(
        f"{kind.capitalize()}: from {'a sample of' if sampled else 'all'} {counted(games, 'game')}."
        for kind, games, sampled in kinds
    )


def place_pictures(experiment: Experiment, places: pl.DataFrame) -> list[Picture]:
    """Each map, marked with what happens where. The list is empty if the game draws no maps."""
    insight, drawing = experiment.game.insight, experiment.game.drawing
    setups = {ground[0]: cell.setup for cell in experiment.cells if (ground := insight.ground(cell.setup))}
    pictures = []
    places = places.sort(pl.col("kind") != "losses", maintain_order=True)  # the first kind is drawn most boldly
    for (name,), rows in list(places.partition_by("map", as_dict=True).items())[:_MOST_MAPS]:
        rates = {
            str(kind): {(x, y): rate for x, y, rate in part.select("x", "y", "per_game").iter_rows()}
            for (kind,), part in rows.partition_by("kind", as_dict=True).items()
        }
        if name in setups and (drawn := drawing.places(setups[name], rates)):
            pictures.append(Picture(str(name), str(name), drawn, _sources(rows)))
    return pictures
