# Are the star ratings right?
#   tembo-sim rank experiments/questions/stars.yaml
# Is solo as hard as four players?
#   tembo-sim rank experiments/questions/stars.yaml --of players
game: tembo
games: 1500
settings: {support: 3}
sweep:
  policy: [novice, skilled]
  players: 1..4
  journey: 1..12
