"""The model that the kernels are held to must itself play the worked examples."""

import pytest

from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.tembo.setup.components import published_components
from tembo_sim.games.tembo.setup.settings import TemboSettings
from tests.games.tembo.examples import EXAMPLES
from tests.games.tembo.model import ModelGame


@pytest.mark.parametrize("record", EXAMPLES)
def test_the_model_replays_each_example(record):
    model = ModelGame(Setup(TemboSettings(**record["settings"]), published_components()), record["deal"])
    for entry in record["moves"]:
        assert (model.seat, len(model.legal), model.summary()) == (entry["seat"], entry["legal"], entry["state"])
        model.play(entry["move"])
    assert model.result() == record["result"]
