"""Tembo: Survival on the Savanna. Rule numbers (`P4`) refer to docs/games/tembo.md."""

GAMES = {
    "tembo": "tembo_sim.games.tembo.game:Tembo",
    "tembo-campaign": "tembo_sim.games.tembo.campaign.game:TemboCampaign",
}
