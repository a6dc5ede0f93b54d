# Is the race fair and close, and how much do exploring, STOP and the deck change its length?
#   tembo-sim run experiments/tembisa-hunt.yaml
#   tembo-sim compare results/tembisa-hunt --measure turns
game: tembisa-hunt
description: Seats and length at every player count, under other readings and decks.
games: 100000
seed: 1
sweep:
  players: 2..4
variants:
  base: {}
  no_exploring: {explore_run: 55}        # longer than the track
  quick_exploring: {explore_run: 3}
  stop_costs_a_turn: {stop_skips: 1}
  harsh_deck:
    deck: {-1: 6, -2: 6, -3: 6, -4: 6, -5: 6, -6: 6, STOP: 8, D1: 6, D2: 4}
