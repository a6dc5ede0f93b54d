"""Runs to ask questions of: the toy game played in memory, and made-up rows whose truth is known."""

import numpy as np
import polars as pl

from tembo_sim.analysis.core.selection import Sample
from tembo_sim.experiment.execution.executor import play_experiment
from tembo_sim.experiment.reading import build_experiment
from tests.experiment.toys import TOY


def toy(**keys):
    return build_experiment({"game": TOY, "games": 400} | keys)


def played(experiment):
    return Sample(experiment, play_experiment(experiment, jobs=1).lazy())


def made_up(experiment, wins):
    """`wins` is by cell, deal and, if it has a third axis, play."""
    wins = np.asarray(wins, bool)
    wins = wins.reshape(*wins.shape[:2], -1)
    cell, deal, play = np.indices(wins.shape).reshape(3, -1)
    games = pl.DataFrame({"cell": cell.astype(np.int32), "deal": deal, "play": play, "won": wins.ravel()})
    outcome = pl.when("won").then(pl.lit("won")).otherwise(pl.lit("bust"))
    return Sample(experiment, games.with_columns(outcome=outcome, players=2, turns=8).lazy())
