"""Bumuntu. Rule numbers (`B11`) refer to docs/games/bumuntu.md."""

GAMES = {
    "bumuntu": "tembo_sim.games.bumuntu.game:Bumuntu",
}
