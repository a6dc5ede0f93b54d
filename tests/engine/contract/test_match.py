import copy

import pytest

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.core.columns import Column, row_dtype
from tembo_sim.games.tembo.game import Tembo


@pytest.mark.parametrize("kept", [slice(1, None), slice(None, -1), slice(None, None, -1)])
def test_no_rows_are_made_that_the_compiled_rules_would_overrun_or_misplace(kept):
    game = Tembo()
    game.columns = game.columns[kept]
    with pytest.raises(TypeError, match="columns of"):
        _ = Match(game, game.setup()).row_dtype


def test_a_game_may_have_a_column_of_its_own_called_fired():
    game = Tembo()
    game.columns, game.rules = (Column("fired", "shots"), *game.columns), copy.copy(game.rules)
    game.rules.row_dtype = row_dtype(game.columns)
    assert Match(game, game.setup()).row_dtype == game.rules.row_dtype
