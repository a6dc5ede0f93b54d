# Does a seat have an edge, and how often do the bonus dice change the winner?
#   tembo-sim run experiments/tembisa-memory.yaml
#   tembo-sim seats results/tembisa-memory
game: tembisa-memory
description: Seats, length and the bonus dice, by player count and memory, with and without the extra turn.
games: 10000
seed: 1
sweep:
  policy: [random, {name: recall, p: 0.5}, {name: recall, p: 1}]
  players: 2..4
  go_again: [true, false]
