# How often does a practised table win each journey, and what does support buy?
#   tembo-sim run experiments/quickstart.yaml
game: tembo
description: A first look at every journey at every level of support.
games: 700               # in each of the 72 cells
seed: 1
settings:
  players: 3
sweep:
  journey: 1..12
  support: 0..5
