"""Tembisa: three games played with one deck. Rule numbers (`TF7`) refer to docs/games/tembisa.md."""

GAMES = {
    "tembisa-memory": "tembo_sim.games.tembisa.memory.game:Memory",
}
