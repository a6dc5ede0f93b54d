# Does attacking or locking pay, and how much does skill count?
#   tembo-sim run experiments/tembisa-farms.yaml
game: tembisa-farms
description: One player who plays otherwise, among raiders, under both readings of the score.
games: 10000
seed: 1
settings: {players: 4}
sweep:
  policy:
    - raider
    - builder
    - [builder, raider, raider, raider]
    - [raider, builder, builder, builder]
    - [{name: raider, never: [lock]}, raider, raider, raider]
    - [random, raider, raider, raider]
  farm_scoring: [total, best]
