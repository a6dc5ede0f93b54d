import pytest

from tembo_sim.engine.contract.match import Match
from tembo_sim.games.tembo.game import Tembo


@pytest.mark.parametrize("kept", [slice(1, None), slice(None, -1), slice(None, None, -1)])
def test_no_rows_are_made_that_the_compiled_rules_would_overrun_or_misplace(kept):
    game = Tembo()
    game.columns = game.columns[kept]
    with pytest.raises(TypeError, match="not those that its rules write"):
        _ = Match(game, game.setup()).row_dtype
