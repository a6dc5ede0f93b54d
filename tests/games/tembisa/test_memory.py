from collections import Counter
from itertools import combinations

import numpy as np
import pytest

from tembo_sim.engine.contract.play import Players, Seated
from tests.facts import says
from tests.games.table import (
    RANDOM,
    after,
    assert_mean_near,
    choices,
    match_of,
    options,
    play,
    policy,
    rows,
    share_against,
    steps,
    view,
    with_dice,
    words,
)

TINY = {"players": 2, "deck": {"-1": 2, "-2": 2, "STOP": 1, "D1": 1}}


def laid(cards, **settings):
    match = match_of("tembisa-memory", **{"players": 2, "deck": Counter(cards.split())} | settings)
    return match.game.notation.first_position(match, {"deck": cards.split(), "dice": "0"})


def flipped(position, *places):
    return after(position, *(f"flip {place}" for place in places))


def is_set(first, second):
    jokers = [card for card in (first, second) if not card.startswith("-")]
    return jokers != ["STOP", "STOP"] if jokers else first == second


def test_tm2_the_second_flip_is_of_another_card():
    position = flipped(laid("-1 -2 -1"), 2)
    assert (position.seat, options(position), view(position).turns) == (0, ["flip 1", "flip 3"], 0)


@pytest.mark.parametrize(
    ("pair", "points"),
    [("-4 -4", 4), ("-4 -3", None), ("STOP -6", 6), ("-2 D1", 2), ("STOP D2", 0), ("D1 D1", 0), ("STOP STOP", None)],
)
def test_tm3_tm4_a_set_is_taken_and_earns_another_turn(pair, points):
    position = flipped(laid(f"{pair} -1 -1"), 1, 2)
    expected = (1, (1, 2, 3, 4), (0, 0)) if points is None else (0, (3, 4), (points, 0))
    assert (position.seat, view(position).remaining, view(position).scores) == expected


def test_tm4_without_go_again():
    assert flipped(laid("-4 -4 -1 -1", go_again=False), 1, 2).seat == 1


@pytest.mark.parametrize(
    ("rest", "over"), [("-1 -3 -5", True), ("STOP STOP", True), ("D2", True), ("-1 STOP", False), ("D1 D1", False)]
)
def test_tm5_the_end(rest, over):
    assert flipped(laid(f"-4 -4 {rest}"), 1, 2).over == over


def test_tm6_the_score():
    position = laid("-4 -4 -6 STOP -2 D1 STOP D2")
    with_dice(position, lambda trial: flipped(trial, *range(1, 9)).row()["bonus_points_0"] == 5 + 1 + 3)
    row = flipped(position, *range(1, 9)).row()
    assert (row["score_0"], row["set_points_0"], row["sets_0"], row["score_1"], row["cards_left"]) == (21, 12, 4, 0, 0)
    assert says(words(flipped(position, *range(1, 8)), "flip 8"), "bonus dice ... 9, 0")


def test_t2_the_dice_can_change_the_winner_or_tie():
    def ending(cards):
        row = flipped(laid(cards, go_again=False, die_sides=1), 1, 2, 3, 4).row()
        return row["win_share_0"], row["dice_changed_winner"]

    assert [ending(f"-{value} -{value} D2 D1") for value in (2, 3, 4)] == [(0, True), (0.5, True), (1, False)]


def test_t3_the_cap():
    row = flipped(laid("-1 -2 -1", turn_cap=1), 1, 2).row()
    assert (row["outcome"], row["win_share_0"], row["dice_changed_winner"]) == ("turn_cap", None, None)


def test_exact_reference_values():
    games = rows(match_of("tembisa-memory", **TINY), 400_000)
    assert_mean_near(games["win_share_0"], 55 / 76)
    assert_mean_near(games["turns"], 39 / 11)
    assert_mean_near((games["win_share_0"] == 0.5).cast(float), 7 / 330)


def test_cards_are_conserved_and_a_view_holds_just_those_that_were_turned():
    match = match_of("tembisa-memory")
    for first, game in steps(match, 3):
        deck, shown = dict(enumerate(match.game.notation.deal_summary(first)["deck"], 1)), set()
        for _, move, reached in game:
            shown.add(move)
            seen = view(reached)
            left = [deck[place] for place in seen.remaining]
            assert sorted([*left, *sum(seen.cards_won, ())]) == sorted(deck.values())
            assert set(reached.observe(0).state[0]["card"].nonzero()[0]) == shown
            assert seen.seen == {place: deck[place] for place in shown & {*seen.remaining}}
            assert reached.over != any(is_set(*pair) for pair in combinations(left, 2))


def test_recall_0_is_random():
    match = match_of("tembisa-memory")
    assert np.array_equal(play(match, 50, policy("recall", p=0)).moves, play(match, 50, RANDOM).moves)


def test_recall_takes_the_known_set_of_highest_worth():
    known = flipped(laid("-6 STOP STOP -1 D2 -2 -3"), 1, 4, 2, 3)
    assert set(choices(known, "recall", p=1)) == {"flip 1", "flip 2", "flip 3"}
    assert set(choices(flipped(known, 1), "recall", p=1)) == {"flip 2", "flip 3"}
    assert set(choices(flipped(known, 5), "recall", p=1)) == {"flip 1"}
    known.state["misses"][0, 5] = 1  # the -6 with the D2 is worth 6 + 7
    assert set(choices(known, "recall", p=1)) == {"flip 1", "flip 5"}


def test_recall_breaks_ties_over_pairs():
    # The -6 is in both best pairs, and each STOP in one.
    picked = choices(flipped(laid("-6 STOP STOP -1"), 1, 4, 2, 3), "recall", 1000, p=1)
    assert 430 < picked["flip 1"] < 570


def test_recall_explores_only_unknown_cards():
    position = flipped(laid("-1 -2 -3 -1 -2 -3"), 1, 2)
    assert set(choices(position, "recall", p=1)) == {"flip 3", "flip 4", "flip 5", "flip 6"}
    assert set(choices(flipped(position, 3), "recall", p=1)) == {"flip 4", "flip 5", "flip 6"}


@pytest.mark.parametrize("showings", [1, 3])
def test_recall_has_one_chance_for_each_showing(showings):
    position = flipped(laid("-1 -2 -1"), *[1, 2] * showings, 3)
    unknown = 0.7**showings  # then the partner is found by luck, unless the other card is unknown too and is picked
    missed = choices(position, "recall", 1500, p=0.3)["flip 2"] / 1500
    assert missed == pytest.approx(unknown * unknown / 2, abs=0.04)


def test_recall_does_not_roll_again_at_each_decision():
    seen = flipped(laid("-1 -2 -1"), 1, 2, 3).observe(1)
    match, recall = seen.match, seen.match.game.policy("recall")
    parameters = recall.parameters_model(p=0.3)
    seated = Seated("recall", recall.build(match, parameters, {}), parameters)
    moves = np.zeros(1, match.game.rules.moves_dtype)
    moves["count"], moves["code"][0, :2] = 2, (1, 2)

    def still_guessing(key):
        players = Players(match, [seated] * 2)
        players.records["rng"] = key
        picks = [seated.policy.choose(match.tables[0], seen.state[0], moves[0], players.records[1]) for _ in range(30)]
        return any(picks[15:])

    assert np.mean([still_guessing(key) for key in range(400)]) == pytest.approx(0.7 * 0.7, abs=0.1)


def test_the_ladder_climbs():
    match = match_of("tembisa-memory", players=2)
    assert share_against(match, 1000, policy("recall", p=0.5), RANDOM) > 0.7
    assert share_against(match, 1000, policy("recall", p=1), policy("recall", p=0.5)) > 0.55
