"""Parts behave as Python's lists do, keep their secrets, and reach every kind of policy."""

import json
from collections import Counter

import gymnasium
import numpy as np
import pytest
from polars.testing import assert_frame_equal
from scipy import stats

import tembo_sim
import tembo_sim.gym
from tembo_sim import analysis
from tembo_sim import gamekit as kit
from tembo_sim.engine.conformance.positions import random_game
from tembo_sim.engine.core.rules import EVERY_SEAT
from tembo_sim.engine.kit.parts.move_codes import argument_range
from tembo_sim.engine.kit.parts.plain import HiddenList
from tembo_sim.gamekit import check_game
from tembo_sim.policykit import compiled_policy
from tests.engine.kit.games import Bazaar, BazaarInPython, match_of, plain


@pytest.mark.bounds
def test_it_keeps_the_contract():
    check_game(Bazaar, 3, players=4)


def test_compiled_and_plain_python_agree_to_the_byte():
    for deal in range(12):
        games = (random_game(match_of(kind, players=2 + deal % 3), 1, deal) for kind in (Bazaar, BazaarInPython))
        for compiled, in_python in zip(*games, strict=True):
            assert compiled.state.tobytes() == in_python.state.tobytes()
            assert compiled.legal_moves() == in_python.legal_moves()
        assert compiled.row() == in_python.row()


def test_search_plays_the_same_games_on_plain_python():
    policy = [{"name": "lookahead", "base": "random", "simulations": 2}, "random"]
    assert_frame_equal(*(tembo_sim.simulate(kind, 1, policy=policy, players=2) for kind in (Bazaar, BazaarInPython)))


def hidden_from(position, seat):
    game = vars(plain(position.observe(seat)))
    found = {name for name, part in game.items() if isinstance(part, HiddenList)}
    nested = ((name, part) for name, part in game.items() if isinstance(part, list))
    return found | {f"{name}{n}" for name, part in nested for n, row in enumerate(part) if isinstance(row, HiddenList)}


def test_each_seat_sees_what_the_parts_say():
    position = match_of(Bazaar, players=2).deal(1, 0)
    from_all = {"deck", "aside", "omens", "own_decks0", "own_decks1"}
    assert hidden_from(position, EVERY_SEAT) == from_all
    assert hidden_from(position, 1) == from_all | {"hands0", "foreheads1", "bids0", "cups0"}


def test_a_view_does_not_depend_on_any_secret():
    for position in random_game(match_of(Bazaar), 1, 0):
        other = position.copy()
        state = other.state[0]
        state["_key"], state["_draws"], state["omens"], state["cups"][1:3] = 5, 9, 77, 77
        for name, row in [("deck", ()), ("aside", ()), ("hands", 1), ("foreheads", 0), ("own_decks", 0), ("bids", 2)]:
            state[name][row][: state[f"{name}_count"][row]] = 99
        assert other.observe(0).state.tobytes() == position.observe(0).state.tobytes()
    assert position.over


def test_a_sample_deals_the_unseen_cards_and_dice_evenly():
    position = match_of(Bazaar).deal(1, 3)
    true, view = plain(position), position.observe(0)

    def unseen(game):
        return Counter([*game.deck, *game.aside, *game.hands[1], *game.hands[2], *game.foreheads[0]])

    samples = [plain(view.sample(key)) for key in range(1, 2001)]
    for game in samples:
        assert unseen(game) == unseen(true)
        assert (game.hands[0], game.bids[0], game.cups[0]) == (true.hands[0], true.bids[0], true.cups[0])
        assert [sorted(game.own_decks[seat] + game.bids[seat]) for seat in range(3)] == [[1, 2, 3]] * 3
    for drawn, kinds in [
        (Counter(game.aside[0] for game in samples), unseen(true)),
        (Counter(game.deck[-1] for game in samples), unseen(true)),
        (Counter(game.cups[1][1] for game in samples), Counter(range(1, 7))),
        (Counter(game.omens[0] for game in samples), Counter(range(1, 5))),
    ]:
        expected = [len(samples) * count / kinds.total() for count in kinds.values()]
        assert stats.chisquare([drawn[kind] for kind in kinds], expected).pvalue > 0.001


def test_more_cards_leave_the_others_in_their_order():
    def order(game):
        dealt = [card for hand, forehead in zip(game.hands, game.foreheads, strict=True) for card in hand + forehead]
        return [card for card in [*game.aside, *game.deck, *dealt[::-1]] if card < 25]

    orders = [[order(plain(match_of(Bazaar, extra=extra).deal(1, deal))) for deal in range(5)] for extra in (0, 3)]
    assert orders[0] == orders[1]
    assert len(set(map(tuple, orders[0]))) == 5


def test_stored_codes_and_records_keep_their_meaning():
    match = match_of(Bazaar)
    position, notation = match.deal(1, 0), match.game.notation
    assert [argument_range(count) for count in (1, 2, 3, 4)] == [
        (-8388608, 58720255),
        (-1024, 7167),
        (-32, 223),
        (-8, 55),
    ]
    assert notation.move_text(position, (1024 + 7 << 5) + (1024 - 2 << 18)) == "sell card=7 place=-2"
    deal = json.loads(json.dumps(notation.deal_summary(position)))
    assert notation.first_position(match, deal).state.tobytes() == position.state.tobytes()
    for damage, message in [({"aside": [99]}, "card 99 is in play"), ({"grid": [[1]]}, "at 'grid'")]:
        with pytest.raises(tembo_sim.InputError, match=message):
            notation.first_position(match, deal | damage)


def test_like_cards_are_one_move():
    position = match_of(Bazaar).deal(1, 0)
    position.state["hands"][0, 0, :2] = 7
    assert len(position.legal_moves()) == 3


def plain_seller(view, moves):
    return next((move for move in moves if move.kind == "sell" and move.card == max(view.hands[view.seat])), moves[-1])


@compiled_policy
def compiled_seller(view, moves, me):
    for index, move in enumerate(moves):
        if move.sell and move.card == max(view.hands[me.seat]):
            return index
    return len(moves) - 1


class VectorSeller:
    def choose_batch(self, moves):
        assert moves.position["hands"].shape[1:] == (4, 23) and "_key" not in moves.position.dtype.names
        return moves.best(np.where(moves["sell"], 100 + moves["card"], moves["build"]))


def test_all_three_kinds_of_policy_play_it_alike():
    policies = plain_seller, compiled_seller, VectorSeller
    first, *others = (tembo_sim.simulate(Bazaar, 5, policy=policy, jobs=1).drop("^policy.*$") for policy in policies)
    for games in others:
        assert_frame_equal(games, first)


@pytest.mark.parametrize(
    "peeker", [lambda view, moves: moves[view.deck[-1]], compiled_policy(lambda view, moves, me: 7 in view.deck)]
)
def test_a_policy_cannot_read_what_is_hidden(peeker):
    with pytest.raises(tembo_sim.PolicyError, match=r"Only (its|their) len"):
        tembo_sim.simulate(Bazaar, 1, policy=peeker, jobs=1)


def test_it_is_a_gymnasium_environment():
    env = gymnasium.make("tembo_sim/Game-v0", game=Bazaar, others="random")
    observation, _ = env.reset(seed=1)
    assert env.observation_space.contains(observation)
    assert env.step(0)[1:3] == (0, False)


class Golf(kit.SimpleGame):
    outcomes = {"holed": "the last putt"}  # noqa: RUF012
    minimise, players = "score", 3
    score = kit.Number(per_seat=True)

    def moves(self):
        self.offer(self.putt)

    @kit.move
    def putt(self):
        self.score[self.seat] += 2 + self.seat
        if self.score[0] == 4:
            self.score[1] = 1
            self.end("holed")
        else:
            self.next_turn()
            while self.seat == 1:
                self.next_turn()


def test_the_lowest_score_can_win_and_only_turns_that_are_played_count():
    row = tembo_sim.simulate(Golf, 1, policy="random").row(0, named=True)
    assert [row[name] for name in ("score_0", "score_1", "win_share_1", "margin", "turns")] == [4, 1, 1, 3, 3]
    check_game(Golf, 1)


def test_an_edited_class_cannot_add_to_its_run(tmp_path):
    def run(game):
        return tembo_sim.run({"game": game, "games": 2, "policy": "random"}, tmp_path, report=False, progress=False)

    run(Golf), run(Golf)
    with pytest.raises(tembo_sim.InputError, match="played differently"):
        run(type("Golf", (Golf,), {"minimise": None}))


def test_uneven_seats_under_a_user_s_bot_get_a_caveat(tmp_path):
    policies = {"own": compiled_policy(lambda view, moves, me: 0), "random": "random"}
    for name, policy in policies.items():
        run = tembo_sim.run(
            {"game": Golf, "games": 20, "policy": policy}, tmp_path / name, report=False, progress=False
        )
        assert ("equal moves" in analysis.describe_seats(analysis.seats(run))) == (name == "own")
