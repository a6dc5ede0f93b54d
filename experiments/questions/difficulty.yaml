# A difficulty table for the rulebook: the least support with which each kind of table wins 50% of its games.
#   tembo-sim tune experiments/questions/difficulty.yaml --target 50% --move support=0..5 --grid
# That plays 216,000 games. To try other targets without playing them again, store them with `tembo-sim run`, and give
# `tune` that folder in place of this file.
game: tembo
games: 250
sweep:
  policy: [first_game, family, regulars]
  players: 1..4
  journey: 1..12
  support: 0..5
