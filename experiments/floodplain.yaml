# The worked example of docs/editing.md.
#   tembo-sim run experiments/floodplain.yaml
#   tembo-sim compare results/floodplain
description: The Floodplain expansion against the base game, on its own journey and on three published ones.
game: tembo
games: 1500
use: [floodplain/journey.yaml]
variants:
  base: {}
  new cards: {use: [floodplain/cards.yaml]}
  easy mode: {use: [floodplain/easy-mode.yaml]}
  both: {use: [floodplain/cards.yaml, floodplain/easy-mode.yaml]}
sweep:
  journey: [1, 5, 9, Floodplain]
