"""What happened during games: numbers over time, places on the map, and how components were used.

These replay each cell's first deals, which are a fair sample, unlike the games that a run keeps for their outcome.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby

import numpy as np
import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.like_cells import distinct_games, like_cells, with_caveat
from tembo_sim.analysis.core.measures import Measure
from tembo_sim.analysis.core.pooling import group_means
from tembo_sim.analysis.core.sampled_games import sampled_games
from tembo_sim.analysis.core.selection import CannotAnswer, Run, played_cells
from tembo_sim.engine.contract.insight import Insight
from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.lineup import is_users
from tembo_sim.experiment.plan.chunks import deals_kept
from tembo_sim.experiment.results.replay import ReplayError
from tembo_sim.experiment.storage.row_schema import KEY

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


def _sample_keys(run: Run, games: int | None, only_kept: bool) -> pl.DataFrame:
    """The first deals of every cell, or of a random choice of cells if they are many."""
    numbers, size = list(played_cells(run)), games or SAMPLE
    numbers = np.random.default_rng(0).permutation(numbers)[:size].tolist()
    deals = size // len(numbers)
    if only_kept:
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
    """A file and its run have the same sample. By default, slow bots and users' own are not made to play again."""
    game = run.experiment.game
    if games is not None:
        return _followed(run, games, only_kept=False)
    specs = [spec for cell in played_cells(run).values() for spec in cell.policies]
    if not any(is_users(spec.innermost) or game.insight.is_slow(game, spec) for spec in specs):
        with suppress(ReplayError):  # the bot plays otherwise than in the release that stored the run
            return _followed(run, games, only_kept=False)
    return _followed(run, games, only_kept=True)


def _followed(run: Run, games: int | None, only_kept: bool) -> _Traces:
    traces, insight = _Traces(), run.experiment.game.insight
    followed = 0
    for deal, sampled in groupby(sampled_games(run, _sample_keys(run, games, only_kept)), lambda game: game[0]):
        if games is None and followed > _MOST_MOVES:
            break
        for _, first, moves in sampled:
            _follow(traces, insight, deal, first, moves)
            followed += len(moves)
    return traces


def timeline(run: Run, *, sample: int | None = None) -> pl.DataFrame:
    """Each of the game's gauges by turn, among the won and the lost games that were still going."""
    schema = {"gauge": pl.String, "group": pl.String, "turn": pl.Int64, "deal": pl.Int64, "value": pl.Float64}
    traces = _traces(run, sample)
    readings = pl.DataFrame(traces.readings, schema=schema, orient="row")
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
    return with_caveat(table.with_columns(measure=pl.col("gauge"), share=False, sample=traces.games.total()), run)


def describe_timeline(table: pl.DataFrame) -> str:
    rows = table.filter(gauge=table["gauge"][0], group=table["group"][0]).rows(named=True)
    first, last = rows[0], rows[-1]
    sample = formatting.counted(first["sample"], "replayed game")
    games = "" if first["group"] == "all" else f" in those that were {first['group']}"
    course = f"mean {formatting.spoken(first['gauge'])}{games} goes from {first['mean']:.1f} to {last['mean']:.1f}"
    return formatting.sentences(f"In a sample of {sample}, {course} at turn {last['turn']}.", formatting.caveat(table))


def _loss_places(run: Run, maps: Mapping[int, str], columns: tuple[str, str]) -> tuple[Counter, Counter]:
    """Count the losses at each place, and the games on each map. This needs only the rows, and no replays."""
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
    with suppress(CannotAnswer):  # without moves, the rows still say where games were lost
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
