"""Tembisa: three games played with one deck. Rule numbers (`TF7`) refer to docs/games/tembisa.md."""

GAMES = {
    "tembisa-hunt": "tembo_sim.games.tembisa.hunt.game:Hunt",
    "tembisa-farms": "tembo_sim.games.tembisa.farms.game:Farms",
    "tembisa-memory": "tembo_sim.games.tembisa.memory.game:Memory",
}
