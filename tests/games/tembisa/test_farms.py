import pytest

from tembo_sim.games.tembisa.cards import CARD_NAMES
from tembo_sim.games.tembisa.farms.state import DECISIONS
from tests.facts import says
from tests.games.table import (
    RANDOM,
    after,
    choices,
    match_of,
    options,
    policy,
    rows,
    share_against,
    view,
    with_dice,
    words,
)

pytestmark = pytest.mark.bounds


def table(hands, farms=(), locked=(), pile="-6 -6 -6 -6 -6 -6 -6 -6", discards="", decision="play", **settings):
    """Seat 0 to decide. Piles are written top card first."""
    position = match_of("tembisa-farms", players=len(hands), **settings).deal(1, 0)
    state = position.state[0]
    state["hand"], state["decision"] = 0, DECISIONS.index(decision)
    for seat, hand in enumerate(hands):
        state["hand"][seat], state["hand_count"][seat] = (
            [hand.split().count(name) for name in CARD_NAMES],
            len(hand.split()),
        )
    for field, heights in (("open", farms), ("locked", locked)):
        for seat, own in enumerate(heights):
            state[field][seat] = [own.count(height) for height in range(13)]
    for name, written in (("draw", pile), ("discard", discards)):
        cards = [CARD_NAMES.index(card) for card in reversed(written.split())]
        state[f"{name}_pile"][: len(cards)], state[f"{name}_count"] = cards, len(cards)
    state["maybe_in_pile"] = 20
    return position


def farms(position):
    return [player.open_farms for player in view(position).players]


def duel(position, attack, reply, rolls):
    attacked = after(position, attack)
    return after(with_dice(attacked, lambda trial: tuple(after(trial, reply).state[0]["last_duel"]) == rolls), reply)


def test_tf1_hands_come_off_the_top_in_seat_order():
    match = match_of("tembisa-farms", players=2, hand_size=2, deck={"-1": 2, "-2": 2, "STOP": 1, "D1": 1})
    deal = {"hands": [["-1", "STOP"], ["-2", "-2"]], "draw_pile": ["D1", "-1"], "dice": "1", "reshuffles": "2"}
    first = match.game.notation.first_position(match, deal)
    assert (view(first, 1).hand, view(first).draw_pile, options(first)) == (("-2", "-2"), 2, ["draw"])
    assert view(after(first, "draw")).hand == ("-1", "STOP", "D1")


def test_tf2_tf3_an_empty_draw_pile_is_still_an_option():
    position = table(["", ""], pile="", discards="-3 -4 -5", decision="draw", turn_cap=1, hand_size=1)
    assert options(position) == ["draw", "take"]
    taken, drawn = view(after(position, "take")), view(after(position, "draw"))
    assert (taken.hand, taken.discard_pile, taken.draw_pile) == (("-3",), ("-5", "-4"), 0)
    assert (len(drawn.hand), drawn.discard_pile, drawn.draw_pile) == (1, (), 2)
    assert after(position, "draw", "stop").row()["reshuffles"] == 1


def test_tf4_options():
    position = table(["-1 -3 -3 -5 STOP D1 D1", ""], [[2], [3, 3]], [[], [4]])
    assert options(position) == ["stop", "build -1", "build -3", "lock 2", "attack P1 3", "attack P1 3 D1"]


def test_tf5_tf6_building_and_locking():
    position = table(["-1 -2 -3 STOP", "STOP"], [[2]])
    assert farms(after(position, "build -1", "build -2", "build -3"))[0] == (3, 2)
    locked = after(position, "lock 2")
    assert (options(locked), view(locked).players[0].locked_farms, view(locked).used) == (
        ["stop", "build -1"],
        (2,),
        (),
    )
    assert options(after(locked, "stop", "draw")) == ["stop"]


def test_tf5_the_highest_number_tops_a_farm():
    assert options(table(["-12 D1", ""], [[11, 12]])) == ["stop", "build -12"]


def test_tf7_tf8_a_stop_cancels_and_every_card_is_used():
    attacked = after(table(["STOP STOP D2", "", "-1 STOP D1 D2"], [[], [], [3]]), "attack P2 3 D2")
    assert (attacked.seat, options(attacked)) == (2, ["defend nothing", "defend STOP", "defend D1", "defend D2"])
    cancelled = after(attacked, "defend STOP")
    assert (cancelled.seat, view(cancelled).used, farms(cancelled)[2]) == (0, ("STOP", "STOP", "D2"), (3,))
    assert "attack P2 3" in options(cancelled)
    assert view(after(cancelled, "stop"), 2).hand == ("-1", "D1", "D2")  # TF10: no refill out of turn


def test_tf8_dice_cards_add_dice():
    position = table(["STOP D1 D2", "D1 D2"], [[], [3]], die_sides=1)
    for attack, reply, sums in [("", "nothing", [1, 1]), ("D2", "D1", [3, 2]), ("D1", "D2", [2, 3])]:
        fought = after(position, f"attack P1 3 {attack}", f"defend {reply}")
        assert fought.state[0]["last_duel"][:2].tolist() == sums
        assert farms(fought)[1] == ((2,) if sums[0] > sums[1] else (3,))


def test_tf9_theft():
    position, attack = table(["STOP D1", ""], [[3], [5]], turn_cap=1), ("attack P1 5 D1", "defend nothing")
    three = duel(position, *attack, (5, 4, 3))
    assert (farms(three), view(three).discard_pile) == ([(5,), (2,)], ("-3",))
    six = duel(position, *attack, (5, 4, 6))
    assert farms(six) == [(5, 3), ()]
    assert farms(duel(position, *attack, (5, 5, 0))) == [(3,), (5,)]
    for fought, stolen in ((three, 3), (six, 5)):
        row = after(fought, "stop").row()
        assert (row["attacks_0"], row["duels_won_0"], row["cards_stolen_0"], row["attacks_1"]) == (1, 1, stolen, 0)
    attacked = after(position, attack[0])
    attacked.state["dice"] = three.state["dice"]
    assert says(words(attacked, attack[1]), "4 against 5 ... rolls 3 ... steals -3, -4, -5 ... discard -3")


def test_tf10_the_hand_is_restored():
    full = after(table(["-5 -3 -3 D1", ""], hand_size=3), "stop")
    assert options(full) == ["discard -3", "discard -5", "discard D1"]
    assert (after(full, "discard D1").seat, view(after(full, "discard D1")).discard_pile) == (1, ("D1",))
    short = view(after(table(["-5", ""], pile="-2", discards="-4 -4", hand_size=3), "stop"))
    assert (short.hand, short.draw_pile, short.discard_pile) == (("-2", "-4", "-5"), 1, ())


def test_tf11_empty_piles_end_the_game_only_after_the_hand_is_restored():
    assert after(table(["-5", ""], pile="-2", idle_rounds=1, turn_cap=1), "stop").row()["outcome"] == "finished"
    assert not after(table(["-5 -5", ""], pile="", hand_size=1), "stop", "discard -5").over


def test_tf11_idle_rounds_stall_the_game_which_still_has_a_winner():
    idle_turn = "draw", "stop", "discard -6"
    position = after(table(["-1", "-5"], hand_size=1, idle_rounds=1), "build -1", "stop", *idle_turn)
    assert not position.over
    row = after(position, *idle_turn).row()
    assert (row["outcome"], row["turns"], row["win_share_0"]) == ("stalled", 3, 1)


@pytest.mark.parametrize(("scoring", "scores", "winner"), [("total", (14, 15), 1), ("best", (10, 6), 0)])
def test_tf12_the_score(scoring, scores, winner):
    row = after(table(["-5", ""], [[2, 1], [3, 3, 2]], [[4]], pile="", farm_scoring=scoring), "stop").row()
    assert (row["score_0"], row["score_1"], row[f"win_share_{winner}"]) == (*scores, 1)


def test_the_longest_list_of_moves_fits():
    every_card = " ".join(CARD_NAMES[1:])
    assert len(options(table([every_card, "", "", ""], [list(range(1, 13))] * 4))) == 1 + 12 + 12 + 108


@pytest.mark.parametrize(
    ("position", "builder", "raider"),
    [
        ({"hands": ["", ""], "farms": [[2]], "discards": "-3 -5", "decision": "draw"}, "take", "take"),
        ({"hands": ["", ""], "farms": [[2]], "discards": "-4 -3", "decision": "draw"}, "draw", "draw"),
        ({"hands": ["", ""], "farms": [[12]], "discards": "STOP", "decision": "draw"}, "draw", "draw"),
        ({"hands": ["-5 -2 STOP", ""], "farms": [[4, 1], [3]]}, "build -2", "build -2"),
        ({"hands": ["STOP", ""], "farms": [[4, 5], [1]]}, "lock 5", "lock 5"),
        ({"hands": ["STOP", ""], "farms": [[3], [1]]}, "stop", "stop"),
        ({"hands": ["STOP D1", ""], "farms": [[4], [2]]}, "lock 4", "attack P1 2 D1"),
        ({"hands": ["STOP D1 D2", "", "", ""], "farms": [[], [2], [3], [3]]}, "stop", "attack P2 3 D2"),
    ],
)
def test_what_builder_and_raider_play(position, builder, raider):
    assert [set(choices(table(**position), name, 5)) for name in ("builder", "raider")] == [{builder}, {raider}]


@pytest.mark.parametrize(("hand", "reply"), [("STOP D1 D2", "STOP"), ("D1 D2", "D2"), ("-1 D1", "D1")])
def test_builder_defends_with_its_best_card(hand, reply):
    assert set(choices(after(table(["STOP", hand], [[], [2]]), "attack P1 2"), "builder", 5)) == {f"defend {reply}"}


def test_builder_discards_by_copy_and_random_by_card():
    position = after(table(["-3 -3 -3 D1", ""], hand_size=3), "stop")
    assert choices(position, "builder", 800)["discard D1"] == pytest.approx(200, abs=50)
    assert choices(position, "random", 800)["discard D1"] == pytest.approx(400, abs=55)


@pytest.mark.parametrize(("never", "column"), [("attack", "attacks"), ("lock", "locks")])
def test_a_restriction_holds_for_its_seat_only(never, column):
    games = rows(match_of("tembisa-farms", players=2), 200, policy("raider", never=[never]), policy("raider"))
    assert games[f"{column}_0"].sum() == 0 < games[f"{column}_1"].sum()


def test_the_ladder_climbs():
    match = match_of("tembisa-farms", players=2)
    assert share_against(match, 1000, policy("builder"), RANDOM) > 0.7
    assert share_against(match, 1000, policy("raider"), policy("builder")) > 0.55
