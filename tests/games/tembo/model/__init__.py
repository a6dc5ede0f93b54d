"""Tembo in slow, obvious Python, written from the numbered rules and sharing no code with the kernels.

`ModelGame` is put together from one class for each job, all of which work on the `Table`.
"""

from tests.games.tembo.model.campaign import ModelCampaign
from tests.games.tembo.model.game import ModelGame
from tests.games.tembo.model.moves import normal_text

__all__ = ["ModelCampaign", "ModelGame", "normal_text"]
