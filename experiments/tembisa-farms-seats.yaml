# Does a seat have an edge, and how often does the game stall, at each player count?
#   tembo-sim run experiments/tembisa-farms-seats.yaml
#   tembo-sim seats results/tembisa-farms-seats
game: tembisa-farms
description: Seats, length and stalls at every player count.
games: 20000
seed: 1
sweep:
  policy: [builder, raider]
  players: 2..4
