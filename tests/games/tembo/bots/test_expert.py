"""`expert`, by the moves that it makes."""

import numpy as np
import pytest

from tembo_sim.engine.conformance.games import secrets_change_no_move
from tembo_sim.engine.contract.policy import PolicySpec
from tests.engine.conformance.rearranging import rearranged
from tests.games.tembo.bots.positions import lineup_of, play

QUICK = {"simulations": 100, "horizon": 3, "candidates": 4}
SHORT_GAME = {"journey": "11", "start_energy": 4}


def moves_of(deals, **parameters):
    return play("expert", deals, parameters=QUICK | parameters, **SHORT_GAME)[1]


@pytest.mark.parametrize("change", [{"simulations": 12}, {"horizon": 1}, {"candidates": 2}, {"version": 1}], ids=str)
def test_each_parameter_changes_its_play(change):
    assert moves_of(2, **change).moves.tolist() != moves_of(2).moves.tolist()


def test_a_game_does_not_depend_on_those_played_before_it():
    lineup, deals = lineup_of("expert", parameters=QUICK, **SHORT_GAME)[1], np.arange(4)
    together = lineup.play(2026, deals, 0 * deals)
    backwards = lineup.play(2026, deals[::-1].copy(), 0 * deals)
    assert [together.moves_of(n).tolist() for n in deals] == [backwards.moves_of(3 - n).tolist() for n in deals]


@pytest.mark.parametrize("table_talk", [True, False])
def test_the_search_sees_no_secret(table_talk):
    match, played = play("skilled", 1, journey="11", table_talk=table_talk)
    positions = [each.copy() for each in match.deal(2026, 0).after_each(played.moves.tolist())]
    for position in positions[:24:4]:
        secrets_change_no_move(position, PolicySpec("expert", QUICK), 2, rearranged)
