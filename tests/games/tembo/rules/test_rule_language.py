"""The points of R1 to R9 that could be read in two ways."""

import pytest

from tembo_sim.games.tembo.rules.state import HIDDEN, MATRIARCH_CARD
from tests.games.tembo.rules.scenes import BUILD, options, scene


def offer(name, when, effect, **more):
    return {"name": name, "when": when, "ability": "free", "effect": effect, **more}


def test_r2_the_set_up_is_in_round_1():
    assert scene(house_rules=[{"when": "setup", "effect": "gain_token round"}]).state["tokens"] == 1


def test_r4_a_matriarch_action_is_priced_after_she_moves_and_before_it_is_counted():
    rules = [{"if": "matriarch_actions = 0 and matriarch_on_open", "effect": "matriarch_cost = 0"}]
    game = scene(deck="MM", house_rules=rules).play(BUILD)
    assert [game.play("matriarch 1,8").state["energy"] for _ in range(2)] == [9, 7]


def test_r5_an_offer_lapses_once_its_card_is_cancelled():
    game = scene(deck="L", house_rules=[offer(name, "draw lion", "cancel") for name in "ab"]).play(BUILD)
    assert game.legal.keys() == {"use a", "decline a"}
    assert not options(game.play("use a"), "use") and game.state["lions"] == [[1, 1, False]]


def test_r6_a_rule_stops_after_999_firings():
    position = scene(house_rules=[{"name": "wait", "ability": "action", "effect": "nothing"}]).position
    wait = position.legal_moves()[-1]
    for _ in range(999):
        position.apply(wait)
    assert wait not in position.legal_moves()


def test_r7_steps_come_before_offers_and_both_before_the_draw():
    game = scene(deck="L", house_rules=[offer("a", "build", "gain_token"), {"when": "build", "effect": "step"}])
    assert options(game.play(BUILD), "step") == {"0,8", "1,8", "2,8"}
    assert (options(game.play("step 1,8"), "use"), game.state["lions"]) == ({"a"}, [[1, 1, False]])
    assert game.play("decline a").state["lions"] == [[1, 1, True]]


@pytest.mark.parametrize(("first_move", "offered"), [(BUILD, {"shield card 4"}), ("build 4 0,2 N", set())])
def test_r8_a_held_card_answers_a_lion_card_and_is_itself_the_price(first_move, offered):
    shield = {4: {"rules": [offer("shield", "draw lion", "cancel", pay="card")]}}
    assert options(scene(deck="L", cards=shield).play(first_move), "use") == offered


def test_r9_without_table_talk_such_a_card_is_refused():
    with pytest.raises(ValueError, match="table_talk"):
        scene(players=2, table_talk=False, cards={4: {"rules": [{"when": "draw lion", "effect": "cancel"}]}})


@pytest.mark.parametrize(
    ("rule", "is_known"),
    [
        ({"when": "draw lion", "effect": "nothing"}, False),
        ({"when": "draw matriarch", "effect": "nothing"}, True),
        ({"when": "setup", "effect": "peek"}, True),
        ({"when": "turn_end", "effect": "redraw_savanna"}, True),
    ],
)
def test_r9_a_card_that_a_rule_has_shown_stays_known(rule, is_known):
    game = scene(players=2, hand_size=2, table_talk=False, deck="M..M", house_rules=[rule])
    view = game.play(BUILD).position.observe(1)
    assert sorted(view.state[0]["hand"][0, :2]) == ([MATRIARCH_CARD, HIDDEN] if is_known else [HIDDEN, HIDDEN])
    held = {view.sample(key).state[0]["hand"][0, :2].tolist().count(MATRIARCH_CARD) for key in range(100)}
    assert held == ({1} if is_known else {0, 1})


def test_r9_a_sample_keeps_the_cards_that_were_seen_and_draws_the_rest_and_the_dice_afresh():
    position = scene(deck="ML", house_rules=[{"when": "setup", "effect": ["peek 2", "roll"]}]).position
    samples = [position.observe(0).sample(key).state[0] for key in range(9)]
    assert {tuple(state["deck"][:2]) for state in samples} == {tuple(position.state[0]["deck"][:2])}
    assert len({state["deck"][2] for state in samples}) > 1
    assert len({state["dice"] for state in samples}) == 9
