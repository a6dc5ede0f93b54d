# The quickstart with enough games to know every cell's win rate within a point.
#   tembo-sim run experiments/support-by-journey.yaml
game: tembo
description: Win rates and causes of loss for every journey at every level of support.
games: 15,000            # in each of the 72 cells: 1,080,000 in all
seed: 1
settings:
  players: 3
sweep:
  journey: 1..12
  support: 0..5
