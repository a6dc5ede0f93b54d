"""Reviews against the toy game's exact chances, and against what a player of Tembo could know."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from tembo_sim import InputError, analysis, read_records
from tembo_sim.analysis.reviewing.decisions import judge_decisions
from tembo_sim.analysis.reviewing.verdicts import verdict
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.lineup import Lineup
from tembo_sim.games import builtin_game
from tembo_sim.report import replay_page
from tests.engine.conformance.rearranging import rearranged
from tests.facts import says
from tests.toy_game import GAMBLE, SAFE

RECORDS = Path(__file__).parents[2] / "data" / "tembo-examples.jsonl"
ROUNDS, GOAL, ROLLOUTS = 8, 22, 200


@cache
def exact(turns, points, move=None):
    """The toy's chance of winning when `careful` plays on, after this move or its own."""
    if turns == ROUNDS:
        return float(points >= GOAL)
    if move is None:
        return exact(turns, points, GAMBLE if points + ROUNDS - turns < GOAL else SAFE)
    if move == SAFE:
        return exact(turns + 1, points + 1)
    return sum(exact(turns + 1, points + roll // 3) for roll in range(1, 20)) / 20


def reviewed(run, games):
    tables = []
    for deal in range(games):
        replay = run.replay(0, deal)
        states = [(int(each.state["turns"][0]), int(each.state["points"][0])) for each in replay.positions()[:-1]]
        tables.append(
            analysis.review(replay, rollouts=ROLLOUTS, seed=deal, jobs=1).with_columns(
                game=deal,
                true_chance=np.array([exact(*state) for state in states]),
                true_played=np.array([exact(*state, move) for state, move in zip(states, replay.moves, strict=True)]),
                true_best=np.array([max(exact(*state, SAFE), exact(*state, GAMBLE)) for state in states]),
            )
        )
    return pl.concat(tables)


@pytest.fixture(scope="module")
def weak_run(play):
    return play(settings={"goal": GOAL}, policy={"name": "careful", "mistakes": 0.6})


@pytest.fixture(scope="module")
def weak(weak_run):
    return reviewed(weak_run, 40)


@pytest.fixture(scope="module")
def careful(play):
    return reviewed(play(settings={"goal": GOAL}), 50)


def test_chances_and_choices_are_right_within_their_errors(weak):
    open_games = weak.filter(pl.col("true_chance").is_between(0.1, 0.9))
    misses = (open_games["chance"] - open_games["true_chance"]) / open_games["chance_error"]
    assert abs(misses.mean()) < 0.4
    assert 0.75 < misses.std() < 1.25
    slips = open_games.filter(pl.col("choice_error") > 0)
    misses = (slips["choice"] - slips["true_played"] + slips["true_chance"]) / slips["choice_error"]
    assert 0.7 < misses.std() < 1.3


def test_chances_are_calibrated_against_outcomes(careful):
    for _, half in careful.group_by(pl.col("chance") > 0.5):
        by_game = half.group_by("game").agg(miss=(pl.col("result") - pl.col("chance")).sum())["miss"]
        assert abs(by_game.mean()) < 2.5 * by_game.std() / len(by_game) ** 0.5


def test_luck_averages_zero_however_well_the_team_plays(careful, weak):
    for table in (careful, weak):
        assert table["luck"].std() > 0.05
        assert abs(table["luck"].mean()) < 2.5 * table["luck"].std() / len(table) ** 0.5


def test_cost_is_not_inflated_by_noise(careful, weak):
    for table in (careful, weak):
        assert table["cost"].min() == 0
        assert (table["cost"] > 0).equals(table["best"] != table["move"])
        truth = (table["true_best"] - table["true_played"]).sum()
        assert table["cost"].sum() < 1.1 * truth + 0.2
    assert weak["cost"].sum() > 0.85 * truth > 5


def test_choices_and_luck_lead_from_each_chance_to_the_next(weak):
    later = pl.col("chance").shift(-1).over("game").fill_null(pl.col("result"))
    assert weak.select((pl.sum_horizontal("chance", "choice", "luck") - later).abs().max()).item() < 1e-12


def test_a_review_does_not_depend_on_the_cores(weak_run):
    one, three = (analysis.review(weak_run.replay(0, 1), jobs=jobs) for jobs in (1, 3))
    assert_frame_equal(one, three, check_exact=True)


def test_a_policy_with_no_chance_in_it_is_varied_to_replay_the_deal(careful, weak_run):
    assert set(careful["deal_policy"]) <= {"careful(mistakes=0.02)"}
    lost = careful.filter(result=0)["deal_chance"]
    assert lost.mean() < 0.1 < 0.9 < careful.filter(result=1)["deal_chance"].mean()
    assert analysis.review(weak_run.replay(0, 0), policy="random")["deal_policy"][0] == "random"


def lost_game(weak, steps):
    """A loss from each move's cost and luck, in points."""
    costs, lucks = np.array(steps).T / 100
    return weak.head(len(steps)).with_columns(
        pl.selectors.ends_with("_error") * 0 + 0.01,
        decision=np.arange(len(steps)) + 1,
        chance=(costs - lucks)[::-1].cumsum()[::-1],
        cost=costs,
        choice=-costs,
        luck=lucks,
        result=0,
    )


@pytest.mark.parametrize(
    ("steps", "cause", "words"),
    [
        ([(50, -5), (5, -5)], "blunder", "one blunder, at move"),
        ([(50, -5), (5, -5)], "blunder", "Move 1 cost most ... 50 ± 1"),
        ([(6, -1)] * 9, "slips", "small slips."),
        ([(20, -3)] * 3, "slips", "several mistakes."),
        ([(21, 0), (20, 0), (10, 0)], "blunder", "Move 2 may have cost as much."),
        ([(20, -50)], "cards", "lost to the cards."),
        ([(31, -30)], "blunder", "one blunder ... close call"),
        ([(60, 39), (0, -79)], "blunder", "close call"),
        ([(3, 0)], "cards", "lost to the cards"),
        ([(60, 0), (0, -30)], "blunder", "luck after move 2 ... 30 ± 1"),
        ([(30, 28)] * 4 + [(0, -89)], "cards", "luck after move 5 ... 89 ± 1 ... began at move 5 ... 89%"),
        ([(60, 55), (0, -89)], "cards", "Move 1 ... 60 ± 1 ... did not lose"),
        ([(29, 29), (30, 30), (0, -89)], "cards", "Move 1 may have cost as much."),
        ([(0, -60), (0, 60), (70, -10)], "blunder", "began at move 3"),
    ],
)
def test_the_verdict_weighs_the_moves_against_the_cards_in_the_last_decline(weak, steps, cause, words):
    table = lost_game(weak, steps)
    assert verdict(table).cause == cause
    assert says(analysis.describe_review(table), words)


@pytest.mark.parametrize(
    ("steps", "words"), [([(0, 0), (12, 0), (4, 0)], "won ... move 2"), ([(0, 0), (0, 9)], "won ... none ... mattered")]
)
def test_a_won_game_names_its_costliest_move_or_says_that_none_mattered(weak, steps, words):
    first_line = analysis.describe_review(lost_game(weak, steps).with_columns(result=1.0)).splitlines()[0]
    assert says(first_line, words)


def test_each_rival_s_own_share_adds_up_to_its_result(rivals):
    replay = rivals.replay(0, 3)
    table = analysis.review(replay, rollouts=50)
    assert set(table["policy"]) == {"recall(p=1)"}
    for (seat,), side in table.group_by("seat"):
        total = side["chance"][0] + side.select(pl.sum_horizontal("choice", "luck", "others").sum()).item()
        assert total == pytest.approx(replay.positions()[-1].result(seat))
        assert f"Seat {seat} " in analysis.describe_review(table)


def test_a_game_with_no_chance_in_it_has_no_luck_even_if_it_ends_at_the_turn_cap(play):
    replay = play(game="bumuntu", games=1, policy="random", settings={"turn_cap": 10}).replay(0, 0)
    table = analysis.review(replay, rollouts=10)
    assert table.select("luck", "luck_error", "result").unique().rows() == [(0, 0, 0)]
    assert "Seat 0 did not win" in analysis.describe_review(table)


def test_a_campaign_is_reviewed_from_its_first_scenario_to_its_end(play):
    replay = play(game="tembo-campaign", games=1, policy="random").replay(0, 0)
    table = analysis.review(replay, policy="novice", rollouts=10)
    assert table["kind"].to_list().count("scenario") == replay.row["games_played"]
    assert table["chance"][0] + table["choice"].sum() + table["luck"].sum() == pytest.approx(0)
    assert "review-curves" in replay_page([replay], reviews=[table])


def test_what_cannot_be_reviewed_is_refused(play, weak_run):
    with pytest.raises(analysis.CannotAnswer, match="has no decisions"):
        analysis.review(play(game="tembisa-hunt", games=1).replay(0, 0))
    with pytest.raises(InputError, match="plain Python"):
        analysis.review(weak_run.replay(0, 0), policy=lambda view, moves: moves[0])
    with pytest.raises(InputError, match="rollouts must be"):
        analysis.review(weak_run.replay(0, 0), rollouts=1)
    with pytest.raises(InputError, match="takes one game"):
        analysis.review(weak_run)


def test_losses_blames_choices_for_more_of_a_weak_team_s_losses(play, weak_run):
    weak, strong = (analysis.losses(run, review=30) for run in (weak_run, play(settings={"goal": GOAL})))
    share = dict(weak.filter(measure="reviewed losses").select("detail", "mean").rows())
    assert weak.filter(detail="choices")["low"][0] > strong.filter(detail="choices")["high"][0]
    assert share["choices"] == pytest.approx(share["blunder"] + share["slips"]) == pytest.approx(1 - share["cards"])
    assert share["choices_move"] == share["choices"]
    assert says(analysis.describe_losses(weak), "30 losses ... quick")


def skilled_moves(position):
    lineup = Lineup(position.match.starting_at(position), [PolicySpec("skilled")] * position.match.seats)
    return lineup.play(1, np.array([0]), np.array([0])).moves.tolist()


@pytest.mark.parametrize("table_talk", [True, False])
def test_a_move_is_judged_only_on_what_its_player_could_know(table_talk):
    tembo = builtin_game("tembo")
    first = Match(tembo, tembo.setup(journey="8", players=3, table_talk=table_talk, events=True)).deal(1, 0)
    position = list(first.after_each(skilled_moves(first)))[-14]
    twins, move, rows = [position, rearranged(position, 1)], position.legal_moves()[0], set()
    assert twins[0].state.tobytes() != twins[1].state.tobytes()
    for twin in twins:
        moves = [move, *skilled_moves(next(twin.after_each([move])))]
        table = judge_decisions(twin, moves, PolicySpec("skilled"), 40, 1, None)
        rows.add(table.select("chance", "cost", "best", "choice").row(0))
    ((chance, *_),) = rows
    assert 0 < chance < 1


def loses_at_once(position, move):
    (after,) = position.after_each([move])
    return after.over and not after.row()["won"]


def test_a_planted_blunder_is_the_costliest_move():
    game = list(read_records(RECORDS))[5]
    moves = skilled_moves(game.first)
    positions, text = [game.first, *game.first.after_each(moves)], game.match.game.notation.move_text
    at, blunder = next(
        (at, move)
        for at, position in enumerate(positions)
        for move in position.legal_moves()
        if text(position, move).startswith("matriarch")
        and all(loses_at_once(world, move) for world in (position, *map(position.observe(0).sample, range(6))))
    )
    table = analysis.review(replace(game, moves=(*moves[:at], blunder)), rollouts=20)
    assert table["cost"].arg_max() == at
    assert table["cost"][at] > 0.5
    finding = analysis.describe_review(table)
    assert "lost to one blunder" in finding
    assert f"Move {at + 1} cost most" in finding
    assert "plays a Matriarch card" in finding
    assert table["move"][at] not in finding
    assert table.filter(pl.col("kind").str.starts_with("token"))["luck"].unique().to_list() == [0]
