# Why did we lose? Causes and near misses, energy over time, and where herds die and lions strike.
#   tembo-sim losses experiments/questions/losses.yaml --sample 1500
game: tembo
games: 40000
settings: {players: 3, support: 0}
sweep:
  journey: [1, 5, 9]
