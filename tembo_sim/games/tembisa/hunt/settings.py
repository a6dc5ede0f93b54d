"""The treasure hunt's settings."""

from tembo_sim.engine.core.settings import setting
from tembo_sim.games.tembisa.settings import TembisaSettings


class HuntSettings(TembisaSettings):
    explore_run: int = setting(6, "face-up cards in a row that make one another harmless", rule="TH3", ge=1, le=1000)
    stop_skips: int = setting(0, "turns missed on an unexplored STOP", rule="TH4", assumed=True, ge=0, le=100)
