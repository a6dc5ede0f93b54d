# Skill or luck? One player with a better memory than the other three, in every seat in turn.
#   tembo-sim run experiments/tembisa-memory-skill.yaml
game: tembisa-memory
description: What a better memory is worth.
games: 10000
seed: 1
settings: {players: 4}
sweep:
  policy:
    - [{name: recall, p: 0.5}, random, random, random]
    - [{name: recall, p: 1}, random, random, random]
    - [{name: recall, p: 1}, {name: recall, p: 0.5}, {name: recall, p: 0.5}, {name: recall, p: 0.5}]
