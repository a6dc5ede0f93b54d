# When is each journey decided for an ordinary table, and how often does a choice matter?
#   tembo-sim pacing experiments/questions/pacing.yaml --chart pacing.png
game: tembo
games: 1000
seed: 1
policy: family
settings:
  players: 3
  support: 2
sweep:
  journey: 1..12
