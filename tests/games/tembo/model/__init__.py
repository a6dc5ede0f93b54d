"""Tembo in slow, obvious Python, written from the numbered rules and sharing no code with the kernels."""

from tests.games.tembo.model.campaign import ModelCampaign
from tests.games.tembo.model.game import ModelGame, normal_text

__all__ = ["ModelCampaign", "ModelGame", "normal_text"]
