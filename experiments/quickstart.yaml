# How often do an ordinary family and a practised table win each journey, and what does support buy?
#   tembo-sim run experiments/quickstart.yaml
game: tembo
description: A first look at every journey at every level of support, for an ordinary table and a practised one.
games: 400               # in each of the 144 cells
seed: 1
settings:
  players: 3
sweep:
  policy: [family, skilled]
  journey: 1..12
  support: 0..5
