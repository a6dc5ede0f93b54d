"""A row a cell, with intervals. The games are only ever aggregated, so a run of any size fits in memory."""

from collections.abc import Mapping

import polars as pl

from tembo_sim.engine.contract.game import Game
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.plan.spans import plays_a_deal
from tembo_sim.experiment.plan.win_shares import seat_columns
from tembo_sim.experiment.results.repeats import repeated_cells, without_repeats
from tembo_sim.experiment.storage.row_schema import RowMaker, Types
from tembo_sim.statistics.clustered import clustered_means, with_intervals
from tembo_sim.statistics.intervals import DealSums, clustered_wilson

_POLARS_TYPES = {"int32": pl.Int32, "int64": pl.Int64, "float64": pl.Float64, "bool": pl.Boolean, "string": pl.String}


def polars_schema(types: Types) -> pl.Schema:
    return pl.Schema({name: _POLARS_TYPES[kind] for name, kind in types.items()})


def cell_frame(experiment: Experiment) -> pl.DataFrame:
    """`cell`, and the columns that have one value in each."""
    rows = RowMaker(experiment)
    table = pl.DataFrame(rows.cell_values, polars_schema(rows.cell_types))
    return table.insert_column(0, pl.Series("cell", range(len(table)), pl.Int32))


def is_scored(game: Game) -> pl.Expr:
    unscored = [outcome.name for outcome in game.outcomes if not outcome.scored]
    return ~pl.col("outcome").is_in(unscored) if unscored else pl.lit(True)


def _deal_sums(games: pl.LazyFrame, share: pl.Expr, replayed: bool) -> pl.DataFrame:
    shares = games.select("cell", "deal", wins=share.cast(pl.Float64)).drop_nulls("wins")
    if replayed:
        deals = shares.group_by("cell", "deal").agg(pl.col("wins").sum(), games=pl.len().cast(pl.Float64))
    else:
        deals = shares.with_columns(games=1.0)
    wins, played = pl.col("wins"), pl.col("games")
    terms = {
        "games": played,
        "wins": wins,
        "wins_squared": wins**2,
        "wins_by_games": wins * played,
        "games_squared": played**2,
    }
    sums = deals.group_by("cell").agg(**{name: term.sum() for name, term in terms.items()})
    return sums.collect(engine="streaming")


def _share(games: pl.LazyFrame, experiment: Experiment, name: str, share: pl.Expr) -> pl.DataFrame:
    """`cell`, and the mean of `share` over scored games with its interval, clustered by deal."""
    replayed = any(plays_a_deal(experiment, cell) > 1 for cell in experiment.cells)
    sums = _deal_sums(games.filter(is_scored(experiment.game)), share, replayed)
    low, high = clustered_wilson(DealSums(*(sums[field].to_numpy() for field in DealSums._fields)))
    mean = sums["wins"] / sums["games"]
    return pl.DataFrame({"cell": sums["cell"], name: mean, f"{name}_low": low, f"{name}_high": high})


def _mean(games: pl.LazyFrame, experiment: Experiment, name: str, value: pl.Expr) -> pl.DataFrame:
    """`cell`, and the mean of `value` with its interval."""
    cells = {number: number for number in range(len(experiment.cells))}
    means = with_intervals(clustered_means(games, cells, {name: value}), False)
    return means.select(
        cell=pl.col("group").cast(pl.Int32), **{name: "mean", f"{name}_low": "low", f"{name}_high": "high"}
    )


def score_columns(experiment: Experiment) -> list[str]:
    """What the team plays for beside the win, or each seat. A summary has the mean of each."""
    if score := experiment.seat_score:
        seats = max(cell.setup.settings.players for cell in experiment.cells)
        return [f"{score.name}_{seat}" for seat in range(seats)]
    score = experiment.team_score
    return [score.name] if score and score.name != "turns" else []


def _headline_shares(experiment: Experiment) -> Mapping[str, pl.Expr]:
    if experiment.game.cooperative:
        return {"win_rate": pl.col("won")}
    seats = max(cell.setup.settings.players for cell in experiment.cells)
    return {f"win_share_{seat}": pl.col(f"win_share_{seat}") for seat in range(seats)}


def summarise(games: pl.LazyFrame, experiment: Experiment) -> pl.DataFrame:
    """Every cell of the experiment; one with no games yet has nulls."""
    outcomes = {f"outcome_{o.name}": (pl.col("outcome") == o.name).mean() for o in experiment.game.outcomes}
    totals = games.group_by("cell").agg(games=pl.len(), **outcomes, mean_turns=pl.col("turns").mean())
    counted = totals.collect(engine="streaming")
    repeated = repeated_cells(games, experiment)
    distinct = without_repeats(games, repeated)
    shares = [_share(distinct, experiment, name, share) for name, share in _headline_shares(experiment).items()]
    shares += [_mean(distinct, experiment, f"mean_{name}", pl.col(name)) for name in score_columns(experiment)]
    table = cell_frame(experiment)
    for columns in (counted.select("cell", "games"), *shares, counted.drop("games")):
        table = table.join(columns, on="cell", how="left", maintain_order="left")
    if repeated:
        table = table.with_columns(one_game=pl.col("cell").is_in(repeated))
    return table.with_columns(pl.col("games").fill_null(0).cast(pl.Int64))


def _in_held_seats(stem: str, label: str, seats: range) -> pl.Expr:
    return pl.mean_horizontal(pl.when(pl.col(f"policy_{seat}") == label).then(f"{stem}_{seat}") for seat in seats)


def policy_shares(games: pl.LazyFrame, experiment: Experiment) -> pl.DataFrame:
    """A row for each policy in each cell: the win share of one seat that it holds, averaged over its seats.

    If the seats play for a score, there is also its mean, and as `fair_score` that of all the seats.
    """
    seats = range(seat_columns(experiment.game))
    holders: dict[tuple[int, str], int] = {}
    for number, cell in enumerate(experiment.cells):
        for spec in cell.policies:
            held = cell.setup.settings.players // len(cell.policies)
            holders[number, spec.label] = holders.get((number, spec.label), 0) + held
    games = without_repeats(games, repeated_cells(games, experiment))
    found = []
    for label in dict.fromkeys(label for _, label in holders):
        seated = games.filter(pl.col("cell").is_in([cell for cell, holder in holders if holder == label]))
        shares = _share(seated, experiment, "win_share", _in_held_seats("win_share", label, seats))
        if score := experiment.seat_score:
            own = _mean(seated, experiment, f"mean_{score.name}", _in_held_seats(score.name, label, seats))
            even = _mean(seated, experiment, "fair_score", pl.mean_horizontal(score_columns(experiment)))
            shares = shares.join(own.join(even.select("cell", "fair_score"), "cell"), "cell", "full", coalesce=True)
        found.append(shares.with_columns(seated=pl.lit(label)))
    schema = {"cell": pl.Int32, "seated": pl.String, "seats": pl.Int64}
    table = pl.DataFrame([(*key, held) for key, held in holders.items()], schema, orient="row")
    table = cell_frame(experiment).join(table, on="cell", maintain_order="left_right")
    table = table.join(pl.concat(found), on=["cell", "seated"], how="left", maintain_order="left")
    return table.with_columns(fair_share=1 / pl.col("players"))
