"""What did the bot learn? How often `learned` makes each choice when that is on offer, early and late in a game."""

from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.measures import Measure
from tembo_sim.analysis.core.pooling import group_means
from tembo_sim.analysis.core.selection import CannotAnswer, Run, played_cells
from tembo_sim.engine.chances import without_dials
from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.lineup import Lineup, learners, policy_of
from tembo_sim.experiment.results.stored_game import playable

EARLY, LATE = "early", "late"
_MOST_GAMES, _MOST_OFFERS, _MOST_CELLS = 600, 150_000, 12
_MOST_OBJECTS = 12  # a kind of move with more, such as "plays card 57", counts as one choice unless they have names
_FEWEST_GAMES = 10  # in which a choice was on offer
_ALWAYS, _NEVER = 0.95, 0.05
_CLEAR_LIKING = 0.1  # above the share that a random player would give it
_MOST_NAMED = 3
_WIDE_GAP, _GAMES_FOR_A_GAP = 0.3, 25  # between two cells' shares of a choice
_SCHEMA = ["setup", "deal", "decision", "stage", "verb", "object", "chosen"]


def _offers(first: Position, moves: Sequence[Move]) -> Iterator[tuple[int, str, str, str, bool]]:
    insight = first.match.game.insight
    for number, (position, move) in enumerate(zip([first, *first.after_each(moves)], moves, strict=False)):
        stage = EARLY if 2 * number < len(moves) else LATE
        for each in position.legal_moves():
            verb, thing = insight.choice(position, each)
            yield number, stage, verb, thing, each == move


def _self_play(run: Run) -> tuple[pl.DataFrame, set[str]]:
    """A row for each legal move of the first `learned`, with its dials at 0, and the names of the game's cards."""
    specs = [each for spec in run.experiment.policies for each in learners(run.experiment.game, spec)]
    if not specs:
        raise CannotAnswer("no `learned` bot played these games.")
    experiment, numbers = playable(run.experiment), list(played_cells(run))
    spec = without_dials(policy_of(experiment.game, specs[0]), specs[0])
    cells = [experiment.cells[number] for number in numbers[:: 1 + (len(numbers) - 1) // _MOST_CELLS]]
    matches = [Match(experiment.game, cell.setup, cell.pin) for cell in cells]
    lineups = [Lineup(match, [spec] * match.seats) for match in matches]
    rows: list[tuple[object, ...]] = []
    for deal in range(_MOST_GAMES):
        lineup, setup = lineups[deal % len(cells)], formatting.labels_words(cells[deal % len(cells)].labels)
        moves = lineup.play(experiment.seed, np.array([deal]), np.zeros(1, int)).moves.tolist()
        rows += [(setup, deal, *offer) for offer in _offers(lineup.match.deal(experiment.seed, deal), moves)]
        if len(rows) > _MOST_OFFERS:
            break
    if not rows:
        raise CannotAnswer("these games are over before their first move.")
    cards = {card.name for cell in cells for card in experiment.game.insight.cards(cell.setup)}
    return pl.DataFrame(rows, _SCHEMA, orient="row"), cards


def _gaps(offers: pl.DataFrame) -> pl.DataFrame:
    """The choices that the bot makes far more often in one cell than in another, with the `gap` and its words."""
    by_setup = offers.group_by("choice", "setup").agg(share=pl.mean("chosen"), games=pl.n_unique("deal"))
    by_setup = by_setup.filter(pl.col("games") >= _GAMES_FOR_A_GAP).sort("share", "setup")
    told = pl.format("{}% with {}", (100 * pl.col("share")).round().cast(pl.Int64), "setup")
    words = pl.format("from {} to {}", pl.first("told"), pl.last("told"))
    gaps = by_setup.with_columns(told=told).group_by("choice").agg(gap=pl.max("share") - pl.min("share"), varies=words)
    return gaps.filter(pl.col("gap") >= _WIDE_GAP)


def habits(run: Run) -> pl.DataFrame:
    """For each choice and half of the game: the share of its offers that were taken, and a random player's share.

    An offer counts only if some other choice was on offer too. The likeliest choices come first.
    """
    offers, cards = _self_play(run)
    decision, thing = ("deal", "decision"), pl.col("object")
    is_named = thing.is_in(list(cards)) | (thing.n_unique().over("verb") <= _MOST_OBJECTS)
    choice = pl.concat_str("verb", pl.when(is_named).then(thing), separator=" ", ignore_nulls=True).str.strip_chars()
    offers = offers.group_by(*decision, "setup", "stage", "verb", choice=choice).agg(
        pl.col("chosen").any(), ways=pl.len()
    )
    offers = offers.with_columns(at_random=pl.col("ways") / pl.sum("ways").over(decision))
    offers = offers.filter(pl.col("at_random") < 1).sort(*decision, "choice")
    offers = offers.filter(pl.col("deal").n_unique().over("choice", "stage") >= _FEWEST_GAMES)
    if offers.is_empty():
        raise CannotAnswer("the bot's moves are all of one kind.")
    table = (
        offers.group_by("choice", "stage")
        .agg(pl.first("verb"), pl.mean("at_random"), offers=pl.len())
        .sort("choice", "stage")
    )
    table = table.with_row_index("group").cast({"group": pl.Int64})
    games = offers.join(table.select("choice", "stage", cell=pl.col("group").cast(pl.Int32)), ["choice", "stage"])
    chosen = Measure("chosen", pl.col("chosen").cast(pl.Float64), share=True)
    means = group_means(games.lazy(), [[group] for group in table["group"]], [chosen])
    table = table.join(means.select("group", "mean", "low", "high"), "group").drop("group")
    table = table.join(_gaps(offers), "choice", "left")
    return table.sort(-pl.mean("mean").over("choice"), "choice", "stage")


def _told(rows: pl.DataFrame, with_shares: bool = False) -> str:
    """`buys Gold, Silver and plays Smithy` would misread, so a verb is said once only if all the choices have it."""
    rows = rows.unique("choice", keep="first", maintain_order=True)
    verb = f"{rows['verb'][0]} " if rows["verb"].n_unique() == 1 else ""
    names = (
        name.removeprefix(verb * (place > 0)) + f" ({mean:.0%})" * with_shares
        for place, (name, mean) in enumerate(rows.select("choice", "mean").rows())
    )
    return formatting.listed(names)


def _favourites(rows: pl.DataFrame) -> str:
    liking = pl.col("low") - pl.col("at_random")
    best = rows.filter(liking > _CLEAR_LIKING).sort(liking, descending=True, maintain_order=True).head(_MOST_NAMED)
    return _told(best, with_shares=True)


def describe_habits(table: pl.DataFrame) -> str:
    always = pl.min("mean").over("choice") >= _ALWAYS
    never = (pl.max("high").over("choice") <= _NEVER) & (pl.max("high") < pl.max("at_random")).over("choice")
    sure, shunned = (_told(table.filter(rule)) for rule in (always, never))
    early, late = (_favourites(table.filter(~always, stage=stage)) for stage in (EARLY, LATE))
    varying = table.drop_nulls("gap").sort("gap", "choice", descending=True).select("choice", "varies")
    found = formatting.sentences(
        f"It {sure} whenever it can." * bool(sure),
        f"Early in a game, given the chance, it {early}." * bool(early),
        f"Late in a game, it {late}." * bool(late),
        f"It hardly ever {' or '.join(shunned.rsplit(' and ', 1))}." * bool(shunned),
        *(
            f"How often it {choice} depends on the cell: {varies}."
            for choice, varies in varying.unique(maintain_order=True).head(_MOST_NAMED).rows()
        ),
    )
    return found or "It has no clear favourites, so what it chooses depends on the position."
