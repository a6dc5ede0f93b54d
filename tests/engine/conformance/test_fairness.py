"""No built-in policy can see what is hidden, and what search imagines in its place is fair."""

from collections import Counter
from functools import cache

import numpy as np
import pytest
from scipy.stats import chisquare

from tembo_sim.engine.conformance.games import quick_policy, secrets_change_no_move
from tembo_sim.engine.conformance.positions import random_game, same
from tembo_sim.engine.contract.match import Match
from tembo_sim.games import builtin_game, game_names
from tembo_sim.games.tembo.rules.state import HIDDEN, LION_CARD, MATRIARCH_CARD
from tembo_sim.games.tembo.setup.move_parts import KIND_NAMES
from tests.engine.conformance.rearranging import QUICK, rearranged, tier_places
from tests.engine.toy_play import play

SECRETIVE = {"support": 3, "events": True, "reorient": True, "table_talk": False}
_RULES = [
    {"ability": "free", "uses": 1, "effect": "redraw"},
    {"ability": "free", "when": "build", "every": 4, "effect": "calm chosen"},
]
ABILITIES = builtin_game("tembo").editor.edited(builtin_game("tembo").default_components(), {"house_rules": _RULES})
SETTINGS = {
    "tembo": [SECRETIVE, {"players": 1, "support": 2}, SECRETIVE | {"components": ABILITIES}],
    "tembisa-farms": [{"players": 3}],
    "tembisa-memory": [{"players": 2, "turn_cap": 40}],
    "bumuntu": [{"players": 3, "turn_cap": 150}],
}
# The first word of each kind of move.
KINDS = {
    "tembo": {name.split()[0] for name in KIND_NAMES} - {"scenario"},
    "tembisa-farms": {"draw", "take", "stop", "build", "lock", "attack", "defend", "discard"},
    "tembisa-memory": {"flip"},
    "bumuntu": {"place", "stay", "walk", "step", "shift", "swap"},
}
DEALS = {"tembo": 12}
POLICIES = [(name, policy) for name in SETTINGS for policy in builtin_game(name).policies]


def match_of(name, settings):
    return Match(builtin_game(name), builtin_game(name).setup(**settings))


def kinds_of(position):
    notation = position.match.game.notation
    return frozenset(notation.move_text(position, move).split()[0] for move in position.legal_moves())


def blocked_player():
    """Random play never gets to T4: nowhere to build, and no rested elephant."""
    position = match_of("tembo", {"rested": 0, "table_talk": False}).deal(1, 0)
    position.state["unbuilt"] = 0
    return position


@cache
def decisions(name):
    """From random games, the first and the last position with each mix of kinds of move."""
    found = {}
    for number, settings in enumerate(SETTINGS[name]):
        match = match_of(name, settings)
        for deal in range(DEALS.get(name, 2)):
            for position in random_game(match, 1, deal):
                if len(position.legal_moves()) > 1:
                    found.setdefault((number, kinds_of(position)), [position.copy()])[1:] = [position.copy()]
    return [position for pair in found.values() for position in pair] + ([blocked_player()] if name == "tembo" else [])


@cache
def tembo_positions():
    """Every fourth position of some long games."""
    match = match_of("tembo", SECRETIVE | {"start_energy": 30, "max_energy": 30})
    games = (random_game(match, 1, deal) for deal in range(3))
    return [each.copy() for game in games for turn, each in enumerate(game) if turn % 4 == 0 and not each.over]


def test_every_game_with_decisions_is_covered():
    campaign = {"tembo-campaign"}  # its games are Tembo's; the contract suite covers the choice of scenario
    assert set(SETTINGS) == {name for name in game_names() if builtin_game(name).has_decisions} - campaign


@pytest.mark.parametrize("name", SETTINGS)
def test_every_kind_of_decision_is_covered(name):
    assert KINDS[name] <= set().union(*map(kinds_of, decisions(name)))


@pytest.mark.parametrize("name", SETTINGS)
def test_rearranging_secrets_changes_the_state_but_not_the_view(name):
    twins = [(position, rearranged(position, 1)) for position in decisions(name)]
    assert all(same(one.observe(one.seat), other.observe(one.seat)) for one, other in twins)
    assert all(same(one, other) == (name == "bumuntu") for one, other in twins)


@pytest.mark.parametrize(("name", "policy"), POLICIES)
def test_rearranging_secrets_changes_no_move(name, policy):
    for position in decisions(name):
        secrets_change_no_move(position, quick_policy(position.match.game, policy, QUICK), 2, rearranged)


@pytest.mark.parametrize("name", ["tembo", "tembisa-farms", "tembisa-memory"])
def test_samples_differ_from_one_another_and_from_the_truth(name):
    position = decisions(name)[0]
    samples = {position.observe(position.seat).sample(key).state.tobytes() for key in range(50)}
    assert len(samples - {position.state.tobytes()}) == 50


@pytest.mark.parametrize(("name", "policy"), POLICIES)
def test_no_policy_disturbs_the_game_s_own_streams(name, policy):
    match = match_of(name, SETTINGS[name][0])
    played = play(quick_policy(match.game, policy, QUICK), [3], game=match.game, **SETTINGS[name][0])
    *_, last = match.deal(1, 3).after_each(played.moves.tolist())
    assert last.row() == {column: values[0].as_py() for column, values in match.columns(played.rows).items()}


def unseen_cards(position, seen):
    """By deck: the cards to be drawn, and those in the hands that `seen` hides."""
    state, box = position.state[0], position.match.setup.components.cards
    piles = {name: Counter(state["deck"][places].tolist()) for name, places in tier_places(position).items()}
    piles["starting"], names = Counter(), [*piles, "starting"]
    for seat in range(position.match.seats):
        for place in np.flatnonzero(seen.state[0]["hand"][seat, : state["hand_count"][seat]] == HIDDEN):
            piles[names[state["hand_back"][seat, place] % 8]][int(state["hand"][seat, place])] += 1
    assert all(card >= MATRIARCH_CARD or box[card].deck == name for name, pile in piles.items() for card in pile)
    return piles


def test_tembo_s_samples_respect_the_tiers_and_the_cards_seen():
    assert any(tier_places(position)["II"].start >= tier_places(position)["II"].stop for position in tembo_positions())
    for position in tembo_positions():
        seen, box = position.observe(position.seat), position.match.setup.components.cards
        truth = unseen_cards(position, seen)
        hidden = set().union(*truth.values())
        drawn = int.from_bytes(position.state[0]["drawn"].tobytes(), "little")
        shown = {card for card in range(len(box)) if drawn >> card & 1} - hidden
        for key in range(3):
            sample = unseen_cards(seen.sample(key), seen)
            assert [sample[tier] for tier in ("I", "II", "III")] == [truth[tier] for tier in ("I", "II", "III")]
            for partly_dealt in ("support", "starting"):
                assert len(sample[partly_dealt]) == truth[partly_dealt].total()
                assert not shown & set(sample[partly_dealt])


def test_tembo_s_samples_keep_the_events_seen_and_reorder_the_rest():
    position = tembo_positions()[5]
    truth, revealed = position.state[0]["event_stack"][:20].tolist(), position.state[0]["events_revealed"]
    stacks = [position.observe(0).sample(key).state[0]["event_stack"][:20].tolist() for key in range(20)]
    assert all(stack[:revealed] == truth[:revealed] and sorted(stack) == sorted(truth) for stack in stacks)
    assert len({stack[revealed] for stack in stacks}) > 5


def test_tembo_s_next_card_is_sampled_as_often_as_the_tier_holds_it():
    position = match_of("tembo", {}).deal(1, 0)
    tier, seen = Counter(position.state[0]["deck"][tier_places(position)["I"]].tolist()), position.observe(0)
    tops = Counter(int(seen.sample(key).state[0]["deck"][0]) for key in range(100 * tier.total()))
    assert tier[LION_CARD] > 1
    assert chisquare([tops[card] for card in tier], [100 * copies for copies in tier.values()]).pvalue > 0.001
