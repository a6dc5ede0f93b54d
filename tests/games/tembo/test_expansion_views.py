"""What users' policies are shown of an expansion."""

from pathlib import Path

import pytest

import tembo_sim
from tembo_sim.gym import GameEnv
from tests.games.tembo.expansion import EVERYTHING, FIVE, TEMBO, expanded, match_of, random_game

ABILITIES = {
    "house_rules": [
        {"name": "scare", "ability": "free", "pay": "token", "effect": "calm chosen"},
        {"name": "gift", "ability": "action", "uses": 2, "effect": "give_card"},
        {"name": "look", "ability": "free", "when": "turn", "effect": "peek 2"},
    ],
    "predators": {"hyena": {"speed": 2}},
}


def seen_by(position, seat):
    return TEMBO.views.view(position.observe(seat), seat)


@pytest.fixture(scope="module")
def steps():
    return [step for deal in range(2) for step in random_game(match_of(EVERYTHING, **FIVE), deal)]


def test_the_view_agrees_with_the_record(steps):
    for position, move, _ in steps:
        view, state = seen_by(position, position.seat), TEMBO.notation.state_summary(position)
        assert [[*lion.area, lion.standing] for lion in view.lions] == [lion for lion in state["lions"] if lion]
        assert {p.name: [*p.cell, p.with_herd] for p in view.pieces} == {k: v for k, v in state["pieces"].items() if v}
        assert view.counters == state["counters"] | {"courage": tuple(state["counters"]["courage"])}
        assert view.die == state["die"]
        to_come = TEMBO.notation.cards_to_come(position)
        names = {"lion": "L", "matriarch": "M", "special": "special drought"}
        assert [names.get(card.kind, card.id) for card in view.next_cards] == to_come[: len(view.next_cards)]
        assert len(view.next_cards) <= 3
        assert view.special_cards_left == {"drought": to_come.count("special drought")}
        assert view.numbers["hand_size"] == 3 + (view.seat == 1)
        details = TEMBO.views.move_details(position, move)
        assert view.offer == (details["ability"] if view.phase == "offer" else None)
    views = [seen_by(position, 0) for position, _, _ in steps]
    assert {card.name for view in views for card in view.next_cards} == {None, "drought"}
    assert {view.offer for view in views} == {None, "look out"}


def test_the_view_names_new_terrain_bonuses_and_symbols(steps):
    views = [seen_by(position, 0) for position, _, _ in steps]
    assert {"river", "salt lick", "cave", "mud"} < set(views[0].map.values())
    assert {"feast", "watering hole"} < {area.bonus for area in views[0].areas.values()}
    assert (views[0].numbers["river_cost"], views[0].numbers["mud_cost"]) == (99, 3)
    cards = {card.id: card for view in views for hand in view.hands for card in hand}
    assert cards[6].symbols == ("roar", "trumpet", "rotate")


def test_the_destination_can_open_with_landmarks_left():
    view = seen_by(match_of(expanded({"effect": "landmarks_needed = 0"})).deal(1, 0), 0)
    assert (view.destination_open, view.landmarks_left) == (True, 6)


def test_only_the_player_who_drew_a_card_is_shown_it():
    components = expanded({"ability": "free", "when": "draw savanna", "effect": "cancel"})
    offers = [p for p, _, _ in random_game(match_of(components), 0) if seen_by(p, 0).phase == "offer"]
    assert offers
    for position in offers:
        drawn = TEMBO.notation.deal_summary(position)["deck"][-1 - seen_by(position, 0).cards_left]
        assert seen_by(position, position.seat).drawn_card.id == drawn
        assert seen_by(position, (position.seat + 1) % 3).drawn_card is None


def test_features_tell_abilities_apart_and_keep_their_shapes():
    batch, numbers = tembo_sim.Batch("tembo", components=ABILITIES, support=1, players=5), {}
    for _ in range(2):
        arrays, moves = batch.legal_moves(), batch.moves(0)
        assert arrays["ability_number"].tolist() == [move.ability_number for move in moves]
        assert arrays["declines"].tolist() == [move.kind == "decline" for move in moves]
        numbers |= {move.ability: (move.ability_number, move.spends_token) for move in moves if move.kind == "use"}
        assert not any(move.ability_number for move in moves if move.kind != "use")
        batch.step(arrays.code[-1:])
    assert numbers == {"scare": (1, 1), "gift": (2, 0), "look": (3, 0)}
    assert arrays.features.shape == (len(moves), 19) == (len(arrays.code), len(arrays.feature_names))
    assert arrays.position["rested"].shape == (1, 4)


def test_gymnasium_has_the_extra_features_on_request():
    plain, usual = GameEnv(), GameEnv(components=ABILITIES)
    assert usual.observation_space == plain.observation_space
    wide = GameEnv(components=ABILITIES, extra_features=True)
    assert wide.feature_names == (*plain.feature_names, "ability_number", "declines")
    assert wide.reset(seed=1)[0]["moves"][:2, -2:].tolist() == [[3, 0], [0, 1]]


@pytest.mark.parametrize("policy", ["forager.py:forager", "linear.py:Linear", "lion_shy.py:LionShy"])
def test_the_example_policies_play_an_expansion(play, policy):
    name = str(Path(__file__).parents[3] / "policies" / policy)
    results = play(game="tembo", games=2, policy=name, components=ABILITIES, settings={"players": 5, "support": 1})
    assert results.games.collect().height == 2
