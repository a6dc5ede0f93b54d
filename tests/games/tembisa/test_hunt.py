from collections import Counter

import pytest

from tests.facts import says
from tests.games.table import after, assert_mean_near, match_of, options, rows, steps, view, with_dice, words

TINY = {"players": 2, "deck": {"-1": 1, "-3": 1, "STOP": 1, "D1": 1}, "die_sides": 3}


def track(start, cards, face_up=(), size=54, **settings):
    """Seat 0 on `start`. Every card but these is a -1."""
    deck = [cards.get(position, "-1") for position in range(1, size + 1)]
    match = match_of("tembisa-hunt", **{"players": 2, "deck": Counter(deck)} | settings)
    position = match.game.notation.first_position(match, {"deck": deck, "dice": "0"})
    position.state["position"][0, 0] = start
    position.state["face_up"].view("u1")[:] = list(sum(1 << place for place in face_up).to_bytes(16, "little"))
    return position


def rolling(position, roll, bonus=0):
    def gives(trial):
        state = after(trial, "roll").state[0]
        return (state["last_roll"], state["last_bonus"]) == (roll, bonus)

    return with_dice(position, gives)


def rolled(position, roll, bonus=0):
    return after(rolling(position, roll, bonus), "roll")


def test_th4_going_back_stops_at_the_start():
    row = rolled(track(0, {2: "-5"}, turn_cap=1), 2).row()
    assert (row["position_0"], row["steps_back_0"], row["cards_face_up"]) == (0, 2, 1)


def test_th5_a_card_reached_by_going_back_stays_face_down():
    seen = view(rolled(track(10, {14: "-3"}), 4))
    assert (seen.positions, seen.face_up) == ((11, 0), {14: "-3"})


def test_th2_a_face_up_card_acts_again():
    assert view(rolled(track(10, {14: "-3"}, [14]), 4)).positions[0] == 11


@pytest.mark.parametrize("shift", [0, 54, 55, 57, 108])  # the run also crosses from one word of bits to the next
def test_th3_the_card_that_completes_a_run_is_explored(shift):
    def ends_on(card, face_up, bonus=0):
        position = track(6 + shift, {10 + shift: card}, [place + shift for place in face_up], size=120)
        return view(rolled(position, 4, bonus)).positions[0] - shift

    assert ends_on("-4", [7, 8, 9, 11, 12]) == 10
    assert ends_on("-4", [7, 8, 9, 11]) == 6
    assert ends_on("D1", [7, 8, 9, 11, 12], 3) == ends_on("D1", [7, 8, 9, 11], 3) == 13


def test_th3_the_start_and_the_finish_are_not_part_of_a_run():
    assert view(rolled(track(0, {}, [1, 2, 3, 4]), 5)).positions[0] == 4
    assert view(rolled(track(50, {}, [50, 51, 52, 53]), 4)).positions[0] == 53


def test_th4_th5_stop_costs_turns_that_still_count():
    assert options(after(rolled(track(0, {3: "STOP"}), 3), "roll")) == ["roll"]
    stopped = rolled(track(0, {3: "STOP"}, stop_skips=2), 3)
    stopped.state["position"][0, 1] = 20
    waited = after(stopped, "roll", "wait", "roll", "wait", "roll")
    assert (options(waited), view(waited).turns, view(waited).positions[0]) == (["roll"], 6, 3)
    assert view(rolled(track(0, {3: "STOP"}, stop_skips=2, explore_run=1), 3)).turns_to_miss == (0, 0)


def test_th6_the_finish_needs_no_exact_roll():
    row = rolled(track(48, {50: "D2"}), 2, 5).row()
    assert (row["outcome"], row["position_0"], row["win_share_0"], row["win_share_1"]) == ("finished", 55, 1, 0)
    short = rolled(track(48, {50: "D2"}), 2, 4)
    assert (short.seat, view(short).positions[0]) == (1, 54)
    assert rolled(track(54, {}), 6).row()["position_0"] == 55


def test_t3_the_cap_has_no_winner():
    games = rows(match_of("tembisa-hunt", turn_cap=3), 20)
    assert games.select("outcome", "turns", "win_share_0").unique().rows() == [("turn_cap", 3, None)]


def test_a_turn_in_words():
    assert says(words(rolling(track(10, {14: "-3"}), 4), "roll"), "Seat 0 rolls 4 ... -3 on 14 ... back to 11")


@pytest.mark.parametrize(("explore_run", "share", "turns"), [(2, 0.600693, 3.911701), (6, 0.609034, 4.372033)])
def test_exact_reference_values(explore_run, share, turns):
    games = rows(match_of("tembisa-hunt", explore_run=explore_run, **TINY), 400_000)
    assert_mean_near(games["win_share_0"], share)
    assert_mean_near(games["turns"], turns)


def test_t1_a_turns_three_dice_are_fair_and_independent():
    games = rows(match_of("tembisa-hunt", players=2, deck={"D2": 30}, turn_cap=1), 100_000)
    ways = Counter(a + b + c for a in range(1, 7) for b in range(1, 7) for c in range(1, 7))
    for total, count in ways.items():
        assert_mean_near((games["position_0"] == total).cast(float), count / 216)


def test_a_seats_dice_do_not_depend_on_the_rules_or_the_other_seats():
    def first_rolls(**settings):
        ((_, game),) = steps(match_of("tembisa-hunt", **settings), 1)
        return [int(reached.state[0]["last_roll"]) for before, _, reached in game if before.seat == 1][:4]

    assert first_rolls(players=2) == first_rolls(players=4, explore_run=1, deck={"-2": 60})


def test_a_row_counts_what_happened():
    for _, game in steps(match_of("tembisa-hunt", explore_run=3, stop_skips=1), 3):
        landings, lost = 0, Counter()
        for before, _, reached in game:
            seat, roll = before.seat, int(reached.state[0]["last_roll"])
            landing = view(before).positions[seat] + roll
            landings += roll > 0 and landing in view(reached).explored
            lost[seat] += max(min(landing, 55) - view(reached).positions[seat], 0)
        row = reached.row()
        assert (row["turns"], row["explored_landings"]) == (len(game), landings)
        assert [row[f"steps_back_{seat}"] for seat in range(4)] == [lost[seat] for seat in range(4)]
        assert row["cards_face_up"] == len(view(reached).face_up)
