"""A typical game for each outcome."""

import polars as pl

from tembo_sim.engine.plugins.user_file import is_stored
from tembo_sim.experiment.plan.chunks import deals_kept
from tembo_sim.experiment.results.reader import Results
from tembo_sim.experiment.results.replay import Replay, ReplayError
from tembo_sim.experiment.results.stored_game import needs_stored_code
from tembo_sim.experiment.storage.row_schema import KEY
from tembo_sim.report.charts.run_charts import lengths, typical_lengths

_MOST_DEALS = 50
_MOST_MOVES = 600  # a longer game would slow the report and swell it


def typical_keys(results: Results) -> pl.DataFrame:
    """`outcome`, `cell`, `deal`, `play` and `turns` of an early game near each outcome's median length."""
    games = results.games.select("outcome", *KEY, "turns")
    early = games.filter(pl.col("deal") < min(deals_kept(results.experiment), _MOST_DEALS))
    # These have their moves kept, and so has a cell's first game of each outcome, which finds the rare ones.
    first_deals = games.group_by("outcome", "cell").agg(pl.col("deal").min()).collect(engine="streaming")
    firsts = games.join(first_deals.lazy(), ["outcome", "cell", "deal"], how="semi").collect(engine="streaming")
    candidates = pl.concat(
        [early.collect(engine="streaming"), firsts.sort(KEY).unique(["outcome", "cell"], keep="first")]
    )
    medians = typical_lengths(lengths(results)).select("outcome", "median").with_row_index("order")
    ranked = candidates.join(medians, "outcome").sort("order", (pl.col("turns") - pl.col("median")).abs(), *KEY)
    return ranked.unique("outcome", keep="first", maintain_order=True).select("outcome", *KEY, "turns")


def _runs_stored_code(results: Results, keys: pl.DataFrame) -> bool:
    if needs_stored_code(results.experiment):
        return True
    cells = results.experiment.cells
    specs = ((number, spec) for number in keys["cell"] for spec in cells[number].policies)
    sources = ((number, spec.innermost.files.get("source")) for number, spec in specs)
    stored = [number for number, source in sources if is_stored(source)]
    return bool(stored) and keys.join(results.kept(), KEY, how="anti")["cell"].is_in(stored).any()


def typical_games(results: Results, full: bool = False) -> tuple[list[Replay], list[str]]:
    """The games, and a sentence for each outcome that has none."""
    keys = typical_keys(results)
    if not full and _runs_stored_code(results, keys):
        return [], ["No games are shown, since that would run code that the folder stores. A --full report shows them."]
    replays, excuses = [], []
    for outcome, cell, deal, play, _ in keys.iter_rows():
        try:
            replay = results.replay(cell, deal, play)
        except ReplayError as error:
            excuses.append(f"No game is shown for '{outcome}': {error.problem}")
            continue
        if len(replay.moves) <= _MOST_MOVES:
            replays.append(replay)
        else:
            where = f"--where cell={cell} --where deal={deal} --where play={play}"
            excuses.append(
                f"The game for '{outcome}' has {len(replay.moves):,} moves, too many for this page. "
                f"To see it: `tembo-sim replay DIR {where} --out game.html`"
            )
    return replays, excuses
