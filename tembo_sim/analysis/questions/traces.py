"""What happened during games: numbers over time, places on the map, and how components were used.

These replay each cell's first deals, which are a fair sample, unlike the games that a run keeps for their outcome.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby

import numpy as np
import polars as pl

from tembo_sim.analysis import formatting
from tembo_sim.analysis.like_cells import distinct_games, like_cells, with_caveat
from tembo_sim.analysis.measures import Measure
from tembo_sim.analysis.pooling import group_means
from tembo_sim.analysis.sampled_games import sampled_games
from tembo_sim.analysis.selection import CannotAnswer, Run, played_cells, whole_run
from tembo_sim.engine.contract.insight import Insight
from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.core.rules import Move
from tembo_sim.experiment.plan.chunks import deals_kept
from tembo_sim.experiment.results.reader import Results
from tembo_sim.experiment.storage.row_schema import KEY
from tembo_sim.statistics.differences import ALPHA, holm, unpaired

SAMPLE = 600
_MOST_MOVES = 40_000  # by default, long games make the sample smaller
_FEWEST_GAMES = 5  # a curve ends when fewer games than this, or than a tenth of its own, are still going
_LOSSES = "losses"


@dataclass
class _Traces:
    games: Counter[str | None] = field(default_factory=Counter)  # by map
    readings: list[tuple[str, str, int, int, float]] = field(default_factory=list)  # gauge, group, turn, deal, value
    places: Counter[tuple[str | None, str, int, int]] = field(default_factory=Counter)
    uses: Counter[tuple[str, str]] = field(default_factory=Counter)


def _sample_keys(run: Run, games: int | None) -> pl.DataFrame:
    """The first deals of every cell, or of a random choice of cells if they are many. By default, only kept ones."""
    numbers, size = list(played_cells(run)), games or SAMPLE
    numbers = np.random.default_rng(0).permutation(numbers)[:size].tolist()
    deals = size // len(numbers)
    if games is None and isinstance(whole_run(run), Results):
        deals = min(deals, deals_kept(run.experiment))
    wanted = distinct_games(run).filter(pl.col("cell").is_in(numbers), pl.col("deal") < deals, play=0)
    keys = wanted.select(KEY).collect(engine="streaming").sort("deal", "cell")
    if keys.is_empty():
        raise CannotAnswer("this run kept no moves of its first deals. Ask for a sample to be played again (--sample).")
    return keys


def _follow(traces: _Traces, insight: Insight, deal: int, first: Position, moves: Sequence[Move]) -> None:
    positions = [first, *first.after_each(moves)]
    ground = insight.ground(first.match.setup)
    name = ground[0] if ground else None
    group = "all" if not first.match.game.cooperative else "won" if positions[-1].result(0) > 0 else "lost"
    by_turn = {insight.turn(position, decisions): position for decisions, position in enumerate(positions)}
    traces.games[name] += 1
    for turn, position in by_turn.items():
        traces.readings += [(gauge, group, turn, deal, value) for gauge, value in insight.gauges(position).items()]
    for before, move, after in zip(positions, moves, positions[1:], strict=False):
        traces.places.update((name, *place) for place in insight.places(before, after))
        traces.uses.update(filter(None, [insight.use(before, move)]))


@lru_cache(maxsize=1)  # the three tables are usually wanted together
def _traces(run: Run, games: int | None) -> _Traces:
    traces, insight = _Traces(), run.experiment.game.insight
    followed = 0
    for deal, sampled in groupby(sampled_games(run, _sample_keys(run, games)), lambda game: game[0]):
        if games is None and followed > _MOST_MOVES:
            break
        for _, first, moves in sampled:
            _follow(traces, insight, deal, first, moves)
            followed += len(moves)
    return traces


def timeline(run: Run, *, sample: int | None = None) -> pl.DataFrame:
    """Each of the game's gauges by turn, among the won and the lost games that were still going."""
    schema = {"gauge": pl.String, "group": pl.String, "turn": pl.Int64, "deal": pl.Int64, "value": pl.Float64}
    readings = pl.DataFrame(_traces(run, sample).readings, schema=schema, orient="row")
    point = ["gauge", "group", "turn"]
    points = readings.group_by(point, maintain_order=True).len()
    enough = pl.max_horizontal(pl.col("len").max().over("gauge", "group") / 10, _FEWEST_GAMES)
    order = pl.col("gauge").cast(pl.Enum(points["gauge"].unique(maintain_order=True)))
    points = points.filter(pl.col("len") >= enough).sort(order, "group", "turn").drop("len")
    if points.is_empty():
        raise CannotAnswer(f"{run.experiment.game.name} names no numbers to follow, or too few games were replayed.")
    as_cells = readings.join(points.with_row_index("cell"), point).lazy()
    means = group_means(as_cells, [[n] for n in range(len(points))], [Measure("value", pl.col("value"), share=False)])
    table = points.hstack(means.select("games", "mean", "low", "high"))
    return with_caveat(table.with_columns(measure=pl.col("gauge"), share=False), run)


def _clear_gaps(both: pl.DataFrame) -> pl.DataFrame:
    """The turns at which won and lost games differ in a gauge, allowing for the many that are looked at."""
    both = both.drop_nulls(["low", "low_lost"])
    lost, won = (both.select(f"mean{side}", f"low{side}", f"high{side}").to_numpy().T for side in ("_lost", ""))
    p_values = unpaired(lost, won).p_value
    return both.with_columns(p_value=p_values).filter(holm(p_values) < ALPHA).sort("turn", "p_value")


def _describe_course(table: pl.DataFrame) -> str:
    both = table.filter(group="won").join(table.filter(group="lost"), ["gauge", "turn"], suffix="_lost")
    if len(apart := _clear_gaps(both)):
        row = apart.row(0, named=True)
        won, lost = (formatting.amount(row[name], False) for name in ("mean", "mean_lost"))
        gauge = formatting.spoken(row["gauge"])
        return f"Won and lost games first differ clearly at turn {row['turn']}, in {gauge}: {won} against {lost}."
    rows = table.filter(gauge=table["gauge"][0], group=table["group"][0]).rows(named=True)
    first, last = rows[0], rows[-1]
    games = "" if first["group"] == "all" else f" in {first['group']} games"
    course = f"{formatting.spoken(first['gauge'])} goes from {first['mean']:.1f} to {last['mean']:.1f}"
    return formatting.sentences(
        f"On average{games}, {course} at turn {last['turn']}.",
        "" if both.is_empty() else "In this sample, won and lost games do not clearly differ at any turn.",
    )


def describe_timeline(table: pl.DataFrame) -> str:
    return formatting.sentences(_describe_course(table), formatting.caveat(table))


def _loss_places(run: Run, maps: Mapping[int, str], columns: tuple[str, str]) -> tuple[Counter, Counter]:
    """From every row, since the game records where it ended."""
    counts = (
        distinct_games(run)
        .group_by("cell", *columns)
        .agg(pl.len(), lost=(~pl.col("won")).sum())
        .collect(engine="streaming")
    )
    lost: Counter[tuple[str, str, int, int]] = Counter()
    games: Counter[tuple[str, str]] = Counter()
    for cell, x, y, played, count in counts.rows():
        lost[maps[cell], _LOSSES, x, y] += count
        games[maps[cell], _LOSSES] += played
    return lost, games


def places(run: Run, *, sample: int | None = None) -> pl.DataFrame:
    """For every area of every map, how often games were lost there and how often each other thing happened there."""
    game = run.experiment.game
    run = like_cells(run, [game.insight.rated] if game.insight.rated else [])
    grounds = {n: ground for n, cell in played_cells(run).items() if (ground := game.insight.ground(cell.setup))}
    if not grounds:
        raise CannotAnswer(f"{game.name} has no map to mark.")
    counts: Counter = Counter()
    played: Counter = Counter()
    if game.insight.loss_place:
        counts, played = _loss_places(run, {n: name for n, (name, _) in grounds.items()}, game.insight.loss_place)
    from_rows = {kind for _, kind in played}
    if sample or deals_kept(run.experiment) or not isinstance(whole_run(run), Results):
        traces = _traces(run, sample)
        counts += traces.places
        played.update({(name, kind): count for name, count in traces.games.items() for _, kind, *_ in traces.places})
    areas: dict[str, dict[tuple[int, int], str | None]] = {}
    for number, (name, found) in grounds.items():
        names = game.insight.area_names(run.experiment.cells[number].setup)
        areas.setdefault(name, {}).update({place: names.get(place) for place in found})
    rows = [
        (name, kind, x, y, played[name, kind], counts[name, kind, x, y], kind not in from_rows, areas[name][x, y])
        for name in areas
        for kind in sorted({kind for _, kind in played})
        if played[name, kind]
        for x, y in sorted(areas[name])
    ]
    columns = ["map", "kind", "x", "y", "games", "count", "sampled", "area"]
    table = pl.DataFrame(rows, columns, schema_overrides={"area": pl.String}, orient="row")
    if not any(counts.values()):
        raise CannotAnswer("nothing happened on the map that could be marked.")
    table = table.with_columns(per_game=pl.col("count") / pl.col("games"), measure=pl.lit("per game"), share=False)
    return with_caveat(table.select(pl.exclude("sampled", "area"), "sampled", "area"), run)


def describe_places(table: pl.DataFrame) -> str:
    shares = table.with_columns(total=pl.sum("count").over("map", "kind")).filter(pl.col("count") > 0)
    worst = shares.sort("per_game", descending=True, maintain_order=True).unique(
        "kind", keep="first", maintain_order=True
    )
    return formatting.sentences(
        *(
            f"The worst place for {row['kind']} is area {row['x']},{row['y']} of {row['map']}, "
            f"with {row['count']:,} of that map's {row['total']:,}"
            + (f" in a sample of {formatting.counted(row['games'], 'game')}." if row["sampled"] else ".")
            for row in worst.rows(named=True)
        ),
        formatting.caveat(table),
    )


def usage(run: Run, *, sample: int | None = None) -> pl.DataFrame:
    """How often each component is used in each way. It describes the policy's choices, and is no effect on winning."""
    traces = _traces(run, sample)
    if not traces.uses:
        raise CannotAnswer("no component was used in the replayed games.")
    played = traces.games.total()
    rows = [(name, use, played, count / played) for (name, use), count in traces.uses.items()]
    table = pl.DataFrame(rows, schema=["name", "use", "games", "per_game"], orient="row")
    table = table.sort(pl.sum("per_game").over("name"), "name", "use", descending=[True, False, False])
    return with_caveat(table.with_columns(measure=pl.lit("per game"), share=False), run)


def describe_usage(table: pl.DataFrame) -> str:
    most = table.sort("per_game", descending=True, maintain_order=True).row(0, named=True)
    sample = formatting.counted(most["games"], "replayed game")
    return formatting.sentences(
        f"In {sample}, {most['name']} was used most ({most['use']}, {most['per_game']:.2f} times a game).",
        "That shows the bot's habits, not what it is worth.",
        formatting.caveat(table),
    )
